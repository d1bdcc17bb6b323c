use gclb_router::validate;
use serde_json::{Value, json};

use crate::{map_matching, map_of_hosts, map_with, route, service};

/// Asserts that the map has one problem, whose field ends and whose message goes as given.
#[track_caller]
fn assert_problem(map: &Value, field: &str, message: &str, certain: bool) {
    let problems = validate(map, None);
    let [problem] = &problems[..] else { panic!("expected {message:?}, found {problems:?}") };
    assert!(problem.field.ends_with(field) && problem.message.contains(message), "{problem}");
    assert_eq!(problem.certain, certain, "{problem}");
}

fn many(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

#[test]
fn hosts_and_matchers() {
    assert_eq!(validate(&map_of_hosts(&["*", "*.a", "*-a", "a:80", "*.a:80", "10.0.0.1"]), None), []);
    for host in ["", "a.*", "*a", "**", "a b", "a/b", "a:", "a:x", "a:65536", "http://a"] {
        assert_problem(&map_of_hosts(&[host]), "hostRules[0].hosts[0]", "host", true);
    }
    let twice = "a.test is listed twice: for matcher \"m0\" and for matcher \"m1\"";
    assert_problem(&map_of_hosts(&["a.test", "a.test"]), "hostRules[1].hosts[0]", twice, true);
    assert_problem(&map_of_hosts(&["A.test", "a.test"]), "hostRules[1].hosts[0]", twice, false);

    let matcher = map_with(json!({}))["pathMatchers"][0].clone();
    for (key, value, field, message, certain) in [
        ("pathMatchers", json!([]), "hostRules[0].pathMatcher", "no path matcher", false),
        ("pathMatchers", json!([matcher, matcher]), "pathMatchers[1].name", "another", false),
        ("hostRules", json!([]), "pathMatchers[0].name", "no host rule", false),
        ("hostRules", json!([{"hosts": "a"}]), "hostRules[0].hosts", "expected a list", true),
        ("name", json!("Front"), "name", "lowercase", true),
        ("defaultService", json!(null), "defaultService", "must be set", true),
        ("defaultService", json!("web"), "defaultService", "malformed", true),
        ("defaultService", json!("global/urlMaps/a"), "defaultService", "not a URL map", true),
        ("defaultUrlRedirect", json!({}), "defaultUrlRedirect", "only one", true),
        ("defaultCustomErrorResponsePolicy", json!({"errorService": "a"}), "errorService", "malformed", true),
        ("description", json!("x".repeat(1 << 20)), "", "bytes", true),
        (
            "tests",
            json!([{"host": "a", "service": service("a"), "expectedRedirectResponseCode": 301}]),
            "Code",
            "not both",
            true,
        ),
        (
            "tests",
            json!([{"host": "a", "service": service("a"), "headers": [{"name": "Host", "value": "b"}]}]),
            "value",
            "host header",
            true,
        ),
        (
            "tests",
            many(101, |_| json!({"host": "a", "service": service("a")})),
            "tests",
            "limit of 100 ",
            false,
        ),
        (
            "tests",
            many(10_001, |_| json!({"host": "a", "service": service("a")})),
            "tests",
            "limit of 10000",
            true,
        ),
    ] {
        let mut map = map_with(json!({}));
        map[key] = value;
        assert_problem(&map, field, message, certain);
    }
}

#[test]
fn paths() {
    let with_paths =
        |paths: Value| map_with(json!({"pathRules": [{"paths": paths, "service": service("a")}]}));
    for path in ["", "a", "/a?b", "/a#b", "/a*", "/*/a", "/**"] {
        assert_problem(&with_paths(json!([path])), "pathMatchers[0].pathRules[0].paths[0]", "path", true);
    }
    assert_problem(&with_paths(json!(["/a", "/a"])), "paths[1]", "twice", true);
    assert_eq!(validate(&with_paths(many(1000, |n| format!("/{n}").into())), None), []);
    assert_problem(&with_paths(many(1001, |n| format!("/{n}").into())), "pathMatchers[0]", "1001", true);

    let mut mixed = with_paths(json!(["/a"]));
    mixed["pathMatchers"][0]["routeRules"] = json!([route(1, json!({"prefixMatch": "/"}), "a")]);
    assert_problem(&mixed, "pathMatchers[0]", "not both", true);
}

#[test]
fn priorities() {
    for (priority, problems) in [(json!(7), 0), (json!(7.0), 0), (json!("7"), 0), (json!(7.5), 1)] {
        let mut map = map_matching(json!({"prefixMatch": "/"}));
        map["pathMatchers"][0]["routeRules"][0]["priority"] = priority;
        assert_eq!(validate(&map, None).len(), problems, "{map}");
    }
    for (priorities, message) in
        [([1, 1], "twice"), ([2, 1], "ascending"), ([0, -1], "between"), ([0, 1 << 31], "between")]
    {
        let rules = priorities.map(|priority| route(priority, json!({"prefixMatch": "/"}), "a"));
        assert_problem(&map_with(json!({"routeRules": rules})), "routeRules[1].priority", message, true);
    }
}

#[test]
fn match_rules() {
    let header = |condition: Value| json!({"prefixMatch": "/", "headerMatches": [condition]});
    for (condition, message, certain) in [
        (json!({"prefixMatch": "/", "fullPathMatch": "/"}), "only one", true),
        (json!({}), "needs one", false),
        (json!({"prefixMatch": ""}), "1 to 1024", false),
        (json!({"prefixMatch": "a"}), "starts with /", true),
        (json!({"fullPathMatch": "/".repeat(1025)}), "1024", true),
        (json!({"regexMatch": "/", "ignoreCase": true}), "ignoreCase", true),
        (json!({"regexMatch": "/(a"}), "invalid regular", true),
        (json!({"regexMatch": "/(?=a)"}), "look-around", true),
        (json!({"regexMatch": "/(ab)+"}), "repeats", false),
        (json!({"regexMatch": r"/\Q(\E"}), "offline", false),
        (json!({"regexMatch": "a".repeat(251)}), "250", true),
        (json!({"pathTemplateMatch": "/*/*/*/*/*/*"}), "at most 5", true),
        (json!({"pathTemplateMatch": "/{a=**}/*"}), "last", true),
        (json!({"pathTemplateMatch": "/{a}/{a}"}), "twice", true),
        (json!({"pathTemplateMatch": "/{1a}"}), "variable name", true),
        (header(json!({"headerName": "x"})), "must be set", true),
        (header(json!({"exactMatch": "x"})), "name", true),
        (header(json!({"headerName": "x", "exactMatch": "a", "presentMatch": true})), "only one", true),
        (header(json!({"headerName": "x", "rangeMatch": {"rangeStart": "a"}})), "integer", true),
    ] {
        assert_problem(&map_matching(condition), "", message, certain);
    }
    let repeated = |count, condition: Value| {
        map_with(json!({"routeRules": many(count, |n| route(n as i64, condition.clone(), "a"))}))
    };
    assert_problem(&repeated(101, json!({"pathTemplateMatch": "/*"})), "", "101 path templates", true);
    assert_problem(&repeated(2, json!({"regexMatch": "/"})), "pathMatchers", "global external", false);
    let problems = validate(&repeated(6, json!({"regexMatch": "/"})), None);
    assert!(problems[0].certain && problems[0].message.contains("limit of 5"));
}

#[test]
fn targets() {
    let weighted = |count, weight: i64| json!({"weightedBackendServices": many(count, |_| json!({"backendService": service("a"), "weight": weight}))});
    let rewrite = |rewrite: Value| json!({"service": service("a"), "routeAction": {"urlRewrite": rewrite}});
    for (mut rule, message) in [
        (json!({}), "must be set"),
        (json!({"service": service("a"), "routeAction": weighted(1, 1)}), "only one"),
        (json!({"routeAction": weighted(1, 1001)}), "between 0 and 1000"),
        (json!({"routeAction": weighted(11, 1)}), "limit of 10"),
        (json!({"urlRedirect": {}, "routeAction": {"timeout": {}}}), "excludes"),
        (json!({"urlRedirect": {"pathRedirect": "/", "prefixRedirect": "/"}}), "only one"),
        (json!({"urlRedirect": {"hostRedirect": "a".repeat(256)}}), "255"),
        (json!({"urlRedirect": {"redirectResponseCode": "301"}}), "FOUND"),
        (rewrite(json!({"pathPrefixRewrite": "/", "pathTemplateRewrite": "/{a}"})), "only one"),
        (rewrite(json!({"pathTemplateRewrite": "/{b}"})), "no variable b"),
        (rewrite(json!({"regexRewrite": {"pathPattern": "/"}})), "pathSubstitution"),
    ] {
        rule["matchRules"] = json!([{"pathTemplateMatch": "/{a}"}]);
        assert_problem(&map_with(json!({"routeRules": [rule]})), "", message, true);
    }
}

#[test]
fn totals() {
    let messages = |count: usize| {
        let hosts: Vec<String> = (0..count).map(|n| format!("h{n}.test")).collect();
        let map = map_of_hosts(&hosts.iter().map(String::as_str).collect::<Vec<_>>());
        validate(&map, None).into_iter().map(|problem| (problem.certain, problem.message)).collect::<Vec<_>>()
    };
    assert_eq!(messages(1000), []);
    assert_eq!(
        messages(1001)[0],
        (false, "1001 host rules exceed the limit of 1000 on external load balancers".into())
    );
    let expected = [
        "2500 host rules exceed the limit of 2000",
        "2500 path matchers exceed the limit of 2000",
        "2501 distinct backends exceed the limit of 2500",
    ];
    assert_eq!(messages(2500), expected.map(|message| (true, message.to_owned())));
}
