use std::collections::HashSet;
use std::time::Duration;

use bytes::Bytes;
use compute_emulator::{Compute, Fault, On, Phase, RandomFaults};
use gclb_compute::Effect::{NotApplied, Unknown};
use gclb_compute::ErrorKind::*;
use gclb_compute::{Client, Effect, Error, RetryPolicy, Settings};
use serde_json::json;
use tokio::time::Instant;

use crate::{front, in_process, map_named, resolve, with_token};

fn start() -> (Compute, Client) {
    let compute = Compute::default();
    let client = in_process(&compute, &with_token());
    (compute, client)
}

async fn create(client: &Client) -> Result<(), Error> {
    client.wait(&client.insert(&front(), &map_named("front")).await?).await
}

fn request_ids(compute: &Compute) -> HashSet<String> {
    compute.requests().iter().filter_map(|request| request.query("requestId")).collect()
}

/// A client whose every request gets this reply.
fn answered(status: u16, body: impl ToString) -> Client {
    let body = Bytes::from(body.to_string());
    let reply = move |_| {
        std::future::ready(Ok(http::Response::builder()
            .status(status)
            .header("retry-after", "7")
            .body(body.clone())
            .unwrap()))
    };
    Client::with_transport(&resolve(&with_token(), &[]).unwrap(), reply, RetryPolicy::default())
}

