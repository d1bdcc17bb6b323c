//! Building outside the checkout, without compiling again what the workspace has compiled.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use engines::{Sandbox, repository};

use crate::{run, text};

const INSTALL: [&str; 6] = ["install", "--debug", "--locked", "--force", "--bin", "sutler"];

/// Where final artifacts go, so that none replaces the workspace's.
pub fn target() -> PathBuf {
    repository().join("target/tooling")
}

fn shared_build() -> [(&'static str, OsString); 4] {
    [
        ("CARGO_TARGET_DIR", target().into()),
        ("CARGO_BUILD_BUILD_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("").into()),
        ("CARGO_PROFILE_DEV_DEBUG", "false".into()),
        ("CARGO", env!("CARGO").into()),
    ]
}

/// Cargo, in `folder`.
pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).envs(shared_build());
    // Cargo sets these for a test, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Lets `sutler` build in a sandbox, from what has already been fetched.
pub fn allow_in(sandbox: &mut Sandbox) {
    shared_build().into_iter().for_each(|(name, value)| sandbox.set_env(name, value));
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    sandbox.set_env("CARGO_HOME", home.unwrap_or_else(|| std::env::home_dir().unwrap().join(".cargo")));
    sandbox.set_env("CARGO_NET_OFFLINE", "true");
    let folders = [engines::tool("terraform"), env!("CARGO").into()].map(|tool| tool.with_file_name(""));
    sandbox.set_env("PATH", format!("{}:{}:/usr/bin:/bin", text(&folders[0]), text(&folders[1])));
    sandbox.set_timeout(Duration::from_secs(900));
}

/// Runs `sutler new` in `folder`, and holds the crate to the workspace's versions.
pub fn new_crate(sutler: &Path, folder: &Path, name: &str, options: &[&str]) -> PathBuf {
    run(Command::new(sutler).current_dir(folder).args(["new", name]).args(options));
    std::fs::copy(repository().join("Cargo.lock"), folder.join(name).join("Cargo.lock")).unwrap();
    folder.join(name)
}

/// The command, installed from a Git repository of the working tree.
pub static FROM_GIT: LazyLock<PathBuf> = LazyLock::new(|| {
    let (history, root) = (target().join("sutler.git"), target().join("from-git"));
    let _ = std::fs::remove_dir_all(&history);
    run(Command::new("git").args(["init", "--bare"]).arg(&history));
    for arguments in
        [&["add", "--all"][..], &["commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot"]]
    {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "--work-tree=."]);
        run(git.current_dir(repository()).arg("--git-dir").arg(&history).args(arguments));
    }
    // Cargo takes a clone's crates for the workspace's own, unless their profiles differ. Every one
    // of them depends on this crate.
    let apart = "--config=profile.dev.package.sutler-vocabulary.codegen-units=255";
    let url = format!("file://{}", text(&history));
    run(cargo(&std::env::temp_dir()).args(INSTALL).args([
        apart,
        "--git",
        &url,
        "codegen",
        "--root",
        text(&root),
    ]));
    root.join("bin/sutler")
});

/// Installs the command in `folder` from the output of `cargo package`. Below that folder, the
/// other packages stand in for the registry that they are not yet in.
pub fn from_packages(folder: &Path) -> PathBuf {
    let libraries = ["sutler", "sutler-core", "sutler-cty", "sutler-macros", "sutler-vocabulary"];
    let (names, version) = ([&libraries[..], &["codegen"]].concat(), env!("CARGO_PKG_VERSION"));
    let mut package = cargo(repository());
    package.args(["package", "--no-verify", "--allow-dirty"]);
    run(package.args(names.iter().map(|name| format!("--package={name}"))));
    for name in names {
        let archive = target().join(format!("package/{name}-{version}.crate"));
        run(Command::new("tar").current_dir(folder).arg("-xzmf").arg(archive));
    }
    let patches = libraries.map(|name| format!("{name}.path = \"{name}-{version}\"\n")).concat();
    std::fs::create_dir(folder.join(".cargo")).unwrap();
    std::fs::write(folder.join(".cargo/config.toml"), format!("[patch.crates-io]\n{patches}")).unwrap();

    let command = folder.join(format!("codegen-{version}"));
    // Brings the patches into the lock file, and leaves its other versions as they are.
    run(cargo(&command).args(["update", "--workspace"]));
    run(cargo(&command).args(INSTALL).args(["--path", ".", "--root", text(folder)]));
    folder.join("bin/sutler")
}
