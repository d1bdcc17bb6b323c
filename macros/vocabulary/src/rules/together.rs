//! Keys that contradict each other.

use std::cmp::Ordering;

use regex_lite::Regex;
use serde_json::Value;

use super::Settings;
use crate::{KEYS, Key};

/// A key, the keys that it cannot go with, and why. The first is blamed. Where a schema can say the
/// pair at all, it is one of our additions, so no schema without them is ever refused.
const EXCLUSIONS: &[(&str, &[&str], &str)] = &[
    (
        "write_only",
        &["computed", "auto_name", "default", "constant"],
        "a value that is filled in must be stored",
    ),
    ("write_only", &["shared"], "ownership is worked out from what is stored"),
    ("computed", &["default", "constant"], "the field would never be left to the server"),
    ("auto_name", &["default", "constant"], "no name would ever be generated"),
    ("shared", &["local"], "a local field is no part of the remote object"),
    ("members", &["key"], "each says what identifies an entry"),
    ("ephemeral", &["pure"], "a lease does not depend on the arguments alone"),
    ("ephemeral", &["method_of", "provider_method"], "a method cannot be an ephemeral resource"),
    ("provider_method", &["method_of"], "a method has one receiver"),
];

const BOUNDS: [(&str, &str); 3] =
    [("min_length", "max_length"), ("minimum", "maximum"), ("min_items", "max_items")];

type Blame = Vec<(&'static Key, String)>;

impl Settings<'_> {
    /// Each key that contradicts another, with the message for it.
    ///
    /// `is_written` tells whether a key is there at all, so that a malformed one is not also
    /// reported as missing.
    pub fn contradictions(&self, is_written: &dyn Fn(&str) -> bool) -> Vec<(&'static Key, String)> {
        let mut found = Vec::new();
        self.check_exclusions(&mut found);
        self.check_bounds(&mut found);
        self.check_list(is_written, &mut found);
        self.check_default(&mut found);
        found
    }

    fn name(&self, attribute: &'static str) -> &'static str {
        KEYS.iter().find(|key| key.attribute == attribute).map_or(attribute, |key| self.spelling.of(key))
    }

    fn blame(&self, attribute: &str, reason: String, found: &mut Blame) {
        if let Some((key, _)) = self.get(attribute) {
            found.push((key, format!("`{}` {reason}", self.spelling.of(key))));
        }
    }

    fn check_exclusions(&self, found: &mut Blame) {
        for (attribute, rivals, why) in EXCLUSIONS.iter().filter(|(attribute, ..)| self.has(attribute)) {
            for rival in rivals.iter().filter(|rival| self.has(rival)) {
                self.blame(attribute, format!("cannot go with `{}`: {why}", self.name(rival)), found);
            }
        }
        if self.is("terraform_form", "value") {
            self.blame("block", "cannot go with the form \"value\", which has no nesting".to_owned(), found);
        }
    }

    fn check_bounds(&self, found: &mut Blame) {
        for (least, most) in BOUNDS {
            if let (Some((_, low)), Some((_, high))) = (self.get(least), self.get(most))
                && compare(low, high) == Some(Ordering::Greater)
            {
                self.blame(least, format!("is {low}, above the `{}` of {high}", self.name(most)), found);
            }
        }
    }

    fn check_list(&self, is_written: &dyn Fn(&str) -> bool, found: &mut Blame) {
        let Some((_, list)) = self.get("list") else { return };
        if list != "keyed" {
            for attribute in ["key", "members"] {
                self.blame(attribute, format!("makes a keyed list, but `list` is {list}"), found);
            }
        } else if !is_written("key") && !is_written("members") {
            self.blame("list", "is \"keyed\", which needs `key` or `members`".to_owned(), found);
        }
        if list == "atomic" {
            self.blame(
                "shared",
                "cannot go with an atomic list, whose entries have no identity".to_owned(),
                found,
            );
        }
    }

    fn check_default(&self, found: &mut Blame) {
        let Some((filler, default)) = self.get("constant").or_else(|| self.get("default")) else { return };
        let length = default.as_str().map_or(Value::Null, |text| text.chars().count().into());
        for (key, limit) in &self.entries {
            let is_refused = match key.attribute {
                "minimum" => compare(default, limit) == Some(Ordering::Less),
                "maximum" => compare(default, limit) == Some(Ordering::Greater),
                "min_length" => compare(&length, limit) == Some(Ordering::Less),
                "max_length" => compare(&length, limit) == Some(Ordering::Greater),
                "pattern" => matches(limit, default) == Some(false),
                _ => false,
            };
            if is_refused {
                let reason = format!("refuses the field's own `{}`, {default}", self.spelling.of(filler));
                self.blame(key.attribute, reason, found);
            }
        }
    }
}

fn matches(pattern: &Value, text: &Value) -> Option<bool> {
    Some(Regex::new(pattern.as_str()?).ok()?.is_match(text.as_str()?))
}

/// Exact for whole numbers, which a double cannot all tell apart.
fn compare(left: &Value, right: &Value) -> Option<Ordering> {
    let (left, right) = (left.as_number()?, right.as_number()?);
    match (left.as_i128(), right.as_i128()) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
    }
}
