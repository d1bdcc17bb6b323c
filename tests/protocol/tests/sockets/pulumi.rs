use serde_json::json;
use sutler::__private::protocol::pulumi::*;
use sutler::__private::protocol::{Client, wire};
use sutler::Value;

use crate::{Process, command};

const URN: &str = "urn:pulumi:dev::demo::demo:index:Parent$files:index:File::a::b";

/// The listener stands in for the engine, which the provider dials only to log.
async fn start() -> (Process, Client, std::net::TcpListener) {
    let engine = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let process =
        Process::start(command().args(["--logtostderr", "-v=9", &engine.local_addr().unwrap().to_string()]));
    let client = Client::connect(&format!("127.0.0.1:{}", process.handshake)).await.unwrap();
    let configured: ConfigureResponse =
        client.call("/pulumirpc.ResourceProvider/Configure", &ConfigureRequest::default()).await.unwrap();
    assert!(configured.accept_secrets && configured.supports_preview);
    (process, client, engine)
}

fn file(path: impl Into<Value>, content: impl Into<Value>) -> Option<Raw> {
    wire::encode(&[("path", path.into()), ("content", content.into())].into_iter().collect())
}

async fn create(client: &Client, properties: Option<Raw>, preview: bool) -> CreateResponse {
    let request = CreateRequest { urn: URN.to_owned(), properties, preview, timeout: 0.0 };
    client.call("/pulumirpc.ResourceProvider/Create", &request).await.unwrap()
}

#[tokio::test]
async fn a_preview_writes_nothing_and_leaves_outputs_unknown() {
    let (process, client, _engine) = start().await;
    let previewed = create(&client, file("a.txt", Value::Unknown), true).await;
    let outputs = wire::decode(&previewed.properties).unwrap();
    assert_eq!(
        [outputs.get("path"), outputs.get("content"), outputs.get("size")],
        [&"a.txt".into(), &Value::Unknown, &Value::Unknown]
    );
    assert_eq!((previewed.id.as_str(), process.file("a.txt")), ("", None));
}

#[tokio::test]
async fn a_diff_says_what_changes_and_what_replaces() {
    let (_process, client, _engine) = start().await;
    let created = create(&client, file("a.txt", "one"), false).await;
    let diff = async |news| -> DiffResponse {
        let (id, olds) = (created.id.clone(), created.properties.clone());
        let request = DiffRequest {
            id,
            urn: URN.to_owned(),
            olds,
            news,
            old_inputs: file("a.txt", "one"),
            ignore_changes: vec![],
        };
        client.call("/pulumirpc.ResourceProvider/Diff", &request).await.unwrap()
    };
    assert_eq!(diff(file("a.txt", "one")).await.changes, 1);

    let edited = diff(file("a.txt", "two")).await;
    assert_eq!(
        (edited.changes, &edited.diffs[..], &edited.replaces[..]),
        (2, &["content".to_owned()][..], &[][..])
    );
    assert_eq!(edited.stables, ["path"]);
    assert_eq!(edited.detailed_diff["content"], PropertyDiff { kind: 4, input_diff: true });

    let moved = diff(file("b.txt", "one")).await;
    assert_eq!((moved.detailed_diff["path"].kind, moved.delete_before_replace), (5, false));
    assert_eq!(moved.replaces, ["path"]);
}

#[tokio::test]
async fn a_secret_stays_marked_and_out_of_the_id() {
    let (process, client, _engine) = start().await;
    let inputs = file(Value::from("hidden-name.txt").secret(), Value::from("hidden-text").secret());
    let created = create(&client, inputs.clone(), false).await;
    assert_eq!(created.id, "${secret:path}");
    assert_eq!(process.file("hidden-name.txt").unwrap(), "hidden-text");

    std::fs::write(process.folder.path().join("hidden-name.txt"), "drifted").unwrap();
    let request = ReadRequest {
        id: created.id,
        urn: URN.to_owned(),
        properties: created.properties,
        inputs,
        timeout: 0.0,
    };
    let read: ReadResponse = client.call("/pulumirpc.ResourceProvider/Read", &request).await.unwrap();
    for side in [&read.properties, &read.inputs] {
        assert_eq!(*wire::decode(side).unwrap().get("content"), Value::from("drifted").secret());
    }

    let request = DeleteRequest {
        id: read.id,
        urn: URN.to_owned(),
        properties: read.properties,
        old_inputs: read.inputs,
        timeout: 0.0,
    };
    client.call::<()>("/pulumirpc.ResourceProvider/Delete", &request).await.unwrap();
    assert_eq!(process.file("hidden-name.txt"), None);
}

#[tokio::test]
async fn a_check_reports_every_failure_and_an_unknown_type_is_an_error() {
    let (_process, client, _engine) = start().await;
    let news = wire::encode(&json!({"path": "", "contents": 1}).into());
    let mut request = CheckRequest { urn: URN.to_owned(), news, ..CheckRequest::default() };
    let checked: CheckResponse = client.call("/pulumirpc.ResourceProvider/Check", &request).await.unwrap();
    let failures: Vec<String> =
        checked.failures.iter().map(|failure| format!("{}: {}", failure.property, failure.reason)).collect();
    assert_eq!(
        failures,
        [
            "contents: there is no such property; did you mean `content`?",
            "path: its length must be at least 1",
            "content: a value is required"
        ]
    );

    request.urn = URN.replace(":File", ":Folder");
    let error =
        client.call::<CheckResponse>("/pulumirpc.ResourceProvider/Check", &request).await.unwrap_err();
    assert!(error.to_string().starts_with("unknown resource type `files:index:Folder`"));
}

#[tokio::test]
async fn deleting_the_old_half_of_a_replacement_spares_a_new_one_with_its_id() {
    let (process, client, _engine) = start().await;
    let old = create(&client, file("a.txt", "old"), false).await;
    let (id, urn) = (old.id.clone(), URN.to_owned());
    let request = DiffRequest {
        id,
        urn,
        olds: old.properties.clone(),
        news: file("a.txt", "new"),
        ..DiffRequest::default()
    };
    client.call::<DiffResponse>("/pulumirpc.ResourceProvider/Diff", &request).await.unwrap();
    std::fs::remove_file(process.folder.path().join("a.txt")).unwrap();
    let new = create(&client, file("a.txt", "new"), false).await;

    for (resource, left) in [(old, Some("new")), (new, None)] {
        let request = DeleteRequest {
            id: resource.id,
            urn: URN.to_owned(),
            properties: resource.properties,
            ..DeleteRequest::default()
        };
        client.call::<()>("/pulumirpc.ResourceProvider/Delete", &request).await.unwrap();
        assert_eq!(process.file("a.txt").as_deref(), left);
    }
}
