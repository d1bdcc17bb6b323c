//! Signing with the user's GnuPG, which keeps the key.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Error;

/// OpenPGP's numbers for RSA and DSA.
const REGISTRY_ALGORITHMS: [&str; 3] = ["1", "3", "17"];

/// Writes a binary, detached signature, and returns a warning if there is one.
pub(super) fn detached(key: &str, file: &Path, signature: &Path) -> Result<Option<String>, Error> {
    let passphrase = std::env::var("GPG_PASSPHRASE").ok().filter(|text| !text.is_empty());
    let mut gpg = Command::new("gpg");
    gpg.args(["--batch", "--no-armor", "--status-fd=1", &format!("--local-user={key}")]);
    if passphrase.is_some() {
        gpg.args(["--pinentry-mode=loopback", "--passphrase-fd=0"]).stdin(Stdio::piped());
    }
    gpg.arg("--output").arg(signature).args(["--detach-sign", "--"]).arg(file);
    let output = gpg.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().and_then(|mut child| {
        if let (Some(mut stdin), Some(passphrase)) = (child.stdin.take(), passphrase) {
            // If gpg has already failed, what it says is the better error.
            let _ = writeln!(stdin, "{passphrase}");
        }
        child.wait_with_output()
    });
    let output =
        output.map_err(|cause| Error::io("run", Path::new("gpg"), &cause).hint("signing needs GnuPG"))?;
    if !output.status.success() {
        return Err(Error::new(format!(
            "cannot sign the checksums:\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        )));
    }
    let status = String::from_utf8_lossy(&output.stdout);
    let algorithm =
        status.lines().find_map(|line| line.strip_prefix("[GNUPG:] SIG_CREATED D ")?.split(' ').next());
    let is_accepted = algorithm.is_some_and(|algorithm| REGISTRY_ALGORITHMS.contains(&algorithm));
    Ok((!is_accepted)
        .then(|| "the Terraform Registry accepts only RSA and DSA keys, and this is neither".to_owned()))
}
