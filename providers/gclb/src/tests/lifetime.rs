//! A resource never changes or deletes a map that is not the one it knew.

use compute_emulator::{Call, Fault, On, Phase};

use super::*;

fn recreate(api: &Compute, entries: Json) {
    api.delete_map("front");
    api.put_map("front", with(json!({"defaultService": link("web")}), entries));
    api.clear_log();
}

#[tokio::test(start_paused = true)]
async fn a_create_never_takes_over_a_map() {
    let (api, mut map) = (api_with_map(), Managed::map());
    assert_fails(
        map.apply(&process(&api), front(json!({"adopt": true}))).await,
        &["already exists", "Import"],
    );
    assert!(map.state.is_none());
    assert_eq!(api.write_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_create_that_loses_a_race_records_nothing() {
    let (api, mut map) = (api(), Managed::map());
    let (gclb, gate) = (process(&api), api.hold(On::call(Call::Insert), Phase::Before));
    let rival = async {
        gate.reached().await;
        api.put_map("front", json!({"defaultService": link("web")}));
        gate.release();
    };
    let (result, ()) = tokio::join!(map.apply(&gclb, front(json!({}))), rival);
    assert_fails(result, &["already exists"]);
    assert!(map.state.is_none());
}

/// A map resource whose insert was never answered.
async fn unanswered(api: &Compute, fault: Fault) -> Managed {
    let mut map = Managed::map();
    api.inject(On::write().times(usize::MAX), fault);
    assert_fails(map.apply(&process(api), front(sites(&["a"]))).await, &["may have been made"]);
    api.clear_faults();
    map
}

#[tokio::test(start_paused = true)]
async fn an_unanswered_insert_is_recognised_by_its_content() {
    let api = api();
    let mut map = unanswered(&api, Fault::LostReply).await;
    assert!(!map.differs(&api, front(sites(&["a"]))).await);
    assert_eq!(map.state.unwrap().outputs.get("numericId").as_str(), stored(&api)["id"].as_str());
}

#[tokio::test(start_paused = true)]
async fn an_unanswered_insert_does_not_claim_a_later_map() {
    let api = api();
    let mut map = unanswered(&api, Fault::Reset).await;
    api.put_map("front", front(with(sites(&["a"]), json!({"defaultService": link("theirs")}))));
    map.destroy(&process(&api)).await.unwrap();
    assert_fails(map.apply(&process(&api), front(sites(&["a"]))).await, &["already exists"]);
    assert_eq!(stored(&api)["defaultService"], link("theirs"));
}

#[tokio::test(start_paused = true)]
async fn an_update_finishes_a_create_that_never_arrived() {
    let api = api();
    unanswered(&api, Fault::Reset).await.applied(&api, front(sites(&["a"]))).await;
    assert_eq!(hosts(&api), ["a"]);
}

#[tokio::test(start_paused = true)]
async fn a_recreated_map_is_neither_updated_nor_deleted() {
    let (api, mut map) = made(sites(&["a"])).await;
    recreate(&api, sites(&["a"]));
    assert_fails(map.apply(&process(&api), front(json!({}))).await, &["replaced by another map"]);
    map.destroy(&process(&api)).await.unwrap();
    assert_eq!(api.write_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn routes_own_nothing_in_a_recreated_map() {
    let api = api_with_map();
    let mut routes = Managed::routes().applied(&api, sites(&["a"])).await;
    recreate(&api, sites(&["a"]));
    routes.destroy(&process(&api)).await.unwrap();
    assert_fails(routes.apply(&process(&api), sites(&["a", "b"])).await, &["not owned by this resource"]);
    assert!(routes.read(&process(&api), "front").await.is_none());
    assert_eq!(api.write_count(), 0);

    let mut routes = routes.applied(&api, sites(&["b"])).await;
    assert_eq!(hosts(&api), ["a", "b"]);
    assert!(!routes.differs(&api, sites(&["b"])).await);
}

#[tokio::test(start_paused = true)]
async fn the_deletion_policy_is_followed() {
    let (api, map) = made(json!({"deletionPolicy": "PREVENT"})).await;
    assert_fails(map.destroy(&process(&api)).await, &["PREVENT"]);
    let map = map.applied(&api, front(json!({"deletionPolicy": "ABANDON"}))).await;
    map.destroy(&process(&api)).await.unwrap();
    assert_eq!(api.write_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn ids_are_read_in_every_form_and_scope() {
    let gclb = process(&api());
    let read = |reach, id| gclb.parse_id(reach, id).map(|id| id.to_string());
    let regional = "projects/demo-project/regions/r1/urlMaps/front";
    for id in ["r1/front", "demo-project/r1/front", "regions/r1/urlMaps/front", regional] {
        assert_eq!(read(Reach::Regional, id).unwrap(), regional);
    }
    assert_fails(read(Reach::Regional, "front"), &["GOOGLE_REGION"]);
    assert_fails(read(Reach::Regional, "global/urlMaps/front"), &["is global"]);
    assert_fails(read(Reach::Global, regional), &["global maps"]);
    assert_fails(read(Reach::Either, "projects/p/global/backendServices/web"), &["not the id"]);
    assert_fails(read(Reach::Global, "../front"), &["not a valid project"]);
}
