//! Terraform and OpenTofu. Providers come from `dev_overrides`, so `init` is never run.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::stack::{Driver, items};
use crate::{Action, Program, ResourceType, Run, Sandbox, Stack, Step, render};

const CLI_CONFIG: &str = "cli.tfrc";
const REQUIREMENTS: &str = "providers.tf.json";
const PROGRAM: &str = "main.tf.json";
const SOURCE: &str = "main.tf";
const PLAN: &str = "planned.tfplan";
const STATE: &str = "terraform.tfstate";

pub(crate) struct Terraform;

impl Driver for Terraform {
    fn prepare(&self, sandbox: &mut Sandbox) {
        sandbox.set_env("TF_CLI_CONFIG_FILE", sandbox.home().join(CLI_CONFIG));
        sandbox.set_env("CHECKPOINT_DISABLE", "1");
        sandbox.set_env("TF_IN_AUTOMATION", "1");
        sandbox.set_env("TF_INPUT", "0");
    }

    fn install(&self, stack: &Stack) {
        let mut overrides = String::new();
        for provider in &stack.providers {
            let folder = stack.home().join("providers").join(&provider.name);
            stack.link(&folder.join(format!("terraform-provider-{}", provider.name)), &provider.binary);
            overrides += &format!("    {:?} = {folder:?}\n", provider.source);
        }
        let config = format!("provider_installation {{\n  dev_overrides {{\n{overrides}  }}\n}}\n");
        stack.write(stack.home().join(CLI_CONFIG), config);
    }

    fn set_program(&self, stack: &Stack, program: &Program) {
        stack.remove(SOURCE);
        stack.write(PROGRAM, format!("{:#}", render::terraform(program, &stack.providers)));
        require_providers(stack);
    }

    fn set_source(&self, stack: &Stack, source: &str) {
        stack.remove(PROGRAM);
        stack.write(SOURCE, source);
        if source.contains("required_providers") {
            stack.remove(REQUIREMENTS);
        } else {
            require_providers(stack);
        }
    }

    fn arguments(&self, step: Step) -> &'static [&'static str] {
        match step {
            Step::Plan => &["plan", "-json", "-out", PLAN],
            Step::Apply => &["apply", "-json", "-auto-approve"],
            Step::Refresh => &["apply", "-json", "-auto-approve", "-refresh-only"],
            Step::Destroy => &["destroy", "-json", "-auto-approve"],
        }
    }

    fn plan_json(&self, stack: &Stack, _planned: &Run) -> Value {
        stack.command(&["show", "-json", PLAN]).assert_success().json()
    }

    fn actions(&self, plan: &Value) -> BTreeMap<String, Action> {
        let action = |change: &Value| {
            let verbs: Vec<&str> = items(&change["actions"]).iter().filter_map(Value::as_str).collect();
            match verbs[..] {
                ["no-op"] if change["importing"].is_object() => Action::Import,
                ["no-op"] => Action::NoOp,
                ["create"] => Action::Create,
                ["update"] => Action::Update,
                ["delete"] => Action::Delete,
                ["forget"] => Action::Forget,
                [_, _] => Action::Replace,
                _ => panic!("unknown actions {verbs:?}"),
            }
        };
        managed(&plan["resource_changes"])
            .map(|resource| (name(resource, &resource["index"]), action(&resource["change"])))
            .collect()
    }

    fn plan_text(&self, stack: &Stack) -> Run {
        stack.command(&["plan", "-no-color"])
    }

    fn import(&self, stack: &Stack, kind: ResourceType, name: &str, id: &str) -> Run {
        stack.command(&["import", "-no-color", &format!("{}.{name}", kind.terraform), id])
    }

    fn state(&self, stack: &Stack) -> Value {
        let text = stack.read(STATE).filter(|text| !text.is_empty());
        text.map_or(Value::Null, |text| serde_json::from_str(&text).expect("the state is JSON"))
    }

    fn set_state(&self, stack: &Stack, state: &Value) {
        stack.write(STATE, state.to_string());
    }

    fn resources(&self, stack: &Stack) -> BTreeMap<String, Value> {
        let mut found = BTreeMap::new();
        for resource in managed(&self.state(stack)["resources"]) {
            for instance in items(&resource["instances"]) {
                found.insert(name(resource, &instance["index_key"]), instance["attributes"].clone());
            }
        }
        found
    }

    fn outputs(&self, stack: &Stack) -> Value {
        let state = self.state(stack);
        let outputs = state["outputs"].as_object().into_iter().flatten();
        outputs.map(|(name, output)| (name, output["value"].clone())).collect()
    }
}

fn require_providers(stack: &Stack) {
    let providers = stack.providers.iter();
    let required: Value =
        providers.map(|provider| (&provider.name, json!({"source": provider.source}))).collect();
    stack.write(REQUIREMENTS, json!({"terraform": {"required_providers": required}}).to_string());
}

fn managed(resources: &Value) -> impl Iterator<Item = &Value> {
    items(resources).iter().filter(|resource| resource["mode"] == "managed")
}

/// A resource's name, with its index if it has `count` or `for_each`.
fn name(resource: &Value, index: &Value) -> String {
    let name = resource["name"].as_str().unwrap_or_default();
    match index {
        Value::Null => name.to_owned(),
        index => format!("{name}[{index}]"),
    }
}
