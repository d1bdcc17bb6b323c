//! Derive macros for Sutler providers.
