//! `sutler generate`.

use std::path::PathBuf;

use codegen::{Error, Generator, Source};

use crate::shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// The package schema, in Pulumi's JSON format
    schema: PathBuf,
    /// The folder of the crate
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Sutler's repository [default: where this command was installed from]
    #[arg(long, value_name = "PATH_OR_GIT_URL")]
    runtime: Option<String>,
    /// Generate only these resources and functions, each a token or its last part
    #[arg(long, value_name = "MEMBER", value_delimiter = ',')]
    only: Vec<String>,
    /// The schema of another package that this one refers to
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let mut generator = Generator::new(Source::read(&arguments.schema)?).only(&arguments.only);
    for other in &arguments.with {
        generator = generator.with(Source::read(other)?);
    }
    let generated = generator.standalone(&crate::runtime(arguments.runtime.as_deref())?)?;
    let changes = generated.files.write(&arguments.out)?;
    shell::notices(&generated.notices);
    shell::status("Generated", format!("{}: {changes}", arguments.out.display()));
    Ok(())
}
