//! Every planted secret has `s3cr3t` in it, and the provider quotes all that it is given.

use engines::{Engine, Run, Stack};
use serde_json::Value;

use crate::{Showcase, stack};

const HCL: &str = r#"
provider "showcase" {
  proxy = { user = "me", password = var.secrets.proxy }
}
variable "secrets" {
  type      = map(string)
  sensitive = true
}
variable "size" {}
ephemeral "showcase_session" "s" { user = "me" }
data "showcase_bucket" "found" {
  name = "existing"
  pin  = var.secrets.argument
}
resource "showcase_bucket" "b" {
  name    = "one"
  size    = var.size
  owner   = { user = "me", password = var.secrets.nested }
  readers = [{ user = "you", password = var.secrets.listed }]
  seed    = ephemeral.showcase_session.s.key
}
resource "showcase_ticket" "t" {
  code  = var.secrets.code
  event = showcase_bucket.b.url
}"#;

const SECRETS: &str = r#"secrets = {
  proxy = "proxy-s3cr3t", argument = "argument-s3cr3t", nested = "a \"quoted\"\ns3cr3t",
  listed = "listed-s3cr3t", code = "code-s3cr3t"
}"#;

/// The bucket's name, which is its id, and its label are secret only because the user says so.
const YAML: &str = r#"
variables:
  argument: argument-s3cr3t
  s: {fn::invoke: {function: showcase:session, arguments: {user: me}, options: {provider: '${p}'}}}
  found:
    fn::invoke:
      function: showcase:getBucket
      arguments: {name: existing, pin: '${argument}'}
      options: {provider: '${p}'}
  slug: {fn::invoke: {function: showcase:slug, arguments: {title: {fn::secret: Title s3cr3t}}}}
resources:
  p:
    type: pulumi:providers:showcase
    properties: {proxy: {user: me, password: proxy-s3cr3t}, note: {fn::secret: note-s3cr3t}}
  b:
    type: showcase:Bucket
    properties:
      name: {fn::secret: name-s3cr3t}
      size: SIZE
      labels: {marked: {fn::secret: label-s3cr3t}, slug: '${slug}'}
      owner: {user: me, password: "a \"quoted\"\ns3cr3t"}
      readers: [{user: you, password: listed-s3cr3t}]
      seed: ${s.key}
    options: {provider: '${p}'}
  t: {type: showcase:Ticket, properties: {code: code-s3cr3t, event: '${b.url}'}}
  site: {type: showcase:Site, properties: {domain: site, code: {fn::secret: site-s3cr3t}}}
outputs:
  found: ${found.url}
  key: ${b.accessKey}
  greeting: ${site.greeting}"#;

#[track_caller]
fn assert_clean(place: &str, text: &str) {
    let leaks: Vec<&str> = text.lines().filter(|line| line.to_lowercase().contains("s3cr3t")).collect();
    assert!(leaks.is_empty(), "{place} shows a secret:\n{}", leaks.join("\n"));
}

/// Terraform keeps sensitive attributes in clear, so there only ids, private state and write-only
/// values count.
#[track_caller]
fn assert_state_clean(stack: &Stack) {
    let state = stack.state();
    if stack.engine() == Engine::Pulumi {
        return assert_clean("the state", &format!("{state:#}"));
    }
    let resources = state["resources"].as_array().into_iter().flatten();
    for instance in resources.flat_map(|resource| resource["instances"].as_array().unwrap()) {
        let attributes = &instance["attributes"];
        let open = Value::from_iter(
            [&attributes["id"], &attributes["seed"], &instance["identity"]].map(Value::clone),
        );
        assert_clean("the state", &open.to_string());
        assert_clean("private state", &private(instance));
    }
}

fn private(instance: &Value) -> String {
    use base64::Engine;
    let bytes =
        base64::engine::general_purpose::STANDARD.decode(instance["private"].as_str().unwrap_or_default());
    String::from_utf8(bytes.unwrap()).unwrap()
}

fn no_operation_or_failure_shows_a_secret(engine: Engine) {
    let stack = stack(engine)
        .with_env("SHOWCASE_TOKEN", "environment-s3cr3t")
        .with_env("TF_LOG_PROVIDER", "trace")
        .with_env("RUST_BACKTRACE", "1");
    stack.put_bucket(serde_json::json!({"name": "existing"}));
    let set_size = |size: u32| {
        stack.set_either(HCL, &YAML.replace("SIZE", &size.to_string()));
        stack.write("terraform.tfvars", format!("size = {size}\n{SECRETS}"));
    };
    let run = |verb: &str| -> Run {
        let run = match (engine, verb) {
            (Engine::Pulumi, "plan") => stack.command(&["preview", "--diff", "--debug"]),
            (Engine::Pulumi, "apply") => stack.command(&["up", "--skip-preview", "--diff", "--debug"]),
            (Engine::Pulumi, _) => stack.command(&[verb, "--skip-preview", "--diff", "--debug"]),
            (_, "plan" | "refresh") => stack.command(&[verb, "-no-color"]),
            _ => stack.command(&[verb, "-no-color", "-auto-approve"]),
        };
        assert_clean(&run.command, &run.text());
        run
    };
    let break_step = |verb: &str, step: &str, mode: &str| {
        stack.switch(step, mode);
        let broken = run(verb);
        stack.switch(step, "");
        let said = if mode == "fail" { "the API refused" } else { "tripped over" };
        assert!(!broken.status.success(), "{broken:?}");
        crate::assert_mentions(&broken.text(), &[said, "[secret]"]);
    };

    set_size(1);
    for (step, mode) in [("connect", "fail"), ("validate", "panic"), ("lookup", "panic"), ("plan", "fail")] {
        break_step("plan", step, mode);
    }
    if engine == Engine::Pulumi {
        break_step("plan", "construct", "panic");
    } else {
        break_step("plan", "open", "panic");
        break_step("plan", "close", "fail");
    }
    break_step("apply", "label", "panic");
    assert_state_clean(&stack);
    break_step("apply", "confirm", "fail");
    assert_state_clean(&stack);
    crate::assert_mentions(&run("apply").assert_success().text(), &["step confirm"]);
    assert_state_clean(&stack);

    set_size(2);
    break_step("apply", "update", "fail");
    run("apply").assert_success();
    let name = if engine == Engine::Pulumi { "name-s3cr3t" } else { "one" };
    assert_eq!(stack.held(&format!("east/buckets/{name}"))["bucket"]["seed"], "session-s3cr3t-me");
    break_step("refresh", "read", "panic");
    run("refresh").assert_success();
    assert_state_clean(&stack);
    break_step("destroy", "delete", "fail");
    run("destroy").assert_success();
    assert!(stack.names("east/buckets") == ["existing"] && stack.names("east/tickets").is_empty());
}

engines::each_engine!(no_operation_or_failure_shows_a_secret);

#[test]
fn pulumi_keeps_an_id_whole_when_a_name_only_resembles_a_password() {
    let stack = stack(Engine::Pulumi);
    stack.set_program(&crate::bucket(serde_json::json!({"name": "postgres-main", "pin": "postgres"})));
    stack.apply();
    assert_eq!(stack.resources()["b"]["id"], "postgres-main");
    stack.plan().assert_empty();
}
