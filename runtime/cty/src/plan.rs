//! What Terraform lets a provider plan and store.
//!
//! A configured attribute must be planned as configured or exactly as it was, and only a computed
//! one may be filled in. Whatever a plan fixes must come out the same when Terraform plans again
//! during apply, by which time unknowns are known.

use std::collections::HashMap;

use sutler_core::Value;
use sutler_core::canonical::Comparer;
use sutler_core::descriptor::{FieldSort, ListRule, Slot};
use sutler_core::diff::Diff;
use sutler_core::fill;
use sutler_core::typed::special::KIND;

use crate::form::{Attribute, Form, Nesting, Part, Shape, Style};

/// The three forms of one value that a plan is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// As the user wrote it.
    pub config: &'a Value,
    /// The same with defaults, and with what the server filled in earlier.
    pub declared: &'a Value,
    /// What state holds at the same position.
    pub prior: &'a Value,
}

impl Sources<'_> {
    fn get(self, key: &str) -> Self {
        Self { config: self.config.get(key), declared: self.declared.get(key), prior: self.prior.get(key) }
    }
}

fn inputs(form: &Form) -> impl Iterator<Item = &Attribute> {
    form.attributes.iter().filter(|attribute| attribute.part == Part::Input)
}

/// The planned inputs. `changing` says whether the handler will run, and so may fill things in.
///
/// Only single values keep their earlier spelling. A collection takes the configured order, since
/// one with an unknown in it has to, and must not then change at apply.
pub fn planned(form: &Form, sources: Sources, changing: bool) -> Value {
    Planner { comparer: Comparer::new(sources.declared), changing, is_unsure: false, withheld: None }
        .object(&mut inputs(form), sources)
}

#[derive(Clone, Copy)]
struct Planner<'a> {
    comparer: Comparer<'a>,
    changing: bool,
    /// Whether an unknown may yet change which prior entry this one inherits from.
    is_unsure: bool,
    /// The unconfigured fields that are planned as unknown, to keep an entry of a set distinct.
    withheld: Option<FieldSort>,
}

impl Planner<'_> {
    fn object(&self, attributes: &mut dyn Iterator<Item = &Attribute>, sources: Sources) -> Value {
        // Tags and kinds are in the value and in no attribute.
        let strings = sources.config.entries().filter(|(_, value)| value.as_str().is_some());
        let mut object: Value = strings.map(|(key, value)| (key, value.clone())).collect();
        attributes.for_each(|attribute| {
            object.set(&attribute.key, self.attribute(attribute, sources.get(&attribute.key)))
        });
        object
    }

    fn attribute(&self, attribute: &Attribute, sources: Sources) -> Value {
        let Sources { config, declared, prior } = sources;
        let is_single = matches!(attribute.shape, Shape::String | Shape::Number | Shape::Bool);
        let is_unchanged = |field| !prior.is_null() && self.comparer.same(Slot::of(field), declared, prior);
        match config {
            _ if attribute.write_only => Value::Null,
            Value::Null if !attribute.computed => Value::Null,
            Value::Null
                if self.withheld.zip(attribute.field).is_some_and(|(sort, field)| sort.includes(field)) =>
            {
                Value::Unknown
            }
            Value::Null
                if (declared.is_null() || self.is_unsure)
                    && self.changing
                    && attribute.field.is_some_and(|field| field.computed) =>
            {
                Value::Unknown
            }
            _ if is_single && attribute.field.is_some_and(is_unchanged) => prior.clone(),
            // What the API filled in is stored without the hashes that it has gained for the diff.
            Value::Null if declared != prior && without_hashes(declared.clone()) == *prior => prior.clone(),
            Value::Null => declared.clone(),
            _ if attribute.style == Style::Plain => config.clone(),
            _ => {
                let is_keyed = attribute.field.is_some_and(|field| matches!(field.list, ListRule::Keyed(_)));
                let is_unsure = self.is_unsure || (!is_keyed && !config.items().iter().all(Value::is_known));
                let planner = Self { is_unsure, ..*self };
                let mut planned = planner.nested(&attribute.shape, sources);
                if let (Style::Nested, Shape::Collection(Nesting::Set, item)) =
                    (attribute.style, &attribute.shape)
                {
                    planner.keep_distinct(item, sources, planned.items_mut());
                }
                planned
            }
        }
    }

    /// Terraform merges equal entries of a set, and then rejects the plan for having fewer than the
    /// configuration, unless it is the prior value. Entries with an unknown are never merged.
    fn keep_distinct(&self, item: &Shape, sources: Sources, planned: &mut [Value]) {
        for sort in [FieldSort::Computed, FieldSort::Filled] {
            let mut counts: HashMap<&Value, usize> = HashMap::new();
            planned.iter().for_each(|entry| *counts.entry(entry).or_default() += 1);
            let prior = sources.prior.items();
            let is_prior =
                || counts.len() == prior.len() && prior.iter().all(|entry| counts.contains_key(entry));
            if counts.len() == planned.len() || is_prior() {
                return;
            }
            let is_merged = |index: &usize| counts[&planned[*index]] > 1 && planned[*index].is_known();
            for index in (0..planned.len()).filter(is_merged).collect::<Vec<_>>() {
                let (config, declared) = (&sources.config.items()[index], &sources.declared.items()[index]);
                let planner = Self { withheld: Some(sort), ..*self };
                planned[index] = planner.nested(item, Sources { config, declared, prior: &Value::Null });
            }
        }
    }

    fn nested(&self, shape: &Shape, sources: Sources) -> Value {
        match (shape, sources.config) {
            (Shape::Collection(nesting, item), Value::List(items)) => {
                let priors = if *nesting == Nesting::Set { &[] } else { sources.prior.items() };
                let entries = items.iter().zip(sources.declared.items()).enumerate();
                let plan = |(index, (config, declared))| {
                    self.nested(
                        item,
                        Sources {
                            config,
                            declared,
                            prior: priors.get::<usize>(index).unwrap_or(&Value::Null),
                        },
                    )
                };
                entries.map(plan).collect()
            }
            (Shape::Collection(_, item), Value::Map(entries)) => {
                entries.keys().map(|key| (key, self.nested(item, sources.get(key)))).collect()
            }
            (Shape::Wrapped(_, item), _) => self.nested(item, sources),
            (Shape::Object(attributes) | Shape::Special(_, attributes), Value::Map(_)) => {
                self.object(&mut attributes.iter(), sources)
            }
            (Shape::Variants(union, attributes), Value::Map(_))
                if let Some(position) = union.select(sources.config) =>
            {
                let prior =
                    if union.select(sources.prior) == Some(position) { sources.prior } else { &Value::Null };
                self.nested(&attributes[position].shape, Sources { prior, ..sources })
            }
            (_, other) => other.clone(),
        }
    }
}

