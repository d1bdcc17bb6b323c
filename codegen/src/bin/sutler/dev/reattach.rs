//! A running provider that Terraform and OpenTofu attach to. Unlike `dev_overrides`, this leaves
//! their CLI configuration in force, and `init` works.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use codegen::{Error, Source};
use regex_lite::Regex;
use serde_json::{Map, Value};

use crate::provider::Binary;

pub const VARIABLE: &str = "TF_REATTACH_PROVIDERS";

/// The provider's process, which ends when this is dropped.
pub struct Server {
    process: Child,
    /// How to reach it.
    attachment: Value,
}

impl Server {
    /// Starts it in `root`, as the engine would, with its socket in `scratch`.
    pub fn start(binary: &Binary, root: &Path, scratch: &Path, verbose: bool) -> Result<Self, Error> {
        let mut command = Command::new(&binary.0);
        command.arg("--debug").current_dir(root).env("PLUGIN_UNIX_SOCKET_DIR", scratch);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(if verbose {
            Stdio::inherit()
        } else {
            Stdio::null()
        });
        super::supervise::shield(&mut command);
        let process = command.spawn().map_err(|cause| Error::io("run", &binary.0, &cause))?;
        let mut server = Self { process, attachment: Value::Null };
        let mut output = BufReader::new(server.process.stdout.take().expect("it is piped"));
        let mut line = String::new();
        output.read_line(&mut line).map_err(|cause| Error::io("read from", &binary.0, &cause))?;
        server.attachment =
            attachment(&line).ok_or_else(|| binary.stranger().hint("`--verbose` shows its log"))?;
        // A provider that prints must not find the pipe full or closed.
        std::thread::spawn(move || forward(output, std::io::stderr()));
        Ok(server)
    }

    /// The variable's value, with whatever the user already attaches.
    pub fn variable(&self, sources: BTreeSet<String>) -> Result<String, Error> {
        let inherited = std::env::var(VARIABLE).ok().filter(|text| !text.is_empty());
        let mut providers: Map<String, Value> = serde_json::from_str(inherited.as_deref().unwrap_or("{}"))
            .map_err(|cause| Error::new(format!("{VARIABLE} is not a JSON object: {cause}")))?;
        providers.extend(sources.into_iter().map(|source| (source, self.attachment.clone())));
        Ok(Value::from(providers).to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Passes on what the provider prints, without the rest of its advice on attaching by hand.
fn forward(mut output: impl BufRead, mut to: impl Write) -> std::io::Result<()> {
    let mut line = Vec::new();
    output.read_until(b'\n', &mut line)?;
    if !line.starts_with(b"export PULUMI_DEBUG_PROVIDERS=") {
        to.write_all(&line)?;
    }
    std::io::copy(&mut output, &mut to).map(drop)
}

fn attachment(line: &str) -> Option<Value> {
    let json = line.get(line.find('{')?..=line.rfind('}')?)?;
    serde_json::from_str::<Map<String, Value>>(json).ok()?.into_values().next()
}

/// The addresses that the root module gives the provider `name` or, if it gives none, the one that
/// the engine assumes.
pub fn sources(root: &Path, name: &str) -> Result<BTreeSet<String>, Error> {
    let address = format!(
        r#"(?i)\bsource"?\s*[=:]\s*"((?:[a-z0-9][a-z0-9.:-]*/)?[a-z0-9][a-z0-9-]*/{})""#,
        regex_lite::escape(name)
    );
    let address = Regex::new(&address).map_err(Error::new)?;
    let mut found = BTreeSet::new();
    for entry in root.read_dir().map_err(|cause| Error::io("read", root, &cause))?.flatten() {
        let file = entry.file_name().to_string_lossy().into_owned();
        let is_configuration =
            [".tf", ".tf.json", ".tofu", ".tofu.json"].iter().any(|ending| file.ends_with(ending));
        if is_configuration && !file.starts_with('.') && entry.path().is_file() {
            let source = Source::read(entry.path())?;
            let declarations = source.text().split_once("required_providers").unwrap_or_default().1;
            found.extend(address.captures_iter(declarations).map(|captures| captures[1].to_owned()));
        }
    }
    if found.is_empty() {
        found.insert(name.to_owned());
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_providers_own_output_is_shown() {
        let mut shown = Vec::new();
        super::forward(&b"export PULUMI_DEBUG_PROVIDERS='a:1'\nhello\n"[..], &mut shown).unwrap();
        assert_eq!(shown, b"hello\n");
    }
}
