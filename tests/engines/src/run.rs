//! The outcome of a command.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use serde_json::Value;

/// A finished command.
#[derive(Clone)]
pub struct Run {
    /// The command line.
    pub command: String,
    /// How it ended.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// How long it took, to within a few milliseconds if it was waited for at once.
    pub elapsed: Duration,
}

impl Run {
    /// The run as an error if the command failed.
    pub fn checked(self) -> Result<Self, Self> {
        if self.status.success() { Ok(self) } else { Err(self) }
    }

    /// Panics unless the command succeeded.
    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert!(self.status.success(), "{self:?}");
        self
    }

    /// Panics unless the command failed with errors that mention every one of `parts`.
    #[track_caller]
    pub fn assert_error(&self, parts: &[&str]) {
        assert!(!self.status.success(), "expected a failure from {self:?}");
        let errors = self.errors().join("\n");
        for part in parts {
            assert!(errors.contains(part), "no error mentions {part:?} in {self:?}");
        }
    }

    /// Standard output, parsed as one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => json,
            Err(error) => panic!("the output is not JSON ({error}): {self:?}"),
        }
    }

    /// Everything printed, on both streams.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The errors in an engine's JSON output, with no line wrapping, then standard error if it failed.
    pub fn errors(&self) -> Vec<String> {
        let mut errors = self.diagnostics("error");
        if !self.status.success() {
            // Pulumi relays its language host's standard error, a line at a time.
            let relayed = self.diagnostics("info#err").concat();
            let streams = [relayed, self.stderr.clone()].into_iter();
            errors.extend(streams.filter(|text| !text.trim().is_empty()));
        }
        errors
    }

    /// The warnings in an engine's JSON output, except the one that `dev_overrides` causes.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.diagnostics("warning");
        warnings.retain(|warning| !warning.starts_with("Provider development overrides"));
        warnings
    }

    fn diagnostics(&self, severity: &str) -> Vec<String> {
        // Pulumi's preview prints one document; everything else prints an event a line.
        let documents: Vec<Value> = match serde_json::from_str(&self.stdout) {
            Ok(document) => vec![document],
            Err(_) => json_lines(&self.stdout).collect(),
        };
        let diagnostics = documents.iter().flat_map(|document| {
            let listed = document["diagnostics"].as_array().into_iter().flatten();
            listed.chain([&document["diagnostic"], &document["diagnosticEvent"]])
        });
        diagnostics
            .filter(|diagnostic| diagnostic["severity"] == severity)
            .map(|diagnostic| {
                let parts = ["summary", "detail", "message"].map(|part| diagnostic[part].as_str());
                parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
            })
            .collect()
    }
}

/// Reads as a transcript, since `unwrap` and assertions show it.
impl fmt::Debug for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "`{}` ({})", self.command, self.status)?;
        writeln!(formatter, "--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)?;
        let errors = self.diagnostics("error");
        errors.iter().try_for_each(|error| writeln!(formatter, "--- error\n{error}"))
    }
}

/// The lines of `text` that are JSON.
pub(crate) fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok())
}
