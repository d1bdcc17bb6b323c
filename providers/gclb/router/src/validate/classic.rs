//! What classic Application Load Balancers lack.

use serde_json::Value;

use super::configuration_size;
use crate::Problem;
use crate::node::Node;
use crate::shape::{DEFAULT_TARGET, RULE_TARGET, TargetFields};

const MAX_BYTES: usize = 64 << 10;

/// Finds what a classic load balancer (scheme `EXTERNAL`) would refuse, beyond [`validate`](crate::validate).
///
/// A map does not name its scheme, and these features are routine on every other one. So this is
/// for callers that know the scheme, and its problems are certain.
pub fn validate_classic(map: &Value) -> Vec<Problem> {
    let map = Node::root(map);
    let mut problems = Vec::new();
    target(&map, &DEFAULT_TARGET, &mut problems);
    for matcher in map.items("pathMatchers") {
        target(&matcher, &DEFAULT_TARGET, &mut problems);
        for rule in matcher.items("pathRules").chain(matcher.items("routeRules")) {
            target(&rule, &RULE_TARGET, &mut problems);
            for item in rule.items("matchRules") {
                refuse(&item, &["regexMatch", "pathTemplateMatch"], &mut problems);
                for condition in item.items("headerMatches").chain(item.items("queryParameterMatches")) {
                    refuse(&condition, &["regexMatch", "rangeMatch"], &mut problems);
                }
            }
        }
    }
    let size = configuration_size(&map);
    if size > MAX_BYTES {
        problems.push(map.problem(format!(
            "{size} bytes of configuration exceed the limit of {MAX_BYTES} for scheme EXTERNAL"
        )));
    }
    problems
}

fn target(owner: &Node, fields: &TargetFields, problems: &mut Vec<Problem>) {
    let action = owner.get(fields.action);
    refuse(owner, &["headerAction"], problems);
    refuse(&action, &["weightedBackendServices"], problems);
    refuse(&action.get("urlRewrite"), &["pathTemplateRewrite", "regexRewrite"], problems);
}

fn refuse(owner: &Node, keys: &[&'static str], problems: &mut Vec<Problem>) {
    let used = keys.iter().map(|key| owner.get(key)).filter(Node::is_set);
    problems.extend(
        used.map(|field| field.problem("Advanced routing rules are not supported for scheme EXTERNAL")),
    );
}
