use gclb_router::Guess::{self, *};
use gclb_router::{Request, Router, validate};
use serde_json::{Value, json};

use crate::{map_matching, map_of_hosts, map_with, route, service};

#[test]
fn the_model_labelled_cases_pass_without_guessing() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("routing.json")).unwrap();
    assert_eq!(cases.len(), 40);
    for case in &cases {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut request = Request::new(text(&case["request"]["host"]), text(&case["request"]["path"]));
        for header in case["request"]["headers"].as_array().into_iter().flatten() {
            request = request.with_header(text(&header["name"]), text(&header["value"]));
        }
        assert_eq!(validate(&case["urlMap"], None), [], "{}", case["name"]);
        let router = Router::new(&case["urlMap"], None).unwrap();
        let outcome = router.route(&request);
        for (key, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(outcome.to_json()[key], *expected, "{}", case["name"]);
        }
        assert_eq!(outcome.guesses, [], "{}", case["name"]);
    }
}

#[track_caller]
fn assert_backend(map: &Value, url: &str, headers: &[&str], backend: &str, guesses: &[Guess]) {
    let mut request = Request::from_url(url).unwrap();
    request.headers = headers.iter().map(|line| Request::parse_header(line).unwrap()).collect();
    let router = Router::new(map, None).unwrap();
    let outcome = router.route(&request);
    assert_eq!(outcome.destination.service(), Some(&*service(backend)), "{request} in {map}");
    assert_eq!(outcome.guesses, guesses, "{request} in {map}");
}

#[track_caller]
fn assert_url(map: &Value, url: &str, expected: &str, guesses: &[Guess]) {
    let (router, request) = (Router::new(map, None).unwrap(), Request::from_url(url).unwrap());
    let outcome = router.route(&request);
    assert_eq!((&*outcome.url, &*outcome.guesses), (expected, guesses), "{map}");
}

#[test]
fn hosts() {
    let map =
        map_of_hosts(&["*.test", "*.b.test", "a.b.test", "*-eu.shop.io", "a.io:8080", "a.io", "*.p.io:81"]);
    for (url, backend, guesses) in [
        ("x.test", "m0", &[][..]),
        ("x.y.b.test", "m1", &[HostPrecedence]),
        ("a.b.test", "m2", &[HostPrecedence]),
        ("b.test", "m0", &[]),
        ("x.y-eu.shop.io", "m3", &[]),
        ("eu.shop.io", "fallback", &[]),
        ("a.io:8080", "m4", &[]),
        ("a.io", "m5", &[]),
        ("A.io", "m5", &[NameCase]),
        ("a.io:9", "fallback", &[HostPort]),
        ("x.p.io:81", "m6", &[]),
        ("x.p.io", "fallback", &[]),
        ("x_y.test", "fallback", &[]),
    ] {
        assert_backend(&map, url, &[], backend, guesses);
    }
    for url in ["a.io:8080", "[::1]", "[::1]:80", "x_y"] {
        assert_backend(&map_of_hosts(&["*"]), url, &[], "m0", &[]);
    }
}

#[test]
fn path_rules_ignore_their_order() {
    let mut rules = [("/*", "all"), ("/a/*", "a"), ("/a/b/*", "b"), ("/a/b/", "exact"), ("/a/c/*", "c")]
        .map(|(path, backend)| json!({"paths": [path], "service": service(backend)}));
    for _ in 0..rules.len() {
        rules.rotate_left(1);
        let map = map_with(json!({"pathRules": rules}));
        for (path, backend) in [
            ("/", "all"),
            ("/a", "all"),
            ("/A/", "all"),
            ("/a/", "a"),
            ("/a/d", "a"),
            ("/a/b/#x?y", "exact"),
            ("/a/b/c", "b"),
            ("/a%2Fb/", "all"),
        ] {
            assert_backend(&map, &format!("shop.test{path}"), &[], backend, &[]);
        }
    }
}

