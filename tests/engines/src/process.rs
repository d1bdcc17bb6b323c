//! A running command and the processes that it starts, which are only ever signalled by id.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use compute_emulator::Gate;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use crate::Run;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// A command that has been started. Dropping it kills the command and what it started.
pub struct Running {
    command: String,
    child: Child,
    // Files rather than pipes, which an orphaned provider would hold open.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
    started: Instant,
    timeout: Duration,
    /// Descendants noted before a signal, after which they may no longer be traceable.
    possible_orphans: Vec<Process>,
}

impl Running {
    pub(crate) fn start(mut command: Command, timeout: Duration) -> Self {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().expect("a temporary file"));
        let handle = |file: &NamedTempFile| file.reopen().expect("a temporary file");
        command.stdin(Stdio::null()).stdout(handle(&stdout)).stderr(handle(&stderr));
        let started = Instant::now();
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start `{line}`: {error}"));
        Self { command: line, child, stdout, stderr, started, timeout, possible_orphans: Vec::new() }
    }

    /// The command's process id.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Whether the command has yet to exit.
    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().expect("a child can be waited for").is_none()
    }

    /// Waits for the command to exit. Past its timeout, kills it and panics.
    #[track_caller]
    pub fn wait(&mut self) -> Run {
        while self.is_running() {
            if self.started.elapsed() > self.timeout {
                self.kill_all();
                let run = self.outcome();
                panic!("timed out after {:?}: {run:?}", self.timeout);
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        self.outcome()
    }

    /// Waits until the emulator holds a request at `gate`. Panics if the command ends first.
    #[track_caller]
    pub fn wait_for(&mut self, gate: &Gate) {
        while gate.wait(POLL_INTERVAL).is_none() {
            if !self.is_running() || self.started.elapsed() > self.timeout {
                panic!("the gate was never reached by {:?}", self.wait());
            }
        }
    }

    /// Sends a signal to the command alone.
    pub fn signal(&mut self, signal: Signal) {
        let descendants = self.descendants();
        self.possible_orphans.extend(descendants);
        if self.is_running() {
            send(self.pid(), signal);
        }
    }

    /// The ids of the provider processes that the command has running.
    pub fn provider_pids(&mut self) -> Vec<u32> {
        let providers = self.descendants().into_iter().filter(Process::is_provider);
        providers.map(|process| process.pid).collect()
    }

    /// Sends a signal to each of those. Panics if there is none.
    #[track_caller]
    pub fn signal_provider(&mut self, signal: Signal) {
        let pids = self.provider_pids();
        assert!(!pids.is_empty(), "`{}` has no provider running", self.command);
        pids.into_iter().for_each(|pid| send(pid, signal));
    }

    /// Kills the command and all that it started, as a power cut would.
    pub fn kill_all(&mut self) {
        if self.is_running() {
            self.signal(Signal::KILL);
        }
        if self.possible_orphans.is_empty() {
            return;
        }
        // An id may have been reused since it was noted, so the command line must match too.
        for process in Process::all() {
            let same = |noted: &Process| noted.pid == process.pid && noted.command == process.command;
            if self.possible_orphans.iter().any(same) {
                send(process.pid, Signal::KILL);
            }
        }
        self.possible_orphans.clear();
    }

    fn descendants(&mut self) -> Vec<Process> {
        if !self.is_running() {
            return Vec::new();
        }
        let mut others = Process::all();
        let mut found = Vec::new();
        let mut parents = vec![self.pid()];
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |process| process.parent == parent) {
                parents.push(child.pid);
                found.push(child);
            }
        }
        found
    }

    fn outcome(&mut self) -> Run {
        let status = self.child.wait().expect("a child can be waited for");
        let read = |file: &NamedTempFile| {
            let bytes = std::fs::read(file).expect("a temporary file");
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Run {
            command: self.command.clone(),
            status,
            elapsed: self.started.elapsed(),
            stdout: read(&self.stdout),
            stderr: read(&self.stderr),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill_all();
        let _ = self.child.wait();
    }
}

fn send(pid: u32, signal: Signal) {
    let pid = Pid::from_raw(pid.cast_signed()).expect("a process id is not zero");
    // The process may have exited meanwhile.
    let _ = kill_process(pid, signal);
}

struct Process {
    pid: u32,
    parent: u32,
    command: String,
}

impl Process {
    fn all() -> Vec<Self> {
        let listing = Command::new("ps").args(["-A", "-ww", "-o", "pid=,ppid=,args="]).output();
        let listing = listing.expect("`ps` is on PATH").stdout;
        String::from_utf8_lossy(&listing).lines().filter_map(Self::parse).collect()
    }

    fn parse(line: &str) -> Option<Self> {
        let (pid, rest) = line.trim_start().split_once(' ')?;
        let (parent, command) = rest.trim_start().split_once(' ')?;
        Some(Self { pid: pid.parse().ok()?, parent: parent.parse().ok()?, command: command.to_owned() })
    }

    fn is_provider(&self) -> bool {
        ["/terraform-provider-", "/pulumi-resource-"].iter().any(|name| self.command.contains(name))
    }
}
