//! Output that is its owner's from then on: it appears whole, and only where nothing is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempDir};

use crate::Error;

const PREFIX: &str = ".sutler-";

/// A folder that is filled out of sight. Dropping it leaves nothing behind.
pub(crate) struct FreshFolder {
    staging: TempDir,
    target: PathBuf,
}

impl FreshFolder {
    /// Fails unless `target` is absent or an empty folder.
    pub fn new(target: &Path) -> Result<Self, Error> {
        let is_empty = fs::read_dir(target).is_ok_and(|mut entries| entries.next().is_none());
        if target.symlink_metadata().is_ok_and(|found| !found.is_dir() || !is_empty) {
            return Err(taken(target));
        }
        let parent = parent(target);
        let staging =
            fs::create_dir_all(parent).and_then(|()| Builder::new().prefix(PREFIX).tempdir_in(parent));
        let staging = staging.map_err(|cause| Error::io("write to", parent, &cause))?;
        Ok(Self { staging, target: target.to_owned() })
    }

    /// Where a file is until [`Self::finish`].
    pub fn path(&self, name: &str) -> PathBuf {
        self.staging.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        self.write_with(name, |mut file| file.write_all(text.as_bytes()))
    }

    pub fn write_with(&self, name: &str, fill: impl FnOnce(File) -> io::Result<()>) -> Result<(), Error> {
        let path = self.path(name);
        let written = fs::create_dir_all(parent(&path)).and_then(|()| File::create_new(&path)).and_then(fill);
        written.map_err(|cause| Error::io("write", &self.target.join(name), &cause))
    }

    pub fn finish(self) -> Result<(), Error> {
        // Windows does not rename over a folder. Neither call succeeds on one that holds anything.
        let _ = fs::remove_dir(&self.target);
        fs::rename(self.staging.path(), &self.target)
            .map_err(|cause| Error::io("write", &self.target, &cause))?;
        drop(self.staging.keep());
        Ok(())
    }
}

/// Writes a whole file where there is none.
pub fn create_file(target: &Path, text: &str) -> Result<(), Error> {
    let written = Builder::new()
        .prefix(PREFIX)
        .make_in(parent(target), |path| File::create_new(path))
        .and_then(|mut staged| {
            staged.write_all(text.as_bytes())?;
            Ok(staged.persist_noclobber(target)?)
        });
    match written {
        Ok(_) => Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Err(taken(target)),
        Err(cause) => Err(Error::io("write", target, &cause)),
    }
}

fn taken(target: &Path) -> Error {
    Error::new(format!("{} already exists", target.display())).hint("move it away, or choose another place")
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
