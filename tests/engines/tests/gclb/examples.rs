//! The examples run as their README says.

use engines::{Sandbox, each_engine, repository, workspace_binary};

use super::*;

each_engine!(the_example_runs);

fn the_example_runs(engine: Engine) {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("GCLB", workspace_binary("gclb"));
    sandbox.set_env("COMPUTE_EMULATOR", workspace_binary("compute-emulator"));
    let run = sandbox.run_program(repository().join("examples/run"), &[engine.name()]).assert_success();
    assert!(run.text().contains("backendServices/cart"), "{}", run.text());
}
