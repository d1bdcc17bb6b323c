//! The keys that Sutler's schemas and derives share.
