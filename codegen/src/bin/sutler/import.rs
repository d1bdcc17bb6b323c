//! `sutler import`.

use std::path::PathBuf;

use codegen::catalog::Catalog;
use codegen::{Error, Source, import};

use crate::shell;

#[derive(clap::Args)]
#[command(after_help = shell::examples(&[
    "terraform providers schema -json > dump.json",
    "sutler import dump.json --out schema.json",
    "sutler import dump.json --provider google --only google_dns_policy,google_pubsub_topic",
]))]
pub struct Arguments {
    /// The output of `terraform providers schema -json`; `-` reads standard input
    dump: PathBuf,
    /// Write this new file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Which provider, by name or source address, if there are several
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,
    /// Import only the resources, data sources and functions with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let dump = match arguments.dump.to_str() {
        Some("-") => Source::read_from("standard input".as_ref(), std::io::stdin()),
        _ => Source::read(&arguments.dump),
    }?;
    shell::status("Importing", arguments.dump.display());
    let imported = import::import(&dump, arguments.provider.as_deref(), &arguments.only)?;
    let text = format!("{:#}\n", imported.schema);
    // Never hand over a schema that the generator would refuse.
    Catalog::new(&Source::new("the imported schema", text.as_bytes())?)?;
    match &arguments.out {
        Some(path) => codegen::create_file(path, &text),
        None => shell::print(text),
    }?;
    imported.notices.iter().for_each(shell::warn);
    let count = |section: &str| imported.schema[section].as_object().map_or(0, serde_json::Map::len);
    shell::status(
        "Imported",
        format!("resources: {}, functions: {}", count("resources"), count("functions")),
    );
    shell::report(
        "note: Terraform's schemas omit defaults, validators and what forces replacement; add them by hand",
    );
    Ok(())
}
