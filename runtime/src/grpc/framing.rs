//! Messages in a stream of bytes. Each follows a flag for compression and its length.

use std::io::Cursor;

use bytes::buf::Chain;
use bytes::{Buf, Bytes};
use h2::RecvStream;

use super::{Code, Status};

/// The largest message accepted: Pulumi's own limit, which is above Terraform's 256 MiB.
const MAX_MESSAGE: usize = 400 << 20;
const PREFIX: usize = 5;

/// A message after its prefix.
pub(super) type Framed = Chain<Cursor<[u8; PREFIX]>, Bytes>;

pub(super) fn frame(message: Bytes) -> Result<Framed, Status> {
    let [a, b, c, d] = u32::try_from(message.len()).map_err(|_| too_large(message.len()))?.to_be_bytes();
    Ok(Cursor::new([0, a, b, c, d]).chain(message))
}

/// Reads the one message of a request, or of a unary reply, to the end of the stream's data.
pub(super) async fn receive(stream: &mut RecvStream) -> Result<Option<Bytes>, Status> {
    let mut received = Vec::new();
    while let Some(chunk) = stream.data().await.transpose()? {
        stream.flow_control().release_capacity(chunk.len())?;
        received.extend_from_slice(&chunk);
        if let Some(length) = framed_length(&received)? {
            let missing = length.checked_sub(received.len());
            received.reserve_exact(missing.ok_or_else(|| malformed("more than one message was sent"))?);
        }
    }
    match framed_length(&received)? {
        _ if received.is_empty() => Ok(None),
        Some(length) if length == received.len() => Ok(Some(Bytes::from(received).split_off(PREFIX))),
        _ => Err(malformed("the message was cut short")),
    }
}

/// The length of a message with its prefix, once the prefix has come.
fn framed_length(received: &[u8]) -> Result<Option<usize>, Status> {
    match *received {
        [0, a, b, c, d, ..] => match u32::from_be_bytes([a, b, c, d]) as usize {
            length @ ..=MAX_MESSAGE => Ok(Some(PREFIX + length)),
            length => Err(too_large(length)),
        },
        [1..=u8::MAX, ..] => Err(Status::new(Code::Unimplemented, "compressed messages are not accepted")),
        _ => Ok(None),
    }
}

fn too_large(length: usize) -> Status {
    Status::new(
        Code::OutOfRange,
        format!("a message of {length} bytes is too large; the limit is {MAX_MESSAGE}"),
    )
}

pub(super) fn malformed(reason: &str) -> Status {
    Status::new(Code::Internal, reason)
}
