//! The traits and types that authors use.

mod bridge;
pub(crate) mod component;
pub(crate) mod context;
pub(crate) mod erased;
pub(crate) mod error;
pub(crate) mod function;
pub(crate) mod handler;
pub(crate) mod provider;
pub(crate) mod registry;
pub(crate) mod state;
