//! Our own schemas, which the build script generates.

use corpus::differences;
use serde_json::json;
use sutler::descriptor::{Equivalence, Package};
use sutler::{Object, Typed, Value};

use crate::{every, other};

include!(concat!(env!("OUT_DIR"), "/stubs.rs"));

impl every::Equivalences for Refusing {
    fn same_link(text: &str, _: &Value) -> String {
        text.trim_start_matches('/').to_owned()
    }
}

fn assert_serves(package: &Package, original: &str) {
    let found = differences(&original.parse().unwrap(), &package.checked_schema().unwrap().into());
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_construct_is_served_as_written() {
    assert_serves(provider().package(), include_str!("../../fixtures/every.json"));
    assert_serves(other::provider(|_| async { Ok(()) }).package(), include_str!("../../fixtures/other.json"));
}

#[test]
fn the_comparison_sees_a_loss() {
    let schema = |secret: bool| json!({"types": {"a:b:C": {"properties": {"d": {"type": "string", "secret": secret}}}}});
    assert_eq!(
        differences(&schema(true), &schema(false)),
        ["/types/a:b:C/properties/d/secret: true became null"]
    );
}

#[test]
fn a_served_schema_loads_again() {
    let provider = provider();
    let loaded = Package::load(&provider.package().schema()).unwrap();
    assert_eq!(loaded.resources.len(), provider.package().resources.len());
    assert_eq!(loaded.functions.len(), provider.package().functions.len());
}

#[test]
fn a_served_schema_keeps_the_order_of_parameters() {
    let parameters = |package: &Package| -> Vec<String> {
        let pad = package.functions.iter().find(|function| function.name.short == "pad").unwrap();
        sutler_cty::Form::function(pad).attributes.into_iter().map(|attribute| attribute.name).collect()
    };
    let provider = provider();
    let loaded = Package::load(&provider.package().schema()).unwrap();
    assert_eq!(parameters(provider.package()), ["text", "width", "fill_with", "tier", "result"]);
    assert_eq!(parameters(&loaded), parameters(provider.package()));
}

#[test]
fn part_of_a_package_refers_to_nothing_that_it_lacks() {
    let schema = every::package(|_| async { Ok(Refusing) }).component::<every::Stack>().package().schema();
    let resources = schema.get("resources");
    assert!(resources.get("every:index:Site").is_null());
    let site = resources.get("every:index:Stack").get("properties").get("site");
    assert_eq!(site.get("$ref").as_str(), Some("pulumi.json#/Any"));
}

#[test]
fn two_types_with_one_token_are_reported() {
    #[derive(sutler::Object)]
    struct Pool {
        size: i64,
    }
    let failures = provider().include::<Pool>().package().checked_schema().unwrap_err();
    assert!(failures[0].to_string().contains("every:index:Pool"), "{failures:?}");
}

#[test]
fn default_agrees_with_the_schema_and_unions_follow_their_tags() {
    let site = every::Site::from_value(json!({"name": "", "pet": {"kind": "dog"}}).into()).unwrap();
    let pet = Some(every::SitePet::Dog(every::pets::v1::Dog::default()));
    assert_eq!(site, every::Site { pet, ..Default::default() });
    assert_eq!((site.port, site.tier), (443, every::Tier::Free));
}

#[test]
fn the_authors_equivalence_is_called() {
    drop(provider());
    let field = every::Pool::descriptor().field("selfLink").unwrap();
    let Equivalence::Function(canonical) = field.equivalence else { panic!("{:?}", field.equivalence) };
    assert_eq!(canonical("/a", &Value::Null), "a");
}
