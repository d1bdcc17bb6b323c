//! Offline checks and routing for Google Cloud URL maps.
