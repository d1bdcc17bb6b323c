//! Write an infrastructure provider once and serve Pulumi, Terraform and OpenTofu.
//!
//! 1. Describe a resource's inputs with [`Resource`](macro@Resource) and its outputs with
//!    [`Object`](macro@Object), or generate them from a package schema.
//! 2. Write its API calls in a [`Handler`]. [`Lookup`], [`Pure`], [`Method`], [`Ephemeral`] and
//!    [`Construct`] do the same for functions and components.
//! 3. List them on a [`Provider`], and return [`Provider::serve`] from `main`.
//!
//! The runtime checks inputs, fills in defaults, plans, keeps the user's spelling and marks
//! secrets. With the `testing` feature, the `testing` module runs whole lifecycles in process.

mod api;
mod concealed;
mod grpc;
mod launch;
mod lifecycle;
mod logging;
mod panics;
mod pulumi;
mod terraform;
#[cfg(feature = "testing")]
pub mod testing;
mod workers;

pub use api::component::{Child, Construct, Inputs, Scope};
pub use api::context::Context;
pub use api::error::{Error, Result};
pub use api::function::{Ephemeral, Lease, Lookup, Method, Pure, Target};
pub use api::handler::{Absent, Handler, absent};
pub use api::provider::Provider;
pub use api::state::{State, Stored};
pub use concealed::conceal;
pub use sutler_core::descriptor;
pub use sutler_core::diff::{Change, ChangeKind, Diff};
pub use sutler_core::ownership;
pub use sutler_core::typed::{
    Archive, Asset, Component, Function, HasMethods, Json, Object, Output, Reference, Resource, Typed, kind,
};
pub use sutler_core::{Failure, Map, Number, Path, Step, Value};
pub use sutler_macros::*;
pub use tracing;

/// What macros and generated code call. Not for authors.
#[doc(hidden)]
pub mod __private {
    pub use sutler_core::typed::derive_support::*;

    pub use crate::api::component::project;

    /// The wire messages and a client, for this project's own protocol tests.
    pub mod protocol {
        pub use crate::grpc::client::Client;
        pub use crate::pulumi::{messages as pulumi, wire};
        pub use crate::terraform::messages as terraform;
    }
}
