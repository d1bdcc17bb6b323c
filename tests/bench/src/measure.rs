//! Taking turns, and medians.

use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// What one run cost, in seconds and bytes. What was not measured is zero.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall: f64,
    /// Of the command and all that it started.
    pub all_cpu: f64,
    /// Of the provider's processes together.
    pub provider_cpu: f64,
    /// Of the largest of them, or of the rule under test.
    pub memory: f64,
}

/// Runs `work`, and counts the CPU of the processes that it waits for.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    let cpu = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system counts usage");
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let (cpu_before, start) = (cpu(), Instant::now());
    let result = work();
    (result, Cost { wall: start.elapsed().as_secs_f64(), all_cpu: cpu() - cpu_before, ..Cost::default() })
}

/// Runs a command that must succeed, and returns what it printed on both streams.
#[track_caller]
pub fn run(command: &mut Command) -> (String, Cost) {
    let (output, cost) = timed(|| command.stdin(Stdio::null()).output());
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?} failed:\n{text}");
    (text, cost)
}

/// The median cost of each of `N` contenders, who take turns.
pub fn interleave<const N: usize>(rounds: usize, mut run: impl FnMut(usize) -> Cost) -> [Cost; N] {
    interleave_steps(rounds, &[()], |(), contender| run(contender))[0]
}

/// The same for each of several steps, which a round takes in order.
pub fn interleave_steps<Step: Copy, const N: usize>(
    rounds: usize,
    steps: &[Step],
    mut run: impl FnMut(Step, usize) -> Cost,
) -> Vec<[Cost; N]> {
    let mut costs = vec![[const { Vec::new() }; N]; steps.len()];
    for round in 0..rounds {
        for (step, costs) in steps.iter().zip(&mut costs) {
            // Whoever goes first warms the caches for the rest, so that rotates.
            for contender in (0..N).map(|turn| (turn + round) % N) {
                costs[contender].push(run(*step, contender));
            }
        }
    }
    costs.into_iter().map(|step| step.map(|costs| medians(&costs))).collect()
}

fn medians(costs: &[Cost]) -> Cost {
    let median = |part: fn(&Cost) -> f64| {
        let mut values: Vec<f64> = costs.iter().map(part).collect();
        values.sort_by(f64::total_cmp);
        (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
    };
    Cost {
        wall: median(|cost| cost.wall),
        all_cpu: median(|cost| cost.all_cpu),
        provider_cpu: median(|cost| cost.provider_cpu),
        memory: median(|cost| cost.memory),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contenders_take_turns_and_get_their_own_medians() {
        let (mut order, mut walls) = (Vec::new(), [1.0, 20.0, 90.0, 9.0, 2.0, 10.0].into_iter());
        let [first, second] = interleave(3, |contender| {
            order.push(contender);
            Cost { wall: walls.next().unwrap(), ..Cost::default() }
        });
        assert_eq!(order, [0, 1, 1, 0, 0, 1]);
        assert_eq!((first.wall, second.wall), (2.0, 20.0));
    }
}
