use compute_emulator::LINK_BASE;

use super::*;

fn link(path: &str) -> String {
    format!("{LINK_BASE}projects/{PROJECT}/{path}")
}

#[tokio::test]
async fn every_form_of_reference_is_expanded() {
    let api = with_web();
    for reference in [
        "global/backendServices/b",
        "projects/demo-project/global/backendServices/b",
        "compute/v1/projects/demo-project/global/backendServices/b",
        "https://compute.googleapis.com/compute/beta/projects/demo-project/global/backendServices/b",
        "http://127.0.0.1:8080/compute/v1/projects/demo-project/global/backendServices/b",
    ] {
        write(&api, "PATCH", WEB, json!({"defaultService": reference})).await;
        assert_eq!(get(&api, WEB).await["defaultService"], link("global/backendServices/b"));
    }
}

#[tokio::test]
async fn a_stored_map_is_normalised_and_keeps_unknown_fields() {
    let api = with_web();
    let service = "projects/demo-project/regions/r1/backendServices/b";
    let sent = json!({
        "name": "web",
        "id": "1",
        "defaultService": service,
        "defaultRouteAction": {"retryPolicy": {"perTryTimeout": {"seconds": 5}}},
        "hostRules": [],
        "tests": [{"host": "example.com", "path": "/", "service": service}],
        "fromTheFuture": {"depth": [1, 2]},
    });
    write(&api, "POST", "regions/r1/urlMaps", sent).await;

    let stored = get(&api, "regions/r1/urlMaps/web").await;
    let expected = json!({
        "kind": "compute#urlMap",
        "name": "web",
        "selfLink": link("regions/r1/urlMaps/web"),
        "region": link("regions/r1"),
        "defaultService": link("regions/r1/backendServices/b"),
        "defaultRouteAction": {"retryPolicy": {"perTryTimeout": {"seconds": "5", "nanos": 0}}},
        "tests": [{"host": "example.com", "path": "/", "service": service, "description": ""}],
        "fromTheFuture": {"depth": [1, 2]},
        "status": {"quotaUsage": {"forwardingRules": 0, "units": "1"}},
        "id": stored["id"],
        "fingerprint": stored["fingerprint"],
        "creationTimestamp": stored["creationTimestamp"],
    });
    assert_eq!(stored, expected);
    assert_ne!(stored["id"], "1");
}

#[tokio::test]
async fn an_update_needs_the_current_fingerprint_and_keeps_the_id() {
    let api = with_web();
    let before = get(&api, WEB).await;
    assert_eq!(refusal(&call(&api, "PUT", WEB, web()).await), (400, "required"));

    write(&api, "PUT", WEB, before.clone()).await;
    assert_eq!(get(&api, WEB).await, before);

    write(&api, "PUT", WEB, described(&api, "new")).await;
    assert_eq!(get(&api, WEB).await["id"], before["id"]);
    assert_eq!(refusal(&call(&api, "PUT", WEB, before.clone()).await), (412, "conditionNotMet"));
    assert_eq!(refusal(&call(&api, "PATCH", WEB, before).await), (412, "conditionNotMet"));
}

#[tokio::test]
async fn a_patch_merges_objects_replaces_lists_and_removes_nulls() {
    let api = with_web();
    write(&api, "PATCH", WEB, json!({"extra": {"kept": 1, "gone": 2, "list": [1, 2]}})).await;
    write(&api, "PATCH", WEB, json!({"extra": {"gone": null, "list": [3]}})).await;
    assert_eq!(get(&api, WEB).await["extra"], json!({"kept": 1, "list": [3]}));
}

#[tokio::test]
async fn bad_requests_get_googles_errors() {
    let api = with_web();
    let message = "The resource 'projects/demo-project/global/urlMaps/no' was not found";
    let errors = json!([{"domain": "global", "reason": "notFound", "message": message}]);
    let expected = json!({"error": {"code": 404, "message": message, "errors": errors}});
    assert_eq!(get(&api, "global/urlMaps/no").await, expected);

    for (method, path, body, expected) in [
        ("POST", MAPS, web(), (409, "alreadyExists")),
        ("POST", MAPS, json!({}), (400, "required")),
        ("POST", MAPS, json!({"name": "a/b"}), (400, "invalid")),
        ("POST", MAPS, json!([]), (400, "parseError")),
        ("PATCH", WEB, json!({"name": "other"}), (400, "invalid")),
        ("DELETE", "global/urlMaps/no", json!({}), (404, "notFound")),
        ("DELETE", "global/urlMaps/web?requestId=7", json!({}), (400, "invalid")),
        ("GET", "global/urlMaps?maxResults=501", json!({}), (400, "invalid")),
        ("POST", "regions/r1/urlMaps/web/invalidateCache", json!({}), (403, "forbidden")),
        ("GET", "global/networks", json!({}), (403, "forbidden")),
    ] {
        assert_eq!(refusal(&call(&api, method, path, body).await), expected, "{method} {path}");
    }
    assert_eq!(api.operation_count(), 0);
}

