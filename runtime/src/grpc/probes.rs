//! Answering grpc-go's bandwidth probes only when the answer matters.
//!
//! An engine follows each reply with a ping, to learn whether it should widen its window, unless
//! its last such ping is still unanswered. With small replies that nearly doubles how often both
//! processes wake. So the answer waits until enough has been sent to fill the window.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::Connection;

/// The frame that answers a probe. Other pings, such as a keepalive, have other payloads.
const ANSWER: &[u8] = &[0, 0, 8, 6, 1, 0, 0, 0, 0, 2, 4, 16, 16, 9, 14, 7, 7];

/// The window that HTTP/2 starts with.
const FIRST_WINDOW: usize = 64 << 10;

/// A connection that holds that frame back. It relies on `h2` flushing only between frames.
pub(super) struct Deferring {
    connection: Connection,
    /// What is still to send of the answer.
    held: &'static [u8],
    /// How much has been sent since it was held.
    sent: usize,
    is_between_frames: bool,
}

impl Deferring {
    pub fn new(connection: Connection) -> Self {
        Self { connection, held: &[], sent: 0, is_between_frames: true }
    }

    fn poll_release(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        while self.is_between_frames && self.sent >= FIRST_WINDOW && !self.held.is_empty() {
            match ready!(Pin::new(&mut self.connection).poll_write(cx, self.held))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => self.held = &self.held[written..],
            }
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Deferring {
    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        ready!(this.poll_release(cx))?;
        if this.is_between_frames && this.held.is_empty() && matches!(slices, [only] if **only == *ANSWER) {
            (this.held, this.sent) = (ANSWER, 0);
            return Poll::Ready(Ok(ANSWER.len()));
        }
        let written = ready!(Pin::new(&mut this.connection).poll_write_vectored(cx, slices))?;
        (this.sent, this.is_between_frames) = (this.sent.saturating_add(written), false);
        Poll::Ready(Ok(written))
    }

    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        self.connection.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.is_between_frames = true;
        Pin::new(&mut self.connection).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.connection).poll_shutdown(cx)
    }
}

impl AsyncRead for Deferring {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.connection).poll_read(cx, buffer)
    }
}
