//! The API's methods.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use http::Method;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::exchange::{Call, Exchange};
use crate::transport::Network;
use crate::{Backoff, Config, Error, ErrorKind, MapId, Operation, RetryPolicy, Scope, Transport, reply};

/// How long [`Client::wait`] waits when no deadline is set.
const OPERATION_TIMEOUT: Duration = Duration::from_secs(20 * 60);
/// The server holds a `wait` request for about two minutes.
const WAIT_REQUEST_TIMEOUT: Duration = Duration::from_secs(150);
/// A busy server may answer `wait` at once, which must not become a tight loop.
const SHORTEST_WAIT_INTERVAL: Duration = Duration::from_millis(500);

/// A client for global and regional URL maps. Clones share connections and tokens.
///
/// Each write gets a new request id, which its retries share, so the API performs it at most once.
#[derive(Clone)]
pub struct Client {
    exchange: Arc<Exchange>,
    deadline: Option<Instant>,
}

impl Client {
    /// A client on the real network. It does no I/O until its first request.
    pub fn new(config: &Config) -> Self {
        Self::with_transport(config, Network::default(), RetryPolicy::default())
    }

    /// A client that sends its API and impersonation requests through `transport`.
    pub fn with_transport(config: &Config, transport: impl Transport, retry: RetryPolicy) -> Self {
        Self { exchange: Arc::new(Exchange::new(config.clone(), Box::new(transport), retry)), deadline: None }
    }

    /// A clone whose calls, with their retries and waits, all end within `timeout` from now.
    #[must_use]
    pub fn within(&self, timeout: Duration) -> Self {
        let deadlines = self.deadline.into_iter().chain(Instant::now().checked_add(timeout));
        Self { exchange: self.exchange.clone(), deadline: deadlines.min() }
    }

    /// Delays for a caller's own loop, such as merging again after a fingerprint conflict.
    pub fn backoff(&self) -> Backoff {
        self.exchange.backoff()
    }

    /// Reads a map; `None` if the API says that there is none.
    pub async fn get(&self, id: &MapId) -> Result<Option<Value>, Error> {
        match self.exchange.run(&self.call(Method::GET, id.scope(), id.to_string())).await {
            Ok(map) if map["name"].is_string() => Ok(Some(map)),
            Ok(_) => Err(Error::new(ErrorKind::BadReply, format!("GET {id}: the reply is not a URL map"))),
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Reads every map in a scope that passes `filter`, which is in the API's syntax.
    pub async fn list(&self, scope: &Scope, filter: Option<&str>) -> Result<Vec<Value>, Error> {
        let mut maps = Vec::new();
        let mut seen_tokens = HashSet::new();
        let mut token = None;
        loop {
            let mut call = self.call(Method::GET, scope, format!("{scope}/urlMaps"));
            call.query.extend(filter.map(|filter| ("filter", filter.to_owned())));
            call.query.extend(token.map(|token| ("pageToken", token)));
            let mut page = self.exchange.run(&call).await?;
            if let Value::Array(items) = page["items"].take() {
                maps.extend(items);
            }
            let Some(next) = page["nextPageToken"].as_str().filter(|next| !next.is_empty()) else {
                return Ok(maps);
            };
            if !seen_tokens.insert(next.to_owned()) {
                return Err(Error::new(ErrorKind::BadReply, format!("GET {}: the pages repeat", call.path)));
            }
            token = Some(next.to_owned());
        }
    }

    /// Starts creating a map. Its `name` must be that of `id`.
    pub async fn insert(&self, id: &MapId, map: &Value) -> Result<Operation, Error> {
        check_name(id, map)?;
        self.write(id, Method::POST, format!("{}/urlMaps", id.scope()), Some(map)).await
    }

    /// Starts replacing a map. `map` carries its `name`, and the `fingerprint` that was read.
    pub async fn update(&self, id: &MapId, map: &Value) -> Result<Operation, Error> {
        check_name(id, map)?;
        self.write(id, Method::PUT, id.to_string(), Some(map)).await
    }

    /// Starts deleting a map. If there is none, this or the wait fails with [`ErrorKind::NotFound`].
    ///
    /// It is not retried: a delete has no fingerprint, so look at the map before each attempt.
    pub async fn delete(&self, id: &MapId) -> Result<Operation, Error> {
        self.write(id, Method::DELETE, id.to_string(), None).await
    }

    /// Starts invalidating what Cloud CDN has cached for a global map. `rule` is like `{host, path}`.
    pub async fn invalidate_cache(&self, id: &MapId, rule: &Value) -> Result<Operation, Error> {
        if id.scope().region().is_some() {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("{id} is regional, and only global maps have a cache"),
            ));
        }
        self.write(id, Method::POST, format!("{id}/invalidateCache"), Some(rule)).await
    }

