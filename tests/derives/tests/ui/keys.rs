//! Keys that are unknown, misplaced, repeated or malformed.

use sutler::{Enum, Object, Resource, State};

#[derive(Resource)]
#[resource(ouputs = Outputs, secret, crate = "sutler")]
struct Misplaced {
    #[resource(replase, minLength = 1, nonsense(1, 2), timeout = "1m", crate = sutler)]
    unknown: String,
    #[resource(secret, secret)]
    #[resource(secret, "text")]
    repeated: String,
    #[resource]
    bare: String,
}

#[derive(Object)]
#[resource(crate = sutler, crate = sutler)]
struct Outputs {
    url: String,
}

#[derive(Resource)]
#[resource(outputs = "Outputs", query, exactly_one_of = "a", aliases(), state_version = -1)]
struct WrongForm {
    #[resource(secret = true, pattern, rename = 1, env(HOME), default = 'c', equivalence = "upper")]
    a: String,
    #[resource(min_items = 1.5, minimum = "1", list = "bag", required_with = "a", entry_of(a), shared)]
    b: Vec<u8>,
    #[resource(list = "keyed", members(url, other), unique_by(url, url), key(), equivalence = 1 + 1)]
    c: Vec<Outputs>,
}

#[derive(Resource)]
#[resource(token = "Site", aliases("a:b:C", "D"), terraform_name = "mySite", moved_from = "1st")]
#[resource(timeout = "1.5h", schema = "[]", at_most_one_of(a))]
struct WrongValue {
    #[resource(pattern = "(a", schema = "{'a': 1}", terraform_name = "a-b")]
    a: Option<String>,
}

#[derive(Enum)]
#[resource(external = "aws")]
enum Tier {
    #[resource(rename = "fast", value)]
    Fast,
}

/// The impls are there in spite of the errors, so this adds none.
fn url(state: State<Misplaced>, _: State<WrongForm>) -> String {
    state.outputs.url
}

#[derive(Object)]
struct TerraformWords {
    #[resource(sensitive, force_new)]
    a: String,
}

fn main() {}
