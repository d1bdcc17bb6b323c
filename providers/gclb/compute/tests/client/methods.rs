use std::time::Duration;

use compute_emulator::{Call, Compute, Emulator, Fault, On, PROJECT};
use gclb_compute::{Client, Effect, ErrorKind, Scope, Settings};
use serde_json::json;
use tokio::time::Instant;

use crate::{front, in_process, map_named, resolve, with_token};

fn over_loopback(emulator: &Emulator) -> Client {
    let settings = Settings { compute_custom_endpoint: Some(emulator.endpoint()), ..with_token() };
    Client::new(&resolve(&settings, &[]).unwrap())
}

#[tokio::test]
async fn global_and_regional_maps_live_and_die_over_http() {
    let emulator = Emulator::start();
    let client = over_loopback(&emulator);
    for region in [None, Some("europe-north1")] {
        let id = Scope::new(PROJECT, region).unwrap().map("front").unwrap();
        assert_eq!(client.get(&id).await, Ok(None));
        let operation = client.insert(&id, &map_named("front")).await.unwrap();
        client.wait(&operation).await.unwrap();

        let mut map = client.get(&id).await.unwrap().unwrap();
        assert_eq!(map["id"].as_str(), operation.target_id());
        map["description"] = "changed".into();
        assert_eq!(client.validate(&id, &map, &[]).await.unwrap()["loadSucceeded"], true);
        client.wait(&client.update(&id, &map).await.unwrap()).await.unwrap();
        assert_eq!(emulator.map(&id.to_string()).unwrap()["description"], "changed");

        let stale = client.update(&id, &map).await.unwrap_err();
        assert_eq!(
            (stale.kind(), stale.effect(), stale.status()),
            (ErrorKind::FingerprintConflict, Effect::NotApplied, Some(412))
        );
        assert_eq!(client.insert(&id, &map).await.unwrap_err().kind(), ErrorKind::AlreadyExists);
        client.wait(&client.delete(&id).await.unwrap()).await.unwrap();
        assert_eq!(client.delete(&id).await.unwrap_err().kind(), ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn a_real_reset_is_retried() {
    let emulator = Emulator::start();
    emulator.inject(On::write(), Fault::LostReply);
    let client = over_loopback(&emulator);
    client.wait(&client.insert(&front(), &map_named("front")).await.unwrap()).await.unwrap();
    assert_eq!((emulator.write_count(), emulator.operation_count()), (2, 1));
}

#[tokio::test]
async fn a_refused_connection_wrote_nothing() {
    // Bound but not listening: the port stays ours, and refuses.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let endpoint = format!("http://{}/compute/v1/", socket.local_addr().unwrap());
    let config = resolve(&Settings { compute_custom_endpoint: Some(endpoint), ..with_token() }, &[]).unwrap();
    tokio::time::pause();
    let error = Client::new(&config).delete(&front()).await.unwrap_err();
    assert_eq!((error.kind(), error.effect()), (ErrorKind::Connection, Effect::NotApplied), "{error}");
}

#[tokio::test]
async fn an_https_endpoint_never_falls_back_to_plain_text() {
    let emulator = Emulator::start();
    let endpoint = emulator.endpoint().replace("http:", "https:");
    let config = resolve(&Settings { compute_custom_endpoint: Some(endpoint), ..with_token() }, &[]).unwrap();
    let error = Client::new(&config).within(Duration::from_secs(2)).get(&front()).await.unwrap_err();
    assert!(error.is_transient() && emulator.requests().is_empty(), "{error}");
}

#[tokio::test]
async fn a_list_follows_its_pages() {
    let compute = Compute::default();
    compute.configure(|config| config.page_size = 2);
    let names = ["a", "b", "c", "d", "e"];
    for name in names {
        compute.put_map(name, map_named(name));
    }
    let client = in_process(&compute, &with_token());
    let maps = client.list(front().scope(), None).await.unwrap();
    assert_eq!(maps.iter().map(|map| map["name"].as_str().unwrap()).collect::<Vec<_>>(), names);
    assert_eq!(compute.requests().len(), 3);

    let filter = "name = \"a&b#c\"";
    // The emulator refuses every filter, but shows what arrived.
    client.list(front().scope(), Some(filter)).await.unwrap_err();
    assert_eq!(compute.requests()[3].query("filter").unwrap(), filter);
}

#[tokio::test]
async fn only_a_global_map_has_a_cache() {
    let compute = Compute::default();
    compute.put_map("front", map_named("front"));
    let (client, rule) = (in_process(&compute, &with_token()), json!({"path": "/*"}));
    client.wait(&client.invalidate_cache(&front(), &rule).await.unwrap()).await.unwrap();
    let regional = Scope::new(PROJECT, Some("r")).unwrap().map("front").unwrap();
    assert_eq!(client.invalidate_cache(&regional, &rule).await.unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(compute.invalidations("front"), [rule]);
}

#[tokio::test(start_paused = true)]
async fn waiting_ends_the_moment_the_operation_does() {
    let compute = Compute::default();
    compute.configure(|config| config.operation_time = Duration::from_secs(301));
    let client = in_process(&compute, &Settings { request_timeout: Some("5s".into()), ..with_token() });
    let start = Instant::now();
    client.wait(&client.insert(&front(), &map_named("front")).await.unwrap()).await.unwrap();
    assert_eq!(start.elapsed(), Duration::from_secs(301));
    let calls: Vec<Call> = compute.requests().iter().map(|request| request.call).collect();
    assert_eq!(calls, [Call::Insert, Call::Wait, Call::Wait, Call::Wait]);
}

#[tokio::test]
async fn no_name_can_alter_the_address() {
    for text in ["", ".", "..", "a/b", "a?b", "a#b", "a%2Fb", "a b", "a\\b", "a\n", "é"] {
        assert!(Scope::global(text).is_err() && Scope::new("p", Some(text)).is_err(), "{text}");
        assert!(front().scope().map(text).is_err(), "{text}");
    }
    let compute = Compute::default();
    let client = in_process(&compute, &with_token());
    assert_eq!(client.insert(&front(), &map_named("other")).await.unwrap_err().kind(), ErrorKind::Invalid);
    client.get(&Scope::global("example.com:shop").unwrap().map("a").unwrap()).await.unwrap();
    assert_eq!(
        compute.requests()[0].uri,
        "https://compute.googleapis.com/compute/v1/projects/example.com:shop/global/urlMaps/a"
    );
}
