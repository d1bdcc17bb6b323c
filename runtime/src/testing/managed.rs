//! One resource, driven from a plain `#[test]`.

use std::marker::PhantomData;

use sutler_core::typed::Resource;

use super::{Failed, Given, Instance, Kit, Report, Snapshot};
use crate::State;

/// One resource of type `R` with its state.
///
/// A method panics if the provider reports an error, unless its name starts with `try_`. All panic
/// if the provider breaks the engine's rules or leaks a secret.
pub struct Managed<R> {
    instance: Instance,
    kit: Kit,
    resource: PhantomData<fn() -> R>,
}

impl<R: Resource> Managed<R> {
    pub(super) fn new(instance: Instance) -> Self {
        Self { kit: instance.kit().clone(), instance, resource: PhantomData }
    }

    /// Plans these inputs, changing nothing. A [`Value`](crate::Value) may hold unknowns.
    ///
    /// Terraform reads the resource before each plan. Pulumi sees drift only after
    /// [`refresh`](Self::refresh).
    #[track_caller]
    pub fn plan<How>(&mut self, inputs: impl Given<R, How>) -> Report {
        let result = self.try_plan(inputs);
        self.expect("plan", result)
    }

    /// Plans these inputs, and then creates, updates or replaces the resource as planned.
    #[track_caller]
    pub fn apply<How>(&mut self, inputs: impl Given<R, How>) -> Report {
        let result = self.try_apply(inputs);
        self.expect("apply", result)
    }

    /// As [`apply`](Self::apply), but the values at these paths, such as `rules[0].host`, come
    /// from another resource and are not known in the plan.
    #[track_caller]
    pub fn apply_with_unknowns<How>(&mut self, inputs: impl Given<R, How>, paths: &[&str]) -> Report {
        let result = self.kit.block_on(self.instance.apply_with_unknowns(inputs.given(), paths));
        self.expect("apply", result)
    }

    /// Reads the resource into its state. The action says whether it had drifted or vanished.
    #[track_caller]
    pub fn refresh(&mut self) -> Report {
        let result = self.try_refresh();
        self.expect("refresh", result)
    }

    /// Takes the resource with this id as its state.
    #[track_caller]
    pub fn import(&mut self, id: &str) -> Report {
        let result = self.try_import(id);
        self.expect("import", result)
    }

    /// Deletes the resource, without refreshing it first.
    #[track_caller]
    pub fn destroy(&mut self) -> Report {
        let result = self.try_destroy();
        self.expect("destroy", result)
    }

    /// As [`plan`](Self::plan), giving the errors.
    pub fn try_plan<How>(&mut self, inputs: impl Given<R, How>) -> Result<Report, Failed> {
        self.kit.block_on(self.instance.plan(inputs.given()))
    }

    /// As [`apply`](Self::apply), giving the errors.
    pub fn try_apply<How>(&mut self, inputs: impl Given<R, How>) -> Result<Report, Failed> {
        self.kit.block_on(self.instance.apply(inputs.given()))
    }

    /// As [`refresh`](Self::refresh), giving the errors.
    pub fn try_refresh(&mut self) -> Result<Report, Failed> {
        self.kit.block_on(self.instance.refresh())
    }

    /// As [`import`](Self::import), giving the errors.
    pub fn try_import(&mut self, id: &str) -> Result<Report, Failed> {
        self.kit.block_on(self.instance.import(id))
    }

    /// As [`destroy`](Self::destroy), giving the errors.
    pub fn try_destroy(&mut self) -> Result<Report, Failed> {
        self.kit.block_on(self.instance.destroy())
    }

    /// What the engine has stored, in the provider's types. Panics if there is nothing.
    #[track_caller]
    pub fn state(&self) -> State<R> {
        let snapshot = self.snapshot().expect("the resource is in state");
        snapshot.typed().expect("the state is whole; `snapshot` shows one that is not")
    }

    /// What the engine has stored, if anything, as values.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.instance.snapshot()
    }

    #[track_caller]
    fn expect(&self, operation: &str, result: Result<Report, Failed>) -> Report {
        match result {
            Ok(report) => report,
            Err(failed) => panic!("under {}, {operation} failed: {failed}", self.kit.engine()),
        }
    }
}
