//! The commands on input past their limits, under a cap on memory and CPU time. A command that
//! exceeds a cap dies of a signal, and says nothing that these tests accept.

use std::path::{Path, PathBuf};

use engines::{Run, Sandbox, workspace_binary};
use serde_json::{Value, json};

/// In MiB, for input that is refused without being held whole.
const MEMORY: u64 = 256;
/// For an unoptimised build on a slow machine.
const CPU_SECONDS: u64 = 30;

fn sutler() -> PathBuf {
    workspace_binary("codegen").with_file_name("sutler")
}

fn capped(sandbox: &Sandbox, memory: u64, program: &Path, arguments: &[&str]) -> Run {
    let script = format!("ulimit -d {} && ulimit -t {CPU_SECONDS} && exec \"$@\"", memory << 10);
    let command = ["-c", &script, "sh", program.to_str().unwrap()];
    sandbox.run_program("/bin/sh", &[&command, arguments].concat())
}

#[track_caller]
fn assert_refused(run: &Run, status: i32, reason: &str) {
    assert!(run.status.code() == Some(status) && run.stderr.contains(reason), "expected {reason:?}: {run:?}");
    assert!(run.stderr.len() < 1 << 20, "the error is {} bytes long", run.stderr.len());
}

/// A file of 64 GiB that takes no room.
fn write_huge(sandbox: &Sandbox, name: &str) {
    std::fs::File::create(sandbox.dir().join(name)).unwrap().set_len(64 << 30).unwrap();
}

const SCHEMA_COMMANDS: [&[&str]; 4] = [
    &["generate", "in.json", "--out", "out"],
    &["docs", "in.json"],
    &["compare", "in.json", "in.json"],
    &["import", "in.json"],
];

#[test]
fn a_huge_or_deep_schema_is_refused() {
    let sandbox = Sandbox::new();
    write_huge(&sandbox, "in.json");
    for command in SCHEMA_COMMANDS {
        // It reads as far as the limit, into a buffer that doubles.
        assert_refused(&capped(&sandbox, 1024 + MEMORY, &sutler(), command), 1, "over the limit of 512 MiB");
    }
    let deep = format!("{}\"string\"{}", "[\"list\", ".repeat(50_000), "]".repeat(50_000));
    let provider = json!({"provider": {"block": {"attributes": {"a": {"type": "DEEP"}}}}});
    let both = json!({"name": "t", "provider_schemas": {"example.com/a/t": provider}});
    sandbox.write("in.json", both.to_string().replace("\"DEEP\"", &deep));
    for command in SCHEMA_COMMANDS {
        let reason = if command[0] == "import" { "recursion limit" } else { "more than 48 levels deep" };
        assert_refused(&capped(&sandbox, MEMORY, &sutler(), command), 1, reason);
    }
}

/// A resource of the type `T0`, in which `T{n}` has `width` fields of the type `T{next(n)}`.
fn chain(length: usize, width: usize, required: bool, next: fn(usize) -> usize) -> String {
    let link = |number: usize| json!({"$ref": format!("#/types/t:index:T{number}")});
    let object = |number: usize| {
        let inner = if next(number) < length { link(next(number)) } else { json!({"type": "string"}) };
        let names: Vec<String> = (0..width).map(|field| format!("f{field}")).collect();
        let fields: Value = names.iter().map(|name| (name, inner.clone())).collect();
        let required = if required { names } else { Vec::new() };
        (format!("t:index:T{number}"), json!({"type": "object", "properties": fields, "required": required}))
    };
    let resource = json!({"inputProperties": {"root": link(0)}, "requiredInputs": ["root"]});
    let types: Value = (0..length).map(object).collect();
    json!({"name": "t", "resources": {"t:index:Thing": resource}, "types": types}).to_string()
}

#[test]
fn references_that_loop_or_multiply_are_not_followed_without_end() {
    let schemas = [
        chain(3, 2, false, |number| (number + 1) % 3),
        chain(3, 2, true, |number| (number + 1) % 3),
        chain(64, 2, false, |number| number + 1),
        chain(64, 2, true, |number| number + 1),
        chain(5000, 1, true, |number| number + 1),
    ];
    for schema in schemas {
        let sandbox = Sandbox::new();
        sandbox.write("in.json", schema);
        for command in [&SCHEMA_COMMANDS[..3], &[&["new", "t", "--schema", "in.json"]]].concat() {
            let run = capped(&sandbox, MEMORY, &sutler(), command);
            // A page spells out every path through the types.
            if command[0] == "docs" && !run.status.success() {
                assert_refused(&run, 1, "limit of 500 KB a page");
            } else {
                run.assert_success();
            }
        }
    }
}

#[test]
fn a_huge_deep_or_multiplying_map_is_refused() {
    let (sandbox, gclb) = (Sandbox::new(), workspace_binary("gclb"));
    let refuses = |reason| {
        for command in [&["route", "map", "http://a.example.com/"][..], &["test", "map"]] {
            assert_refused(&capped(&sandbox, MEMORY, &gclb, command), 2, reason);
        }
    };
    write_huge(&sandbox, "map");
    refuses("larger than 16 MiB");
    let aliases: String = (1..64).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let long_alias = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a, ".repeat(10_000));
    for (text, reason) in [
        ("[".repeat(1 << 20), "recursion limit"),
        (format!("{}1{}", "{\"a\":".repeat(65), "}".repeat(65)), "more than 64 levels"),
        (format!("a: {}", "[".repeat(1 << 20)), "invalid YAML"),
        (format!("a:\n{}", "- ".repeat(1 << 19)), "invalid YAML"),
        (format!("a0: &a0 x\n{aliases}"), "invalid YAML"),
        (long_alias, "invalid YAML"),
    ] {
        sandbox.write("map", text);
        refuses(reason);
    }
}
