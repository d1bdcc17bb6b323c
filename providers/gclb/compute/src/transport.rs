//! One HTTP exchange, and the seam at which a test can replace the network.

use std::net::IpAddr;
use std::pin::Pin;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, Uri};
use tokio::sync::OnceCell;

use crate::error::with_causes;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Above a full page of 500 maps of 1 MB.
const LARGEST_REPLY: usize = 1 << 30;

/// An exchange in progress.
pub type Sending<'a> = Pin<Box<dyn Future<Output = Result<Response<Bytes>, TransportError>> + Send + 'a>>;

/// Sends one request and reads its whole reply, without retrying.
/// A closure from a request to a future is one.
pub trait Transport: Send + Sync + 'static {
    /// Starts the exchange.
    fn send(&self, request: Request<Bytes>) -> Sending<'_>;
}

impl<F, R> Transport for F
where
    F: Fn(Request<Bytes>) -> R + Send + Sync + 'static,
    R: Future<Output = Result<Response<Bytes>, TransportError>> + Send + 'static,
{
    fn send(&self, request: Request<Bytes>) -> Sending<'_> {
        Box::pin(self(request))
    }
}

/// Why there is no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportError {
    /// The request never left, so it had no effect.
    NotSent(String),
    /// The request may have arrived.
    Interrupted(String),
}

impl From<reqwest::Error> for TransportError {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        if error.is_connect() || error.is_builder() {
            Self::NotSent(with_causes(&error))
        } else {
            Self::Interrupted(with_causes(&error))
        }
    }
}

/// The real network. Its connection pools are built on first use, as loading the root
/// certificates takes longer than everything else in a provider's start.
#[derive(Default)]
pub(crate) struct Network {
    /// By whether they use TLS, then by whether they are for loopback.
    pools: [[OnceCell<reqwest::Client>; 2]; 2],
}

impl Transport for Network {
    fn send(&self, request: Request<Bytes>) -> Sending<'_> {
        Box::pin(async move {
            let pool = self.pool(request.uri()).await?;
            let mut reply = pool.execute(request.try_into()?).await?;
            let mut body = Vec::new();
            while let Some(chunk) = reply.chunk().await? {
                if body.len() + chunk.len() > LARGEST_REPLY {
                    return Err(TransportError::Interrupted("the reply is larger than 1 GiB".into()));
                }
                body.extend_from_slice(&chunk);
            }
            let mut response = Response::new(body.into());
            *response.status_mut() = reply.status();
            *response.headers_mut() = std::mem::take(reply.headers_mut());
            Ok(response)
        })
    }
}

impl Network {
    async fn pool(&self, uri: &Uri) -> reqwest::Result<&reqwest::Client> {
        let tls = uri.scheme_str() == Some("https");
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let loopback = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        let build = async || {
            install_crypto();
            let mut builder = reqwest::Client::builder()
                .connect_timeout(CONNECT_TIMEOUT)
                .redirect(reqwest::redirect::Policy::none());
            if !tls {
                builder = builder.tls_certs_only([]);
            }
            if loopback {
                // Like Google's Go clients, whatever the proxy variables say.
                builder = builder.no_proxy();
            }
            builder.build()
        };
        self.pools[usize::from(tls)][usize::from(loopback)].get_or_try_init(build).await
    }
}

/// reqwest and Google's library both take their cryptography from the process-wide default.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but it is the one backend we build")]
pub(crate) fn install_crypto() {
    // This fails only if there is one already, which serves as well.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
