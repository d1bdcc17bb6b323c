//! x
pub struct Ownership;
