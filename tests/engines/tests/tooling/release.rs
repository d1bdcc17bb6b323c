//! The packaged `gclb`, installed as its users would install it.

use std::fs;
use std::path::Path;

use engines::{Action, Engine, Sandbox, Stack, workspace_binary};

use crate::{sutler, text};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HCL: &str = r#"
terraform {
  required_providers {
    gclb = { source = "example.com/acme/gclb" }
  }
}
resource "gclb_url_map" "map" {
  name            = "web"
  project         = "demo"
  default_service = "web"
}
"#;
const YAML: &str = "
resources:
  map:
    type: gclb:index:UrlMap
    properties: { name: web, project: demo, defaultService: web }
";

#[test]
fn the_packaged_gclb_is_signed_and_installs_in_every_engine() {
    let mut packer = Sandbox::new();
    packer.set_timeout(std::time::Duration::from_secs(600));
    packer.set_env("GPG_PASSPHRASE", "open sesame");
    let shell = |script: &str| packer.run_program("/bin/sh", &["-ec", script]);
    let key = "gpg --batch --pinentry-mode loopback --passphrase \"$GPG_PASSPHRASE\" --quick-generate-key test@example.com rsa2048";
    shell(&format!("{key}; gpgconf --kill gpg-agent")).assert_success();
    let packed = packer
        .run_program(sutler(), &["package", text(&workspace_binary("gclb")), "--sign", "test@example.com"]);
    shell("gpgconf --kill gpg-agent").assert_success();
    assert!(!packed.assert_success().stderr.contains("warning"));

    let sums = format!("terraform-provider-gclb_{VERSION}_SHA256SUMS");
    let verify = format!(
        "cd dist; gpg --no-autostart --verify {sums}.sig {sums}; sha256sum --check {sums} *-checksums.txt"
    );
    assert_eq!(shell(&verify).assert_success().stdout.matches(": OK").count(), 3);
    let dist = packer.dir().join("dist");
    Engine::ALL.into_iter().for_each(|engine| installs(engine, &dist));
}

fn installs(engine: Engine, dist: &Path) {
    let emulator = compute_emulator::Emulator::start();
    let mut stack = Stack::new(engine).with_emulator(&emulator);
    let ending = |end| {
        dist.read_dir()
            .unwrap()
            .flatten()
            .map(|file| file.path())
            .find(|path| text(path).ends_with(end))
            .unwrap()
    };
    if engine == Engine::Pulumi {
        let archive = ending(".tar.gz");
        stack
            .command(&["plugin", "install", "resource", "gclb", VERSION, "--file", text(&archive)])
            .assert_success();
        stack.set_source(YAML);
    } else {
        let (mirror, zip) = (stack.home().join("mirror"), ending(".zip"));
        stack.write(
            mirror.join("example.com/acme/gclb").join(zip.file_name().unwrap()),
            fs::read(&zip).unwrap(),
        );
        let config = stack.home().join("mirror.tfrc");
        stack.write(
            &config,
            format!("provider_installation {{\n  filesystem_mirror {{ path = {mirror:?} }}\n}}\n"),
        );
        stack.set_env("TF_CLI_CONFIG_FILE", config);
        stack.set_source(HCL);
        stack.command(&["init"]).assert_success();
    }
    stack.plan().assert_changes(&[("map", Action::Create)]);
}
