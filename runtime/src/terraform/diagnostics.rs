//! Failures and warnings as Terraform's diagnostics.

use sutler_core::{Failure, Path};
use sutler_cty::{Form, Selector};

use super::messages::{AttributePath, Diagnostic, PathStep};
use crate::Result;
use crate::concealed::scrub;

const ERROR: i32 = 1;
const WARNING: i32 = 2;

/// A longer first line goes into the detail, which Terraform wraps.
const LONGEST_SUMMARY: usize = 200;

/// What one request has to tell the user.
#[derive(Default)]
pub(super) struct Report<'a> {
    /// The block whose names the paths are given in.
    pub form: Option<&'a Form>,
    pub errors: Vec<Failure>,
    pub warnings: Vec<Failure>,
}

impl<'a> Report<'a> {
    pub fn about(form: &'a Form) -> Self {
        Self { form: Some(form), ..Self::default() }
    }

    /// The value of a result, after noting its error.
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.extend(error.0)).ok()
    }

    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = work(self);
        self.note(result)
    }

    /// Passes on a member that was looked up, and gives paths in its names from now on.
    pub fn focus<T>(&mut self, found: Result<(T, &'a Form)>) -> Result<(T, &'a Form)> {
        found.inspect(|(_, form)| self.form = Some(form))
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let errors = self.errors.iter().map(|failure| self.diagnostic(ERROR, failure));
        errors.chain(self.warnings.iter().map(|failure| self.diagnostic(WARNING, failure))).collect()
    }

    fn diagnostic(&self, severity: i32, failure: &Failure) -> Diagnostic {
        let reason = scrub(&failure.reason);
        let Some(form) = self.form.filter(|_| !failure.path.0.is_empty()) else {
            let (summary, detail) = match reason.split_once('\n').unwrap_or((&reason, "")) {
                (first, _) if first.len() > LONGEST_SUMMARY => {
                    (if severity == ERROR { "The provider failed" } else { "The provider warns" }, &*reason)
                }
                lines => lines,
            };
            return Diagnostic {
                severity,
                summary: summary.to_owned(),
                detail: detail.to_owned(),
                attribute: None,
            };
        };
        let place = scrub(&form.describe(&failure.path).to_string());
        let summary = if severity == ERROR { format!("Invalid {place}") } else { format!("Check {place}") };
        Diagnostic { severity, summary, detail: reason, attribute: Some(attribute_path(form, &failure.path)) }
    }
}

pub(super) fn attribute_path(form: &Form, path: &Path) -> AttributePath {
    let step = |selector| match selector {
        Selector::Attribute(name) => PathStep { attribute_name: Some(name), ..PathStep::default() },
        Selector::Key(key) => PathStep { element_key_string: Some(key), ..PathStep::default() },
        Selector::Index(index) => PathStep { element_key_int: Some(index as i64), ..PathStep::default() },
    };
    AttributePath { steps: form.selectors(path).into_iter().map(step).collect() }
}
