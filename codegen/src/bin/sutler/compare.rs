//! `sutler compare`.

use std::path::PathBuf;
use std::process::ExitCode;

use codegen::{Error, compare};

use crate::{provider, shell};

#[derive(clap::Args)]
#[command(after_help = shell::examples(&["sutler compare released.json schema.json", "sutler compare released/acme ."]))]
pub struct Arguments {
    /// The released version's schema, binary or crate
    old: PathBuf,
    /// The next version's schema, binary or crate
    new: PathBuf,
    /// Print the changes as a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, Error> {
    let breaks = compare::breaks(&provider::catalog(&arguments.old)?, &provider::catalog(&arguments.new)?);
    shell::print(if arguments.json {
        format!("{:#}\n", serde_json::json!(breaks))
    } else {
        breaks.iter().map(|change| format!("{change}\n")).collect()
    })?;
    if breaks.is_empty() {
        shell::status("Compatible", "no change breaks users or stored state");
        return Ok(ExitCode::SUCCESS);
    }
    shell::report(Error::new(format!(
        "{} breaking change{}",
        breaks.len(),
        if breaks.len() == 1 { "" } else { "s" }
    )));
    Ok(ExitCode::from(crate::CHECK_FAILED))
}