/// Whether Terraform accepts the prior inputs, whole, as the plan for this configuration.
pub fn accepts_prior(form: &Form, config: &Value, prior: &Value) -> bool {
    inputs(form).all(|attribute| accepts(attribute, config.get(&attribute.key), prior.get(&attribute.key)))
}

fn accepts(attribute: &Attribute, config: &Value, prior: &Value) -> bool {
    if attribute.write_only || (config.is_null() && attribute.computed) {
        return true;
    }
    if config.is_null() || prior.is_null() {
        return config == prior;
    }
    // State hides what the API filled into a plain value. Once it holds the zero, a refresh can compare.
    let blanks = |field| fill::blanks_computed(Slot::of(field), config);
    if attribute.style == Style::Plain && config != prior && attribute.field.is_some_and(blanks) {
        return false;
    }
    let Some((nesting, inner)) = attribute.shape.nested().filter(|_| attribute.style == Style::Block) else {
        return true;
    };
    let block = |config: &Value, prior: &Value| {
        inner.iter().all(|inner| accepts(inner, config.get(&inner.key), prior.get(&inner.key)))
    };
    match (&attribute.shape, nesting) {
        (_, Some(Nesting::Set)) => true,
        (Shape::Collection(_, item) | Shape::Wrapped(_, item), _)
            if matches!(**item, Shape::Variants(..)) =>
        {
            config == prior
        }
        (Shape::Variants(..), _) => config == prior,
        (Shape::Collection(..), Some(Nesting::List)) => {
            config.items().len() == prior.items().len()
                && config.items().iter().zip(prior.items()).all(|(a, b)| block(a, b))
        }
        (Shape::Collection(..), _) => {
            config.entries().map(|(key, _)| key).eq(prior.entries().map(|(key, _)| key))
                && config.entries().all(|(key, entry)| block(entry, prior.get(key)))
        }
        _ => block(config, prior),
    }
}

/// Takes out of refreshed inputs what the provider filled in where Terraform has no computed
/// attribute to hold it: whole blocks, and fields inside plain values. It would show as drift.
pub fn confine(form: &Form, prior: &Value, refreshed: &mut Value) {
    if prior != refreshed {
        confine_object(&mut inputs(form), prior, refreshed);
    }
}

fn confine_object(attributes: &mut dyn Iterator<Item = &Attribute>, prior: &Value, refreshed: &mut Value) {
    for attribute in attributes {
        let Some(field) = attribute.field else { continue };
        let prior = prior.get(&attribute.key);
        refreshed.edit(&attribute.key, |refreshed| match attribute.style {
            _ if prior == refreshed => {}
            Style::Block if prior.is_null() && field.computed => *refreshed = Value::Null,
            _ if prior.is_null() => {}
            Style::Plain if field.ty.holds(FieldSort::Filled) => {
                let (slot, mut filled) = (Slot::of(field), prior.clone());
                *refreshed = without_hashes(refreshed.take());
                fill::defaults(slot, &mut filled, &|_| None);
                fill::inherit(Comparer::new(prior), slot, &mut filled, refreshed, FieldSort::Filled);
                if Diff::between(slot, refreshed, &filled, true).is_empty() {
                    *refreshed = prior.clone();
                }
            }
            Style::Plain => {}
            _ => confine_nested(Slot::of(field), &attribute.shape, prior, refreshed),
        });
    }
}

/// `value` without the hashes of its assets and archives.
pub fn without_hashes(mut value: Value) -> Value {
    value.rewrite(&mut |part| {
        if !part.get(KIND).is_null() {
            part.remove("hash");
        }
    });
    value
}

fn confine_nested(slot: Slot, shape: &Shape, prior: &Value, refreshed: &mut Value) {
    match (shape, &mut *refreshed) {
        // Reconciling put entries in their prior order.
        (Shape::Collection(_, item), Value::List(items)) => {
            items
                .iter_mut()
                .zip(prior.items())
                .for_each(|(entry, prior)| confine_nested(slot.item(), item, prior, entry));
        }
        (Shape::Collection(_, item), Value::Map(entries)) => {
            entries
                .iter_mut()
                .for_each(|(key, entry)| confine_nested(slot.item(), item, prior.get(key), entry));
        }
        (Shape::Wrapped(_, item), _) => confine_nested(slot, item, prior, refreshed),
        (Shape::Object(attributes), _) => confine_object(&mut attributes.iter(), prior, refreshed),
        (Shape::Variants(union, attributes), other) => {
            if let Some(position) = union.select(other).filter(|_| slot.same_variant(prior, other)) {
                confine_nested(slot, &attributes[position].shape, prior, other);
            }
        }
        _ => {}
    }
}
