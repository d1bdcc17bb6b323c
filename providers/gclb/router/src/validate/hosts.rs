//! Host rules, and the matchers they name.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::node::Node;
use crate::request::{is_port, split_port};
use crate::route::{DUPLICATE_MATCHER, MISSING_MATCHER};

const MAX_HOSTS_PER_RULE: usize = 1000;

impl Checker {
    pub(super) fn hosts_and_matchers(&mut self, map: &Node) {
        let mut names = HashSet::new();
        for matcher in map.items("pathMatchers") {
            let name = matcher.get("name");
            if !name.is_set() {
                self.report(name.doubt("a path matcher needs a name"));
            } else if !names.insert(name.text()) {
                self.report(name.doubt(DUPLICATE_MATCHER));
            }
        }

        let mut used = HashSet::new();
        let mut seen = HashMap::new();
        for rule in map.items("hostRules") {
            let matcher = rule.get("pathMatcher");
            used.insert(matcher.text());
            if !names.contains(matcher.text()) {
                self.report(matcher.doubt(MISSING_MATCHER));
            }
            let hosts = rule.get("hosts");
            if !hosts.is_set() {
                self.report(hosts.doubt("a host rule needs a host"));
            }
            self.limit(&hosts, "hosts", rule.items("hosts").len(), MAX_HOSTS_PER_RULE);
            for host in rule.items("hosts") {
                self.host(&host);
                let (text, second) = (host.text(), matcher.text());
                if let Some((spelling, first)) = seen.insert(text.to_ascii_lowercase(), (text, second)) {
                    let message = format!(
                        "the host {text} is listed twice: for matcher {first:?} and for matcher {second:?}"
                    );
                    self.report(host.problem(message).certain_if(spelling == text));
                }
            }
        }

        for matcher in map.items("pathMatchers") {
            let name = matcher.get("name");
            if name.is_set() && !used.contains(name.text()) {
                self.report(name.doubt("no host rule leads to this path matcher"));
            }
        }
    }

    fn host(&mut self, host: &Node) {
        let (name, port) = split_port(host.text());
        let literal = name.strip_prefix('*').unwrap_or(name);
        let is_usual = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '.';
        if literal.contains('*')
            || (literal != name && !literal.is_empty() && !literal.starts_with(['.', '-']))
        {
            self.report(host.problem("* must come first in a host, followed by ., - or nothing"));
        } else if name.is_empty() || !port.is_none_or(is_port) || !literal.chars().all(is_usual) {
            // Names with an underscore exist, though they are not valid host names.
            let is_borderline = literal.contains('_') && literal.chars().all(|c| is_usual(c) || c == '_');
            let message = "a host is a name of letters, digits, dots and hyphens, with an optional :port";
            self.report(host.problem(message).certain_if(!is_borderline));
        }
    }
}
