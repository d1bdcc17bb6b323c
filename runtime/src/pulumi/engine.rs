//! The engine's log.

use sutler_core::Failure;
use tokio::sync::Mutex;
use tracing::Level;

use super::messages::LogRequest;
use crate::concealed::scrub;
use crate::grpc::client::{Client, Dialler};
use crate::logging::{self, Line};

const DEBUG: i32 = 0;
const INFO: i32 = 1;
const WARNING: i32 = 2;

/// The engine, dialled when there is first something to tell it.
pub(super) struct Engine {
    address: Mutex<Option<String>>,
    dialler: Dialler,
}

impl Engine {
    pub fn at(address: Option<String>) -> Self {
        Self { address: Mutex::new(address), dialler: Dialler::default() }
    }

    pub async fn attach(&self, address: String) {
        if !address.is_empty() {
            *self.address.lock().await = Some(address);
        }
    }

    async fn client(&self) -> Option<Client> {
        self.dialler.client(self.address.lock().await.as_deref()?).await.ok()
    }

    /// A log line is not worth failing an operation for, so one that cannot be sent is dropped.
    async fn send(&self, request: LogRequest) {
        #[cfg(feature = "testing")]
        crate::testing::overhear(&request);
        if let Some(client) = self.client().await {
            let _ = client.call::<()>("/pulumirpc.Engine/Log", &request).await;
        }
    }

    /// `info` becomes the resource's status line. An `error` event is shown as a warning, since
    /// only the handler's result says whether the operation failed.
    pub async fn log(&self, urn: &str, line: Line) {
        let severity = match line.level {
            Level::ERROR | Level::WARN => WARNING,
            Level::INFO => INFO,
            _ => DEBUG,
        };
        self.send(LogRequest {
            severity,
            message: line.text,
            urn: urn.to_owned(),
            ephemeral: severity == INFO,
        })
        .await;
    }

    pub async fn warn(&self, urn: &str, warnings: Vec<Failure>) {
        for warning in warnings {
            self.send(LogRequest {
                severity: WARNING,
                message: scrub(&warning.to_string()),
                urn: urn.to_owned(),
                ephemeral: false,
            })
            .await;
        }
    }

    /// Runs `work` with its events logged against this resource.
    pub async fn logging<T>(&self, urn: &str, work: impl Future<Output = T>) -> T {
        logging::capture(work, |line| self.log(urn, line)).await
    }

    /// As [`Self::logging`], and then shows the warnings that the work gave.
    pub async fn report<T>(
        &self,
        urn: &str,
        work: impl Future<Output = crate::lifecycle::Outcome<T>>,
    ) -> crate::Result<T> {
        let outcome = self.logging(urn, work).await;
        self.warn(urn, outcome.warnings).await;
        outcome.result
    }
}
