//! Calling back into the Pulumi engine.

use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::uri::PathAndQuery;
use hyper::client::conn::http2::{self, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tonic::body::Body;

use super::server::Connection;
use super::{MAX_MESSAGE, Verbatim, encode};
use crate::{Error, Result};

/// A connection, which its clones share.
#[derive(Clone)]
pub struct Client(tonic::client::Grpc<Sender>);

impl Client {
    /// Dials a TCP address.
    pub async fn connect(address: &str) -> Result<Self> {
        let socket = TcpStream::connect(address)
            .await
            .map_err(|error| Error::from(error).context(format!("connecting to the engine at {address}")))?;
        socket.set_nodelay(true)?;
        Self::over(socket, address).await
    }

    /// Speaks over a socket that is already connected to `address`.
    pub async fn over(
        socket: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        address: &str,
    ) -> Result<Self> {
        let (sender, connection) =
            http2::handshake(TokioExecutor::new(), TokioIo::new(Box::new(socket) as Connection)).await?;
        tokio::spawn(connection);
        let origin = format!("http://{address}").parse()?;
        Ok(Self(
            tonic::client::Grpc::with_origin(Sender(sender), origin).max_decoding_message_size(MAX_MESSAGE),
        ))
    }

    /// Calls the unary method at this path.
    pub async fn call<Reply: Message + Default>(
        &self,
        method: &'static str,
        request: &impl Message,
    ) -> Result<Reply> {
        Ok(Reply::decode(self.exchange(method, encode(request)).await?)?)
    }

    async fn exchange(&self, method: &'static str, request: bytes::Bytes) -> Result<bytes::Bytes> {
        let mut grpc = self.0.clone();
        grpc.ready().await?;
        let reply =
            grpc.unary(tonic::Request::new(request), PathAndQuery::from_static(method), Verbatim).await;
        reply.map(tonic::Response::into_inner).map_err(|status| Error::new(status.message()))
    }
}

#[derive(Clone)]
struct Sender(SendRequest<Body>);

impl tower_service::Service<http::Request<Body>> for Sender {
    type Response = http::Response<hyper::body::Incoming>;
    type Error = hyper::Error;
    type Future = BoxFuture<'static, hyper::Result<Self::Response>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<hyper::Result<()>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        Box::pin(self.0.send_request(request))
    }
}
