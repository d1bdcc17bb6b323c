//! The `sutler` command. The real-engine suite builds and runs what it writes.

#![cfg(feature = "cli")]

mod compare;
mod dev;
mod docs;
mod import;
mod new;
mod package;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

/// A folder to run the command in.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn list(&self, name: &str) -> Vec<String> {
        let entries = self.path(name).read_dir().unwrap().flatten();
        let mut names: Vec<String> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sutler"));
        command.args(arguments).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the command, which must end with `code`.
    #[track_caller]
    fn run(&self, arguments: &[&str], code: i32) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let outcome = Outcome { stdout, stderr };
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {outcome:#?}");
        outcome
    }
}

/// A package whose one resource, `Site`, has these inputs.
fn site(inputs: Value, required: &[&str]) -> Value {
    let site = json!({"inputProperties": inputs, "requiredInputs": required});
    json!({"name": "web", "resources": {"web:index:Site": site}})
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn every_command_has_examples_and_completions_and_no_colour_in_a_pipe() {
    let folder = Folder::new();
    let completions = folder.run(&["completions", "bash"], 0).stdout;
    for command in ["new", "dev", "generate", "docs", "compare", "package", "import", "completions"] {
        let help = folder.run(&[command, "--help"], 0).stdout;
        assert_has(&help, &["Examples:", &format!("sutler {command} ")]);
        assert!(!help.contains('\x1b') && completions.contains(command));
    }
    assert!(folder.run(&["docs", "absent.json"], 1).stderr.starts_with("error: cannot read absent.json"));
    folder.run(&["nonsense"], 2);
}
