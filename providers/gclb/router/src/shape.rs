//! The fields that routing reads, and their JSON types. Any other field is left alone.

use crate::Problem;
use crate::node::Node;

/// The names of the three fields that say where a request goes.
pub(crate) struct TargetFields {
    pub service: &'static str,
    pub action: &'static str,
    pub redirect: &'static str,
}

pub(crate) const DEFAULT_TARGET: TargetFields =
    TargetFields { service: "defaultService", action: "defaultRouteAction", redirect: "defaultUrlRedirect" };
pub(crate) const RULE_TARGET: TargetFields =
    TargetFields { service: "service", action: "routeAction", redirect: "urlRedirect" };

pub(crate) const PATH_CONDITIONS: &[&str] =
    &["prefixMatch", "fullPathMatch", "regexMatch", "pathTemplateMatch"];
pub(crate) const HEADER_CONDITIONS: &[&str] =
    &["exactMatch", "prefixMatch", "suffixMatch", "regexMatch", "rangeMatch", "presentMatch"];
pub(crate) const QUERY_CONDITIONS: &[&str] = &["exactMatch", "regexMatch", "presentMatch"];

enum Shape {
    Text,
    Flag,
    Integer,
    Object(&'static [(&'static str, Shape)]),
    List(&'static Shape),
}
use Shape::{Flag, Integer, List, Object, Text};

const MAP: Shape = Object(&[
    ("name", Text),
    ("defaultService", Text),
    ("defaultRouteAction", ACTION),
    ("defaultUrlRedirect", REDIRECT),
    ("hostRules", List(&Object(&[("hosts", List(&Text)), ("pathMatcher", Text)]))),
    ("pathMatchers", List(&MATCHER)),
    ("tests", List(&TEST)),
]);
const MATCHER: Shape = Object(&[
    ("name", Text),
    ("defaultService", Text),
    ("defaultRouteAction", ACTION),
    ("defaultUrlRedirect", REDIRECT),
    ("pathRules", List(&RULE)),
    ("routeRules", List(&RULE)),
]);
const RULE: Shape = Object(&[
    ("paths", List(&Text)),
    ("priority", Integer),
    ("matchRules", List(&MATCH_RULE)),
    ("service", Text),
    ("routeAction", ACTION),
    ("urlRedirect", REDIRECT),
]);
const MATCH_RULE: Shape = Object(&[
    ("prefixMatch", Text),
    ("fullPathMatch", Text),
    ("regexMatch", Text),
    ("pathTemplateMatch", Text),
    ("ignoreCase", Flag),
    ("headerMatches", List(&VALUE_MATCH)),
    ("queryParameterMatches", List(&VALUE_MATCH)),
]);
const VALUE_MATCH: Shape = Object(&[
    ("name", Text),
    ("headerName", Text),
    ("exactMatch", Text),
    ("prefixMatch", Text),
    ("suffixMatch", Text),
    ("regexMatch", Text),
    ("rangeMatch", Object(&[("rangeStart", Integer), ("rangeEnd", Integer)])),
    ("presentMatch", Flag),
    ("invertMatch", Flag),
]);
const ACTION: Shape = Object(&[
    ("weightedBackendServices", List(&Object(&[("backendService", Text), ("weight", Integer)]))),
    ("urlRewrite", REWRITE),
]);
const REWRITE: Shape = Object(&[
    ("hostRewrite", Text),
    ("pathPrefixRewrite", Text),
    ("pathTemplateRewrite", Text),
    ("regexRewrite", Object(&[("pathPattern", Text), ("pathSubstitution", Text)])),
]);
const REDIRECT: Shape = Object(&[
    ("hostRedirect", Text),
    ("pathRedirect", Text),
    ("prefixRedirect", Text),
    ("redirectResponseCode", Text),
    ("httpsRedirect", Flag),
    ("stripQuery", Flag),
]);
const TEST: Shape = Object(&[
    ("host", Text),
    ("path", Text),
    ("headers", List(&Object(&[("name", Text), ("value", Text)]))),
    ("service", Text),
    ("expectedOutputUrl", Text),
    ("expectedRedirectResponseCode", Integer),
]);

/// Finds the values of a wrong type, which would otherwise read as absent and misroute silently.
pub(crate) fn check(map: &Node) -> Vec<Problem> {
    let mut problems = Vec::new();
    check_value(map, &MAP, &mut problems);
    problems
}

fn check_value(node: &Node, shape: &Shape, problems: &mut Vec<Problem>) {
    let (fits, expected) = match shape {
        Text => (node.value.is_string(), "a string"),
        Flag => (node.value.is_boolean(), "true or false"),
        Integer => (node.integer().is_some(), "an integer"),
        Object(_) => (node.value.is_object(), "an object"),
        List(_) => (node.value.is_array(), "a list"),
    };
    if !fits {
        problems.push(node.problem(format!("expected {expected}")));
        return;
    }
    let Object(fields) = shape else { return };
    for (key, shape) in *fields {
        let field = node.get(key);
        if !field.exists() {
            continue;
        }
        check_value(&field, shape, problems);
        if let List(element) = shape {
            for item in node.items(key) {
                check_value(&item, element, problems);
            }
        }
    }
}
