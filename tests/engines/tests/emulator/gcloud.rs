//! `gcloud compute url-maps` against the emulator.

use compute_emulator::{Emulator, LINK_BASE, PROJECT};
use engines::{Run, Sandbox};
use serde_json::json;

fn try_url_maps(sandbox: &Sandbox, arguments: &str) -> Run {
    let arguments: Vec<&str> =
        ["compute", "url-maps"].into_iter().chain(arguments.split_whitespace()).collect();
    sandbox.run_program("gcloud", &arguments)
}

#[track_caller]
fn url_maps(sandbox: &Sandbox, arguments: &str) -> Run {
    try_url_maps(sandbox, arguments).assert_success()
}

#[test]
fn a_global_map_lives_and_dies() {
    let emulator = Emulator::start();
    let gcloud = Sandbox::for_gcloud(&emulator);
    let backend = |name| format!("{LINK_BASE}projects/{PROJECT}/global/backendServices/{name}");

    url_maps(&gcloud, "create web --default-service home");
    url_maps(
        &gcloud,
        "add-path-matcher web --path-matcher-name site --default-service home \
         --new-hosts old.example.com --path-rules /api/*=api",
    );
    let described = url_maps(&gcloud, "describe web --format json").json();
    assert_eq!(described["defaultService"], backend("home"));
    assert_eq!(
        described["pathMatchers"][0]["pathRules"],
        json!([{"paths": ["/api/*"], "service": backend("api")}])
    );

    let exported = url_maps(&gcloud, "export web").stdout;
    gcloud.write("web.yaml", exported.replace("old.example.com", "new.example.com"));
    let verdict = url_maps(&gcloud, "validate --source web.yaml --format json").json();
    assert_eq!(verdict["result"]["loadSucceeded"], true);
    url_maps(&gcloud, "import web --source web.yaml");
    assert_eq!(emulator.map("web").unwrap()["hostRules"][0]["hosts"], json!(["new.example.com"]));

    url_maps(&gcloud, "invalidate-cdn-cache web --path /api/*");
    assert_eq!(emulator.invalidations("web")[0]["path"], "/api/*");

    url_maps(&gcloud, "delete web");
    assert_eq!(emulator.map("web"), None);
    try_url_maps(&gcloud, "describe web").assert_error(&["urlMaps/web' was not found"]);
}

#[test]
fn maps_are_listed_across_scopes_and_pages() {
    let emulator = Emulator::start();
    emulator.configure(|config| config.page_size = 2);
    let gcloud = Sandbox::for_gcloud(&emulator);
    for name in ["a", "b", "c"] {
        emulator.put_map(name, json!({"defaultService": "global/backendServices/home"}));
    }
    url_maps(&gcloud, "create d --default-service home --region europe-west1");

    assert_eq!(url_maps(&gcloud, "list --format value(name)").stdout, "a\nb\nc\nd\n");
    assert_eq!(url_maps(&gcloud, "list --global --format value(name)").stdout, "a\nb\nc\n");
    url_maps(&gcloud, "delete d --region europe-west1");
    assert_eq!(emulator.map_paths().len(), 3);
}
