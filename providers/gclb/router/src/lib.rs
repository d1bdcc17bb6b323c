//! Offline checks and routing for Google Cloud URL maps.
//!
//! Maps are [`serde_json::Value`]s in the JSON form of the Compute v1 API. [`validate`] applies the
//! API's rules and limits, a [`Router`] answers requests and runs the map's tests, and
//! [`takeovers`] shows what traffic a change would take from other owners.
//!
//! The behaviour follows Google's documentation. Where that is silent, a verdict names the
//! [`Guess`] it rests on.
//!
//! ```
//! use gclb_router::{Request, Router};
//!
//! let map = gclb_router::parse_map("defaultUrlRedirect: {httpsRedirect: true}")?;
//! let router = Router::new(&map, None)?;
//! let request = Request::new("example.com", "/cart");
//! assert_eq!(router.route(&request).url, "https://example.com/cart");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cli;
mod guess;
mod load;
mod node;
mod pattern;
mod prefix_index;
mod problem;
mod reference;
mod request;
mod route;
mod shape;
mod takeover;
mod template;
mod validate;

pub use guess::Guess;
pub use load::{LoadError, MAX_MAP_BYTES, MAX_MAP_DEPTH, parse_map, read_map};
pub use problem::Problem;
pub use reference::{Collection, Reference, ReferenceError};
pub use request::{Request, RequestError};
pub use route::{Backend, Destination, Outcome, Router, Rule, TestFailure, TestResult};
pub use takeover::{Takeover, takeovers};
pub use validate::validate;
