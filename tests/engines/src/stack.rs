//! One program and its state, under one engine.

use std::collections::BTreeMap;
use std::ffi::OsString;

use compute_emulator::Emulator;
use serde_json::Value;

use crate::pulumi::Pulumi;
use crate::terraform::Terraform;
use crate::{Action, Engine, Plan, Program, Provider, ResourceType, Run, Running, Sandbox};

/// A command that every engine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// See [`Stack::plan`].
    Plan,
    /// See [`Stack::apply`].
    Apply,
    /// See [`Stack::refresh`].
    Refresh,
    /// See [`Stack::destroy`].
    Destroy,
}

/// What differs between engines.
pub(crate) trait Driver: Sync {
    fn prepare(&self, sandbox: &mut Sandbox);
    /// Makes the stack's providers available.
    fn install(&self, stack: &Stack);
    fn set_program(&self, stack: &Stack, program: &Program);
    fn set_source(&self, stack: &Stack, source: &str);
    fn arguments(&self, step: Step) -> &'static [&'static str];
    fn plan_json(&self, stack: &Stack, planned: &Run) -> Value;
    fn actions(&self, plan: &Value) -> BTreeMap<String, Action>;
    fn plan_text(&self, stack: &Stack) -> Run;
    fn import(&self, stack: &Stack, kind: ResourceType, name: &str, id: &str) -> Run;
    fn state(&self, stack: &Stack) -> Value;
    fn set_state(&self, stack: &Stack, state: &Value);
    fn resources(&self, stack: &Stack) -> BTreeMap<String, Value>;
    fn outputs(&self, stack: &Stack) -> Value;
}

/// A program and its state in a [`Sandbox`], to which it dereferences.
pub struct Stack {
    engine: Engine,
    driver: &'static dyn Driver,
    sandbox: Sandbox,
    pub(crate) providers: Vec<Provider>,
}

/// Setting up.
impl Stack {
    /// A stack with no program, providers or state.
    pub fn new(engine: Engine) -> Self {
        let driver: &dyn Driver = match engine {
            Engine::Terraform | Engine::Tofu => &Terraform,
            Engine::Pulumi => &Pulumi,
        };
        let mut sandbox = Sandbox::new();
        driver.prepare(&mut sandbox);
        let stack = Self { engine, driver, sandbox, providers: Vec::new() };
        driver.install(&stack);
        stack
    }

    /// Installs a provider, in place of any with its name. Do so before setting the program.
    pub fn with_provider(mut self, provider: Provider) -> Self {
        self.providers.retain(|other| other.name != provider.name);
        self.providers.push(provider);
        self.driver.install(&self);
        self
    }

    /// Points Google's clients at `emulator`.
    pub fn with_emulator(mut self, emulator: &Emulator) -> Self {
        self.use_emulator(emulator);
        self
    }

    /// Sets a variable for the engine and its providers.
    pub fn with_env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.set_env(name, value);
        self
    }

    /// Has an installed provider also answer for a version that a Pulumi program or state names.
    /// The other engines never ask which version an override is.
    pub fn offer_as_version(&self, name: &str, version: &str) {
        let provider = self.providers.iter().find(|provider| provider.name == name);
        crate::pulumi::install(self, provider.expect("the provider is installed"), version);
    }

    /// The stack's engine.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Replaces the program.
    pub fn set_program(&self, program: &Program) {
        self.driver.set_program(self, program);
    }

    /// Replaces the program with HCL or Pulumi YAML, whichever the engine reads.
    ///
    /// `required_providers`, or `name` and `runtime`, are supplied if the source has none.
    pub fn set_source(&self, source: &str) {
        self.driver.set_source(self, source);
    }
}

/// Running the engine.
impl Stack {
    /// Plans. As by default, Terraform and OpenTofu refresh first and Pulumi does not: for the
    /// same answer from all three after drift, call [`refresh`](Self::refresh).
    #[track_caller]
    pub fn plan(&self) -> Plan {
        self.try_plan().expect("the plan succeeds")
    }

