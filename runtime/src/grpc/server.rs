//! Serving an adapter on a connection.

use std::future::poll_fn;
use std::sync::Arc;

use futures_util::{FutureExt, StreamExt, stream};
use h2::server::{Builder, SendResponse};
use h2::{RecvStream, SendStream};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Request, Response};

use super::framing::{Framed, frame, malformed, receive};
use super::probes::Deferring;
use super::{Adapter, Code, Connection, GRPC, Reply, Status, WINDOW, status};
use crate::panics;

/// Up to this many calls that arrive together are answered in one write.
const BATCH: usize = 16;

/// Answers calls until the peer hangs up.
pub(crate) async fn serve(connection: Connection, adapter: Arc<dyn Adapter>) {
    if let Err(error) = accept_calls(connection, adapter).await {
        tracing::trace!(%error, "a connection ended");
    }
}

async fn accept_calls(connection: Connection, adapter: Arc<dyn Adapter>) -> Result<(), h2::Error> {
    let mut http = Builder::new();
    http.initial_window_size(WINDOW).initial_connection_window_size(WINDOW);
    let mut http = http.handshake(Box::new(Deferring::new(connection)) as Connection).await?;
    let mut batches = stream::poll_fn(|cx| http.poll_accept(cx)).ready_chunks(BATCH);
    while let Some(batch) = batches.next().await {
        for accepted in batch {
            let (request, respond) = accepted?;
            // Most calls wait for nothing, and need no task.
            let mut answering = Box::pin(answer(request, respond, adapter.clone()));
            if (&mut answering).now_or_never().is_none() {
                tokio::spawn(answering);
            }
        }
    }
    Ok(())
}

/// A call that the peer gives up is dropped. An error means that nobody is left to hear of it.
async fn answer(
    mut request: Request<RecvStream>,
    mut respond: SendResponse<Framed>,
    adapter: Arc<dyn Adapter>,
) -> Result<(), h2::Error> {
    let reply = tokio::select! {
        biased;
        reply = call(&mut request, adapter) => reply,
        reset = poll_fn(|cx| respond.poll_reset(cx)) => return reset.map(drop),
    };
    match reply {
        Ok(reply) => {
            let mut stream = respond.send_response(response(HeaderMap::new()), false)?;
            let ending = send(reply, &mut stream).await;
            stream.send_trailers(status::write(ending))
        }
        Err(failure) => respond.send_response(response(status::write(Err(failure))), true).map(drop),
    }
}

async fn call(request: &mut Request<RecvStream>, adapter: Arc<dyn Adapter>) -> Result<Reply, Status> {
    let message = receive(request.body_mut()).await?.ok_or_else(|| malformed("the call has no message"))?;
    let reply = panics::contain_future(adapter.call(request.uri().path(), message)).await;
    reply.map_err(|panic| Status::new(Code::Internal, panic.to_string()))?
}

async fn send(reply: Reply, stream: &mut SendStream<Framed>) -> Result<(), Status> {
    match reply {
        Reply::One(message) => stream.send_data(frame(message)?, false)?,
        Reply::Many(mut messages) => {
            while let Some(message) = messages.next().await {
                stream.send_data(frame(message)?, false)?;
            }
        }
    }
    Ok(())
}

fn response(mut headers: HeaderMap) -> Response<()> {
    headers.insert(CONTENT_TYPE, GRPC);
    let mut response = Response::new(());
    *response.headers_mut() = headers;
    response
}

/// Without `TCP_NODELAY`, every small reply waits for a delayed acknowledgement.
pub(crate) async fn accept_tcp(listener: &tokio::net::TcpListener) -> crate::Result<Connection> {
    let (socket, _) = listener.accept().await?;
    socket.set_nodelay(true)?;
    Ok(Box::new(socket))
}
