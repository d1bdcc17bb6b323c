//! Seeded random input: nothing panics, and the fast paths agree with plain models.

use fastrand::Rng;
use gclb_router::{Reference, Request, Router, Rule, takeovers, validate};
use serde_json::{Value, json};

use crate::{map_matching, map_with, route, service};

fn text(random: &mut Rng, pieces: &[&str], longest: usize) -> String {
    (0..random.usize(..=longest)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn hits(map: &Value, path: &str) -> bool {
    let router = Router::new(map, None).unwrap();
    matches!(router.route(&Request::new("shop.test", path)).rule, Rule::Route { .. })
}

#[test]
fn templates_agree_with_their_translation_to_a_regex() {
    let mut random = Rng::with_seed(1);
    let middles =
        [("/a", "/a"), ("/é", "/é"), ("/*", "/[^/]+"), ("/{V}", "/[^/]+"), ("/{V=a/*}", "/a/[^/]+")];
    let ends = [("", ""), (".a", r"\.a"), ("/", "/"), ("/**", "/.*"), ("/{V=**}.a", r"/.*\.a")];
    let mut matched = 0;
    for _ in 0..400 {
        let mut parts: Vec<_> = (0..random.usize(1..3)).map(|_| random.choice(middles).unwrap()).collect();
        parts.extend(random.choice(ends));
        let template: String =
            parts.iter().enumerate().map(|(n, part)| part.0.replace('V', &format!("v{n}"))).collect();
        let regex =
            regex_lite::Regex::new(&format!("^{}$", parts.iter().map(|part| part.1).collect::<String>()))
                .unwrap();
        let map = map_matching(json!({"pathTemplateMatch": template}));
        for _ in 0..20 {
            let path = format!("/{}", text(&mut random, &["a", "/", "/a", "é", ".a"], 4));
            assert_eq!(hits(&map, &path), regex.is_match(&path), "{template} on {path}");
            matched += usize::from(regex.is_match(&path));
        }
    }
    assert!(matched > 200);
}

#[test]
fn arbitrary_patterns_are_refused_or_routed() {
    let mut random = Rng::with_seed(2);
    let pieces =
        ["/", "/", "*", "{", "}", "{a}", "{b=", "é", "a", "\\", "1", "g<", ">", "(", ")", "[", "]", "?", "|"];
    for _ in 0..4000 {
        let [pattern, to, path] = [(); 3].map(|()| format!("/{}", text(&mut random, &pieces, 5)));
        let key = random.choice(["pathTemplateMatch", "regexMatch", "prefixMatch"]).unwrap();
        let rewrites = [
            json!({"pathTemplateRewrite": to}),
            json!({"pathPrefixRewrite": to}),
            json!({"regexRewrite": {"pathPattern": pattern, "pathSubstitution": to}}),
        ];
        let mut map = map_matching(json!({key: pattern}));
        map["pathMatchers"][0]["routeRules"][0]["routeAction"] =
            json!({"urlRewrite": random.choice(rewrites)});
        let problems = validate(&map, None);
        let Ok(router) = Router::new(&map, None) else {
            assert!(problems.iter().any(|problem| problem.certain), "{map}");
            continue;
        };
        for request in [Request::new("shop.test", path), Request::new("shop.test", pattern)] {
            let outcome = router.route(&request);
            assert!(outcome.url.starts_with("http://shop.test/") && outcome.steps().len() > 1, "{map}");
        }
        let empty = map_with(json!({}));
        for takeover in takeovers(&Router::new(&empty, None).unwrap(), &router, |_| true) {
            assert_eq!(router.route(&takeover.request).rule, takeover.to);
        }
    }
}

#[test]
fn the_index_agrees_with_a_scan() {
    let mut random = Rng::with_seed(3);
    let mut path = || format!("/{}", text(&mut random, &["a", "b", "A", "/"], 4));
    for _ in 0..100 {
        let prefixes: Vec<String> = (0..20).map(|_| path() + "a").collect();
        let rules = prefixes.iter().zip(0..).map(|(prefix, n)| route(n, json!({"prefixMatch": prefix}), "a"));
        let paths: Vec<String> = prefixes.iter().map(|prefix| format!("{prefix}/*")).collect();
        let by_route = map_with(json!({"routeRules": rules.collect::<Value>()}));
        let by_path = map_with(json!({"pathRules": [{"paths": paths, "service": service("a")}]}));
        let (by_route, by_path) =
            (Router::new(&by_route, None).unwrap(), Router::new(&by_path, None).unwrap());
        for _ in 0..50 {
            let request = Request::new("shop.test", path() + &path());
            let (matcher, default) = ("main", Rule::MatcherDefault { matcher: "main" });
            let first = prefixes.iter().position(|prefix| request.path.starts_with(prefix));
            assert_eq!(
                by_route.route(&request).rule,
                first.map_or(default, |n| Rule::Route { matcher, priority: n as i64 })
            );
            let covering = paths.iter().filter(|path| request.path.starts_with(path.trim_end_matches('*')));
            let longest = covering.max_by_key(|path| path.len());
            assert_eq!(
                by_path.route(&request).rule,
                longest.map_or(default, |path| Rule::Path { matcher, path })
            );
        }
    }
}

#[test]
fn parsed_references_print_back() {
    let mut random = Rng::with_seed(4);
    let pieces = [
        "https://h/",
        "compute/v1/",
        "projects/p/",
        "global/",
        "regions/r/",
        "urlMaps/a",
        "backendBuckets/",
        "a",
        "/",
        "é",
        "..",
    ];
    let parsed: Vec<_> =
        (0..20_000).filter_map(|_| Reference::parse(&text(&mut random, &pieces, 4)).ok()).collect();
    assert!(parsed.len() > 20);
    for reference in parsed {
        assert_eq!(Reference::parse(&reference.self_link().unwrap_or(reference.to_string())), Ok(reference));
    }
}

#[test]
fn parsed_urls_print_back() {
    let mut random = Rng::with_seed(5);
    let pieces = ["http://", "https://", "a", ":", "80", "/", "?", "#", "[", "]", "é", "@", "%", "*"];
    let map = crate::map_of_hosts(&["*", "*a", "a:80"]);
    let router = Router::new(&map, None).unwrap();
    for _ in 0..20_000 {
        if let Ok(request) = Request::from_url(&text(&mut random, &pieces, 6)) {
            assert!(router.route(&request).host.is_some());
            assert_eq!(Request::from_url(&request.to_string()), Ok(request));
        }
    }
}

#[test]
fn indexing_by_value_agrees_with_the_explanation_which_tries_every_rule() {
    let mut random = Rng::with_seed(6);
    let (names, values) = (["x", "X", "y", ":method"], ["a", "b", "a,b", "GET", "%61"]);
    for _ in 0..200 {
        let rules: Value = (0..6).map(|priority| {
            let (list, key) = random.choice([("headerMatches", "headerName"), ("queryParameterMatches", "name")]).unwrap();
            let invert = key == "headerName" && random.u8(..4) == 0;
            let condition = json!({key: random.choice(names), "exactMatch": random.choice(values), "invertMatch": invert});
            route(priority, json!({"prefixMatch": "/", list: [condition]}), "a")
        }).collect();
        let map = map_with(json!({"routeRules": rules}));
        let router = Router::new(&map, None).unwrap();
        for _ in 0..20 {
            let mut request = Request::new("shop.test", "/?");
            for _ in 0..random.u8(..4) {
                let (name, value) = (random.choice(names).unwrap(), random.choice(values).unwrap());
                if random.bool() {
                    request = request.with_header(name, value);
                } else {
                    request.path.push_str(&format!("{name}={value}&"));
                }
            }
            let outcome = router.route(&request);
            let expected = match outcome.rule {
                Rule::Route { priority, .. } => format!("Route rule {priority} matches"),
                _ => "No rule matches".to_owned(),
            };
            let steps = outcome.steps();
            let verdict = steps.iter().skip(1).find(|step| step.contains(" matches")).unwrap();
            assert!(verdict.starts_with(&expected), "{request} in {map}");
        }
    }
}
