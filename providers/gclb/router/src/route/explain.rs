//! Puts a request's way through the map into words.

use super::condition::{MatchRule, PathCondition, Probe, ValueCondition, ValueTest};
use super::matcher::Matcher;
use crate::{Outcome, Rule};

/// The misses listed one by one; a matcher can have a thousand.
const LISTED_MISSES: usize = 20;

impl Outcome<'_> {
    /// The way through the map, one sentence a step. It is worked out only when asked for.
    pub fn steps(&self) -> Vec<String> {
        let host = &self.request.host;
        let Some((pattern, matcher)) = self.host.zip(self.matcher) else {
            return vec![format!("No host rule matches {host:?}, so the map's default applies.")];
        };
        let probe = Probe::new(self.request);
        let mut steps =
            vec![format!("Host {host:?} matches {pattern:?}, which leads to matcher {:?}.", matcher.name)];
        steps.extend(route_steps(matcher, &probe));
        let path = probe.path;
        match self.rule {
            Rule::Path { path: pattern, .. } if pattern.ends_with('*') => {
                steps.push(format!("The longest prefix that covers {path:?} is {pattern:?}."));
            }
            Rule::Path { .. } => steps.push(format!("A path rule lists {path:?} exactly.")),
            Rule::MatcherDefault { .. } => {
                steps.push(format!("No rule matches {path:?}, so the matcher's default applies."));
            }
            _ => {}
        }
        steps
    }
}

fn route_steps(matcher: &Matcher, probe: &Probe) -> Vec<String> {
    let mut steps = Vec::new();
    let mut found = None;
    for route in &matcher.routes {
        let priority = route.priority;
        let (met, unmet): (Vec<_>, Vec<_>) =
            describe(&route.conditions, probe).partition(|(holds, _)| *holds);
        if unmet.is_empty() {
            found = Some(format!("Route rule {priority} matches: {}.", join(met)));
            break;
        }
        steps.push(format!("Route rule {priority} is passed over: it requires that {}.", join(unmet)));
    }
    if steps.len() > LISTED_MISSES {
        let more = steps.len() - LISTED_MISSES;
        steps.truncate(LISTED_MISSES);
        steps.push(format!("Further match rules passed over: {more}."));
    }
    steps.extend(found);
    steps
}

fn join(conditions: Vec<(bool, String)>) -> String {
    conditions.into_iter().map(|(_, words)| words).collect::<Vec<_>>().join(" and ")
}

/// Each condition in words, with whether it holds.
fn describe(rule: &MatchRule, probe: &Probe) -> impl Iterator<Item = (bool, String)> {
    let case = if rule.ignore_case { " in any case" } else { "" };
    let path = match &rule.path {
        PathCondition::Prefix(prefix) => format!("the path starts with {prefix:?}{case}"),
        PathCondition::Full(path) => format!("the path is {path:?}{case}"),
        PathCondition::Regex(pattern) => format!("the path matches the regex {:?}", pattern.source),
        PathCondition::Template(template) => {
            format!("the path fits the template {:?}", template.source)
        }
    };
    let headers =
        rule.headers.iter().map(|header| (header.test_header(probe).holds, words("header", header)));
    let parameters = rule
        .parameters
        .iter()
        .map(|parameter| (parameter.test_parameter(probe).holds, words("query parameter", parameter)));
    std::iter::once((rule.test_path(probe.path).holds, path)).chain(headers).chain(parameters)
}

fn words(kind: &str, condition: &ValueCondition) -> String {
    let (plain, inverted, operand) = match &condition.test {
        ValueTest::Exact(text) => ("is", "is not", format!("{text:?}")),
        ValueTest::Prefix(text) => ("starts with", "does not start with", format!("{text:?}")),
        ValueTest::Suffix(text) => ("ends with", "does not end with", format!("{text:?}")),
        ValueTest::Regex(pattern) => ("matches", "does not match", format!("the regex {:?}", pattern.source)),
        ValueTest::Range(range) => {
            ("is", "is not", format!("an integer in [{}, {})", range.start, range.end))
        }
        ValueTest::Present(true) => ("is", "is not", "present".to_owned()),
        ValueTest::Present(false) => ("is not", "is", "present".to_owned()),
    };
    let verb = if condition.invert { inverted } else { plain };
    format!("{kind} {:?} {verb} {operand}", condition.name)
}
