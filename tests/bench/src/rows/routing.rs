//! 10,000 tests through maps at the API's limits, beside parsing each map's JSON.
//!
//! Routing includes indexing the map. The JSON includes the tests, as the API's does.

use std::hint::black_box;

use gclb_router::{Router, validate};
use serde_json::{Value, json};

use crate::measure::{interleave, timed};
use crate::report::{Metric, Report, Target};

const HOST_RULES: usize = 1000;
const TESTS: usize = 10_000;
/// Matchers filled to the limit of 1000 conditions. More would pass the limit of 1 MB.
const FULL_MATCHERS: usize = 4;

/// A kind of rule: how many fill a matcher, the rule, and a test that reaches it.
struct Style {
    name: &'static str,
    list: &'static str,
    rules: usize,
    rule: fn(usize) -> Value,
    test: fn(usize) -> Value,
}

const STYLES: [Style; 3] = [
    Style {
        name: "path rules",
        list: "pathRules",
        rules: 1000,
        rule: |n| json!({"paths": [format!("/area/{n}/*")]}),
        test: |n| json!({"path": format!("/area/{n}/item/7?page=2")}),
    },
    Style {
        name: "prefixes, templates, regexes",
        list: "routeRules",
        rules: 1000,
        rule: |n| {
            let condition = match n {
                0..5 => json!({"regexMatch": format!("/area/{n}/[a-z]+/[0-9]+")}),
                5..105 => json!({"pathTemplateMatch": format!("/area/{n}/{{kind}}/**")}),
                _ => json!({"prefixMatch": format!("/area/{n}/")}),
            };
            json!({"priority": n, "matchRules": [condition]})
        },
        test: |n| json!({"path": format!("/area/{n}/item/7?page=2")}),
    },
    Style {
        name: "headers on one prefix",
        list: "routeRules",
        rules: 500,
        rule: |n| {
            let header = json!({"headerName": "x-tenant", "exactMatch": format!("t{n}")});
            json!({"priority": n, "matchRules": [{"prefixMatch": "/", "headerMatches": [header]}]})
        },
        test: |n| json!({"path": "/", "headers": [{"name": "x-tenant", "value": format!("t{n}")}]}),
    },
];

fn with_service(mut entry: Value, number: usize) -> Value {
    entry["service"] = format!("projects/acme/global/backendServices/s{number}").into();
    entry
}

fn map(style: &Style) -> Value {
    let default = "projects/acme/global/backendServices/default";
    let host_rule = |n| json!({"hosts": [format!("h{n}.example.com"), format!("*.h{n}.example.com")], "pathMatcher": format!("m{n}")});
    let matcher = |n| {
        let count = if n < FULL_MATCHERS { style.rules } else { 1 };
        let rules: Value = (0..count).map(|rule| with_service((style.rule)(rule), rule)).collect();
        json!({"name": format!("m{n}"), "defaultService": default, style.list: rules})
    };
    let test = |n: usize| {
        let rule = n * 7 % style.rules;
        let mut test = with_service((style.test)(rule), rule);
        test["host"] = format!("{}h{}.example.com", ["", "", "www."][n % 3], n % FULL_MATCHERS).into();
        test
    };
    json!({
        "defaultService": default,
        "hostRules": (0..HOST_RULES).map(host_rule).collect::<Value>(),
        "pathMatchers": (0..HOST_RULES).map(matcher).collect::<Value>(),
        "tests": (0..TESTS).map(test).collect::<Value>(),
    })
}

/// A map at the limits, whose tests pass.
pub fn largest_map() -> Value {
    map(&STYLES[0])
}

pub fn run(report: &mut Report) {
    report.table("Routing 10,000 tests", "Routing", "Parsing the JSON");
    for style in &STYLES {
        let map = map(style);
        assert!(validate(&map, None).iter().all(|problem| !problem.certain), "the map is within the limits");
        let text = map.to_string();
        let route = || assert_eq!(Router::new(&map, None).expect("the map is valid").run_tests(), []);
        let parse = || serde_json::from_str::<Value>(black_box(&text)).expect("the JSON is valid");
        let costs =
            interleave(report.rounds(21), |turn| if turn == 0 { timed(route).1 } else { timed(parse).1 });
        report.compare(style.name, Metric::Wall, costs, Target::Within(10.0));
    }
}
