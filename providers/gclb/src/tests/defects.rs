//! One test for each defect of the 2017 `google_compute_url_map`, on which this resource is modelled.

use compute_emulator::{Call, Fault, On};

use super::*;

fn tested(tests: Json) -> Json {
    with(sites(&["a"]), json!({"tests": tests}))
}

fn test_of(path: &str) -> Json {
    json!({"host": "a.example.com", "path": path, "service": "a"})
}

fn a_with_hosts(hosts: &[&str]) -> Json {
    with(sites(&["a"]), json!({"hostRules": [{"hosts": hosts, "pathMatcher": "a"}]}))
}

#[tokio::test(start_paused = true)]
async fn d01_an_edited_test_is_sent() {
    let (api, map) = made(tested(json!([test_of("/old")]))).await;
    map.applied(&api, front(tested(json!([test_of("/new")])))).await;
    let expected =
        json!([{"host": "a.example.com", "path": "/new", "service": link("a"), "description": ""}]);
    assert_eq!(stored(&api)["tests"], expected);
}

#[tokio::test(start_paused = true)]
async fn d02_changing_tests_leaves_matchers_and_other_tests() {
    let (api, map) = made(tested(json!([test_of("/ours")]))).await;
    add(&api, json!({"tests": [{"host": "a.example.com", "path": "/theirs", "service": link("a")}]}));
    let before = stored(&api);
    map.applied(&api, front(sites(&["a"]))).await;
    assert_eq!(stored(&api)["tests"], json!([before["tests"][1]]));
    assert_eq!(stored(&api)["pathMatchers"], before["pathMatchers"]);
}

#[tokio::test(start_paused = true)]
async fn d03_tests_are_told_apart_by_host_path_and_headers() {
    let with_header = with(test_of("/x"), json!({"headers": [{"name": "x-ring", "value": "early"}]}));
    let (api, map) = made(tested(json!([test_of("/x"), with_header, test_of("//x")]))).await;
    assert_eq!(stored(&api)["tests"].as_array().unwrap().len(), 3);
    map.applied(&api, front(tested(json!([with_header])))).await;
    assert_eq!(stored(&api)["tests"].as_array().unwrap().len(), 1);
    assert_eq!(stored(&api)["tests"][0]["headers"], with_header["headers"]);
}

#[tokio::test(start_paused = true)]
async fn d04_an_emptied_description_is_cleared() {
    for emptied in [json!({}), json!({"description": ""})] {
        let (api, map) = made(json!({"description": "old"})).await;
        map.applied(&api, front(emptied)).await;
        assert_eq!(stored(&api)["description"], Json::Null);
    }
}

#[tokio::test(start_paused = true)]
async fn d05_drift_of_the_default_and_the_description_is_reported() {
    for (field, value) in [("description", "changed".to_owned()), ("defaultService", link("other"))] {
        let (api, mut map) = made(json!({"description": "ours"})).await;
        assert!(!map.differs(&api, front(json!({"description": "ours"}))).await);
        api.edit_map("front", |map| map[field] = value.into());
        assert!(map.differs(&api, front(json!({"description": "ours"}))).await);
    }
}

#[tokio::test(start_paused = true)]
async fn d06_only_its_owner_writes_the_default() {
    let api = api_with_map();
    let routes = Managed::routes().applied(&api, sites(&["a"])).await;
    api.edit_map("front", |map| map["defaultService"] = link("newer").into());
    routes.applied(&api, sites(&["b"])).await;
    assert_eq!(stored(&api)["defaultService"], link("newer"));
}

#[tokio::test(start_paused = true)]
async fn d07_the_order_stays_and_new_entries_follow_as_declared() {
    let (api, map) = made(sites(&["m", "c"])).await;
    add(&api, sites(&["theirs"]));
    map.applied(&api, front(sites(&["z", "c", "b", "m"]))).await;
    assert_eq!(hosts(&api), ["m", "c", "theirs", "z", "b"]);
}

#[tokio::test(start_paused = true)]
async fn d08_host_rules_may_share_a_matcher() {
    let (api, map) = made(a_with_hosts(&["one"])).await;
    add(&api, json!({"hostRules": [{"hosts": ["theirs"], "pathMatcher": "a"}]}));
    let mut map = map.applied(&api, front(a_with_hosts(&["one", "two"]))).await;
    assert_eq!(hosts(&api), ["one", "two", "theirs"]);
    assert!(!map.differs(&api, front(a_with_hosts(&["one", "two"]))).await);
}

