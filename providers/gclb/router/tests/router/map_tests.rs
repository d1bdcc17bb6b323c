use gclb_router::{Guess, Router, TestFailure};
use serde_json::{Value, json};

use crate::{map_with, route, service};

fn run(mut test: Value, project: Option<&str>) -> Option<TestFailure> {
    let weighted = json!([
        {"backendService": service("blue"), "weight": 1},
        {"backendService": service("green"), "weight": 9},
        {"backendService": service("drained"), "weight": 0},
    ]);
    let mut map = map_with(json!({"routeRules": [
        route(1, json!({"prefixMatch": "/", "headerMatches": [{"headerName": "x-ring", "exactMatch": "early"}]}), "canary"),
        {"priority": 2, "matchRules": [{"prefixMatch": "/old/"}],
         "urlRedirect": {"prefixRedirect": "/new/", "redirectResponseCode": "PERMANENT_REDIRECT"}},
        {"priority": 3, "matchRules": [{"prefixMatch": "/split"}], "routeAction": {"weightedBackendServices": weighted}},
        route(4, json!({"regexMatch": "/v[0-9]"}), "api"),
    ]}));
    test["host"] = "shop.test".into();
    map["tests"] = json!([{"host": "other.test", "service": service("fallback")}, test]);
    let mut failures = Router::new(&map, project).unwrap().run_tests();
    assert!(failures.iter().all(|failure| failure.index == 1));
    failures.pop()
}

#[test]
fn right_expectations_pass() {
    for test in [
        json!({"service": "global/backendServices/site"}),
        json!({"service": format!("https://www.googleapis.com/compute/v1/{}", service("site"))}),
        json!({"service": service("canary"), "headers": [{"name": "x-ring", "value": "early"}]}),
        json!({"path": "/a?b", "service": service("site"), "expectedOutputUrl": "https://shop.test/a?b"}),
        json!({"path": "/old/a", "expectedRedirectResponseCode": 308, "expectedOutputUrl": "http://shop.test/new/a"}),
        json!({"path": "/split", "service": service("blue")}),
    ] {
        assert_eq!(run(test, Some("acme")), None);
    }
}

#[test]
fn wrong_expectations_fail_and_name_their_guesses() {
    for (test, guesses) in [
        (json!({"service": "projects/other/global/backendServices/site"}), &[][..]),
        (json!({"service": "global/backendBuckets/site"}), &[]),
        (json!({"service": service("site"), "expectedOutputUrl": "http://shop.test/x"}), &[]),
        (json!({"expectedRedirectResponseCode": 301}), &[]),
        (json!({"path": "/old/", "service": service("site")}), &[]),
        (json!({"path": "/old/", "expectedOutputUrl": "https://shop.test/new/"}), &[]),
        (json!({"path": "/split", "service": service("site")}), &[]),
        (json!({"path": "/split", "service": service("drained")}), &[Guess::WeightedBackend]),
        (json!({"path": "/v1/x", "service": service("api")}), &[Guess::WholeRegex]),
        (json!({"expectedOutputUrl": "https://shop.test/"}), &[Guess::TestScheme]),
    ] {
        let failure = run(test, Some("acme")).unwrap();
        assert_eq!((failure.certain, &*failure.guesses), (guesses.is_empty(), guesses), "{failure}");
    }
}

#[test]
fn a_short_link_belongs_to_the_given_project() {
    let test = json!({"service": "global/backendServices/site"});
    assert!(run(test.clone(), Some("other")).is_some());
    assert!(run(test, None).is_none());
}

#[test]
fn a_failure_shows_expected_actual_and_rule() {
    let failure = run(json!({"path": "/old/a", "expectedRedirectResponseCode": 301}), None).unwrap();
    let expected = [
        "tests[1] fails for http://shop.test/old/a",
        "  expected: redirect 301",
        "  actual:   redirect 308, URL http://shop.test/new/a",
        "  matched:  route rule 2 of matcher \"main\"",
    ];
    assert_eq!(failure.to_string(), expected.join("\n"));
}
