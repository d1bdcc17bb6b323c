//! A temporary directory and a cleared environment in which to run any tool.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use compute_emulator::Emulator;
use tempfile::TempDir;

use crate::tools::{installed, tool};
use crate::{Run, Running};

/// The proxy and metadata server of sandboxes with no emulator of their own. It refuses everything.
static DEAD_END: LazyLock<Emulator> = LazyLock::new(Emulator::start);

/// A place to run commands, with loopback as their only way out. It is deleted when dropped.
pub struct Sandbox {
    root: TempDir,
    env: BTreeMap<String, OsString>,
    timeout: Duration,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// An empty sandbox, whose commands may each take three minutes.
    pub fn new() -> Self {
        let root = TempDir::with_prefix("engines-").expect("a temporary directory");
        let mut sandbox = Self { root, env: BTreeMap::new(), timeout: Duration::from_secs(180) };
        for folder in [sandbox.dir(), sandbox.home(), sandbox.root.path().join("tmp")] {
            std::fs::create_dir(folder).expect("a temporary directory");
        }
        sandbox.set_env("HOME", sandbox.home());
        sandbox.set_env("TMPDIR", sandbox.root.path().join("tmp"));
        sandbox.set_env("PATH", format!("{}/bin:/usr/bin:/bin", installed().display()));
        for (name, value) in DEAD_END.env() {
            if name.ends_with("_PROXY") || name.starts_with("GCE_METADATA_") {
                sandbox.set_env(name, value);
            }
        }
        sandbox
    }

    /// A sandbox in which `gcloud` talks to `emulator`.
    pub fn for_gcloud(emulator: &Emulator) -> Self {
        let mut sandbox = Self::new();
        sandbox.use_emulator(emulator);
        sandbox.set_env("CLOUDSDK_PYTHON", installed().join("gcloud/bin/python"));
        sandbox.set_env("CLOUDSDK_CORE_DISABLE_PROMPTS", "true");
        sandbox.set_env("CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true");
        sandbox.set_env("CLOUDSDK_CORE_CHECK_GCE_METADATA", "false");
        sandbox.set_env("CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true");
        sandbox
    }

    /// The working directory of commands.
    pub fn dir(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// Their home directory.
    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// Sets a variable for later commands.
    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.to_owned(), value.into());
    }

    /// Unsets a variable for later commands.
    pub fn remove_env(&mut self, name: &str) {
        self.env.remove(name);
    }

    /// Points Google's clients at `emulator`.
    pub fn use_emulator(&mut self, emulator: &Emulator) {
        for (name, value) in emulator.env() {
            self.set_env(name, value);
        }
    }

    /// Sets how long each later command may take.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Writes a file, and its folders. A relative path starts at [`dir`](Self::dir).
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        std::fs::write(self.prepare(path.as_ref()), content).expect("the sandbox is writable");
    }

    /// Reads a file, if it exists. A relative path starts at [`dir`](Self::dir).
    pub fn read(&self, path: impl AsRef<Path>) -> Option<String> {
        std::fs::read_to_string(self.dir().join(path)).ok()
    }

    pub(crate) fn remove(&self, path: impl AsRef<Path>) {
        let path = self.dir().join(path);
        if path.symlink_metadata().is_ok() {
            std::fs::remove_file(path).expect("the sandbox is writable");
        }
    }

    pub(crate) fn link(&self, path: &Path, original: &Path) {
        self.remove(path);
        std::os::unix::fs::symlink(original, self.prepare(path)).expect("the sandbox is writable");
    }

    fn prepare(&self, path: &Path) -> PathBuf {
        let path = self.dir().join(path);
        let folder = path.parent().expect("a file is in a folder");
        std::fs::create_dir_all(folder).expect("the sandbox is writable");
        path
    }

    /// Starts a program: the name of an installed [`tool`], or an absolute path.
    pub fn spawn_program(&self, program: impl AsRef<Path>, arguments: &[impl AsRef<OsStr>]) -> Running {
        let program = program.as_ref();
        let mut command = if program.is_absolute() {
            Command::new(program)
        } else {
            Command::new(tool(&program.to_string_lossy()))
        };
        command.args(arguments).current_dir(self.dir()).env_clear().envs(&self.env);
        Running::start(command, self.timeout)
    }

    /// Runs a program to its end, whether or not it succeeds.
    #[track_caller]
    pub fn run_program(&self, program: impl AsRef<Path>, arguments: &[impl AsRef<OsStr>]) -> Run {
        self.spawn_program(program, arguments).wait()
    }
}