#[test]
fn path_conditions() {
    let template = |text: &str| json!({"pathTemplateMatch": text});
    for (condition, path, backend, guesses) in [
        (json!({"prefixMatch": ""}), "/x", "hit", &[][..]),
        (json!({"prefixMatch": "/a"}), "/é", "site", &[]),
        (json!({"prefixMatch": "", "fullPathMatch": "/a"}), "/b", "site", &[]),
        (json!({"fullPathMatch": "/a"}), "/a/", "site", &[]),
        (json!({"fullPathMatch": "/Ab", "ignoreCase": true}), "/aB#top", "hit", &[]),
        (json!({"regexMatch": "/a|/ab"}), "/ab", "hit", &[]),
        (json!({"regexMatch": r"(?i)/v\d+/.*"}), "/V2/x", "hit", &[]),
        (json!({"regexMatch": "/a"}), "/a/b", "site", &[WholeRegex]),
        (json!({"regexMatch": "/a"}), "/b", "site", &[]),
        (json!({"regexMatch": r"/\pL"}), "/b", "site", &[UnsupportedRegex]),
        (json!({"prefixMatch": "/", "metadataFilters": [{}]}), "/", "hit", &[MetadataFilters]),
        (template("/a/*"), "/a/", "site", &[]),
        (template("/a/*"), "/a/b/", "site", &[]),
        (template("/a/**"), "/a/", "hit", &[]),
        (template("/a/**"), "/a", "site", &[BareDirectory]),
        (template("/**"), "/", "hit", &[]),
        (template("/v/**.mpd"), "/v/a/b.mpd?x", "hit", &[]),
        (template("/v/{file}.mpd"), "/v/a.b.mpd", "hit", &[]),
        (template("/v/*.mpd"), "/v/a/b.mpd", "site", &[]),
        (template("/{x=news/*}/b"), "/news/1/b", "hit", &[]),
        (template("/{x=news/*}/b"), "/olds/1/b", "site", &[]),
        (template("/{x=*/news}/**"), "/1/news/a/b", "hit", &[]),
    ] {
        assert_backend(&map_matching(condition), &format!("shop.test{path}"), &[], backend, guesses);
    }
}

#[test]
fn header_conditions() {
    let range = json!({"rangeMatch": {"rangeStart": "-5", "rangeEnd": 0}});
    for (mut condition, headers, backend, guesses) in [
        (json!({"prefixMatch": "ab"}), &["x: abc"][..], "hit", &[][..]),
        (json!({"suffixMatch": "ab"}), &["x: abc"], "site", &[]),
        (json!({"suffixMatch": "bc"}), &["x: abc"], "hit", &[]),
        (json!({"exactMatch": "a"}), &["x: A"], "site", &[]),
        (json!({"exactMatch": "a"}), &["X: a"], "hit", &[NameCase]),
        (json!({"exactMatch": "a"}), &["X: b"], "site", &[]),
        (json!({"exactMatch": "a", "presentMatch": false}), &["x: a"], "hit", &[]),
        (json!({"exactMatch": "a,b"}), &["x: a", "x: b"], "hit", &[RepeatedValue]),
        (json!({"regexMatch": ".*Android.*"}), &["x: an Android phone"], "hit", &[]),
        (json!({"exactMatch": "a", "invertMatch": true}), &["x: a"], "site", &[]),
        (json!({"exactMatch": "a", "invertMatch": true}), &[], "site", &[AbsentHeader]),
        (json!({"presentMatch": true, "invertMatch": true}), &[], "hit", &[]),
        (json!({"presentMatch": true, "invertMatch": true}), &["x:"], "site", &[]),
        (json!({"presentMatch": true}), &[], "site", &[]),
        (range.clone(), &["x: -5"], "hit", &[]),
        (range.clone(), &["x: 0"], "site", &[]),
        (range.clone(), &["x: -0.25"], "site", &[]),
        (range.clone(), &["x: -3a"], "site", &[]),
        (json!({"headerName": ":method", "exactMatch": "GET"}), &[], "hit", &[]),
        (json!({"headerName": ":method", "exactMatch": "GET"}), &[":method: POST"], "site", &[]),
        (json!({"headerName": ":authority", "suffixMatch": ".test"}), &[], "hit", &[]),
        (json!({"headerName": "Host", "exactMatch": "shop.test"}), &[], "hit", &[]),
    ] {
        condition.as_object_mut().unwrap().entry("headerName").or_insert("x".into());
        let map = map_matching(json!({"prefixMatch": "/", "headerMatches": [condition]}));
        assert_backend(&map, "shop.test", headers, backend, guesses);
    }
}