#[test]
fn d09_repeated_hosts_and_matcher_names_are_refused() {
    let map = Managed::map();
    let inputs = map.inputs(front(sites(&["a", "a"])));
    let failures = sutler_core::check::check(map.slot(), &inputs, |field| &field.name);
    assert_fails(
        sutler::Error::unless_empty(failures),
        &["\"a.example.com\" appears twice", "the same name \"a\""],
    );
}

#[tokio::test(start_paused = true)]
async fn d10_removing_a_host_rule_keeps_the_hosts_of_others_in_it() {
    let (api, map) = made(a_with_hosts(&["ours"])).await;
    api.edit_map("front", |map| map["hostRules"][0]["hosts"] = json!(["ours", "theirs"]));
    map.applied(&api, front(with(sites(&["a"]), json!({"hostRules": []})))).await;
    assert_eq!(hosts(&api), ["theirs"]);
}

#[tokio::test(start_paused = true)]
async fn d11_an_entry_of_another_owner_is_taken_only_on_request() {
    let (api, mut map) = made(json!({})).await;
    add(&api, sites(&["a"]));
    let ours = with(sites(&["a"]), json!({"pathMatchers": [{"name": "a", "defaultService": "mine"}]}));
    let refused = map.apply(&process(&api), front(ours.clone())).await;
    assert_fails(refused, &["pathMatchers[\"a\"]", &link("a"), &link("mine"), "adopt"]);
    assert_eq!(api.write_count(), 0);
    map.applied(&api, with(front(ours), json!({"adopt": true}))).await;
    assert_eq!(stored(&api)["pathMatchers"][0]["defaultService"], link("mine"));
}

#[tokio::test(start_paused = true)]
async fn d12_paths_of_others_in_our_matcher_are_no_drift_and_survive() {
    let (api, mut map) = made(sites(&["a"])).await;
    Managed::routes().applied(&api, path_in_a("/theirs", "theirs")).await;
    assert!(!map.differs(&api, front(sites(&["a"]))).await);
    let changed = with(sites(&["a"]), json!({"pathMatchers": [{"name": "a", "defaultService": "next"}]}));
    map.applied(&api, front(changed)).await;
    assert_eq!(stored(&api)["pathMatchers"][0]["pathRules"][0]["paths"], json!(["/theirs"]));
}

#[tokio::test(start_paused = true)]
async fn d13_the_merged_map_is_validated() {
    let (api, mut map) = made(sites(&["a", "b"])).await;
    add(&api, json!({"hostRules": [{"hosts": ["theirs"], "pathMatcher": "a"}]}));
    assert_fails(map.apply(&process(&api), front(sites(&["b"]))).await, &["theirs", "no path matcher"]);
    assert_eq!(api.write_count(), 0);

    let moved = json!({"hostRules": [{"hosts": ["a.example.com", "b.example.com"], "pathMatcher": "b"}]});
    map.applied(&api, front(with(sites(&["a", "b"]), moved))).await;
    assert_eq!(hosts(&api), ["b", "a", "theirs"]);
}

#[tokio::test(start_paused = true)]
async fn d14_a_delete_does_not_destroy_the_entries_of_others() {
    let (api, map) = made(sites(&["a"])).await;
    add(&api, sites(&["theirs"]));
    assert_fails(map.destroy(&process(&api)).await, &["theirs.example.com", "force_destroy"]);
    assert_eq!(hosts(&api), ["a", "theirs"]);
    let map = map.applied(&api, front(with(sites(&["a"]), json!({"forceDestroy": true})))).await;
    map.destroy(&process(&api)).await.unwrap();
    assert_eq!(api.map("front"), None);
}

#[tokio::test(start_paused = true)]
async fn d15_deleting_what_is_gone_succeeds() {
    let (api, map) = made(json!({})).await;
    let routes = Managed::routes().applied(&api, sites(&["a"])).await;
    api.inject(On::call(Call::Update), Fault::MapDeleted);
    routes.destroy(&process(&api)).await.unwrap();
    map.destroy(&process(&api)).await.unwrap();

    let map = Managed::map().applied(&api, front(json!({}))).await;
    api.inject(On::call(Call::Delete), Fault::MapDeleted);
    map.destroy(&process(&api)).await.unwrap();
    assert_eq!(api.map("front"), None);
}

#[tokio::test(start_paused = true)]
async fn d16_an_existing_map_can_be_imported_or_joined() {
    let api = api_with_map();
    Managed::routes().applied(&api, sites(&["a"])).await;
    for id in ["front", "demo-project/front", "projects/demo-project/global/urlMaps/front"] {
        let mut map = Managed::map();
        map.import(&process(&api), id).await;
        assert!(!map.differs(&api, front(sites(&["a"]))).await);
    }
}

