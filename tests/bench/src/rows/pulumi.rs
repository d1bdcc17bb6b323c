//! The same package on Sutler and on Pulumi's Go SDK, from a YAML program.

use engines::{Engine, Stack};
use serde_json::{Value, json};

use crate::measure::{Cost, interleave, interleave_steps};
use crate::report::{Metric, Report, Target};
use crate::{metered, tools};

const NOTE: &str = "small:index:Note";

fn numbered(count: usize, entry: impl Fn(&str) -> Value) -> Value {
    (0..count).map(|number| format!("n{number}")).map(|name| (name.clone(), entry(&name))).collect()
}

fn notes(count: usize) -> String {
    let note = |name: &str| json!({"type": NOTE, "properties": {"name": name, "text": "hello"}});
    format!("resources: {}\n", numbered(count, note))
}

/// Previews, and holds that `count` notes would be created.
fn preview(stack: &Stack, source: &str, count: usize) -> Cost {
    stack.set_source(source);
    let (run, cost) = metered::run(stack, &["preview", "--json"]);
    let plan = run.json();
    let steps = plan["steps"].as_array().into_iter().flatten();
    assert_eq!(
        steps.filter(|step| step["op"] == "create" && step["newState"]["type"] == NOTE).count(),
        count
    );
    cost
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Invoke,
    Construct,
    Up,
    Refresh,
    Import,
    Destroy,
}

/// Pulumi rewrites its whole state after each change, so these take fewer resources than a preview.
const CHANGED: usize = 100;

fn take(stack: &Stack, step: Step) -> Cost {
    let change = |arguments: &[&str], outcome: String| {
        metered::expect(stack, &[arguments, &["--skip-preview"]].concat(), &outcome)
    };
    match step {
        Step::Invoke => {
            let call = |text: &str| json!({"fn::invoke": {"function": "small:index:getLength", "arguments": {"text": text}, "return": "length"}});
            stack.set_source(&format!(
                "variables: {}\noutputs: {{last: \"${{n99}}\"}}\n",
                numbered(CHANGED, call)
            ));
            metered::expect(stack, &["preview"], "last: 3")
        }
        Step::Construct => {
            let pad = |text: &str| json!({"type": "small:index:Pad", "properties": {"text": text}});
            preview(stack, &format!("resources: {}\n", numbered(CHANGED, pad)), CHANGED)
        }
        Step::Up => {
            stack.set_source(&notes(CHANGED));
            // The stack's root counts too.
            change(&["up"], format!("+ {} created", CHANGED + 1))
        }
        Step::Refresh => change(&["refresh"], format!("{} unchanged", CHANGED + 1)),
        Step::Import => change(
            &["import", "--protect=false", "--generate-code=false", NOTE, "extra", "extra"],
            "1 imported".into(),
        ),
        Step::Destroy => change(&["destroy"], format!("- {} deleted", CHANGED + 2)),
    }
}

pub fn run(report: &mut Report) {
    const STEPS: [Step; 6] =
        [Step::Invoke, Step::Construct, Step::Up, Step::Refresh, Step::Import, Step::Destroy];
    tools::install("pulumi");
    let providers = [tools::built("small"), tools::go_peer("pulumi")];
    let stacks = providers.map(|binary| metered::stack(Engine::Pulumi, "small", &binary));
    report.table("Pulumi", "Sutler", "Go SDK");
    let costs = interleave(report.rounds(5), |turn| preview(&stacks[turn], &notes(1000), 1000));
    report.compare_runs(
        "Preview of 1,000 resources",
        costs,
        [Target::Within(1.0), Target::Beats(5.0), Target::None],
    );
    let costs = interleave_steps(report.rounds(3), &STEPS, |step, turn| take(&stacks[turn], step));
    for (step, costs) in STEPS.iter().zip(costs) {
        let count = if matches!(step, Step::Import) { 1 } else { CHANGED };
        report.compare(&format!("{step:?} {count}"), Metric::Wall, costs, Target::None);
        report.compare("· provider CPU", Metric::ProviderCpu, costs, Target::None);
    }
}
