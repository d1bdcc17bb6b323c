//! Calls as they cross a connection, whatever the protocol above them.

use std::io::Cursor;
use std::sync::Mutex;

use bytes::Buf;
use h2::client::SendRequest;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use super::client::{Client, Dialler};
use super::*;

/// Echoes, unless the method says otherwise.
#[derive(Default)]
struct Echo {
    /// Told when a call of `/hang` begins, and closed when that call is dropped.
    hanging: Mutex<Option<mpsc::Sender<()>>>,
}

impl Adapter for Echo {
    fn call(self: Arc<Self>, method: &str, request: Bytes) -> BoxFuture<'_, Result<Reply, Status>> {
        Box::pin(async move {
            match method {
                "/fail" => Err(Status::new(Code::Unknown, decode::<String>(request)?)),
                "/panic" => panic!("on purpose"),
                "/twice" => Ok(Reply::each(&[(), ()])),
                "/never" => Ok(Reply::each(&[(); 0])),
                "/hang" => {
                    let hanging = self.hanging.lock().unwrap().take().unwrap();
                    hanging.send(()).await.unwrap();
                    std::future::pending().await
                }
                _ => Ok(Reply::One(request)),
            }
        })
    }
}

/// The buffer is small, so that frames are cut at any place.
fn connection(echo: Echo) -> DuplexStream {
    let (ours, theirs) = tokio::io::duplex(1001);
    tokio::spawn(server::serve(Box::new(theirs), Arc::new(echo)));
    ours
}

async fn client(echo: Echo) -> Client {
    Client::over(connection(echo), "localhost").await.unwrap()
}

#[tokio::test]
async fn messages_of_any_size_cross_side_by_side() {
    let client = client(Echo::default()).await;
    let lengths = (0..40).chain([250, 256, 16_379, 16_384, 65_536, WINDOW as usize + 1]);
    let echoes = lengths.map(async |length| {
        let message = Bytes::from_iter((0..length).map(|at| (at % 251) as u8));
        assert!(client.call::<Bytes>("/echo", &message).await.unwrap() == message, "{length}");
    });
    futures_util::future::join_all(echoes).await;
}

#[tokio::test]
async fn a_failed_call_says_why_and_spares_the_connection() {
    let client = client(Echo::default()).await;
    let long = "é 100%\n".repeat(20_000) + "end";
    let failure = async |method| client.call::<()>(method, &long).await.unwrap_err().to_string();
    assert!(failure("/fail").await == long);
    assert!(failure("/panic").await.contains("on purpose"));
    assert_eq!(failure("/twice").await, "more than one message was sent");
    assert_eq!(failure("/never").await, "the reply has no message");
    assert!(client.call::<bool>("/echo", &true).await.unwrap());
}

/// The reply's bytes, or the reason for the refusal.
async fn send_pieces(sender: &mut SendRequest<Bytes>, pieces: &[&'static [u8]]) -> Result<Bytes, String> {
    let request = http::Request::post("http://localhost/echo").body(()).unwrap();
    let (response, mut body) = sender.send_request(request, false).unwrap();
    pieces.iter().for_each(|piece| body.send_data(Bytes::from_static(piece), false).unwrap());
    body.send_data(Bytes::new(), true).unwrap();
    let (head, mut reply) = response.await.unwrap().into_parts();
    status::read(&head.headers).transpose().map_err(|status| status.message)?;
    Ok(framing::receive(&mut reply).await.unwrap().unwrap())
}

#[tokio::test]
async fn a_request_is_one_whole_message_however_it_is_cut() {
    let (mut sender, driver) = h2::client::handshake(connection(Echo::default())).await.unwrap();
    tokio::spawn(driver);
    assert_eq!(send_pieces(&mut sender, &[b"\0\0", b"\0\0", b"\x02a", b"b"]).await.unwrap(), "ab");
    for (bytes, reason) in [
        (&b""[..], "the call has no message"),
        (b"\0\0\0", "the message was cut short"),
        (b"\0\0\0\0\x02a", "the message was cut short"),
        (b"\0\0\0\0\x01a\0\0\0\0\0", "more than one message was sent"),
        (b"\x01\0\0\0\x01a", "compressed messages are not accepted"),
    ] {
        assert_eq!(send_pieces(&mut sender, &[bytes]).await.unwrap_err(), reason);
    }
}

#[tokio::test]
async fn a_call_that_the_peer_gives_up_is_dropped() {
    let (hanging, mut news) = mpsc::channel(1);
    let client = client(Echo { hanging: Mutex::new(Some(hanging)) }).await;
    tokio::select! {
        _ = client.call::<()>("/hang", &()) => unreachable!("the call never ends"),
        began = news.recv() => assert_eq!(began, Some(())),
    }
    assert_eq!(news.recv().await, None);
    assert!(client.call::<bool>("/echo", &true).await.unwrap());
}

#[tokio::test]
async fn a_dialler_keeps_its_connection_until_that_closes() {
    let (listener, dialler) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Dialler::default());
    let address = listener.local_addr().unwrap().to_string();
    let echo = async || dialler.client(&address).await?.call::<bool>("/echo", &true).await;
    for _ in 0..2 {
        // Only one connection is accepted, and it closes when the calls are done.
        let serve_one = async {
            server::serve(server::accept_tcp(&listener).await.unwrap(), Arc::new(Echo::default())).await;
        };
        let last = tokio::select! {
            () = serve_one => unreachable!("the dialler does not hang up"),
            last = async {
                assert!(echo().await.unwrap() && echo().await.unwrap());
                dialler.client(&address).await.unwrap()
            } => last,
        };
        assert!(last.call::<()>("/echo", &()).await.is_err());
    }
}

