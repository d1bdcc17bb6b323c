//! Gets, keeps and renews the token that requests carry.

mod impersonation;
mod source;

use google_cloud_auth::credentials::{CacheableResource, Credentials};
use http::header::{AUTHORIZATION, HeaderValue};
use http::request::Builder;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::error::with_causes;
use crate::{Config, Error, ErrorKind, Secret, Transport};

pub(crate) use impersonation::Impersonation;
pub(crate) use source::Source;

pub(crate) const CLOUD_PLATFORM_SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";
const QUOTA_PROJECT_HEADER: &str = "x-goog-user-project";

/// What authorises a request.
#[derive(Clone)]
pub(crate) struct Grant {
    pub token: Secret,
    pub quota_project: Option<String>,
}

impl Grant {
    pub fn authorize(&self, mut request: Builder) -> Result<Builder, Error> {
        let mut bearer = HeaderValue::try_from(format!("Bearer {}", self.token.expose())).map_err(|_| {
            Error::new(ErrorKind::Unauthenticated, "the access token holds a control character")
        })?;
        bearer.set_sensitive(true);
        if let Some(project) = &self.quota_project {
            request = request.header(QUOTA_PROJECT_HEADER, project);
        }
        Ok(request.header(AUTHORIZATION, bearer))
    }
}

/// Concurrent requests wait on one lock, so that they share one fetch of a token.
#[derive(Default)]
pub(crate) struct Authenticator(Mutex<State>);

#[derive(Default)]
struct State {
    /// Google's library caches and renews the token inside.
    credentials: Option<Credentials>,
    /// With the time to renew it.
    impersonated: Option<(Grant, Instant)>,
    latest: Option<Secret>,
}

impl Authenticator {
    pub async fn grant(&self, config: &Config, transport: &dyn Transport) -> Result<Grant, Error> {
        let mut state = self.0.lock().await;
        let grant = match (&config.impersonation, &state.impersonated) {
            (None, _) => state.own_grant(&config.source, &config.scopes).await?,
            (Some(_), Some((grant, renewal))) if Instant::now() < *renewal => grant.clone(),
            (Some(impersonation), _) => {
                let own = state.own_grant(&config.source, &[CLOUD_PLATFORM_SCOPE.to_owned()]).await?;
                let fetched = impersonation.fetch(transport, &own, &config.scopes).await?;
                state.impersonated.insert(fetched).0.clone()
            }
        };
        state.latest = Some(grant.token.clone());
        Ok(grant)
    }

    /// Forgets a token that the API rejected, unless another request has had it replaced already.
    pub async fn discard(&self, rejected: &Grant) {
        let mut state = self.0.lock().await;
        if state.latest.as_ref() == Some(&rejected.token) {
            state.credentials = None;
            state.impersonated = None;
        }
    }
}

impl State {
    async fn own_grant(&mut self, source: &Source, scopes: &[String]) -> Result<Grant, Error> {
        if let Source::Token(token) = source {
            return Ok(Grant { token: token.clone(), quota_project: None });
        }
        let credentials = match &self.credentials {
            Some(credentials) => credentials,
            None => self.credentials.insert(source.build(scopes).await?),
        };
        let headers = match credentials.headers(Default::default()).await {
            Ok(CacheableResource::New { data, .. }) => data,
            Ok(CacheableResource::NotModified) => Default::default(),
            Err(error) => {
                // The library would keep answering with this error.
                self.credentials = None;
                // Outside Google Cloud there is no metadata server, and waiting brings none.
                let may_be_absent = matches!(source, Source::MetadataServer { .. }) && self.latest.is_none();
                let kind = if error.is_transient() && !may_be_absent {
                    ErrorKind::Unavailable
                } else {
                    ErrorKind::Unauthenticated
                };
                return Err(source.failure(kind, with_causes(&error)));
            }
        };
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let (_scheme, token) = header(AUTHORIZATION.as_str())
            .and_then(|value| value.split_once(' '))
            .ok_or_else(|| source.failure(ErrorKind::Unauthenticated, "no token was issued"))?;
        Ok(Grant { token: token.into(), quota_project: header(QUOTA_PROJECT_HEADER).map(str::to_owned) })
    }
}
