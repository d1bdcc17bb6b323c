//! What is wrong with a map, and where.

use std::fmt;

/// A rule or limit of the API that a map breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The place in the map, such as `hostRules[0].hosts[1]`; empty for the map as a whole.
    pub field: String,
    /// The offending value, shortened if long; empty for a list, an object or a missing field.
    pub value: String,
    /// The cause.
    pub message: String,
    /// False if the rule is undocumented or holds only for some kinds of load balancer.
    pub certain: bool,
}

impl Problem {
    pub(crate) fn certain_if(self, certain: bool) -> Self {
        Self { certain, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.field.as_str(), self.value.as_str()) {
            ("", _) => f.write_str(&self.message),
            (field, "") => write!(f, "{field}: {}", self.message),
            (field, value) => write!(f, "{field} ({value:?}): {}", self.message),
        }
    }
}

impl std::error::Error for Problem {}
