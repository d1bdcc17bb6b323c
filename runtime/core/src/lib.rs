//! Values, descriptors and the rules that Sutler applies under every engine.
//!
//! Nothing here does I/O or is generic over a resource. Authors import `sutler`, not this.

pub mod canonical;
pub mod check;
pub mod descriptor;
pub mod diff;
pub mod fill;
pub mod ownership;
mod pairing;
pub mod path;
pub mod reconcile;
pub mod repeats;
pub mod secrets;
mod served;
pub mod typed;
pub mod value;

pub use path::{Failure, Path, Step};
pub use value::{Map, Number, Value};
