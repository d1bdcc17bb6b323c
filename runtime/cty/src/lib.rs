//! The Terraform form of Sutler's descriptors and values.
//!
//! A [`Form`] is the block that Terraform sees for one member of a package. A [`Codec`] moves
//! values between that block's wire format and the core's, and [`plan`] holds the rules that
//! Terraform places on what a provider returns. Nothing here does I/O.

mod build;
mod decode;
mod dynamic;
mod encode;
mod form;
pub mod plan;

pub use decode::{Codec, json_to_msgpack};
pub use form::{Attribute, Document, Form, Nesting, Part, Selector, Shape, Style};
