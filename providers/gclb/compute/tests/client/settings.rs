use compute_emulator::{Compute, PROJECT};
use gclb_compute::{ErrorKind, Settings};
use serde_json::json;

use crate::{front, in_process, resolve, with_token};

fn user(refresh_token: &str) -> String {
    json!({"type": "authorized_user", "refresh_token": refresh_token}).to_string()
}

/// The secret that shows which credentials were chosen.
fn chosen(settings: &Settings, variables: &[(&str, &str)]) -> Option<String> {
    resolve(settings, variables).unwrap().secrets().last().map(str::to_owned)
}

#[test]
fn configuration_wins_and_then_each_variable_in_turn() {
    let projects = [
        ("GOOGLE_PROJECT", "a"),
        ("GOOGLE_CLOUD_PROJECT", "b"),
        ("GCLOUD_PROJECT", "c"),
        ("CLOUDSDK_CORE_PROJECT", "d"),
    ];
    let regions = [("GOOGLE_REGION", "a"), ("GCLOUD_REGION", "b"), ("CLOUDSDK_COMPUTE_REGION", "c")];
    let empty = Settings { project: Some(String::new()), ..Settings::default() };
    for first in 0..projects.len() {
        assert_eq!(resolve(&empty, &projects[first..]).unwrap().project(), Some(projects[first].1));
        assert_eq!(
            resolve(&empty, &regions[first..]).unwrap().region(),
            regions.get(first).map(|region| region.1)
        );
    }
    let configured = Settings { project: Some("own".into()), ..Settings::default() };
    assert_eq!(resolve(&configured, &projects).unwrap().project(), Some("own"));
    assert_eq!(resolve(&empty, &[("GOOGLE_PROJECT", ""), projects[1]]).unwrap().project(), Some("b"));
}

#[test]
fn credentials_are_found_in_the_official_order() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join(".config/gcloud");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("application_default_credentials.json"), user("5")).unwrap();
    std::fs::write(home.path().join("plain.json"), user("2")).unwrap();
    let utf16 = home.path().join("utf16.json");
    std::fs::write(
        &utf16,
        format!("\u{feff}{}\r\n", user("4")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let app_data = home.path().join(".config");
    let variables = [
        ("GOOGLE_OAUTH_ACCESS_TOKEN", "0\n"),
        ("GOOGLE_CREDENTIALS", &user("1")),
        ("GOOGLE_CLOUD_KEYFILE_JSON", "~/plain.json"),
        ("GCLOUD_KEYFILE_JSON", &user("3")),
        ("GOOGLE_APPLICATION_CREDENTIALS", utf16.to_str().unwrap()),
        ("HOME", home.path().to_str().unwrap()),
        ("APPDATA", app_data.to_str().unwrap()),
    ];
    for first in 0..=5 {
        assert_eq!(chosen(&Settings::default(), &variables[first..]), Some(first.to_string()));
    }
    assert_eq!(chosen(&Settings::default(), &[]), None);
    let configured = Settings { credentials: Some(user("own").into()), ..Settings::default() };
    assert_eq!(chosen(&configured, &variables).unwrap(), "own");
}

#[test]
fn a_wrong_setting_is_named_and_no_secret_is_shown() {
    for (variable, value, place) in [
        ("GOOGLE_CREDENTIALS", "MARKED-base64-key", "GOOGLE_CREDENTIALS: neither"),
        ("GOOGLE_CREDENTIALS", "{\"private_key\": \"MARKED", "line 1"),
        ("GOOGLE_CREDENTIALS", "{\"private_key\": \"MARKED\"}", "type"),
        ("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", "http://u:MARKED@localhost/", "compute_custom_endpoint"),
        ("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", "localhost:80/", "compute_custom_endpoint"),
        ("GOOGLE_PROJECT", "a/b", "project"),
        ("GOOGLE_BILLING_PROJECT", "a\r\nb: c", "billing_project"),
        ("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT", "a?b", "impersonate_service_account"),
        ("USER_PROJECT_OVERRIDE", "maybe", "USER_PROJECT_OVERRIDE"),
    ] {
        let error = resolve(&Settings::default(), &[(variable, value)]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Settings);
        assert!(error.to_string().contains(place) && !format!("{error:?}").contains("MARKED"), "{error}");
    }
    let both = Settings { credentials: Some(user("MARKED").into()), ..with_token() };
    assert!(resolve(&both, &[]).unwrap_err().to_string().contains("not both"));
    assert!(resolve(&Settings { request_timeout: Some("soon".into()), ..with_token() }, &[]).is_err());
    let config = resolve(&Settings::default(), &[("GOOGLE_CREDENTIALS", &user("MARKED"))]).unwrap();
    assert!(!format!("{both:?} {config:?}").contains("MARKED"));
}

#[tokio::test]
async fn quota_is_charged_elsewhere_only_under_the_override() {
    for (user_project_override, billing_project, expected) in [
        (None, Some("bills"), None),
        (Some(true), Some("bills"), Some("bills")),
        (Some(true), None, Some(PROJECT)),
    ] {
        let compute = Compute::default();
        let settings = Settings {
            user_project_override,
            billing_project: billing_project.map(String::from),
            ..with_token()
        };
        in_process(&compute, &settings).get(&front()).await.unwrap();
        let headers = &compute.requests()[0].headers;
        assert_eq!(headers.get("x-goog-user-project").map(|value| value.to_str().unwrap()), expected);
        assert!(!format!("{headers:?}").contains("MARKED"));
    }
}
