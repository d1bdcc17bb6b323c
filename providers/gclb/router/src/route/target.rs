//! What a rule or default does with a request: forwarding, rewrites and redirects.

use super::condition::Probe;
use crate::node::Node;
use crate::pattern::Pattern;
use crate::shape::TargetFields;
use crate::template::{RewriteTemplate, Template};
use crate::{Backend, Destination, Guess, Problem};

/// The part of the path that the chosen rule matched.
#[derive(Clone, Copy)]
pub(crate) enum Matched<'a> {
    Nothing,
    /// This many bytes.
    Prefix(usize),
    /// This many bytes, by a path like `/a/*`.
    Directory(usize),
    Regex,
    Template(&'a Template<'a>),
}

pub(crate) struct Target<'m> {
    pub destination: Destination<'m>,
    https: bool,
    host: Option<&'m str>,
    path: PathChange<'m>,
    strip_query: bool,
}

enum PathChange<'m> {
    Keep,
    Whole(&'m str),
    Prefix(&'m str),
    Template(RewriteTemplate<'m>),
    Regex(Box<Pattern<'m>>, &'m str),
}

impl<'m> Target<'m> {
    pub fn new(owner: &Node<'m, '_>, fields: &TargetFields) -> Result<Self, Problem> {
        check_one_destination(owner, fields)?;
        let redirect = owner.get(fields.redirect);
        if redirect.is_set() {
            return Self::redirect(&redirect);
        }
        let action = owner.get(fields.action);
        let backend = |node: Node<'m, '_>| Backend {
            service: node.get("backendService").text(),
            weight: node.get("weight").integer().and_then(|weight| weight.try_into().ok()).unwrap_or(0),
        };
        let destination = match owner.get(fields.service).nonempty_text() {
            Some(service) => Destination::Service(service),
            None => Destination::Weighted(action.items("weightedBackendServices").map(backend).collect()),
        };
        let rewrite = action.get("urlRewrite");
        let (template, regex) = (rewrite.get("pathTemplateRewrite"), rewrite.get("regexRewrite"));
        let path = if let Some(prefix) = rewrite.get("pathPrefixRewrite").nonempty_text() {
            PathChange::Prefix(prefix)
        } else if template.is_set() {
            PathChange::Template(
                RewriteTemplate::parse(template.text()).map_err(|cause| template.problem(cause))?,
            )
        } else if let Some(pattern) = regex.get("pathPattern").nonempty_text() {
            PathChange::Regex(Box::new(Pattern::new(pattern)), regex.get("pathSubstitution").text())
        } else {
            PathChange::Keep
        };
        let host = rewrite.get("hostRewrite").nonempty_text();
        Ok(Self { destination, https: false, host, path, strip_query: false })
    }

    fn redirect(node: &Node<'m, '_>) -> Result<Self, Problem> {
        let whole = node.get("pathRedirect").nonempty_text().map(PathChange::Whole);
        let prefix = node.get("prefixRedirect").nonempty_text().map(PathChange::Prefix);
        Ok(Self {
            destination: Destination::Redirect { code: redirect_code(node)? },
            https: node.get("httpsRedirect").is_set(),
            host: node.get("hostRedirect").nonempty_text(),
            path: whole.or(prefix).unwrap_or(PathChange::Keep),
            strip_query: node.get("stripQuery").is_set(),
        })
    }

    /// The URL that is forwarded, or redirected to.
    pub fn url(&self, probe: &Probe, matched: Matched, guesses: &mut Vec<Guess>) -> String {
        let scheme = if self.https { "https" } else { probe.request.scheme() };
        let mut url = [scheme, "://", self.host.unwrap_or(&probe.request.host)].concat();
        let path_start = url.len();
        match &self.path {
            PathChange::Keep => url.push_str(probe.path),
            PathChange::Whole(path) => url.push_str(path),
            PathChange::Prefix(prefix) => {
                url.extend(self.replace_prefix(prefix, probe.path, matched, guesses))
            }
            PathChange::Template(rewrite) => {
                let variables = match matched {
                    Matched::Template(template) => template.capture(probe.path),
                    _ => None,
                };
                guesses.extend(rewrite.ends_with_slash().then_some(Guess::TrailingSlash));
                url.push_str(&rewrite.fill(&variables.unwrap_or_default()));
            }
            PathChange::Regex(pattern, substitution) => {
                url.push_str(&pattern.rewrite(probe.path, substitution, guesses));
            }
        }
        // Without it the path would read as part of the host.
        if !url[path_start..].starts_with('/') {
            url.insert(path_start, '/');
        }
        if let Some(query) = probe.query.filter(|_| !self.strip_query) {
            url.push(if url.contains('?') { '&' } else { '?' });
            url.push_str(query);
        }
        url
    }

    fn replace_prefix<'a>(
        &self,
        prefix: &'a str,
        path: &'a str,
        matched: Matched,
        guesses: &mut Vec<Guess>,
    ) -> [&'a str; 2] {
        let length = match matched {
            Matched::Prefix(length) => length,
            Matched::Directory(length) => {
                guesses.push(Guess::ReplacedPrefix);
                length
            }
            Matched::Regex | Matched::Template(_) => {
                guesses.push(Guess::WholePathReplaced);
                path.len()
            }
            Matched::Nothing => {
                let is_redirect = matches!(self.destination, Destination::Redirect { .. });
                if !is_redirect || prefix.ends_with('/') {
                    guesses.push(Guess::DefaultPrefix);
                }
                return [prefix.strip_suffix('/').unwrap_or(prefix), path];
            }
        };
        [prefix, &path[length..]]
    }
}

pub(crate) fn check_one_destination(owner: &Node, fields: &TargetFields) -> Result<(), Problem> {
    let TargetFields { service, action, redirect } = fields;
    let weighted = owner.get(action).get("weightedBackendServices").is_set();
    let choices = || format!("{service}, {action}.weightedBackendServices and {redirect}");
    match (owner.get(service).is_set(), weighted, owner.get(redirect).is_set()) {
        (true, false, false) | (false, true, false) | (false, false, true) => Ok(()),
        (false, false, false) => Err(owner.get(service).problem(format!("one of {} must be set", choices()))),
        (_, _, true) => Err(owner.get(redirect).problem(format!("only one of {} can be set", choices()))),
        (true, true, false) => {
            Err(owner.get(service).problem(format!("only one of {} can be set", choices())))
        }
    }
}

pub(crate) fn redirect_code(redirect: &Node) -> Result<u16, Problem> {
    let code = redirect.get("redirectResponseCode");
    match code.text() {
        "" | "MOVED_PERMANENTLY_DEFAULT" => Ok(301),
        "FOUND" => Ok(302),
        "SEE_OTHER" => Ok(303),
        "TEMPORARY_REDIRECT" => Ok(307),
        "PERMANENT_REDIRECT" => Ok(308),
        _ => Err(code.problem(
            "expected MOVED_PERMANENTLY_DEFAULT, FOUND, SEE_OTHER, TEMPORARY_REDIRECT or PERMANENT_REDIRECT",
        )),
    }
}