    /// Plans, or returns the failed command.
    pub fn try_plan(&self) -> Result<Plan, Run> {
        let run = self.spawn(Step::Plan).wait().checked()?;
        let json = self.driver.plan_json(self, &run);
        Ok(Plan { actions: self.driver.actions(&json), warnings: run.warnings(), json, run })
    }

    /// Plans, and returns what a person would see.
    #[track_caller]
    pub fn plan_text(&self) -> String {
        self.driver.plan_text(self).assert_success().text()
    }

    /// Applies the program. Pulumi skips its preview.
    #[track_caller]
    pub fn apply(&self) -> Run {
        self.try_apply().expect("the apply succeeds")
    }

    /// Applies the program, or returns the failed command.
    pub fn try_apply(&self) -> Result<Run, Run> {
        self.spawn(Step::Apply).wait().checked()
    }

    /// Brings the state into line with the real resources.
    #[track_caller]
    pub fn refresh(&self) -> Run {
        self.try_refresh().expect("the refresh succeeds")
    }

    /// Refreshes, or returns the failed command.
    pub fn try_refresh(&self) -> Result<Run, Run> {
        self.spawn(Step::Refresh).wait().checked()
    }

    /// Deletes every resource.
    #[track_caller]
    pub fn destroy(&self) -> Run {
        self.try_destroy().expect("the destroy succeeds")
    }

    /// Destroys, or returns the failed command.
    pub fn try_destroy(&self) -> Result<Run, Run> {
        self.spawn(Step::Destroy).wait().checked()
    }

    /// Takes the object `id` into the state as the resource `name`, which the program declares.
    #[track_caller]
    pub fn import(&self, kind: ResourceType, name: &str, id: &str) -> Run {
        self.try_import(kind, name, id).expect("the import succeeds")
    }

    /// Imports, or returns the failed command.
    pub fn try_import(&self, kind: ResourceType, name: &str, id: &str) -> Result<Run, Run> {
        self.driver.import(self, kind, name, id).checked()
    }

    /// Starts a step without waiting for it.
    pub fn spawn(&self, step: Step) -> Running {
        self.spawn_command(self.driver.arguments(step))
    }

    /// Runs the engine with these arguments, whether or not it succeeds.
    #[track_caller]
    pub fn command(&self, arguments: &[&str]) -> Run {
        self.spawn_command(arguments).wait()
    }

    /// Starts the engine with these arguments.
    pub fn spawn_command(&self, arguments: &[&str]) -> Running {
        self.spawn_program(self.engine.name(), arguments)
    }
}

/// The state.
impl Stack {
    /// Generates a provider's Python SDK in `sdk/`, and runs a program beside it.
    pub fn run_python(&self, provider: &str, program: &str) -> Run {
        self.write("schema.json", self.command(&["package", "get-schema", provider]).assert_success().stdout);
        self.run_program("gensdk", &["schema.json", "sdk"]).assert_success();
        // What installing the SDK would leave, and where it looks for its version.
        let metadata = format!("Metadata-Version: 2.1\nName: pulumi_{provider}\nVersion: 0.1.0\n");
        self.write(format!("sdk/pulumi_{provider}-0.1.0.dist-info/METADATA"), metadata);
        self.write("program.py", program);
        self.run_program(crate::tools::installed().join("python/bin/python"), &["program.py"])
    }

    /// The outputs by name, secrets revealed. Objects within keep the engine's own field names.
    pub fn outputs(&self) -> Value {
        self.driver.outputs(self)
    }

    /// Each resource's properties by its name, `id` included, under the engine's own field names.
    pub fn resources(&self) -> BTreeMap<String, Value> {
        self.driver.resources(self)
    }

    /// The whole state as the engine exports it, Pulumi's secrets still encrypted.
    pub fn state(&self) -> Value {
        self.driver.state(self)
    }

    /// Replaces the state with what [`state`](Self::state) returned, from this stack or another.
    pub fn set_state(&self, state: &Value) {
        self.driver.set_state(self, state);
    }
}

impl std::ops::Deref for Stack {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl std::ops::DerefMut for Stack {
    fn deref_mut(&mut self) -> &mut Sandbox {
        &mut self.sandbox
    }
}

/// The items of a JSON array, or none if it is absent.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
