use std::fs::{self, File};
use std::io::read_to_string;

use crate::{Folder, assert_has};

/// Platforms that the tests do not run on, so that the stand-in binary is never started.
const PACKAGE: [&str; 5] =
    ["package", "windows_arm=binary", "solaris_386=binary", "--name=acme", "--version=v1.2.3"];

#[test]
fn both_ecosystems_files_are_written_the_same_each_time() {
    let folder = Folder::new();
    folder.write("binary", "content");
    assert_has(&folder.run(&PACKAGE, 0).stderr, &["not signed"]);
    let expected = [
        "pulumi-resource-acme-v1.2.3-checksums.txt",
        "pulumi-resource-acme-v1.2.3-solaris-386.tar.gz",
        "pulumi-resource-acme-v1.2.3-windows-arm.tar.gz",
        "terraform-provider-acme_1.2.3_SHA256SUMS",
        "terraform-provider-acme_1.2.3_manifest.json",
        "terraform-provider-acme_1.2.3_solaris_386.zip",
        "terraform-provider-acme_1.2.3_windows_arm.zip",
    ];
    assert_eq!(folder.list("dist"), expected);
    assert_has(&folder.read(&format!("dist/{}", expected[3])), &expected[4..]);

    let mut zip = zip::ZipArchive::new(File::open(folder.path("dist").join(expected[6])).unwrap()).unwrap();
    let entry = zip.by_name("terraform-provider-acme_v1.2.3.exe").unwrap();
    assert_eq!(entry.unix_mode().map(|mode| mode & 0o777), Some(0o755));
    assert_eq!(read_to_string(entry).unwrap(), "content");

    assert_has(&folder.run(&PACKAGE, 1).stderr, &["dist already exists"]);
    folder.run(&[&PACKAGE[..], &["--out=again"]].concat(), 0);
    for name in expected {
        let [first, second] = ["dist", "again"].map(|out| fs::read(folder.path(out).join(name)).unwrap());
        assert_eq!(first, second, "{name}");
    }
}

#[test]
fn a_failure_leaves_no_files() {
    let folder = Folder::new();
    folder.write("binary", "content");
    for (arguments, expected) in [
        (
            ["windows_arm=binary", "solaris_386=absent", "--name=acme", "--version=1.0.0"],
            "cannot read absent",
        ),
        (["windows_arm=binary", "windows_arm=binary", "--name=acme", "--version=1.0.0"], "two binaries"),
        (["windows_arm=binary", "--out=dist", "--name=../acme", "--version=1.0.0"], "cannot be the name"),
        (["windows_arm=binary", "--out=dist", "--name=acme", "--version=1.0"], "not semver"),
    ] {
        assert_has(&folder.run(&[&["package"], &arguments[..]].concat(), 1).stderr, &[expected]);
        assert_eq!(folder.list(""), ["binary"]);
    }
    assert_has(&folder.run(&["package", "linux_x64=binary"], 2).stderr, &["amd64"]);
}
