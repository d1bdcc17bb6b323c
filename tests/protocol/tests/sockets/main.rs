//! Both protocols, spoken to a real process.

#[cfg(target_os = "linux")]
mod limits;
mod pulumi;
mod pulumi_values;
#[cfg(unix)]
mod terraform;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use sutler::Value;

/// A running provider, with the first line that it printed.
struct Process {
    child: Child,
    handshake: String,
    folder: tempfile::TempDir,
}

fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_protocol-tests"))
}

impl Process {
    fn start(command: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut child =
            command.current_dir(&folder).env("TMPDIR", folder.path()).stdout(Stdio::piped()).spawn().unwrap();
        let mut handshake = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut handshake).unwrap();
        Self { child, handshake: handshake.trim_end().to_owned(), folder }
    }

    fn file(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.folder.path().join(name)).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn run_by_hand_it_explains_itself_and_prints_its_schema() {
    let bare = command().output().unwrap();
    assert_eq!(bare.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&bare.stderr).contains("terraform-provider-files"));

    let schema = command().arg("schema").output().unwrap();
    let schema = Value::from_json(str::from_utf8(&schema.stdout).unwrap()).unwrap();
    assert_eq!(schema.get("resources").get("files:index:File").get("requiredInputs").texts().len(), 2);
}
