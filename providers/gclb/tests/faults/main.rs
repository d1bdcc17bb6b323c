//! Several owners of one map under faults, through both adapters, in process and on a paused clock.

mod audit;
mod entries;
mod history;
mod regressions;
mod world;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use world::World;

/// `GCLB_HISTORIES` gives other seeds, as `FIRST..END`.
const SEEDS: Range<u64> = 0..200;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("GCLB_HISTORIES") else { return SEEDS };
    let parsed = range.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    parsed.filter(|seeds| !seeds.is_empty()).expect("GCLB_HISTORIES is a range such as 0..1000")
}

/// Runs these histories, and returns the seeds of the first few that fail.
fn failures(seeds: impl Iterator<Item = u64>) -> Vec<u64> {
    let world = World::new();
    let fails = |seed: &u64| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build();
        let mut story = Vec::new();
        let run = || runtime.unwrap().block_on(history::run(&world, *seed, &mut story));
        let failed = catch_unwind(AssertUnwindSafe(run)).is_err();
        if failed {
            eprintln!("{}\nTo repeat: GCLB_HISTORIES={seed}..{}\n", story.join("\n"), seed + 1);
        }
        failed
    };
    seeds.filter(fails).take(3).collect()
}

#[test]
fn seeded_histories_lose_and_forget_nothing() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let failed: Vec<u64> = std::thread::scope(|scope| {
        let spawn = |first| scope.spawn(move || failures(seeds().skip(first).step_by(threads)));
        let workers: Vec<_> = (0..threads).map(spawn).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(failed.is_empty(), "the histories of these seeds failed: {failed:?}");
}

/// Others add to a map whose insert was never answered, so that it no longer passes for ours.
#[test]
fn a_tainted_map_that_cannot_be_recognised_is_imported_as_advised() {
    assert_eq!(failures([3540].into_iter()), [0; 0]);
}
