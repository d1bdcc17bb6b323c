//! Entries of a set that come out equal, which Terraform merges.

use engines::{Action, Engine, Provider, Stack, workspace_binary};
use serde_json::json;

/// Its resource `rnd_tb` has the set `entries`. The API fills in `zone` as "new".
fn stack(engine: Engine) -> Stack {
    let rules = |rules| json!({"sutler": rules});
    let entries = json!({
        "type": "array",
        "items": {"$ref": "#/types/rnd:index:Entry"},
        "language": rules(json!({"list": "set", "terraformForm": "set"})),
    });
    let entry = json!({
        "name": {"type": "string"},
        "zone": {"type": "string", "language": rules(json!({"computed": true}))},
        "mode": {"type": "string", "default": "r"},
    });
    let resource = json!({"inputProperties": {"entries": entries}, "properties": {"entries": entries}});
    let resources = ('a'..='h').map(|letter| (format!("rnd:index:T{letter}"), resource.clone()));
    let schema = json!({
        "name": "rnd",
        "resources": serde_json::Value::from_iter(resources),
        "types": {"rnd:index:Entry": {"properties": entry}},
    });
    let stack = Stack::new(engine).with_provider(Provider::new("rnd", workspace_binary("random-provider")));
    stack.write("schema.json", schema.to_string());
    let folder = stack.dir();
    stack.with_env("RANDOM_SCHEMA", folder.join("schema.json")).with_env("RANDOM_FOLDER", folder)
}

fn merged_entries_are_applied_once(engine: Engine) {
    let stack = stack(engine);
    let steps = [
        r#"{ name = "a", zone = "new" }"#,
        // The API might fill in another zone, so this entry must be applied to find out.
        r#"{ name = "a" }"#,
        r#"{ name = "b" }"#,
        r#"{ name = "b", mode = "r" }"#,
    ];
    for step in 0..steps.len() {
        stack.set_source(&format!(
            r#"resource "rnd_tb" "it" {{ entries = [{}] }}"#,
            steps[..=step].join(", ")
        ));
        if step == 1 {
            stack.plan().assert_changes(&[("it", Action::Update)]);
        }
        stack.apply();
        stack.plan().assert_empty();
    }
    stack.command(&["plan", "-refresh=false", "-detailed-exitcode"]).assert_success();
}

engines::each_hcl_engine!(merged_entries_are_applied_once);
