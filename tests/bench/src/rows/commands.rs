//! Every subcommand, on a small input and on a large one. None has a peer.

use std::path::Path;

use engines::{Engine, Provider, Sandbox, Stack, repository};
use serde_json::json;

use super::routing;
use crate::measure::{Cost, interleave, timed};
use crate::report::Report;
use crate::{synthetic, tools};

/// Runs a command line in `sandbox`, which must leave the file `result`, or else print it.
fn time(sandbox: &Sandbox, line: &str, result: &str) -> Cost {
    let out = sandbox.dir().join("out");
    let _ = std::fs::remove_dir_all(&out);
    let words: Vec<&str> = line.split(' ').collect();
    let (run, cost) = timed(|| sandbox.run_program(tools::built(words[0]), &words[1..]));
    let run = run.assert_success();
    assert!(out.join(result).is_file() || run.text().contains(result), "expected {result} from {run:?}");
    cost
}

fn link(sandbox: &Sandbox, name: &str, original: &Path) {
    std::os::unix::fs::symlink(original, sandbox.dir().join(name)).expect("the sandbox is writable");
}

/// A sandbox with every command's input, made with this provider and this many resources.
fn inputs(provider: Provider, binary: &Path, resources: usize, map: &serde_json::Value) -> Stack {
    let stack = Stack::new(Engine::Terraform).with_provider(provider);
    stack.set_source("");
    // Terraform describes providers only in a folder that has a state or has been initialised.
    stack.set_state(&json!({"version": 4, "resources": []}));
    stack.write("dump.json", stack.command(&["providers", "schema", "-json"]).assert_success().stdout);
    stack.write("old.json", synthetic::package("big", 2 * resources, resources).to_string());
    stack.write("new.json", synthetic::package("big", 2 * resources, resources + 1).to_string());
    stack.write("map.json", map.to_string());
    link(&stack, "provider", binary);
    link(&stack, "runtime", &repository().join("runtime"));
    stack
}

pub fn run(report: &mut Report) {
    tools::install("terraform");
    tools::install("terraform-provider-google");
    let (small, gclb) = (tools::built("small"), tools::built("gclb"));
    let service = "projects/acme/global/backendServices/s1";
    let tiny_map =
        json!({"defaultService": service, "tests": [{"host": "a.test", "path": "/", "service": service}]});
    let sandboxes = [
        inputs(Provider::new("small", &small), &small, 1, &tiny_map),
        inputs(Provider::google(), &gclb, 1000, &routing::largest_map()),
    ];
    let commands = [
        ("sutler new out --runtime runtime", "src/main.rs"),
        ("sutler new out --runtime runtime --schema old.json", "generated/src/thing0.rs"),
        ("sutler generate old.json --out out --runtime runtime", "src/thing0.rs"),
        ("sutler docs old.json --out out", "resources/thing0.md"),
        ("sutler compare old.json new.json", "Compatible"),
        ("sutler import dump.json", "\"resources\""),
        ("sutler package provider --out out", "Packaged"),
        ("sutler dev --provider provider -- terraform version", "Terraform v"),
        ("sutler completions bash", "complete -F"),
        ("gclb route map.json http://h1.example.com/area/1/item", service),
        ("gclb test map.json", "pass"),
        ("gclb schema", "gclb:index:UrlMap"),
    ];
    report.columns("Commands", &["Command", "Small input", "Large input"]);
    for (line, result) in commands {
        let costs: [Cost; 2] = interleave(report.rounds(3), |turn| time(&sandboxes[turn], line, result));
        report.record(
            &format!("`{}`", line.replace(" --runtime runtime", "").replace(" --out out", "")),
            &costs,
        );
    }
}
