//! Checking a resource from its schema alone.

mod case;
mod edit;
mod generate;
mod mend;
mod shrink;
mod text;

use std::fmt;

pub use case::{Case, Edit, Flaw};
use fastrand::Rng;
pub use generate::Generator;
use sutler_core::Value;
use sutler_core::typed::Resource;

use super::{Engine, Kit};
use crate::Provider;
use crate::lifecycle::Service;

const DEFAULT_CASES: u64 = 24;

/// Checks resource `R` under both engines with generated inputs, and panics at the first flaw.
/// [`Check`] has the options.
#[track_caller]
pub fn check<R: Resource, H: Send + Sync + 'static>(provider: impl Fn() -> Provider<H>) {
    Check::new::<R, H>(provider).run();
}

/// Runs generated lifecycles of one resource under both engines.
///
/// After each apply the next plan must be empty, before and after a refresh, and an import must
/// give what was applied. At the end, deleting twice must succeed. Throughout, the engine's rules
/// must hold and secrets must stay hidden.
#[must_use = "call `run`"]
pub struct Check {
    kits: Vec<Kit>,
    position: usize,
    generator: Generator,
    first_seed: u64,
    cases: u64,
    imports: bool,
}

/// A flaw, with a case that shows it.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The engine under which it showed.
    pub engine: Engine,
    /// What kind of flaw it is.
    pub flaw: Flaw,
    /// What happened.
    pub detail: String,
    /// The lifecycle that shows it.
    pub case: Case,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "under {}, {}: {}", self.engine, self.flaw, self.detail)?;
        write!(f, "{}To run only this case, add `.seed({}).cases(1)`.", self.case, self.case.seed)
    }
}

impl std::error::Error for Finding {}

impl Check {
    /// A check of resource `R`.
    #[track_caller]
    pub fn new<R: Resource, H: Send + Sync + 'static>(provider: impl Fn() -> Provider<H>) -> Self {
        let kits = Vec::from(Kit::each(provider));
        let position = kits[0].position::<R>();
        let service = Service::new(kits[0].registry.clone());
        let generator =
            Generator::new(kits[0].package().resources[position].inputs).accepting(move |inputs| {
                let resource = service.resource(position).expect("the position is that of a resource");
                resource.check(inputs.clone(), |field| &field.name)
            });
        Self { kits, position, generator, first_seed: 0, cases: DEFAULT_CASES, imports: true }
    }

    /// Gives the provider these settings, by their names in the schema.
    pub fn settings(self, settings: impl Into<Value>) -> Self {
        let settings = settings.into();
        Self { kits: self.kits.into_iter().map(|kit| kit.settings(settings.clone())).collect(), ..self }
    }

    /// Always gives a field this value; null leaves it out. A field is named as in the schema, with
    /// no positions or map keys: `rules.host`.
    pub fn pin(self, field: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.generate(field, move |_| value.clone())
    }

    /// Has `make` give a field its values, where the schema allows more than the API does.
    #[track_caller]
    pub fn generate<V: Into<Value>>(self, field: &str, make: impl Fn(&mut Rng) -> V + 'static) -> Self {
        Self { generator: self.generator.with(field, move |rng| make(rng).into()), ..self }
    }

    /// Adds what the schema allows but many APIs do not: see [`Generator::awkward`].
    pub fn awkward(self) -> Self {
        Self { generator: self.generator.awkward(), ..self }
    }

    /// Starts from this seed. Each case takes the next one.
    pub fn seed(self, first_seed: u64) -> Self {
        Self { first_seed, ..self }
    }

    /// Runs this many lifecycles under each engine. The default is 24.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// Leaves import out, for a resource that cannot be read from its id alone.
    pub fn without_import(self) -> Self {
        Self { imports: false, ..self }
    }

    /// Plays only this engine.
    pub fn only(mut self, engine: Engine) -> Self {
        self.kits.retain(|kit| kit.engine() == engine);
        self
    }

    /// Panics at the first flaw, showing its seed and a small case.
    #[track_caller]
    pub fn run(&self) {
        if let Err(finding) = self.try_run() {
            panic!("{finding}");
        }
    }

    /// As [`Self::run`], giving the finding.
    pub fn try_run(&self) -> Result<(), Finding> {
        (0..self.cases).try_for_each(|offset| {
            let case = self.generator.case(self.first_seed.wrapping_add(offset));
            self.replay(&case).map_err(|finding| self.shrink(finding))
        })
    }

    /// Runs one given lifecycle, without shrinking it.
    pub fn replay(&self, case: &Case) -> Result<(), Finding> {
        self.kits.iter().try_for_each(|kit| self.replay_in(kit, case))
    }

    fn replay_in(&self, kit: &Kit, case: &Case) -> Result<(), Finding> {
        let found = kit.block_on(case.run(kit, self.position, self.imports));
        found.map_err(|(flaw, detail)| Finding { engine: kit.engine(), flaw, detail, case: case.clone() })
    }
}
