//! The test kit, against a sound provider and against ones that are broken on purpose.

mod checking;
mod driving;
mod generating;
mod sites;
