//! The API's rules and limits for a map.

mod hosts;
mod regex;
mod rules;
mod target;

use std::collections::HashSet;

use serde_json::Value;

use crate::node::Node;
use crate::reference::{NAME_RULE, is_name};
use crate::route::project_of;
use crate::shape::{self, DEFAULT_TARGET};
use crate::{Problem, Reference};

const MAX_BACKENDS: usize = 2500;
const MAX_BYTES: usize = 1 << 20;

/// Checks a map against the API's rules and limits. `project` completes links that lack one.
///
/// The map's tests are run by [`Router::run_tests`](crate::Router::run_tests).
pub fn validate(map: &Value, project: Option<&str>) -> Vec<Problem> {
    let map = Node::root(map);
    let problems = shape::check(&map);
    if !problems.is_empty() {
        return problems;
    }
    let mut checker = Checker { problems, project: project_of(&map, project), ..Checker::default() };
    let name = map.get("name");
    if name.exists() && !is_name(name.text()) {
        checker.report(name.problem(NAME_RULE));
    }
    checker.target(&map, &DEFAULT_TARGET);
    checker.hosts_and_matchers(&map);
    for matcher in map.items("pathMatchers") {
        checker.matcher(&matcher);
    }
    for test in map.items("tests") {
        checker.test(&test);
    }
    checker.totals(&map);
    checker.problems
}

#[derive(Default)]
struct Checker {
    problems: Vec<Problem>,
    project: Option<String>,
    backends: HashSet<Reference>,
    regexes: usize,
}

impl Checker {
    fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    fn limit(&mut self, node: &Node, what: &str, count: usize, limit: usize) {
        if count > limit {
            self.report(node.problem(format!("{count} {what} exceed the limit of {limit}")));
        }
    }

    /// A limit that is lower on some kinds of load balancer, which the map does not name.
    fn scheme_limit(&mut self, node: &Node, what: &str, count: usize, lower: (usize, &str), highest: usize) {
        let (limit, kinds) = lower;
        if count > limit && count <= highest {
            self.report(
                node.doubt(format!("{count} {what} exceed the limit of {limit} on {kinds} load balancers")),
            );
        }
        self.limit(node, what, count, highest);
    }

    fn length(&mut self, node: &Node, limit: usize) {
        self.limit(node, "characters", node.text().chars().count(), limit);
    }

    fn at_most_one(&mut self, node: &Node, keys: &[&'static str]) {
        let set: Vec<&str> = keys.iter().copied().filter(|key| node.get(key).is_set()).collect();
        if set.len() > 1 {
            self.report(node.problem(format!("only one of {} can be set", set.join(" and "))));
        }
    }

    fn test(&mut self, test: &Node) {
        let (host, service) = (test.get("host"), test.get("service"));
        if !host.is_set() {
            self.report(host.doubt("a test needs a host"));
        }
        self.backend_link(&service);
        let code = test.get("expectedRedirectResponseCode");
        let has_code = code.integer().is_some_and(|code| code != 0);
        if has_code && service.is_set() {
            self.report(code.problem("a test expects a service or a redirect, not both"));
        }
        if !has_code && !service.is_set() && !test.get("expectedOutputUrl").is_set() {
            self.report(test.doubt("the test expects nothing: set service or expectedOutputUrl"));
        }
        for header in test.items("headers") {
            let value = header.get("value");
            if header.get("name").text().eq_ignore_ascii_case("host")
                && !value.text().eq_ignore_ascii_case(host.text())
            {
                self.report(
                    value.problem(format!("the host header must equal the test's host, {:?}", host.text())),
                );
            }
        }
    }

    fn totals(&mut self, map: &Node) {
        for (key, what) in [("hostRules", "host rules"), ("pathMatchers", "path matchers")] {
            self.scheme_limit(&map.get(key), what, map.items(key).len(), (1000, "external"), 2000);
        }
        self.scheme_limit(
            &map.get("tests"),
            "tests",
            map.items("tests").len(),
            (100, "all but classic"),
            10_000,
        );
        let matchers = map.get("pathMatchers");
        self.scheme_limit(&matchers, "regular expressions", self.regexes, (1, "global external"), usize::MAX);
        self.limit(&matchers, "distinct backends", self.backends.len(), MAX_BACKENDS);
        self.limit(map, "bytes of configuration", configuration_size(map), MAX_BYTES);

        let uses = |style| map.items("pathMatchers").any(|matcher| matcher.get(style).is_set());
        let mixes = |matcher: Node| matcher.get("pathRules").is_set() && matcher.get("routeRules").is_set();
        if uses("pathRules") && uses("routeRules") && !map.items("pathMatchers").any(mixes) {
            self.report(
                matchers.doubt("some load balancers may refuse a map that has both pathRules and routeRules"),
            );
        }
    }
}

/// A lower bound on the stored size, whose encoding is not documented: the text in the map, with
/// links counted by their last segment. Tests do not count, as 10,000 fit a map limited to 64 KB.
fn configuration_size(map: &Node) -> usize {
    fn size(value: &Value) -> usize {
        match value {
            Value::String(text) => match text.rsplit_once('/') {
                Some((collection, name)) if collection.contains("/backend") => name.len(),
                _ => text.len(),
            },
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(fields) => fields.values().map(size).sum(),
            _ => 1,
        }
    }
    size(map.value) - map.value.get("tests").map_or(0, size)
}
