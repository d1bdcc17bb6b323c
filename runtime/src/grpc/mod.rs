//! gRPC on HTTP/2, with messages as bytes. The adapters decode them, so the transport is compiled
//! once and not for every method.
//!
//! An engine's calls are small and far apart, so each finds the caches cold and costs by the code
//! that it passes through. That is why this sits directly on `h2`, without hyper and tonic.

pub(crate) mod client;
mod framing;
mod probes;
pub(crate) mod server;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use http::HeaderValue;
use prost::Message;
pub(crate) use status::{Code, Status};
use tokio::io::{AsyncRead, AsyncWrite};

/// Wide enough that a large state crosses in a few round trips.
const WINDOW: u32 = 16 << 20;

const GRPC: HeaderValue = HeaderValue::from_static("application/grpc");

/// Any kind of socket, boxed so that HTTP/2 is compiled once.
pub(crate) type Connection = Box<dyn Duplex>;

pub(crate) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

/// The answer to one call.
pub(crate) enum Reply {
    One(Bytes),
    Many(BoxStream<'static, Bytes>),
}

impl Reply {
    pub fn each(messages: &[impl Message]) -> Self {
        Self::Many(futures_util::stream::iter(messages.iter().map(encode).collect::<Vec<_>>()).boxed())
    }
}

/// An engine's protocol.
pub(crate) trait Adapter: Send + Sync + 'static {
    /// Answers a call of the method at this path, such as `/tfplugin6.Provider/ReadResource`.
    fn call(self: Arc<Self>, method: &str, request: Bytes) -> BoxFuture<'_, Result<Reply, Status>>;
}

pub(crate) fn decode<M: Message + Default>(bytes: Bytes) -> Result<M, Status> {
    M::decode(bytes).map_err(|error| Status::new(Code::InvalidArgument, error.to_string()))
}

pub(crate) fn encode(message: &impl Message) -> Bytes {
    message.encode_to_vec().into()
}
