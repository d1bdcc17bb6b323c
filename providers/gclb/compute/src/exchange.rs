//! Carries one call through authentication, timeouts and retries.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, RETRY_AFTER, USER_AGENT};
use http::{Method, Request, Response};
use reqwest::Url;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::auth::{Authenticator, Grant};
use crate::{Backoff, Config, Effect, Error, ErrorKind, RetryPolicy, Transport, TransportError, reply};

/// One request to the API, however many times it is sent.
pub(crate) struct Call<'a> {
    pub method: Method,
    pub project: &'a str,
    /// Below the endpoint, and made of checked segments.
    pub path: String,
    pub query: Vec<(&'static str, String)>,
    pub body: Bytes,
    pub is_write: bool,
    /// Whether a failure that may pass is waited out.
    pub retries: bool,
    /// For each attempt.
    pub timeout: Duration,
    /// For all of them.
    pub deadline: Option<Instant>,
}

pub(crate) struct Exchange {
    pub config: Config,
    transport: Box<dyn Transport>,
    authenticator: Authenticator,
    retry: RetryPolicy,
    random: Mutex<fastrand::Rng>,
}

/// What an attempt learned besides its result.
#[derive(Default)]
struct Attempt {
    /// Set from when the request may leave.
    grant: Option<Grant>,
    retry_after: Duration,
}

impl Exchange {
    pub fn new(config: Config, transport: Box<dyn Transport>, retry: RetryPolicy) -> Self {
        let random = retry.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        Self { config, transport, authenticator: Authenticator::default(), retry, random: Mutex::new(random) }
    }

    pub fn backoff(&self) -> Backoff {
        let random = self.random.lock().unwrap_or_else(PoisonError::into_inner).fork();
        Backoff::new(self.retry.clone(), random)
    }

    pub async fn run(&self, call: &Call<'_>) -> Result<Value, Error> {
        let mut backoff = self.backoff();
        let mut may_have_arrived = false;
        let mut has_refreshed = false;
        let error = loop {
            let mut attempt = Attempt::default();
            let error = match self.attempt_in_time(call, &mut attempt).await {
                Ok(body) => return Ok(body),
                Err(error) => self.scrub(error, attempt.grant.as_ref()),
            };
            may_have_arrived |= attempt.grant.is_some() && error.effect == Effect::Unknown;
            if let (Some(401), Some(grant), false) = (error.status, &attempt.grant, has_refreshed) {
                has_refreshed = true;
                self.authenticator.discard(grant).await;
                continue;
            }
            if !call.retries || !error.is_transient() {
                break error;
            }
            let delay = backoff.next_delay(error.kind).map(|delay| delay.max(attempt.retry_after));
            let fits =
                |delay: &Duration| call.deadline.is_none_or(|deadline| Instant::now() + *delay < deadline);
            match delay.filter(fits) {
                Some(delay) => {
                    tracing::debug!(
                        "{} {}: {}; retrying in {delay:.1?}",
                        call.method,
                        call.path,
                        error.message
                    );
                    tokio::time::sleep(delay).await;
                }
                None if backoff.failures() == 1 => break error,
                None => break error.context(format!("gave up after {} attempts", backoff.failures())),
            }
        };
        let error =
            Error { effect: Effect::NotApplied, ..error }.unknown_if(call.is_write && may_have_arrived);
        Err(error.context(format!("{} {}", call.method, call.path)))
    }

    async fn attempt_in_time(&self, call: &Call<'_>, attempt: &mut Attempt) -> Result<Value, Error> {
        let now = Instant::now();
        let limit = now + call.timeout;
        let (limit, message) = match call.deadline {
            Some(deadline) if deadline <= limit => (deadline, "the time allowed has run out"),
            _ => (limit, "no reply within request_timeout"),
        };
        let timed_out = || Error::new(ErrorKind::Timeout, message);
        if limit <= now {
            return Err(timed_out());
        }
        let result = timeout_at(limit, self.attempt(call, attempt)).await;
        result.unwrap_or_else(|_| Err(timed_out().unknown_if(true)))
    }

    async fn attempt(&self, call: &Call<'_>, attempt: &mut Attempt) -> Result<Value, Error> {
        let mut grant = self.authenticator.grant(&self.config, &*self.transport).await?;
        if self.config.user_project_override {
            grant.quota_project =
                Some(self.config.billing_project.as_deref().unwrap_or(call.project).to_owned());
        }
        let mut url = below(&self.config.endpoint, &call.path);
        if !call.query.is_empty() {
            url.query_pairs_mut().extend_pairs(&call.query);
        }
        let grant = attempt.grant.insert(grant);
        let response = send(&*self.transport, call.method.clone(), &url, grant, call.body.clone()).await?;
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        attempt.retry_after = Duration::from_secs(seconds.unwrap_or(0)).min(self.retry.longest_delay);
        reply::read(&response)
    }

    /// Servers and libraries may quote what they were given.
    fn scrub(&self, error: Error, grant: Option<&Grant>) -> Error {
        let secrets = self.config.secrets.iter().chain(grant.map(|grant| &grant.token));
        Error { message: secrets.fold(error.message, |message, secret| secret.scrub(message)), ..error }
    }
}

/// `path` appended to an endpoint, whose own path ends in a slash.
pub(crate) fn below(endpoint: &Url, path: &str) -> Url {
    let mut url = endpoint.clone();
    url.set_path(&[endpoint.path(), path].concat());
    url
}

/// Sends JSON to one of Google's APIs, once.
pub(crate) async fn send(
    transport: &dyn Transport,
    method: Method,
    url: &Url,
    grant: &Grant,
    body: Bytes,
) -> Result<Response<Bytes>, Error> {
    let mut request =
        Request::builder().uri(url.as_str()).header(USER_AGENT, concat!("gclb/", env!("CARGO_PKG_VERSION")));
    if method != Method::GET {
        // Google's front ends answer 411 to a POST without a length, even if it is empty.
        request = request.header(CONTENT_TYPE, "application/json").header(CONTENT_LENGTH, body.len());
    }
    let request = grant.authorize(request.method(method))?.body(body);
    let request = request
        .map_err(|cause| Error::new(ErrorKind::Invalid, format!("cannot form the request: {cause}")))?;
    transport.send(request).await.map_err(|error| {
        let (TransportError::NotSent(cause) | TransportError::Interrupted(cause)) = &error;
        Error::new(ErrorKind::Connection, format!("no reply from {}: {cause}", url.authority()))
            .unknown_if(matches!(error, TransportError::Interrupted(_)))
    })
}
