//! Property paths, and the failures that carry them.

use std::fmt;

use crate::Value;
use crate::value::MAX_DEPTH;

/// One step into a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A property, or a map's key.
    Key(String),
    /// A position in a list.
    Index(usize),
    /// Every entry; users write it as `*`.
    Each,
}

/// A place in a value, written like `a.b[0]["key.with.dots"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Reads a path; none if it is malformed.
    pub fn parse(text: &str) -> Option<Self> {
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (step, after) = match rest.strip_prefix('[') {
                Some(inside) => bracketed(inside)?,
                None if steps.is_empty() => bare(rest)?,
                None => bare(rest.strip_prefix('.')?)?,
            };
            steps.push(step);
            rest = after;
        }
        (steps.len() <= MAX_DEPTH).then_some(Self(steps))
    }

    /// This path with one more step.
    pub fn join(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }

    /// The top-level property that the path starts with.
    pub fn root(&self) -> Option<&str> {
        match self.0.first() {
            Some(Step::Key(key)) => Some(key),
            _ => None,
        }
    }

    /// What `value` holds here, if anything.
    pub fn find<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(value, |value, step| match step {
            Step::Key(key) => value.as_map()?.get(key),
            Step::Index(index) => value.items().get(*index),
            Step::Each => None,
        })
    }

    /// Makes `target` hold what `source` holds at every place that this path matches.
    pub fn copy(&self, source: &Value, target: &mut Value) {
        copy(&self.0, source, target);
    }
}

fn copy(steps: &[Step], source: &Value, target: &mut Value) {
    let Some((step, rest)) = steps.split_first() else {
        *target = source.clone();
        return;
    };
    match step {
        Step::Key(key) => target.edit(key, |inner| copy(rest, source.get(key), inner)),
        Step::Index(index) => {
            if let (Some(from), Some(to)) = (source.items().get(*index), target.items_mut().get_mut(*index)) {
                copy(rest, from, to);
            }
        }
        Step::Each if rest.is_empty() => *target = source.clone(),
        Step::Each => {
            source.items().iter().zip(target.items_mut()).for_each(|(from, to)| copy(rest, from, to));
            source.entries().for_each(|(key, from)| target.edit(key, |to| copy(rest, from, to)));
        }
    }
}

fn bare(text: &str) -> Option<(Step, &str)> {
    let (name, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    match name {
        "" => None,
        "*" => Some((Step::Each, rest)),
        _ => Some((name.into(), rest)),
    }
}

fn bracketed(text: &str) -> Option<(Step, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (inside, rest) = text.split_once(']')?;
        return Some((if inside == "*" { Step::Each } else { Step::Index(inside.parse().ok()?) }, rest));
    };
    let (end, _) = quoted.match_indices('"').find(|(at, _)| !quoted[..*at].ends_with('\\'))?;
    Some((Step::Key(quoted[..end].replace("\\\"", "\"")), quoted[end + 1..].strip_prefix(']')?))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare =
            |key: &str| !key.is_empty() && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if is_bare(key) => write!(f, "{}{key}", if position == 0 { "" } else { "." })?,
                Step::Key(key) => write!(f, "[\"{}\"]", key.replace('"', "\\\""))?,
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Each => f.write_str("[*]")?,
            }
        }
        Ok(())
    }
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Text that is not a well-formed path is taken as one property name.
impl From<&str> for Path {
    fn from(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self(vec![text.into()]))
    }
}

impl From<String> for Path {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// The way from the root to where a walk stands. It lives on the stack, so a walk that reports
/// nothing allocates nothing.
#[derive(Clone, Copy)]
pub enum Trail<'a> {
    /// The root.
    Root,
    /// A property or map entry of the parent.
    Key(&'a Trail<'a>, &'a str),
    /// An item of the parent.
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    /// The path walked so far.
    pub fn path(&self) -> Path {
        let (mut path, step) = match *self {
            Self::Root => return Path::default(),
            Self::Key(parent, key) => (parent.path(), key.into()),
            Self::Index(parent, index) => (parent.path(), index.into()),
        };
        path.0.push(step);
        path
    }
}

/// Something wrong with a value, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The place, in the schema's property names.
    pub path: Path,
    /// The cause.
    pub reason: String,
}

impl Failure {
    /// A failure at `path`, such as `"rules[0].host"`.
    pub fn new(path: impl Into<Path>, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: reason.into() }
    }

    /// The same failure, seen from the value that holds this one at `step`.
    pub fn within(mut self, step: impl Into<Step>) -> Self {
        self.path.0.insert(0, step.into());
        self
    }

    /// A value of the wrong kind.
    pub fn expected(what: &str, found: &Value) -> Self {
        Self::new(Path::default(), format!("expected {what}, found {}", found.kind()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.0.is_empty() {
            f.write_str(&self.reason)
        } else {
            write!(f, "{}: {}", self.path, self.reason)
        }
    }
}

impl std::error::Error for Failure {}
