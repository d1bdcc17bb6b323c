//! Makes up requests that a rule is likely to match. The caller routes them to be sure.

use std::collections::BTreeMap;

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::Request;
use crate::pattern::structure;
use crate::route::condition::{MatchRule, PathCondition, ValueCondition, ValueTest};
use crate::route::matcher::Matcher;

/// Stand-ins for a wildcard. The second serves when a narrower rule has taken the first.
const FILLERS: [&str; 2] = ["example", "example-2"];
const LONGEST_EXAMPLE: usize = 1024;

pub(super) fn hosts(pattern: &str) -> impl Iterator<Item = String> {
    FILLERS.into_iter().map(|filler| pattern.replacen('*', filler, 1))
}

/// Requests for the matcher's default and for each of its rules.
pub(super) fn requests<'a>(host: &'a str, matcher: &'a Matcher) -> impl Iterator<Item = Request> + 'a {
    let patterns = ["/", "/*"].into_iter().chain(matcher.paths.iter().map(|(path, _)| *path));
    let by_path = patterns.flat_map(move |pattern| {
        let count = if pattern.ends_with('*') { FILLERS.len() } else { 1 };
        FILLERS[..count].iter().map(move |filler| Request::new(host, pattern.replacen('*', filler, 1)))
    });
    let by_route = matcher.routes.iter().flat_map(move |route| {
        let paths = route_paths(&route.conditions).into_iter();
        paths.map(move |path| request(host, &path, &[&route.conditions]))
    });
    by_path.chain(by_route)
}

pub(super) fn route_paths(rule: &MatchRule) -> Vec<String> {
    match &rule.path {
        PathCondition::Prefix(prefix) => {
            let prefix = if prefix.is_empty() { "/" } else { prefix };
            vec![prefix.to_owned(), format!("{prefix}{}", FILLERS[0])]
        }
        PathCondition::Full(path) => vec![(*path).to_owned()],
        PathCondition::Template(template) => FILLERS.map(|filler| template.example(filler)).into(),
        PathCondition::Regex(pattern) => {
            let path = matching_text(pattern.source);
            vec![if path.starts_with('/') { path } else { format!("/{path}") }]
        }
    }
}

/// A request for `path` with the headers and query parameters that all of `rules` ask for.
pub(super) fn request(host: &str, path: &str, rules: &[&MatchRule]) -> Request {
    let mut request = Request::new(host, path);
    // The host is fixed by the way to the matcher.
    let names_host =
        |header: &ValueCondition| header.name == ":authority" || header.name.eq_ignore_ascii_case("host");
    request.headers =
        values(rules.iter().flat_map(|rule| &rule.headers).filter(|header| !names_host(header)));
    for (index, (name, value)) in values(rules.iter().flat_map(|rule| &rule.parameters)).iter().enumerate() {
        request.path.extend([if index == 0 { "?" } else { "&" }, name, "=", value]);
    }
    request
}

/// For each name, a value that meets all of its conditions. Names without one are left out.
fn values<'a>(conditions: impl Iterator<Item = &'a ValueCondition<'a>>) -> Vec<(String, String)> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for condition in conditions {
        by_name.entry(condition.name).or_default().push(condition);
    }
    let choose = |(name, conditions): (&str, Vec<&ValueCondition>)| {
        let fits = |value: &String| {
            conditions.iter().all(|condition| condition.test.test(value).holds != condition.invert)
        };
        let value = conditions.iter().map(|condition| value_for(condition)).find(fits)?;
        Some((name.to_owned(), value))
    };
    by_name.into_iter().filter_map(choose).collect()
}

fn value_for(condition: &ValueCondition) -> String {
    match &condition.test {
        _ if condition.invert => FILLERS[0].to_owned(),
        ValueTest::Exact(text) | ValueTest::Prefix(text) | ValueTest::Suffix(text) => (*text).to_owned(),
        ValueTest::Regex(pattern) => matching_text(pattern.source),
        ValueTest::Range(range) => range.start.to_string(),
        ValueTest::Present(_) => FILLERS[0].to_owned(),
    }
}

/// A short text that a regular expression matches.
fn matching_text(regex: &str) -> String {
    let mut text = Vec::new();
    if let Some(hir) = structure(regex) {
        push_match(&hir, &mut text);
    }
    String::from_utf8_lossy(&text).into_owned()
}

fn push_match(hir: &Hir, text: &mut Vec<u8>) {
    match hir.kind() {
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(Class::Bytes(class)) => {
            let mut readable = (b'a'..=b'z').chain(b'0'..=b'9').chain(b'!'..=b'~');
            text.extend(
                readable.find(|byte| class.iter().any(|range| (range.start()..=range.end()).contains(byte))),
            );
        }
        HirKind::Class(Class::Unicode(class)) => {
            text.extend(class.iter().take(1).flat_map(|range| range.start().to_string().into_bytes()));
        }
        HirKind::Repetition(repetition) => {
            let start = text.len();
            push_match(&repetition.sub, text);
            let once = text.split_off(start);
            let length = once.len().saturating_mul(repetition.min as usize);
            text.extend(once.iter().cycle().take(length.min(LONGEST_EXAMPLE)));
        }
        HirKind::Capture(capture) => push_match(&capture.sub, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| push_match(part, text)),
        HirKind::Alternation(choices) => push_match(&choices[0], text),
        HirKind::Empty | HirKind::Look(_) => {}
    }
}
