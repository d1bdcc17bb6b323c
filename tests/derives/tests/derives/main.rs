//! The derives, used as an author would.

mod model;
