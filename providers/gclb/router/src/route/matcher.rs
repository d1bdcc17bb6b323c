//! Chooses the rule within a path matcher.

use std::collections::HashMap;

use serde_json::Value;

use super::condition::{MatchRule, PathCondition, Probe};
use super::route_index::RouteIndex;
use super::target::{Matched, Target};
use crate::node::Node;
use crate::prefix_index::PrefixIndex;
use crate::shape::{DEFAULT_TARGET, RULE_TARGET};
use crate::{Guess, Problem, Rule};

pub(crate) const MIXED_RULES: &str = "a path matcher has pathRules or routeRules, not both";

pub(crate) struct Matcher<'m> {
    pub name: &'m str,
    default: Target<'m>,
    /// One for each path rule or route rule.
    targets: Vec<Target<'m>>,
    /// Each path as it is written, with the position of its target.
    pub paths: Vec<(&'m str, usize)>,
    exact_paths: HashMap<&'m str, usize>,
    path_prefixes: PrefixIndex<(&'m str, usize)>,
    /// Every match rule, in the order they are tried.
    pub routes: Vec<Route<'m>>,
    index: RouteIndex<'m>,
}

/// One match rule of a route rule.
pub(crate) struct Route<'m> {
    pub priority: i64,
    pub conditions: MatchRule<'m>,
    pub source: &'m Value,
    target: usize,
}

/// The rule that serves a request.
pub(crate) struct Choice<'a> {
    pub rule: Rule<'a>,
    pub target: &'a Target<'a>,
    pub matched: Matched<'a>,
}

impl<'a> Choice<'a> {
    pub fn default_of(rule: Rule<'a>, target: &'a Target<'a>) -> Self {
        Self { rule, target, matched: Matched::Nothing }
    }
}

impl<'m> Matcher<'m> {
    pub fn new(node: &Node<'m, '_>) -> Result<Self, Problem> {
        if node.get("pathRules").is_set() && node.get("routeRules").is_set() {
            return Err(node.problem(MIXED_RULES));
        }
        let mut targets = Vec::new();
        let mut paths = Vec::new();
        for rule in node.items("pathRules") {
            paths.extend(rule.items("paths").map(|path| (path.text(), targets.len())));
            targets.push(Target::new(&rule, &RULE_TARGET)?);
        }
        let mut routes = Vec::new();
        for rule in node.items("routeRules") {
            let priority = rule.get("priority").integer().unwrap_or(0);
            let route = |conditions, source| Route { priority, conditions, source, target: targets.len() };
            for item in rule.items("matchRules") {
                routes.push(route(MatchRule::new(&item)?, item.value));
            }
            if !rule.get("matchRules").is_set() {
                routes.push(route(MatchRule::everything(), &Value::Null));
            }
            targets.push(Target::new(&rule, &RULE_TARGET)?);
        }
        routes.sort_by_key(|route| route.priority);

        let mut exact_paths = HashMap::new();
        let mut prefixes = Vec::new();
        for &(path, target) in &paths {
            if let Some(prefix) = path.strip_suffix('*') {
                prefixes.push((prefix.into(), (path, target)));
            } else {
                exact_paths.entry(path).or_insert(target);
            }
        }
        Ok(Self {
            name: node.get("name").text(),
            default: Target::new(node, &DEFAULT_TARGET)?,
            targets,
            paths,
            exact_paths,
            path_prefixes: PrefixIndex::new(prefixes),
            index: RouteIndex::new(routes.iter().map(|route| &route.conditions)),
            routes,
        })
    }

    pub fn route_rule(&self, route: &Route) -> Rule<'m> {
        Rule::Route { matcher: self.name, priority: route.priority }
    }

    pub fn choose(&self, probe: &Probe, guesses: &mut Vec<Guess>) -> Choice<'_> {
        let choice =
            if self.routes.is_empty() { self.by_path(probe.path) } else { self.by_route(probe, guesses) };
        choice.unwrap_or(Choice::default_of(Rule::MatcherDefault { matcher: self.name }, &self.default))
    }

    /// The routes whose path condition may hold for `path`, in the order they are tried.
    pub fn candidates(&self, path: &str) -> impl Iterator<Item = &Route<'m>> + use<'_, 'm> {
        self.index.for_path(path).into_iter().map(|position| &self.routes[position])
    }

    fn by_path(&self, path: &str) -> Option<Choice<'_>> {
        let (path, target, matched) = match self.exact_paths.get_key_value(path) {
            Some((&exact, &target)) => (exact, target, Matched::Prefix(exact.len())),
            None => {
                let &(pattern, target) = self.path_prefixes.matches(path.as_bytes()).next()?;
                (pattern, target, Matched::Directory(pattern.len() - 1))
            }
        };
        Some(Choice { rule: Rule::Path { matcher: self.name, path }, target: &self.targets[target], matched })
    }

    fn by_route(&self, probe: &Probe, guesses: &mut Vec<Guess>) -> Option<Choice<'_>> {
        let route = self
            .index
            .for_request(probe)
            .into_iter()
            .map(|position| &self.routes[position])
            .find(|route| route.conditions.holds(probe, guesses))?;
        let matched = match &route.conditions.path {
            PathCondition::Prefix("") => Matched::Nothing,
            PathCondition::Prefix(text) | PathCondition::Full(text) => Matched::Prefix(text.len()),
            PathCondition::Regex(_) => Matched::Regex,
            PathCondition::Template(template) => Matched::Template(template),
        };
        let rule = self.route_rule(route);
        Some(Choice { rule, target: &self.targets[route.target], matched })
    }
}
