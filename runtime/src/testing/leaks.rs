//! Looking for secrets where they must not be.

use std::collections::BTreeSet;

use sutler_core::descriptor::Slot;
use sutler_core::{Number, Value, secrets};

use super::outcome::{Step, Stop};

/// Shorter text turns up by chance, and so do numbers.
const SHORTEST: usize = 6;

/// The secrets of one resource and of its provider's settings.
#[derive(Clone, Default)]
pub(super) struct Secrets {
    secret: BTreeSet<String>,
    /// What the user wrote in clear, and so gave away themselves.
    clear: BTreeSet<String>,
}

impl Secrets {
    pub fn note_given(&mut self, slot: Slot, given: Value) {
        let marked = self.note(slot, given);
        self.clear.extend(clear_texts(&marked).into_iter().map(str::to_owned));
    }

    /// Notes what is marked in `value` or is secret by the schema, and gives it with those marks.
    pub fn note(&mut self, slot: Slot, mut value: Value) -> Value {
        secrets::mark_fields(slot, &mut value);
        let is_telling = |text: &String| text.len() >= SHORTEST && Number::parse(text).is_none();
        self.secret.extend(secrets::marked_texts(&value).into_iter().filter(is_telling));
        value
    }

    /// Fails if `text`, which is shown or stored in clear at `place`, holds a secret.
    pub fn absent(&self, place: &str, text: &str) -> Step<()> {
        let is_given_away = |secret: &str| self.clear.iter().any(|clear| clear.contains(secret));
        if self.secret.iter().any(|secret| text.contains(secret.as_str()) && !is_given_away(secret)) {
            return Err(Stop::Leaked(format!("a secret is in clear in {place}")));
        }
        Ok(())
    }

    /// The same for every string and key in `value` that is not marked secret.
    pub fn absent_from(&self, place: &str, value: &Value) -> Step<()> {
        if self.secret.is_empty() {
            return Ok(());
        }
        clear_texts(value).into_iter().try_for_each(|text| self.absent(place, text))
    }
}

fn clear_texts(value: &Value) -> Vec<&str> {
    let (mut texts, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        texts.extend(value.as_str());
        texts.extend(value.entries().map(|(key, _)| key.as_str()));
        pending.extend(value.items().iter().chain(value.entries().map(|(_, entry)| entry)));
    }
    texts
}
