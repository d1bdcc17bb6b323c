//! The secrets that this process has seen, so that no message shows them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sutler_core::Value;
use sutler_core::descriptor::Slot;
use sutler_core::secrets::{self, Finder};

struct Concealed {
    texts: BTreeSet<String>,
    /// Built when a message is next written, which in most runs is never.
    finder: Option<Arc<Finder>>,
}

fn concealed() -> MutexGuard<'static, Concealed> {
    static CONCEALED: Mutex<Concealed> = Mutex::new(Concealed { texts: BTreeSet::new(), finder: None });
    CONCEALED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps `text` out of every later log line, warning and error.
///
/// The runtime does this itself for secret fields and settings. Call it for a secret that the
/// provider finds elsewhere, such as a token read from a file.
pub fn conceal(text: &str) {
    let mut concealed = concealed();
    if !text.is_empty() && concealed.texts.insert(text.to_owned()) {
        concealed.finder = None;
    }
}

/// Conceals what is marked secret in `value`.
pub(crate) fn conceal_marked(value: &Value) {
    secrets::marked_texts(value).iter().for_each(|text| conceal(text));
}

/// Conceals the fields of `value` that the schema calls secret.
pub(crate) fn conceal_fields(slot: Slot, value: &Value) {
    if slot.ty.reaches(&|field| field.secret) {
        let mut marked = value.clone();
        secrets::mark_fields(slot, &mut marked);
        conceal_marked(&marked);
    }
}

/// `text` without any concealed secret.
pub(crate) fn scrub(text: &str) -> String {
    let finder = {
        let Concealed { texts, finder } = &mut *concealed();
        finder.get_or_insert_with(|| Arc::new(Finder::new(texts.clone()))).clone()
    };
    finder.scrub(text)
}