#[tokio::test(start_paused = true)]
async fn a_passing_fault_costs_one_retry_under_the_same_request_id() {
    let statuses = [400, 403, 429, 500, 502, 503, 504].map(Fault::Status);
    let others = [
        Fault::ExpiredToken,
        Fault::Reset,
        Fault::LostReply,
        Fault::TruncatedJson,
        Fault::StatusAfterEffect(503),
    ];
    for fault in statuses.into_iter().chain(others) {
        let (compute, client) = start();
        compute.configure(|config| config.operation_time = Duration::from_secs(60));
        compute.inject(On::write(), fault);
        compute.inject(On::operation(), fault);
        assert_eq!(create(&client).await, Ok(()), "{fault:?}");
        assert_eq!(
            (compute.requests().len(), compute.operation_count(), request_ids(&compute).len()),
            (4, 1, 1),
            "{fault:?}"
        );
        client.wait(&client.delete(&front()).await.unwrap()).await.unwrap();
        assert_eq!(request_ids(&compute).len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_lasting_fault_ends_with_its_kind_and_effect() {
    for (fault, kind, effect, attempts) in [
        (Fault::Status(429), RateLimited, NotApplied, 14),
        (Fault::Status(400), NotReady, NotApplied, 14),
        (Fault::Status(503), Unavailable, Unknown, 9),
        (Fault::Status(412), FingerprintConflict, NotApplied, 1),
        (Fault::ExpiredToken, Unauthenticated, NotApplied, 2),
        (Fault::LostReply, Connection, Unknown, 9),
        (Fault::TruncatedJson, BadReply, Unknown, 9),
        (Fault::FailedOperation(412), FingerprintConflict, NotApplied, 1),
        (Fault::FailedOperation(400), NotReady, NotApplied, 1),
        (Fault::FailedOperation(500), Unavailable, Unknown, 1),
        (Fault::EndlessOperation { takes_effect: true }, Timeout, Unknown, 1),
    ] {
        let (compute, client) = start();
        compute.inject(On::write().always(), fault);
        let error = create(&client).await.unwrap_err();
        assert_eq!(
            (error.kind(), error.effect(), compute.write_count()),
            (kind, effect, attempts),
            "{error}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_after_a_lost_reply_leaves_the_effect_unknown() {
    let (compute, client) = start();
    compute.inject(On::write(), Fault::LostReply);
    compute.inject(On::write(), Fault::Status(409));
    let error = create(&client).await.unwrap_err();
    assert_eq!((error.kind(), error.effect()), (AlreadyExists, Unknown));
    compute.inject(On::any().always(), Fault::Reset);
    assert_eq!(client.get(&front()).await.unwrap_err().effect(), NotApplied);
}

#[tokio::test(start_paused = true)]
async fn a_missing_operation_is_not_a_missing_map() {
    let (compute, client) = start();
    compute.inject(On::operation(), Fault::Status(404));
    let error = create(&client).await.unwrap_err();
    assert_eq!((error.kind(), error.effect()), (Other, Unknown));
}

#[tokio::test(start_paused = true)]
async fn timeouts_bound_a_request_and_a_whole_call() {
    let compute = Compute::default();
    let client = in_process(&compute, &Settings { request_timeout: Some("1m30s".into()), ..with_token() });
    let _gate = compute.hold(On::write(), Phase::After);
    let start = Instant::now();
    create(&client).await.unwrap();
    assert_eq!((start.elapsed().as_secs(), compute.write_count()), (90, 2));

    compute.inject(On::write(), Fault::EndlessOperation { takes_effect: false });
    let (start, client) = (Instant::now(), client.within(Duration::from_secs(45)));
    let error = client.wait(&client.delete(&front()).await.unwrap()).await.unwrap_err();
    assert_eq!((error.kind(), error.effect(), start.elapsed().as_secs()), (Timeout, Unknown, 45));
    let late = client.delete(&front()).await.unwrap_err();
    assert_eq!((late.kind(), late.effect(), compute.write_count()), (Timeout, NotApplied, 3));
}

#[tokio::test(start_paused = true)]
async fn replies_are_classified() {
    let error = |error| json!({"error": error}).to_string();
    for (status, body, kind) in [
        (404, "<html>Not Found</html>".to_owned(), Other),
        (404, String::new(), Other),
        (404, r#"{"error": {"co"#.to_owned(), BadReply),
        (502, "<html>".to_owned(), Unavailable),
        (302, String::new(), Other),
        (200, "[]".to_owned(), BadReply),
        (200, "{}".to_owned(), BadReply),
        (400, error(json!({"errors": [{"reason": "invalid"}]})), Invalid),
        (400, error(json!({"errors": [{"reason": "resourceInUseByAnotherResource"}]})), InUse),
        (403, error(json!({"message": "Bearer MARKED-token may not"})), PermissionDenied),
        (403, error(json!({"errors": [{"reason": "quotaExceeded"}]})), Other),
        (403, error(json!({"details": [{"reason": "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED"}]})), RateLimited),
        (
            403,
            error(json!({"message": "Quota exceeded for quota metric 'a' and limit 'a per minute'"})),
            RateLimited,
        ),
    ] {
        let error = answered(status, &body).get(&front()).await.unwrap_err();
        assert_eq!(error.kind(), kind, "{body}");
        assert!(!format!("{error} {error:?}").contains("MARKED"));
    }
}

#[tokio::test(start_paused = true)]
async fn an_odd_server_cannot_loop_or_redirect_the_client() {
    let pages = answered(200, json!({"nextPageToken": "again"})).list(front().scope(), None).await;
    assert_eq!(pages.unwrap_err().kind(), BadReply);
    let error = answered(200, json!({"name": "../x"})).delete(&front()).await.unwrap_err();
    assert_eq!((error.kind(), error.effect()), (BadReply, Unknown));
    // On a paused clock, a loop that never slept would never reach the deadline.
    let hasty = answered(200, json!({"name": "op", "status": "RUNNING"})).within(Duration::from_secs(5));
    assert_eq!(create(&hasty).await.unwrap_err().kind(), Timeout);
}

#[tokio::test(start_paused = true)]
async fn delays_grow_with_jitter_and_honour_retry_after() {
    let (_, client) = start();
    let [first, second] = [client.backoff(), client.backoff()]
        .map(|mut backoff| Vec::from_iter(std::iter::from_fn(|| backoff.next_delay(RateLimited))));
    assert_ne!(first, second);
    assert!(first[..9].is_sorted() && first.iter().all(|delay| delay.as_secs() < 30));
    assert!(first.iter().sum::<Duration>() > Duration::from_secs(60));

    let start = Instant::now();
    answered(429, "").within(Duration::from_secs(10)).get(&front()).await.unwrap_err();
    assert_eq!(start.elapsed().as_secs(), 7);
}

#[tokio::test(start_paused = true)]
async fn under_random_faults_the_reported_effect_is_true() {
    let mut seen = HashSet::<Option<Effect>>::new();
    let endless = [true, false].map(|takes_effect| Fault::EndlessOperation { takes_effect });
    let faults = [Fault::TRANSIENT, &endless, &[Fault::FailedOperation(500)]].concat();
    for seed in 0..500 {
        let (compute, client) = start();
        compute.put_map("front", map_named("front"));
        let mut map = compute.map("front").unwrap();
        map["description"] = "ours".into();
        compute.inject_random(RandomFaults::new(seed, 0.5).among(&faults));
        let result = async { client.wait(&client.update(&front(), &map).await?).await }.await;
        let effect = result.err().map(|error| error.effect());
        let is_applied = compute.map("front").unwrap()["description"] == "ours";
        assert!(effect == Some(Unknown) || is_applied == effect.is_none(), "seed {seed}");
        assert!(compute.operation_count() <= 1, "seed {seed}");
        seen.insert(effect);
    }
    assert_eq!(seen.len(), 3);
}
