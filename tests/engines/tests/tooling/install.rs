//! From installing the command to an applied example.

use std::fs;
use std::path::Path;
use std::process::Command;

use engines::{Engine, Stack, repository, tool};

use crate::cargo::{self, cargo};
use crate::{run, text};

#[test]
fn installed_from_git_it_makes_a_derive_first_provider() {
    let folder = tempfile::tempdir().unwrap();
    let acme = cargo::new_crate(&cargo::FROM_GIT, folder.path(), "acme", &[]);
    let manifest = fs::read_to_string(acme.join("Cargo.toml")).unwrap();
    assert!(manifest.contains("sutler = { git = \"file://") && manifest.contains("rev = "), "{manifest}");
    works_under_every_engine(&cargo::FROM_GIT, &acme, "notes");
    run(Command::new(tool("actionlint")).arg(acme.join(".github/workflows/release.yml")));
}

#[test]
fn installed_from_packages_it_makes_a_provider_from_a_schema() {
    let folder = tempfile::tempdir().unwrap();
    let (sutler, schema) = (cargo::from_packages(folder.path()), repository().join("schema/gclb.json"));
    let maps = cargo::new_crate(&sutler, folder.path(), "maps", &["--schema", text(&schema)]);
    works_under_every_engine(&sutler, &maps, ".store");
}

/// The example keeps one file in the folder `store`.
fn works_under_every_engine(sutler: &Path, provider: &Path, store: &str) {
    let tested = run(cargo(provider).arg("test"));
    assert!(tested.contains("test tests::a_") && tested.contains(" 0 failed"), "{tested}");

    for engine in Engine::ALL {
        let mut stack = Stack::new(engine);
        cargo::allow_in(&mut stack);
        let example = match engine {
            Engine::Terraform => "examples/terraform/main.tf",
            Engine::Tofu => "examples/opentofu/main.tf",
            Engine::Pulumi => "examples/pulumi/Pulumi.yaml",
        };
        stack.set_source(&fs::read_to_string(provider.join(example)).unwrap());
        let dev = |arguments: &[&str]| {
            let command = [&["dev", "--provider", text(provider), "--", engine.name()], arguments].concat();
            stack.run_program(sutler, &command).assert_success()
        };
        let stored = || stack.dir().join(store).read_dir().unwrap().count();
        if engine == Engine::Pulumi {
            dev(&["up", "--skip-preview"]);
            assert_eq!(stored(), 1);
            dev(&["preview", "--expect-no-changes"]);
            dev(&["destroy", "--skip-preview"]);
        } else {
            dev(&["init"]);
            dev(&["apply", "-auto-approve"]);
            assert_eq!(stored(), 1);
            dev(&["plan", "-detailed-exitcode"]);
            dev(&["destroy", "-auto-approve"]);
        }
        assert_eq!(stored(), 0);
    }

    let mut stack = Stack::new(Engine::Terraform);
    cargo::allow_in(&mut stack);
    stack.run_program(sutler, &["docs", text(provider)]).assert_success();
    assert!(stack.dir().join("docs/resources").read_dir().unwrap().count() > 0);
}
