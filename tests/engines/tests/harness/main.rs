//! The harness itself, on resources that are built into each engine.

use std::time::Duration;

use engines::{Action, Engine, Program, Provider, Resource, ResourceType, Sandbox, Stack};
use engines::{concat, each_engine, each_hcl_engine, map, reference, secret, workspace_binary};
use serde_json::{Value, json};

/// Both hold an `input` and give an `output`.
const VALUE: ResourceType = ResourceType::new("pulumi:index:Stash", "terraform_data");

fn value(name: &str, input: impl Into<Value>) -> Resource {
    Resource::new(name, VALUE, json!({"input": input.into()}))
}

each_engine!(one_program_runs_everywhere, state_moves_between_stacks, errors_are_reported);
each_hcl_engine!(replacement_import_and_warnings_are_seen);

fn one_program_runs_everywhere(engine: Engine) {
    const AWKWARD: &str = "${a} $${b} %{c} $$ \"é\"\n\\";
    let stack = Stack::new(engine);
    let program = Program::new()
        .resource(value("first", AWKWARD))
        .resource(value("second", concat([reference("first", "output"), json!("!")])))
        .resource(value("third", map(json!({"keepMe": [1, true]}))).depends_on("second"))
        .output("joined", reference("second", "output"))
        .output("hidden", secret(AWKWARD));
    stack.set_program(&program);
    stack.plan().assert_changes(&["first", "second", "third"].map(|name| (name, Action::Create)));

    stack.apply();
    assert_eq!(stack.outputs(), json!({"joined": format!("{AWKWARD}!"), "hidden": AWKWARD}));
    stack.refresh();
    let plan = stack.plan();
    plan.assert_empty();
    assert_eq!(plan.actions["third"], Action::NoOp);
    assert_eq!(plan.warnings, [""; 0]);

    stack.set_program(&program.clone().resource(value("third", "changed")));
    stack.plan().assert_changes(&[("third", Action::Update)]);
    let text = stack.plan_text();
    assert!(text.contains("keepMe") && text.contains("changed"), "{text}");
    stack.set_program(&program.without("third"));
    stack.plan().assert_changes(&[("third", Action::Delete)]);

    stack.destroy();
    assert!(stack.resources().is_empty());
}

fn state_moves_between_stacks(engine: Engine) {
    let program = Program::new().resource(value("kept", secret("word")));
    let [old, new] = [(); 2].map(|()| Stack::new(engine));
    old.set_program(&program);
    old.apply();

    new.set_program(&program);
    new.set_state(&old.state());
    new.plan().assert_empty();
    assert!(new.resources()["kept"]["id"].is_string());
    assert_eq!(new.resources(), old.resources());
}

fn errors_are_reported(engine: Engine) {
    let stack = Stack::new(engine);
    stack.set_source(match engine {
        Engine::Pulumi => "outputs:\n  broken: ${nowhere.id}\n",
        _ => "output \"broken\" { value = terraform_data.nowhere.id }",
    });
    stack.try_plan().unwrap_err().assert_error(&["\"nowhere\""]);
    stack.try_apply().unwrap_err().assert_error(&["\"nowhere\""]);
}

fn replacement_import_and_warnings_are_seen(engine: Engine) {
    let stack = Stack::new(engine);
    stack.set_source(
        r#"
        resource "terraform_data" "taken" { triggers_replace = 1 }
        check "doubt" {
          assert {
            condition     = terraform_data.taken.triggers_replace == 2
            error_message = "It is not two."
          }
        }
        "#,
    );
    stack.import(VALUE, "taken", "given-id");
    assert_eq!(stack.resources()["taken"]["id"], "given-id");
    let plan = stack.plan();
    plan.assert_changes(&[("taken", Action::Replace)]);
    assert!(matches!(&plan.warnings[..], [only] if only.contains("It is not two.")), "{plan:?}");
}

