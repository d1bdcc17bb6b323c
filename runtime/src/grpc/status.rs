//! How a call ended, and the headers that say so.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode, utf8_percent_encode};

const CODE: HeaderName = HeaderName::from_static("grpc-status");
const MESSAGE: HeaderName = HeaderName::from_static("grpc-message");
const DETAILS: HeaderName = HeaderName::from_static("grpc-status-details-bin");
const OK: HeaderValue = HeaderValue::from_static("0");

/// Besides all that is not ASCII. A header cannot start or end with a space.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b' ');

/// The kinds of failure that we report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    Unknown = 2,
    InvalidArgument = 3,
    OutOfRange = 11,
    Unimplemented = 12,
    Internal = 13,
}

/// A call's failure.
#[derive(Debug)]
pub(crate) struct Status {
    pub code: Code,
    pub message: String,
    /// An encoded `google.rpc.Status`, or nothing.
    pub details: Bytes,
}

impl Status {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), details: Bytes::new() }
    }

    pub fn unimplemented(method: &str) -> Self {
        Self::new(Code::Unimplemented, method)
    }
}

impl From<h2::Error> for Status {
    fn from(error: h2::Error) -> Self {
        Self::new(Code::Internal, error.to_string())
    }
}

/// The headers that end a call.
pub(super) fn write(ending: Result<(), Status>) -> HeaderMap {
    let Err(Status { code, message, details }) = ending else { return HeaderMap::from_iter([(CODE, OK)]) };
    let value = |text: String| HeaderValue::try_from(text).expect("encoded text is printable ASCII");
    let message = utf8_percent_encode(&message, ESCAPED).to_string();
    let mut headers = HeaderMap::from_iter([(CODE, (code as u16).into()), (MESSAGE, value(message))]);
    if !details.is_empty() {
        headers.insert(DETAILS, value(STANDARD_NO_PAD.encode(details)));
    }
    headers
}

/// How a peer says that a call ended, if it does so in these headers. We act only on its message.
pub(super) fn read(headers: &HeaderMap) -> Option<Result<(), Status>> {
    let code = headers.get(CODE)?;
    let failure = || match headers.get(MESSAGE) {
        Some(message) => percent_decode(message.as_bytes()).decode_utf8_lossy().into_owned(),
        None => format!("the call failed with gRPC status {code:?}"),
    };
    Some(if code == OK { Ok(()) } else { Err(Status::new(Code::Unknown, failure())) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_stays_text_in_its_header() {
        let message = " 100% «sure»\r\ngrpc-status: 0 %41 ";
        let headers = write(Err(Status::new(Code::Internal, message)));
        assert_eq!((headers.len(), &headers[CODE]), (2, &HeaderValue::from(13)));
        assert_eq!(read(&headers).unwrap().unwrap_err().message, message);
    }

    #[test]
    fn only_a_code_of_zero_is_success() {
        assert!(read(&write(Ok(()))).unwrap().is_ok());
        assert!(read(&HeaderMap::new()).is_none());
        let failure = read(&HeaderMap::from_iter([(CODE, 14.into())])).unwrap().unwrap_err();
        assert_eq!(failure.message, "the call failed with gRPC status \"14\"");
    }
}
