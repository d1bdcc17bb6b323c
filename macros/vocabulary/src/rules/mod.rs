//! The rules on keys that need neither Rust syntax nor Rust types.
//!
//! They work on the JSON form of values, so the derives and the generator report the same mistakes
//! in the same words. The generator calls [`check_schema`]; the derives, which have spans to keep,
//! call its parts.

mod needs;
mod together;
mod values;

use heck::ToSnakeCase;
use serde_json::Value;

pub use needs::Need;
pub use values::{check_value, identity};

use crate::{Home, KEYS, Key, Place, keys_at, suggest};

/// How messages name keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As in `#[resource(...)]`.
    Attribute,
    /// As in a package schema.
    Schema,
}

impl Spelling {
    /// The name of `key`.
    pub fn of(self, key: &Key) -> &'static str {
        match (self, key.home) {
            (Self::Schema, Home::Sutler(name) | Home::Standard(&[.., name])) => name,
            _ => key.attribute,
        }
    }
}

/// The well-formed keys of one field, type or member, with their values.
#[derive(Debug)]
pub struct Settings<'a> {
    /// How messages name the keys.
    pub spelling: Spelling,
    /// The keys. A flag that is off is left out.
    pub entries: Vec<(&'static Key, &'a Value)>,
}

impl<'a> Settings<'a> {
    /// The keys of a schema's property, type, resource or function, without those that
    /// [`check_schema`] finds malformed.
    pub fn of_schema(place: Place, spec: &'a Value) -> Self {
        let entry = |key: &'static Key| {
            let value = match key.home {
                Home::Standard(path) => path.iter().try_fold(spec, |value, step| value.get(step)),
                Home::Sutler(name) => spec["language"]["sutler"]
                    .get(name)
                    .filter(|value| check_value(key, place, value).is_ok()),
                Home::Structure(_) => None,
            }?;
            let is_off = value.is_null() || (key.form == crate::Form::Flag && *value == false);
            (!is_off).then_some((key, value))
        };
        Self { spelling: Spelling::Schema, entries: keys_at(place).filter_map(entry).collect() }
    }

    fn get(&self, attribute: &str) -> Option<(&'static Key, &'a Value)> {
        self.entries.iter().copied().find(|(key, _)| key.attribute == attribute)
    }

    fn has(&self, attribute: &str) -> bool {
        self.get(attribute).is_some()
    }

    fn is(&self, attribute: &str, choice: &str) -> bool {
        self.get(attribute).is_some_and(|(_, value)| value == choice)
    }
}

/// A mistake in a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The keys that lead from the checked object to the mistake.
    pub path: Vec<String>,
    /// What is wrong.
    pub message: String,
    /// What was probably meant.
    pub hint: Option<String>,
}

/// Every mistake in the `language.sutler` of a schema's property, type, resource or function:
/// unknown, misplaced and malformed keys, and keys that contradict each other.
///
/// What depends on types is left to the caller; see [`Settings::needs`].
pub fn check_schema(place: Place, spec: &Value) -> Vec<Violation> {
    let violation = |name: Option<&str>, message, hint| Violation {
        path: ["language", "sutler"].into_iter().chain(name).map(str::to_owned).collect(),
        message,
        hint,
    };
    let additions = match &spec["language"]["sutler"] {
        Value::Null => return Vec::new(),
        Value::Object(additions) => additions,
        _ => return vec![violation(None, "`language.sutler` must be an object".to_owned(), None)],
    };
    let mut violations = Vec::new();
    for (name, value) in additions {
        match find_key(name, place, Spelling::Schema) {
            Ok(key) => {
                let malformed = check_value(key, place, value).err();
                violations.extend(
                    malformed.map(|reason| violation(Some(name), format!("`{name}` {reason}"), None)),
                );
            }
            Err(refusal) => violations.push(violation(Some(name), refusal.message.clone(), refusal.hint())),
        }
    }
    let is_written = |attribute: &str| additions.contains_key(attribute);
    for (key, message) in Settings::of_schema(place, spec).contradictions(&is_written) {
        violations.push(violation(Some(Spelling::Schema.of(key)), message, None));
    }
    violations
}

/// Why a name is no key of some place.
#[derive(Debug)]
pub struct Refusal {
    /// What is wrong.
    pub message: String,
    /// The key that was probably meant.
    pub suggestion: Option<&'static Key>,
    spelling: Spelling,
}

impl Refusal {
    /// The suggestion, as a question.
    pub fn hint(&self) -> Option<String> {
        self.suggestion.map(|key| format!("did you mean `{}`?", self.spelling.of(key)))
    }
}

/// The key that `name` means at `place`. With [`Spelling::Schema`], `name` is taken to be under
/// `language.sutler`.
pub fn find_key(name: &str, place: Place, spelling: Spelling) -> Result<&'static Key, Refusal> {
    let is_writable = |key: &&Key| spelling == Spelling::Attribute || matches!(key.home, Home::Sutler(_));
    let named = |name: &str| KEYS.iter().find(|key| spelling.of(key) == name);
    let mut suggestion = None;
    let message = match named(name) {
        Some(key) if is_writable(&key) && key.places.contains(&place) => return Ok(key),
        Some(key) if is_writable(&key) => {
            let places: Vec<&str> = key.places.iter().map(|place| place.noun()).collect();
            format!("`{name}` does not apply to {}; it goes on {}", place.noun(), one_of(&places))
        }
        Some(Key { home: Home::Standard(path), .. }) => {
            format!("`{}` is Pulumi's own key; it goes beside `language`", path.join("."))
        }
        _ => {
            let candidates = keys_at(place).filter(is_writable).map(|key| spelling.of(key));
            suggestion = translated(name, place).or_else(|| suggest(name, candidates).and_then(named));
            format!("unknown key `{name}`")
        }
    };
    Err(Refusal { message, suggestion, spelling })
}

/// What Terraform's SDKs call a key, and its attribute here.
const TERRAFORM_WORDS: [(&str, &str); 4] = [
    ("sensitive", "secret"),
    ("force_new", "replace"),
    ("requires_replace", "replace"),
    ("use_state_for_unknown", "stable"),
];

/// The key of `place` that `word`, in any case, stands for in Terraform's SDKs.
pub fn translated(word: &str, place: Place) -> Option<&'static Key> {
    let (_, attribute) = TERRAFORM_WORDS.into_iter().find(|(theirs, _)| *theirs == word.to_snake_case())?;
    keys_at(place).find(|key| key.attribute == attribute)
}

/// Joins alternatives as in "a, b or c".
fn one_of(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
