//! Calling back into the Pulumi engine.

use bytes::Bytes;
use h2::client::{Builder, ReadySendRequest, SendRequest};
use http::header::{CONTENT_TYPE, TE};
use http::uri::Authority;
use http::{Request, Uri};
use prost::Message;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::Mutex;

use super::framing::{Framed, frame, malformed, receive};
use super::{Connection, GRPC, Status, WINDOW, encode, status};
use crate::{Error, Result};

/// Keeps the last connection that it made, for as long as that is open and asked for.
#[derive(Default)]
pub(crate) struct Dialler(Mutex<Option<Client>>);

impl Dialler {
    pub async fn client(&self, address: &str) -> Result<Client> {
        let mut last = self.0.lock().await;
        match &*last {
            Some(client) if client.authority == address && client.ready().await.is_ok() => Ok(client.clone()),
            _ => Ok(last.insert(Client::connect(address).await?).clone()),
        }
    }
}

/// A connection, which its clones share.
#[derive(Clone)]
pub struct Client {
    sender: SendRequest<Framed>,
    authority: Authority,
}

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
        let mut http = Builder::new();
        http.initial_window_size(WINDOW).initial_connection_window_size(WINDOW).enable_push(false);
        let (sender, connection) = http.handshake(Box::new(socket) as Connection).await?;
        tokio::spawn(connection);
        Ok(Self { sender, authority: address.parse()? })
    }

    /// Calls the unary method at this path.
    pub async fn call<Reply: Message + Default>(
        &self,
        method: &'static str,
        request: &impl Message,
    ) -> Result<Reply> {
        let reply = self.exchange(self.request(method)?, encode(request)).await;
        Ok(Reply::decode(reply.map_err(|status| Error::new(status.message))?)?)
    }

    fn ready(&self) -> ReadySendRequest<Framed> {
        self.sender.clone().ready()
    }

    fn request(&self, method: &str) -> Result<Request<()>> {
        let uri = Uri::builder().scheme("http").authority(self.authority.clone()).path_and_query(method);
        Ok(Request::post(uri.build()?).header(CONTENT_TYPE, GRPC).header(TE, "trailers").body(())?)
    }

    async fn exchange(&self, request: Request<()>, message: Bytes) -> Result<Bytes, Status> {
        let message = frame(message)?;
        let (response, mut sending) = self.ready().await?.send_request(request, false)?;
        sending.send_data(message, true)?;
        let (head, mut body) = response.await?.into_parts();
        // A call that fails before any reply has its status among the first headers.
        status::read(&head.headers).transpose()?;
        let reply = receive(&mut body).await?;
        let ending = body.trailers().await?.as_ref().and_then(status::read);
        ending.ok_or_else(|| malformed("the reply has no gRPC status"))??;
        reply.ok_or_else(|| malformed("the reply has no message"))
    }
}
