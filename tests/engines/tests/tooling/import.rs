//! Porting terraform-provider-google.

use std::collections::BTreeMap;
use std::process::Command;

use engines::{Engine, Provider, Stack};
use serde_json::{Value, json};

use crate::cargo::{self, FROM_GIT, cargo};
use crate::{run, text};

const SAMPLE_SIZE: usize = 50;
/// Between them: sets of one block, empty blocks, write-only and sensitive attributes, and sets of objects.
const AWKWARD: [&str; 6] = [
    "google_apigee_security_action",
    "google_bigquery_analytics_hub_listing_subscription",
    "google_compute_url_map",
    "google_container_cluster",
    "google_sql_database_instance",
    "google_storage_bucket",
];

#[test]
fn all_of_google_generates_and_a_sample_serves_the_original_schema() {
    let dump = served(Provider::google());
    let original = provider(&dump);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("dump.json"), dump.to_string()).unwrap();
    let sutler =
        |arguments: &[&str]| run(Command::new(&*FROM_GIT).current_dir(folder.path()).args(arguments));

    let all: Vec<&str> =
        original["resource_schemas"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(all.len(), 1242);
    sutler(&["import", "dump.json", "--out", "all.json"]);
    sutler(&["generate", "all.json", "--out", "all"]);
    let files = folder.path().join("all/src").read_dir().unwrap().flatten();
    let code: String = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    assert_eq!(code.matches("sutler::bridge!(Dispatch: Handler<").count(), all.len());

    let spread = all.iter().filter(|name| !AWKWARD.contains(name)).step_by(all.len() / SAMPLE_SIZE + 3);
    let sample: Vec<&str> = AWKWARD.iter().chain(spread).take(SAMPLE_SIZE).copied().collect();
    assert_eq!(sample.len(), SAMPLE_SIZE);
    sutler(&["import", "dump.json", "--out", "sample.json", "--only", &sample.join(",")]);
    let port = cargo::new_crate(
        &FROM_GIT,
        folder.path(),
        "port",
        &["--schema", text(&folder.path().join("sample.json"))],
    );
    run(cargo(&port).arg("build"));

    let dump = served(Provider::new("google", cargo::target().join("debug/port")));
    let ours = provider(&dump);
    assert_eq!(outline(&ours["provider"]["block"], true), outline(&original["provider"]["block"], true));
    for name in sample {
        let [ours, original] = [ours, original].map(|provider| &provider["resource_schemas"][name]);
        assert_eq!(ours["version"], original["version"], "{name}");
        let [mut ours, original] = [ours, original].map(|schema| outline(&schema["block"], true));
        // The runtime gives every resource all four timeouts.
        ours.retain(|path, _| original.contains_key(path) || path.split('.').next() != Some("timeouts"));
        let differs = |path: &&String| ours.get(*path) != original.get(*path);
        if let Some(path) = ours.keys().chain(original.keys()).find(differs) {
            panic!("{name}.{path} is {:?}, not {:?}", ours.get(path), original.get(path));
        }
    }
}

fn served(provider: Provider) -> Value {
    let stack = Stack::new(Engine::Terraform).with_provider(provider);
    stack.set_source("");
    stack.command(&["providers", "schema", "-json"]).assert_success().json()
}

fn provider(dump: &Value) -> &Value {
    dump["provider_schemas"].as_object().and_then(|providers| providers.values().next()).unwrap()
}

/// All but the prose of each attribute and block, by its path.
fn outline(block: &Value, is_top: bool) -> BTreeMap<String, Value> {
    let entries = |section: &str| block[section].as_object().into_iter().flatten();
    let mut found = BTreeMap::new();
    for (name, attribute) in entries("attributes") {
        let keys = ["type", "nested_type", "required", "computed", "sensitive", "write_only", "deprecated"];
        let mut facts: Value = keys.iter().map(|key| (*key, attribute[key].clone())).collect();
        // Whatever is write-only is also served as sensitive.
        if attribute["write_only"] == true {
            facts["sensitive"] = true.into();
        }
        // The old SDK calls `id` optional, and a package schema has no read-only field inside an input.
        if is_top && name != "id" {
            facts["optional"] = attribute["optional"].clone();
        }
        found.insert(name.clone(), facts);
    }
    for (name, nested) in entries("block_types") {
        found.insert(name.clone(), json!([nested["nesting_mode"], nested["min_items"], nested["max_items"]]));
        found.extend(
            outline(&nested["block"], false)
                .into_iter()
                .map(|(path, facts)| (format!("{name}.{path}"), facts)),
        );
    }
    found
}
