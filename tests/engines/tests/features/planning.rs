//! Names, checks, diffs, logs, TLS and files.

use engines::{Action, Engine, Program, Resource};
use serde_json::json;

use crate::{BUCKET, Showcase, TICKET, assert_mentions, bucket, stack};

pub fn a_generated_name_is_kept_until_a_custom_diff_replaces_the_resource(engine: Engine) {
    let stack = stack(engine);
    let apply = |size: u32| {
        let named = Resource::new("named", BUCKET, json!({"name": "a-1234567", "size": size}));
        stack.set_program(&bucket(json!({"size": size})).resource(named));
        stack.apply();
        stack.names("east/buckets")
    };
    let first = apply(2);
    assert!(first.len() == 2 && first[1].starts_with('b'), "{first:?}");
    assert_eq!(apply(3), first);
    assert_eq!(stack.reached("update"), 2);
    let replaced = apply(1);
    assert!(replaced.len() == 2 && replaced[0] == first[0] && replaced[1] != first[1], "{replaced:?}");
    assert_eq!(stack.reached("create"), 4);
}

pub fn a_plan_fails_or_warns_on_what_the_api_says(engine: Engine) {
    let stack = stack(engine);
    stack.write("api/east/limits/quota", "20");
    stack.set_program(&bucket(json!({"size": 13})));
    stack.try_plan().unwrap_err().assert_error(&["size", "13 is unlucky"]);
    stack.set_program(&bucket(json!({"size": 21})));
    stack.try_plan().unwrap_err().assert_error(&["size", "the quota is 20"]);
    stack.set_program(&bucket(json!({"size": 20})));
    assert_mentions(&stack.plan().warnings.concat(), &["size", "this uses up the quota"]);
    assert_eq!(stack.reached("create"), 0);
}

fn entries_keep_their_own_defaults_and_outputs(engine: Engine) {
    let stack = stack(engine);
    let rules = json!([{"prefix": "z", "days": 5}, {"prefix": "a"}]);
    stack.set_program(&bucket(
        json!({"name": "one", "rules": rules, "mounts": [{"path": "/a"}, {"path": "/b"}]}),
    ));
    stack.apply();
    let mounts = json!([{"path": "/c"}, {"path": "/b"}, {"path": "/a"}]);
    stack.set_program(&bucket(json!({"name": "one", "rules": rules, "mounts": mounts})));
    stack.apply();
    let held = &stack.held("east/buckets/one")["bucket"];
    assert_eq!(held["rules"], json!([{"prefix": "a", "days": 30}, {"prefix": "z", "days": 5}]));
    let mounted = ["/c", "/b", "/a"].map(|path| json!({"path": path, "device": format!("dev{path}")}));
    assert_eq!(held["mounts"], json!(mounted));
    assert_eq!(stack.resources()["b"]["mounts"], json!(mounted));
    stack.plan().assert_empty();
}

pub fn without_an_update_handler_a_change_replaces(engine: Engine) {
    let stack = stack(engine);
    let ticket =
        |event| Program::new().resource(Resource::new("t", TICKET, json!({"code": "abcd", "event": event})));
    stack.set_program(&ticket("opera"));
    stack.apply();
    stack.set_program(&ticket("ballet"));
    stack.plan().assert_changes(&[("t", Action::Replace)]);
    stack.apply();
    assert_eq!(stack.held("east/tickets/t-abcd")["event"], "ballet");
}

fn ignored_changes_stay_ignored(engine: Engine) {
    let stack = stack(engine);
    let program = |size: u32, team: &str| {
        stack.set_either(
            &format!(
                r#"resource "showcase_bucket" "b" {{
                  name   = "one"
                  size   = {size}
                  labels = {{ team = "{team}" }}
                  lifecycle {{ ignore_changes = [labels["team"]] }}
                }}"#
            ),
            &format!(
                "
resources:
  b:
    type: showcase:Bucket
    properties: {{name: one, size: {size}, labels: {{team: {team}}}}}
    options: {{ignoreChanges: [labels.team]}}"
            ),
        );
    };
    program(1, "web");
    stack.apply();
    stack.put_bucket(json!({"name": "one", "labels": {"team": "theirs"}}));
    stack.refresh();
    program(2, "other");
    stack.apply();
    let held = &stack.held("east/buckets/one")["bucket"];
    assert_eq!((&held["size"], &held["labels"]["team"]), (&json!(2), &json!("theirs")));
    stack.plan().assert_empty();
}

