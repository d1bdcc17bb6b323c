//! Starting a provider as Terraform does, with a client certificate.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::measure::{self, Cost, interleave, timed};
use crate::report::{Metric, Report, Target};
use crate::scratch::Crate;
use crate::tools;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

fn client_certificate() -> String {
    let client = rcgen::generate_simple_self_signed(["localhost".to_owned()]).expect("a certificate");
    format!(
        "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        STANDARD.encode(client.cert.der())
    )
}

fn start(binary: &Path, certificate: &str) -> Cost {
    let sockets = tempfile::tempdir().expect("a temporary directory");
    let mut command = Command::new(binary);
    command.env_clear().env("TMPDIR", sockets.path()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.env("TF_PLUGIN_MAGIC_COOKIE", COOKIE).env("PLUGIN_PROTOCOL_VERSIONS", "6");
    command.env("PLUGIN_CLIENT_CERT", certificate);
    let mut handshake = String::new();
    let (mut provider, cost) = timed(|| {
        let mut provider = command.spawn().expect("the provider starts");
        let stdout = provider.stdout.as_mut().expect("its output is piped");
        BufReader::new(stdout).read_line(&mut handshake).expect("it prints text");
        provider
    });
    let status = std::fs::read_to_string(format!("/proc/{}/status", provider.id()));
    provider.kill().and_then(|()| provider.wait()).expect("the provider can be ended");
    let own_certificate = handshake.trim().split('|').nth(5).unwrap_or_default();
    assert!(handshake.starts_with("1|6|unix|") && !own_certificate.is_empty(), "bad handshake: {handshake}");
    let status = status.expect("Linux describes the process");
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    let kibibytes: f64 = resident.and_then(|text| text.trim().parse().ok()).expect("it has a resident size");
    Cost { memory: kibibytes * 1024.0, ..cost }
}

pub fn run(report: &mut Report) {
    let [one, thousand] = [1, 1000].map(|count| {
        let provider = Crate::provider(count);
        measure::run(&mut provider.cargo(&["build", "--release"]));
        provider.binary("release")
    });
    let (binaries, certificate) =
        ([tools::built("small"), tools::go_peer("framework"), thousand, one], client_certificate());
    let [ours, framework, thousand, one] =
        interleave(report.rounds(101), |turn| start(&binaries[turn], &certificate));
    report.table("Starting", "Sutler", "Other");
    report.compare(
        "To the handshake, beside the Go framework",
        Metric::Wall,
        [ours, framework],
        Target::Beats(3.0),
    );
    report.compare("· memory then", Metric::Memory, [ours, framework], Target::Beats(2.0));
    report.compare("With 1,000 resources, beside one", Metric::Wall, [thousand, one], Target::Within(1.2));
    report.compare("· memory then", Metric::Memory, [thousand, one], Target::Within(1.2));
}
