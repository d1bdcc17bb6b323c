use std::io::Write;

use clap::Parser;
use gclb_router::cli::{Command, run_with};
use serde_json::{Value, json};

use crate::{map_with, route, service};

#[derive(Parser)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn run_into(map: &Value, arguments: &[&str], stdout: &mut dyn Write) -> (u8, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, map.to_string()).unwrap();
    let start = ["gclb", arguments[0], file.path().to_str().unwrap()];
    let cli = Cli::try_parse_from(start.iter().chain(&arguments[1..])).unwrap();
    let mut stderr = Vec::new();
    (run_with(&cli.command, stdout, &mut stderr), String::from_utf8(stderr).unwrap())
}

fn run(map: &Value, arguments: &[&str]) -> (u8, String, String) {
    let mut stdout = Vec::new();
    let (status, stderr) = run_into(map, arguments, &mut stdout);
    (status, String::from_utf8(stdout).unwrap(), stderr)
}

fn map_testing(path: &str, backend: &str) -> Value {
    let early =
        json!({"prefixMatch": "/", "headerMatches": [{"headerName": "x-ring", "exactMatch": "early"}]});
    let mut map = map_with(
        json!({"routeRules": [route(1, early, "canary"), route(2, json!({"regexMatch": "/v1"}), "api")]}),
    );
    map["tests"] = json!([{"host": "shop.test", "path": path, "service": service(backend)}]);
    map
}

#[test]
fn route_explains_its_way() {
    let expected = r#"1. Host "shop.test" matches "shop.test", which leads to matcher "main".
2. Route rule 1 is passed over: it requires that header "x-ring" is "early".
3. Route rule 2 matches: the path matches the regex "/v1".

Rule:   route rule 2 of matcher "main"
Result: projects/acme/global/backendServices/api
URL:    http://shop.test/v1
"#;
    assert_eq!(
        run(&map_testing("/", "site"), &["route", "shop.test/v1"]),
        (0, expected.into(), String::new())
    );
}

#[test]
fn json_goes_to_stdout_and_guesses_to_stderr() {
    let (status, stdout, stderr) = run(
        &map_testing("/", "site"),
        &["route", "https://shop.test?a", "--header", "X-Ring: early", "--json"],
    );
    let expected = json!({"service": service("canary"), "outputUrl": "https://shop.test/?a"});
    assert_eq!((status, serde_json::from_str::<Value>(&stdout).unwrap()), (0, expected));
    assert_eq!(stderr, "warning: this assumes that hosts and header names ignore case\n");
}

#[test]
fn the_status_of_test_tells_what_happened() {
    let mut dangling = map_testing("/", "site");
    dangling["pathMatchers"] = json!([]);
    for (map, status, text) in [
        (map_testing("/", "site"), 0, "1 passed, 0 failed, 0 uncertain"),
        (map_testing("/", "api"), 1, "0 passed, 1 failed, 0 uncertain"),
        (map_testing("/v1/x", "api"), 0, "0 passed, 0 failed, 1 uncertain"),
        (json!({"defaultService": "web"}), 1, "The map is invalid"),
        (dangling, 1, "error: hostRules[0].pathMatcher"),
        (json!([]), 2, "found a list"),
    ] {
        let (actual, stdout, stderr) = run(&map, &["test"]);
        assert!(actual == status && format!("{stdout}{stderr}").contains(text), "{actual}: {stdout}{stderr}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(run_into(&map_testing("/", "api"), &["test"], &mut writer), (1, String::new()));
}

#[test]
fn bad_urls_and_headers_are_usage_errors() {
    for arguments in [&["/path"][..], &["ftp://a"], &["a:b"], &["u@a"], &["a/b c"], &["a", "--header", "x"]] {
        let error = Cli::try_parse_from(["gclb", "route", "map.json"].iter().chain(arguments)).err().unwrap();
        assert_eq!(error.kind(), clap::error::ErrorKind::ValueValidation);
    }
}
