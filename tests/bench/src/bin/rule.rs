//! Runs one of the core's rules on one long list, and prints the CPU seconds and the peak heap bytes.
//!
//! `rule check|diff|plan|merge keyed|set ENTRIES`. It is a program of its own so that counting
//! allocations slows nothing else.

use std::time::Duration;

use nix::time::ClockId;
use peak_alloc::PeakAlloc;
use serde_json::json;
use sutler_core::Value;
use sutler_core::canonical::Comparer;
use sutler_core::check::check;
use sutler_core::descriptor::{Package, ResourceType};
use sutler_core::diff::Diff;
use sutler_core::ownership::{Ownership, Policy};
use sutler_core::reconcile::reconcile;
use sutler_cty::plan::{Sources, planned};
use sutler_cty::{Codec, Document, Form};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn resource(list: &str) -> ResourceType {
    let rule = match list {
        "keyed" => json!({"key": ["name"], "shared": true}),
        "set" => json!({"list": "set", "shared": true}),
        other => panic!("there is no kind of list named {other}"),
    };
    let entry = json!({"type": "object", "required": ["name"], "properties": {
        "name": {"type": "string", "language": {"sutler": {"maxLength": 63}}},
        "weight": {"type": "integer"},
        "tags": {"type": "array", "items": {"type": "string"}},
    }});
    let items = json!({"$ref": "#/types/long:index:Entry"});
    let properties = json!({"entries": {"type": "array", "items": items, "language": {"sutler": rule}}});
    let schema = json!({
        "name": "long",
        "types": {"long:index:Entry": entry},
        "resources": {"long:index:List": {"inputProperties": properties, "properties": properties}},
    });
    let schema = Value::from_json(&schema.to_string()).expect("it is JSON");
    Package::load(&schema).expect("the schema is valid").resources[0]
}

fn inputs(numbers: impl Iterator<Item = usize>) -> Value {
    let entry = |number: usize| {
        let tags = Value::List(vec!["blue".into(), format!("zone-{}", number % 7).into()]);
        let name = format!("entry-{number}").into();
        Value::from_iter([("name", name), ("weight", (number as i64 % 100).into()), ("tags", tags)])
    };
    Value::from_iter([("entries", numbers.map(entry).collect())])
}

fn length(inputs: &Value) -> usize {
    inputs.get("entries").items().len()
}

fn cpu_time() -> Duration {
    ClockId::CLOCK_PROCESS_CPUTIME_ID.now().expect("the system has a CPU clock").into()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [rule, list, count] = &arguments[..] else { panic!("expected a rule, a kind of list and a count") };
    let (resource, count) = (resource(list), count.parse::<usize>().expect("the count is a number"));
    let (slot, form, tenth) = (resource.inputs.into(), Form::resource(&resource), count / 10);
    // A tenth of the entries go, a tenth come, and the rest change places.
    let (old, new) = (inputs(0..count), inputs((tenth..count + tenth).rev()));
    let live = inputs((0..count).chain(2 * count..2 * count + tenth));

    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let start = cpu_time();
    match rule.as_str() {
        "check" => assert_eq!(check(slot, &new, |field| &field.name), []),
        "diff" => assert_eq!(Diff::between(slot, &old, &new, true).changes().len(), 2 * tenth),
        "plan" => {
            let prior = reconcile(Comparer::new(&new), slot, &new, old);
            let inputs = planned(&form, Sources { config: &new, declared: &new, prior: &prior }, true);
            let mut codec = Codec::default();
            let wire = codec.encode(&form, Some(&Document { inputs, ..Document::default() }));
            let decoded = codec.decode(&form, &wire).expect("it decodes").expect("it is not null");
            assert_eq!(length(&decoded.inputs), count);
        }
        "merge" => {
            let ownership = Ownership::nothing(resource.inputs).applied(&old);
            let merged = ownership.merge(&new, &live, Policy::default()).expect("nothing conflicts");
            assert_eq!(length(&merged), count + tenth);
        }
        other => panic!("there is no rule named {other}"),
    }
    println!("{} {}", (cpu_time() - start).as_secs_f64(), HEAP.peak_usage() - before);
}
