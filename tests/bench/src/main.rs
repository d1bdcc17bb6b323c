//! Sets Sutler beside its peers. Start it with `tests/bench/run`, which builds what it times.
//!
//! It panics if a command fails or leaves its work undone. A missed target is only reported.

mod measure;
mod metered;
mod report;
mod rows;
mod scratch;
mod synthetic;
mod tools;

use clap::{Parser, ValueEnum};
use engines::Engine;

use report::Report;

/// Sets Sutler beside its peers, and prints medians and ratios.
#[derive(Parser)]
#[command(name = "tests/bench/run")]
struct Arguments {
    /// What to measure [default: everything]
    #[arg(value_name = "ROW")]
    rows: Vec<Row>,
    /// Measure only the smallest plan, and judge no target
    #[arg(long, conflicts_with = "rows")]
    quick: bool,
    /// Take each median over this many runs [default: 3 to 101, by the length of a run]
    #[arg(long, value_name = "N")]
    rounds: Option<std::num::NonZero<usize>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Row {
    /// No-change plans of URL maps, beside terraform-provider-google
    Plan,
    /// The same under OpenTofu
    PlanTofu,
    /// Create, update, refresh, import and destroy URL maps
    Apply,
    /// 1,000 trivial resources, beside terraform-plugin-framework and terraform_data
    Trivial,
    /// Start to handshake, and memory after it
    Start,
    /// Preview, up, refresh, import, invoke and construct, beside Pulumi's Go SDK
    Pulumi,
    /// Check, diff, plan and merge of long lists
    Scale,
    /// Generate 2,000 types, beside cargo-typify
    Generate,
    /// Compile those types
    Compile,
    /// A clean release build, beside tf-provider
    Build,
    /// Edit a handler and rebuild
    Rebuild,
    /// `cargo run -p codegen` with nothing changed
    Regenerate,
    /// Route 10,000 tests
    Route,
    /// Every `sutler` and `gclb` subcommand
    Commands,
}

fn main() {
    let Arguments { rows, quick, rounds } = Arguments::parse();
    let report = &mut Report::start(rounds.map(usize::from), !quick);
    if quick {
        return rows::maps::smallest_plan(report);
    }
    for row in if rows.is_empty() { Row::value_variants() } else { &rows } {
        match row {
            Row::Plan => rows::maps::plans(report, Engine::Terraform),
            Row::PlanTofu => rows::maps::plans(report, Engine::Tofu),
            Row::Apply => rows::maps::lifecycles(report),
            Row::Trivial => rows::trivial::run(report),
            Row::Start => rows::start::run(report),
            Row::Pulumi => rows::pulumi::run(report),
            Row::Scale => rows::scale::run(report),
            Row::Generate => rows::generated::generate(report),
            Row::Compile => rows::generated::compile(report),
            Row::Build => rows::builds::clean(report),
            Row::Rebuild => rows::builds::rebuild(report),
            Row::Regenerate => rows::builds::regenerate(report),
            Row::Route => rows::routing::run(report),
            Row::Commands => rows::commands::run(report),
        }
    }
    report.finish();
}