#[test]
fn query_conditions() {
    for (mut condition, query, backend, guesses) in [
        (json!({"exactMatch": "a=b"}), "?q=a=b", "hit", &[][..]),
        (json!({"exactMatch": "a"}), "?qq=a&Q=a#&q=a", "site", &[]),
        (json!({"exactMatch": "a"}), "?q=a&q=b", "hit", &[RepeatedValue]),
        (json!({"exactMatch": "a b"}), "?q=a%20b", "site", &[EncodedQuery]),
        (json!({"regexMatch": ".*"}), "", "site", &[]),
        (json!({"regexMatch": "[0-9]+"}), "?q=12", "hit", &[]),
        (json!({"presentMatch": true}), "?a&q=", "hit", &[]),
    ] {
        condition["name"] = "q".into();
        let map = map_matching(json!({"prefixMatch": "/", "queryParameterMatches": [condition]}));
        assert_backend(&map, &format!("shop.test{query}"), &[], backend, guesses);
    }
}

#[test]
fn a_sure_miss_makes_a_guess_irrelevant() {
    let header = json!({"headerName": "x", "exactMatch": "a", "invertMatch": true});
    assert_backend(
        &map_matching(json!({"regexMatch": "/b", "headerMatches": [header]})),
        "shop.test/a",
        &[],
        "site",
        &[],
    );
}

#[test]
fn the_lowest_priority_wins_wherever_it_is_listed() {
    let prefix = |text| json!({"prefixMatch": text});
    let map = map_with(json!({"routeRules": [
        route(100, prefix("/"), "web"), route(9, prefix("/api/v2/"), "next"), route(20, prefix("/api/"), "api"),
    ]}));
    assert_backend(&map, "shop.test/api/v2/x", &[], "next", &[]);
    assert_backend(&map, "shop.test/api/v3/x", &[], "api", &[]);
    let unconditional = map_with(json!({"routeRules": [{"service": service("all")}]}));
    assert_backend(&unconditional, "shop.test/x", &[], "all", &[NoMatchRules]);
}

#[test]
fn rewrites_in_route_rules() {
    let regex =
        |pattern: &str, to: &str| json!({"regexRewrite": {"pathPattern": pattern, "pathSubstitution": to}});
    let (all, to_n) = (json!({"prefixMatch": "/"}), json!({"pathPrefixRewrite": "/n"}));
    for (condition, rewrite, path, guesses) in [
        (json!({"prefixMatch": "/a"}), to_n.clone(), "/n/b/c", &[][..]),
        (json!({"prefixMatch": "/A/", "ignoreCase": true}), to_n.clone(), "/nb/c", &[]),
        (json!({"prefixMatch": "/a/"}), json!({"pathPrefixRewrite": "/"}), "/b/c", &[]),
        (json!({"fullPathMatch": "/a/b/c"}), to_n.clone(), "/n", &[]),
        (json!({"regexMatch": "/a.*"}), to_n.clone(), "/n", &[WholePathReplaced]),
        (
            json!({"pathTemplateMatch": "/{x=a/*}/{y}"}),
            json!({"pathTemplateRewrite": "/{y}-{x}.html"}),
            "/c-a/b.html",
            &[],
        ),
        (
            json!({"pathTemplateMatch": "/*/{x=**}"}),
            json!({"pathTemplateRewrite": "/{x}/"}),
            "/b/c/",
            &[TrailingSlash],
        ),
        (all.clone(), regex("/(a)/(.*)", r"/\2/\g<1>/$1"), "/b/c/a/$1", &[]),
        (all.clone(), regex("/(?P<x>a)/.*", r"/\g<x>\0"), "/a/a/b/c", &[]),
        (all.clone(), regex("[ac]", "x"), "/x/b/x", &[PartialRewrite]),
        (all.clone(), regex("/z", "/x"), "/a/b/c", &[]),
    ] {
        let mut map = map_matching(condition);
        map["pathMatchers"][0]["routeRules"][0]["routeAction"] = json!({"urlRewrite": rewrite});
        assert_url(&map, "https://shop.test/a/b/c?q=1#f", &format!("https://shop.test{path}?q=1"), guesses);
    }
}

