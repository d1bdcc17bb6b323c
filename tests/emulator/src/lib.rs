//! A loopback emulator of Compute Engine's URL-map API.
//!
//! [`Compute`] is the API as a state machine: it needs no socket and runs on tokio's clock, so a
//! paused clock works. [`Emulator`] serves one over HTTP from its own thread and dereferences to it.
//!
//! ```
//! use compute_emulator::{Emulator, Fault, On};
//! use serde_json::json;
//!
//! let emulator = Emulator::start();
//! emulator.put_map("web", json!({"defaultService": "global/backendServices/home"}));
//! emulator.inject(On::write().times(2), Fault::Status(503));
//! // Run a client with `emulator.env()`, or against `emulator.endpoint()`, and then:
//! assert_eq!(emulator.write_count(), 0);
//! ```
//!
//! Wherever a method takes a `map`, give its path (`projects/P/regions/R/urlMaps/N`), or the bare
//! name of a global map in [`PROJECT`].

mod auth;
mod compute;
mod config;
mod error;
mod faults;
mod gate;
mod handles;
mod methods;
mod normalise;
mod operations;
mod request;
mod rules;
mod server;
mod store;

pub use compute::{Compute, Dropped};
pub use config::{Config, TakesEffect};
pub use faults::{Fault, On, RandomFaults};
pub use gate::{Gate, Phase};
pub use request::{Call, Logged};
pub use server::Emulator;
pub use store::Commit;

/// The project that [`Emulator::env`] names. Every other project exists too.
pub const PROJECT: &str = "demo-project";

/// The made-up access token that [`Emulator::env`] names and the token endpoints issue.
pub const TOKEN: &str = "emulator-token";

/// What precedes a resource's path in every link of a reply.
pub const LINK_BASE: &str = "https://www.googleapis.com/compute/v1/";
