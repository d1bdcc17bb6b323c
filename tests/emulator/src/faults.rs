//! What can go wrong, and which requests it goes wrong for.

use crate::{Call, Logged};

/// Something that goes wrong with one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// The request is refused with this status and Google's usual reason for it: 400
    /// `resourceNotReady`, 403 and 429 `rateLimitExceeded`, 404, 409, 412, or 5xx `backendError`.
    Status(u16),
    /// The request is refused with 401, as when its token has expired.
    ExpiredToken,
    /// The connection is reset before the request has any effect.
    Reset,
    /// The request has its effect, and then the connection is reset.
    LostReply,
    /// The request has its effect, but the reply is the error of [`Fault::Status`].
    StatusAfterEffect(u16),
    /// The request has its effect, but the reply holds only the first half of its JSON.
    TruncatedJson,
    /// A write is accepted, changes nothing, and its operation ends with this status's error.
    FailedOperation(u16),
    /// A write is accepted and its operation never ends.
    EndlessOperation {
        /// Whether the write is stored all the same.
        takes_effect: bool,
    },
    /// Someone deletes the map just before the request.
    MapDeleted,
    /// Someone deletes the map just before the request, and creates another of that name with the
    /// same default and no host rules, matchers or tests.
    MapRecreated,
}

impl Fault {
    /// Faults that leave the map in place and that a retry can get past.
    pub const TRANSIENT: &[Self] = &[
        Self::Status(412),
        Self::Status(429),
        Self::Status(500),
        Self::Status(502),
        Self::Status(503),
        Self::ExpiredToken,
        Self::Reset,
        Self::LostReply,
        Self::StatusAfterEffect(503),
        Self::TruncatedJson,
        Self::FailedOperation(412),
    ];

    /// Faults that may fail an apply.
    pub const SEVERE: &[Self] = &[
        Self::FailedOperation(500),
        Self::EndlessOperation { takes_effect: false },
        Self::EndlessOperation { takes_effect: true },
        Self::MapDeleted,
        Self::MapRecreated,
    ];

    /// Whether the real API could do this to such a call.
    fn can_strike(self, call: Call) -> bool {
        match self {
            Self::Status(412) | Self::FailedOperation(412) => {
                matches!(call, Call::Update | Call::Patch)
            }
            Self::FailedOperation(_) | Self::EndlessOperation { .. } => call.is_write(),
            _ => true,
        }
    }
}

/// Chooses the requests that a scripted fault or a gate acts on: by default, the next that matches.
#[derive(Clone, Debug)]
pub struct On {
    calls: Calls,
    about: String,
    skip: usize,
    times: usize,
}

#[derive(Clone, Copy, Debug)]
enum Calls {
    Any,
    Writes,
    Operations,
    Only(Call),
}

impl On {
    fn new(calls: Calls) -> Self {
        Self { calls, about: String::new(), skip: 0, times: 1 }
    }

    /// Any request to the Compute API.
    pub fn any() -> Self {
        Self::new(Calls::Any)
    }

    /// A request that starts an operation.
    pub fn write() -> Self {
        Self::new(Calls::Writes)
    }

    /// A poll of, or a wait for, an operation.
    pub fn operation() -> Self {
        Self::new(Calls::Operations)
    }

    /// A call of one method.
    pub fn call(call: Call) -> Self {
        Self::new(Calls::Only(call))
    }

    /// Only requests addressed to the resource with this name or path.
    pub fn about(mut self, resource: &str) -> Self {
        self.about = format!("/{}", resource.trim_start_matches("projects/"));
        self
    }

    /// Lets the first `count` matching requests pass.
    pub fn skip(mut self, count: usize) -> Self {
        self.skip = count;
        self
    }

    /// Acts on `count` matching requests.
    pub fn times(mut self, count: usize) -> Self {
        self.times = count;
        self
    }

    /// Acts on every matching request.
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }

    /// Counts a request, and says whether to act on it.
    pub(crate) fn fires(&mut self, request: &Logged) -> bool {
        let right_call = match self.calls {
            Calls::Any => true,
            Calls::Writes => request.call.is_write(),
            Calls::Operations => matches!(request.call, Call::Poll | Call::Wait),
            Calls::Only(call) => request.call == call,
        };
        if !right_call || self.times == 0 || !request.target.ends_with(&self.about) {
            return false;
        }
        if self.skip > 0 {
            self.skip -= 1;
            return false;
        }
        self.times -= 1;
        true
    }
}

/// Faults drawn from a seed. The same seed and the same requests give the same faults.
#[derive(Clone, Debug)]
pub struct RandomFaults {
    random: fastrand::Rng,
    rate: f64,
    among: Vec<Fault>,
}

impl RandomFaults {
    /// Strikes each request with probability `rate`, choosing among every kind of fault.
    pub fn new(seed: u64, rate: f64) -> Self {
        let among = [Fault::TRANSIENT, Fault::SEVERE].concat();
        Self { random: fastrand::Rng::with_seed(seed), rate, among }
    }

    /// Chooses among these faults only. Repeat one to make it likelier.
    pub fn among(mut self, faults: &[Fault]) -> Self {
        self.among = faults.to_vec();
        self
    }

    fn draw(&mut self, call: Call) -> Option<Fault> {
        if self.random.f64() >= self.rate {
            return None;
        }
        let possible = self.among.iter().filter(|fault| fault.can_strike(call));
        self.random.choice(possible.copied().collect::<Vec<_>>())
    }
}

#[derive(Default)]
pub(crate) struct Faults {
    pub scripted: Vec<(On, Fault)>,
    pub random: Option<RandomFaults>,
}

impl Faults {
    /// Scripts are consulted in order, so that several on the same requests strike in turn.
    pub fn choose(&mut self, request: &Logged) -> Option<Fault> {
        let mut scripts = self.scripted.iter_mut();
        let scripted = scripts.find_map(|(on, fault)| on.fires(request).then_some(*fault));
        scripted.or_else(|| self.random.as_mut()?.draw(request.call))
    }
}
