//! Values, descriptors and the rules that Sutler applies under every engine.
//!
//! Nothing here does I/O or is generic over a resource. Authors import `sutler`, not this.

pub mod descriptor;
pub mod diff;
pub mod ownership;
pub mod path;
mod served;
pub mod typed;
pub mod value;

pub use path::{Failure, Path, Step};
pub use value::{Map, Number, Value};
