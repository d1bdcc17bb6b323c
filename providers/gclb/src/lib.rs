//! A provider for Google Cloud URL maps that several teams share.
//!
//! The types and handler traits are generated from `schema/gclb.json`. The handlers work on the
//! API's raw JSON, so that whatever the schema does not know survives a write.

mod address;
mod call;
mod change;
mod check;
mod functions;
mod handlers;
mod maps;
mod moved;
mod plan;
mod reads;
mod routes;
mod site;
#[cfg(test)]
mod tests;
mod wire;
mod writes;

use std::future::ready;
use std::sync::Arc;

use gclb_compute::{Client, Config, RetryPolicy, Secret, Settings, Transport};
use gclb_generated::Dispatch;
use sutler::{Provider, Result};

/// The handler of every member of the package.
pub struct Gclb {
    client: Client,
    project: Option<String>,
    region: Option<String>,
    reads: Arc<reads::Reads>,
    writes: writes::Writes,
    plans: plan::Plans,
    adoptions: routes::Adoptions,
}

/// The provider, on the real network and with the process's environment.
pub fn provider() -> Provider<Dispatch<Gclb>> {
    gclb_generated::provider(|config| {
        ready(Gclb::connect(config, |name| std::env::var(name).ok(), Client::new))
    })
}

/// The provider for tests in one process: its requests go through `transport`, and it reads no
/// environment variable, so its settings must hold an access token.
pub fn provider_with(transport: impl Transport + Clone, retry: RetryPolicy) -> Provider<Dispatch<Gclb>> {
    gclb_generated::provider(move |config| {
        let client = |config: &Config| Client::with_transport(config, transport.clone(), retry.clone());
        ready(Gclb::connect(config, |_| None, client))
    })
}

impl Gclb {
    fn connect(
        config: gclb_generated::Config,
        variable: impl Fn(&str) -> Option<String>,
        client: impl FnOnce(&Config) -> Client,
    ) -> Result<Self> {
        let settings = Settings {
            access_token: config.access_token.map(Secret::from),
            credentials: config.credentials.map(Secret::from),
            impersonate_service_account: config.impersonate_service_account,
            impersonate_service_account_delegates: config
                .impersonate_service_account_delegates
                .unwrap_or_default(),
            project: config.project,
            region: config.region,
            billing_project: config.billing_project,
            user_project_override: config.user_project_override,
            compute_custom_endpoint: config.compute_custom_endpoint,
            iam_credentials_custom_endpoint: config.iam_credentials_custom_endpoint,
            scopes: config.scopes.unwrap_or_default(),
            request_timeout: config.request_timeout,
        };
        let config = settings.resolve(variable)?;
        config.secrets().for_each(sutler::conceal);
        let client = client(&config);
        let reads = Arc::new(reads::Reads::new(client.clone()));
        Ok(Self {
            project: config.project().map(str::to_owned),
            region: config.region().map(str::to_owned),
            writes: writes::Writes::new(client.clone(), reads.clone()),
            plans: plan::Plans::default(),
            adoptions: routes::Adoptions::default(),
            reads,
            client,
        })
    }
}