#[test]
fn a_pulumi_project_may_name_itself_and_force_a_replacement() {
    let source = |trigger: u32| {
        format!(
            "name: own\nruntime: yaml\nresources:\n  kept:\n    type: pulumi:index:Stash\n    \
             properties: {{input: 1}}\n    options: {{replacementTrigger: {trigger}}}\n"
        )
    };
    let stack = Stack::new(Engine::Pulumi);
    stack.set_source(&source(1));
    stack.apply();
    stack.set_source(&source(2));
    stack.plan().assert_changes(&[("kept", Action::Replace)]);
}

#[test]
#[should_panic(expected = "timed out")]
fn a_command_that_overruns_is_killed() {
    let mut stack = Stack::new(Engine::Terraform);
    stack.set_timeout(Duration::from_millis(200));
    stack.run_program("/bin/sh", &["-c", "sleep 600; true"]);
}

#[test]
fn the_environment_is_cleared_and_leads_only_to_loopback() {
    let stack = Stack::new(Engine::Terraform).with_env("EXTRA", "given");
    let environment = stack.run_program("/usr/bin/env", &[""; 0]).stdout;
    for expected in ["EXTRA=given", "HTTPS_PROXY=http://127.0.0.1:", "GCE_METADATA_HOST=127.0.0.1:"] {
        assert!(environment.contains(expected), "{environment}");
    }
    assert!(!environment.contains("CARGO"), "{environment}");
}

each_engine!(a_provider_is_started_under_its_engines_name);

fn a_provider_is_started_under_its_engines_name(engine: Engine) {
    let sandbox = Sandbox::new();
    let script = sandbox.dir().join("script");
    sandbox.write(&script, "#!/bin/sh\nbasename \"$0\" >\"$RECORD\"\nexit 1\n");
    sandbox.run_program("/bin/chmod", &["+x", "script"]).assert_success();
    let stack = Stack::new(engine)
        .with_provider(Provider::new("stub", script))
        .with_env("RECORD", sandbox.dir().join("name"));
    let thing = Resource::new("thing", ResourceType::new("stub:index:Thing", "stub_thing"), json!({}));
    stack.set_program(&Program::new().settings("stub", json!({"retryLimit": 2})).resource(thing));

    stack.try_apply().unwrap_err().assert_error(&["stub"]);
    let expected = match engine {
        Engine::Pulumi => "pulumi-resource-stub\n",
        _ => "terraform-provider-stub\n",
    };
    assert_eq!(sandbox.read("name").as_deref(), Some(expected));
}

#[test]
fn a_workspace_binary_is_built_on_request() {
    let help = Sandbox::new().run_program(workspace_binary("compute-emulator"), &["--help"]);
    assert!(help.stdout.contains("--operation-time"), "{help:?}");
}

#[test]
fn warnings_are_read_from_a_pulumi_update() {
    let stack = Stack::new(Engine::Pulumi);
    stack.set_program(&Program::new().resource(value("kept", 1)));
    stack.apply();
    let mut state = stack.state();
    let urn = "urn:pulumi:test::test::pulumi:index:Stash::lost";
    let lost = json!({"urn": urn, "custom": true, "type": "pulumi:index:Stash"});
    state["deployment"]["pending_operations"] = json!([{"type": "creating", "resource": lost}]);
    // Importing would clear the pending operation that causes the warning.
    let checkpoint = json!({"stack": "organization/test/test", "latest": state["deployment"]});
    let path = stack.home().join("state/.pulumi/stacks/test/test.json");
    stack.write(path, json!({"version": 3, "checkpoint": checkpoint}).to_string());

    let warnings = stack.apply().warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("pending operations")), "{warnings:?}");
}

#[test]
fn the_yaml_hosts_errors_are_reported() {
    let stack = Stack::new(Engine::Pulumi);
    stack.set_source("resources:\n  kept: {type: pulumi:index:Stash, misspelt: 1}\n");
    stack.try_plan().unwrap_err().assert_error(&["invalid key 'misspelt'"]);
    stack.try_apply().unwrap_err().assert_error(&["invalid key 'misspelt'"]);
}
