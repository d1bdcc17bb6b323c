//! The wiring, with a script in the provider's place.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::Folder;

const PROVIDER: &str = r#"#!/bin/sh
[ "$1" = --version ] && exec echo acme 1.0.0
echo $$ > provider.pid
echo "export TF_REATTACH_PROVIDERS='{\"acme\":{\"Pid\":1}}'"
exec sleep 60
"#;

fn with_provider() -> Folder {
    let folder = Folder::new();
    folder.write("script", PROVIDER);
    // A file that this process has written could still be open in a child of another test.
    assert!(
        Command::new("install")
            .arg(folder.path("script"))
            .arg(folder.path("acme"))
            .status()
            .unwrap()
            .success()
    );
    folder
}

fn signal(name: &str, pid: &str) -> bool {
    let script = format!("kill -{name} {}", pid.trim());
    Command::new("sh").args(["-c", &script]).stderr(Stdio::null()).status().unwrap().success()
}

#[test]
fn the_command_gets_both_engines_wiring_and_gives_its_exit_code() {
    let folder = with_provider();
    let requirements =
        "required_providers {\n a = { source = \"example.com/me/acme\" }\n b = { source = \"me/other\" }\n}";
    folder.write("main.tf", requirements);
    let script = "pulumi-resource-acme --version > version; echo \"$TF_REATTACH_PROVIDERS\"; exit 7";
    let mut dev = folder.command(&["dev", "--provider=acme", "--", "sh", "-c", script]);
    let output = dev.env("TF_REATTACH_PROVIDERS", r#"{"mine": 2}"#).output().unwrap();
    assert_eq!(output.status.code(), Some(7));
    let attached: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(attached, json!({"example.com/me/acme": {"Pid": 1}, "mine": 2}));
    assert_eq!(folder.read("version"), "acme 1.0.0\n");
    assert!(!signal("0", &folder.read("provider.pid")), "the provider is still running");
}

#[test]
fn a_signal_reaches_the_engine_while_the_provider_still_runs() {
    let folder = with_provider();
    let script =
        "trap 'kill -0 $(cat provider.pid) && exit 9' TERM; echo; for _ in $(seq 600); do sleep 0.1; done";
    let mut dev = folder.command(&["dev", "--provider=acme", "--", "sh", "-c", script]);
    let mut dev = dev.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(dev.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(signal("INT", &dev.id().to_string()) && signal("TERM", &dev.id().to_string()));
    assert_eq!(dev.wait().unwrap().code(), Some(9));
    assert!(!signal("0", &folder.read("provider.pid")), "the provider is still running");
}
