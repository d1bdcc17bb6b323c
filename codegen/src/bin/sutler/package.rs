//! `sutler package`.

use std::path::PathBuf;

use codegen::Error;
use codegen::release::{Platform, Release};

use crate::provider::Binary;
use crate::shell;

#[derive(clap::Args)]
#[command(after_help = shell::examples(&[
    "sutler package target/release/acme",
    "sutler package linux_amd64=linux/acme windows_amd64=windows/acme.exe --sign releases@example.com",
]))]
pub struct Arguments {
    /// The built binaries; one without a platform is this machine's
    #[arg(required = true, value_name = "[OS_ARCH=]BINARY", value_parser = binary)]
    binaries: Vec<(Platform, PathBuf)>,
    /// The new folder to write
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// The provider's name [default: what this machine's binary says]
    #[arg(long)]
    name: Option<String>,
    /// The provider's version [default: what this machine's binary says]
    #[arg(long)]
    version: Option<String>,
    /// Sign the checksums with this GnuPG key, unlocked by GPG_PASSPHRASE if that is set
    #[arg(long, value_name = "KEY")]
    sign: Option<String>,
}

fn binary(text: &str) -> Result<(Platform, PathBuf), String> {
    match text.split_once('=').filter(|(label, _)| !label.contains(['/', '\\'])) {
        Some((platform, path)) => Ok((platform.parse()?, path.into())),
        None => Ok((Platform::host().ok_or("write it as OS_ARCH=BINARY")?, text.into())),
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Error> {
    let native = arguments.binaries.iter().find(|(platform, _)| Some(*platform) == Platform::host());
    let (name, version) = native.map(|(_, path)| Binary::at(path)?.identity()).transpose()?.unzip();
    let asked_version =
        arguments.version.as_deref().map(|version| version.strip_prefix('v').unwrap_or(version));
    let release = Release {
        name: agreed("name", arguments.name.as_deref(), name)?,
        version: agreed("version", asked_version, version.filter(|version| !version.is_empty()))?,
        binaries: arguments.binaries.clone(),
        key: arguments.sign.clone(),
    };
    release.write(&arguments.out, &|file| shell::status("Packaging", file))?.iter().for_each(shell::warn);
    shell::status("Packaged", format!("{} {} in {}", release.name, release.version, arguments.out.display()));
    Ok(())
}

fn agreed(what: &str, asked: Option<&str>, reported: Option<String>) -> Result<String, Error> {
    match (asked, reported) {
        (Some(asked), Some(reported)) if asked != reported => {
            Err(Error::new(format!("`--{what}` is {asked}, but the binary says {reported}")))
        }
        (_, Some(reported)) => Ok(reported),
        (Some(asked), None) => Ok(asked.to_owned()),
        (None, None) => Err(Error::new(format!("no binary for this machine gives the provider's {what}"))
            .hint(format!("pass `--{what}`"))),
    }
}
