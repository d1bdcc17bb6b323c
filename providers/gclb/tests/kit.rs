//! The whole provider under the test kit, against the emulator.

use compute_emulator::{Compute, Config, PROJECT};
use gclb::Gclb;
use gclb_compute::{RetryPolicy, TransportError};
use gclb_generated::{Dispatch, UrlMap, UrlMapRoutes};
use serde_json::{Value as Json, json};
use sutler::testing::{Action, Check, Engine, Kit, Rng};
use sutler::{Provider, Value};

fn api() -> Compute {
    Compute::new(Config::default())
}

fn provider(api: &Compute) -> Provider<Dispatch<Gclb>> {
    let api = api.clone();
    let transport = move |request| {
        let api = api.clone();
        async move { api.handle(request).await.map_err(|lost| TransportError::Interrupted(lost.to_string())) }
    };
    gclb::provider_with(transport, RetryPolicy::default())
}

fn settings() -> Json {
    json!({"project": PROJECT, "accessToken": "made-up-token"})
}

/// The host `TEAM.example.com` in the map `front`.
fn routes(team: &str, backend: &str) -> Json {
    json!({
        "urlMap": "front",
        "hostRules": [{"hosts": [format!("{team}.example.com")], "pathMatcher": team}],
        "pathMatchers": [{"name": team, "defaultService": backend}],
    })
}

fn matchers(api: &Compute) -> Vec<String> {
    let map = Value::from(api.map("front").expect("the map exists"));
    let names = map.get("pathMatchers").items().iter().filter_map(|matcher| matcher.get("name").as_str());
    names.map(str::to_owned).collect()
}

#[tokio::test(start_paused = true)]
async fn teams_under_different_engines_share_a_map() {
    for engines in [[Engine::Terraform, Engine::Pulumi], [Engine::Pulumi, Engine::Terraform]] {
        let api = api();
        let [first, second] = engines.map(|engine| Kit::new(engine, provider(&api)).settings(settings()));
        let (mut map, front) =
            (first.instance::<UrlMap>("front"), json!({"name": "front", "defaultService": "web"}));
        let (mut shop, mut blog) =
            (first.instance::<UrlMapRoutes>("shop"), second.instance::<UrlMapRoutes>("blog"));
        map.apply(front.clone()).await.unwrap();
        shop.apply(routes("shop", "shop")).await.unwrap();
        blog.apply(routes("blog", "blog")).await.unwrap();

        let moved =
            blog.apply_with_unknowns(routes("blog", "news"), &["pathMatchers[0].defaultService"]).await;
        assert_eq!(moved.unwrap().action, Action::Update);
        for (resource, inputs) in [(&mut map, front), (&mut shop, routes("shop", "shop"))] {
            resource.refresh().await.unwrap();
            assert_eq!(resource.plan(inputs).await.unwrap().action, Action::NoOp);
        }

        let mut rival = second.instance::<UrlMapRoutes>("rival");
        assert!(rival.apply(routes("shop", "theirs")).await.unwrap_err().mentions("shop"));
        assert_eq!(rival.snapshot(), None);

        shop.destroy().await.unwrap();
        assert_eq!(matchers(&api), ["blog"]);
    }
}

fn backend(rng: &mut Rng) -> String {
    let name = format!("backend-{}", rng.u8(..3));
    if rng.bool() { name } else { format!("projects/{PROJECT}/global/backendServices/{name}") }
}

/// Google's rules span fields in ways that the schema does not say, so routes are made by hand.
#[test]
fn generated_lifecycles_of_a_map_hold() {
    let host_rules = |rng: &mut Rng| {
        let mut rules = ["a", "B", "c"]
            .map(|host| json!({"hosts": [format!("{host}.example.com")], "pathMatcher": "main"}));
        rng.shuffle(&mut rules);
        json!(rules[..rng.usize(1..=3)])
    };
    let path_matchers = |rng: &mut Rng| {
        let rule = |number| json!({"paths": [format!("/{number}/*")], "service": backend(rng)});
        let rules: Json = (0..3).map(rule).collect();
        json!([{"name": "main", "defaultService": backend(rng), "pathRules": rules}])
    };
    let left_out = [
        "project",
        "defaultRouteAction",
        "defaultUrlRedirect",
        "defaultCustomErrorResponsePolicy",
        "headerAction",
        "tests",
        "release",
        "deletionPolicy",
    ];
    let check = Check::new::<UrlMap, _>(|| provider(&api())).settings(settings());
    (left_out.into_iter().fold(check, |check, field| check.pin(field, Value::Null)))
        .generate("defaultService", backend)
        .generate("hostRules", host_rules)
        .generate("pathMatchers", path_matchers)
        .cases(6)
        .run();
}