/// A peer that writes HTTP/2 frames itself, since `h2` does not let it choose what a ping says.
struct Peer(DuplexStream);

impl Peer {
    const DATA: u8 = 0;
    const HEADERS: u8 = 1;
    const SETTINGS: u8 = 4;
    const PING: u8 = 6;
    const WINDOW_UPDATE: u8 = 8;

    async fn send(&mut self, kind: u8, flags: u8, stream: u32, payload: &[u8]) {
        let length = (payload.len() as u32).to_be_bytes();
        let frame = [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload].concat();
        self.0.write_all(&frame).await.unwrap();
    }

    /// Has a message echoed, and gives the payloads of the pings that were answered meanwhile.
    async fn echo(&mut self, stream: u32, message: &[u8]) -> Vec<Vec<u8>> {
        tokio::task::yield_now().await;
        // POST, http and `/`, from HPACK's static table.
        self.send(Self::HEADERS, 4, stream, &[0x83, 0x86, 0x84]).await;
        let mut framed = framing::frame(Bytes::copy_from_slice(message)).unwrap();
        let framed = framed.copy_to_bytes(framed.remaining());
        self.send(Self::DATA, 1, stream, &framed).await;
        let (mut answers, mut reply) = (Vec::new(), Vec::new());
        loop {
            let mut head = Cursor::new([0; 9]);
            self.0.read_exact(head.get_mut()).await.unwrap();
            let mut payload = vec![0; head.get_uint(3) as usize];
            self.0.read_exact(&mut payload).await.unwrap();
            match (head.get_u8(), head.get_u8() & 1) {
                (Self::PING, 1) => answers.push(payload),
                (Self::DATA, _) => reply.extend(payload),
                (Self::HEADERS, 1) => break,
                _ => {}
            }
        }
        assert!(reply == framed);
        answers
    }
}

#[tokio::test]
async fn a_bandwidth_probe_is_answered_once_a_window_has_been_sent_and_other_pings_at_once() {
    const PROBE: [u8; 8] = [2, 4, 16, 16, 9, 14, 7, 7];
    let mut peer = Peer(connection(Echo::default()));
    peer.0.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").await.unwrap();
    peer.send(Peer::SETTINGS, 0, 0, &[]).await;
    peer.send(Peer::WINDOW_UPDATE, 0, 0, &WINDOW.to_be_bytes()).await;
    peer.echo(1, b"first").await;

    peer.send(Peer::PING, 0, 0, &[0; 8]).await;
    assert_eq!(peer.echo(3, b"small").await, [[0; 8]]);

    let (mut streams, quarter) = ((5..).step_by(2), PROBE.repeat(2040));
    for _ in 0..2 {
        peer.send(Peer::PING, 0, 0, &PROBE).await;
        for _ in 0..4 {
            assert!(peer.echo(streams.next().unwrap(), &quarter).await.is_empty());
        }
        assert_eq!(peer.echo(streams.next().unwrap(), &quarter).await, [PROBE]);
    }
}
