//! Reads maps from JSON and YAML.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::Value;

/// The largest map text that is read. The API stores 1 MB at most; this leaves room for
/// indentation, tests and UTF-16.
pub const MAX_MAP_BYTES: usize = 16 << 20;

/// The deepest nesting that is read. The API's own fields need 11 levels.
pub const MAX_MAP_DEPTH: usize = 64;

/// Why a map could not be read. The message has the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError(String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}

/// Reads a file as [`parse_map`] reads text. It is UTF-8, or UTF-16 with a byte-order mark.
pub fn read_map(path: &Path) -> Result<Value, LoadError> {
    read_text(path)
        .and_then(|text| parse_map(&text))
        .map_err(|error| LoadError(format!("{}: {error}", path.display())))
}

/// Parses the API's JSON, or the YAML that `gcloud compute url-maps export` writes.
pub fn parse_map(text: &str) -> Result<Value, LoadError> {
    check_size(text.len())?;
    let text = text.trim_start_matches('\u{feff}');
    let is_json = text.trim_start().starts_with(['{', '[']);
    let map = if is_json { parse_json(text)? } else { parse_yaml(text)? };
    match map {
        Value::Object(_) => Ok(map),
        Value::Null => Err(LoadError("expected a URL map, found nothing".into())),
        Value::Array(_) => Err(LoadError("expected one URL map, found a list".into())),
        _ => Err(LoadError("expected a URL map in JSON or YAML, found a single value".into())),
    }
}

fn read_text(path: &Path) -> Result<String, LoadError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_MAP_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| LoadError(error.to_string()))?;
    check_size(bytes.len())?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        return Err(LoadError(format!("line {line} is not valid {}", encoding.name())));
    }
    Ok(text.into_owned())
}

fn check_size(bytes: usize) -> Result<(), LoadError> {
    if bytes > MAX_MAP_BYTES {
        return Err(LoadError(format!("the map is larger than {} MiB", MAX_MAP_BYTES >> 20)));
    }
    Ok(())
}

fn parse_json(text: &str) -> Result<Value, LoadError> {
    let map = serde_json::from_str(text).map_err(|error| LoadError(format!("invalid JSON: {error}")))?;
    if depth(&map) > MAX_MAP_DEPTH {
        return Err(LoadError(format!("the map is nested more than {MAX_MAP_DEPTH} levels deep")));
    }
    Ok(map)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn parse_yaml(text: &str) -> Result<Value, LoadError> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: MAX_MAP_DEPTH },
        // `on` and `no` are plausible header values, and must stay text.
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        LoadError(format!("invalid YAML: {cause}"))
    })
}
