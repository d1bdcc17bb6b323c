//! State that earlier versions wrote, which every later one must open to an empty plan.
//!
//! A file in `stored/` is never rewritten. For a new format or new keys, add to `EDITIONS` and run
//! these tests with `WRITE_STORED_STATE=1`, which adds the missing files.

use std::path::PathBuf;

use compute_emulator::Emulator;
use engines::{Engine, Program, Provider, Resource, ResourceType, Stack, repository, secret};
use serde_json::{Value, json};

use crate::{BUCKET, Showcase, TICKET};

const EDITIONS: [&str; 2] = ["format-1", "format-1-digests"];

const FILE: ResourceType = ResourceType::new("files:index:File", "files_file");
const MAP: ResourceType = ResourceType::new("gclb:index:UrlMap", "gclb_url_map");
const ROUTES: ResourceType = ResourceType::new("gclb:index:UrlMapRoutes", "gclb_url_map_routes");

const PROVIDERS: [&str; 3] = ["showcase", "files", "gclb"];
const MAPS: [&str; 2] = ["own", "shared"];

fn site(name: &str) -> (Value, Value) {
    let service = format!("global/backendServices/{name}");
    (
        json!([{"hosts": [format!("{name}.example.com")], "pathMatcher": name}]),
        json!([{
            "name": name,
            "defaultService": service,
            "pathRules": [{"paths": ["/b/*", "/a"], "service": service}],
        }]),
    )
}

fn map(name: &str, owner: &str) -> Value {
    let (hosts, matchers) = site(owner);
    let default = "global/backendServices/web";
    json!({"name": name, "defaultService": default, "hostRules": hosts, "pathMatchers": matchers})
}

fn program() -> Program {
    let bucket = json!({
        "size": 2,
        "labels": {"team": secret("web")},
        "rules": [{"prefix": "z", "days": 5}, {"prefix": "a"}],
        "mounts": [{"path": "/data"}],
        "readers": [{"user": "you", "password": "made-up"}],
        "seed": "write-only",
    });
    let (hosts, matchers) = site("shop");
    let routes = json!({"urlMap": "shared", "hostRules": hosts, "pathMatchers": matchers});
    Program::new()
        .resource(Resource::new("bucket", BUCKET, bucket))
        .resource(Resource::new("ticket", TICKET, json!({"code": "abcd", "event": "opera"})))
        .resource(Resource::new("file", FILE, json!({"path": "note.txt", "content": "hello"})))
        .resource(Resource::new("map", MAP, map("own", "blog")))
        .resource(Resource::new("routes", ROUTES, routes))
}

fn stack(engine: Engine, emulator: &Emulator) -> Stack {
    let mut stack = Stack::new(engine).with_emulator(emulator).with_env("SHOWCASE_REGION", "east");
    for name in PROVIDERS {
        let renames = if name == "gclb" { Provider::URL_MAP_RENAMES } else { &[] };
        stack = stack.with_provider(Provider::workspace(name).renaming(renames));
    }
    stack.set_program(&program());
    stack
}

fn path(engine: Engine, edition: &str) -> PathBuf {
    repository().join(format!("tests/engines/tests/features/stored/{edition}-{}.json", engine.name()))
}

/// Applies the program, and stores its state with the files and maps that it made.
fn write(engine: Engine, edition: &str) {
    let emulator = Emulator::start();
    emulator.put_map("shared", map("shared", "theirs"));
    let stack = stack(engine, &emulator);
    stack.apply();
    let mut state = stack.state();
    // Where the program was is no part of the format.
    let resources = state.pointer_mut("/deployment/resources").and_then(Value::as_array_mut);
    for resource in resources.into_iter().flatten().filter_map(Value::as_object_mut) {
        resource.retain(|key, _| key != "sourcePosition" && key != "stackTrace");
    }
    let bucket = format!("api/east/buckets/{}", stack.names("east/buckets")[0]);
    let files = [&bucket, "api/east/tickets/t-abcd", "note.txt"].map(|name| (name, stack.read(name)));
    let maps = MAPS.map(|name| (name, emulator.map(name)));
    let stored = json!({"state": state, "files": Value::from_iter(files), "maps": Value::from_iter(maps)});
    std::fs::write(path(engine, edition), format!("{stored:#}\n")).unwrap();
}

fn opens_to_an_empty_plan_and_still_knows_what_it_owns(engine: Engine) {
    for edition in EDITIONS {
        if std::env::var_os("WRITE_STORED_STATE").is_some() && !path(engine, edition).exists() {
            write(engine, edition);
        }
        let stored: Value = serde_json::from_slice(&std::fs::read(path(engine, edition)).unwrap()).unwrap();
        let emulator = Emulator::start();
        let stack = stack(engine, &emulator);
        for name in PROVIDERS {
            stack.offer_as_version(name, "0.1.0");
        }
        for (name, content) in stored["files"].as_object().unwrap() {
            stack.write(name, content.as_str().unwrap());
        }
        for name in MAPS {
            emulator.restore_map(name, stored["maps"][name].clone());
        }
        stack.set_state(&stored["state"]);
        stack.plan().assert_empty();
        if engine == Engine::Pulumi {
            stack.refresh();
            stack.plan().assert_empty();
        }

        stack.destroy();
        assert_eq!(emulator.map("shared").unwrap()["hostRules"], site("theirs").0);
        assert_eq!((emulator.map("own"), stack.read("note.txt")), (None, None));
        assert!(stack.names("east/buckets").is_empty() && stack.names("east/tickets").is_empty());
    }
}

engines::each_engine!(opens_to_an_empty_plan_and_still_knows_what_it_owns);
