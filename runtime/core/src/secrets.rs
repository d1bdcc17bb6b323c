//! Marking secrets in results, and finding their text in messages and ids.
//!
//! Rules work on unmarked values. Marks go back on last, after defaults and merges have moved
//! things about.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::canonical::Comparer;
use crate::descriptor::{ListRule, ObjectType, Slot, Type};
use crate::fill::each_field;
use crate::{Path, Value};

/// Shorter secrets are found only as a whole string, since they occur inside ordinary words.
const SHORTEST_SEARCHED: usize = 4;
/// A value that quotes this much of the start of a secret is taken to hold it.
const LONGEST_SEARCHED: usize = 128;

/// Marks every field that the schema calls secret.
pub fn mark_fields(slot: Slot, value: &mut Value) {
    each_field(slot, value, &mut |field, value| {
        if field.secret && !value.is_null() {
            *value = value.take().secret();
        }
    });
}

/// Marks in `value` what is marked in `source`, an earlier form of it. List entries are matched
/// by the list's rule; where a marked entry has no sure counterpart, the whole list is marked.
pub fn copy_marks(comparer: Comparer, slot: Slot, value: &mut Value, source: &Value) {
    if value.is_null() || matches!(value, Value::Secret(_)) || !source.has_secret() {
        return;
    }
    let slot = slot.narrow(value);
    let placed = match (&mut *value, source) {
        (_, Value::Derived(inner, _)) => return copy_marks(comparer, slot, value, inner),
        (Value::Map(entries), Value::Map(_))
            if !matches!(slot.ty, Type::Asset | Type::Archive | Type::Reference) =>
        {
            for (key, entry) in entries {
                let field = slot.ty.as_object().and_then(|object| object.field(key));
                copy_marks(comparer, field.map_or_else(|| slot.item(), Slot::of), entry, source.get(key));
            }
            true
        }
        (Value::List(items), Value::List(marked)) => mark_items(comparer, slot, items, marked),
        _ => false,
    };
    if !placed {
        *value = value.take().secret();
    }
}

fn mark_items(comparer: Comparer, list: Slot, items: &mut [Value], marked: &[Value]) -> bool {
    let plain = |entries: &[Value]| -> Vec<Value> { entries.iter().cloned().map(Value::unmarked).collect() };
    let (before, after) = (plain(marked), plain(items));
    let pairs = match list.list {
        _ if before == after => (0..items.len()).map(Some).collect(),
        ListRule::Keyed(_) => comparer.pair(list, &after, &before),
        // Members may have been regrouped.
        ListRule::Grouped(_) => return false,
        _ => comparer.pair(Slot { list: &ListRule::Set, ..list }, &after, &before),
    };
    if marked.iter().zip(&pairs).any(|(source, pair)| pair.is_none() && source.has_secret()) {
        return false;
    }
    for (source, position) in marked.iter().zip(pairs).filter_map(|(source, pair)| Some((source, pair?))) {
        copy_marks(comparer, list.item(), &mut items[position], source);
    }
    true
}

/// The strings and numbers under the secret marks in `value`, as text.
pub fn marked_texts(value: &Value) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    value.walk(&mut |part| {
        if let Value::Secret(inner) = part {
            inner.walk(&mut |leaf| match leaf {
                Value::String(text) if !text.is_empty() => drop(texts.insert(text.clone())),
                Value::Number(number) => drop(texts.insert(number.to_string())),
                _ => {}
            });
        }
    });
    texts
}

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

/// An id is never secret to an engine, so a secret input inside one is stored as `${secret:PATH}`.
///
/// Only an input that cannot change in place can be part of an id, and only such an input is sure
/// to be there, unchanged, to restore it from.
pub fn mask_id(object: &ObjectType, can_update: bool, id: &str, marked_inputs: &Value) -> String {
    let fixed = object.fields.iter().filter(|field| (field.replace || !can_update) && !field.write_only);
    let mut secrets = Vec::new();
    for name in fixed.map(|field| field.name.as_str()) {
        each_text(
            Path::default().join(name),
            marked_inputs.get(name),
            false,
            &mut |path, text, is_secret| {
                secrets.extend((is_secret && !text.is_empty()).then(|| (text, placeholder(path))));
            },
        );
    }
    substitute(id, &secrets)
}

/// Visits each string with its path and whether it is secret. Lists are passed over, since their
/// entries may move.
fn each_text<'a>(path: Path, value: &'a Value, is_secret: bool, visit: &mut dyn FnMut(&Path, &'a str, bool)) {
    match value {
        Value::String(text) => visit(&path, text, is_secret),
        Value::Secret(inner) => each_text(path, inner, true, visit),
        _ => value
            .entries()
            .for_each(|(key, entry)| each_text(path.join(key.as_str()), entry, is_secret, visit)),
    }
}

/// Undoes [`mask_id`].
pub fn unmask_id(id: &str, inputs: &Value) -> String {
    if !is_masked(id) {
        return id.to_owned();
    }
    let mut names = Vec::new();
    each_text(Path::default(), inputs, false, &mut |path, text, _| names.push((placeholder(path), text)));
    substitute(id, &names)
}

/// Whether [`mask_id`] took something out of this id.
pub fn is_masked(id: &str) -> bool {
    id.contains("${secret:")
}

fn placeholder(path: &Path) -> String {
    format!("${{secret:{path}}}")
}

/// In one pass, so that one replacement is never taken for another's pattern.
fn substitute(text: &str, pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    if pairs.is_empty() {
        return text.to_owned();
    }
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(pairs.iter().map(|(from, _)| from.as_ref()));
    let replacements: Vec<&str> = pairs.iter().map(|(_, to)| to.as_ref()).collect();
    searcher.expect("a resource's inputs fit the automaton").replace_all(text, &replacements)
}
