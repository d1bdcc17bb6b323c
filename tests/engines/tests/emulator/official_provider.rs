//! terraform-provider-google against the emulator.

use compute_emulator::{Call, Emulator, Fault, LINK_BASE, On, PROJECT, Phase};
use engines::{Action, Engine, Program, Provider, Resource, ResourceType, Signal, Stack, Step};
use engines::{each_hcl_engine, reference};
use serde_json::{Value, json};

const GLOBAL: ResourceType = ResourceType::new("google:compute:UrlMap", "google_compute_url_map");
const REGIONAL: ResourceType =
    ResourceType::new("google:compute:RegionUrlMap", "google_compute_region_url_map");
const BACKEND: ResourceType =
    ResourceType::new("google:compute:BackendService", "google_compute_backend_service");
const PROXY: ResourceType =
    ResourceType::new("google:compute:TargetHttpProxy", "google_compute_target_http_proxy");

fn stack(engine: Engine, emulator: &Emulator) -> Stack {
    Stack::new(engine).with_provider(Provider::google()).with_emulator(emulator)
}

fn backend(scope: &str, name: &str) -> String {
    format!("{LINK_BASE}projects/{PROJECT}/{scope}/backendServices/{name}")
}

fn site(scope: &str, host: &str) -> Value {
    json!({
        "name": "web",
        "defaultService": backend(scope, "home"),
        "hostRules": [{"hosts": [host], "pathMatcher": "site"}],
        "pathMatchers": [{
            "name": "site",
            "defaultService": backend(scope, "home"),
            "pathRules": [{
                "paths": ["/api/*"],
                "service": backend(scope, "api"),
                "routeAction": {"retryPolicy": {"numRetries": 2, "perTryTimeout": {"seconds": 5}}},
            }],
        }],
        "tests": [{"host": host, "path": "/api/users", "service": backend(scope, "api")}],
    })
}

fn both_scopes(host: &str) -> Program {
    Program::new()
        .settings("google", json!({"region": "europe-west1"}))
        .resource(Resource::new("global", GLOBAL, site("global", host)))
        .resource(Resource::new("regional", REGIONAL, site("regions/europe-west1", host)))
}

fn one_map(inputs: Value) -> Program {
    Program::new().resource(Resource::new("web", GLOBAL, inputs))
}

each_hcl_engine!(global_and_regional_maps_live_and_die);

fn global_and_regional_maps_live_and_die(engine: Engine) {
    let emulator = Emulator::start();
    let stack = stack(engine, &emulator);
    let hosts = || {
        let maps = emulator.map_paths().into_iter().filter_map(|path| emulator.map(&path));
        maps.map(|map| map["hostRules"][0]["hosts"][0].clone()).collect::<Vec<_>>()
    };

    stack.set_program(&both_scopes("old.example.com"));
    stack.apply();
    assert_eq!(hosts(), ["old.example.com"; 2]);
    stack.plan().assert_empty();

    stack.set_program(&both_scopes("new.example.com"));
    stack.plan().assert_changes(&[("global", Action::Update), ("regional", Action::Update)]);
    stack.apply();
    assert_eq!(hosts(), ["new.example.com"; 2]);

    stack.destroy();
    assert_eq!(emulator.map_paths(), [""; 0]);
    assert_eq!(emulator.write_count(), 6);
}

#[test]
fn what_others_add_is_erased() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Terraform, &emulator);
    stack.set_program(&one_map(site("global", "ours.example.com")));
    stack.apply();

    let ours = emulator.map("web").unwrap()["hostRules"].clone();
    let theirs = json!({"hosts": ["theirs.example.com"], "pathMatcher": "site"});
    emulator.edit_map("web", |map| map["hostRules"] = json!([ours[0], theirs]));
    stack.apply();
    assert_eq!(emulator.map("web").unwrap()["hostRules"], ours);
}

#[test]
fn errors_are_understood() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Terraform, &emulator);
    emulator.put_map("web", site("global", "old.example.com"));
    stack.set_program(&one_map(site("global", "new.example.com")));
    stack.import(GLOBAL, "web", "web");

    emulator.before_next_write("web", |map| map["description"] = "theirs".into());
    stack.try_apply().unwrap_err().assert_error(&["Error 412: Invalid fingerprint., conditionNotMet"]);
    emulator.inject(On::write(), Fault::FailedOperation(500));
    stack.try_apply().unwrap_err().assert_error(&["Error waiting for Updating UrlMap", "Internal error"]);

    emulator.delete_map("web");
    stack.plan().assert_changes(&[("web", Action::Create)]);
}

#[test]
fn a_backend_a_map_and_a_proxy_go_in_order() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Terraform, &emulator);
    let program = one_map(json!({"name": "web", "defaultService": reference("home", "id")}))
        .resource(Resource::new("home", BACKEND, json!({"name": "home"})))
        .resource(Resource::new("front", PROXY, json!({"name": "front", "urlMap": reference("web", "id")})));
    stack.set_program(&program);
    stack.apply();
    assert_eq!(emulator.map("web").unwrap()["defaultService"], backend("global", "home"));
    stack.destroy();
    assert_eq!(emulator.map("web"), None);
}

#[test]
fn the_provider_can_be_killed_at_a_gate() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Terraform, &emulator);
    stack.set_program(&one_map(site("global", "example.com")));
    let gate = emulator.hold(On::call(Call::Insert), Phase::After);

    let mut apply = stack.spawn(Step::Apply);
    apply.wait_for(&gate);
    apply.signal_provider(Signal::KILL);
    apply.wait().assert_error(&["Plugin did not respond"]);

    assert!(emulator.map("web").is_some());
    assert!(stack.resources().is_empty());
}
