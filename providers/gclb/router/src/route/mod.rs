//! A map compiled for routing: host, then path or route rules, then the target's action.

pub(crate) mod condition;
mod explain;
pub(crate) mod hosts;
mod map_tests;
pub(crate) mod matcher;
mod outcome;
mod route_index;
pub(crate) mod target;

use std::collections::HashMap;

use serde_json::Value;

use crate::node::Node;
use crate::shape::{self, DEFAULT_TARGET};
use crate::{Guess, Problem, Reference, Request};
use condition::Probe;
use hosts::{HostEntry, Hosts};
use matcher::{Choice, Matcher};
use target::Target;

pub use map_tests::{TestFailure, TestResult};
pub use outcome::{Backend, Destination, Outcome, Rule};

/// Answers requests as a global external Application Load Balancer would with this map.
pub struct Router<'m> {
    map: &'m Value,
    project: Option<String>,
    default: Target<'m>,
    pub(crate) hosts: Hosts<'m>,
    pub(crate) matchers: Vec<Matcher<'m>>,
}

impl<'m> Router<'m> {
    /// Indexes a map. `project` completes links that lack one; it defaults to that of `selfLink`.
    ///
    /// This fails only if the map has no meaning, as when a host names a missing matcher.
    /// [`validate`](crate::validate) finds everything else that the API would refuse.
    pub fn new(map: &'m Value, project: Option<&str>) -> Result<Self, Problem> {
        let root = Node::root(map);
        if let Some(problem) = shape::check(&root).into_iter().next() {
            return Err(problem);
        }
        let default = Target::new(&root, &DEFAULT_TARGET)?;
        let mut matchers = Vec::new();
        let mut positions = HashMap::new();
        for node in root.items("pathMatchers") {
            let name = node.get("name");
            if positions.insert(name.text(), matchers.len()).is_some() {
                return Err(name.problem(DUPLICATE_MATCHER));
            }
            matchers.push(Matcher::new(&node)?);
        }
        let mut hosts = Vec::new();
        for rule in root.items("hostRules") {
            let name = rule.get("pathMatcher");
            let matcher = *positions.get(name.text()).ok_or_else(|| name.problem(MISSING_MATCHER))?;
            hosts.extend(rule.items("hosts").map(|host| HostEntry { pattern: host.text(), matcher }));
        }
        Ok(Self { map, project: project_of(&root, project), default, hosts: Hosts::new(hosts), matchers })
    }

    /// Finds where a request goes.
    pub fn route<'a>(&'a self, request: &'a Request) -> Outcome<'a> {
        let probe = Probe::new(request);
        let mut guesses = Vec::new();
        let (host, choice) = self.choose(&probe, &mut guesses);
        let url = choice.target.url(&probe, choice.matched, &mut guesses);
        guesses.sort_unstable();
        guesses.dedup();
        Outcome {
            destination: &choice.target.destination,
            url,
            host: host.map(|host| host.pattern),
            rule: choice.rule,
            guesses,
            request,
            matcher: host.map(|host| &self.matchers[host.matcher]),
        }
    }

    pub(crate) fn choose(
        &self,
        probe: &Probe,
        guesses: &mut Vec<Guess>,
    ) -> (Option<HostEntry<'m>>, Choice<'_>) {
        let host = self.hosts.find(&probe.request.host, guesses);
        let choice = match host {
            Some(host) => self.matchers[host.matcher].choose(probe, guesses),
            None => Choice::default_of(Rule::MapDefault, &self.default),
        };
        (host, choice)
    }
}

pub(crate) const DUPLICATE_MATCHER: &str = "another path matcher has this name";
pub(crate) const MISSING_MATCHER: &str = "the map has no path matcher of this name";

/// The project that the map's short links belong to.
pub(crate) fn project_of(map: &Node, given: Option<&str>) -> Option<String> {
    let own = || Reference::parse(map.get("selfLink").text()).ok()?.project;
    given.map(str::to_owned).or_else(own)
}
