//! Settings, including the behaviours of the real API that no source settles.

use std::time::Duration;

/// How the emulator behaves.
#[derive(Clone, Debug)]
pub struct Config {
    /// How long an operation runs. Even at zero, the default, a write is answered with `RUNNING`.
    pub operation_time: Duration,
    /// When a write becomes visible.
    pub takes_effect: TakesEffect,
    /// Whether a path matcher that no host rule names is refused. By default it is stored.
    pub refuse_orphan_matchers: bool,
    /// The most items in one page of a list, whatever the client asks for.
    pub page_size: usize,
    /// The only bearer token accepted. By default any is, though one must be sent.
    pub only_token: Option<String>,
    /// Whether the metadata server has a service account. By default it refuses every request.
    pub metadata_credentials: bool,
    /// Whether requests and commits are kept for inspection. Benchmarks turn this off.
    pub record: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            operation_time: Duration::ZERO,
            takes_effect: TakesEffect::AtCompletion,
            refuse_orphan_matchers: false,
            page_size: 500,
            only_token: None,
            metadata_credentials: false,
            record: true,
        }
    }
}

/// When a write becomes visible, which decides what a concurrent writer sees.
///
/// Google documents neither, so a client must be right under both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TakesEffect {
    /// When its operation ends. Until then readers see the old map, and a rival's write is
    /// accepted, only for its operation to fail with `CONDITION_NOT_MET`.
    AtCompletion,
    /// As soon as it is accepted. A rival holding the old fingerprint gets 412, and one holding
    /// the new gets `resourceNotReady` until the operation ends.
    AtAcceptance,
}
