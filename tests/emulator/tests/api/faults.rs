use std::collections::HashSet;

use compute_emulator::{Call, Fault, On, Phase, RandomFaults};

use super::*;

#[tokio::test(start_paused = true)]
async fn each_fault_has_its_reply_and_its_effect() {
    for (fault, seen, stored) in [
        (Fault::Status(429), "429", false),
        (Fault::ExpiredToken, "401", false),
        (Fault::Reset, "reset", false),
        (Fault::LostReply, "reset", true),
        (Fault::StatusAfterEffect(503), "503", true),
        (Fault::TruncatedJson, "not JSON", true),
        (Fault::FailedOperation(500), "INTERNAL_ERROR", false),
        (Fault::EndlessOperation { takes_effect: false }, "RUNNING", false),
        (Fault::EndlessOperation { takes_effect: true }, "RUNNING", true),
        (Fault::MapDeleted, "404", false),
    ] {
        let api = with_web();
        api.inject(On::write(), fault);
        let reply = send(&api, "PUT", WEB, described(&api, "new")).await;
        assert_eq!(summarise(&api, reply).await, seen, "{fault:?}");
        let changed = api.map("web").is_some_and(|map| map["description"] == "new");
        assert_eq!(changed, stored, "{fault:?}");
        assert_eq!(api.requests()[0].fault, Some(fault));
    }
}

async fn summarise(api: &Compute, reply: Result<Response<Bytes>, Dropped>) -> String {
    let Ok(reply) = reply else {
        return "reset".into();
    };
    if !reply.status().is_success() {
        return reply.status().as_str().into();
    }
    let Ok(operation) = serde_json::from_slice(reply.body()) else {
        return "not JSON".into();
    };
    let operation = wait(api, &operation).await;
    let code = operation["error"]["errors"][0]["code"].as_str();
    code.or(operation["status"].as_str()).unwrap().into()
}

#[tokio::test]
async fn a_recreated_map_has_a_new_id_and_only_its_default() {
    let api = with_web();
    api.edit_map("web", |map| map["tests"] = json!([{"host": "example.com"}]));
    let old = get(&api, WEB).await;
    api.inject(On::any(), Fault::MapRecreated);
    let new = get(&api, WEB).await;
    assert_ne!(new["id"], old["id"]);
    assert_eq!((&new["defaultService"], new.get("tests")), (&old["defaultService"], None));
}

#[tokio::test]
async fn scripts_choose_their_requests_and_strike_in_turn() {
    let api = with_web();
    api.inject(On::any().about("other").always(), Fault::Status(500));
    api.inject(On::call(Call::Get).about("web").skip(1).times(2), Fault::Status(503));
    let mut statuses = Vec::new();
    for _ in 0..4 {
        statuses.push(send(&api, "GET", WEB, Value::Null).await.unwrap().status().as_u16());
    }
    assert_eq!(statuses, [200, 503, 503, 200]);
}

#[tokio::test]
async fn an_edit_before_the_next_write_makes_it_stale_once() {
    let api = with_web();
    api.clear_log();
    api.before_next_write("web", |map| map["theirs"] = true.into());
    let reply = call(&api, "PUT", WEB, described(&api, "ours")).await;
    assert_eq!(refusal(&reply), (412, "conditionNotMet"));
    write(&api, "PUT", WEB, described(&api, "ours")).await;

    assert_eq!(get(&api, WEB).await["theirs"], true);
    let by_outsider: Vec<bool> = api.commits().iter().map(|commit| commit.outsider).collect();
    assert_eq!(by_outsider, [true, false]);
}

#[tokio::test]
async fn random_faults_follow_their_seed_and_cover_every_kind() {
    async fn history(seed: u64) -> Vec<Option<Fault>> {
        let api = with_web();
        api.inject_random(RandomFaults::new(seed, 0.5));
        for _ in 0..400 {
            api.put_map("web", web());
            let _ = send(&api, "PATCH", WEB, json!({})).await;
        }
        api.requests().iter().map(|request| request.fault).collect()
    }
    let first = history(1).await;
    assert_eq!(first, history(1).await);
    assert_ne!(first, history(2).await);
    let kinds: HashSet<_> = first.into_iter().flatten().collect();
    assert_eq!(kinds.len(), Fault::TRANSIENT.len() + Fault::SEVERE.len());
}

#[tokio::test]
async fn a_gate_holds_a_request_before_or_after_its_effect() {
    for (phase, release, gone_while_held, gone_at_last) in [
        (Phase::Before, true, false, true),
        (Phase::Before, false, false, false),
        (Phase::After, true, true, true),
        (Phase::After, false, true, true),
    ] {
        let api = with_web();
        let gate = api.hold(On::write(), phase);
        let test = async {
            assert_eq!(gate.reached().await.call, Call::Delete);
            assert_eq!(api.map("web").is_none(), gone_while_held);
            if release { gate.release() } else { drop(gate) }
        };
        let (reply, ()) = tokio::join!(send(&api, "DELETE", WEB, Value::Null), test);
        assert_eq!((reply.is_ok(), api.map("web").is_none()), (release, gone_at_last));
    }
}
