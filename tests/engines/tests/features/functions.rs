//! Lookups, pure functions, short-lived values and actions.

use engines::Engine;
use serde_json::json;

use crate::{Showcase, assert_mentions, stack};

pub fn lookups_and_pure_functions_answer_or_blame_an_argument(engine: Engine) {
    let stack = stack(engine);
    stack.put_bucket(json!({"name": "old-logs", "size": 7}));
    let look_up = |title: &str| {
        stack.set_either(
            &format!(
                r#"data "showcase_bucket" "found" {{ name = provider::showcase::slug("{title}", null) }}
                output "size" {{ value = data.showcase_bucket.found.size }}"#
            ),
            &format!(
                "
variables:
  slug: {{fn::invoke: {{function: showcase:slug, arguments: {{title: '{title}'}}}}}}
  found: {{fn::invoke: {{function: showcase:getBucket, arguments: {{name: '${{slug}}'}}}}}}
outputs:
  size: ${{found.size}}"
            ),
        );
    };
    look_up("Old Logs");
    stack.apply();
    assert_eq!(stack.outputs()["size"], 7);
    look_up("New Logs");
    stack.try_plan().unwrap_err().assert_error(&["name", "there is no bucket new-logs"]);
    look_up(" ");
    stack.try_plan().unwrap_err().assert_error(&["title", "it has no words"]);
}

pub fn a_short_lived_value_is_never_stored_in_clear(engine: Engine) {
    let stack = stack(engine);
    stack.set_either(
        r#"ephemeral "showcase_session" "s" { user = "me" }
        resource "showcase_bucket" "b" {
          name = "one"
          seed = ephemeral.showcase_session.s.key
        }"#,
        "
variables:
  s: {fn::invoke: {function: showcase:session, arguments: {user: me}}}
resources:
  b: {type: showcase:Bucket, properties: {name: one, seed: '${s.key}'}}
outputs:
  key: ${s.key}",
    );
    stack.apply();
    assert_eq!(stack.held("east/buckets/one")["bucket"]["seed"], "session-s3cr3t-me");
    assert!(!stack.state().to_string().contains("session-s3cr3t"));
    if engine != Engine::Pulumi {
        assert!(stack.reached("renew") > 0);
        assert_eq!((stack.reached("open"), stack.reached("close")), (2, 2));
        assert!(stack.names("east/sessions").is_empty());
    }
    // OpenTofu 1.11 refuses its own refresh-only plan when there is an ephemeral resource.
    if engine != Engine::Tofu {
        stack.refresh();
    }
    stack.plan().assert_empty();
}

engines::each_engine!(
    lookups_and_pure_functions_answer_or_blame_an_argument,
    a_short_lived_value_is_never_stored_in_clear
);

/// OpenTofu has no actions.
#[test]
pub fn terraform_runs_a_method_as_an_action_with_progress() {
    let stack = stack(Engine::Terraform);
    stack.set_source(
        r#"resource "showcase_bucket" "b" { name = "one" }
        action "showcase_bucket_flush" "images" {
          config {
            id     = showcase_bucket.b.id
            prefix = "/images"
          }
        }
        resource "showcase_bucket" "trigger" {
          depends_on = [showcase_bucket.b]
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.showcase_bucket_flush.images]
            }
          }
        }"#,
    );
    stack.plan();
    assert_eq!(stack.reached("flush"), 0);
    assert_mentions(&stack.apply().stdout, &["flushing /images of one"]);
    assert_eq!(stack.reached("flush"), 1);

    stack.switch("flush", "fail");
    let invoke = ["apply", "-json", "-auto-approve", "-invoke", "action.showcase_bucket_flush.images"];
    stack.command(&invoke).assert_error(&["the API refused flush"]);

    stack.set_source(
        r#"action "showcase_bucket_flush" "images" {
          config { id = "$${secret:name}" }
        }"#,
    );
    stack.command(&invoke).assert_error(&["this id leaves out a secret"]);
}
