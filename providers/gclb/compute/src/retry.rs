//! Bounded, jittered waiting between attempts.

use std::time::Duration;

use crate::ErrorKind;

/// How often a failed request is sent again, and after what delays.
#[derive(Clone, Debug)]
pub struct RetryPolicy {
    /// The longest delay before the second attempt. It doubles with each further one.
    pub first_delay: Duration,
    /// Where the doubling stops.
    pub longest_delay: Duration,
    /// The most attempts when a server or the network fails. The default spans about 20 seconds.
    pub attempts: u32,
    /// The most attempts when the API asks for patience, or others write first.
    /// The default outlasts a per-minute quota.
    pub patient_attempts: u32,
    /// Makes the jitter repeatable.
    pub seed: Option<u64>,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self {
            first_delay: Duration::from_millis(100),
            longest_delay: Duration::from_secs(30),
            attempts: 9,
            patient_attempts: 14,
            seed: None,
        }
    }
}

/// The delays of one series of attempts. Get one from [`Client::backoff`](crate::Client::backoff).
#[derive(Debug)]
pub struct Backoff {
    policy: RetryPolicy,
    random: fastrand::Rng,
    failures: u32,
    faults: u32,
}

impl Backoff {
    pub(crate) fn new(policy: RetryPolicy, random: fastrand::Rng) -> Self {
        Self { policy, random, failures: 0, faults: 0 }
    }

    /// Counts a failure, and gives the delay before the next attempt unless they are used up.
    pub fn next_delay(&mut self, failure: ErrorKind) -> Option<Duration> {
        use ErrorKind::{FingerprintConflict, NotReady, RateLimited};
        let ceiling = self.policy.first_delay.saturating_mul(2_u32.saturating_pow(self.failures));
        self.failures += 1;
        self.faults += u32::from(!matches!(failure, FingerprintConflict | NotReady | RateLimited));
        let may_retry = self.faults < self.policy.attempts && self.failures < self.policy.patient_attempts;
        may_retry.then(|| ceiling.min(self.policy.longest_delay).mul_f64(0.5 + self.random.f64() / 2.0))
    }

    /// How many failures have been counted.
    pub fn failures(&self) -> u32 {
        self.failures
    }
}
