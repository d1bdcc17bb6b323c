use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use compute_emulator::{Call, Compute, Emulator, Fault, Logged, On, TOKEN};
use gclb_compute::{Client, Effect, ErrorKind, RetryPolicy, Settings};
use num_bigint::BigUint;
use serde_json::{Value, json};
use yasna::models::ObjectIdentifier;

use crate::{front, in_process, resolve, with_token};

fn bearer(request: &Logged) -> &str {
    request.headers["authorization"].to_str().unwrap().strip_prefix("Bearer ").unwrap()
}

fn with_credentials(credentials: &Value) -> Settings {
    Settings { credentials: Some(credentials.to_string().into()), ..Settings::default() }
}

/// Google's library reads some variables from the process itself, and they would lead it away from
/// the emulator. If any is set, this runs the calling test in a process without them.
fn passed_in_clean_process() -> bool {
    const VARIABLES: [&str; 5] = ["GCE_METADATA_HOST", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
    if VARIABLES.iter().all(|name| std::env::var_os(name).is_none()) {
        return false;
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    for name in VARIABLES {
        command.env_remove(name);
    }
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
    true
}

/// A worthless RSA key, made from two easily named primes so that no key is checked in.
fn private_key() -> String {
    let prime = |top: u32, offset: u32| (BigUint::from(top) << 1021_u32) + offset;
    let (p, q, e) = (prime(7, 309), prime(6, 1037), BigUint::from(65537_u32));
    let (p1, q1) = (&p - 1_u32, &q - 1_u32);
    let d = e.modinv(&(&p1 * &q1)).unwrap();
    let numbers =
        [&BigUint::ZERO, &(&p * &q), &e, &d, &p, &q, &(&d % p1), &(&d % q1), &q.modinv(&p).unwrap()];
    let pkcs1 = yasna::construct_der(|der| {
        der.write_sequence(|der| numbers.iter().for_each(|number| der.next().write_biguint(number)))
    });
    let pkcs8 = yasna::construct_der(|der| {
        der.write_sequence(|der| {
            der.next().write_u8(0);
            der.next().write_sequence(|algorithm| {
                algorithm.next().write_oid(&ObjectIdentifier::from_slice(&[1, 2, 840, 113_549, 1, 1, 1]));
                algorithm.next().write_null();
            });
            der.next().write_bytes(&pkcs1);
        });
    });
    let label = "PRIVATE KEY";
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", STANDARD.encode(pkcs8))
}

fn service_account(key: &str) -> Value {
    json!({"type": "service_account", "client_email": "deploy@example.com", "private_key_id": "1", "private_key": key, "project_id": "p"})
}

#[tokio::test]
async fn a_service_account_signs_its_own_token() {
    let (compute, key) = (Compute::default(), private_key());
    let settings =
        Settings { scopes: vec!["a".into(), "b".into()], ..with_credentials(&service_account(&key)) };
    assert_eq!(in_process(&compute, &settings).get(&front()).await, Ok(None));
    let claims = URL_SAFE_NO_PAD.decode(bearer(&compute.requests()[0]).split('.').nth(1).unwrap()).unwrap();
    let claims: Value = serde_json::from_slice(&claims).unwrap();
    assert_eq!((&claims["iss"], &claims["scope"]), (&json!("deploy@example.com"), &json!("a b")));
    assert!(resolve(&settings, &[]).unwrap().secrets().any(|secret| Some(secret) == key.lines().nth(1)));
}

#[tokio::test]
async fn unusable_credentials_send_nothing_and_show_no_secret() {
    for credentials in [
        service_account("MARKED"),
        json!({"type": "service_account", "private_key": "MARKED"}),
        json!({"type": "other"}),
    ] {
        let compute = Compute::default();
        let error = in_process(&compute, &with_credentials(&credentials)).delete(&front()).await.unwrap_err();
        assert_eq!(
            (error.kind(), error.effect(), compute.requests().len()),
            (ErrorKind::Unauthenticated, Effect::NotApplied, 0)
        );
        assert!(!format!("{error:?}").contains("MARKED"), "{error}");
    }
}

#[tokio::test]
async fn a_user_token_is_shared_and_refreshed_after_a_401() {
    if passed_in_clean_process() {
        return;
    }
    let emulator = Emulator::start();
    let settings = with_credentials(&json!({
        "type": "authorized_user", "client_id": "id", "client_secret": "MARKED-secret", "refresh_token": "MARKED-refresh",
        "token_uri": format!("http://{}/token", emulator.address()), "quota_project_id": "bills",
    }));
    let (client, id) = (in_process(&emulator, &settings), front());
    assert_eq!(tokio::join!(client.get(&id), client.get(&id)), (Ok(None), Ok(None)));
    emulator.configure(|config| config.only_token = Some("rotated".into()));
    assert_eq!(client.get(&id).await, Ok(None));
    let requests = emulator.requests();
    let calls: Vec<Call> = requests.iter().map(|request| request.call).collect();
    assert_eq!(calls, [Call::Other, Call::Get, Call::Get, Call::Get, Call::Other, Call::Get]);
    assert_eq!(requests[5].headers["x-goog-user-project"], "bills");
}

#[tokio::test]
async fn the_metadata_server_is_the_last_resort() {
    if passed_in_clean_process() {
        return;
    }
    let emulator = Emulator::start();
    let (host, endpoint) = (emulator.address().to_string(), emulator.endpoint());
    let variables = [("GCE_METADATA_HOST", &*host), ("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", &endpoint)];
    let client = Client::new(&resolve(&Settings::default(), &variables).unwrap());
    let error = client.get(&front()).await.unwrap_err();
    assert!(
        error.kind() == ErrorKind::Unauthenticated && error.to_string().contains("no credentials were found"),
        "{error}"
    );
    emulator.configure(|config| config.metadata_credentials = true);
    assert_eq!(client.get(&front()).await, Ok(None));
    assert_eq!(bearer(emulator.requests().last().unwrap()), TOKEN);
}

fn impersonating() -> Settings {
    Settings {
        impersonate_service_account: Some("edge@example.com".into()),
        impersonate_service_account_delegates: vec!["via@example.com".into()],
        ..with_token()
    }
}

#[tokio::test]
async fn impersonation_trades_the_token_at_the_custom_endpoint() {
    let emulator = Emulator::start();
    let (iam, endpoint) = (format!("http://{}/v1", emulator.address()), emulator.endpoint());
    let variables =
        [("GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT", &*iam), ("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", &endpoint)];
    Client::new(&resolve(&impersonating(), &variables).unwrap()).get(&front()).await.unwrap();
    let [trade, get] = &emulator.requests()[..] else { panic!("expected two requests") };
    assert_eq!(trade.uri, "/v1/projects/-/serviceAccounts/edge@example.com:generateAccessToken");
    assert_eq!(trade.body["delegates"], json!(["projects/-/serviceAccounts/via@example.com"]));
    assert_eq!((bearer(trade), bearer(get)), ("MARKED-token", TOKEN));
}

#[tokio::test(start_paused = true)]
async fn an_impersonated_token_is_renewed_when_old_or_rejected() {
    let compute = Compute::default();
    let client = in_process(&compute, &impersonating());
    let trades_after_get = async || {
        client.get(&front()).await.unwrap();
        compute.requests().iter().filter(|request| request.call == Call::Other).count()
    };
    assert_eq!((trades_after_get().await, trades_after_get().await), (1, 1));
    tokio::time::advance(Duration::from_secs(3500)).await;
    assert_eq!(trades_after_get().await, 2);
    compute.inject(On::any(), Fault::ExpiredToken);
    assert_eq!(trades_after_get().await, 3);
}

#[tokio::test]
async fn a_missing_account_is_not_a_missing_map() {
    let body = r#"{"error": {"message": "Not found"}}"#;
    let refuse = move |_| async move { Ok(http::Response::builder().status(404).body(body.into()).unwrap()) };
    let client =
        Client::with_transport(&resolve(&impersonating(), &[]).unwrap(), refuse, RetryPolicy::default());
    let error = client.get(&front()).await.unwrap_err();
    assert!(error.to_string().contains("cannot impersonate edge@example.com"), "{error}");
}
