//! The conditions of a route rule.

use std::borrow::Cow;
use std::ops::Range;

use crate::guess::{Guess, Verdict};
use crate::node::Node;
use crate::pattern::Pattern;
use crate::request::split_port;
use crate::shape::{HEADER_CONDITIONS, PATH_CONDITIONS, QUERY_CONDITIONS};
use crate::template::Template;
use crate::{Problem, Request};

const ENCODING_MARKS: [char; 2] = ['%', '+'];

/// A request, taken apart once for all the conditions that look at it.
pub(crate) struct Probe<'r> {
    pub request: &'r Request,
    pub path: &'r str,
    pub query: Option<&'r str>,
    parameters: Vec<(&'r str, &'r str)>,
}

impl<'r> Probe<'r> {
    pub fn new(request: &'r Request) -> Self {
        let (path, query) = request.path_and_query();
        let pairs = query.into_iter().flat_map(|query| query.split('&'));
        let parameters = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, ""))).collect();
        Self { request, path, query, parameters }
    }

    /// The values of the headers and query parameters, unless comparing them takes a guess.
    pub fn plain_values(&self) -> Option<impl Iterator<Item = &'r str>> {
        let headers = self.request.headers.iter().map(|(name, value)| (&**name, &**value));
        let pairs = headers.chain(self.parameters.iter().copied());
        let mut names: Vec<String> = pairs.clone().map(|(name, _)| name.to_ascii_lowercase()).collect();
        names.sort_unstable();
        let repeats = names.windows(2).any(|pair| pair[0] == pair[1]);
        let is_encoded = self.query.is_some_and(|query| query.contains(ENCODING_MARKS));
        (!repeats && !is_encoded).then(|| pairs.map(|(_, value)| value))
    }

    fn header(&self, name: &str) -> Option<(Cow<'r, str>, Option<Guess>)> {
        let mut found = self.request.headers.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name));
        let Some((spelling, first)) = found.next() else {
            return Some((self.implied_header(name)?.into(), None));
        };
        let mut value = Cow::from(first);
        let mut guess = (spelling != name).then_some(Guess::NameCase);
        for (_, further) in found {
            value.to_mut().extend([",", further]);
            guess = Some(Guess::RepeatedValue);
        }
        Some((value, guess))
    }

    fn implied_header(&self, name: &str) -> Option<&'r str> {
        match name {
            ":method" => Some("GET"),
            ":scheme" => Some(self.request.scheme()),
            ":path" => self.request.path.split('#').next(),
            ":authority" => Some(&self.request.host),
            "PORT" => split_port(&self.request.host).1,
            _ => name.eq_ignore_ascii_case("host").then_some(&self.request.host),
        }
    }
}

/// One of a route rule's alternatives: all of its conditions must hold.
pub(crate) struct MatchRule<'m> {
    pub path: PathCondition<'m>,
    pub ignore_case: bool,
    pub headers: Vec<ValueCondition<'m>>,
    pub parameters: Vec<ValueCondition<'m>>,
    /// What any match of this rule takes for granted.
    assumption: Option<Guess>,
}

