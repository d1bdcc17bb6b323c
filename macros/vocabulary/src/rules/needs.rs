//! What keys ask of a field's type.

use serde_json::Value;

use super::Settings;
use crate::Key;

/// What a key asks of a field's type. Unions, `Any` and `Json` meet every need but
/// [`Self::Optional`] and [`Self::Entries`]; enums meet the needs for literals, strings and numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A field that may be left out.
    Optional,
    /// A string.
    Text,
    /// A boolean.
    Boolean,
    /// An integer or a number.
    Whole,
    /// A number that can have a fraction.
    Fraction,
    /// A string, or lists and maps of strings.
    Strings,
    /// A number, or lists and maps of numbers.
    Numbers,
    /// A list.
    List,
    /// A list or a map.
    Collection,
    /// A list of objects.
    Entries,
    /// A map or an object.
    Shareable,
    /// An object, or a list or map of objects.
    Block,
}

impl Settings<'_> {
    /// What each of a field's keys asks of its type.
    pub fn needs(&self) -> Vec<(&'static Key, Need)> {
        self.entries.iter().filter_map(|(key, value)| Some((*key, self.need(key, value)?))).collect()
    }

    fn need(&self, key: &Key, value: &Value) -> Option<Need> {
        Some(match key.attribute {
            "computed" | "write_only" => Need::Optional,
            "auto_name" => Need::Text,
            "default" | "constant" => match value {
                Value::Bool(_) => Need::Boolean,
                Value::Number(number) if number.as_f64()?.fract() == 0.0 => Need::Whole,
                Value::Number(_) => Need::Fraction,
                _ => Need::Text,
            },
            "pattern" | "min_length" | "max_length" | "equivalence" => Need::Strings,
            "minimum" | "maximum" => Need::Numbers,
            "list" => Need::List,
            "min_items" | "max_items" => Need::Collection,
            "key" | "members" | "unique_by" => Need::Entries,
            "shared" if !self.has("list") && !self.has("key") && !self.has("members") => Need::Shareable,
            "block" => Need::Block,
            "terraform_form" if value == "single" && !self.has("block") => Need::Block,
            _ => return None,
        })
    }
}
