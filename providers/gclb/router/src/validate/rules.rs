//! Path rules and route rules.

use std::collections::HashSet;

use super::Checker;
use super::target::MAX_PATH_LENGTH;
use crate::node::Node;
use crate::route::matcher::MIXED_RULES;
use crate::shape::{DEFAULT_TARGET, HEADER_CONDITIONS, PATH_CONDITIONS, QUERY_CONDITIONS, RULE_TARGET};
use crate::template::Template;

const MAX_RULES: usize = 1000;
const MAX_PREDICATES: usize = 1000;
const MAX_TEMPLATES: usize = 100;
const MAX_REGEXES: usize = 5;

#[derive(Default)]
struct Counts {
    predicates: usize,
    templates: usize,
}

impl Checker {
    pub(super) fn matcher(&mut self, matcher: &Node) {
        self.target(matcher, &DEFAULT_TARGET);
        if matcher.get("pathRules").is_set() && matcher.get("routeRules").is_set() {
            self.report(matcher.problem(MIXED_RULES));
        }
        let mut counts = Counts::default();
        let earlier_regexes = self.regexes;
        self.path_rules(matcher, &mut counts);
        self.route_rules(matcher, &mut counts);
        for key in ["pathRules", "routeRules"] {
            self.limit(&matcher.get(key), "rules", matcher.items(key).len(), MAX_RULES);
        }
        self.limit(matcher, "path, header and query conditions", counts.predicates, MAX_PREDICATES);
        self.limit(matcher, "path templates", counts.templates, MAX_TEMPLATES);
        self.limit(matcher, "regular expressions", self.regexes - earlier_regexes, MAX_REGEXES);
    }

    fn path_rules(&mut self, matcher: &Node, counts: &mut Counts) {
        let mut seen = HashSet::new();
        for rule in matcher.items("pathRules") {
            if !rule.get("paths").is_set() {
                self.report(rule.get("paths").doubt("a path rule needs a path"));
            }
            for path in rule.items("paths") {
                counts.predicates += 1;
                let text = path.text();
                if !text.starts_with('/') {
                    self.report(path.problem("a path starts with /"));
                } else if text.contains(['?', '#']) {
                    self.report(path.problem("a path cannot hold ? or #"));
                } else if text.strip_suffix("/*").unwrap_or(text).contains('*') {
                    self.report(path.problem("* can only end a path, after a /"));
                }
                self.length(&path, MAX_PATH_LENGTH);
                if !seen.insert(text) {
                    let name = matcher.get("name").text();
                    self.report(path.problem(format!("the path {text} is listed twice in matcher {name:?}")));
                }
            }
            self.target(&rule, &RULE_TARGET);
        }
    }

    fn route_rules(&mut self, matcher: &Node, counts: &mut Counts) {
        let mut seen = HashSet::new();
        let mut previous = 0;
        for rule in matcher.items("routeRules") {
            let field = rule.get("priority");
            let priority = field.integer().unwrap_or(0);
            if !(0..=i32::MAX.into()).contains(&priority) {
                self.report(field.problem(format!("a priority lies between 0 and {}", i32::MAX)));
            } else if !seen.insert(priority) {
                let name = matcher.get("name").text();
                self.report(
                    field.problem(format!("the priority {priority} is used twice in matcher {name:?}")),
                );
            } else if priority < previous {
                let message = format!(
                    "route rules must be listed by ascending priority, but {priority} follows {previous}"
                );
                self.report(field.problem(message));
            }
            previous = priority;
            for match_rule in rule.items("matchRules") {
                self.match_rule(&match_rule, counts);
            }
            self.target(&rule, &RULE_TARGET);
        }
    }

    fn match_rule(&mut self, rule: &Node, counts: &mut Counts) {
        self.at_most_one(rule, PATH_CONDITIONS);
        if let Some(key) = rule.choice(PATH_CONDITIONS) {
            counts.predicates += 1;
            counts.templates += usize::from(key == "pathTemplateMatch");
            self.path_condition(rule, key);
        } else {
            self.report(rule.doubt(format!("a match rule needs one of {}", PATH_CONDITIONS.join(", "))));
        }
        let lists = [
            ("headerMatches", "headerName", HEADER_CONDITIONS),
            ("queryParameterMatches", "name", QUERY_CONDITIONS),
        ];
        for (list, name, keys) in lists {
            for condition in rule.items(list) {
                counts.predicates += 1;
                self.value_condition(&condition, name, keys);
            }
        }
    }

    fn path_condition(&mut self, rule: &Node, key: &'static str) {
        let field = rule.get(key);
        let text = field.text();
        if key == "regexMatch" {
            self.regexes += 1;
            self.regex(&field);
            if rule.get("ignoreCase").is_set() {
                self.report(rule.get("ignoreCase").problem("ignoreCase cannot be used with regexMatch"));
            }
            return;
        }
        self.length(&field, MAX_PATH_LENGTH);
        if key == "pathTemplateMatch" {
            self.problems.extend(Template::parse(text).err().map(|cause| field.problem(cause)));
        } else if text.is_empty() {
            // Google's own guides use an empty prefix, which the API reference rules out.
            let message = format!("a path to match has 1 to {MAX_PATH_LENGTH} characters");
            self.report(field.problem(message).certain_if(key != "prefixMatch"));
        } else if !text.starts_with('/') {
            self.report(field.problem("a path to match starts with /").certain_if(key == "prefixMatch"));
        }
    }

    fn value_condition(&mut self, condition: &Node, name: &'static str, keys: &[&'static str]) {
        if !condition.get(name).is_set() {
            self.report(condition.get(name).problem("a name is required"));
        }
        self.at_most_one(condition, keys);
        match condition.choice(keys) {
            None => self.report(condition.problem(format!("one of {} must be set", keys.join(", ")))),
            Some("regexMatch") => {
                self.regexes += 1;
                self.regex(&condition.get("regexMatch"));
            }
            Some("rangeMatch") => {
                let range = condition.get("rangeMatch");
                let bound = |key| range.get(key).integer().unwrap_or(0);
                if bound("rangeStart") >= bound("rangeEnd") {
                    self.report(range.doubt("the range is empty, as rangeEnd is excluded"));
                }
            }
            Some(_) => {}
        }
    }
}
