//! Keys that cannot go together, and names that are missing or taken.

use sutler::{Enum, Function, Object, Resource, Union};

#[derive(Object)]
struct Rule {
    host: String,
    paths: Vec<String>,
}

#[derive(Object)]
struct Contradictory {
    #[resource(write_only, computed)]
    a: Option<String>,
    #[resource(write_only, default = "x")]
    b: Option<String>,
    #[resource(computed, auto_name, constant = "x")]
    c: Option<String>,
    #[resource(min_length = 2, max_length = 1, min_items = 2, max_items = 1)]
    d: Vec<String>,
    #[resource(minimum = 0.5, maximum = -1)]
    e: f64,
    #[resource(list = "keyed")]
    f: Vec<Rule>,
    #[resource(list = "set", key(host))]
    g: Vec<Rule>,
    #[resource(key(host), members(paths))]
    h: Vec<Rule>,
    #[resource(list = "atomic", shared)]
    i: Vec<Rule>,
    #[resource(shared, local, write_only, block, terraform_form = "value")]
    j: Option<Rule>,
    #[resource(default = "UPPER", pattern = "^[a-z]+$")]
    k: String,
}

#[derive(Function)]
#[resource(pure, ephemeral)]
struct PureLease;

#[derive(Function)]
#[resource(method_of = Names, provider_method, ephemeral)]
struct TwoReceivers;

#[derive(Resource)]
#[resource(exactly_one_of(host_name, hostname), at_most_one_of(other, missing))]
struct Names {
    #[resource(required_with(othre, host_name))]
    host_name: Option<String>,
    #[resource(rename = "hostName", terraform_name = "other_name")]
    other: Option<String>,
    #[resource(terraform_name = "host_name", entry_of(rules.host))]
    third: String,
    third_: String,
}

#[derive(Enum)]
enum Texts {
    First,
    #[resource(value = "First")]
    Same,
    #[resource(value = 1)]
    Mixed,
}

#[derive(Enum)]
enum Numbers {
    #[resource(value = 1)]
    One,
    #[resource(value = 1.0)]
    Same,
    Mixed,
}

#[derive(Union)]
enum Untagged {
    #[resource(tags = "rule")]
    Rule(Rule),
    #[resource(rename = "Rule")]
    Other(String),
}

#[derive(Union)]
#[resource(discriminator = "kind")]
enum Tagged {
    #[resource(tags("a", "b"))]
    First(Rule),
    #[resource(tags("b"))]
    Second(Rule),
}

fn main() {}
