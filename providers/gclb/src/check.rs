//! What a change would do to a map: the rules and tests that it breaks, and the traffic that it takes.

use std::collections::HashSet;

use gclb_compute::MapId;
use gclb_router::{Problem, Router, Rule, TestFailure, takeovers, validate};
use serde_json::Value as Json;
use sutler::ownership::EntryName;
use sutler::{Error, Failure, Path, Result, Value};

/// Something wrong with a map.
struct Finding {
    /// What it is without positions in lists, which a merge shifts.
    identity: String,
    message: String,
    certain: bool,
}

/// What is wrong with a map after a change.
#[derive(Default)]
pub struct Verdict {
    /// What the change breaks.
    errors: Vec<String>,
    /// What it may break, where the API's behaviour is not documented.
    pub doubts: Vec<String>,
    /// What was broken before. The API stored that map, so it may well disagree with us.
    pub inherited: Vec<String>,
}

impl Verdict {
    pub fn of(id: &MapId, before: Option<&Value>, after: &Json) -> Self {
        let found = findings(id, after);
        let known: HashSet<String> = match before {
            Some(before) if !found.is_empty() => {
                findings(id, &before.clone().into()).into_iter().map(|finding| finding.identity).collect()
            }
            _ => HashSet::new(),
        };
        let mut verdict = Self::default();
        for Finding { identity, message, certain } in found {
            match (known.contains(&identity), certain) {
                (false, true) => verdict.errors.push(format!("the API would refuse {id}: {message}")),
                (false, false) => verdict.doubts.push(format!("the API may refuse {id}: {message}")),
                (true, true) => verdict.inherited.push(format!("{id} already has a fault: {message}")),
                (true, false) => {}
            }
        }
        verdict
    }

    /// Fails if the change breaks something for certain.
    pub fn passed(&self) -> Result<()> {
        fail_with(&self.errors)
    }
}

pub fn fail_with(messages: &[String]) -> Result<()> {
    Error::unless_empty(messages.iter().map(|message| Failure::new(Path::default(), message)).collect())
}

fn findings(id: &MapId, map: &Json) -> Vec<Finding> {
    let project = Some(id.scope().project());
    let mut problems = validate(map, project);
    let failures = match Router::new(map, project) {
        Ok(router) => router.run_tests(),
        // Documented or not, a map that cannot be routed is of no use, and its tests cannot run.
        Err(fatal) => {
            problems.iter_mut().for_each(|problem| problem.certain |= problem.message == fatal.message);
            Vec::new()
        }
    };
    let problems = problems.into_iter().map(|problem| broken_rule(map, problem));
    problems.chain(failures.into_iter().map(failed_test)).collect()
}

fn broken_rule(map: &Json, problem: Problem) -> Finding {
    let place = named_place(map, &problem.field);
    let identity = format!("{} {} {}", without_positions(&place), problem.value, problem.message);
    Finding { identity, certain: problem.certain, message: Problem { field: place, ..problem }.to_string() }
}

fn failed_test(failure: TestFailure) -> Finding {
    let identity = format!("{:?} {} {}", failure.request, failure.expected, failure.actual);
    Finding { identity, message: failure.to_string(), certain: failure.certain }
}

/// A position in the merged map is not the one in the user's program, so name the entry.
fn named_place(map: &Json, field: &str) -> String {
    let named = field.split_once('[').and_then(|(list, rest)| {
        let (position, rest) = rest.split_once(']')?;
        let entry = &map[list][position.parse::<usize>().ok()?];
        let name =
            [&entry["name"], &entry["hosts"][0], &entry["host"]].into_iter().find(|name| name.is_string())?;
        Some(format!("{list}[{name}]{rest}"))
    });
    named.unwrap_or_else(|| field.to_owned())
}

fn without_positions(place: &str) -> String {
    place.split(['[', ']']).filter(|part| part.parse::<usize>().is_err()).collect()
}

/// The requests that `after` takes from the `foreign` entries of `before`, in words.
pub fn traffic_taken(id: &MapId, before: &Value, after: &Json, foreign: &[EntryName]) -> Vec<String> {
    if foreign.is_empty() {
        return Vec::new();
    }
    let (project, before) = (Some(id.scope().project()), Json::from(before.clone()));
    let (Ok(before), Ok(after)) = (Router::new(&before, project), Router::new(after, project)) else {
        return Vec::new();
    };
    let foreign: HashSet<Rule> = foreign.iter().filter_map(as_rule).collect();
    let taken = takeovers(&before, &after, |rule| foreign.contains(&rule));
    taken.iter().map(|takeover| format!("in {id}, {takeover}. That rule has another owner.")).collect()
}

fn as_rule(entry: &EntryName) -> Option<Rule<'_>> {
    let (outer, inner) = entry.0.split_first()?;
    let name = outer.key.as_str()?;
    match (outer.field, inner.first()) {
        ("hostRules", None) => Some(Rule::Host(name)),
        ("pathMatchers", None) => Some(Rule::MatcherDefault { matcher: name }),
        ("pathMatchers", Some(rule)) => Some(match rule.key.as_str() {
            Some(path) => Rule::Path { matcher: name, path },
            None => {
                Rule::Route { matcher: name, priority: rule.key.as_count().unwrap_or(0).try_into().ok()? }
            }
        }),
        _ => None,
    }
}