    /// Has the API check a map and run its tests, storing nothing. Returns its `result` object.
    /// Only global maps take load-balancing `schemes`.
    pub async fn validate(&self, id: &MapId, map: &Value, schemes: &[&str]) -> Result<Value, Error> {
        let mut body = json!({"resource": map});
        if !schemes.is_empty() {
            body["loadBalancingSchemes"] = schemes.into();
        }
        let mut call = self.call(Method::POST, id.scope(), format!("{id}/validate"));
        call.body = body.to_string().into();
        Ok(self.exchange.run(&call).await?["result"].take())
    }

    /// Waits until an operation has succeeded: until the deadline, or without one for 20 minutes.
    ///
    /// A failed operation is an error of its own kind. If the operation cannot be followed to its
    /// end, the error's effect is [`Unknown`](crate::Effect::Unknown), and waiting again is safe.
    pub async fn wait(&self, operation: &Operation) -> Result<(), Error> {
        let about = format!("operation {} on {}", operation.name(), operation.map());
        let finished = self.follow(operation).await.map_err(|mut error| {
            if error.kind == ErrorKind::NotFound {
                // It is the operation that is missing, not the map.
                error.kind = ErrorKind::Other;
            }
            error.context(format!("cannot see the end of {about}")).unknown_if(true)
        })?;
        reply::operation_error(&finished.body)
            .map_or(Ok(()), |error| Err(error.context(format!("{about} failed"))))
    }

    async fn follow(&self, operation: &Operation) -> Result<Operation, Error> {
        let mut call = self.call(Method::POST, operation.map().scope(), format!("{}/wait", operation.path()));
        call.timeout = call.timeout.max(WAIT_REQUEST_TIMEOUT);
        call.deadline.get_or_insert(Instant::now() + OPERATION_TIMEOUT);
        let mut latest = operation.clone();
        while !latest.is_done() {
            let earliest_next = Instant::now() + SHORTEST_WAIT_INTERVAL;
            latest.body = self.exchange.run(&call).await?;
            if !latest.is_done() {
                tokio::time::sleep_until(earliest_next).await;
            }
        }
        Ok(latest)
    }

    async fn write(
        &self,
        id: &MapId,
        method: Method,
        path: String,
        body: Option<&Value>,
    ) -> Result<Operation, Error> {
        let mut call = self.call(method, id.scope(), path);
        call.is_write = true;
        call.retries = call.method != Method::DELETE;
        call.query.push(("requestId", uuid::Uuid::new_v4().to_string()));
        call.body = body.map(Value::to_string).unwrap_or_default().into();
        Operation::new(id, self.exchange.run(&call).await?)
    }

    fn call<'a>(&self, method: Method, scope: &'a Scope, path: String) -> Call<'a> {
        Call {
            method,
            project: scope.project(),
            path,
            query: Vec::new(),
            body: Default::default(),
            is_write: false,
            retries: true,
            timeout: self.exchange.config.request_timeout,
            deadline: self.deadline,
        }
    }
}

/// An insert is addressed by its body alone, so another name there would write another map.
fn check_name(id: &MapId, map: &Value) -> Result<(), Error> {
    if map["name"] == id.name() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Invalid, format!("the map for {id} has the name {}", map["name"])))
}
