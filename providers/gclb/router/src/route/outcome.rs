//! The router's answer.

use std::fmt;

use serde_json::{Value, json};

use super::matcher::Matcher;
use crate::{Guess, Request};

/// An entry of a map that can serve requests and have an owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule<'m> {
    /// The default of the map.
    MapDefault,
    /// One host of a host rule. It leads to a matcher, so it is never an [`Outcome::rule`].
    Host(&'m str),
    /// The default of a path matcher.
    MatcherDefault {
        /// The matcher's name.
        matcher: &'m str,
    },
    /// One path of a path rule.
    Path {
        /// The matcher's name.
        matcher: &'m str,
        /// The path as it is written.
        path: &'m str,
    },
    /// A route rule.
    Route {
        /// The matcher's name.
        matcher: &'m str,
        /// The rule's priority.
        priority: i64,
    },
}

impl fmt::Display for Rule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MapDefault => f.write_str("the map's default"),
            Self::Host(host) => write!(f, "host {host:?}"),
            Self::MatcherDefault { matcher } => write!(f, "the default of matcher {matcher:?}"),
            Self::Path { matcher, path } => write!(f, "path {path:?} of matcher {matcher:?}"),
            Self::Route { matcher, priority } => {
                write!(f, "route rule {priority} of matcher {matcher:?}")
            }
        }
    }
}

/// One of several backends that split the traffic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend<'m> {
    /// The backend, spelled as in the map.
    pub service: &'m str,
    /// Its share is this divided by the sum of the weights.
    pub weight: u32,
}

/// Where a request goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination<'m> {
    /// To this backend service or bucket, spelled as in the map.
    Service(&'m str),
    /// To one of these, by weight.
    Weighted(Vec<Backend<'m>>),
    /// Back to the client.
    Redirect {
        /// The HTTP status.
        code: u16,
    },
}

impl<'m> Destination<'m> {
    /// The backends that receive traffic, each with its share between 0 and 1.
    pub fn shares(&self) -> Vec<(&'m str, f64)> {
        match self {
            Self::Service(service) => vec![(service, 1.0)],
            Self::Weighted(backends) => {
                let total: f64 = backends.iter().map(|backend| f64::from(backend.weight)).sum();
                let serving = backends.iter().filter(|backend| backend.weight > 0);
                serving.map(|backend| (backend.service, f64::from(backend.weight) / total)).collect()
            }
            Self::Redirect { .. } => Vec::new(),
        }
    }

    /// The backend, if one receives all the traffic.
    pub fn service(&self) -> Option<&'m str> {
        match self.shares()[..] {
            [(service, _)] => Some(service),
            _ => None,
        }
    }

    /// The HTTP status, if this is a redirect.
    pub fn redirect_code(&self) -> Option<u16> {
        match self {
            Self::Redirect { code } => Some(*code),
            _ => None,
        }
    }
}

impl fmt::Display for Destination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.redirect_code() {
            return write!(f, "redirect {code}");
        }
        match &self.shares()[..] {
            [] => f.write_str("no backend, as every weight is 0"),
            [(service, _)] => f.write_str(service),
            shares => {
                let percent = |(service, share): &(&str, f64)| format!("{service} ({:.1}%)", share * 100.0);
                f.write_str(&shares.iter().map(percent).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// What happens to a request, and why.
pub struct Outcome<'a> {
    /// Where it goes.
    pub destination: &'a Destination<'a>,
    /// The URL that the backend receives, or that the client is redirected to.
    pub url: String,
    /// The host pattern that matched, if any did.
    pub host: Option<&'a str>,
    /// The rule or default that serves it.
    pub rule: Rule<'a>,
    /// The assumptions that this rests on; empty if the documentation settles it.
    pub guesses: Vec<Guess>,
    pub(super) request: &'a Request,
    pub(super) matcher: Option<&'a Matcher<'a>>,
}

impl Outcome<'_> {
    /// `{service, outputUrl}`, `{redirect: {code, url}}`, or for split traffic
    /// `{weightedServices: [{service, weight}], outputUrl}`.
    pub fn to_json(&self) -> Value {
        match (self.destination, self.destination.service()) {
            (Destination::Redirect { code }, _) => {
                json!({"redirect": {"code": code, "url": self.url}})
            }
            (Destination::Weighted(backends), None) => {
                let entry = |backend: &Backend| json!({"service": backend.service, "weight": backend.weight});
                json!({"weightedServices": backends.iter().map(entry).collect::<Value>(), "outputUrl": self.url})
            }
            (_, service) => json!({"service": service, "outputUrl": self.url}),
        }
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let link = if self.destination.redirect_code().is_some() { "to" } else { "as" };
        write!(f, "{} {link} {}", self.destination, self.url)
    }
}
