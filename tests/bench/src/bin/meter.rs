//! Stands in for a provider, runs it, and notes what that process alone used.
//!
//! It runs `$METER_PROGRAM`, and appends its CPU microseconds and peak KiB to `$METER_LOG`.

use std::io::{self, Write};
use std::process::{Command, ExitCode};
use std::{env, fs};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{SigSet, Signal};
use nix::sys::time::TimeValLike;

fn main() -> io::Result<ExitCode> {
    let variable = |name| env::var_os(name).ok_or_else(|| io::Error::other(format!("{name} is not set")));
    let mut provider = Command::new(variable("METER_PROGRAM")?).args(env::args_os().skip(1)).spawn()?;
    // Pulumi ends a provider by interrupting its process group.
    SigSet::from(Signal::SIGINT).thread_block()?;
    let status = provider.wait()?;
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let line =
        format!("{} {}\n", (usage.user_time() + usage.system_time()).num_microseconds(), usage.max_rss());
    fs::File::options().append(true).create(true).open(variable("METER_LOG")?)?.write_all(line.as_bytes())?;
    Ok(if status.code().is_some_and(|code| code != 0) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
