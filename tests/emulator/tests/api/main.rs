//! The emulator's behaviour, seen through its API.

mod faults;
mod maps;
mod operations;
mod server;

use bytes::Bytes;
use compute_emulator::{Compute, Dropped, PROJECT, TOKEN};
use http::{Request, Response};
use serde_json::{Value, json};

const MAPS: &str = "global/urlMaps";
const WEB: &str = "global/urlMaps/web";

fn web() -> Value {
    json!({"name": "web", "defaultService": "global/backendServices/home"})
}

/// An API that holds the map `web`.
fn with_web() -> Compute {
    let api = Compute::new(Default::default());
    api.put_map("web", web());
    api
}

/// The body of an update to `web` that sets its description.
fn described(api: &Compute, description: &str) -> Value {
    let mut map = api.map("web").unwrap();
    map["description"] = description.into();
    map
}

async fn send(api: &Compute, method: &str, path: &str, body: Value) -> Result<Response<Bytes>, Dropped> {
    let request = Request::builder()
        .method(method)
        .uri(format!("/compute/v1/projects/{PROJECT}/{path}"))
        .header("authorization", format!("Bearer {TOKEN}"))
        .body(body.to_string().into());
    api.handle(request.unwrap()).await
}

async fn call(api: &Compute, method: &str, path: &str, body: Value) -> Value {
    let response = send(api, method, path, body).await.unwrap();
    let reply: Value = serde_json::from_slice(response.body()).unwrap();
    let status = reply["error"]["code"].as_u64().unwrap_or(200);
    assert_eq!(u64::from(response.status().as_u16()), status);
    reply
}

async fn get(api: &Compute, path: &str) -> Value {
    call(api, "GET", path, Value::Null).await
}

async fn wait(api: &Compute, operation: &Value) -> Value {
    let link = operation["selfLink"].as_str().unwrap_or_else(|| panic!("no operation: {operation}"));
    let (_, path) = link.split_once(&format!("{PROJECT}/")).unwrap();
    call(api, "POST", &format!("{path}/wait"), Value::Null).await
}

/// Makes a write that must succeed.
async fn write(api: &Compute, method: &str, path: &str, body: Value) {
    let finished = wait(api, &call(api, method, path, body).await).await;
    assert_eq!((&finished["status"], &finished["error"]), (&json!("DONE"), &Value::Null));
}

/// The status and the reason of a refusal.
fn refusal(reply: &Value) -> (u64, &str) {
    let error = &reply["error"];
    let status = error["code"].as_u64().unwrap_or_else(|| panic!("not refused: {reply}"));
    (status, error["errors"][0]["reason"].as_str().unwrap())
}
