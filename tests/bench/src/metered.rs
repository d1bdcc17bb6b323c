//! A stack whose provider runs under `meter`.

use std::path::Path;
use std::time::Duration;

use engines::{Engine, Provider, Run, Stack};

use crate::measure::{Cost, timed};
use crate::tools;

const LOG: &str = "meter.log";

/// A stack in which `binary` serves the provider `name`.
pub fn stack(engine: Engine, name: &str, binary: &Path) -> Stack {
    let provider = Provider::new(name, tools::built("meter")).renaming(Provider::URL_MAP_RENAMES);
    let mut stack = Stack::new(engine).with_provider(provider).with_env("METER_PROGRAM", binary);
    let log = stack.dir().join(LOG);
    stack.set_env("METER_LOG", log);
    stack.set_timeout(Duration::from_secs(1800));
    stack
}

/// Runs the engine, which must succeed.
#[track_caller]
pub fn run(stack: &Stack, arguments: &[&str]) -> (Run, Cost) {
    stack.write(LOG, "");
    let (run, mut cost) = timed(|| stack.command(arguments));
    for line in stack.read(LOG).unwrap_or_default().lines() {
        let (microseconds, kibibytes) = tools::two_numbers(line);
        cost.provider_cpu += microseconds / 1e6;
        cost.memory = cost.memory.max(kibibytes * 1024.0);
    }
    (run.assert_success(), cost)
}

/// Runs Terraform or OpenTofu, which must print `outcome`.
#[track_caller]
pub fn expect(stack: &Stack, arguments: &[&str], outcome: &str) -> Cost {
    let (run, cost) = run(stack, arguments);
    assert!(run.stdout.contains(outcome), "expected {outcome:?} from {run:?}");
    cost
}

/// A plan that must refresh `count` resources and find no change.
#[track_caller]
pub fn empty_plan(stack: &Stack, count: usize) -> Cost {
    let (run, cost) = run(stack, &["plan", "-no-color", "-detailed-exitcode"]);
    assert_eq!(run.stdout.matches("Refreshing state...").count(), count, "{run:?}");
    cost
}

/// An apply that must add, change and destroy this many resources.
#[track_caller]
pub fn apply(stack: &Stack, [added, changed, destroyed]: [usize; 3]) -> Cost {
    let outcome = format!("Resources: {added} added, {changed} changed, {destroyed} destroyed");
    expect(stack, &["apply", "-no-color", "-auto-approve"], &outcome)
}
