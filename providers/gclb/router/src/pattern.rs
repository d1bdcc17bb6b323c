//! RE2 regular expressions.

use std::sync::OnceLock;

use regex_lite::{Captures, Regex};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, HirKind};

use crate::guess::{Guess, Verdict};

/// A regular expression, compiled when a request first reaches it.
///
/// Like RE2's, the engine's `\d`, `\w` and `\b` are ASCII. It lacks a few of RE2's rarer forms,
/// such as `\pL`; verdicts about those are guesses.
pub(crate) struct Pattern<'m> {
    pub source: &'m str,
    compiled: OnceLock<Option<Compiled>>,
}

struct Compiled {
    /// Text that every match holds. Looking for it is far quicker than running the engine.
    literal: String,
    anywhere: Regex,
    whole: Regex,
}

impl<'m> Pattern<'m> {
    pub fn new(source: &'m str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn is_supported(&self) -> bool {
        self.compiled().is_some()
    }

    fn compiled(&self) -> Option<&Compiled> {
        let compile = || {
            // On its own first, or `a)(b` would pass once wrapped.
            let anywhere = Regex::new(self.source).ok()?;
            let whole = Regex::new(&format!(r"\A(?:{})\z", self.source)).ok()?;
            Some(Compiled { literal: longest_literal(self.source), anywhere, whole })
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn test(&self, value: &str) -> Verdict {
        match self.compiled() {
            None => Verdict::guessed(false, Guess::UnsupportedRegex),
            Some(regex) if !value.contains(&regex.literal) => Verdict::sure(false),
            Some(regex) if regex.whole.is_match(value) => Verdict::sure(true),
            Some(regex) if regex.anywhere.is_match(value) => Verdict::guessed(false, Guess::WholeRegex),
            Some(_) => Verdict::sure(false),
        }
    }

    /// Replaces the matches in `path` by `substitution`, in which `\1` and `\g<name>` are groups.
    pub fn rewrite(&self, path: &str, substitution: &str, guesses: &mut Vec<Guess>) -> String {
        let Some(regex) = self.compiled() else {
            guesses.push(Guess::UnsupportedRegex);
            return path.to_owned();
        };
        if let Some(groups) = regex.whole.captures(path) {
            return substitute(substitution, &groups);
        }
        let replace = |groups: &Captures| {
            guesses.push(Guess::PartialRewrite);
            substitute(substitution, groups)
        };
        regex.anywhere.replace_all(path, replace).into_owned()
    }
}

/// The structure of a regular expression, with RE2's ASCII classes.
pub(crate) fn structure(source: &str) -> Option<Hir> {
    ParserBuilder::new().unicode(false).utf8(false).build().parse(source).ok()
}

fn longest_literal(source: &str) -> String {
    let Some(hir) = structure(source) else { return String::new() };
    let parts = match hir.kind() {
        HirKind::Concat(parts) => parts,
        _ => std::slice::from_ref(&hir),
    };
    let literals = parts.iter().filter_map(|part| match part.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok(),
        _ => None,
    });
    literals.max_by_key(|literal| literal.len()).unwrap_or_default().to_owned()
}

fn substitute(substitution: &str, groups: &Captures) -> String {
    let mut output = String::new();
    let mut rest = substitution;
    while let Some((before, escape)) = rest.split_once('\\') {
        output.push_str(before);
        let named = escape.strip_prefix("g<").and_then(|tail| tail.split_once('>'));
        let numbered = escape.starts_with(|c: char| c.is_ascii_digit()).then(|| escape.split_at(1));
        let Some((name, after)) = named.or(numbered) else {
            output.push('\\');
            rest = escape.strip_prefix('\\').unwrap_or(escape);
            continue;
        };
        let group = name.parse().map_or_else(|_| groups.name(name), |number| groups.get(number));
        output.push_str(group.map_or("", |group| group.as_str()));
        rest = after;
    }
    output + rest
}
