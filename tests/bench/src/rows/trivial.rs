//! Many resources that do nothing, so that only the framework and the engine are timed.

use engines::{Engine, Stack};

use crate::measure::interleave;
use crate::report::{Metric, Report, Target};
use crate::{metered, tools};

const COUNT: usize = 1000;

fn source(kind: &str, arguments: &str) -> String {
    format!("resource \"{kind}\" \"each\" {{\n  count = {COUNT}\n  {arguments}\n}}\n")
}

pub fn run(report: &mut Report) {
    let providers = [tools::built("small"), tools::go_peer("framework")];
    report.table("1,000 trivial resources", "Sutler", "Other");
    for engine in [Engine::Terraform, Engine::Tofu] {
        tools::install(engine.name());
        let [ours, theirs] = providers.each_ref().map(|binary| metered::stack(engine, "small", binary));
        let stacks = [ours, theirs, Stack::new(engine)];
        let notes = source("small_note", "name = \"note-${count.index}\"\n  text = \"hello\"");
        let built_in = source("terraform_data", "input = \"note-${count.index}\"");
        for (stack, source) in stacks.iter().zip([&notes, &notes, &built_in]) {
            stack.set_source(source);
        }
        let work = |what: &str| format!("{what}, {}", engine.name());

        let applies = interleave(1, |turn| metered::apply(&stacks[turn], [COUNT, 0, 0]));
        let [ours, framework, floor] =
            interleave(report.rounds(7), |turn| metered::empty_plan(&stacks[turn], COUNT));
        let targets = [Target::Beats(3.5), Target::None, Target::None];
        report.compare_runs(&work("No-change plan beside the Go framework"), [ours, framework], targets);
        let beside_floor = work("No-change plan beside `terraform_data`");
        report.compare(&beside_floor, Metric::Wall, [ours, floor], Target::Within(1.4));
        let [ours, framework, _] = applies;
        report.compare(
            &work("Apply beside the Go framework (one run)"),
            Metric::Wall,
            [ours, framework],
            Target::None,
        );
    }
}
