//! One resource, driven from async code.

use sutler_core::Value;
use sutler_core::descriptor::ResourceType;

use super::outcome::{Done, Step};
use super::session::Session;
use super::{Engine, Failed, Kit, Report, Snapshot, pulumi, terraform};

/// One resource with its state. A clone is a copy of that state, as an old state file would be.
///
/// Each method is one run of the engine, and [`Managed`](super::Managed) says what it does. It
/// fails with the provider's errors, and panics if the provider breaks the engine's rules or leaks
/// a secret. Dropping its future is like killing the engine.
#[derive(Clone)]
pub struct Instance(Driver);

#[derive(Clone)]
enum Driver {
    Terraform(terraform::Driver),
    Pulumi(pulumi::Driver),
}

/// The two drivers have the same methods.
macro_rules! either {
    ($drivers:expr, $driver:ident => $work:expr) => {
        match $drivers {
            Driver::Terraform($driver) => $work,
            Driver::Pulumi($driver) => $work,
        }
    };
}

/// One run of an engine.
#[derive(Clone, Copy)]
pub(super) enum Command<'a> {
    Plan(&'a Value),
    Apply { planned: &'a Value, inputs: &'a Value },
    Refresh,
    Import(&'a str),
    Destroy,
}

impl Instance {
    pub(super) fn new(kit: Kit, position: usize, name: &str) -> Self {
        let (ty, session) = (kit.package().resources[position], Session::new(kit, name));
        Self(match session.kit.engine() {
            Engine::Terraform => Driver::Terraform(terraform::Driver::new(session, ty, position)),
            Engine::Pulumi => Driver::Pulumi(pulumi::Driver::new(session, ty)),
        })
    }

    /// Plans these inputs, changing nothing.
    pub async fn plan(&mut self, inputs: impl Into<Value>) -> Result<Report, Failed> {
        self.run(Command::Plan(&inputs.into())).await
    }

    /// Plans these inputs and carries the plan out.
    pub async fn apply(&mut self, inputs: impl Into<Value>) -> Result<Report, Failed> {
        let inputs = inputs.into();
        self.run(Command::Apply { planned: &inputs, inputs: &inputs }).await
    }

    /// Applies `inputs` after a plan in which the values at these paths were not known.
    pub async fn apply_with_unknowns(
        &mut self,
        inputs: impl Into<Value>,
        paths: &[&str],
    ) -> Result<Report, Failed> {
        let edit =
            super::Edit { inputs: inputs.into(), unknown: paths.iter().map(|&path| path.into()).collect() };
        self.run(Command::Apply { planned: &edit.planned(), inputs: &edit.inputs }).await
    }

    /// Reads the resource into its state.
    pub async fn refresh(&mut self) -> Result<Report, Failed> {
        self.run(Command::Refresh).await
    }

    /// Takes the resource with this id as its state.
    pub async fn import(&mut self, id: &str) -> Result<Report, Failed> {
        self.run(Command::Import(id)).await
    }

    /// Deletes the resource, without refreshing it first.
    pub async fn destroy(&mut self) -> Result<Report, Failed> {
        self.run(Command::Destroy).await
    }

    /// Does what `terraform untaint` does. Pulumi taints nothing.
    pub fn untaint(&mut self) {
        if let Driver::Terraform(driver) = &mut self.0 {
            driver.untaint();
        }
    }

    /// What the engine has stored, if anything.
    pub fn snapshot(&self) -> Option<Snapshot> {
        either!(&self.0, driver => driver.snapshot())
    }

    pub(super) fn kit(&self) -> &Kit {
        either!(&self.0, driver => &driver.session.kit)
    }

    pub(super) fn ty(&self) -> ResourceType {
        either!(&self.0, driver => driver.ty)
    }

    pub(super) fn session(&mut self) -> &mut Session {
        either!(&mut self.0, driver => &mut driver.session)
    }

    async fn run(&mut self, command: Command<'_>) -> Result<Report, Failed> {
        let done = self.drive(command).await;
        let ((action, outputs), warnings) = self.session().conclude(done)?;
        Ok(Report { action, outputs, warnings })
    }

    pub(super) async fn drive(&mut self, command: Command<'_>) -> Step<Done> {
        if let Command::Plan(inputs) | Command::Apply { inputs, .. } = command {
            let slot = self.ty().inputs.into();
            self.session().watch(slot, inputs);
        }
        if let Command::Apply { inputs, .. } = command {
            assert!(inputs.is_known(), "inputs are known by the time they are applied");
        }
        either!(&mut self.0, driver => match command {
            Command::Plan(inputs) => Box::pin(driver.plan(inputs)).await,
            Command::Apply { planned, inputs } => Box::pin(driver.apply(planned, inputs)).await,
            Command::Refresh => Box::pin(driver.refresh()).await,
            Command::Import(id) => Box::pin(driver.import(id)).await,
            Command::Destroy => Box::pin(driver.destroy()).await,
        })
    }
}
