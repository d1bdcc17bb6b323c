//! Every row of `docs/features.md`, under each engine that has it, with the `showcase` provider.

mod components;
mod configuration;
mod failures;
mod functions;
mod imports;
mod migration;
mod planning;
mod schema_first;
mod sdk;
mod secrets;
mod stored;

use std::cell::Cell;
use std::time::{Duration, Instant};

use engines::{Engine, Program, Provider, Resource, ResourceType, Running, Stack, workspace_binary};
use serde_json::Value;

const BUCKET: ResourceType = ResourceType::new("showcase:index:Bucket", "showcase_bucket");
const TICKET: ResourceType = ResourceType::new("showcase:index:Ticket", "showcase_ticket");

thread_local! {
    /// The package whose binary is the provider in this test.
    static PACKAGE: Cell<&'static str> = const { Cell::new("showcase") };
}

/// A stack whose provider works in the region `east`.
fn stack(engine: Engine) -> Stack {
    let provider = Provider::new("showcase", workspace_binary(PACKAGE.get()));
    Stack::new(engine).with_provider(provider).with_env("SHOWCASE_REGION", "east")
}

/// A program with the one bucket `b`.
fn bucket(inputs: Value) -> Program {
    Program::new().resource(Resource::new("b", BUCKET, inputs))
}

/// The fake API behind a stack, and the stack's source in both languages.
trait Showcase {
    fn set_either(&self, hcl: &str, yaml: &str);
    /// Makes a step `fail`, `panic` or `hang`; with anything else, it works again.
    fn switch(&self, step: &str, mode: &str);
    /// The object at `REGION/KIND/NAME`, or null.
    fn held(&self, path: &str) -> Value;
    /// The names of the objects in `REGION/KIND`.
    fn names(&self, folder: &str) -> Vec<String>;
    /// Makes a bucket in `east` behind the engine's back.
    fn put_bucket(&self, bucket: Value);
    /// How often a step has been reached.
    fn reached(&self, step: &str) -> usize;
    fn wait_for_step(&self, running: &mut Running, step: &str);
}

impl Showcase for Stack {
    fn set_either(&self, hcl: &str, yaml: &str) {
        self.set_source(if self.engine() == Engine::Pulumi { yaml } else { hcl });
    }

    fn switch(&self, step: &str, mode: &str) {
        self.write(format!("api/switches/{step}"), mode);
    }

    fn held(&self, path: &str) -> Value {
        self.read(format!("api/{path}")).map_or(Value::Null, |text| serde_json::from_str(&text).unwrap())
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.dir().join("api").join(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn put_bucket(&self, bucket: Value) {
        let path = format!("api/east/buckets/{}", bucket["name"].as_str().unwrap());
        self.write(path, serde_json::json!({"bucket": bucket, "revision": 1}).to_string());
    }

    fn reached(&self, step: &str) -> usize {
        self.read("api/journal").unwrap_or_default().lines().filter(|line| *line == step).count()
    }

    fn wait_for_step(&self, running: &mut Running, step: &str) {
        eventually(step, || {
            assert!(running.is_running(), "{step} was never reached by {:?}", running.wait());
            self.reached(step) > 0
        });
    }
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