#[test]
fn rewrites_in_path_rules_and_defaults() {
    let action = json!({"urlRewrite": {"pathPrefixRewrite": "/n/", "hostRewrite": "in.test"}});
    let mut map = map_with(json!({
        "defaultRouteAction": action,
        "pathRules": [{"paths": ["/a/*", "/b"], "service": service("a"), "routeAction": action}],
    }));
    map["defaultRouteAction"] = json!({"urlRewrite": {"hostRewrite": "top.test"}});
    assert_url(&map, "shop.test/a/x", "http://in.test/n/x", &[ReplacedPrefix]);
    assert_url(&map, "shop.test/b", "http://in.test/n/", &[]);
    assert_url(&map, "shop.test/c", "http://in.test/n/c", &[DefaultPrefix]);
    assert_url(&map, "other.test:81/c", "http://top.test/c", &[]);
}

#[test]
fn redirects_at_each_level() {
    let redirect = json!({"prefixRedirect": "/n"});
    assert_url(
        &json!({"defaultUrlRedirect": redirect}),
        "https://a.test:8443/p?q",
        "https://a.test:8443/n/p?q",
        &[],
    );
    let rules = json!([{"paths": ["/a", "/b/*"], "urlRedirect": redirect}]);
    let map = map_with(json!({"defaultUrlRedirect": redirect, "pathRules": rules}));
    assert_url(&map, "shop.test/p", "http://shop.test/n/p", &[]);
    assert_url(&map, "shop.test/a?q", "http://shop.test/n?q", &[]);
    assert_url(&map, "shop.test/b/c", "http://shop.test/nc", &[ReplacedPrefix]);
    let whole = json!({"defaultUrlRedirect": {"pathRedirect": "/n", "httpsRedirect": true}});
    assert_url(&whole, "a.test/p?q", "https://a.test/n?q", &[]);

    for (name, code) in [
        ("MOVED_PERMANENTLY_DEFAULT", 301),
        ("FOUND", 302),
        ("SEE_OTHER", 303),
        ("TEMPORARY_REDIRECT", 307),
        ("PERMANENT_REDIRECT", 308),
    ] {
        let map = json!({"defaultUrlRedirect": {"redirectResponseCode": name}});
        let json = Router::new(&map, None).unwrap().route(&Request::new("a", "")).to_json();
        assert_eq!(json, json!({"redirect": {"code": code, "url": "http://a/"}}));
    }
}

#[test]
fn weighted_defaults_give_shares() {
    let weighted = |a: u32, b: u32| {
        let backends = json!([{"backendService": "a", "weight": a}, {"backendService": "b", "weight": b}]);
        json!({"defaultRouteAction": {"weightedBackendServices": backends}})
    };
    let (request, split, drained) = (Request::new("h", "/"), weighted(3, 1), weighted(0, 1));
    let router = Router::new(&split, None).unwrap();
    assert_eq!(router.route(&request).to_string(), "a (75.0%), b (25.0%) as http://h/");
    assert_eq!(router.route(&request).to_json()["weightedServices"][0], json!({"service": "a", "weight": 3}));
    assert_eq!(Router::new(&drained, None).unwrap().route(&request).to_json()["service"], "b");
}

#[test]
fn a_map_without_meaning_is_refused() {
    let mut dangling = map_with(json!({}));
    dangling["hostRules"][0]["pathMatcher"] = "gone".into();
    for (map, field) in [
        (json!({}), "defaultService"),
        (json!({"defaultService": "a", "hostRules": {}}), "hostRules"),
        (dangling, "hostRules[0].pathMatcher"),
        (
            map_matching(json!({"pathTemplateMatch": "/{"})),
            "pathMatchers[0].routeRules[0].matchRules[0].pathTemplateMatch",
        ),
    ] {
        assert_eq!(Router::new(&map, None).err().unwrap().field, field);
    }
}
