//! Reading: refresh, import, `get`, generated configuration and listings.

use engines::{Action, Engine, Program, Resource, Stack};
use serde_json::{Value, json};

use crate::{BUCKET, Showcase, TICKET, assert_mentions, bucket, stack};

fn inputs() -> Value {
    json!({"name": "logs", "size": 4, "labels": {"team": "web"}, "rules": [{"prefix": "tmp/", "days": 2}]})
}

fn stack_with_buckets(engine: Engine) -> Stack {
    let stack = stack(engine);
    stack.put_bucket(inputs());
    stack.put_bucket(json!({"name": "logs-old"}));
    stack.put_bucket(json!({"name": "media"}));
    stack
}

fn an_import_plans_nothing_and_a_refresh_shows_drift(engine: Engine) {
    let stack = stack_with_buckets(engine);
    stack.set_program(&bucket(inputs()));
    assert!(stack.try_import(BUCKET, "b", "absent").is_err());
    stack.import(BUCKET, "b", "logs");
    stack.plan().assert_empty();

    stack.put_bucket(json!({"name": "logs", "size": 2}));
    stack.refresh();
    let program = bucket(inputs()).resource(Resource::new("new", BUCKET, json!({})));
    stack.set_program(&program);
    stack.plan().assert_changes(&[("b", Action::Update), ("new", Action::Create)]);
    stack.apply();
    assert_eq!(stack.held("east/buckets/logs")["bucket"]["labels"]["team"], "web");
}

fn an_imported_id_loses_its_secret(engine: Engine) {
    let stack = stack(engine);
    let ticket = json!({"code": "abcd", "event": "opera"});
    stack.write("api/east/tickets/t-abcd", ticket.to_string());
    stack.set_program(&Program::new().resource(Resource::new("t", TICKET, ticket)));
    stack.import(TICKET, "t", "t-abcd");
    assert_eq!(stack.resources()["t"]["id"], "t-${secret:code}");
    stack.plan().assert_empty();
    stack.destroy();
    assert!(stack.names("east/tickets").is_empty());
}

engines::each_engine!(an_import_plans_nothing_and_a_refresh_shows_drift, an_imported_id_loses_its_secret);

fn generated_configuration_is_imported_unchanged(engine: Engine) {
    let stack = stack_with_buckets(engine);
    // OpenTofu 1.11 has no identities.
    let by = if engine == Engine::Terraform { r#"identity = { id = "logs" }"# } else { r#"id = "logs""# };
    stack.set_source(&format!("import {{\n to = showcase_bucket.b\n {by}\n}}"));
    stack.command(&["plan", "-generate-config-out=generated.tf"]).assert_success();
    assert_mentions(&stack.read("generated.tf").unwrap(), &["\"tmp/\"", "team"]);
    stack.apply();
    assert_eq!((stack.reached("create"), stack.reached("update")), (0, 0));
    stack.plan().assert_empty();
}

engines::each_hcl_engine!(generated_configuration_is_imported_unchanged);

#[test]
fn pulumi_gets_a_resource_and_imports_by_option() {
    let stack = stack_with_buckets(Engine::Pulumi);
    stack.set_source(
        "
resources:
  theirs: {type: showcase:Bucket, get: {id: logs}}
  ours: {type: showcase:Bucket, properties: {name: media}, options: {import: media}}
outputs:
  size: ${theirs.size}",
    );
    stack.apply();
    assert_eq!(stack.outputs()["size"], 4);
    assert_eq!((stack.reached("create"), stack.reached("update")), (0, 0));
    stack.put_bucket(json!({"name": "logs", "size": 5}));
    stack.apply();
    assert_eq!(stack.outputs()["size"], 5);
    stack.destroy();
    assert_eq!(stack.names("east/buckets"), ["logs", "logs-old"]);
}

#[test]
pub fn terraform_queries_a_listing_and_imports_what_it_found() {
    let stack = stack_with_buckets(Engine::Terraform);
    stack.set_source("");
    stack.write(
        "find.tfquery.hcl",
        r#"list "showcase_bucket" "logs" {
          provider = showcase
          config { prefix = "logs" }
        }"#,
    );
    stack.command(&["query", "-generate-config-out=generated.tf"]).assert_success();
    stack.apply();
    let ids: Vec<Value> = stack.resources().into_values().map(|bucket| bucket["id"].clone()).collect();
    assert_eq!(ids, ["logs", "logs-old"]);
    assert_eq!((stack.reached("create"), stack.reached("update")), (0, 0));
}

#[test]
fn pulumi_lists_resources() {
    let stack = stack_with_buckets(Engine::Pulumi);
    let listed = stack.command(&["do", "showcase:index:Bucket", "list", "--prefix", "logs", "--all"]);
    let listed = listed.assert_success().stdout;
    assert_mentions(&listed, &["logs-old"]);
    assert!(!listed.contains("media"), "{listed}");
}
