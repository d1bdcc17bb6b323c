//! What a plan finds, and what it must not fail for.

use compute_emulator::{Fault, On};

use super::*;

fn expecting(backend: &str) -> Json {
    json!({"tests": [{"host": "a.example.com", "path": "/cart", "service": link(backend)}]})
}

#[tokio::test(start_paused = true)]
async fn a_new_map_is_checked_offline() {
    let api = api();
    let planned = Managed::map().plan(&process(&api), front(with(sites(&["a"]), expecting("cart")))).await;
    assert_fails(planned, &["expected: service", "/cart", "the default of matcher \"a\""]);
    assert!(api.requests().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_tests_of_other_owners_run_at_plan_and_at_apply() {
    let (api, _) = made(with(sites(&["a"]), expecting("a"))).await;
    let (mut routes, breaking) = (Managed::routes(), path_in_a("/cart", "cart"));
    assert_fails(routes.plan(&process(&api), breaking.clone()).await, &["path \"/cart\" of matcher \"a\""]);
    assert_fails(routes.apply(&process(&api), breaking).await, &["path \"/cart\" of matcher \"a\""]);
    assert_eq!(api.write_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn taking_traffic_from_another_owner_warns() {
    let (api, _) = made(sites(&["a"])).await;
    let shop = Managed::routes().applied(&api, path_in_a("/shop/*", "shop")).await;
    let warnings = Managed::routes().plan(&process(&api), path_in_a("/shop/cart", "cart")).await.unwrap();
    assert_mentions(&warnings, &["takes traffic from path \"/shop/*\"", "a.example.com/shop/cart"]);
    assert_eq!(shop.plan(&process(&api), path_in_a("/shop/*", "next")).await.unwrap(), "");
}

#[tokio::test(start_paused = true)]
async fn plans_build_on_those_before_them() {
    let gclb = process(&api());
    Managed::map().plan(&gclb, front(json!({}))).await.unwrap();
    assert_eq!(Managed::routes().plan(&gclb, sites(&["a"])).await.unwrap(), "");
    assert_eq!(Managed::routes().plan(&gclb, sites(&["a"])).await.unwrap(), "");
    Managed::routes().plan(&gclb, with(path_in_a("/cart", "cart"), expecting("cart"))).await.unwrap();
    assert_fails(Managed::routes().plan(&gclb, path_in_a("/cart", "rival")).await, &["already exists"]);
}

#[tokio::test(start_paused = true)]
async fn what_the_run_may_yet_make_only_warns() {
    let routes = Managed::routes();
    assert_mentions(&routes.plan(&process(&api()), sites(&["a"])).await.unwrap(), &["does not exist yet"]);
    let warnings = routes.plan(&process(&api_with_map()), path_in_a("/x", "x")).await.unwrap();
    assert_mentions(&warnings, &["no path matcher \"a\" yet"]);
}

#[tokio::test(start_paused = true)]
async fn an_api_that_cannot_be_reached_only_warns() {
    let (api, map) = made(json!({})).await;
    api.inject(On::any().times(usize::MAX), Fault::Reset);
    assert_mentions(&map.plan(&process(&api), front(sites(&["a"]))).await.unwrap(), &["cannot read"]);
}

#[tokio::test(start_paused = true)]
async fn a_tainted_resource_does_not_conflict_with_itself() {
    let api = api_with_map();
    let mut tainted = Managed::routes().applied(&api, sites(&["a"])).await;
    assert_fails(Managed::routes().plan(&process(&api), sites(&["a"])).await, &["already exists"]);
    let gclb = process(&api);
    tainted.refresh(&gclb).await;
    assert_mentions(&Managed::routes().plan(&gclb, sites(&["a"])).await.unwrap(), &["destroyed first"]);
}

#[tokio::test(start_paused = true)]
async fn an_old_fault_blocks_only_if_the_api_says_so() {
    let api = api_with_map();
    add(&api, with(sites(&["a"]), expecting("elsewhere")));
    assert_fails(Managed::routes().plan(&process(&api), sites(&["b"])).await, &["already has a fault"]);
    api.inject(On::call(compute_emulator::Call::Validate).times(usize::MAX), Fault::Status(404));
    assert_mentions(
        &Managed::routes().plan(&process(&api), sites(&["b"])).await.unwrap(),
        &["already has a fault"],
    );
}

#[tokio::test(start_paused = true)]
async fn routes_are_not_withdrawn_for_a_map_that_is_not_there() {
    let api = api_with_map();
    let replacement = Managed { state: None, ..Managed::routes().applied(&api, sites(&["a"])).await };
    let misspelt = with(sites(&["a"]), json!({"urlMap": "frnot"}));
    assert_fails(
        replacement.plan(&process(&api), misspelt).await,
        &["frnot does not exist yet", "would be withdrawn"],
    );
}
