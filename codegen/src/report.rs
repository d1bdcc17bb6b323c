//! Errors and notices, shown as rustc shows them.

use std::fmt;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::Source;

/// How many errors, or notices, are shown in full. The rest are counted.
const MAX_SHOWN: usize = 200;
/// How many bytes of a line are shown before and after the start of a problem.
const EXCERPT_REACH: usize = 120;

/// Everything that stopped the generator, ready to print.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl Error {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }

    /// "Cannot `verb` `path`", and why.
    pub fn io(verb: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn hint(self, hint: impl fmt::Display) -> Self {
        Self(format!("{}\n  = help: {hint}", self.0))
    }

    /// Fails with all of `errors`, if there are any.
    pub(crate) fn all(errors: Vec<Self>) -> Result<(), Self> {
        let texts: Vec<String> = errors.into_iter().map(|error| error.0).collect();
        if texts.is_empty() { Ok(()) } else { Err(Self(texts.join("\n\n"))) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same as `Display`, so that a build script can return the error from `main`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// One thing to say about a slice of a source.
pub(crate) struct Problem<'a> {
    at: &'a str,
    message: String,
    hint: Option<String>,
    /// Suggestions take time, so they are made only for what will be shown.
    shown: bool,
}

impl Problem<'_> {
    pub fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    /// Replaces the hint if `typed` is close to one of the candidates.
    pub fn suggest<'c>(&mut self, typed: &str, candidates: impl IntoIterator<Item = &'c str>) {
        if self.shown
            && let Some(meant) = closest(typed, candidates)
        {
            self.hint(format!("did you mean `{meant}`?"));
        }
    }
}

/// The candidate that `typed` is a misspelling of. Nobody misspells a page of text.
pub(crate) fn closest<'c>(typed: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let near = |candidate: &&str| typed.len() < 256 && candidate.len().abs_diff(typed.len()) <= 4;
    sutler_vocabulary::suggest(typed, candidates.into_iter().filter(near))
}

/// All that is wrong with, or worth knowing about, the sources.
#[derive(Default)]
pub(crate) struct Report<'a> {
    errors: Vec<Problem<'a>>,
    notices: Vec<Problem<'a>>,
}

impl<'a> Report<'a> {
    pub fn error(&mut self, at: &'a str, message: impl Into<String>) -> &mut Problem<'a> {
        add(&mut self.errors, at, message.into())
    }

    pub fn notice(&mut self, at: &'a str, message: impl Into<String>) -> &mut Problem<'a> {
        add(&mut self.notices, at, message.into())
    }

    /// The errors or, if there are none, the notices.
    pub fn finish(self, sources: &[Source]) -> Result<Vec<String>, Error> {
        Error::all(render(self.errors, &Level::ERROR, sources).into_iter().map(Error).collect())?;
        Ok(render(self.notices, &Level::NOTE, sources))
    }
}

fn add<'p, 'a>(problems: &'p mut Vec<Problem<'a>>, at: &'a str, message: String) -> &'p mut Problem<'a> {
    let position = problems.len();
    problems.push(Problem { at, message, hint: None, shown: position < MAX_SHOWN });
    &mut problems[position]
}

fn render(mut problems: Vec<Problem>, level: &Level, sources: &[Source]) -> Vec<String> {
    let hidden = problems.len().saturating_sub(MAX_SHOWN);
    problems.truncate(MAX_SHOWN);
    problems.sort_by_cached_key(|problem| (locate(problem.at, sources), problem.message.clone()));
    problems.dedup_by(|a, b| std::ptr::eq(a.at, b.at) && a.message == b.message);
    let mut texts: Vec<String> = problems.iter().map(|problem| show(problem, level, sources)).collect();
    if hidden > 0 {
        let title = level.clone().primary_title(format!("and {hidden} more"));
        texts.push(Renderer::plain().render(&[Group::with_title(title)]));
    }
    texts
}

/// Which source a slice is part of, and where.
fn locate(at: &str, sources: &[Source]) -> Option<(usize, usize)> {
    sources.iter().enumerate().find_map(|(position, source)| {
        let offset = at.as_ptr().addr().checked_sub(source.text.as_ptr().addr())?;
        (offset <= source.text.len()).then_some((position, offset))
    })
}

fn show(problem: &Problem, level: &Level, sources: &[Source]) -> String {
    let message = &problem.message[..problem.message.floor_char_boundary(1000)];
    let mut group = Group::with_title(level.clone().primary_title(message));
    if let Some((position, start)) = locate(problem.at, sources) {
        let Source { name, text } = &sources[position];
        let line = text[..start].bytes().filter(|byte| *byte == b'\n').count() + 1;
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let from = line_start.max(text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH)));
        let rest = &text[start..text.floor_char_boundary(start + EXCERPT_REACH)];
        let rest = rest.split(['\r', '\n']).next().unwrap_or(rest);
        let span = start - from..start - from + problem.at.len().min(rest.len());
        let excerpt = Snippet::source(&text[from..start + rest.len()])
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(span));
        group = if from == line_start {
            group.element(excerpt.path(name))
        } else {
            let column = text[line_start..start].chars().count() + 1;
            group.element(Origin::path(name).line(line).char_column(column)).element(excerpt)
        };
    }
    if let Some(hint) = &problem.hint {
        group = group.element(Level::HELP.message(hint.replace(char::is_control, " ")));
    }
    Renderer::plain().render(&[group])
}
