//! `sutler new`.

use std::path::PathBuf;

use codegen::{Error, Source, scaffold};

use crate::shell;

#[derive(clap::Args)]
#[command(after_help = shell::examples(&["sutler new acme", "sutler new acme --schema acme.json"]))]
pub struct Arguments {
    /// The folder to create, whose name is the crate's
    name: PathBuf,
    /// Start from this package schema, instead of from derives
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Sutler's repository [default: where this command was installed from]
    #[arg(long, value_name = "PATH_OR_GIT_URL")]
    runtime: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let schema = arguments.schema.as_ref().map(Source::read).transpose()?;
    let runtime = crate::runtime(arguments.runtime.as_deref())?;
    shell::notices(&scaffold::create(&arguments.name, schema, &runtime)?);
    shell::status("Created", format!("{}; its README.md says what to run next", arguments.name.display()));
    Ok(())
}
