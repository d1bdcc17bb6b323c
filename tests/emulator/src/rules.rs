//! The API's verdict on a map's content.

use serde_json::{Value, json};

use crate::Config;
use crate::error::ApiError;

pub(crate) fn check_name(name: &str) -> Result<(), ApiError> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let well_formed = name.len() <= 63
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(allowed);
    if well_formed {
        return Ok(());
    }
    let detail = "Must be a match of regex '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'";
    Err(ApiError::invalid("resource.name", name, detail))
}

/// Refuses a map that a write may not store.
pub(crate) fn check_map(map: &Value, _project: &str, config: &Config) -> Result<(), ApiError> {
    orphans(map, config).into_iter().next().map_or(Ok(()), Err)
}

/// The result of the `validate` method.
pub(crate) fn report(map: &Value, _project: &str, config: &Config) -> Value {
    let errors: Vec<String> = orphans(map, config)
        .into_iter()
        .map(|error| error.message)
        .collect();
    json!({"loadSucceeded": errors.is_empty(), "loadErrors": errors})
}

fn orphans(map: &Value, config: &Config) -> Vec<ApiError> {
    if !config.refuse_orphan_matchers {
        return Vec::new();
    }
    let names = |list: &str, field: &'static str| {
        let items = map[list].as_array().into_iter().flatten();
        items.map(move |item| item[field].as_str().unwrap_or_default())
    };
    let used: std::collections::HashSet<&str> = names("hostRules", "pathMatcher").collect();
    names("pathMatchers", "name")
        .enumerate()
        .filter(|(_, name)| !used.contains(name))
        .map(|(index, name)| {
            let field = format!("resource.pathMatchers[{index}].name");
            ApiError::invalid(&field, name, "No host rule refers to this path matcher.")
        })
        .collect()
}
