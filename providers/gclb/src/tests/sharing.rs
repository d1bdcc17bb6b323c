//! Several owners in one map.

use super::*;

#[tokio::test(start_paused = true)]
async fn teams_share_a_matcher_path_by_path() {
    let (api, mut map) = made(sites(&["a"])).await;
    let before = stored(&api);
    let cart = Managed::routes().applied(&api, path_in_a("/cart/*", "cart")).await;
    let mut search = Managed::routes().applied(&api, path_in_a("/search", "search")).await;
    assert_fails(
        Managed::routes().apply(&process(&api), path_in_a("/search", "rival")).await,
        &["/search", "rival"],
    );
    assert_fails(map.apply(&process(&api), front(json!({}))).await, &["cannot be removed", "/cart/*"]);

    cart.destroy(&process(&api)).await.unwrap();
    assert!(!search.differs(&api, path_in_a("/search", "search")).await);
    search.destroy(&process(&api)).await.unwrap();
    assert_eq!(stored(&api), before);
}

#[tokio::test(start_paused = true)]
async fn route_rules_of_several_owners_are_sent_by_priority() {
    let (api, _) = made(sites(&["a"])).await;
    for priority in [100, 0, 20] {
        let rule = json!({"priority": priority, "matchRules": [{"prefixMatch": "/"}], "service": "x"});
        Managed::routes().applied(&api, json!({"pathMatchers": [{"name": "a", "routeRules": [rule]}]})).await;
    }
    let rules = stored(&api)["pathMatchers"][0]["routeRules"].take();
    assert_eq!([0, 1, 2].map(|place| rules[place]["priority"].as_i64()), [None, Some(20), Some(100)]);
}

#[tokio::test(start_paused = true)]
async fn a_blank_description_does_not_quietly_claim_a_matcher() {
    let (api, _) = made(sites(&["a"])).await;
    let mut inputs = path_in_a("/x", "x");
    inputs["pathMatchers"][0]["description"] = "".into();
    assert_fails(
        Managed::routes().apply(&process(&api), inputs).await,
        &["pathMatchers[\"a\"] already exists"],
    );
}

#[tokio::test(start_paused = true)]
async fn a_handover_writes_nothing() {
    let api = api_with_map();
    let old = Managed::routes().applied(&api, sites(&["a", "b"])).await;
    api.clear_log();
    let new = Managed::routes().applied(&api, with(sites(&["a"]), json!({"adopt": true}))).await;
    let old = old.applied(&api, with(sites(&["b"]), json!({"release": true}))).await;
    let old = old.applied(&api, sites(&["b"])).await;
    assert_eq!(api.write_count(), 0);

    old.destroy(&process(&api)).await.unwrap();
    assert_eq!(hosts(&api), ["a"]);
    new.destroy(&process(&api)).await.unwrap();
    assert_eq!(hosts(&api), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn exclusive_names_what_it_removes() {
    let (api, map) = made(sites(&["a"])).await;
    add(&api, sites(&["stray"]));
    let inputs = front(with(sites(&["a"]), json!({"exclusive": true})));
    assert_mentions(
        &map.plan(&process(&api), inputs.clone()).await.unwrap(),
        &["removes", "stray.example.com"],
    );
    let mut map = map.applied(&api, inputs.clone()).await;
    assert_eq!(hosts(&api), ["a"]);
    add(&api, sites(&["stray"]));
    assert!(map.differs(&api, inputs).await);
}

#[tokio::test(start_paused = true)]
async fn an_import_releases_what_is_not_declared() {
    let api = api_with_map();
    add(&api, sites(&["a", "theirs"]));
    let mut map = Managed::map();
    map.import(&process(&api), "front").await;
    let warnings = map.plan(&process(&api), front(sites(&["a"]))).await.unwrap();
    assert_mentions(&warnings, &["stay in the map", "theirs.example.com"]);
    let map = map.applied(&api, front(sites(&["a"]))).await;
    assert_eq!(api.write_count(), 0);
    map.applied(&api, front(json!({}))).await;
    assert_eq!(hosts(&api), ["theirs"]);
}

#[tokio::test(start_paused = true)]
async fn zeros_are_sent_only_where_they_mean_something() {
    let header = json!({"headerName": "x-via", "headerValue": "edge", "replace": false});
    let mirror = json!({"backendService": link("shadow"), "mirrorPercent": 0});
    let (api, _) = made(json!({
        "headerAction": {"requestHeadersToAdd": [header], "responseHeadersToRemove": []},
        "defaultRouteAction": {"requestMirrorPolicy": mirror, "corsPolicy": {"maxAge": 0}},
    }))
    .await;
    assert_eq!(stored(&api)["headerAction"], json!({"requestHeadersToAdd": [header]}));
    assert_eq!(stored(&api)["defaultRouteAction"], json!({"requestMirrorPolicy": mirror}));
}

#[tokio::test(start_paused = true)]
async fn a_default_that_drifted_to_the_other_kind_is_restored() {
    let service = json!({"defaultService": link("a"), "defaultRouteAction": null});
    let weights = json!({"weightedBackendServices": [{"backendService": link("canary"), "weight": 1}]});
    let weighted = json!({"defaultService": null, "defaultRouteAction": weights});
    for (ours, drifted) in [(&service, &weighted), (&weighted, &service)] {
        let matchers = json!({"pathMatchers": [with(json!({"name": "a"}), ours.clone())]});
        let inputs = with(with(sites(&["a"]), matchers), ours.clone());
        let (api, map) = made(inputs.clone()).await;
        let before = stored(&api);
        api.edit_map("front", |map| {
            *map = with(map.take(), drifted.clone());
            map["pathMatchers"][0] = with(json!({"name": "a"}), drifted.clone());
        });
        map.applied(&api, front(inputs)).await;
        assert_eq!(stored(&api), before);
    }
}

#[tokio::test(start_paused = true)]
async fn a_destroy_spares_what_its_successor_adopted_in_the_same_run() {
    let api = api_with_map();
    let old = Managed::routes().applied(&api, sites(&["a", "b"])).await;
    Managed::routes().applied(&api, path_in_a("/theirs", "theirs")).await;
    let (gclb, matcher) = (process(&api), stored(&api)["pathMatchers"][0].take());
    Managed::routes().apply(&gclb, with(sites(&["a"]), json!({"adopt": true}))).await.unwrap();
    old.destroy(&gclb).await.unwrap();
    assert_eq!(hosts(&api), ["a"]);
    assert_eq!(stored(&api)["pathMatchers"], json!([matcher]));
}
