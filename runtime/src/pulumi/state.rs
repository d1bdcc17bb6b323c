//! A resource as Pulumi stores it.
//!
//! Its outputs echo its inputs and are the record of what exists: the engine keeps them when a
//! write fails, and a refresh rewrites them. The runtime's own part is the output `__sutler`,
//! which the CLI does not display.

use sutler_core::canonical::Comparer;
use sutler_core::descriptor::{Field, Link, ObjectType, Slot};
use sutler_core::secrets::{self, Finder};
use sutler_core::{Value, fill};

use super::messages::Raw;
use super::{Pulumi, received};
use crate::api::state::Record;
use crate::lifecycle::{Kept, ResourceHandle, new_meta};
use crate::{Result, Stored};

pub(super) const META: &str = "__sutler";

/// Puts on `value` the marks of its earlier form, of the schema, and of any secret that it quotes.
pub(super) fn mark(slot: Slot, value: &mut Value, source: &Value, finder: &Finder) {
    if source.has_secret() {
        let scope = value.clone();
        secrets::copy_marks(Comparer::new(&scope), slot, value, source);
    }
    secrets::mark_fields(slot, value);
    finder.taint(slot, value);
}

fn is_echoed(resource: ResourceHandle, input: &Field) -> bool {
    !input.input_only && resource.ty.outputs.get().field(&input.name).is_none()
}

fn pick(object: &ObjectType, get: impl Fn(&Field) -> Value) -> Value {
    object
        .fields
        .iter()
        .map(|field| (&field.name, get(field)))
        .filter(|(_, value)| !value.is_null())
        .collect()
}

/// A stored resource, opened.
pub(super) struct Prior {
    pub kept: Kept,
    /// Its inputs and outputs with their marks.
    pub marked: Record,
    /// Whether the last write failed halfway, or the state is not in today's shape. Either way
    /// the next update must not be skipped.
    pub unfinished: bool,
    pub outdated: bool,
    /// Whether the author's upgrade changed it. Programs see the old outputs until it is stored.
    pub converted: bool,
}

/// What to send the engine.
pub(super) struct Saved {
    pub id: String,
    pub inputs: Value,
    pub outputs: Value,
}

impl Pulumi {
    /// Finds the secrets of the settings and of these values in other text.
    pub(super) fn finder(&self, marked: &[&Value]) -> Finder {
        let mut texts = secrets::marked_texts(&self.run().config);
        marked.iter().for_each(|value| texts.append(&mut secrets::marked_texts(value)));
        Finder::new(texts)
    }

    pub(super) fn open(
        &self,
        resource: ResourceHandle,
        id: &str,
        outputs: &Option<Raw>,
        inputs: &Option<Raw>,
    ) -> Result<Prior> {
        let (mut stored, old_inputs) = (received_state(outputs)?, received(inputs)?);
        let meta = stored.remove(META).unmarked();
        let input = |field: &Field| match stored.get(&field.name) {
            echo if is_echoed(resource, field) && !(echo.is_null() && meta.is_null()) => echo.clone(),
            _ => old_inputs.get(&field.name).clone(),
        };
        let marked = Record {
            id: id.to_owned(),
            inputs: pick(resource.ty.inputs.get(), input),
            outputs: pick(resource.ty.outputs.get(), |field| stored.get(&field.name).clone()),
        };
        let mut record = Record {
            id: String::new(),
            inputs: marked.inputs.clone().unmarked(),
            outputs: marked.outputs.clone().unmarked(),
        };
        record.id =
            meta.get("id").as_str().map_or_else(|| secrets::unmask_id(id, &record.inputs), str::to_owned);

        let (type_name, version) = (
            meta.get("type").as_str().unwrap_or_default(),
            meta.get("version").as_count().unwrap_or(0) as u64,
        );
        let outdated = type_name != resource.ty.name.token(&self.service.package().name)
            || resource.is_outdated(version)?;
        let (mut marked, mut converted) = (marked, false);
        if outdated {
            let all: Value = old_inputs
                .entries()
                .chain(stored.entries())
                .map(|(key, value)| (key, value.clone()))
                .collect();
            let read = |_: Link<&'static ObjectType>| Ok(all.clone().unmarked());
            if let Some(upgraded) =
                resource.upgrade(&Stored { type_name, version, id: &record.id, read: &read })?
            {
                converted = upgraded.outputs != record.outputs || upgraded.inputs != record.inputs;
                // A secret may have moved to another field.
                (record, marked) = (upgraded.clone(), upgraded);
                let finder = self.finder(&[&all]);
                mark(resource.inputs(), &mut marked.inputs, &all, &finder);
                mark(resource.outputs(), &mut marked.outputs, &all, &finder);
            }
        }
        fill::defaults(resource.inputs(), &mut record.inputs, &|_| None);
        resource.conceal(&record);
        let ownership = resource.ownership(&meta, &record.inputs)?;
        Ok(Prior {
            kept: Kept { record, ownership },
            marked,
            unfinished: meta.get("unfinished").is_true(),
            outdated,
            converted,
        })
    }

