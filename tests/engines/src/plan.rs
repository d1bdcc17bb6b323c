//! What an engine would do.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Run;

/// What a plan does to one resource.
///
/// It is not the test kit's `Action`: the harness knows a provider only as a binary, and a real
/// engine can also forget a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Nothing.
    NoOp,
    /// Creates it.
    Create,
    /// Changes it in place.
    Update,
    /// Deletes it and creates another, in either order.
    Replace,
    /// Deletes it.
    Delete,
    /// Takes an existing object into the state, unchanged.
    Import,
    /// Drops it from the state without deleting it.
    Forget,
}

/// A Terraform plan or a Pulumi preview.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The action for each resource, by name. Providers, data sources and Pulumi's root are left out.
    pub actions: BTreeMap<String, Action>,
    /// The warnings.
    pub warnings: Vec<String>,
    /// The engine's own form: that of `terraform show -json` or `pulumi preview --json`.
    pub json: Value,
    /// The command that planned.
    pub run: Run,
}

impl Plan {
    /// The resources that would change, in order of name.
    pub fn changes(&self) -> Vec<(&str, Action)> {
        let actions = self.actions.iter().map(|(name, action)| (name.as_str(), *action));
        actions.filter(|(_, action)| *action != Action::NoOp).collect()
    }

    /// Panics unless exactly these resources would change, in these ways.
    #[track_caller]
    pub fn assert_changes(&self, expected: &[(&str, Action)]) {
        let mut expected = expected.to_vec();
        expected.sort_by_key(|(name, _)| *name);
        let detail = self.json.get("resource_changes").unwrap_or(&self.json);
        assert_eq!(self.changes(), expected, "`{}` planned {detail:#}", self.run.command);
    }

    /// Panics if any resource would change.
    #[track_caller]
    pub fn assert_empty(&self) {
        self.assert_changes(&[]);
    }
}
