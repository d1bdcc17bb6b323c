//! What the derives tell the runtime.

use sutler::descriptor::{Equivalence, FunctionKind, ListRule, Name, Receiver, Type};
use sutler::{Component, Function, HasMethods, Object, Resource, Typed, Value};

use crate::json;
use crate::model::*;

fn described(rust: &str) -> &'static Value {
    &Site::descriptor().referenced(rust).unwrap().description
}

#[test]
fn a_type_keeps_its_keys_where_a_schema_has_them() {
    let expected = r#"{
        "rust": "Site", "name": "Site", "token": "web:sites:Site", "patch": {"isOverlay": false},
        "schema": {
            "description": "A web site.\n\n  Indented \"text\".",
            "aliases": [{"type": "web:index:Site"}, {"type": "web:old:Site"}],
            "language": {"sutler": {
                "terraformName": "web_site", "stateVersion": 2, "timeout": "1h30m", "movedFrom": ["old_site"],
                "exactlyOneOf": [["home", "password"], ["home", "port"]]
            }}
        }
    }"#;
    assert_eq!(Site::descriptor().description, json(expected));
}

#[test]
fn a_field_keeps_its_keys_where_a_schema_has_them() {
    let name = r#"{"rust": "site_name", "name": "siteName", "schema": {
        "description": "Its name.", "replaceOnChanges": true,
        "language": {"sutler": {"pattern": "^[a-z]+$", "minLength": 1, "maxLength": 63, "equivalence": {"function": "stripDot"}}}
    }}"#;
    let rules = r#"{"rust": "rules", "name": "rules", "schema": {
        "language": {"sutler": {"key": ["type", "weight"], "shared": true, "block": true, "maxItems": 10}}
    }}"#;
    let home = r#"{"rust": "home", "name": "HOME", "schema": {
        "defaultInfo": {"environment": ["SITE_HOME", "HOME"]},
        "language": {"sutler": {"entryOf": "rules.type", "requiredWith": ["port"]}}
    }}"#;
    assert_eq!(*described("site_name"), json(name));
    assert_eq!(*described("rules"), json(rules));
    assert_eq!(*described("home"), json(home));
    assert_eq!(described("password").get("output").as_str(), Some("never"));
    assert_eq!(*described("port").get("output_schema"), json(r#"{"secret": true}"#));
}

#[test]
fn fields_have_their_types_and_rules() {
    let [name, rules, home, _, port, groups] = Site::descriptor().fields.as_slice() else {
        panic!("six fields")
    };
    assert!(name.is_required() && name.replace && !home.is_required());
    assert!(
        matches!(name.equivalence, Equivalence::Function(function) if function("a.", &Value::Null) == "a")
    );
    assert!(matches!(home.equivalence, Equivalence::Exact));
    assert!(matches!(port.ty, Type::Union(_)) && port.computed);
    assert!(matches!(&groups.list, ListRule::Grouped(members) if members == "paths") && groups.optional);
    assert!(std::ptr::eq(rules.ty.innermost().as_object().unwrap(), Rule::descriptor()));
}

#[test]
fn number_literals_keep_every_digit() {
    let rule = Rule::descriptor();
    assert_eq!(rule.field("weight").unwrap().default.to_json(), "18446744073709551615");
    assert_eq!(rule.field("weight").unwrap().addition("minimum").to_json(), "16");
    assert_eq!(rule.field("ratio").unwrap().default.to_json(), "-0.1000000000000000000000001");
    assert_eq!(rule.field("ratio").unwrap().addition("maximum").to_json(), "1");
}

#[test]
fn members_know_their_names_and_kinds() {
    assert_eq!(
        Site::NAME,
        Name { short: "Site", token: Some("web:sites:Site"), terraform: Some("web_site") }
    );
    assert_eq!(Blog::NAME, Name { short: "Weblog", token: None, terraform: None });
    assert_eq!(Blog::RECEIVER, Receiver::Component(Blog::NAME));
    assert_eq!(<Site as Resource>::Query::descriptor().name, "Filter");
    assert_eq!(<Blog as Component>::Outputs::descriptor().name, "SiteOutputs");
    assert_eq!((GetSites::NAME.short, GetSites::KIND), ("getSites", FunctionKind::Lookup));
    assert_eq!((Slugify::KIND, Token::KIND), (FunctionKind::Pure, FunctionKind::Ephemeral));
    assert_eq!(FlushAll::KIND, FunctionKind::Method(Receiver::Resource(Site::NAME)));
    assert_eq!(Ping::KIND, FunctionKind::Method(Receiver::Provider));
    assert!(matches!(<GetSites as Function>::Outputs::ty(), Type::Map(_)));
    assert!(<Ping as Function>::Outputs::descriptor().fields.is_empty());
}

#[test]
fn enums_list_their_values() {
    let (Type::Enum(tier), Type::Enum(scale)) = (Tier::ty(), Scale::ty()) else { panic!("enums") };
    let expected = r#"[
        {"rust": "Fast", "name": "Fast", "schema": {"description": "The quick one."}},
        {"rust": "Slow", "name": "Slow", "schema": {"value": "slow-lane", "name": "SlowLane", "deprecationMessage": "Use Fast."}}
    ]"#;
    assert_eq!(*tier.get().description.get("values"), json(expected));
    assert_eq!(scale.get().values, json("[-1, 0.5]").items());
    assert!(matches!((tier.get().base, scale.get().base), (Type::String, Type::Number)));
}

#[test]
fn unions_list_their_variants() {
    let (Type::Union(pet), Type::Union(port)) = (Pet::ty(), Port::ty()) else { panic!("unions") };
    assert_eq!(pet.get().discriminator.as_deref(), Some("kind"));
    assert_eq!(pet.get().variants[0].tags, ["cat", "kitten"]);
    assert_eq!(pet.get().variants[1].tags, ["dog"]);
    assert_eq!(port.get().variants[1].name, "named");
    assert!(matches!(port.get().variants[0].ty, Type::Integer));
}

#[test]
fn a_repeated_key_adds_its_groups() {
    #[derive(Object)]
    #[resource(at_most_one_of(a, b), at_most_one_of((c, d), (a, d)))]
    struct Grouped {
        a: Option<bool>,
        b: Option<bool>,
        c: Option<bool>,
        d: Option<bool>,
    }
    assert_eq!(Grouped::descriptor().at_most_one_of, [["a", "b"], ["c", "d"], ["a", "d"]]);
}
