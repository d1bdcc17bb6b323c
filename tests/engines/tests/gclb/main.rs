//! The URL-map provider under real engines, against the emulator.

mod crowd;
mod discovery;
mod examples;
mod features;
mod lifecycle;
mod official;
mod scenarios;
mod sdk;
mod secrets;

use compute_emulator::{Emulator, LINK_BASE};
use engines::url_map::{link, sites};
use engines::{Engine, Program, Provider, Resource, ResourceType, Stack};
use serde_json::{Value, json};

const MAP: ResourceType = ResourceType::new("gclb:index:UrlMap", "gclb_url_map");
const REGION_MAP: ResourceType = ResourceType::new("gclb:index:RegionUrlMap", "gclb_region_url_map");
const ROUTES: ResourceType = ResourceType::new("gclb:index:UrlMapRoutes", "gclb_url_map_routes");

const FRONT_ID: &str = "projects/demo-project/global/urlMaps/front";

fn stack(engine: Engine, emulator: &Emulator) -> Stack {
    let gclb = Provider::workspace("gclb").renaming(Provider::URL_MAP_RENAMES);
    Stack::new(engine).with_provider(gclb).with_emulator(emulator)
}

/// A stack that has applied `program`.
fn applied(engine: Engine, emulator: &Emulator, program: &Program) -> Stack {
    let stack = stack(engine, emulator);
    stack.set_program(program);
    stack.apply();
    stack
}

/// An emulator with the map `front`, which belongs to no stack.
fn emulator_with(entries: Value) -> Emulator {
    let emulator = Emulator::start();
    emulator.put_map("front", with(json!({"defaultService": link("web")}), entries));
    emulator
}

/// `base` with the fields of `more`. A null removes one.
fn with(mut base: Value, more: Value) -> Value {
    let fields = base.as_object_mut().unwrap();
    fields.extend(more.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    base
}

/// The resource `front`, which is the map of that name.
fn front(more: Value) -> Program {
    let inputs = with(json!({"name": "front", "defaultService": "global/backendServices/web"}), more);
    Program::new().resource(Resource::new("front", MAP, inputs))
}

fn routes_named(name: &str, entries: Value) -> Resource {
    Resource::new(name, ROUTES, with(json!({"urlMap": "front"}), entries))
}

/// The resource `routes`, with entries in `front`.
fn routes(entries: Value) -> Program {
    Program::new().resource(routes_named("routes", entries))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn append(map: &mut Value, entries: &Value) {
    for (list, added) in entries.as_object().unwrap() {
        map[list] = items(&map[list]).iter().chain(items(added)).cloned().collect();
    }
}

fn stored(emulator: &Emulator) -> Value {
    emulator.map("front").expect("the map exists")
}

/// The first label of each host in `front`, sorted.
fn hosts(emulator: &Emulator) -> Vec<String> {
    let map = stored(emulator);
    let hosts = items(&map["hostRules"]).iter().flat_map(|rule| items(&rule["hosts"]));
    let mut labels: Vec<_> = hosts.map(|host| host.as_str().unwrap().replace(".example.com", "")).collect();
    labels.sort();
    labels
}

/// Pulumi's preview reads nothing unless it is refreshed first.
fn refreshed_plan(stack: &Stack) -> engines::Plan {
    if stack.engine() == Engine::Pulumi {
        stack.refresh();
    }
    stack.plan()
}
