//! Keys that do not suit their field's type.

use sutler::{Function, Object, Output, Resource};

#[derive(Object)]
struct Rule {
    host: String,
}

type Port = u16;

#[derive(Object)]
#[resource(exactly_one_of(a, b))]
struct Unsuitable {
    #[resource(pattern = "a", default = "a")]
    a: Option<Port>,
    #[resource(minimum = 1, block, list = "keyed", key(host), min_items = 1, computed)]
    b: String,
    #[resource(default = 0.5)]
    c: i64,
    #[resource(constant = true)]
    d: f64,
    #[resource(shared, equivalence = "case", auto_name)]
    e: Output<Vec<Rule>>,
    #[resource(unique_by(host))]
    f: Vec<String>,
    #[resource(default = 1)]
    g: bool,
    #[resource(write_only, terraform_form = "single")]
    h: bool,
}

#[derive(Object)]
struct Entries {
    #[resource(key(hots), unique_by(path))]
    a: Option<Vec<Rule>>,
    #[resource(members(host))]
    b: Vec<Rule>,
    #[resource(entry_of(b.name), equivalence = fold)]
    c: String,
}

fn fold(text: &str) -> String {
    text.to_lowercase()
}

struct Plain;

#[derive(Resource)]
#[resource(outputs = Plain)]
struct Site {
    plain: Plain,
}

#[derive(Function)]
#[resource(method_of = Rule)]
struct Flush;

fn main() {}
