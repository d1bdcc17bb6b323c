//! Trades the caller's token for a service account's.
//!
//! Google's library can do this too, but not at a custom endpoint.

use std::time::Duration;

use http::Method;
use reqwest::Url;
use serde_json::json;
use tokio::time::Instant;

use super::Grant;
use crate::exchange::{below, send};
use crate::{Error, ErrorKind, Transport, reply};

const LIFETIME: Duration = Duration::from_secs(3600);
const RENEWAL_MARGIN: Duration = Duration::from_secs(300);

#[derive(Clone, Debug)]
pub(crate) struct Impersonation {
    pub endpoint: Url,
    pub account: String,
    pub delegates: Vec<String>,
}

impl Impersonation {
    /// What precedes an account's address in its resource name.
    pub const ACCOUNTS: &str = "projects/-/serviceAccounts/";

    /// The account's grant, and when to renew it.
    pub(super) async fn fetch(
        &self,
        transport: &dyn Transport,
        own: &Grant,
        scopes: &[String],
    ) -> Result<(Grant, Instant), Error> {
        let renewal = Instant::now() + LIFETIME - RENEWAL_MARGIN;
        let token = self.request_token(transport, own, scopes).await.map_err(|error| {
            // A missing account is a 404 too, and must not read as a missing map.
            let kind = if error.is_transient() { error.kind } else { ErrorKind::Unauthenticated };
            Error::new(kind, own.token.scrub(error.message))
                .context(format!("cannot impersonate {}", self.account))
        })?;
        Ok((Grant { token: token.into(), quota_project: None }, renewal))
    }

    async fn request_token(
        &self,
        transport: &dyn Transport,
        own: &Grant,
        scopes: &[String],
    ) -> Result<String, Error> {
        let resource_name = |account: &String| [Self::ACCOUNTS, account].concat();
        let url = below(&self.endpoint, &format!("{}:generateAccessToken", resource_name(&self.account)));
        let body = json!({
            "delegates": self.delegates.iter().map(resource_name).collect::<Vec<_>>(),
            "scope": scopes,
            "lifetime": format!("{}s", LIFETIME.as_secs()),
        });
        let reply = reply::read(&send(transport, Method::POST, &url, own, body.to_string().into()).await?)?;
        let token = reply["accessToken"].as_str().map(str::to_owned);
        token.ok_or_else(|| Error::new(ErrorKind::BadReply, "the reply holds no token"))
    }
}
