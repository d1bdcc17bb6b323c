//! Holds the emulator to clients that Google wrote.

mod gcloud;
mod official_provider;
