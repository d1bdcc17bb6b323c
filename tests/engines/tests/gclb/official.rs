//! Holds the provider to terraform-provider-google.

use std::collections::BTreeSet;

use engines::each_hcl_engine;

use super::*;

const OFFICIAL: [ResourceType; 2] = [
    ResourceType::new("google:compute:UrlMap", "google_compute_url_map"),
    ResourceType::new("google:compute:RegionUrlMap", "google_compute_region_url_map"),
];
const TYPE_NAMES: [(&str, &str); 2] =
    [("google_compute_url_map", "gclb_url_map"), ("google_compute_region_url_map", "gclb_region_url_map")];

each_hcl_engine!(a_moved_block_takes_over_without_a_write);

/// Every configuration as a global and, where it can be one, as a regional map.
fn program([global, regional]: [ResourceType; 2]) -> Program {
    let configurations: Value = serde_json::from_str(include_str!("configurations.json")).unwrap();
    let mut program = Program::new();
    for (name, inputs) in configurations.as_object().unwrap() {
        let inputs = with(inputs.clone(), json!({"name": name}));
        program = program.resource(Resource::new(name, global, inputs.clone()));
        if name != "global-only" {
            let inputs = with(inputs, json!({"region": "europe-west1"}));
            program = program.resource(Resource::new(&format!("regional-{name}"), regional, inputs));
        }
    }
    program
}

fn both_providers(engine: Engine, emulator: &Emulator) -> Stack {
    stack(engine, emulator).with_provider(Provider::google())
}

/// The stored maps, without what must differ: the server's stamps, the order in which the official
/// provider hashes its sets, and how it spells the backend of a test.
fn comparable(emulator: &Emulator) -> Vec<Value> {
    fn tidy(name: &str, value: &mut Value) {
        match value {
            Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| tidy(name, value)),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| tidy("", item));
                if ["hostRules", "hosts", "paths"].contains(&name) {
                    items.sort_by_key(Value::to_string);
                }
            }
            Value::String(link) if name == "service" => drop(link.drain(..link.find("projects/").unwrap())),
            _ => {}
        }
    }
    let maps = emulator.map_paths().into_iter().map(|path| {
        let mut map = with(
            emulator.map(&path).unwrap(),
            json!({"id": null, "creationTimestamp": null, "fingerprint": null}),
        );
        tidy("", &mut map);
        map
    });
    maps.collect()
}

#[test]
fn both_providers_store_the_same_maps() {
    let official = Emulator::start();
    let stack = both_providers(Engine::Terraform, &official);
    stack.set_program(&program(OFFICIAL));
    stack.apply();
    assert_eq!(official.map_paths().len(), 7);

    for engine in [Engine::Terraform, Engine::Pulumi] {
        let ours = Emulator::start();
        let stack = applied(engine, &ours, &program([MAP, REGION_MAP]));
        assert_eq!(ours.map_paths(), official.map_paths());
        for (ours, official) in comparable(&ours).iter().zip(comparable(&official)) {
            assert!(*ours == official, "we store {ours:#}\nand the official provider {official:#}");
        }
        refreshed_plan(&stack).assert_empty();
    }
}

fn a_moved_block_takes_over_without_a_write(engine: Engine) {
    let emulator = Emulator::start();
    let stack = both_providers(engine, &emulator);
    stack.set_program(&program(OFFICIAL));
    stack.apply();
    emulator.clear_log();

    let moved = |name: &String| {
        let (from, to) = TYPE_NAMES[usize::from(name.starts_with("regional-"))];
        format!("moved {{\n  from = {from}.{name}\n  to = {to}.{name}\n}}\n")
    };
    let moves: String = stack.resources().keys().map(moved).collect();
    stack.set_program(&program([MAP, REGION_MAP]));
    stack.write("moved.tf", moves);
    stack.plan().assert_empty();
    stack.apply();
    assert_eq!(emulator.write_count(), 0);
    stack.destroy();
    assert_eq!(emulator.map_paths(), [""; 0]);
}

/// Notes each way in which `ours` would refuse, or read differently, what `official` accepts.
fn compare(path: &str, official: &Value, ours: &Value, faults: &mut BTreeSet<String>) {
    let entries = |block: &Value, kind: &str| block[kind].as_object().cloned().unwrap_or_default();
    for (name, theirs) in entries(official, "attributes") {
        let mine = &ours["attributes"][&name];
        let can_set = |attribute: &Value| attribute["optional"] == true || attribute["required"] == true;
        // The official `id` is optional only by an accident of its SDK.
        if mine["type"] != theirs["type"] || (can_set(&theirs) && !can_set(mine) && name != "id") {
            faults.insert(format!("{path}.{name} is {mine}"));
        }
    }
    for (name, mine) in entries(ours, "attributes") {
        if mine["required"] == true && official["attributes"][&name]["required"] != true {
            faults.insert(format!("{path}.{name} is required"));
        }
    }
    for (name, theirs) in entries(official, "block_types") {
        let mine = &ours["block_types"][&name];
        if mine["nesting_mode"] != theirs["nesting_mode"] {
            faults.insert(format!("{path}.{name} is nested as {}", mine["nesting_mode"]));
        }
        compare(&format!("{path}.{name}"), &theirs["block"], &mine["block"], faults);
    }
}

#[test]
fn the_schema_accepts_all_that_the_official_one_does() {
    let emulator = Emulator::start();
    let stack = both_providers(Engine::Terraform, &emulator);
    stack.set_program(&Program::new());
    let schemas = stack.command(&["providers", "schema", "-json"]).assert_success().json();
    let block = |name: &str| {
        let providers = schemas["provider_schemas"].as_object().unwrap().values();
        providers
            .map(|provider| &provider["resource_schemas"][name]["block"])
            .find(|block| block.is_object())
            .unwrap()
    };
    let mut faults = BTreeSet::new();
    for (official, ours) in TYPE_NAMES {
        compare(ours, block(official), block(ours), &mut faults);
    }
    assert_eq!(faults, BTreeSet::new());
}