#[tokio::test]
async fn lists_are_paged_within_their_scope() {
    let api = with_web();
    for map in ["b", "a", "projects/demo-project/regions/r1/urlMaps/c"] {
        api.put_map(map, web());
    }
    let names = |page: &Value| {
        Value::from_iter(page["items"].as_array().unwrap().iter().map(|map| map["name"].clone()))
    };

    let first = get(&api, "global/urlMaps?maxResults=2").await;
    assert_eq!(names(&first), json!(["a", "b"]));
    let token = first["nextPageToken"].as_str().unwrap();
    let last = get(&api, &format!("global/urlMaps?maxResults=2&pageToken={token}")).await;
    assert_eq!((names(&last), &last["nextPageToken"]), (json!(["web"]), &Value::Null));

    let newest = get(&api, "global/urlMaps?orderBy=creationTimestamp+desc").await;
    assert_eq!(names(&newest), json!(["a", "b", "web"]));
    assert_eq!(get(&api, "regions/r2/urlMaps").await.get("items"), None);
}

#[tokio::test]
async fn what_is_in_use_cannot_be_deleted() {
    let api = with_web();
    let (backend, proxy) = ("global/backendServices/home", "global/targetHttpsProxies/front");
    write(&api, "POST", "global/backendServices", json!({"name": "home"})).await;
    write(&api, "POST", "global/targetHttpsProxies", json!({"name": "front", "urlMap": WEB})).await;

    for (used, user) in [(backend, WEB), (WEB, proxy)] {
        let reply = call(&api, "DELETE", used, Value::Null).await;
        assert_eq!(refusal(&reply), (400, "resourceInUseByAnotherResource"));
        assert!(reply["error"]["message"].as_str().unwrap().ends_with(&format!("{user}'")));
    }
    for path in [proxy, WEB, backend] {
        write(&api, "DELETE", path, Value::Null).await;
    }
}

#[tokio::test]
async fn an_orphan_matcher_is_stored_or_refused_as_configured() {
    let api = with_web();
    let orphan = json!({"pathMatchers": [{"name": "m", "defaultService": "global/backendServices/b"}]});
    write(&api, "PATCH", WEB, orphan.clone()).await;
    api.configure(|config| config.refuse_orphan_matchers = true);
    assert_eq!(refusal(&call(&api, "PATCH", WEB, orphan).await), (400, "invalid"));
}

#[tokio::test]
async fn invalidations_are_recorded() {
    let api = with_web();
    write(&api, "POST", "global/urlMaps/web/invalidateCache", json!({"path": "/*"})).await;
    assert_eq!(api.invalidations("web"), [json!({"path": "/*"})]);
}

#[tokio::test]
async fn an_invalid_map_is_refused_by_a_write_and_reported_by_validate() {
    let api = with_web();
    let matcher = json!({"name": "m", "defaultService": "global/backendServices/b"});
    let rule = json!({"hosts": ["example.com"], "pathMatcher": "m"});
    for (field, fields) in [
        ("defaultService", json!({"defaultService": "home"})),
        ("hostRules[0].pathMatcher", json!({"hostRules": [rule]})),
        ("hostRules[1].hosts[0]", json!({"hostRules": [rule, rule], "pathMatchers": [matcher]})),
        ("pathMatchers[1].name", json!({"hostRules": [rule], "pathMatchers": [matcher, matcher]})),
        ("hostRules", json!({"hostRules": "not a list"})),
    ] {
        let mut map = api.map("web").unwrap();
        map.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let reply = call(&api, "PUT", WEB, map.clone()).await;
        assert_eq!(refusal(&reply), (400, "invalid"));
        let message = &reply["error"]["message"];
        let start = format!("Invalid value for field 'resource.{field}'");
        assert!(message.as_str().unwrap().starts_with(&start), "{message}");

        let result = &validate(&api, map).await;
        assert_eq!((&result["loadSucceeded"], &result["loadErrors"][0]), (&json!(false), message));
    }
}

#[tokio::test]
async fn a_failing_test_is_refused_by_a_write_and_reported_by_validate() {
    let api = with_web();
    let (expected, actual) = (link("global/backendServices/api"), link("global/backendServices/home"));
    let mut map = api.map("web").unwrap();
    map["tests"] = json!([{"host": "example.com", "path": "/a", "service": expected}]);

    let message = format!(
        "Invalid value for field 'urlMap.tests': ''. Test failure: Expect URL 'example.com/a' \
         to map to service '{expected}', but actually mapped to '{actual}'."
    );
    assert_eq!(call(&api, "PUT", WEB, map.clone()).await["error"]["message"], message);
    let result = validate(&api, map).await;
    assert_eq!(result["testPassed"], false);
    let failure = &result["testFailures"][0];
    assert_eq!((&failure["expectedService"], &failure["actualService"]), (&json!(expected), &json!(actual)));
    assert_eq!(validate(&api, web()).await["testPassed"], true);
}

async fn validate(api: &Compute, map: Value) -> Value {
    let path = format!("{WEB}/validate");
    call(api, "POST", &path, json!({"resource": map})).await["result"].take()
}
