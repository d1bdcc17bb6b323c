//! Settings, several instances of the provider, and attaching to a running one.

use engines::{Action, Engine, workspace_binary};
use serde_json::json;

use crate::{Showcase, bucket, eventually, stack};

fn settings_arrive_typed_and_replace_only_if_they_say_so(engine: Engine) {
    let mut stack = stack(engine);
    stack.remove_env("SHOWCASE_REGION");
    let program = |settings| bucket(json!({"name": "one"})).settings("showcase", settings);
    stack.set_program(&program(json!({"retries": 5})));
    let missing = if engine == Engine::Pulumi { "pulumi config set showcase:region" } else { "region" };
    stack.try_apply().unwrap_err().assert_error(&[missing]);
    stack.set_program(&program(json!({"region": "east", "retries": 11})));
    stack.try_plan().unwrap_err().assert_error(&["retries", "10"]);

    let mut settings = json!({
        "region": "east",
        "retries": 5,
        "note": r#"{"looks": "like JSON"}"#,
        "tags": {"team": "web"},
        "proxy": {"user": "me", "password": "hunter2"},
    });
    let source = |settings: &serde_json::Value| {
        let arguments =
            settings.as_object().unwrap().iter().map(|(name, value)| format!("{name} = {value}\n"));
        if engine == Engine::Pulumi {
            stack.set_program(&program(settings.clone()));
        }
        stack.set_either(
            &format!(
                r#"provider "showcase" {{
                  {}
                }}
                resource "showcase_bucket" "b" {{ name = "one" }}
                data "showcase_settings" "seen" {{}}
                output "seen" {{
                  value     = data.showcase_settings.seen
                  sensitive = true
                }}"#,
                arguments.collect::<String>()
            ),
            "
resources:
  b: {type: showcase:Bucket, properties: {name: one}}
outputs:
  seen: {fn::invoke: {function: showcase:getSettings}}",
        );
    };
    source(&settings);
    stack.apply();
    let seen = &stack.outputs()["seen"];
    for (name, value) in settings.as_object().unwrap() {
        assert_eq!(&seen[name], value, "{name}");
    }

    assert!(engine != Engine::Pulumi || !stack.state().to_string().contains("hunter2"));

    settings["retries"] = json!(6);
    settings["proxy"]["password"] = json!("hunter3");
    stack.set_program(&program(settings.clone()));
    stack.plan().assert_empty();

    if engine == Engine::Pulumi {
        settings["region"] = json!("west");
        stack.set_program(&program(settings));
        stack.apply();
        assert_eq!((stack.names("east/buckets").len(), stack.names("west/buckets").len()), (0, 1));
    }
}

/// The second instance's region is the first bucket's generated name.
fn an_instance_may_take_a_setting_that_is_not_known_yet(engine: Engine) {
    let stack = stack(engine);
    stack.set_either(
        r#"resource "showcase_bucket" "first" {}
        provider "showcase" {
          alias  = "later"
          region = "r${showcase_bucket.first.revision}"
        }
        resource "showcase_bucket" "second" {
          provider = showcase.later
          name     = "two"
        }"#,
        "
resources:
  first: {type: showcase:Bucket}
  later: {type: pulumi:providers:showcase, properties: {region: 'r${first.revision}', retries: 2}}
  second: {type: showcase:Bucket, properties: {name: two}, options: {provider: '${later}'}}",
    );
    stack.plan().assert_changes(&[("first", Action::Create), ("second", Action::Create)]);
    stack.apply();
    assert_eq!((stack.names("east/buckets").len(), stack.names("r1/buckets")), (1, vec!["two".to_owned()]));
    stack.plan().assert_empty();
    stack.destroy();
    assert!(stack.names("r1/buckets").is_empty());
}

fn an_engine_attaches_to_a_provider_that_is_already_running(engine: Engine) {
    let mut stack = stack(engine).with_env("SUTLER_SOURCE", "sutler.dev/sutler/showcase");
    stack.set_env("SHOWCASE_REGION", "attached");
    let binary = workspace_binary("showcase");
    let mut provider =
        stack.spawn_program("/bin/sh", &["-c", r#"exec "$0" --debug >exports"#, binary.to_str().unwrap()]);
    let exports = |stack: &engines::Stack| stack.read("exports").unwrap_or_default();
    eventually("the provider's addresses", || exports(&stack).matches('\n').count() == 2);
    for line in exports(&stack).lines() {
        let (name, value) = line.strip_prefix("export ").unwrap().split_once('=').unwrap();
        stack.set_env(name, value.trim_matches('\''));
    }
    stack.remove_env("SHOWCASE_REGION");

    stack.set_program(&bucket(json!({"name": "one"})));
    let applied = stack.apply();
    assert_eq!(stack.names("attached/buckets"), ["one"]);
    stack.destroy();
    assert!(stack.names("attached/buckets").is_empty() && provider.is_running());
    provider.signal(engines::Signal::INT);
    let own_log = provider.wait().assert_success().stderr;
    crate::assert_mentions(
        if engine == Engine::Pulumi { &applied.stdout } else { &own_log },
        &["labelling one"],
    );
}

engines::each_engine!(
    settings_arrive_typed_and_replace_only_if_they_say_so,
    an_instance_may_take_a_setting_that_is_not_known_yet,
    an_engine_attaches_to_a_provider_that_is_already_running,
);
