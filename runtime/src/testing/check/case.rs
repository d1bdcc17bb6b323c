//! One lifecycle, and what must hold along it.

use std::fmt;

use sutler_core::canonical::Comparer;
use sutler_core::descriptor::{Field, FieldSort, Slot};
use sutler_core::diff::Diff;
use sutler_core::reconcile::reconcile;
use sutler_core::{Path, Step, Value, fill, secrets};

use crate::testing::instance::Command;
use crate::testing::outcome::Stop;
use crate::testing::{Action, Instance, Kit, Snapshot};

/// A lifecycle: a create, some edits, and a destroy.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// The seed that it was generated from.
    pub seed: u64,
    /// What is applied, in order.
    pub edits: Vec<Edit>,
}

/// One apply.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The inputs, by their names in the schema.
    pub inputs: Value,
    /// The places that are not known in the plan.
    pub unknown: Vec<Path>,
}

/// A kind of flaw that a check finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The provider reported an error for valid inputs.
    Error,
    /// It broke one of the engine's rules.
    Inconsistent,
    /// A plan is not empty after the same inputs were applied.
    LastingDiff,
    /// An import does not give what was applied.
    Import,
    /// A delete left the resource there, or failed when it was already gone.
    Delete,
    /// A secret is stored or shown in clear.
    Leak,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "valid inputs failed",
            Self::Inconsistent => "the engine would reject an answer",
            Self::LastingDiff => "the plan is not empty after apply",
            Self::Import => "import gives a different state",
            Self::Delete => "delete is not idempotent",
            Self::Leak => "a secret leaks",
        })
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, edit) in (1..).zip(&self.edits) {
            write!(f, "  {number}. apply {}", edit.inputs.to_json())?;
            edit.unknown.iter().try_for_each(|path| write!(f, ", with {path} unknown in the plan"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Edit {
    /// The inputs as the plan sees them.
    pub fn planned(&self) -> Value {
        let mut planned = self.inputs.clone();
        for path in &self.unknown {
            if let Some(place) = place(&mut planned, &path.0) {
                *place = Value::Unknown;
            }
        }
        planned
    }
}

/// The part of `value` at a path. An object's property is added if it is absent.
pub(super) fn place<'a>(value: &'a mut Value, steps: &[Step]) -> Option<&'a mut Value> {
    match (steps, value) {
        ([], value) => Some(value),
        ([Step::Key(key)], Value::Map(entries)) => Some(entries.entry(key.clone()).or_default()),
        ([Step::Key(key), rest @ ..], Value::Map(entries)) => place(entries.get_mut(key)?, rest),
        ([Step::Index(index), rest @ ..], Value::List(items)) => place(items.get_mut(*index)?, rest),
        _ => None,
    }
}

type Verdict<T = ()> = Result<T, (Flaw, String)>;

/// Runs a command. An error from the provider is a flaw of this kind.
async fn run(instance: &mut Instance, command: Command<'_>, on_error: Flaw) -> Verdict<Action> {
    let done = instance.drive(command).await;
    instance.session().finish(done).0.map(|(action, _)| action).map_err(|stop| match stop {
        Stop::Refused(errors) => (on_error, errors.join("; ")),
        Stop::Inconsistent(detail) => (Flaw::Inconsistent, detail),
        Stop::Leaked(detail) => (Flaw::Leak, detail),
    })
}

impl Case {
    pub(super) async fn run(&self, kit: &Kit, position: usize, imports: bool) -> Verdict {
        let fresh = Instance::new(kit.clone(), position, "checked");
        let mut instance = fresh.clone();
        let verdict = self.follow(&mut instance, imports.then_some(&fresh)).await;
        if verdict.is_err() {
            // The next case may use the same names.
            let _ = instance.drive(Command::Destroy).await;
        }
        verdict
    }

    async fn follow(&self, instance: &mut Instance, importer: Option<&Instance>) -> Verdict {
        for edit in &self.edits {
            run(instance, Command::Apply { planned: &edit.planned(), inputs: &edit.inputs }, Flaw::Error)
                .await?;
            is_settled(instance, &edit.inputs).await?;
            run(instance, Command::Refresh, Flaw::Error).await?;
            is_settled(instance, &edit.inputs).await?;
            if let (Some(importer), Some(applied)) = (importer, instance.snapshot()) {
                imports_alike(importer.clone(), &edit.inputs, applied).await?;
            }
        }
        let (mut second_delete, mut reader) = (instance.clone(), instance.clone());
        run(instance, Command::Destroy, Flaw::Error).await?;
        if run(&mut reader, Command::Refresh, Flaw::Delete).await? != Action::Delete {
            return Err((Flaw::Delete, "a read still finds the resource after it was deleted".to_owned()));
        }
        run(&mut second_delete, Command::Destroy, Flaw::Delete).await.map(drop)
    }
}

async fn is_settled(instance: &mut Instance, inputs: &Value) -> Verdict {
    let action = run(instance, Command::Plan(inputs), Flaw::Error).await?;
    if action == Action::NoOp {
        return Ok(());
    }
    let mut refreshed = instance.clone();
    run(&mut refreshed, Command::Refresh, Flaw::Error).await?;
    let found = refreshed.snapshot().map(|found| found.inputs.unmarked()).unwrap_or_default();
    let difference = difference(instance.ty().inputs.into(), inputs, found.clone());
    let difference = difference.unwrap_or_else(|| format!("the state has {found}"));
    Err((Flaw::LastingDiff, format!("it shows {action:?}; {difference}")))
}

async fn imports_alike(mut importer: Instance, inputs: &Value, applied: Snapshot) -> Verdict {
    let (ty, id) = (importer.ty(), secrets::unmask_id(&applied.id, &applied.inputs.clone().unmarked()));
    run(&mut importer, Command::Import(&id), Flaw::Import).await?;
    let imported = importer.snapshot().expect("an import that succeeds leaves state");
    let difference = difference(ty.inputs.into(), inputs, imported.inputs.unmarked())
        .or_else(|| difference(ty.outputs.into(), &applied.outputs, imported.outputs.unmarked()));
    if let Some(difference) = difference {
        return Err((Flaw::Import, difference));
    }
    let action = run(&mut importer, Command::Plan(inputs), Flaw::Import).await?;
    if action == Action::Replace && !Slot::from(ty.inputs).ty.reaches(&Field::may_be_withheld) {
        return Err((Flaw::Import, "the plan after it replaces the resource".to_owned()));
    }
    Ok(())
}

/// The first place where `found` does not mean what was `expected`, leaving aside what an API may
/// fill in or withhold.
fn difference(slot: Slot, expected: &Value, mut found: Value) -> Option<String> {
    let mut expected = expected.clone().unmarked();
    fill::defaults(slot, &mut expected, &|name| std::env::var(name).ok());
    fill::defaults(slot, &mut found, &|_| None);
    // An author's equivalence may look at an input that only one of the two has.
    let scope: Value =
        found.entries().chain(expected.entries()).map(|(key, value)| (key, value.clone())).collect();
    for value in [&mut expected, &mut found] {
        *value = sutler_cty::plan::without_hashes(value.take());
        value.rewrite(&mut |part| {
            if let Some(rounded) =
                part.as_number().filter(|number| !number.is_integer()).and_then(|n| n.rounded())
            {
                *part = Value::Number(rounded);
            }
        });
        fill::each_field(slot, value, &mut |field, value| {
            if field.optional && (field.may_be_withheld() || (field.computed && value.is_empty())) {
                *value = Value::Null;
            }
        });
    }
    let found = reconcile(Comparer::new(&scope), slot, &expected, found);
    fill::inherit(Comparer::new(&scope), slot, &mut expected, &found, FieldSort::Computed);
    let diff = Diff::between(slot, &found, &expected, false);
    let path = &diff.changes().first()?.path;
    let at = |value| path.find(value).unwrap_or(&Value::Null).to_json();
    Some(format!("`{path}` is {}, not {}", at(&found), at(&expected)))
}
