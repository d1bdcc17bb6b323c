//! Chooses the host rule.

use std::collections::HashMap;

use crate::Guess;
use crate::prefix_index::PrefixIndex;
use crate::request::split_port;

#[derive(Clone, Copy)]
pub(crate) struct HostEntry<'m> {
    pub pattern: &'m str,
    /// The position of its path matcher.
    pub matcher: usize,
}

pub(crate) struct Hosts<'m> {
    pub entries: Vec<HostEntry<'m>>,
    exact: HashMap<String, HostEntry<'m>>,
    /// Keyed by the text after the `*`, backwards.
    wildcards: PrefixIndex<HostEntry<'m>>,
}

impl<'m> Hosts<'m> {
    pub fn new(entries: Vec<HostEntry<'m>>) -> Self {
        let mut exact = HashMap::with_capacity(entries.len());
        let mut wildcards = Vec::new();
        for entry in &entries {
            let pattern = entry.pattern.to_ascii_lowercase();
            if let Some(suffix) = pattern.strip_prefix('*') {
                wildcards.push((backwards(suffix), *entry));
            } else {
                exact.entry(pattern).or_insert(*entry);
            }
        }
        Self { entries, exact, wildcards: PrefixIndex::new(wildcards) }
    }

    pub fn find(&self, host: &str, guesses: &mut Vec<Guess>) -> Option<HostEntry<'m>> {
        let lowercase = host.to_ascii_lowercase();
        let mut matches = self.matches(&lowercase);
        let best = matches.next();
        if let Some(best) = best {
            if matches.any(|other| other.matcher != best.matcher) {
                guesses.push(Guess::HostPrecedence);
            }
            if !host.ends_with(best.pattern.trim_start_matches('*')) {
                guesses.push(Guess::NameCase);
            }
        }
        let names_port = best.is_some_and(|best| best.pattern.contains(':'));
        if let (name, Some(_)) = split_port(&lowercase)
            && !names_port
            && self.matches(name).next().map(|entry| entry.matcher) != best.map(|entry| entry.matcher)
        {
            guesses.push(Guess::HostPort);
        }
        best
    }

    /// Every pattern that matches, best first.
    fn matches(&self, host: &str) -> impl Iterator<Item = HostEntry<'m>> {
        let in_wildcard = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.');
        let coverable = host.bytes().take_while(in_wildcard).count();
        let wildcards = self.wildcards.matches(&backwards(host)).filter(move |entry| {
            let covered = host.len() + 1 - entry.pattern.len();
            entry.pattern == "*" || covered <= coverable
        });
        self.exact.get(host).into_iter().chain(wildcards).copied()
    }
}

fn backwards(text: &str) -> Vec<u8> {
    text.bytes().rev().collect()
}
