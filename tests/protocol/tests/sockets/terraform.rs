use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use serde_json::json;
use sutler::__private::protocol::Client;
use sutler::__private::protocol::terraform::*;
use sutler::{Result, Value};
use sutler_cty::{Codec, Document, Form};
use tokio::net::UnixStream;

use crate::{Process, command};

pub const COOKIE: (&str, &str) =
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2");

type Identity = rcgen::CertifiedKey<rcgen::KeyPair>;

fn identity() -> Identity {
    rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap()
}

fn start(cli: Option<&Identity>) -> Process {
    let mut command = command();
    command.envs([COOKIE]);
    command.env("PLUGIN_PROTOCOL_VERSIONS", "6,5");
    if let Some(cli) = cli {
        let body = STANDARD.encode(cli.cert.der());
        command.env(
            "PLUGIN_CLIENT_CERT",
            format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n"),
        );
    }
    Process::start(&mut command)
}

fn handshake_field(process: &Process, position: usize) -> &str {
    process.handshake.split('|').nth(position).unwrap()
}

pub async fn plain(process: &Process) -> Result<Client> {
    Client::over(UnixStream::connect(handshake_field(process, 3)).await?, "localhost").await
}

/// Connects showing one identity's certificate and signing with another's key.
async fn secure(process: &Process, proof: Option<(&Identity, &Identity)>) -> Result<Client> {
    #[allow(deprecated)]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from(STANDARD_NO_PAD.decode(handshake_field(process, 5))?))?;
    let builder = rustls::ClientConfig::builder_with_provider(crypto.clone())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots);
    let mut config = match proof {
        None => builder.with_no_client_auth(),
        Some((shown, signer)) => {
            let key = crypto
                .key_provider
                .load_private_key(PrivatePkcs8KeyDer::from(signer.signing_key.serialize_der()).into())?;
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(CertifiedKey::new(
                vec![shown.cert.der().clone()],
                key,
            ))))
        }
    };
    config.alpn_protocols = vec![b"h2".to_vec()];
    let socket = UnixStream::connect(handshake_field(process, 3)).await?;
    let socket =
        tokio_rustls::TlsConnector::from(Arc::new(config)).connect("localhost".try_into()?, socket).await?;
    assert_eq!(socket.get_ref().1.alpn_protocol(), Some(&b"h2"[..]));
    Client::over(socket, "localhost").await
}

async fn resource_types(client: Result<Client>) -> Result<Vec<String>> {
    let metadata: Metadata = client?.call("/tfplugin6.Provider/GetMetadata", &()).await?;
    Ok(metadata.resources.into_iter().map(|resource| resource.type_name).collect())
}

#[tokio::test]
async fn only_the_holder_of_the_clis_key_is_served() {
    let (cli, stranger) = (identity(), identity());
    let process = start(Some(&cli));
    assert!(process.handshake.starts_with("1|6|unix|"));
    assert!(resource_types(plain(&process).await).await.is_err());
    for proof in [None, Some((&stranger, &stranger)), Some((&cli, &stranger))] {
        assert!(resource_types(secure(&process, proof).await).await.is_err());
    }
    assert_eq!(resource_types(secure(&process, Some((&cli, &cli))).await).await.unwrap(), ["files_file"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn shutdown_ends_the_process_and_removes_its_socket_though_the_client_stays() {
    let mut process = start(None);
    let client = plain(&process).await.unwrap();
    client.call::<()>("/plugin.GRPCController/Shutdown", &()).await.unwrap();
    assert!(process.child.wait().unwrap().success());
    assert!(!std::path::Path::new(handshake_field(&process, 3)).exists());
}

fn form() -> Form {
    Form::resource(&files::provider().package().resources[0])
}

fn value(inputs: serde_json::Value) -> Option<DynamicValue> {
    let document = Document { inputs: inputs.into(), ..Document::default() };
    Some(DynamicValue {
        msgpack: Codec::default().encode(&form(), Some(&document)).into(),
        ..DynamicValue::default()
    })
}

fn document(value: &Option<DynamicValue>) -> Option<Document> {
    Codec::default().decode(&form(), &value.as_ref().unwrap().msgpack).unwrap()
}

pub async fn validate(
    client: &Client,
    type_name: &str,
    config: Option<DynamicValue>,
) -> Vec<(String, String)> {
    let request =
        ValidateResourceRequest { type_name: type_name.to_owned(), config, client_capabilities: None };
    let reply: Diagnostics =
        client.call("/tfplugin6.Provider/ValidateResourceConfig", &request).await.unwrap();
    reply.diagnostics.into_iter().map(|diagnostic| (diagnostic.summary, diagnostic.detail)).collect()
}

#[tokio::test]
async fn a_file_is_planned_applied_and_dropped_once_it_vanishes() {
    let process = start(None);
    let client = plain(&process).await.unwrap();
    let (type_name, config) = ("files_file".to_owned(), value(json!({"path": "a.txt", "content": "hi"})));

    let request =
        PlanRequest { type_name: type_name.clone(), config: config.clone(), ..PlanRequest::default() };
    let plan: PlanResponse = client.call("/tfplugin6.Provider/PlanResourceChange", &request).await.unwrap();
    assert_eq!(*document(&plan.planned_state).unwrap().outputs.get("size"), Value::Unknown);
    assert_eq!(process.file("a.txt"), None);

    let request = ApplyRequest {
        type_name: type_name.clone(),
        config,
        planned_state: plan.planned_state,
        ..ApplyRequest::default()
    };
    let applied: ApplyResponse =
        client.call("/tfplugin6.Provider/ApplyResourceChange", &request).await.unwrap();
    let state = document(&applied.new_state).unwrap();
    assert_eq!((state.id, state.outputs.get("size")), ("a.txt".into(), &2.into()));
    assert_eq!(&applied.private[..], br#"{"format":1}"#);
    assert_eq!(process.file("a.txt").unwrap(), "hi");

    let mut read =
        ReadRequest { type_name, current_state: applied.new_state, private: r#"{"format":2}"#.into() };
    let refused: ReadResponse = client.call("/tfplugin6.Provider/ReadResource", &read).await.unwrap();
    assert!(refused.diagnostics[0].summary.contains("newer version of the provider"));
    assert_eq!(refused.new_state, read.current_state);

    std::fs::remove_file(process.folder.path().join("a.txt")).unwrap();
    read.private = applied.private;
    let gone: ReadResponse = client.call("/tfplugin6.Provider/ReadResource", &read).await.unwrap();
    assert_eq!((document(&gone.new_state), gone.diagnostics), (None, vec![]));
}

#[tokio::test]
async fn bad_requests_get_diagnostics_and_the_process_lives_on() {
    let process = start(None);
    let client = plain(&process).await.unwrap();
    let unknown = validate(&client, "files_flie", None).await;
    assert_eq!(unknown[0].0, "unknown resource type `files_flie`; did you mean `files_file`?");

    let both = validate(&client, "files_file", value(json!({"path": ""}))).await;
    let places: Vec<&str> = both.iter().map(|(summary, _)| summary.as_str()).collect();
    assert_eq!(places, ["Invalid path", "Invalid content"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_message_of_256_mib_is_accepted() {
    let process = start(None);
    let config = value(json!({"path": "", "content": "x".repeat(256 << 20)}));
    let failures = validate(&plain(&process).await.unwrap(), "files_file", config).await;
    assert_eq!(failures, [("Invalid path".to_owned(), "its length must be at least 1".to_owned())]);
}
