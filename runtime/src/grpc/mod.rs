//! gRPC, with messages as bytes. The adapters decode them, so the transport is compiled once and
//! not for every method.

pub(crate) mod client;
pub(crate) mod server;

use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use prost::Message;
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

/// The largest message accepted or sent: Pulumi's own limit, which is above Terraform's 256 MiB.
const MAX_MESSAGE: usize = 400 << 20;

/// The replies to one call. A unary reply is a stream of one.
pub(crate) type Replies = BoxStream<'static, Result<Bytes, Status>>;

/// An engine's protocol.
pub(crate) trait Adapter: Send + Sync + 'static {
    /// Answers a call of the method at this path, such as `/tfplugin6.Provider/ReadResource`.
    fn call(self: Arc<Self>, method: String, request: Bytes) -> BoxFuture<'static, Result<Replies, Status>>;
}

pub(crate) fn decode<M: Message + Default>(bytes: Bytes) -> Result<M, Status> {
    M::decode(bytes).map_err(|error| Status::invalid_argument(error.to_string()))
}

pub(crate) fn encode(message: &impl Message) -> Bytes {
    message.encode_to_vec().into()
}

pub(crate) fn replies(messages: Vec<Bytes>) -> Replies {
    futures_util::stream::iter(messages).map(Ok).boxed()
}

#[derive(Clone, Copy)]
struct Verbatim;

impl Codec for Verbatim {
    type Encode = Bytes;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