    /// Marks a result as `sources` were marked, and echoes its inputs among its outputs.
    pub(super) fn present(&self, resource: ResourceHandle, record: &mut Record, sources: &Record) {
        let Record { inputs, outputs, .. } = record;
        secrets::mark_fields(resource.inputs(), inputs);
        secrets::mark_fields(resource.outputs(), outputs);
        let finder = self.finder(&[&sources.inputs, inputs, outputs]);
        // Text that the engine already stores in clear hides nothing, even if it happens to contain
        // a password, and to mark it would put a placeholder in the id.
        let is_in_clear =
            |(key, value): &(&String, &Value)| value.as_str().is_some() && inputs.get(key) == *value;
        let in_clear: Vec<_> = sources.inputs.entries().filter(is_in_clear).collect();
        mark(resource.inputs(), inputs, &sources.inputs, &finder);
        in_clear.into_iter().for_each(|(key, _)| inputs.edit(key, |text| *text = text.take().unmarked()));
        mark(resource.outputs(), outputs, &sources.outputs, &finder);

        for field in &resource.ty.inputs.get().fields {
            if is_echoed(resource, field) {
                outputs.set(&field.name, inputs.get(&field.name).clone());
            } else if inputs.get(&field.name).has_secret() && !outputs.get(&field.name).is_null() {
                outputs.edit(&field.name, |output| *output = output.take().secret());
            }
        }
    }

    /// Presents a result, with the runtime's own part. `stored_id` is the id that the engine already has.
    pub(super) fn save(
        &self,
        resource: ResourceHandle,
        Kept { mut record, ownership }: Kept,
        sources: &Record,
        stored_id: Option<&str>,
        unfinished: bool,
    ) -> Saved {
        let has_moved =
            stored_id.is_some_and(|stored| secrets::unmask_id(stored, &record.inputs) != record.id);
        self.present(resource, &mut record, sources);
        let Record { id, inputs, mut outputs } = record;

        let mut meta = new_meta(&ownership);
        meta.set("type", resource.ty.name.token(&self.service.package().name));
        meta.set("version", Some(resource.ty.state_version() as i64).filter(|version| *version > 0));
        meta.set("unfinished", unfinished.then_some(true));
        meta.set("id", has_moved.then_some(id.as_str()));
        if (has_moved || resource.ty.inputs.get().is_shared()) && inputs.has_secret() {
            meta = meta.secret();
        }
        outputs.set(META, meta);
        Saved {
            id: stored_id.map_or_else(|| resource.masked_id(&id, &inputs), str::to_owned),
            inputs,
            outputs,
        }
    }
}

/// The runtime's own part is marked secret whole, but its words are no secrets to scrub.
fn received_state(outputs: &Option<Raw>) -> Result<Value> {
    let mut stored = super::wire::decode(outputs)?;
    let meta = stored.remove(META);
    crate::concealed::conceal_marked(&stored);
    stored.set(META, meta);
    Ok(stored)
}
