//! Platforms, by Go's names, which both ecosystems use.

use std::env::consts;
use std::fmt;
use std::str::FromStr;

/// Go's name, and Rust's.
const SYSTEMS: [(&str, &str); 6] = [
    ("darwin", "macos"),
    ("freebsd", "freebsd"),
    ("linux", "linux"),
    ("openbsd", "openbsd"),
    ("solaris", "solaris"),
    ("windows", "windows"),
];
const ARCHITECTURES: [(&str, &str); 4] =
    [("386", "x86"), ("amd64", "x86_64"), ("arm", "arm"), ("arm64", "aarch64")];

/// An operating system and an architecture, written as in `linux_amd64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    pub(super) os: &'static str,
    pub(super) arch: &'static str,
}

impl Platform {
    /// This machine's, if the engines run on it.
    pub fn host() -> Option<Self> {
        Self::find(consts::OS, consts::ARCH)
    }

    fn find(os: &str, arch: &str) -> Option<Self> {
        let find = |names: &[(&'static str, &str)], name| {
            names.iter().find(|(go, rust)| *go == name || *rust == name).map(|(go, _)| *go)
        };
        Some(Self { os: find(&SYSTEMS, os)?, arch: find(&ARCHITECTURES, arch)? })
    }

    pub(super) fn executable_suffix(self) -> &'static str {
        if self.os == "windows" { ".exe" } else { "" }
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('_').and_then(|(os, arch)| Self::find(os, arch)).ok_or_else(|| {
            let (systems, architectures) =
                (SYSTEMS.map(|(go, _)| go).join(", "), ARCHITECTURES.map(|(go, _)| go).join(", "));
            format!("`{text}` is not OS_ARCH, with one of {systems} and one of {architectures}")
        })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.os, self.arch)
    }
}
