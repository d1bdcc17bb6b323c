//! Outliving the engine, so that it can stop cleanly and the provider is never left running.

use std::path::Path;
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use codegen::Error;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct Signals {
    terminated: Arc<AtomicBool>,
}

impl Signals {
    /// From here on, signals are the engine's to act on. The terminal sends it Ctrl-C itself, and a
    /// second one would make it give up at once.
    pub fn catch() -> Result<Self, Error> {
        let terminated = Arc::new(AtomicBool::new(false));
        let caught =
            flag::register(SIGINT, Arc::default()).and_then(|_| flag::register(SIGTERM, terminated.clone()));
        #[cfg(unix)]
        let caught = caught.and_then(|_| flag::register(signal_hook::consts::SIGHUP, terminated.clone()));
        caught
            .map(|_| Self { terminated })
            .map_err(|cause| Error::new(format!("cannot handle signals: {cause}")))
    }

    /// Runs the command to its end, and returns its exit code.
    pub fn run(&self, command: &mut Command) -> Result<ExitCode, Error> {
        let outcome = command.spawn().and_then(|mut child| {
            loop {
                if let Some(status) = child.try_wait()? {
                    return Ok(exit_code(status));
                }
                if self.terminated.swap(false, Ordering::Relaxed) {
                    terminate(&mut child)?;
                }
                std::thread::sleep(POLL_INTERVAL);
            }
        });
        outcome.map_err(|cause| Error::io("run", Path::new(command.get_program()), &cause))
    }
}

/// Keeps the terminal's Ctrl-C from a process.
pub fn shield(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

#[cfg(unix)]
fn terminate(child: &mut Child) -> std::io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process};
    Ok(kill_process(Pid::from_child(child), Signal::TERM)?)
}

#[cfg(not(unix))]
fn terminate(child: &mut Child) -> std::io::Result<()> {
    child.kill()
}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    let code = status.code().or_else(|| Some(128 + std::os::unix::process::ExitStatusExt::signal(&status)?));
    #[cfg(not(unix))]
    let code = status.code();
    code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}