#[tokio::test(start_paused = true)]
async fn d17_every_passing_fault_is_retried() {
    for &fault in Fault::TRANSIENT {
        let (api, map) = made(sites(&["a"])).await;
        api.inject(On::write(), fault);
        map.applied(&api, front(sites(&["b"]))).await;
        assert_eq!(hosts(&api), ["b"], "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn d18_a_map_is_recorded_although_the_wait_fails() {
    let (api, mut map) = (api(), Managed::map());
    api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
    assert_fails(map.apply(&process(&api), front(json!({}))).await, &["may have been made"]);
    assert_eq!(map.state.as_ref().unwrap().outputs.get("numericId").as_str(), stored(&api)["id"].as_str());
    map.destroy(&process(&api)).await.unwrap();
    assert_eq!(api.map("front"), None);
}

#[tokio::test(start_paused = true)]
async fn d19_a_failed_update_forgets_no_ownership() {
    let (api, mut map) = made(sites(&["stale"])).await;
    api.inject(On::write().times(usize::MAX), Fault::Status(412));
    assert_fails(map.apply(&process(&api), front(sites(&["new"]))).await, &["fingerprint"]);
    api.clear_faults();
    map.applied(&api, front(sites(&["new"]))).await;
    assert_eq!(hosts(&api), ["new"]);
}

#[tokio::test(start_paused = true)]
async fn d20_references_are_compared_by_what_they_name() {
    let (api, mut map) = made(json!({})).await;
    let beta = "https://compute.googleapis.com/compute/beta/projects/demo-project/global/backendServices/web";
    for spelling in
        ["web", "global/backendServices/web", "projects/demo-project/global/backendServices/web", beta]
    {
        assert!(!map.differs(&api, front(json!({"defaultService": spelling}))).await, "{spelling}");
    }
    for other in ["projects/other/global/backendServices/web", "global/backendBuckets/web"] {
        assert!(map.differs(&api, front(json!({"defaultService": other}))).await, "{other}");
    }
}

#[tokio::test(start_paused = true)]
async fn d21_reordering_is_no_change() {
    let (api, mut map) = made(sites(&["a", "b"])).await;
    assert!(!map.differs(&api, front(sites(&["b", "a"]))).await);
    map.applied(&api, front(sites(&["b", "a"]))).await;
    assert_eq!(api.write_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn d22_unknown_fields_survive() {
    let (api, map) = made(sites(&["a"])).await;
    api.edit_map("front", |map| {
        map["future"] = json!({"ratio": 0.25});
        map["pathMatchers"][0]["future"] = json!([1]);
    });
    map.applied(&api, front(sites(&["a", "b"]))).await;
    assert_eq!(stored(&api)["future"], json!({"ratio": 0.25}));
    assert_eq!(stored(&api)["pathMatchers"][0]["future"], json!([1]));
}

#[tokio::test(start_paused = true)]
async fn d23_redirects_route_rules_and_regions_work() {
    let (api, path) = (api(), "projects/demo-project/regions/europe-west1/urlMaps/front");
    api.put_map(path, json!({"defaultUrlRedirect": {"httpsRedirect": true}}));
    let rule =
        json!({"priority": 0, "matchRules": [{"prefixMatch": "/old"}], "urlRedirect": {"pathRedirect": "/"}});
    let matchers = json!([{"name": "a", "defaultService": "a", "routeRules": [rule]}]);
    let inputs = with(sites(&["a"]), json!({"region": "europe-west1", "pathMatchers": matchers}));
    let mut routes = Managed::routes().applied(&api, inputs.clone()).await;
    let backend = format!("{LINK_BASE}projects/demo-project/regions/europe-west1/backendServices/a");
    assert_eq!(api.map(path).unwrap()["pathMatchers"][0]["defaultService"], backend);
    assert!(!routes.differs(&api, inputs).await);
}

#[tokio::test(start_paused = true)]
async fn d24_the_id_is_the_path_and_the_number_shows_recreation() {
    let (api, mut map) = made(json!({})).await;
    assert_eq!(map.state.as_ref().unwrap().id, "projects/demo-project/global/urlMaps/front");
    api.delete_map("front");
    api.put_map("front", json!({"defaultService": link("web")}));
    map.refresh(&process(&api)).await;
    assert!(map.state.is_none());
}

#[tokio::test(start_paused = true)]
async fn d25_the_cause_of_an_error_is_kept() {
    let (api, map) = made(json!({})).await;
    api.put_map(
        "projects/demo-project/global/targetHttpProxies/edge",
        json!({"urlMap": "global/urlMaps/front"}),
    );
    assert_fails(map.destroy(&process(&api)).await, &["cannot delete", "targetHttpProxies/edge"]);
    assert!(api.map("front").is_some());
}
