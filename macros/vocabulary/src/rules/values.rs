//! Whether one value suits its key.

use regex_lite::Regex;
use serde_json::Value;

use super::one_of;
use crate::{Form, Key, Place};

/// Checks the JSON form of a value. The reason reads on from the key's name: "takes a string".
pub fn check_value(key: &Key, place: Place, value: &Value) -> Result<(), String> {
    if !has_form(key.form, value) {
        return Err(format!("takes {}", expectation(key.form)));
    }
    match key.form {
        Form::Fields => distinct(value)?,
        Form::Groups => value.as_array().into_iter().flatten().try_for_each(group)?,
        _ => {}
    }
    texts(value).try_for_each(|text| check_text(key.attribute, place, text))
}

fn has_form(form: Form, value: &Value) -> bool {
    match form {
        Form::Flag => value.is_boolean(),
        Form::Text | Form::Field | Form::Type => value.is_string(),
        Form::Texts | Form::Fields => is_list_of(value, Value::is_string),
        Form::Count => value.is_u64(),
        Form::Number => value.is_number(),
        Form::Literal => value.is_string() || value.is_number() || value.is_boolean(),
        Form::Choice(choices) => value.as_str().is_some_and(|text| choices.contains(&text)),
        Form::Duration => value.as_str().is_some_and(is_duration),
        Form::Groups => is_list_of(value, |group| is_list_of(group, Value::is_string)),
        Form::FieldPath => value.as_str().is_some_and(|path| has_parts(path, '.', 2)),
        Form::Equivalence => match value {
            Value::Object(entries) => {
                entries.len() == 1 && value["function"].as_str().is_some_and(|name| !name.is_empty())
            }
            other => other == "case" || other == "json",
        },
        Form::Json => value.is_object(),
    }
}

fn expectation(form: Form) -> String {
    let text = match form {
        Form::Choice(choices) => {
            return one_of(&choices.iter().map(|choice| format!("{choice:?}")).collect::<Vec<_>>());
        }
        Form::Flag => "`true` or `false`",
        Form::Text | Form::Type => "a string",
        Form::Texts => "a list of one or more strings",
        Form::Count => "a whole number that is not negative",
        Form::Number => "a number",
        Form::Literal => "a string, a number or a boolean",
        Form::Duration => "a time above zero in whole hours, minutes and seconds, such as \"1h30m\"",
        Form::Field => "the name of one field",
        Form::Fields => "a list of one or more field names",
        Form::Groups => "groups, each a list of field names",
        Form::FieldPath => "a list's name and a field of its entries, joined by a dot",
        Form::Equivalence => "\"case\", \"json\" or a function",
        Form::Json => "a JSON object",
    };
    text.to_owned()
}

fn is_list_of(value: &Value, test: impl Fn(&Value) -> bool) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(test))
}

fn has_parts(text: &str, separator: char, count: usize) -> bool {
    text.split(separator).count() == count && !text.starts_with(separator) && !text.ends_with(separator)
}

fn is_duration(text: &str) -> bool {
    let (mut rest, mut is_positive) = (text, false);
    for unit in ['h', 'm', 's'] {
        let Some((digits, after)) = rest.split_once(unit) else { continue };
        match digits.parse::<u32>() {
            Ok(amount) if !digits.starts_with('+') => is_positive |= amount > 0,
            _ => return false,
        }
        rest = after;
    }
    is_positive && rest.is_empty()
}

/// The string that `value` is, or the strings that it lists.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

fn distinct(names: &Value) -> Result<(), String> {
    let mut seen = std::collections::BTreeSet::new();
    texts(names).find(|name| !seen.insert(*name)).map_or(Ok(()), |name| Err(format!("names `{name}` twice")))
}

fn group(names: &Value) -> Result<(), String> {
    if texts(names).count() < 2 {
        Err("needs at least two fields in a group".to_owned())
    } else {
        distinct(names)
    }
}

fn check_text(attribute: &str, place: Place, text: &str) -> Result<(), String> {
    let (is_valid, expected) = match attribute {
        "pattern" => {
            return Regex::new(text).map(drop).map_err(|error| format!("is no regular expression: {error}"));
        }
        "token" | "aliases" => (has_parts(text, ':', 3), "a token of the form `package:module:Name`"),
        "external" => (text.contains("#/"), "a reference such as `/aws/v7.0.0/schema.json#/types/TOKEN`"),
        "terraform_name" | "moved_from" => (
            is_terraform_name(text, place),
            "a name of lower-case letters, digits and underscores that starts with no digit",
        ),
        _ => return Ok(()),
    };
    if is_valid { Ok(()) } else { Err(format!("takes {expected}, not {text:?}")) }
}

/// A type's name starts with its provider's, which may have hyphens.
fn is_terraform_name(text: &str, place: Place) -> bool {
    let may_start = |c: char| c.is_ascii_lowercase() || c == '_';
    let may_follow = |c: char| may_start(c) || c.is_ascii_digit() || (c == '-' && place != Place::Field);
    text.starts_with(may_start) && text.chars().all(may_follow)
}

/// A text that two literals share only if they are equal, as `1` and `1.0` are.
pub fn identity(value: &Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => (number + 0.0).to_string(),
        _ => value.to_string(),
    }
}
