//! What an author waits for.

use std::process::Command;

use engines::repository;

use crate::measure::{interleave, run};
use crate::report::{Metric, Report, Target};
use crate::scratch::{Crate, lock_versions};
use crate::tools;

pub fn clean(report: &mut Report) {
    let root = tempfile::tempdir().expect("a temporary directory");
    run(tools::sutler().current_dir(&root).args(["new", "fresh", "--runtime"]).arg(repository()));
    let folders = [root.path().join("fresh"), tools::peer_source("tf-provider")];
    lock_versions(&folders[0]);
    for folder in &folders {
        run(tools::cargo(folder).arg("fetch"));
    }
    // tf-provider's build script needs it.
    let protoc = tools::install("protoc");
    let costs = interleave(report.rounds(3), |turn| {
        let target = tempfile::tempdir().expect("a temporary directory");
        let mut build = tools::cargo(&folders[turn]);
        build.args(["build", "--release", "--offline", "--target-dir"]).arg(target.path());
        let (_, cost) = run(build.env("PROTOC", &protoc));
        assert!(target.path().join("release").join(["fresh", "small"][turn]).exists());
        cost
    });
    report.table("Building a new provider", "Sutler", "tf-provider");
    report.compare_builds("Clean release build", costs, Target::Within(1.0));
}

pub fn rebuild(report: &mut Report) {
    const HANDLER: &str = "src/resources/thing0.rs";
    const CALL: &str = "self.store.create(";
    let providers = [200, 1].map(Crate::provider);
    let sources = providers.each_ref().map(|provider| {
        std::fs::read_to_string(provider.folder.join(HANDLER)).expect("the first resource has a handler")
    });
    let mut edits = 0;
    let mut edit = |turn: usize| {
        edits += 1;
        let (provider, name) = (&providers[turn], format!("reserved-{edits}-name"));
        let guard = format!("if inputs.name == {name:?} {{ return Err(sutler::Error::new({name:?})); }}");
        provider.write(HANDLER, &sources[turn].replace(CALL, &format!("{guard}\n{CALL}")));
        let (_, cost) = run(&mut provider.cargo(&["build"]));
        run(Command::new("grep").args(["-q", &name]).arg(provider.binary("debug")));
        cost
    };
    interleave::<2>(1, &mut edit);
    let costs = interleave(report.rounds(21), edit);
    report.table("Editing a handler", "200 resources", "One resource");
    report.compare_builds("`cargo build`", costs, Target::Within(2.0));
}

pub fn regenerate(report: &mut Report) {
    let cargo = |turn: usize| {
        let (log, cost) =
            run(tools::cargo(repository()).args([&["run", "-p", "codegen"][..], &["check"]][turn]));
        (log.contains("Compiling") || log.contains("Checking"), cost)
    };
    interleave::<2>(1, |turn| cargo(turn).1);
    let costs = interleave(report.rounds(11), |turn| {
        let (has_built, cost) = cargo(turn);
        assert!(!has_built, "the workspace changed during the benchmark");
        cost
    });
    report.table("With nothing changed", "`cargo run -p codegen`", "`cargo check`");
    report.compare("This workspace", Metric::Wall, costs, Target::Within(2.0));
}
