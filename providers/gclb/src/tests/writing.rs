//! Combined writes and shared reads.

use compute_emulator::{Call, Fault, On, Phase, TakesEffect};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};

use super::*;

fn slow_api() -> Compute {
    let api = api_with_map();
    api.configure(|config| config.operation_time = Duration::from_secs(1));
    api
}

async fn create(gclb: &Gclb, inputs: Json) -> Result<Managed> {
    let mut routes = Managed::routes();
    routes.apply(gclb, inputs).await.map(|()| routes)
}

fn tenant(number: usize) -> Json {
    sites(&[&format!("t{number}")])
}

#[tokio::test(start_paused = true)]
async fn a_hundred_resources_take_few_writes_and_one_read() {
    let api = slow_api();
    let gclb = process(&api);
    let creates = stream::iter(0..100).map(|number| create(&gclb, tenant(number)));
    let all: Vec<Managed> = creates.buffer_unordered(10).map(Result::unwrap).collect().await;
    assert_eq!((hosts(&api).len(), api.write_count()), (100, 10));

    api.clear_log();
    for routes in &all {
        assert_eq!(routes.read(&gclb, "front").await.unwrap().inputs.get("hostRules").items().len(), 1);
    }
    assert_eq!(api.requests().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_read_is_never_older_than_our_last_write() {
    let api = api_with_map();
    let gclb = process(&api);
    let mut routes = create(&gclb, sites(&["a"])).await.unwrap();
    routes.refresh(&gclb).await;
    routes.apply(&gclb, sites(&["a", "b"])).await.unwrap();
    assert_eq!(routes.read(&gclb, "front").await.unwrap().inputs.get("hostRules").items().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_bad_member_fails_alone() {
    let api = slow_api();
    add(&api, sites(&["theirs"]));
    let gclb = process(&api);
    let dangling = json!({"hostRules": [{"hosts": ["x"], "pathMatcher": "missing"}]});
    let members = [sites(&["a"]), sites(&["theirs"]), dangling, sites(&["b"])];
    let results = join_all(members.map(|inputs| create(&gclb, inputs))).await;
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, false, true]);
    assert_eq!((hosts(&api), api.write_count()), (vec!["theirs".into(), "a".into(), "b".into()], 1));
}

#[tokio::test(start_paused = true)]
async fn a_member_that_only_the_api_refuses_fails_alone() {
    let api = slow_api();
    api.configure(|config| config.refuse_orphan_matchers = true);
    let gclb = process(&api);
    let orphan = json!({"pathMatchers": [{"name": "orphan", "defaultService": "x"}]});
    let members = [sites(&["a"]), orphan, sites(&["b"]), sites(&["c"])];
    let results = join_all(members.map(|inputs| create(&gclb, inputs))).await;
    assert_eq!(results.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true, true]);
    assert_eq!(hosts(&api), ["a", "b", "c"]);
}

#[tokio::test(start_paused = true)]
async fn members_may_arrive_before_what_they_need() {
    let api = slow_api();
    let gclb = process(&api);
    let results = join_all([path_in_a("/x", "x"), sites(&["a"])].map(|inputs| create(&gclb, inputs))).await;
    assert!(results.iter().all(Result::is_ok));
    assert_eq!(api.write_count(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_caller_that_gives_up_harms_nobody() {
    let api = slow_api();
    let gclb = process(&api);
    let impatient = |name| tokio::time::timeout(Duration::from_millis(300), create(&gclb, sites(&[name])));
    let queued = async {
        tokio::time::sleep(Duration::from_millis(100)).await;
        tokio::join!(impatient("queued"), create(&gclb, sites(&["later"])))
    };
    let (sent, patient, (queued, later)) =
        tokio::join!(impatient("sent"), create(&gclb, sites(&["a"])), queued);
    assert!(sent.is_err() && queued.is_err() && patient.is_ok() && later.is_ok());
    assert_eq!(hosts(&api), ["sent", "a", "later"]);
}

#[tokio::test(start_paused = true)]
async fn many_processes_lose_no_entry() {
    for takes_effect in [TakesEffect::AtCompletion, TakesEffect::AtAcceptance] {
        let api = slow_api();
        api.configure(|config| config.takes_effect = takes_effect);
        join_all((0..30).map(|number| Managed::routes().applied(&api, tenant(number)))).await;
        assert_eq!(hosts(&api).len(), 30);
    }
}

#[tokio::test(start_paused = true)]
async fn a_rival_who_takes_the_entry_first_keeps_it() {
    let (api, mut routes) = (api_with_map(), Managed::routes());
    let (gclb, gate) = (process(&api), api.hold(On::call(Call::Update), Phase::Before));
    let rival = async {
        gate.reached().await;
        add(&api, sites(&["a"]));
        gate.release();
    };
    let (result, ()) = tokio::join!(routes.apply(&gclb, sites(&["a"])), rival);
    assert_fails(result, &["already exists"]);
    assert!(routes.state.is_none());
}

#[tokio::test(start_paused = true)]
async fn entries_of_an_unfinished_create_can_be_withdrawn() {
    let (api, mut routes) = (api_with_map(), Managed::routes());
    api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
    assert_fails(routes.apply(&process(&api), sites(&["a"])).await, &["may have been made"]);
    assert_eq!(hosts(&api), ["a"]);
    routes.destroy(&process(&api)).await.unwrap();
    assert_eq!(hosts(&api), [""; 0]);
}
