//! The plugin handshake, and the socket that the CLI connects to.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use sutler_core::Value;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;

use super::{Terraform, log, tls};
use crate::api::registry::SharedRegistry;
use crate::grpc::{Connection, server};
use crate::launch::announce;
use crate::{Error, Result};

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// The CLI hangs up as soon as it has our answer to `Shutdown`. This is for one that does not.
const LINGER: Duration = Duration::from_millis(100);

/// Whether Terraform or OpenTofu started this process.
pub(crate) fn is_calling() -> bool {
    std::env::var("TF_PLUGIN_MAGIC_COOKIE").is_ok_and(|cookie| cookie == COOKIE)
}

/// Serves the CLI that started this process, until it asks us to shut down.
pub(crate) async fn serve(registry: SharedRegistry) -> Result<()> {
    if std::env::var("PLUGIN_PROTOCOL_VERSIONS")
        .is_ok_and(|versions| !versions.split(',').any(|version| version == "6"))
    {
        return Err(Error::new(
            "this provider speaks plugin protocol 6, which needs Terraform 1.0 or later, or OpenTofu",
        ));
    }
    log::install();
    // An interrupt reaches the whole process group. The CLI follows it with `StopProvider`.
    tokio::spawn(async { while tokio::signal::ctrl_c().await.is_ok() {} });
    let client = std::env::var("PLUGIN_CLIENT_CERT").ok().filter(|pem| !pem.is_empty());
    let (acceptor, certificate) = client.as_deref().map(tls::acceptor).transpose()?.unzip();
    let listener = Listener::bind().await?;
    let certificate = certificate.map(|der| STANDARD_NO_PAD.encode(der)).unwrap_or_default();
    announce(&format!("1|6|{}|{}|grpc|{certificate}", Listener::NETWORK, listener.address))?;

    let adapter = Arc::new(Terraform::new(registry));
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            connection = listener.accept() => drop(connections.spawn(attend(connection?, acceptor.clone(), adapter.clone()))),
            () = adapter.shutdown.notified() => break,
        }
    }
    let _ = tokio::time::timeout(LINGER, connections.join_all()).await;
    Ok(())
}

async fn attend(connection: Connection, acceptor: Option<TlsAcceptor>, adapter: Arc<Terraform>) {
    let Some(acceptor) = acceptor else { return server::serve(connection, adapter).await };
    match acceptor.accept(connection).await {
        Ok(secured) => {
            let exchange = secured.get_ref().1.negotiated_key_exchange_group();
            tracing::trace!(key_exchange = ?exchange.map(|group| group.name()), "secured a connection");
            server::serve(Box::new(secured), adapter).await;
        }
        Err(error) => tracing::warn!(%error, "refused a client"),
    }
}

/// The value of `TF_REATTACH_PROVIDERS`, and the future that serves every CLI that uses it. Each
/// connection is a provider instance of its own, so aliases keep their settings apart.
///
/// `SUTLER_SOURCE` names the provider's source address, if it is not the default for its name.
pub(crate) async fn listen_for_reattach(
    registry: SharedRegistry,
) -> Result<(String, impl Future<Output = Result<()>>)> {
    let listener = Listener::bind().await?;
    let address: Value =
        [("Network", Listener::NETWORK.into()), ("String", listener.address.as_str().into())]
            .into_iter()
            .collect();
    let pid = i64::from(std::process::id());
    let config = [
        ("Protocol", "grpc".into()),
        ("ProtocolVersion", 6.into()),
        ("Pid", pid.into()),
        ("Test", true.into()),
        ("Addr", address),
    ];
    let source = std::env::var("SUTLER_SOURCE").unwrap_or_else(|_| registry.package.name.clone());
    let variable: Value = [(source, config.into_iter().collect())].into_iter().collect();
    let serving = async move {
        loop {
            tokio::spawn(attend(listener.accept().await?, None, Arc::new(Terraform::new(registry.clone()))));
        }
    };
    Ok((variable.to_json(), serving))
}

#[cfg(unix)]
struct Listener {
    socket: tokio::net::UnixListener,
    address: String,
    /// Only we can enter it, and it goes when we do.
    _folder: tempfile::TempDir,
}

#[cfg(unix)]
impl Listener {
    const NETWORK: &str = "unix";
    /// A socket's path holds about a hundred bytes, of which ours take twenty.
    const LONGEST_FOLDER: usize = 80;

    async fn bind() -> Result<Self> {
        use std::os::unix::fs::PermissionsExt;
        let asked = std::env::var_os("PLUGIN_UNIX_SOCKET_DIR")
            .filter(|folder| !folder.is_empty())
            .map_or_else(std::env::temp_dir, Into::into);
        let parent = if asked.as_os_str().len() > Self::LONGEST_FOLDER { "/tmp".into() } else { asked };
        let folder = tempfile::Builder::new()
            .prefix("plugin")
            .permissions(std::fs::Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let path = folder.path().join("s");
        Ok(Self {
            socket: tokio::net::UnixListener::bind(&path)?,
            address: path.display().to_string(),
            _folder: folder,
        })
    }

    async fn accept(&self) -> Result<Connection> {
        Ok(Box::new(self.socket.accept().await?.0))
    }
}

#[cfg(not(unix))]
struct Listener {
    socket: tokio::net::TcpListener,
    address: String,
}

#[cfg(not(unix))]
impl Listener {
    const NETWORK: &str = "tcp";

    async fn bind() -> Result<Self> {
        let port = |name| std::env::var(name).ok().and_then(|port| port.parse::<u16>().ok()).unwrap_or(0);
        let ports = port("PLUGIN_MIN_PORT")..=port("PLUGIN_MAX_PORT");
        let candidates: Vec<std::net::SocketAddr> = ports.map(|port| ([127, 0, 0, 1], port).into()).collect();
        let socket = tokio::net::TcpListener::bind(&candidates[..]).await?;
        Ok(Self { address: socket.local_addr()?.to_string(), socket })
    }

    async fn accept(&self) -> Result<Connection> {
        server::accept_tcp(&self.socket).await
    }
}
