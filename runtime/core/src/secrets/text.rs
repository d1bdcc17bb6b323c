//! Finding a secret's text in messages and in other values.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::Value;
use crate::descriptor::{Slot, Type};

/// Shorter secrets are found only as a whole string, since they occur inside ordinary words.
const SHORTEST_SEARCHED: usize = 4;
/// A value that quotes this much of the start of a secret is taken to hold it.
const LONGEST_SEARCHED: usize = 128;

/// A secret as it is, and as Rust's `Debug`, JSON and URLs escape it.
fn spellings(text: &str) -> [String; 4] {
    let unquoted = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
    [
        text.to_owned(),
        unquoted(format!("{text:?}")),
        unquoted(Value::from(text).to_json()),
        percent_encoded(text),
    ]
}

/// Blanks secrets out of messages.
///
/// Secrets keep arriving and messages are few and short, so there is no index to rebuild.
#[derive(Default)]
pub struct Scrubber(BTreeSet<String>);

impl Scrubber {
    /// A scrubber that knows no secret yet.
    pub const fn new() -> Self {
        Self(BTreeSet::new())
    }

    /// Adds a secret.
    pub fn add(&mut self, text: &str) {
        match text.len() {
            0 => {}
            1..SHORTEST_SEARCHED => drop(self.0.insert(format!("\"{text}\""))),
            _ if self.0.contains(text) => {}
            _ => self.0.extend(spellings(text)),
        }
    }

    /// `text` with every secret blanked out.
    pub fn scrub(&self, text: &str) -> String {
        let present: Vec<_> = self
            .0
            .iter()
            .filter(|secret| text.contains(*secret))
            .map(|secret| (secret, "[secret]"))
            .collect();
        substitute(text, &present)
    }
}

/// Finds one resource's secrets in its values.
pub struct Finder {
    texts: BTreeSet<String>,
    searcher: Option<AhoCorasick>,
}

impl Finder {
    /// A finder for these secrets.
    pub fn new(texts: BTreeSet<String>) -> Self {
        let start = |text: &String| spellings(&text[..text.floor_char_boundary(LONGEST_SEARCHED)]);
        let patterns: BTreeSet<String> =
            texts.iter().filter(|text| text.len() >= SHORTEST_SEARCHED).flat_map(start).collect();
        let searcher = (!patterns.is_empty()).then(|| {
            let built = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(patterns);
            built.expect("messages are limited to far less than the automaton holds")
        });
        Self { texts, searcher }
    }

    fn finds(&self, text: &str) -> bool {
        self.texts.contains(text) || self.searcher.as_ref().is_some_and(|searcher| searcher.is_match(text))
    }

    /// Marks every unmarked string that holds a secret, and every map with such a key, since an
    /// output often quotes an input.
    pub fn taint(&self, slot: Slot, value: &mut Value) {
        if self.texts.is_empty() {
            return;
        }
        let slot = slot.narrow(value);
        let tainted =
            match (slot.ty, &mut *value) {
                (_, Value::String(text)) => self.finds(text),
                (_, Value::Derived(inner, _)) => return self.taint(slot, inner),
                (_, Value::List(items)) => {
                    return items.iter_mut().for_each(|item| self.taint(slot.item(), item));
                }
                (Type::Object(link), Value::Map(_)) => {
                    return link.get().fields.iter().for_each(|field| {
                        value.edit(&field.name, |inner| self.taint(Slot::of(field), inner))
                    });
                }
                (_, Value::Map(entries)) => {
                    entries.values_mut().for_each(|entry| self.taint(slot.item(), entry));
                    entries.keys().any(|key| self.finds(key))
                }
                _ => false,
            };
        if tainted {
            *value = value.take().secret();
        }
    }
}

fn percent_encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, UNRESERVED).to_string()
}

const UNRESERVED: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// In one pass, so that one replacement is never taken for another's pattern.
pub(super) fn substitute(text: &str, pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    if pairs.is_empty() {
        return text.to_owned();
    }
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(pairs.iter().map(|(from, _)| from.as_ref()));
    let replacements: Vec<&str> = pairs.iter().map(|(_, to)| to.as_ref()).collect();
    searcher.expect("a resource's inputs fit the automaton").replace_all(text, &replacements)
}
