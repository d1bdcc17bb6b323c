//! Runs the tests that a map carries.

use std::fmt;

use crate::node::Node;
use crate::{Destination, Guess, Outcome, Reference, Request, Router};

/// What a test expects, or what it got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestResult {
    /// The backend. Of several that split the traffic, all with their shares.
    pub service: Option<String>,
    /// The URL forwarded or redirected to.
    pub output_url: Option<String>,
    /// The status of a redirect.
    pub redirect_code: Option<i64>,
}

/// A test of the map that does not pass.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestFailure {
    /// Its position in `tests`.
    pub index: usize,
    /// Its request.
    pub request: Request,
    /// What it expects.
    pub expected: TestResult,
    /// What happens.
    pub actual: TestResult,
    /// The rule that matched, in words.
    pub rule: String,
    /// The assumptions under which it fails.
    pub guesses: Vec<Guess>,
    /// Whether it fails whatever is assumed.
    pub certain: bool,
}

impl Router<'_> {
    /// Runs every entry of the map's `tests`, and returns those that fail.
    pub fn run_tests(&self) -> Vec<TestFailure> {
        let root = Node::root(self.map);
        let tests = root.items("tests").enumerate();
        tests.filter_map(|(index, test)| self.run_test(index, &test)).collect()
    }

    fn run_test(&self, index: usize, test: &Node) -> Option<TestFailure> {
        let mut request =
            Request::new(test.get("host").text(), test.get("path").nonempty_text().unwrap_or("/"));
        for header in test.items("headers") {
            request = request.with_header(header.get("name").text(), header.get("value").text());
        }
        let service = test.get("service").nonempty_text();
        let url = test.get("expectedOutputUrl").nonempty_text();
        let code = test.get("expectedRedirectResponseCode").integer().filter(|code| *code != 0);

        let outcome = self.route(&request);
        let actual_code = outcome.destination.redirect_code().map(i64::from);
        let wrong_destination = service
            .is_some_and(|service| self.weight(&outcome, service).unwrap_or(0) == 0)
            || code.is_some_and(|code| actual_code != Some(code));
        let wrong_url = url.is_some_and(|url| match service {
            Some(_) => without_scheme(url) != without_scheme(&outcome.url),
            None => url != outcome.url,
        });
        if !wrong_destination && !wrong_url {
            return None;
        }

        let mut guesses = outcome.guesses.clone();
        if wrong_destination {
            guesses.retain(|guess| !guess.shapes_only_url());
            if service.is_some_and(|service| self.weight(&outcome, service) == Some(0)) {
                guesses.push(Guess::WeightedBackend);
            }
        } else if actual_code.is_none() && url.map(without_scheme) == Some(without_scheme(&outcome.url)) {
            guesses.push(Guess::TestScheme);
        }
        Some(TestFailure {
            index,
            expected: TestResult {
                service: service.map(str::to_owned),
                output_url: url.map(str::to_owned),
                redirect_code: code,
            },
            actual: TestResult {
                service: actual_code.is_none().then(|| outcome.destination.to_string()),
                redirect_code: actual_code,
                output_url: Some(outcome.url),
            },
            rule: outcome.rule.to_string(),
            certain: guesses.is_empty(),
            guesses,
            request,
        })
    }

    /// The weight of `service` in the outcome, if it is there at all.
    fn weight(&self, outcome: &Outcome, service: &str) -> Option<u32> {
        let is_wanted = |other| Reference::equivalent(service, other, self.project.as_deref());
        match outcome.destination {
            Destination::Service(only) => is_wanted(only).then_some(1),
            Destination::Weighted(backends) => {
                let wanted = backends.iter().filter(|backend| is_wanted(backend.service));
                wanted.map(|backend| backend.weight).max()
            }
            Destination::Redirect { .. } => None,
        }
    }
}

fn without_scheme(url: &str) -> &str {
    url.strip_prefix("http://").or_else(|| url.strip_prefix("https://")).unwrap_or(url)
}

impl fmt::Display for TestResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.service.as_ref().map(|service| format!("service {service}")),
            self.redirect_code.map(|code| format!("redirect {code}")),
            self.output_url.as_ref().map(|url| format!("URL {url}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for TestFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "tests[{}] fails for {}", self.index, self.request)?;
        writeln!(f, "  expected: {}", self.expected)?;
        writeln!(f, "  actual:   {}", self.actual)?;
        write!(f, "  matched:  {}", self.rule)?;
        self.guesses.iter().try_for_each(|guess| write!(f, "\n  assuming: {guess}"))
    }
}
