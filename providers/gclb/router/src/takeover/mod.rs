//! Finds traffic that a change takes from other owners.

mod example;

use std::collections::{HashMap, HashSet};
use std::fmt;

use crate::route::condition::Probe;
use crate::route::hosts::HostEntry;
use crate::route::matcher::{Matcher, Route};
use crate::{Request, Router, Rule};

/// How many rules of the other side each rule's conditions are combined with.
const COMBINATIONS: usize = 4;

/// A request that someone else's rule served, and that a changed rule now takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Takeover<'m> {
    /// The example.
    pub request: Request,
    /// The other owner's rule.
    pub from: Rule<'m>,
    /// The new or changed rule.
    pub to: Rule<'m>,
}

impl fmt::Display for Takeover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} takes traffic from {}, for example {}", self.to, self.from, self.request)
    }
}

/// Finds requests that move from a rule of `before` for which `is_foreign` holds to a rule that is
/// new or changed in `after`, with one example for each such pair.
///
/// Each example has been routed through both maps, so none is false. The search tries a few
/// requests for each rule, and can miss an overlap of two patterns, such as `/*/a` and `/b/*`.
/// The map's default is nobody's traffic: every new host takes some from it.
pub fn takeovers<'m>(
    before: &'m Router,
    after: &'m Router,
    is_foreign: impl Fn(Rule) -> bool,
) -> Vec<Takeover<'m>> {
    let mut search =
        Search { before, after, is_foreign: &is_foreign, seen: HashSet::new(), found: Vec::new() };
    let mut compared = HashSet::new();
    let mut foreign_requests = HashMap::new();
    for entry in &after.hosts.entries {
        let Some((host, old_entry)) = search.example_host(entry) else { continue };
        let (old, new) = (&before.matchers[old_entry.matcher], &after.matchers[entry.matcher]);
        if old.name == new.name {
            if compared.insert(new.name) {
                search.compare_matchers(&host, old, new);
            }
        } else if let Some((request, rule)) =
            foreign_requests.entry(old.name).or_insert_with(|| search.foreign_request(old))
        {
            search.record(Request { host, ..request.clone() }, *rule, Rule::Host(entry.pattern));
        } else if is_foreign(Rule::Host(old_entry.pattern)) {
            search.record(Request::new(host, "/"), Rule::Host(old_entry.pattern), Rule::Host(entry.pattern));
        }
    }
    search.found
}

struct Search<'m, 'f> {
    before: &'m Router<'m>,
    after: &'m Router<'m>,
    is_foreign: &'f dyn Fn(Rule) -> bool,
    seen: HashSet<(Rule<'m>, Rule<'m>)>,
    found: Vec<Takeover<'m>>,
}

impl<'m> Search<'m, '_> {
    /// A host that `entry` serves now, with the entry that served it before.
    fn example_host(&self, entry: &HostEntry) -> Option<(String, HostEntry<'m>)> {
        let reaches_entry = |host: &String| {
            let found = self.after.hosts.find(host, &mut Vec::new());
            found.is_some_and(|found| found.pattern == entry.pattern)
        };
        let host = example::hosts(entry.pattern).find(reaches_entry)?;
        let old = self.before.hosts.find(&host, &mut Vec::new())?;
        Some((host, old))
    }

    /// A request that another owner's rule in `matcher` serves, on any host that leads there.
    fn foreign_request(&self, matcher: &'m Matcher) -> Option<(Request, Rule<'m>)> {
        example::requests("", matcher).find_map(|request| {
            let rule = matcher.choose(&Probe::new(&request), &mut Vec::new()).rule;
            (self.is_foreign)(rule).then_some((request, rule))
        })
    }

    fn compare_matchers(&mut self, host: &str, old: &'m Matcher, new: &'m Matcher) {
        let changed = changed_rules(old, new);
        if changed.is_empty() {
            return;
        }
        let is_foreign = self.is_foreign;
        let ours = |route: &Route| changed.contains(&new.route_rule(route));
        let theirs = |route: &Route| is_foreign(old.route_rule(route));
        let requests = example::requests(host, new)
            .chain(example::requests(host, old))
            .chain(combined(host, (new, &ours), (old, &theirs)))
            .chain(combined(host, (old, &theirs), (new, &ours)));
        for request in requests {
            let probe = Probe::new(&request);
            let to = self.after.choose(&probe, &mut Vec::new()).1.rule;
            if changed.contains(&to) {
                let from = self.before.choose(&probe, &mut Vec::new()).1.rule;
                if from != to && is_foreign(from) {
                    self.record(request, from, to);
                }
            }
        }
    }

    fn record(&mut self, request: Request, from: Rule<'m>, to: Rule<'m>) {
        if self.seen.insert((from, to)) {
            self.found.push(Takeover { request, from, to });
        }
    }
}

/// The rules of `new` that may match what they did not match in `old`.
fn changed_rules<'m>(old: &Matcher, new: &Matcher<'m>) -> HashSet<Rule<'m>> {
    let old_paths: HashSet<&str> = old.paths.iter().map(|(path, _)| *path).collect();
    let old_routes: HashSet<_> = old.routes.iter().map(|route| (route.priority, route.source)).collect();
    let paths = new.paths.iter().filter(|(path, _)| !old_paths.contains(path));
    let routes = new.routes.iter().filter(|route| !old_routes.contains(&(route.priority, route.source)));
    paths
        .map(|(path, _)| Rule::Path { matcher: new.name, path })
        .chain(routes.map(|route| new.route_rule(route)))
        .collect()
}

/// Some of a matcher's routes.
type Selection<'a> = (&'a Matcher<'a>, &'a dyn Fn(&Route) -> bool);

/// Requests for a path of a route of `first`, with the headers and query that both it and a route
/// of `second` ask for. These find a rule on a header that cuts across a rule on a path.
fn combined(host: &str, first: Selection, second: Selection) -> Vec<Request> {
    let mut requests = Vec::new();
    for route in first.0.routes.iter().filter(|route| first.1(route)) {
        for path in example::route_paths(&route.conditions) {
            let others = second
                .0
                .candidates(&path)
                .filter(|other| second.1(other) && other.conditions.test_path(&path).holds);
            for other in others.take(COMBINATIONS) {
                requests.push(example::request(host, &path, &[&route.conditions, &other.conditions]));
            }
        }
    }
    requests
}
