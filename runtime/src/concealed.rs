//! The secrets that this process has seen, so that no message shows them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use sutler_core::Value;
use sutler_core::descriptor::{FieldSort, Slot};
use sutler_core::secrets::{self, Scrubber};

fn concealed() -> MutexGuard<'static, Scrubber> {
    static CONCEALED: Mutex<Scrubber> = Mutex::new(Scrubber::new());
    CONCEALED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps `text` out of every later log line, warning and error.
///
/// The runtime does this itself for secret fields and settings. Call it for a secret that the
/// provider finds elsewhere, such as a token read from a file.
pub fn conceal(text: &str) {
    concealed().add(text);
}

/// Conceals what is marked secret in `value`.
pub(crate) fn conceal_marked(value: &Value) {
    secrets::marked_texts(value).iter().for_each(|text| conceal(text));
}

/// Conceals the fields of `value` that the schema calls secret.
pub(crate) fn conceal_fields(slot: Slot, value: &Value) {
    if slot.ty.holds(FieldSort::Secret) {
        let mut marked = value.clone();
        secrets::mark_fields(slot, &mut marked);
        conceal_marked(&marked);
    }
}

/// `text` without any concealed secret.
pub(crate) fn scrub(text: &str) -> String {
    concealed().scrub(text)
}
