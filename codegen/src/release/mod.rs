//! The release files of both ecosystems, from built binaries.

mod archives;
mod platform;
mod sign;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub use platform::Platform;
use sha2::{Digest, Sha256};
use sutler_vocabulary::names::{is_package, terraform_provider};

use crate::Error;
use crate::fresh::FreshFolder;

const MANIFEST: &str = "{\"version\":1,\"metadata\":{\"protocol_versions\":[\"6.0\"]}}\n";

/// One version of a provider.
pub struct Release {
    /// The package's name.
    pub name: String,
    /// Its version, as semver.
    pub version: String,
    /// Its binary for each platform.
    pub binaries: Vec<(Platform, PathBuf)>,
    /// The key, as `gpg --local-user` takes it, that signs the checksums.
    pub key: Option<String>,
}

impl Release {
    /// Writes every file to the new folder `out`, telling `progress` the name of each archive as
    /// it starts, and returns any warnings. Equal binaries give equal archives.
    pub fn write(&self, out: &Path, progress: &dyn Fn(&str)) -> Result<Vec<String>, Error> {
        self.check()?;
        let (folder, version) = (FreshFolder::new(out)?, &self.version);
        let terraform = format!("terraform-provider-{}", terraform_provider(&self.name));
        let pulumi = format!("pulumi-resource-{}", self.name);
        let manifest = format!("{terraform}_{version}_manifest.json");
        folder.write(&manifest, MANIFEST)?;
        let (mut terraform_files, mut pulumi_files) = (vec![manifest], Vec::new());
        for (platform, path) in &self.binaries {
            let binary = fs::read(path).map_err(|cause| Error::io("read", path, &cause))?;
            if binary.is_empty() {
                return Err(Error::new(format!("{} is empty", path.display())));
            }
            let (Platform { os, arch }, suffix) = (platform, platform.executable_suffix());
            let zip = format!("{terraform}_{version}_{os}_{arch}.zip");
            progress(&zip);
            folder.write_with(&zip, |file| {
                archives::zip(file, &format!("{terraform}_v{version}{suffix}"), &binary)
            })?;
            terraform_files.push(zip);
            let tarball = format!("{pulumi}-v{version}-{os}-{arch}.tar.gz");
            progress(&tarball);
            folder.write_with(&tarball, |file| {
                archives::tarball(file, &format!("{pulumi}{suffix}"), &binary)
            })?;
            pulumi_files.push(tarball);
        }
        let sums = format!("{terraform}_{version}_SHA256SUMS");
        folder.write(&sums, &checksums(&folder, terraform_files)?)?;
        folder.write(&format!("{pulumi}-v{version}-checksums.txt"), &checksums(&folder, pulumi_files)?)?;
        let warning = match &self.key {
            Some(key) => sign::detached(key, &folder.path(&sums), &folder.path(&format!("{sums}.sig")))?,
            None => Some(
                "the checksums are not signed, which the Terraform Registry requires; pass `--sign`"
                    .to_owned(),
            ),
        };
        folder.finish()?;
        Ok(warning.into_iter().collect())
    }

    fn check(&self) -> Result<(), Error> {
        if !is_package(&self.name) {
            return Err(Error::new(format!("{:?} cannot be the name of a provider", self.name)));
        }
        semver::Version::parse(&self.version).map_err(|cause| {
            Error::new(format!("the version {:?} is not semver: {cause}", self.version))
                .hint("write it as in `1.2.3`")
        })?;
        let mut seen = BTreeSet::new();
        match self.binaries.iter().find(|(platform, _)| !seen.insert(platform)) {
            Some((platform, _)) => Err(Error::new(format!("there are two binaries for {platform}"))
                .hint("write each as `OS_ARCH=PATH`")),
            None => Ok(()),
        }
    }
}

/// In the format of `sha256sum`.
fn checksums(folder: &FreshFolder, mut names: Vec<String>) -> Result<String, Error> {
    names.sort();
    let line = |name: &String| {
        let path = folder.path(name);
        let content = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        Ok(format!("{}  {name}\n", hex::encode(Sha256::digest(content))))
    };
    names.iter().map(line).collect()
}
