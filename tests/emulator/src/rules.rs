//! The API's verdict on a map's content.

use std::collections::HashSet;

use gclb_router::{Guess, Problem, Router, TestFailure};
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
pub(crate) fn check_map(map: &Value, project: &str, config: &Config) -> Result<(), ApiError> {
    let failures = failing_tests(map, project, config).map_err(|mut errors| errors.swap_remove(0))?;
    let Some(failure) = failures.first() else {
        return Ok(());
    };
    let test = &map["tests"][failure.index];
    let [host, path] = ["host", "path"].map(|part| test[part].as_str().unwrap_or_default());
    let (expected, actual) = (&failure.expected, &failure.actual);
    let mismatch = match (&expected.service, &actual.service) {
        (Some(wanted), Some(chosen)) if expected.output_url.is_none() => {
            format!("service '{wanted}', but actually mapped to '{chosen}'")
        }
        _ => format!("'{expected}', but actually mapped to '{actual}'"),
    };
    let detail = format!("Test failure: Expect URL '{host}{path}' to map to {mismatch}.");
    Err(ApiError::invalid("urlMap.tests", "", &detail))
}

/// The result of the `validate` method.
pub(crate) fn report(map: &Value, project: &str, config: &Config) -> Value {
    match failing_tests(map, project, config) {
        Err(errors) => {
            let messages: Value = errors.into_iter().map(|error| error.message).collect();
            json!({"loadSucceeded": false, "loadErrors": messages})
        }
        Ok(failures) if failures.is_empty() => json!({"loadSucceeded": true, "testPassed": true}),
        Ok(failures) => {
            let failures: Value = failures.iter().map(|failure| describe(map, failure)).collect();
            json!({"loadSucceeded": true, "testPassed": false, "testFailures": failures})
        }
    }
}

fn describe(map: &Value, failure: &TestFailure) -> Value {
    let test = &map["tests"][failure.index];
    let fields: [(&str, Value); 9] = [
        ("host", test["host"].clone()),
        ("path", test["path"].clone()),
        ("headers", test["headers"].clone()),
        ("expectedService", failure.expected.service.clone().into()),
        ("actualService", failure.actual.service.clone().into()),
        ("expectedOutputUrl", failure.expected.output_url.clone().into()),
        ("actualOutputUrl", failure.actual.output_url.clone().into()),
        ("expectedRedirectResponseCode", failure.expected.redirect_code.into()),
        ("actualRedirectResponseCode", failure.actual.redirect_code.into()),
    ];
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// The tests that fail, or else the one or more reasons why the map does not load.
///
/// A rule that holds only for some load balancers is not enforced, since a map does not name its
/// kind. Tests are decided by the router's guesses, except where it cannot evaluate a regex.
fn failing_tests(map: &Value, project: &str, config: &Config) -> Result<Vec<TestFailure>, Vec<ApiError>> {
    let problems = gclb_router::validate(map, Some(project)).into_iter();
    let mut errors: Vec<ApiError> = problems.filter(|problem| problem.certain).map(refusal).collect();
    errors.extend(orphans(map, config));
    if !errors.is_empty() {
        return Err(errors);
    }
    let router = Router::new(map, Some(project)).map_err(|problem| vec![refusal(problem)])?;
    let mut failures = router.run_tests();
    failures.retain(|failure| !failure.guesses.contains(&Guess::UnsupportedRegex));
    Ok(failures)
}

fn refusal(problem: Problem) -> ApiError {
    let field = format!("resource.{}", problem.field);
    ApiError::invalid(field.trim_end_matches('.'), &problem.value, &problem.message)
}

fn orphans(map: &Value, config: &Config) -> Vec<ApiError> {
    if !config.refuse_orphan_matchers {
        return Vec::new();
    }
    let names = |list: &str, field: &'static str| {
        let items = map[list].as_array().into_iter().flatten();
        items.map(move |item| item[field].as_str().unwrap_or_default())
    };
    let used: HashSet<&str> = names("hostRules", "pathMatcher").collect();
    names("pathMatchers", "name")
        .enumerate()
        .filter(|(_, name)| !used.contains(name))
        .map(|(index, name)| {
            let field = format!("resource.pathMatchers[{index}].name");
            ApiError::invalid(&field, name, "No host rule refers to this path matcher.")
        })
        .collect()
}
