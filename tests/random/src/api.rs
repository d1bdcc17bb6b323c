//! The handlers, over an API that is a folder of JSON files.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use sutler::descriptor::ResourceType;
use sutler::testing::Rng;
use sutler::{Context, Diff, Handler, Result, State, Value};

use crate::family::{Inputs, Outputs, package};
use crate::normalize::Habits;

/// What a resource's handler may do wrong, each to its input `note`.
pub const DEFECTS: [&str; 4] = ["read drops it", "update ignores it", "API shouts it", "diff replaces late"];

pub struct Api {
    pub folder: PathBuf,
}

fn has_defect(ty: &ResourceType, defect: usize) -> bool {
    ty.inputs.get().standard("description").as_str() == Some(DEFECTS[defect])
}

fn state<const N: usize, const UPDATES: bool>(id: &str, mut stored: Value) -> State<Inputs<N, UPDATES>> {
    State::new(id, Inputs(stored.remove("inputs")), Outputs(stored.remove("outputs")))
}

impl Api {
    fn get(&self, id: &str) -> Result<Option<Value>> {
        match fs::read_to_string(self.folder.join(id)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => Ok(Some(Value::from_json(&text?)?)),
        }
    }

    fn put(&self, ty: &ResourceType, id: &str, mut inputs: Value, revision: i64) -> Result<Value> {
        Habits::of(ty).normalize(ty.inputs.into(), &mut inputs);
        if has_defect(ty, 2) {
            inputs.set("note", inputs.get("note").as_str().map(str::to_uppercase));
        }
        let mut outputs = Value::empty_map();
        outputs.set("link", format!("things/{id}"));
        outputs.set("revision", revision);
        outputs.set("mirror", inputs.get("fieldA").clone());
        let stored: Value = [("inputs", inputs), ("outputs", outputs)].into_iter().collect();
        fs::write(self.folder.join(id), stored.to_json())?;
        Ok(stored)
    }
}

macro_rules! handler {
    ($updates:literal, $($more:item)*) => {
        impl<const N: usize> Handler<Inputs<N, $updates>> for Api {
            async fn create(&self, _: &Context, inputs: Inputs<N, $updates>) -> Result<State<Inputs<N, $updates>>> {
                let id = format!("{:016x}", Rng::new().u64(..));
                Ok(state(&id, self.put(&package().resources[N], &id, inputs.0, 1)?))
            }

            async fn read(
                &self,
                _: &Context,
                id: &str,
                _: Option<State<Inputs<N, $updates>>>,
            ) -> Result<Option<State<Inputs<N, $updates>>>> {
                let mut found = self.get(id)?.map(|stored| state(id, stored));
                if let Some(found) = found.as_mut().filter(|_| has_defect(&package().resources[N], 0)) {
                    found.inputs.0.remove("note");
                }
                Ok(found)
            }

            async fn delete(&self, _: &Context, state: State<Inputs<N, $updates>>) -> Result<()> {
                match fs::remove_file(self.folder.join(state.id)) {
                    Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
                    _ => Ok(()),
                }
            }

            $($more)*
        }
    };
}

handler! { false, }

handler! {
    true,
    async fn update(
        &self,
        _: &Context,
        prior: State<Inputs<N, true>>,
        Inputs(mut inputs): Inputs<N, true>,
    ) -> Result<State<Inputs<N, true>>> {
        let ty = &package().resources[N];
        if has_defect(ty, 1) {
            inputs.set("note", prior.inputs.0.get("note").clone());
        }
        let revision = prior.outputs.0.get("revision").as_count().unwrap_or(0) as i64 + 1;
        Ok(state(&prior.id, self.put(ty, &prior.id, inputs, revision)?))
    }

    fn diff(_: &State<Inputs<N, true>>, _: &Inputs<N, true>, diff: &mut Diff) {
        // This runs only once every input is known, which is too late if the plan had an unknown.
        if has_defect(&package().resources[N], 3) && diff.changed("note") {
            diff.replace("note");
        }
    }
}
