//! The CLI's log, which reads lines of JSON from standard error.

use std::io::Write;
use std::sync::LazyLock;
use std::time::SystemTime;

use sutler_core::Value;
use tracing::level_filters::LevelFilter;

use crate::logging::{self, Line};

/// The CLI garbles lines of 64 KiB, and an escaped character takes up to six bytes.
const LONGEST_MESSAGE: usize = 10_000;

/// The CLI takes a value that is no level, such as `JSON` or `1`, as `trace`.
static LEVEL: LazyLock<LevelFilter> = LazyLock::new(|| {
    let asked = ["TF_LOG_PROVIDER", "TF_LOG"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|level| !level.is_empty());
    let is_name = |level: &String| level.starts_with(char::is_alphabetic);
    asked.map_or(LevelFilter::OFF, |level| {
        Some(level).filter(is_name).and_then(|name| name.parse().ok()).unwrap_or(LevelFilter::TRACE)
    })
});

/// Events at `info` are always wanted, because an action shows them as progress.
pub(super) fn install() {
    logging::install((*LEVEL).max(LevelFilter::INFO), write);
}

pub(super) fn write(line: Line) {
    if line.level > *LEVEL {
        return;
    }
    let entry = [
        ("@level", line.level.as_str().to_lowercase()),
        ("@message", line.text.chars().take(LONGEST_MESSAGE).collect()),
        ("@module", line.module.to_owned()),
        ("@timestamp", humantime::format_rfc3339_micros(SystemTime::now()).to_string()),
    ];
    let entry: Value = entry.into_iter().map(|(key, text)| (key, text.into())).collect();
    let _ = std::io::stderr().write_all((entry.to_json() + "\n").as_bytes());
}
