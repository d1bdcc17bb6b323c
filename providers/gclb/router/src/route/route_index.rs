//! Narrows a matcher's routes to the few that a request may match.

use std::collections::HashMap;

use super::condition::{MatchRule, Probe};
use crate::prefix_index::PrefixIndex;

/// Positions of routes, keyed by the lowercase [`MatchRule::head`].
type ByHead = PrefixIndex<usize>;

pub(super) struct RouteIndex<'m> {
    all: ByHead,
    /// Routes by their [`MatchRule::required_value`], for matchers that tell tenants apart by a header.
    by_value: HashMap<Option<&'m str>, ByHead>,
}

impl<'m> RouteIndex<'m> {
    pub fn new<'a>(rules: impl Iterator<Item = &'a MatchRule<'m>>) -> Self
    where
        'm: 'a,
    {
        let mut all = Vec::new();
        let mut by_value = HashMap::<_, Vec<_>>::new();
        for (position, rule) in rules.enumerate() {
            let entry = (rule.head().as_bytes().to_ascii_lowercase(), position);
            by_value.entry(rule.required_value()).or_default().push(entry.clone());
            all.push(entry);
        }
        Self {
            all: ByHead::new(all),
            by_value: by_value.into_iter().map(|(value, entries)| (value, ByHead::new(entries))).collect(),
        }
    }

    /// The routes whose path condition may hold, in order.
    pub fn for_path(&self, path: &str) -> Vec<usize> {
        positions(std::iter::once(&self.all), path)
    }

    /// The routes that may match, or miss only by a guess, in order.
    pub fn for_request(&self, probe: &Probe) -> Vec<usize> {
        let Some(values) = probe.plain_values() else { return self.for_path(probe.path) };
        let keys = values.map(Some).chain([None]);
        positions(keys.filter_map(|key| self.by_value.get(&key)), probe.path)
    }
}

fn positions<'a>(indexes: impl Iterator<Item = &'a ByHead>, path: &str) -> Vec<usize> {
    let lowercase = path.as_bytes().to_ascii_lowercase();
    let mut positions: Vec<usize> = indexes.flat_map(|index| index.matches(&lowercase)).copied().collect();
    positions.sort();
    positions.dedup();
    positions
}
