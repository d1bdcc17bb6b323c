//! Making strings that a field accepts.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use sutler_core::descriptor::Limits;

/// Few, so that edits often return to an earlier value.
const WORDS: [&str; 8] = ["alpha", "Bravo", "charlie", "DELTA", "echo", "fox-trot", "golf7", "x"];
const AWKWARD: [&str; 10] =
    ["", "", " ", "é日本", "a\"b\\c", "two\nlines", "${x}%{y}", "123", "true", "{\"a\": 1}"];
const ATTEMPTS: usize = 200;

pub(super) fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

pub(super) fn word(rng: &mut Rng, awkward: bool) -> String {
    (*if awkward && rng.u8(..4) == 0 { pick(rng, &AWKWARD) } else { pick(rng, &WORDS) }).to_owned()
}

/// Text that cannot turn up by chance. There are few, since the process remembers every secret.
pub(super) fn secret(rng: &mut Rng) -> String {
    format!("s3cret{:02}", rng.u8(..16))
}

/// `wanted` if the limits allow it, and otherwise a string that they do, if one can be found.
pub(super) fn within(rng: &mut Rng, limits: &Limits, wanted: String) -> String {
    let (least, most) = (limits.length.0.unwrap_or(0), limits.length.1.unwrap_or(usize::MAX));
    let padded = |mut text: String, rng: &mut Rng| {
        text.extend((text.chars().count()..least).map(|_| rng.lowercase()));
        text
    };
    let wanted: String = padded(wanted, rng).chars().take(most).collect();
    let Some(Ok(regex)) =
        limits.regex().filter(|regex| regex.as_ref().is_ok_and(|regex| !regex.is_match(&wanted)))
    else {
        return wanted;
    };
    let Ok(pattern) = regex_syntax::parse(regex.as_str()) else { return wanted };
    let attempt = |_| {
        let mut text = String::new();
        let spread = rng.u32(1..=8 + least.min(10_000) as u32);
        matching(rng, &pattern, spread, &mut text);
        Some(padded(text, rng)).filter(|text| text.chars().count() <= most && regex.is_match(text))
    };
    (0..ATTEMPTS).find_map(attempt).unwrap_or(wanted)
}

/// Appends a match of `pattern`, repeating each part up to `spread` times more than it must.
fn matching(rng: &mut Rng, pattern: &Hir, spread: u32, text: &mut String) {
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => text.extend(member(rng, class)),
        HirKind::Capture(capture) => matching(rng, &capture.sub, spread, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| matching(rng, part, spread, text)),
        HirKind::Alternation(choices) => {
            let choice = pick(rng, choices);
            matching(rng, choice, spread, text);
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(u32::MAX).min(repetition.min.saturating_add(spread));
            // Nested repetitions would multiply, so the spread shrinks as it is used.
            let count = rng.u32(repetition.min..=most);
            (0..count).for_each(|_| matching(rng, &repetition.sub, (spread / count).max(1), text));
        }
    }
}

/// A character of the class: a letter or digit if it has any, or else a printable one.
fn member(rng: &mut Rng, class: &Class) -> Option<char> {
    let ranges: Vec<(char, char)> = match class {
        Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
        Class::Bytes(class) => class.iter().map(|range| (range.start().into(), range.end().into())).collect(),
    };
    let allowed = |letter: &char| ranges.iter().any(|(first, last)| (first..=last).contains(&letter));
    let printable: Vec<char> = ('!'..='~').filter(allowed).collect();
    let plain: Vec<char> = printable.iter().copied().filter(char::is_ascii_alphanumeric).collect();
    let is_narrow = printable.len() - plain.len() <= 4;
    let choices = if plain.is_empty() || is_narrow { printable } else { plain };
    rng.choice(choices).or(ranges.first().map(|(first, _)| *first))
}