fn an_edited_file_updates_its_asset_or_archive(engine: Engine) {
    let stack = stack(engine);
    stack.set_either(
        r#"resource "showcase_upload" "u" {
          name   = "site"
          index  = { path = "index.html" }
          extras = { assets = { "a.txt" = { text = "inline" }, "b.txt" = { path = "b.txt" } } }
        }"#,
        "
resources:
  u:
    type: showcase:Upload
    properties:
      name: site
      index: {fn::fileAsset: index.html}
      extras: {fn::assetArchive: {a.txt: {fn::stringAsset: inline}, b.txt: {fn::fileAsset: b.txt}}}",
    );
    for (index, other) in [("one", "x"), ("two", "x"), ("two", "y")] {
        stack.write("index.html", index);
        stack.write("b.txt", other);
        stack.apply();
        assert_eq!(
            stack.held("east/uploads/site"),
            json!({"index": index, "a.txt": "inline", "b.txt": other})
        );
    }
    stack.refresh();
    stack.plan().assert_empty();
}

fn events_reach_the_engines_log(engine: Engine) {
    let stack = stack(engine).with_env("TF_LOG_PROVIDER", "info");
    stack.set_program(&bucket(json!({"name": "one"})));
    let (applied, destroyed) = (stack.apply(), stack.destroy());
    if engine == Engine::Pulumi {
        let status = applied.stdout.lines().find(|line| line.contains("labelling one")).unwrap();
        assert_mentions(status, &[r#""ephemeral":true"#, "showcase:index:Bucket::b"]);
        let detail = applied.stdout.lines().find(|line| line.contains("step create")).unwrap();
        assert_mentions(detail, &[r#""severity":"debug""#]);
        assert_mentions(&destroyed.warnings().concat(), &["discarding the objects in one"]);
    } else {
        let line = |log: &str, text| log.lines().find(|line| line.contains(text)).unwrap().to_owned();
        assert_mentions(&line(&applied.stderr, "labelling one"), &["[INFO]"]);
        assert_mentions(&line(&destroyed.stderr, "discarding the objects in one"), &["[WARN]"]);
        assert!(!applied.text().contains("step create"), "debug events show only on request");
    }
}

engines::each_engine!(
    a_generated_name_is_kept_until_a_custom_diff_replaces_the_resource,
    a_plan_fails_or_warns_on_what_the_api_says,
    entries_keep_their_own_defaults_and_outputs,
    without_an_update_handler_a_change_replaces,
    ignored_changes_stay_ignored,
    an_edited_file_updates_its_asset_or_archive,
    events_reach_the_engines_log,
);

#[test]
fn the_key_exchange_is_post_quantum_if_the_engine_offers_that_and_otherwise_on_p384() {
    for (engine, group) in [(Engine::Terraform, "X25519MLKEM768"), (Engine::Tofu, "secp384r1")] {
        let stack = stack(engine).with_env("TF_LOG_PROVIDER", "trace");
        stack.set_program(&bucket(json!({"name": "one"})));
        assert_mentions(&stack.plan().run.stderr, &[&format!("key_exchange=Some({group})")]);
    }
}

#[test]
fn pulumi_names_by_the_stacks_autonaming_mode() {
    let stack = stack(Engine::Pulumi);
    let apply = |name: &str, autonaming| {
        let program = Program::new().resource(Resource::new(name, BUCKET, json!({})));
        stack.set_program(&program.settings("pulumi", json!({"autonaming": autonaming})));
        stack.try_apply()
    };
    apply("plain", json!({"mode": "verbatim"})).unwrap();
    assert_eq!(stack.names("east/buckets"), ["plain"]);
    apply("b", json!({"pattern": "${stack}-${name}", "enforce": true})).unwrap();
    assert_eq!(stack.names("east/buckets"), ["test-b"]);
    apply("c", json!({"mode": "disabled"})).unwrap_err().assert_error(&["name", "autonaming is disabled"]);
}

/// The replacement gets the same name, so the old bucket has to go first.
#[test]
fn pulumi_replaces_a_resource_whose_name_comes_from_a_fixed_pattern() {
    let stack = stack(Engine::Pulumi);
    for size in [2, 1] {
        let autonaming = json!({"autonaming": {"pattern": "${name}-abcdef0"}});
        stack.set_program(&bucket(json!({"size": size})).settings("pulumi", autonaming));
        stack.apply();
        assert_eq!(stack.held("east/buckets/b-abcdef0")["bucket"]["size"], size);
    }
}
