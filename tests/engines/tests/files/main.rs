//! The derive-first `files` provider under each engine.

use engines::{Action, Engine, Program, Provider, Resource, ResourceType, Stack, concat, reference};
use serde_json::json;

const FILE: ResourceType = ResourceType::new("files:index:File", "files_file");

fn stack(engine: Engine) -> Stack {
    Stack::new(engine).with_provider(Provider::workspace("files"))
}

fn note(path: &str, content: &str) -> Program {
    let digest = concat([json!("digest "), reference("note", "sha256")]);
    Program::new()
        .resource(Resource::new("note", FILE, json!({"path": path, "content": content})))
        .resource(Resource::new("sum", FILE, json!({"path": "sum.txt", "content": digest})))
        .output("size", reference("note", "size"))
}

fn lifecycle(engine: Engine) {
    let stack = stack(engine);
    stack.set_program(&note("a/note.txt", "hello"));
    stack.plan().assert_changes(&[("note", Action::Create), ("sum", Action::Create)]);
    assert_eq!(stack.read("a/note.txt"), None);
    stack.apply();
    assert_eq!(stack.read("a/note.txt").unwrap(), "hello");
    assert!(stack.read("sum.txt").unwrap().starts_with("digest 2cf24dba5fb0a30e"));
    assert_eq!(stack.outputs()["size"], 5);
    stack.plan().assert_empty();

    stack.set_program(&note("a/note.txt", "goodbye"));
    stack.plan().assert_changes(&[("note", Action::Update), ("sum", Action::Update)]);
    stack.apply();
    assert_eq!(stack.read("a/note.txt").unwrap(), "goodbye");

    stack.set_program(&note("b.txt", "goodbye"));
    stack.plan().assert_changes(&[("note", Action::Replace), ("sum", Action::Update)]);
    stack.apply();
    assert_eq!((stack.read("a/note.txt"), stack.read("b.txt").unwrap()), (None, "goodbye".to_owned()));

    stack.write("b.txt", "edited by hand");
    std::fs::remove_file(stack.dir().join("sum.txt")).unwrap();
    stack.refresh();
    stack.plan().assert_changes(&[("note", Action::Update), ("sum", Action::Create)]);
    stack.apply();
    assert_eq!(stack.read("b.txt").unwrap(), "goodbye");
    stack.plan().assert_empty();

    stack.destroy();
    assert_eq!((stack.read("b.txt"), stack.read("sum.txt")), (None, None));
}

fn an_existing_file_is_imported_and_never_overwritten(engine: Engine) {
    let stack = stack(engine);
    stack.write("theirs.txt", "precious");
    let program = |content| {
        Program::new().resource(Resource::new("f", FILE, json!({"path": "theirs.txt", "content": content})))
    };
    stack.set_program(&program("ours"));
    stack.try_apply().unwrap_err().assert_error(&["theirs.txt already exists"]);
    assert_eq!(stack.read("theirs.txt").unwrap(), "precious");

    stack.set_program(&program("precious"));
    stack.import(FILE, "f", "theirs.txt");
    stack.plan().assert_empty();
}

fn a_large_attribute_is_applied_planned_and_destroyed(engine: Engine) {
    let stack = stack(engine);
    let content = "0123456789".repeat(150_000);
    stack.set_program(&Program::new().resource(Resource::new(
        "big",
        FILE,
        json!({"path": "big.txt", "content": content}),
    )));
    stack.apply();
    assert_eq!(stack.read("big.txt").unwrap().len(), content.len());
    stack.plan().assert_empty();
    stack.destroy();
    assert_eq!(stack.read("big.txt"), None);
}

engines::each_engine!(
    lifecycle,
    an_existing_file_is_imported_and_never_overwritten,
    a_large_attribute_is_applied_planned_and_destroyed
);
