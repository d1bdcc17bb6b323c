//! What the router assumes where Google's documentation is silent.

use std::fmt;

/// An assumption that a verdict rests on. It displays as a statement of what was assumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Guess {
    /// An exact host beats wildcards, and a longer wildcard beats a shorter.
    HostPrecedence,
    /// Hosts and header names ignore case.
    NameCase,
    /// A host without a port misses a request that has one.
    HostPort,
    /// A regular expression must match the whole value.
    WholeRegex,
    /// A regular expression that cannot be evaluated offline matches nothing.
    UnsupportedRegex,
    /// An absent header satisfies only a test for its absence.
    AbsentHeader,
    /// Repeated headers are joined by commas; of repeated query parameters the first counts.
    RepeatedValue,
    /// Query parameters are compared without decoding.
    EncodedQuery,
    /// A route rule without match rules matches every request.
    NoMatchRules,
    /// Metadata filters are satisfied.
    MetadataFilters,
    /// The template `/a/**` misses `/a`.
    BareDirectory,
    /// A test passes on any backend whose weight is not zero.
    WeightedBackend,
    /// For the path `/a/*`, the replaced prefix is `/a/`.
    ReplacedPrefix,
    /// A default puts its prefix before the path, with one slash between them.
    DefaultPrefix,
    /// After a regex or template match, a new prefix replaces the whole path.
    WholePathReplaced,
    /// A rewrite template's trailing slash stays.
    TrailingSlash,
    /// A regex rewrite replaces every match and keeps the rest of the path.
    PartialRewrite,
    /// A test's request uses `http`.
    TestScheme,
}

impl Guess {
    /// Whether it bears only on the resulting URL, and not on which rule is chosen.
    pub(crate) fn shapes_only_url(self) -> bool {
        matches!(
            self,
            Self::ReplacedPrefix
                | Self::DefaultPrefix
                | Self::WholePathReplaced
                | Self::TrailingSlash
                | Self::PartialRewrite
        )
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::HostPrecedence => "an exact host beats wildcards, and a longer wildcard beats a shorter",
            Self::NameCase => "hosts and header names ignore case",
            Self::HostPort => {
                "a host without a port misses a request that has one, except on classic load balancers"
            }
            Self::WholeRegex => "a regular expression must match the whole value",
            Self::UnsupportedRegex => "a regular expression that cannot be evaluated offline matches nothing",
            Self::AbsentHeader => "an absent header satisfies only a test for its absence",
            Self::RepeatedValue => {
                "repeated headers are joined by commas, and of repeated query parameters the first counts"
            }
            Self::EncodedQuery => "query parameters are compared without decoding",
            Self::NoMatchRules => "a route rule without match rules matches every request",
            Self::MetadataFilters => "metadata filters are satisfied",
            Self::BareDirectory => "the template /a/** misses /a",
            Self::WeightedBackend => "a test passes on any backend whose weight is not zero",
            Self::ReplacedPrefix => "for the path /a/*, the replaced prefix is /a/",
            Self::DefaultPrefix => "a default puts its prefix before the path, with one slash between them",
            Self::WholePathReplaced => {
                "after a regex or template match, a new prefix replaces the whole path"
            }
            Self::TrailingSlash => "a rewrite template's trailing slash stays",
            Self::PartialRewrite => "a regex rewrite replaces every match and keeps the rest of the path",
            Self::TestScheme => "a test's request uses http",
        })
    }
}

/// Whether a condition holds, and the guess that decided it if one did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub holds: bool,
    pub guess: Option<Guess>,
}

impl Verdict {
    pub fn sure(holds: bool) -> Self {
        Self { holds, guess: None }
    }

    pub fn guessed(holds: bool, guess: Guess) -> Self {
        Self { holds, guess: Some(guess) }
    }
}
