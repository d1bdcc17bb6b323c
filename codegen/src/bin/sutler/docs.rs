//! `sutler docs`.

use std::path::PathBuf;
use std::process::ExitCode;

use codegen::{Error, docs};

use crate::{provider, shell};

#[derive(clap::Args)]
#[command(after_help = shell::examples(&["sutler docs", "sutler docs schema.json --check"]))]
pub struct Arguments {
    /// The provider's crate, binary or schema
    #[arg(default_value = ".")]
    provider: PathBuf,
    /// The folder of the pages
    #[arg(long, value_name = "DIR", default_value = "docs")]
    out: PathBuf,
    /// The folder of the examples, laid out as for tfplugindocs [default: examples]
    #[arg(long, value_name = "DIR")]
    examples: Option<PathBuf>,
    /// Write nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Error> {
    if let Some(folder) = &arguments.examples {
        folder.read_dir().map_err(|cause| Error::io("read", folder, &cause))?;
    }
    let examples = arguments.examples.clone().unwrap_or_else(|| "examples".into());
    let (pages, out) = (docs::pages(&provider::catalog(&arguments.provider)?, &examples)?, &arguments.out);
    let changes = if arguments.check { pages.changes(out) } else { pages.write(out) }?;
    if arguments.check && !changes.is_empty() {
        changes
            .written
            .iter()
            .chain(&changes.removed)
            .for_each(|path| shell::status("Stale", out.join(path).display()));
        shell::report(Error::new("the docs are out of date").hint("run this again without `--check`"));
        return Ok(ExitCode::from(crate::CHECK_FAILED));
    }
    shell::status("Documented", format!("{}: {changes}", out.display()));
    Ok(ExitCode::SUCCESS)
}