pub(crate) enum PathCondition<'m> {
    Prefix(&'m str),
    Full(&'m str),
    Regex(Box<Pattern<'m>>),
    Template(Template<'m>),
}

/// A condition on a header or a query parameter.
pub(crate) struct ValueCondition<'m> {
    pub name: &'m str,
    pub test: ValueTest<'m>,
    pub invert: bool,
}

pub(crate) enum ValueTest<'m> {
    Exact(&'m str),
    Prefix(&'m str),
    Suffix(&'m str),
    Regex(Box<Pattern<'m>>),
    Range(Range<i64>),
    Present(bool),
}

impl<'m> MatchRule<'m> {
    pub fn new(node: &Node<'m, '_>) -> Result<Self, Problem> {
        let key = node.choice(PATH_CONDITIONS).unwrap_or("prefixMatch");
        let field = node.get(key);
        let path = match key {
            "fullPathMatch" => PathCondition::Full(field.text()),
            "regexMatch" => PathCondition::Regex(Box::new(Pattern::new(field.text()))),
            "pathTemplateMatch" => {
                PathCondition::Template(Template::parse(field.text()).map_err(|cause| field.problem(cause))?)
            }
            _ => PathCondition::Prefix(field.text()),
        };
        let conditions =
            |list, name, keys| node.items(list).map(|item| ValueCondition::new(&item, name, keys)).collect();
        Ok(Self {
            path,
            ignore_case: node.get("ignoreCase").is_set(),
            headers: conditions("headerMatches", "headerName", HEADER_CONDITIONS),
            parameters: conditions("queryParameterMatches", "name", QUERY_CONDITIONS),
            assumption: node.get("metadataFilters").is_set().then_some(Guess::MetadataFilters),
        })
    }

    /// Stands in for an empty list of match rules.
    pub fn everything() -> Self {
        Self {
            path: PathCondition::Prefix(""),
            ignore_case: false,
            headers: Vec::new(),
            parameters: Vec::new(),
            assumption: Some(Guess::NoMatchRules),
        }
    }

    /// Text that starts every path this rule may match, case aside.
    pub fn head(&self) -> &'m str {
        match &self.path {
            PathCondition::Prefix(text) | PathCondition::Full(text) => text,
            PathCondition::Regex(_) => "",
            PathCondition::Template(template) => template.head().trim_end_matches('/'),
        }
    }

    /// A value that one of a matching request's own headers or query parameters has.
    pub fn required_value(&self) -> Option<&'m str> {
        let headers = self.headers.iter().filter(|header| !header.is_implied_header());
        headers.chain(&self.parameters).find_map(|condition| match condition.test {
            ValueTest::Exact(value) if !condition.invert => Some(value),
            _ => None,
        })
    }

    /// Whether every condition holds. One that surely fails makes the others' guesses irrelevant.
    pub fn holds(&self, probe: &Probe, guesses: &mut Vec<Guess>) -> bool {
        let earlier = guesses.len();
        let mut all = true;
        let mut may_hold = |verdict: Verdict| {
            all &= verdict.holds;
            guesses.extend(verdict.guess);
            verdict != Verdict::sure(false)
        };
        if self.headers.iter().all(|header| may_hold(header.test_header(probe)))
            && self.parameters.iter().all(|parameter| may_hold(parameter.test_parameter(probe)))
            && may_hold(self.test_path(probe.path))
        {
            guesses.extend(self.assumption);
            return all;
        }
        guesses.truncate(earlier);
        false
    }

    pub fn test_path(&self, path: &str) -> Verdict {
        let equal = |left: &str, right: &str| {
            if self.ignore_case { left.eq_ignore_ascii_case(right) } else { left == right }
        };
        match &self.path {
            PathCondition::Prefix(prefix) => {
                Verdict::sure(path.get(..prefix.len()).is_some_and(|head| equal(head, prefix)))
            }
            PathCondition::Full(full) => Verdict::sure(equal(path, full)),
            PathCondition::Regex(pattern) => pattern.test(path),
            PathCondition::Template(template) if template.capture(path).is_some() => Verdict::sure(true),
            PathCondition::Template(template) if template.misses_only_by_slash(path) => {
                Verdict::guessed(false, Guess::BareDirectory)
            }
            PathCondition::Template(_) => Verdict::sure(false),
        }
    }
}

impl<'m> ValueCondition<'m> {
    fn new(node: &Node<'m, '_>, name: &'static str, keys: &[&'static str]) -> Self {
        let key = node.choice(keys).unwrap_or("exactMatch");
        let field = node.get(key);
        let bound = |key| field.get(key).integer().unwrap_or(0);
        let test = match key {
            "prefixMatch" => ValueTest::Prefix(field.text()),
            "suffixMatch" => ValueTest::Suffix(field.text()),
            "regexMatch" => ValueTest::Regex(Box::new(Pattern::new(field.text()))),
            "rangeMatch" => ValueTest::Range(bound("rangeStart")..bound("rangeEnd")),
            "presentMatch" => ValueTest::Present(field.is_set()),
            _ => ValueTest::Exact(field.text()),
        };
        Self { name: node.get(name).text(), test, invert: node.get("invertMatch").is_set() }
    }

    /// Whether a request has this header without listing it.
    fn is_implied_header(&self) -> bool {
        self.name.starts_with(':') || self.name == "PORT" || self.name.eq_ignore_ascii_case("host")
    }

    pub fn test_header(&self, probe: &Probe) -> Verdict {
        let Some((value, guess)) = probe.header(self.name) else {
            return match self.test {
                ValueTest::Present(true) => Verdict::sure(self.invert),
                ValueTest::Present(false) => Verdict::guessed(!self.invert, Guess::AbsentHeader),
                _ if self.invert => Verdict::guessed(false, Guess::AbsentHeader),
                _ => Verdict::sure(false),
            };
        };
        let verdict = self.test.test(&value);
        let holds = verdict.holds != self.invert;
        // Were case to matter, the header would be absent, and a plain test would fail as well.
        let guess = guess.filter(|guess| *guess != Guess::NameCase || holds || self.invert);
        Verdict { holds, guess: verdict.guess.or(guess) }
    }

    pub fn test_parameter(&self, probe: &Probe) -> Verdict {
        let mut values = probe.parameters.iter().filter(|(name, _)| *name == self.name);
        let Some((_, first)) = values.next() else {
            return Verdict::sure(false);
        };
        let verdict = self.test.test(first);
        if values.any(|(_, other)| self.test.test(other).holds != verdict.holds) {
            return Verdict::guessed(verdict.holds, Guess::RepeatedValue);
        }
        if !verdict.holds && first.contains(ENCODING_MARKS) {
            return Verdict::guessed(false, Guess::EncodedQuery);
        }
        verdict
    }
}

impl ValueTest<'_> {
    pub fn test(&self, value: &str) -> Verdict {
        match self {
            Self::Exact(text) => Verdict::sure(value == *text),
            Self::Prefix(text) => Verdict::sure(value.starts_with(text)),
            Self::Suffix(text) => Verdict::sure(value.ends_with(text)),
            Self::Regex(pattern) => pattern.test(value),
            Self::Range(range) => Verdict::sure(value.parse().is_ok_and(|number| range.contains(&number))),
            Self::Present(true) => Verdict::sure(true),
            Self::Present(false) => Verdict::guessed(false, Guess::AbsentHeader),
        }
    }
}
