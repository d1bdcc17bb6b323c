//! A client for Compute Engine's URL-map API.
//!
//! Maps are raw [`serde_json::Value`]s, so fields that we do not know survive a read and a write.
//! A write returns its [`Operation`] at once, and [`Client::wait`] sees it through. Every [`Error`]
//! says whether the write may have happened.
//!
//! ```no_run
//! use gclb_compute::{Client, Error, Scope, Settings};
//!
//! # async fn describe() -> Result<(), Error> {
//! let config = Settings::default().resolve(|name| std::env::var(name).ok())?;
//! let client = Client::new(&config);
//! let id = Scope::global("acme-edge")?.map("front")?;
//! if let Some(mut map) = client.get(&id).await? {
//!     map["description"] = "The front door".into();
//!     let operation = client.update(&id, &map).await?;
//!     client.wait(&operation).await?;
//! }
//! # Ok(())
//! # }
//! ```

mod address;
mod auth;
mod client;
mod error;
mod exchange;
mod operation;
mod reply;
mod retry;
mod secret;
mod settings;
mod transport;

pub use address::{MapId, Scope};
pub use client::Client;
pub use error::{Effect, Error, ErrorKind};
pub use operation::Operation;
pub use retry::{Backoff, RetryPolicy};
pub use secret::Secret;
pub use settings::{Config, Settings};
pub use transport::{Sending, Transport, TransportError};
