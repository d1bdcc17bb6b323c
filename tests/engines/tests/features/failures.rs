//! Failures halfway, panics, timeouts, interrupts and a killed engine.

use engines::{Engine, Program, Resource, Signal, Stack, Step};
use serde_json::json;

use crate::{Showcase, TICKET, bucket, eventually, stack};

fn labelled(size: u32, team: &str) -> Program {
    bucket(json!({"size": size, "labels": {"team": team}}))
}

/// The one bucket, which has a generated name, is in state. The next apply completes it.
#[track_caller]
fn assert_kept_and_converges(stack: &Stack, team: &str) {
    assert_eq!(json!(stack.names("east/buckets")), json!([stack.resources()["b"]["id"]]));
    stack.switch("label", "");
    stack.apply();
    let [name] = &stack.names("east/buckets")[..] else { panic!("a bucket was lost or left behind") };
    assert_eq!(stack.held(&format!("east/buckets/{name}"))["bucket"]["labels"]["team"], team);
}

fn a_failure_halfway_keeps_what_was_done(engine: Engine) {
    let stack = stack(engine);
    for (size, team) in [(1, "web"), (2, "data")] {
        stack.set_program(&labelled(size, team));
        stack.switch("label", "fail");
        stack.try_apply().unwrap_err().assert_error(&["the API refused label"]);
        let partial = &stack.resources()["b"];
        assert!(partial["size"] == size && partial["labels"]["team"] != team, "{partial}");
        assert_kept_and_converges(&stack, team);
    }
    stack.switch("delete", "fail");
    stack.try_destroy().unwrap_err().assert_error(&["the API refused delete"]);
    stack.plan().assert_empty();
}

/// Only the id is known, and the write may or may not have happened.
fn a_write_of_unknown_outcome_converges(engine: Engine) {
    for step in ["issue", "confirm"] {
        let stack = stack(engine);
        let ticket = Resource::new("t", TICKET, json!({"code": "abcd", "event": "opera"}));
        stack.set_program(&Program::new().resource(ticket));
        stack.switch(step, "fail");
        stack.try_apply().unwrap_err().assert_error(&["the API refused"]);
        stack.switch(step, "");
        stack.apply();
        assert_eq!(stack.names("east/tickets"), ["t-abcd"]);
        assert_eq!(stack.resources()["t"]["region"], "east");
    }
}

fn a_panic_fails_one_request(engine: Engine) {
    let stack = stack(engine);
    let other = Resource::new("t", TICKET, json!({"code": "abcd", "event": "opera"}));
    stack.set_program(&labelled(1, "web").resource(other));
    stack.switch("label", "panic");
    let run = match engine {
        Engine::Pulumi => stack.command(&["up", "--json", "--skip-preview", "--continue-on-error"]),
        _ => stack.try_apply().unwrap_err(),
    };
    run.assert_error(&["the provider panicked at", "api.rs", "tripped over label"]);
    assert_eq!(stack.resources()["t"]["region"], "east");
    assert_kept_and_converges(&stack, "web");
}

fn a_timeout_keeps_the_id(engine: Engine) {
    let stack = stack(engine);
    stack.set_either(
        r#"resource "showcase_bucket" "b" {
          labels = { team = "web" }
          timeouts { create = "2s" }
        }"#,
        "
resources:
  b: {type: showcase:Bucket, properties: {labels: {team: web}}, options: {customTimeouts: {create: 2s}}}",
    );
    stack.switch("label", "hang");
    stack.try_apply().unwrap_err().assert_error(&["timed out after 2s"]);
    assert_kept_and_converges(&stack, "web");
}

fn an_interrupted_create_keeps_its_id(engine: Engine) {
    let stack = stack(engine);
    stack.set_program(&labelled(1, "web"));
    stack.switch("label", "hang");
    let mut running = stack.spawn(Step::Apply);
    stack.wait_for_step(&mut running, "label");
    running.signal(Signal::INT);
    running.wait().assert_error(&["interrupted"]);
    assert_kept_and_converges(&stack, "web");
}

fn the_provider_does_not_outlive_a_killed_engine(engine: Engine) {
    let stack = stack(engine);
    stack.set_program(&labelled(1, "web"));
    stack.switch("label", "hang");
    let mut running = stack.spawn(Step::Apply);
    stack.wait_for_step(&mut running, "label");
    let providers = running.provider_pids();
    assert!(!providers.is_empty());
    running.signal(Signal::KILL);
    for pid in providers {
        eventually("the provider to exit", || {
            let status =
                std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output();
            matches!(status.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

engines::each_engine!(
    a_failure_halfway_keeps_what_was_done,
    a_write_of_unknown_outcome_converges,
    a_panic_fails_one_request,
    a_timeout_keeps_the_id,
    an_interrupted_create_keeps_its_id,
    the_provider_does_not_outlive_a_killed_engine,
);
