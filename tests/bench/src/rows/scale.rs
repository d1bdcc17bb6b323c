//! How the core's rules grow with the length of a list.

use std::process::Command;

use crate::measure::{self, Cost, interleave};
use crate::report::{Metric, Report, Target};
use crate::tools;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

pub fn run(report: &mut Report) {
    report.table("Long lists, in CPU time", "Ten times the entries", "Before");
    for list in ["keyed", "set"] {
        for rule in ["check", "diff", "plan", "merge"] {
            let [small, medium, large] = interleave(report.rounds(5), |turn| {
                let mut command = Command::new(tools::built("rule"));
                let (line, _) = measure::run(command.args([rule, list, &SIZES[turn].to_string()]));
                let (all_cpu, memory) = tools::two_numbers(&line);
                Cost { all_cpu, memory, ..Cost::default() }
            });
            let target = Target::Within(15.0);
            report.compare(&format!("{rule}, {list}, 10,000"), Metric::AllCpu, [medium, small], target);
            report.compare(&format!("{rule}, {list}, 100,000"), Metric::AllCpu, [large, medium], target);
            report.compare("· peak heap", Metric::Memory, [large, medium], target);
        }
    }
}
