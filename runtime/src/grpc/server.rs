//! Serving an adapter on a connection.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tonic::{Request, Response, Status};

use super::{Adapter, MAX_MESSAGE, Replies, Verbatim};
use crate::panics;

/// Wide enough that a large state crosses in a few round trips.
const WINDOW: u32 = 16 << 20;

/// Any kind of socket, boxed so that HTTP/2 is compiled once.
pub(crate) type Connection = Box<dyn Duplex>;

pub(crate) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// Answers calls until the peer hangs up.
pub(crate) async fn serve(connection: Connection, adapter: Arc<dyn Adapter>) {
    let service = hyper::service::service_fn(move |request: http::Request<hyper::body::Incoming>| {
        let call = Call { adapter: adapter.clone(), method: request.uri().path().to_owned() };
        async move {
            let mut grpc = tonic::server::Grpc::new(Verbatim).max_decoding_message_size(MAX_MESSAGE);
            Ok::<_, Infallible>(grpc.server_streaming(call, request).await)
        }
    });
    let mut http = http2::Builder::new(TokioExecutor::new());
    http.max_concurrent_streams(None).auto_date_header(false);
    http.initial_stream_window_size(WINDOW).initial_connection_window_size(WINDOW);
    if let Err(error) = http.serve_connection(TokioIo::new(connection), service).await {
        tracing::trace!(%error, "a connection ended");
    }
}

struct Call {
    adapter: Arc<dyn Adapter>,
    method: String,
}

impl tower_service::Service<Request<Bytes>> for Call {
    type Response = Response<Replies>;
    type Error = Status;
    type Future = BoxFuture<'static, Result<Self::Response, Status>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Bytes>) -> Self::Future {
        let answer = self.adapter.clone().call(std::mem::take(&mut self.method), request.into_inner());
        Box::pin(async move {
            let answer =
                panics::contain_future(answer).await.map_err(|panic| Status::internal(panic.to_string()))?;
            answer.map(Response::new)
        })
    }
}

/// Without `TCP_NODELAY`, every small reply waits for a delayed acknowledgement.
pub(crate) async fn accept_tcp(listener: &tokio::net::TcpListener) -> crate::Result<Connection> {
    let (socket, _) = listener.accept().await?;
    socket.set_nodelay(true)?;
    Ok(Box::new(socket))
}
