use std::time::Duration;

use compute_emulator::TakesEffect;
use tokio::time::Instant;

use super::*;

fn slow(seconds: u64) -> Compute {
    let api = with_web();
    api.configure(|config| config.operation_time = Duration::from_secs(seconds));
    api
}

#[tokio::test(start_paused = true)]
async fn a_write_shows_when_its_operation_ends_and_wait_gives_up_after_two_minutes() {
    let api = slow(150);
    let started = Instant::now();
    let operation = call(&api, "PUT", WEB, described(&api, "new")).await;

    assert_eq!(wait(&api, &operation).await["status"], "RUNNING");
    assert_eq!(started.elapsed().as_secs(), 120);
    assert_eq!(get(&api, WEB).await.get("description"), None);

    assert_eq!(wait(&api, &operation).await["status"], "DONE");
    assert_eq!(started.elapsed().as_secs(), 150);
    assert_eq!(get(&api, WEB).await["description"], "new");
    let polled = get(&api, &format!("global/operations/{}", operation["name"].as_str().unwrap())).await;
    assert_eq!(polled["progress"], 100);
}

#[tokio::test(start_paused = true)]
async fn the_loser_of_a_race_fails_in_its_operation() {
    let api = slow(1);
    call(&api, "PUT", WEB, described(&api, "winner")).await;
    let loser = call(&api, "PUT", WEB, described(&api, "loser")).await;

    let loser = wait(&api, &loser).await;
    assert_eq!(loser["error"]["errors"][0]["code"], "CONDITION_NOT_MET");
    assert_eq!(loser["httpErrorStatusCode"], 412);
    assert_eq!(get(&api, WEB).await["description"], "winner");
}

#[tokio::test(start_paused = true)]
async fn a_write_stored_at_acceptance_turns_rivals_away() {
    let api = slow(1);
    api.configure(|config| config.takes_effect = TakesEffect::AtAcceptance);
    let stale = described(&api, "rival");
    let operation = call(&api, "PUT", WEB, described(&api, "first")).await;

    assert_eq!(get(&api, WEB).await["description"], "first");
    assert_eq!(refusal(&call(&api, "PUT", WEB, stale).await), (412, "conditionNotMet"));
    let fresh = described(&api, "rival");
    assert_eq!(refusal(&call(&api, "PUT", WEB, fresh.clone()).await), (400, "resourceNotReady"));
    wait(&api, &operation).await;
    write(&api, "PUT", WEB, fresh).await;
}

#[tokio::test]
async fn a_repeated_request_id_returns_the_first_operation() {
    let api = with_web();
    let id = "7b1f0c52-9d1e-4a57-8f0e-3c2a6d4e5b19";
    let path = format!("{WEB}?requestId={id}");
    let first = call(&api, "PUT", &path, described(&api, "first")).await;
    let second = call(&api, "PUT", &path, described(&api, "second")).await;

    assert_eq!((&second["name"], &second["clientOperationId"]), (&first["name"], &json!(id)));
    assert_eq!(get(&api, WEB).await["description"], "first");
    assert_eq!((api.write_count(), api.operation_count()), (2, 1));
}
