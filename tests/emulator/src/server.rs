//! Serves the state machine over HTTP on loopback.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::thread::JoinHandle;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;

use crate::error::ApiError;
use crate::{Compute, Config, Dropped, PROJECT, TOKEN};

/// Far above the API's limit on a map, so that the API's own refusal is what clients meet.
const LARGEST_BODY: usize = 64 << 20;

/// A [`Compute`] served from its own thread until this is dropped.
pub struct Emulator {
    compute: Compute,
    address: SocketAddr,
    server: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Emulator {
    /// Starts with the default settings on a free port.
    pub fn start() -> Self {
        Self::start_with(Config::default())
    }

    /// Starts on a free port.
    pub fn start_with(config: Config) -> Self {
        Self::listen(0, config).expect("a free loopback port")
    }

    /// Starts on `port` of 127.0.0.1, or on a free one if it is zero.
    pub fn listen(port: u16, config: Config) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let compute = Compute::new(config);
        let served = compute.clone();
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).expect("the listener is non-blocking");
            accept(listener, served).await;
        });
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(move || runtime.block_on(stopped).unwrap_or_default());
        Ok(Self { compute, address, server: Some((stop, thread)) })
    }

    /// The address listened on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The API's base URL, ending in `/compute/v1/`.
    pub fn endpoint(&self) -> String {
        format!("http://{}/compute/v1/", self.address)
    }

    /// The environment that points Google's clients here, and leaves them no other way out.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        let proxy = format!("http://{}", self.address);
        vec![
            ("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", self.endpoint()),
            ("GOOGLE_OAUTH_ACCESS_TOKEN", TOKEN.into()),
            ("GOOGLE_PROJECT", PROJECT.into()),
            ("CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE", self.endpoint()),
            ("CLOUDSDK_AUTH_ACCESS_TOKEN", TOKEN.into()),
            ("CLOUDSDK_CORE_PROJECT", PROJECT.into()),
            ("GCE_METADATA_HOST", self.address.to_string()),
            ("GCE_METADATA_IP", self.address.to_string()),
            ("GCE_METADATA_ROOT", self.address.to_string()),
            ("HTTP_PROXY", proxy.clone()),
            ("HTTPS_PROXY", proxy),
            ("NO_PROXY", "127.0.0.1,localhost".into()),
        ]
    }
}

impl std::ops::Deref for Emulator {
    type Target = Compute;

    fn deref(&self) -> &Compute {
        &self.compute
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.server.take() {
            drop(stop);
            // A panic in that thread has been printed already.
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, compute: Compute) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(converse(stream, compute.clone()))),
            // Usually out of file descriptors, which closing connections will free.
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}

async fn converse(mut stream: TcpStream, compute: Compute) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let own_address = stream.local_addr()?;
    let service = hyper::service::service_fn(|request| respond(request, compute.clone(), own_address));
    let connection = http1::Builder::new().serve_connection(TokioIo::new(&mut stream), service);
    if connection.await.is_err() {
        // Makes closing the socket send a reset.
        stream.set_zero_linger()?;
    }
    Ok(())
}

async fn respond(
    request: Request<Incoming>,
    compute: Compute,
    own_address: SocketAddr,
) -> Result<Response<Full<Bytes>>, Dropped> {
    let (parts, body) = request.into_parts();
    // A CONNECT has no path that is served, so the state machine logs and refuses it.
    let other_host = parts.uri.authority().filter(|host| **host != *own_address.to_string());
    if other_host.is_some() && parts.method != http::Method::CONNECT {
        return Ok(ApiError::not_served(&parts.uri).response().map(Full::new));
    }
    let body = Limited::new(body, LARGEST_BODY).collect().await.map_err(|_| Dropped)?;
    let request = Request::from_parts(parts, body.to_bytes());
    // In a task of its own, a request that has arrived outlives its client, as it would at Google.
    let task = tokio::spawn(async move { compute.handle(request).await });
    let response = task.await.map_err(|_| Dropped)??;
    Ok(response.map(Full::new))
}
