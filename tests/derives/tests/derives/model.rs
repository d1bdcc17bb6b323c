//! Types that between them use every derive and every form of key.

// A boxed list is here on purpose.
#![allow(clippy::box_collection)]

use std::collections::{BTreeMap, HashMap};

use sutler::{Component, Enum, Function, Number, Object, Output, Resource, Union, Value};

pub fn strip_dot(text: &str, _: &Value) -> String {
    text.trim_end_matches('.').to_owned()
}

/// A web site.
///
///   Indented "text".
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(outputs = SiteOutputs, query = Filter, token = "web:sites:Site", terraform_name = "web_site")]
#[resource(
    aliases("web:index:Site", "web:old:Site"),
    state_version = 2,
    timeout = "1h30m",
    moved_from = "old_site"
)]
#[resource(exactly_one_of((home, password), (home, port)), schema = r#"{"isOverlay": false}"#)]
pub struct Site {
    /// Its name.
    #[resource(replace, pattern = "^[a-z]+$", min_length = 1, max_length = 63, equivalence = self::strip_dot)]
    pub site_name: String,
    /// For Rust only.
    #[resource(description = "", key(r#type, weight), shared, block, max_items = 10)]
    pub rules: Vec<Rule>,
    #[resource(rename = "HOME", entry_of(rules.type), required_with(port), env("SITE_HOME", "HOME"))]
    pub home: Option<String>,
    #[resource(write_only, output = "never")]
    pub password: Option<String>,
    #[resource(computed, output_schema = r#"{"secret": true}"#)]
    pub port: Option<Port>,
    #[resource(members(paths), terraform_name = "group")]
    pub groups: Option<Box<Vec<Rule>>>,
}

#[derive(Object, Clone, Debug, PartialEq)]
pub struct SiteOutputs {
    #[resource(stable)]
    pub url: String,
}

#[derive(Object, Clone, Debug, PartialEq)]
pub struct Filter;

#[derive(Object, Clone, Debug, PartialEq)]
pub struct Rule {
    #[resource(equivalence = "case")]
    pub r#type: String,
    #[resource(default = 18_446_744_073_709_551_615, minimum = 0x10)]
    pub weight: u64,
    #[resource(default = -0.100_000_000_000_000_000_000_000_1, maximum = 1.)]
    pub ratio: Number,
    #[resource(default = "Fast")]
    pub tier: Tier,
    #[resource(list = "set")]
    pub paths: Option<Vec<String>>,
}

#[derive(Enum, Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    /// The quick one.
    Fast,
    #[resource(value = "slow-lane", name = "SlowLane", deprecated = "Use Fast.")]
    Slow,
}

#[derive(Enum, Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    #[resource(value = -1)]
    Flip,
    #[resource(value = 0.5)]
    Half,
}

#[derive(Union, Clone, Debug, PartialEq)]
pub enum Port {
    Number(i64),
    #[resource(rename = "named")]
    Name(String),
}

#[derive(Union, Clone, Debug, PartialEq)]
#[resource(discriminator = "kind")]
pub enum Pet {
    #[resource(tags("cat", "kitten"))]
    Cat(Animal),
    #[resource(tags = "dog")]
    Dog(Animal),
}

#[derive(Object, Clone, Debug, PartialEq)]
pub struct Animal {
    pub age: u8,
}

#[derive(Union, Clone, Debug, PartialEq)]
pub enum Nested {
    Leaf(bool),
    Many(Vec<Self>),
}

#[derive(Object, Clone, Debug, PartialEq)]
pub struct Tree {
    pub signed: i64,
    pub unsigned: u64,
    pub exact: Number,
    pub double: f64,
    pub scale: Scale,
    pub tiers: HashMap<String, Tier>,
    pub port: Option<Port>,
    pub pets: Vec<Pet>,
    pub nested: Nested,
    #[resource(block)]
    pub next: Option<Box<Self>>,
    pub children: BTreeMap<String, Tree>,
}

#[derive(Component, Clone, Debug, PartialEq)]
#[resource(outputs = SiteOutputs, rename = "Weblog")]
pub struct Blog {
    #[resource(key(age))]
    pub animals: Output<Option<Vec<Animal>>>,
    pub trees: Vec<Output<Tree>>,
}

#[derive(Function)]
#[resource(outputs = BTreeMap<String, Vec<String>>, timeout = "5s")]
pub struct GetSites {}

#[derive(Function)]
#[resource(pure, outputs = String)]
pub struct Slugify;

#[derive(Function)]
#[resource(ephemeral)]
pub struct Token;

#[derive(Function)]
#[resource(method_of = Site, pure)]
pub struct FlushAll;

#[derive(Function)]
#[resource(provider_method)]
pub struct Ping;
