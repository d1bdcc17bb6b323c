//! Pulumi, with a file backend and the YAML host.
//!
//! Most of a command's time goes on deriving a key from the passphrase, so this avoids the commands
//! that do: the stack is written rather than initialised, and state is read without its secrets
//! unless it has some.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::stack::{Driver, items};
use crate::{Action, Program, Provider, ResourceType, Run, Sandbox, Stack, Step, render};

/// The name of the stack, and of the project unless the source has its own.
const NAME: &str = "test";
const STACK_FILE: &str = "Pulumi.test.yaml";
const PASSPHRASE: &str = "test";
/// What `pulumi stack init` once derived from the passphrase. Being fixed, it lets any stack open
/// the state of any other.
const SALT: &str = "v1:fRWsM3Wthlw=:v1:+IYXEpj0CWnCN+RA:CMJa7Y8ttq5MStuGQSm+FdO3PqxSGA==";
/// The key that marks a secret, or another special value, in Pulumi's state.
const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";

pub(crate) struct Pulumi;

impl Driver for Pulumi {
    fn prepare(&self, sandbox: &mut Sandbox) {
        let backend = sandbox.home().join("state");
        sandbox.write(backend.join(".pulumi/meta.yaml"), "version: 1\n");
        sandbox.write(STACK_FILE, json!({"encryptionsalt": SALT}).to_string());
        // Metadata goes in a second file that is not written atomically, and a kill could leave it empty.
        sandbox.set_env("PULUMI_BACKEND_URL", format!("file://{}?metadata=skip", backend.display()));
        sandbox.set_env("PULUMI_HOME", sandbox.home().join("pulumi"));
        sandbox.set_env("PULUMI_CONFIG_PASSPHRASE", PASSPHRASE);
        sandbox.set_env("PULUMI_STACK", NAME);
        for switch in [
            "NO_COLOR",
            "PULUMI_SKIP_UPDATE_CHECK",
            "PULUMI_SKIP_CONFIRMATIONS",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION",
            "PULUMI_DISABLE_REGISTRY_RESOLVE",
            "PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS",
        ] {
            sandbox.set_env(switch, "true");
        }
        write_project(sandbox, "");
    }

    fn install(&self, stack: &Stack) {
        for provider in &stack.providers {
            install(stack, provider, env!("CARGO_PKG_VERSION"));
        }
    }

    fn set_program(&self, stack: &Stack, program: &Program) {
        let document = render::pulumi(program);
        let (resources, outputs) = (&document["resources"], &document["outputs"]);
        write_project(stack, &format!("resources: {resources}\noutputs: {outputs}\n"));
        let settings = json!({"encryptionsalt": SALT, "config": render::pulumi_config(program)});
        stack.write(STACK_FILE, settings.to_string());
    }

    fn set_source(&self, stack: &Stack, source: &str) {
        write_project(stack, source);
    }

    fn arguments(&self, step: Step) -> &'static [&'static str] {
        match step {
            Step::Plan => &["preview", "--json", "--show-sames"],
            Step::Apply => &["up", "--json", "--skip-preview"],
            Step::Refresh => &["refresh", "--json", "--skip-preview"],
            Step::Destroy => &["destroy", "--json", "--skip-preview"],
        }
    }

    fn plan_json(&self, _stack: &Stack, planned: &Run) -> Value {
        planned.json()
    }

    fn actions(&self, plan: &Value) -> BTreeMap<String, Action> {
        let action = |step: &Value| match step["op"].as_str().unwrap_or_default() {
            "same" | "read" | "refresh" => Action::NoOp,
            "create" => Action::Create,
            "update" => Action::Update,
            "delete" => Action::Delete,
            "import" => Action::Import,
            "discard" => Action::Forget,
            replacement if replacement.contains("replace") => Action::Replace,
            unknown => panic!("unknown step {unknown:?}"),
        };
        let steps = items(&plan["steps"]).iter();
        steps.filter_map(|step| Some((declared_name(step)?, action(step)))).collect()
    }

    fn plan_text(&self, stack: &Stack) -> Run {
        stack.command(&["preview", "--diff"])
    }

    fn import(&self, stack: &Stack, kind: ResourceType, name: &str, id: &str) -> Run {
        let options = ["import", "--skip-preview", "--protect=false", "--generate-code=false"];
        stack.command(&[&options[..], &[kind.token, name, id]].concat())
    }

    fn state(&self, stack: &Stack) -> Value {
        stack.command(&["stack", "export"]).assert_success().json()
    }

    fn set_state(&self, stack: &Stack, state: &Value) {
        stack.write("imported.json", state.to_string());
        stack.command(&["stack", "import", "--file", "imported.json"]).assert_success();
    }

    fn resources(&self, stack: &Stack) -> BTreeMap<String, Value> {
        let properties = |resource: &Value| {
            let mut properties = resource["outputs"].clone();
            properties["id"] = resource["id"].clone();
            properties
        };
        let resources = revealed_resources(stack);
        let resources = items(&resources).iter();
        resources.filter_map(|resource| Some((declared_name(resource)?, properties(resource)))).collect()
    }

    fn outputs(&self, stack: &Stack) -> Value {
        let resources = revealed_resources(stack);
        let root = items(&resources).iter().find(|resource| resource["type"] == "pulumi:pulumi:Stack");
        root.and_then(|root| root.get("outputs")).cloned().unwrap_or(json!({}))
    }
}

pub(crate) fn install(stack: &Stack, provider: &Provider, version: &str) {
    let name = &provider.name;
    let path = format!("pulumi/plugins/resource-{name}-v{version}/pulumi-resource-{name}");
    stack.link(&stack.home().join(path), &provider.binary);
}

/// Writes `Pulumi.yaml`, and an empty stack for its project if there is none.
fn write_project(sandbox: &Sandbox, source: &str) {
    let own_name = source.lines().find_map(|line| line.strip_prefix("name:"));
    match own_name {
        Some(_) => sandbox.write("Pulumi.yaml", source),
        None => sandbox.write("Pulumi.yaml", format!("name: {NAME}\nruntime: yaml\n{source}")),
    }
    let project = own_name.map_or(NAME, str::trim);
    let path = sandbox.home().join(format!("state/.pulumi/stacks/{project}/{NAME}.json"));
    if !path.exists() {
        let checkpoint = json!({"stack": format!("organization/{project}/{NAME}")});
        sandbox.write(path, json!({"version": 3, "checkpoint": checkpoint}).to_string());
    }
}

/// The name in the URN of a step or a resource, unless it is the root or a provider.
fn declared_name(item: &Value) -> Option<String> {
    let mut parts = item["urn"].as_str()?.splitn(4, "::").skip(2);
    let (kind, name) = (parts.next()?, parts.next()?);
    let implied = kind == "pulumi:pulumi:Stack" || kind.contains("pulumi:providers:");
    (!implied).then(|| name.to_owned())
}

fn revealed_resources(stack: &Stack) -> Value {
    let mut export = stack.command(&["stack", "export"]).assert_success();
    if export.stdout.contains("\"ciphertext\"") {
        export = stack.command(&["stack", "export", "--show-secrets"]).assert_success();
    }
    let mut resources = export.json()["deployment"]["resources"].take();
    reveal(&mut resources);
    resources
}

fn reveal(value: &mut Value) {
    if let (Some(_), Some(plaintext)) = (value.get(SIGNATURE), value["plaintext"].as_str()) {
        *value = serde_json::from_str(plaintext).expect("a secret's plaintext is JSON");
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(reveal),
        Value::Array(items) => items.iter_mut().for_each(reveal),
        _ => {}
    }
}
