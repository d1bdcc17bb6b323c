//! Tests of the client against the emulator, in process on a paused clock and over loopback.

mod credentials;
mod faults;
mod methods;
mod settings;

use compute_emulator::{Compute, PROJECT};
use gclb_compute::{Client, Config, Error, MapId, RetryPolicy, Scope, Settings, TransportError};
use serde_json::{Value, json};

fn resolve(settings: &Settings, variables: &[(&str, &str)]) -> Result<Config, Error> {
    settings.resolve(|wanted| {
        variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| (*value).to_owned())
    })
}

fn with_token() -> Settings {
    Settings { access_token: Some("MARKED-token".into()), ..Settings::default() }
}

/// A client whose requests go straight to the emulator's state machine.
fn in_process(compute: &Compute, settings: &Settings) -> Client {
    let compute = compute.clone();
    let transport = move |request| {
        let compute = compute.clone();
        async move {
            compute.handle(request).await.map_err(|dropped| TransportError::Interrupted(dropped.to_string()))
        }
    };
    let retry = RetryPolicy { seed: Some(1), ..RetryPolicy::default() };
    Client::with_transport(&resolve(settings, &[]).unwrap(), transport, retry)
}

fn front() -> MapId {
    Scope::global(PROJECT).unwrap().map("front").unwrap()
}

fn map_named(name: &str) -> Value {
    json!({"name": name, "defaultService": "global/backendServices/web"})
}
