use gclb_router::{Router, Rule, takeovers};
use serde_json::{Value, json};

use crate::{map_of_hosts, map_with, route, service};

fn found(before: &Value, after: &Value, is_foreign: impl Fn(Rule) -> bool) -> Vec<String> {
    let (before, after) = (Router::new(before, None).unwrap(), Router::new(after, None).unwrap());
    takeovers(&before, &after, is_foreign).iter().map(ToString::to_string).collect()
}

#[test]
fn a_new_host_takes_from_a_wildcard_but_not_from_the_map_default() {
    let (before, after) =
        (map_of_hosts(&["*.a.test"]), map_of_hosts(&["*.a.test", "x.a.test", "b.test", "*.test"]));
    assert_eq!(
        found(&before, &after, |_| true),
        [r#"host "x.a.test" takes traffic from the default of matcher "m0", for example http://x.a.test/"#]
    );
    assert_eq!(
        found(&before, &after, |rule| rule == Rule::Host("*.a.test")),
        [r#"host "x.a.test" takes traffic from host "*.a.test", for example http://x.a.test/"#]
    );
    assert!(found(&before, &after, |_| false).is_empty());
    assert!(found(&after, &after, |_| true).is_empty());
}

#[test]
fn a_longer_path_takes_from_a_shorter() {
    let map = |paths: &[&str]| map_with(json!({"pathRules": [{"paths": paths, "service": service("a")}]}));
    let (before, after) = (map(&["/a/*", "/b/c/*"]), map(&["/a/*", "/b/c/*", "/a/x/*", "/b/*"]));
    assert_eq!(
        found(&before, &after, |rule| matches!(rule, Rule::Path { .. })),
        [
            r#"path "/a/x/*" of matcher "main" takes traffic from path "/a/*" of matcher "main", for example http://shop.test/a/x/example"#
        ]
    );
}

#[test]
fn an_earlier_route_takes_from_a_later_one_that_it_overlaps() {
    let ring =
        |value| json!({"prefixMatch": "/", "headerMatches": [{"headerName": "x-ring", "exactMatch": value}]});
    let api = json!({"prefixMatch": "/api/"});
    let query =
        json!({"prefixMatch": "/", "queryParameterMatches": [{"name": "v", "regexMatch": "[0-9]{2}"}]});
    for (ours, theirs, example) in [
        (json!({"prefixMatch": "/"}), api.clone(), Some("/api/")),
        (json!({"fullPathMatch": "/api/x"}), api.clone(), Some("/api/x")),
        (json!({"regexMatch": r"/api/v\d+/(a|b)"}), api.clone(), Some("/api/v0/a")),
        (api.clone(), json!({"pathTemplateMatch": "/api/{id}/x"}), Some("/api/example/x")),
        (ring("early"), api.clone(), Some(r#"/api/ with "x-ring: early""#)),
        (query, ring("late"), Some(r#"/?v=00 with "x-ring: late""#)),
        (ring("early"), ring("late"), None),
        (json!({"prefixMatch": "/web/"}), api.clone(), None),
    ] {
        let theirs = route(5, theirs, "theirs");
        let before = map_with(json!({"routeRules": [theirs]}));
        let with_priority = |priority| {
            let after = map_with(json!({"routeRules": [route(priority, ours.clone(), "ours"), theirs]}));
            found(&before, &after, |rule| matches!(rule, Rule::Route { priority: 5, .. }))
        };
        let expected = example.map(|example| {
            format!(r#"route rule 1 of matcher "main" takes traffic from route rule 5 of matcher "main", for example http://shop.test{example}"#)
        });
        assert_eq!(with_priority(1), Vec::from_iter(expected));
        assert!(with_priority(9).is_empty());
    }
}
