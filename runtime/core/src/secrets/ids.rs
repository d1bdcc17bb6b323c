//! Keeping secrets out of ids.

use super::text::substitute;
use crate::descriptor::ObjectType;
use crate::{Path, Value};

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
