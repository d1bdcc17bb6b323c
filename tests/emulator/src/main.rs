//! Runs the emulator until it is interrupted.

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use compute_emulator::{Config, Emulator, Fault, RandomFaults, TakesEffect};

/// Emulates Compute Engine's URL-map API on 127.0.0.1, and prints the environment that uses it.
#[derive(Parser)]
struct Arguments {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// How long each operation runs, such as 1s or 250ms
    #[arg(long, default_value = "0s", value_parser = humantime::parse_duration)]
    operation_time: Duration,
    /// Store a write when it is accepted, rather than when its operation ends
    #[arg(long)]
    store_at_acceptance: bool,
    /// Refuse a path matcher that no host rule names
    #[arg(long)]
    refuse_orphan_matchers: bool,
    /// The share of requests, from 0 to 1, that meet a transient fault
    #[arg(long, default_value_t = 0.0)]
    fault_rate: f64,
    /// The seed of those faults
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let config = Config {
        operation_time: arguments.operation_time,
        takes_effect: match arguments.store_at_acceptance {
            true => TakesEffect::AtAcceptance,
            false => TakesEffect::AtCompletion,
        },
        refuse_orphan_matchers: arguments.refuse_orphan_matchers,
        record: false,
        ..Config::default()
    };
    let emulator = match Emulator::listen(arguments.port, config) {
        Ok(emulator) => emulator,
        Err(error) => {
            eprintln!("error: cannot listen on 127.0.0.1:{}: {error}", arguments.port);
            return ExitCode::FAILURE;
        }
    };
    emulator.inject_random(RandomFaults::new(arguments.seed, arguments.fault_rate).among(Fault::TRANSIENT));

    for (name, value) in emulator.env() {
        println!("export {name}={value}");
    }
    // Last, and a comment, so that a script can evaluate the output up to this line.
    println!("# Listening on {}", emulator.endpoint());
    loop {
        std::thread::park();
    }
}
