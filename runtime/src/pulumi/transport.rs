//! The port that the engine connects to.

use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tracing::level_filters::LevelFilter;

use super::Pulumi;
use crate::api::registry::SharedRegistry;
use crate::grpc::server;
use crate::launch::announce;
use crate::{Result, logging};

/// Serves the engine that started this process, which ends it with a signal.
pub(crate) async fn serve(registry: SharedRegistry, engine_address: String) -> Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    announce(&listener.local_addr()?.port().to_string())?;
    let adapter = Arc::new(Pulumi::new(registry, Some(engine_address)));

    let (stray, mut lines) = mpsc::unbounded_channel();
    logging::install(LevelFilter::DEBUG, move |line| drop(stray.send(line)));
    let engine = adapter.engine.clone();
    tokio::spawn(async move {
        while let Some(line) = lines.recv().await {
            engine.log("", line).await;
        }
    });
    loop {
        tokio::spawn(server::serve(server::accept_tcp(&listener).await?, adapter.clone()));
    }
}

/// The value of `PULUMI_DEBUG_PROVIDERS`, and the future that serves every engine that uses it.
/// Each connection is a provider instance of its own.
pub(crate) async fn listen_for_attach(
    registry: SharedRegistry,
) -> Result<(String, impl Future<Output = Result<()>>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let variable = format!("{}:{}", registry.package.name, listener.local_addr()?.port());
    let serving = async move {
        loop {
            tokio::spawn(server::serve(
                server::accept_tcp(&listener).await?,
                Arc::new(Pulumi::new(registry.clone(), None)),
            ));
        }
    };
    Ok((variable, serving))
}
