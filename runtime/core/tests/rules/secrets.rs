use sutler_core::canonical::Comparer;
use sutler_core::secrets::{Scrubber, copy_marks, mask_id, unmask_id};

use super::*;

fn slot() -> Slot {
    inputs(
        json!({
            "name": {"type": "string", "replaceOnChanges": true},
            "zone": {"type": "string", "replaceOnChanges": true},
            "order": list_of(string()),
            "rules": with(list_of(rule()), json!({"key": ["name"]})),
        }),
        json!({"properties": {"name": string(), "to": string()}}),
    )
}

fn marked(source: Json, result: Json) -> Value {
    let mut result = value(result);
    copy_marks(Comparer::new(&Value::Null), slot(), &mut result, &value(source));
    result
}

#[test]
fn a_mark_follows_its_entry_when_entries_move() {
    let source = json!({"rules": [{"name": "a", "to": {"secret": "s"}}, {"name": "b", "to": "t"}]});
    assert_eq!(
        marked(source, json!({"rules": [{"name": "b", "to": "t"}, {"name": "a", "to": "changed"}]})),
        value(json!({"rules": [{"name": "b", "to": "t"}, {"name": "a", "to": {"secret": "changed"}}]}))
    );
}

#[test]
fn a_list_is_marked_whole_when_its_secret_cannot_be_found_again() {
    assert_eq!(
        marked(json!({"order": ["a", {"secret": "s"}]}), json!({"order": ["S", "a"]})),
        value(json!({"order": {"secret": ["S", "a"]}}))
    );
}

#[test]
fn a_secret_is_scrubbed_however_it_is_escaped() {
    let secret = "pa\"ss\n/word";
    let mut scrubber = Scrubber::new();
    [secret, "ab"].into_iter().for_each(|text| scrubber.add(text));
    let text = format!("{secret} {secret:?} pa%22ss%0A%2Fword \"ab\" about");
    assert_eq!(scrubber.scrub(&text), "[secret] \"[secret]\" [secret] [secret] about");
}

#[test]
fn any_id_is_restored_from_its_masked_form() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = |most| -> String {
        (0..rng.usize(1..most))
            .map(|_| rng.choice(["a", "b", "/", "$", "{", "}", "secret:", "name", "é"]).unwrap())
            .collect()
    };
    let object = slot().ty.as_object().unwrap();
    for _ in 0..500 {
        let (name, zone) = (text(4), text(4));
        let id = [text(6), name.clone(), text(6), zone.clone()].concat();
        let inputs = value(json!({"name": {"secret": name}, "zone": {"secret": zone}}));
        let masked = mask_id(object, true, &id, &inputs);
        assert_ne!(masked, id);
        assert_eq!(unmask_id(&masked, &inputs.unmarked()), id, "{masked}");
    }
}

#[test]
fn a_secret_within_a_fixed_object_is_masked_too() {
    let place = json!({"type": "object", "additionalProperties": string(), "replaceOnChanges": true});
    let object = inputs(json!({"place": place}), json!({"type": "object"})).ty.as_object().unwrap();
    for place in [json!({"zone": {"secret": "north"}}), json!({"secret": {"zone": "north"}})] {
        let inputs = value(json!({"place": place}));
        let masked = mask_id(object, true, "zones/north/one", &inputs);
        assert_eq!(masked, "zones/${secret:place.zone}/one");
        assert_eq!(unmask_id(&masked, &inputs.unmarked()), "zones/north/one");
    }
}
