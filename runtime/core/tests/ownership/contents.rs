//! A claim may outlive its entry, so only an entry that is as it was written is removed.

use sutler_core::Value;
use sutler_core::ownership::{ConflictKind, Policy};

use super::*;

/// A host and its matcher. The host's rule is the same for every backend.
fn site(backend: &str) -> Value {
    json!({"hostRules": [{"hosts": ["h"], "to": "m"}], "matchers": [{"name": "m", "to": backend}]}).into()
}

fn stored(ownership: &Ownership) -> Ownership {
    let mut record = Value::empty_map();
    ownership.store(&mut record);
    Ownership::restore(PACKAGE.resources[0].inputs, &Value::from_json(&record.to_json()).unwrap())
}

fn writer_of(declared: &Value) -> Ownership {
    stored(&nobody().applied(declared).with_contents(declared))
}

fn withdrawn(owner: &Ownership, live: &Value) -> Value {
    owner.merge(&Value::empty_map(), live, Policy::default()).unwrap()
}

#[test]
fn an_altered_entry_is_corrected_if_declared_and_otherwise_goes_only_on_request() {
    let (owner, live, nothing) = (writer_of(&site("ours")), site("other"), Value::empty_map());
    assert_eq!(owner.merge(&site("ours"), &live, Policy::default()), Ok(site("ours")));

    let only_a_path = json!({"matchers": [{"name": "m", "pathRules": [{"paths": ["/"], "to": "x"}]}]});
    for declared in [nothing.clone(), only_a_path.into()] {
        let conflicts = owner.merge(&declared, &live, Policy::default()).unwrap_err();
        assert!(matches!(&conflicts[..], [one] if matches!(one.kind, ConflictKind::Altered { .. })));
        assert_eq!(owner.altered(&live, &Value::Null), [conflicts[0].entry.clone()]);
    }
    assert_eq!(owner.merge(&nothing, &live, Policy { release: true, ..Policy::default() }), Ok(live.clone()));
    assert_eq!(owner.merge(&nothing, &live, Policy { adopt: true, ..Policy::default() }), Ok(nothing));
}

#[test]
fn an_altered_child_keeps_its_container() {
    let with_path = |to: &str| -> Value {
        json!({"matchers": [{"name": "m", "to": "x", "pathRules": [{"paths": ["/"], "to": to}]}]}).into()
    };
    let refused =
        writer_of(&with_path("ours")).merge(&Value::empty_map(), &with_path("other"), Policy::default());
    assert_eq!(refused.unwrap_err()[0].entry.to_string(), r#"matchers["m"].pathRules["/"]"#);
}

#[test]
fn a_refresh_does_not_bless_another_content() {
    let owner = writer_of(&site("ours")).confirmed(&site("other")).with_contents(&site("other"));
    assert_eq!(owner.altered(&site("other"), &Value::Null).len(), 1);
}

#[test]
fn what_others_add_and_an_api_loses_alters_nothing() {
    let map = |note: &str, share: &str, methods: &str| {
        let rule = format!(r#"{{"priority": 1, "share": {share}, "methods": {methods}}}"#);
        let matcher = format!(r#"{{"name": "m", "to": "x", "note": {note}, "routeRules": [{rule}]}}"#);
        Value::from_json(&format!(r#"{{"matchers": [{matcher}]}}"#)).unwrap()
    };
    let declared = map("null", "0.33333333333333333333333333", r#"["PUT", "GET", "PUT"]"#);
    let live = map(r#""theirs""#, "0.3333333333333333", r#"["GET", "PUT"]"#);
    assert_eq!(withdrawn(&writer_of(&declared), &live), Value::empty_map());
}

#[test]
fn entries_that_went_together_are_ours_only_if_all_are_as_they_were() {
    let (owner, nothing) = (writer_of(&site("ours")), Value::empty_map());
    let (after_failed_removal, after_refresh) =
        (owner.in_doubt(&site("ours"), &nothing), owner.confirmed(&nothing));
    for owner in [stored(&after_failed_removal), stored(&after_refresh)] {
        assert_eq!(withdrawn(&owner, &site("ours")), nothing);
        assert_eq!(withdrawn(&owner, &site("theirs")), site("theirs"));
        assert_eq!(owner.disputed(&site("theirs"), &Value::Null).len(), 2);
        assert!(owner.merge(&site("ours"), &site("theirs"), Policy::default()).is_err());
    }
}

#[test]
fn nothing_stored_shows_a_secret_or_depends_on_one_that_is_no_key() {
    let record = |password: &str| {
        let matcher = json!({"name": "m", "routeRules": [{"priority": 1, "password": password}]});
        let declared = Value::from(json!({"keys": ["s3cr3t"], "matchers": [matcher]}));
        let mut record = Value::empty_map();
        let owner = writer_of(&declared).in_doubt(&declared, &declared);
        owner.in_doubt(&declared, &Value::empty_map()).store(&mut record);
        record.to_json()
    };
    assert!(!record("s3cr3t").contains("s3cr3t"));
    assert_eq!(record("s3cr3t"), record("another"));
}

#[test]
fn a_key_that_is_the_sign_for_contents_is_stored_like_any_other() {
    let with_host = |to: &str| -> Value {
        json!({"hostRules": [{"hosts": ["="], "to": to}], "matchers": [{"name": "=", "to": to}]}).into()
    };
    let owner = writer_of(&with_host("ours"));
    assert_eq!(withdrawn(&owner, &with_host("ours")), Value::empty_map());
    assert_eq!(owner.altered(&with_host("other"), &Value::Null).len(), 2);
}

/// As version 0.1.0 stored a create of `site("ours")` whose outcome was unknown.
const IN_DOUBT: &str = r#"{
  "doubtful": {
    "hostRules": {
      "h": {
        "=": {
          "4e369adb83650dcc4726843868fe9c8d313a6a390fc78159582c2db7f551a485": {}
        }
      }
    },
    "matchers": {
      "m": {
        "*": {},
        "=": {
          "8e26b47fc7cc3fe1772efb23177e902ac6b1fc1c742d2c68bef367dc150a4752": {}
        },
        "name": {},
        "to": {}
      }
    }
  }
}"#;

#[test]
fn whole_hashes_in_stored_state_still_tell_our_entries() {
    let owner = Ownership::restore(PACKAGE.resources[0].inputs, &Value::from_json(IN_DOUBT).unwrap());
    assert_eq!(withdrawn(&owner, &site("ours")), Value::empty_map());
    assert_eq!(withdrawn(&owner, &site("theirs")).get("matchers"), site("theirs").get("matchers"));
}
