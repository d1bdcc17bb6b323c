//! Generated code, compiled and run.

mod fixtures;
mod public;

/// A package with every construct.
pub mod every {
    include!(concat!(env!("OUT_DIR"), "/every/lib.rs"));
}

/// A package that has only types.
pub mod other {
    include!(concat!(env!("OUT_DIR"), "/other/lib.rs"));
}

/// One function of [`every`].
pub mod selection {
    include!(concat!(env!("OUT_DIR"), "/selection/lib.rs"));
}
