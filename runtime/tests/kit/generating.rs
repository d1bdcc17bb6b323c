//! Generated inputs keep every validator, and still use every field.

use std::collections::BTreeSet;

use sutler::descriptor::Link;
use sutler::testing::Generator;
use sutler::{Object, Value};
use sutler_core::check::check;

#[derive(Object)]
#[resource(exactly_one_of(arn, uuid), at_most_one_of(long, ratio))]
struct Strict {
    #[resource(pattern = r"^arn:(aws|aws-cn):[a-z0-9]+:\d{12}:[\w/.-]+$")]
    arn: Option<String>,
    #[resource(pattern = "(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]
    uuid: Option<String>,
    #[resource(pattern = "^[A-Z]+$", min_length = 40, max_length = 42)]
    long: Option<String>,
    #[resource(minimum = 0.25, maximum = 0.75, required_with(depth))]
    ratio: Option<f64>,
    #[resource(maximum = -1000)]
    depth: Option<i64>,
    #[resource(min_items = 4, max_items = 5, unique_by(port))]
    listeners: Option<Vec<Listener>>,
    #[resource(entry_of(listeners.name))]
    first: Option<String>,
    next: Option<Box<Strict>>,
}

#[derive(Object)]
struct Listener {
    #[resource(pattern = "^l-[0-9]{6}$")]
    name: String,
    #[resource(minimum = 1024, maximum = 65535)]
    port: u16,
}

#[test]
fn inputs_are_valid_varied_and_repeatable() {
    let inputs = Link::Code(Strict::descriptor);
    let (generator, mut used) = (Generator::new(inputs), BTreeSet::new());
    for seed in 0..100 {
        let case = generator.case(seed);
        assert_eq!(case, generator.case(seed));
        for edit in case.edits {
            assert_eq!(check(inputs.into(), &edit.inputs, |field| &field.name), []);
            assert_eq!(edit.planned().is_known(), edit.unknown.is_empty());
            used.extend(
                edit.inputs.entries().filter(|(_, value)| **value != Value::Null).map(|(key, _)| key.clone()),
            );
        }
    }
    assert_eq!(used.len(), Strict::descriptor().fields.len(), "{used:?}");
}

#[derive(Object)]
struct Impossible {
    #[resource(pattern = "^a{9}$", max_length = 3)]
    name: String,
}

#[test]
#[should_panic(expected = "`pin` or `generate` these: name")]
fn a_field_with_no_valid_value_is_named() {
    Generator::new(Link::Code(Impossible::descriptor)).case(0);
}
