//! Conversion between derived types and values.

use fastrand::Rng;
use sutler::{Number, Output, Typed, Value};

use crate::json;
use crate::model::*;

fn failure<T: Typed + std::fmt::Debug>(text: &str) -> (String, String) {
    let failure = T::from_value(json(text)).unwrap_err();
    (failure.path.to_string(), failure.reason)
}

#[test]
fn defaults_are_filled_and_unknown_properties_ignored() {
    let rule = Rule::from_value(json(r#"{"type": "a", "extra": 1, "tier": null}"#)).unwrap();
    assert_eq!((rule.weight, rule.tier, &rule.paths), (u64::MAX, Tier::Fast, &None));
    let written = r#"{"type": "a", "weight": 18446744073709551615, "ratio": -0.1000000000000000000000001, "tier": "Fast"}"#;
    assert_eq!(rule.into_value(), json(written));
}

#[test]
fn a_failure_names_its_place_and_cause() {
    let site = |rule| failure::<Site>(&format!(r#"{{"siteName": "a", "rules": [{{"type": "a"}}, {rule}]}}"#));
    assert_eq!(site("{}"), ("rules[1].type".into(), "a value is required".into()));
    assert_eq!(site("3"), ("rules[1]".into(), "expected an object, found a number".into()));
    assert_eq!(
        site(r#"{"type": "a", "tier": "Slow"}"#),
        ("rules[1].tier".into(), r#"expected one of "Fast", "slow-lane""#.into())
    );
    assert_eq!(failure::<Pet>(r#"{"kind": "dog", "age": 256}"#).0, "age");
    assert!(failure::<Pet>(r#"{"kind": "cow", "age": 1}"#).1.contains(r#""cat", "kitten", "dog""#));
}

#[test]
fn a_struct_without_fields_is_an_empty_object() {
    assert_eq!(Filter::from_value(json(r#"{"extra": 1}"#)), Ok(Filter));
    assert_eq!(Filter.into_value(), json("{}"));
    assert_eq!(failure::<Filter>("[]").1, "expected an object, found a list");
}

#[test]
fn any_tag_selects_a_variant_and_the_first_is_written() {
    let pet = Pet::from_value(json(r#"{"kind": "kitten", "age": 1}"#)).unwrap();
    assert_eq!(pet, Pet::Cat(Animal { age: 1 }));
    assert_eq!(pet.into_value(), json(r#"{"kind": "cat", "age": 1}"#));
}

#[test]
fn marks_do_not_hide_a_tag() {
    let dog = json(r#"{"kind": "dog", "age": 1}"#);
    let mut secret_tag = dog.clone();
    secret_tag.set("kind", Value::from("dog").secret());
    for marked in [dog.clone().secret(), Value::Derived(Box::new(dog), vec!["urn".into()]), secret_tag] {
        assert_eq!(Pet::from_value(marked), Ok(Pet::Dog(Animal { age: 1 })));
    }
}

fn several<T, C: FromIterator<T>>(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> T) -> C {
    (0..rng.usize(..=most)).map(|_| make(rng)).collect()
}

fn text(rng: &mut Rng) -> String {
    several(rng, 6, |rng| if rng.bool() { rng.char(..) } else { rng.digit(10) })
}

fn decimal(rng: &mut Rng) -> Number {
    Number::parse(&format!("{}.{}e{}", rng.i128(..), rng.u64(..), rng.i32(-400..400))).unwrap()
}

fn nested(rng: &mut Rng, depth: usize) -> Nested {
    if rng.bool() {
        Nested::Leaf(rng.bool())
    } else {
        Nested::Many(several(rng, depth, |rng| nested(rng, depth - 1)))
    }
}

fn tree(rng: &mut Rng, depth: usize) -> Tree {
    let double = f64::from_bits(rng.u64(..));
    Tree {
        signed: [i64::MIN, i64::MAX, rng.i64(..)][rng.usize(..3)],
        unsigned: [u64::MAX, (1 << 53) + 1, rng.u64(..)][rng.usize(..3)],
        exact: decimal(rng),
        double: if double.is_finite() { double } else { 0.1 },
        scale: if rng.bool() { Scale::Flip } else { Scale::Half },
        tiers: several(rng, 2, |rng| (text(rng), if rng.bool() { Tier::Fast } else { Tier::Slow })),
        port: rng.bool().then(|| if rng.bool() { Port::Number(rng.i64(..)) } else { Port::Name(text(rng)) }),
        pets: several(rng, 2, |rng| [Pet::Cat, Pet::Dog][rng.usize(..2)](Animal { age: rng.u8(..) })),
        nested: nested(rng, 5),
        next: (depth > 0 && rng.bool()).then(|| Box::new(tree(rng, depth - 1))),
        children: several(rng, depth, |rng| (text(rng), tree(rng, depth - 1))),
    }
}

#[test]
fn typed_values_survive_conversion_and_json() {
    for seed in 0..300 {
        let original = tree(&mut Rng::with_seed(seed), 2);
        let value = original.clone().into_value();
        assert_eq!(Tree::from_value(json(&value.to_json())).as_ref(), Ok(&original), "seed {seed}");
        assert_eq!(Tree::from_value(value), Ok(original), "seed {seed}");
    }
}

/// Makes a random few parts of `value`, at any depth, unknown or secret.
fn marked(rng: &mut Rng, value: Value) -> Value {
    let value = match value {
        Value::List(items) => items.into_iter().map(|item| marked(rng, item)).collect(),
        Value::Map(entries) => entries.into_iter().map(|(key, entry)| (key, marked(rng, entry))).collect(),
        leaf => leaf,
    };
    match rng.u8(..40) {
        0 => Value::Unknown,
        1 => value.secret(),
        _ => value,
    }
}

#[test]
fn outputs_keep_unknowns_and_secrets() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let original = tree(rng, 1);
        let (animals, first) =
            (marked(rng, json(r#"[{"age": 1}]"#)), marked(rng, original.clone().into_value()));
        let value: Value =
            [("animals", animals), ("trees", Value::List(vec![first.clone()]))].into_iter().collect();
        let blog = Blog::from_value(value.clone()).unwrap();

        let mut expected = if first.is_known() { original.exact.into_value() } else { Value::Unknown };
        if first.has_secret() {
            expected = expected.secret();
        }
        let exact: Output<Number> = blog.trees[0].map(|tree| tree.exact).unwrap();
        assert_eq!(exact.into_value(), expected, "seed {seed}");
        assert_eq!(blog.into_value(), value, "seed {seed}");
        seen.insert((first.is_known(), first.has_secret()));
    }
    assert_eq!(seen.len(), 4, "every mix of unknown and secret occurs");
}
