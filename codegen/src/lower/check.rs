//! The keys that depend on types, or that name other fields.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use sutler_vocabulary::names::terraform_identifier;
use sutler_vocabulary::rules::{Need, Settings, Spelling};
use sutler_vocabulary::{Form, Key, Place};

use super::Lowering;
use super::keys::{Level, named};
use super::uses::primitive;
use crate::graph;
use crate::json::Node;
use crate::model::{Argument, ItemId, Part, Ty};

/// A level that has such keys.
pub(super) struct Unchecked<'a> {
    pub level: Level<'a>,
    /// The level, as the vocabulary's rules read it.
    pub spec: Value,
}

/// Ways to find fields quickly.
struct Index {
    fields: HashMap<(ItemId, String), usize>,
    /// For each item, the items that have it in a field.
    holders: Vec<Vec<ItemId>>,
}

impl Index {
    fn field(&self, item: ItemId, property: &str) -> Option<usize> {
        self.fields.get(&(item, property.to_owned())).copied()
    }
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn check(&mut self) {
        let unchecked = std::mem::take(&mut self.unchecked);
        let mut index = None;
        for Unchecked { level, spec } in &unchecked {
            let settings = Settings::of_schema(level.place, spec);
            let mut is_sound = true;
            if let (Place::Field, Some(part)) = (level.place, level.part) {
                for (key, need) in settings.needs() {
                    is_sound &= self.require((level.item, part), need, key, level.find(key).key);
                }
                self.check_enum_default(level, part);
            }
            let names_fields =
                |key: &Key| matches!(key.form, Form::Field | Form::Fields | Form::Groups | Form::FieldPath);
            for (key, _) in settings.entries.iter().filter(|(key, _)| is_sound && names_fields(key)) {
                let argument = self.resolve(level, key, index.get_or_insert_with(|| self.index()));
                let item = &mut self.items[level.item];
                let notes =
                    if let Some(part) = level.part { &mut item.parts[part].notes } else { &mut item.notes };
                notes.attributes.extend(argument.map(|argument| (key.attribute, argument)));
            }
        }
        self.check_terraform_names(&unchecked);
    }

    /// Pulumi accepts such a schema, and users who set the field are not affected, so this is no error.
    fn check_enum_default(&mut self, level: &Level<'a>, part: usize) {
        let default = level.find(named("default"));
        let ty = self.items[level.item].parts[part].ty.as_ref().and_then(Ty::named);
        let declaration = ty.and_then(|id| self.declarations.get(&id));
        let (Some(text), Some(declaration)) = (default.as_str(), declaration) else { return };
        let entries = declaration.spec.get("enum").items();
        let values: Vec<&str> = entries.iter().filter_map(|entry| entry.get("value").as_str()).collect();
        if !values.is_empty() && !values.contains(&text) {
            let message = "this default is no value of its enum, so leaving the field out will fail";
            self.report.notice(default.raw, message).suggest(text, values);
        }
    }

    fn index(&self) -> Index {
        let mut fields = HashMap::new();
        for (id, item) in self.items.iter().enumerate() {
            fields.extend(
                item.parts.iter().enumerate().map(|(position, part)| ((id, part.property.clone()), position)),
            );
        }
        Index { fields, holders: graph::reversed(&graph::mentioned(&self.items)) }
    }

    /// A name that the schema chose must not be that of another field.
    fn check_terraform_names(&mut self, unchecked: &[Unchecked<'a>]) {
        let mut taken: HashMap<ItemId, HashSet<String>> = HashMap::new();
        for Unchecked { level, .. } in unchecked.iter().filter(|entry| entry.level.place == Place::Field) {
            let chosen = level.find(named("terraform_name"));
            let Some(name) = chosen.as_str() else { continue };
            let defaulted =
                self.items[level.item].parts.iter().filter(|part| !part.notes.has("terraform_name"));
            let names = taken
                .entry(level.item)
                .or_insert_with(|| defaulted.map(|part| terraform_identifier(&part.property)).collect());
            if !names.insert(name.to_owned()) {
                self.report.error(chosen.raw, format!("another property is named `{name}` in Terraform"));
            }
        }
    }

    fn require(&mut self, (item, part): (ItemId, usize), need: Need, key: &Key, at: &'a str) -> bool {
        let field = &self.items[item].parts[part];
        let is_implied = key.attribute == "computed" && field.notes.has("auto_name");
        let is_met = is_implied || self.meets(field, need);
        if !is_met {
            let message = format!(
                "`{}` needs `{}` to be {}",
                Spelling::Schema.of(key),
                field.property,
                described(need)
            );
            self.report.error(at, message);
        }
        is_met
    }

    fn meets(&self, field: &Part, need: Need) -> bool {
        let Some(ty) = &field.ty else { return false };
        let derive = |ty: &Ty| ty.named().and_then(|id| self.items[id].derive);
        let is_open = |ty: &Ty| matches!(ty, Ty::Any | Ty::Json) || derive(ty) == Some(Place::Union);
        let is_object = |ty: &Ty| derive(ty) == Some(Place::Object);
        let is_one_of = |ty: &Ty, primitives: &[Ty]| {
            let declared = ty.named().and_then(|id| self.declarations.get(&id)?.spec.get("type").as_str());
            is_open(ty) || primitives.contains(declared.and_then(primitive).as_ref().unwrap_or(ty))
        };
        match need {
            Need::Optional => field.optional,
            Need::Entries => self.entries_of(ty).is_some(),
            Need::Text => is_one_of(ty, &[Ty::String]),
            Need::Boolean => is_one_of(ty, &[Ty::Bool]),
            Need::Whole => is_one_of(ty, &[Ty::Integer, Ty::Number]),
            Need::Fraction => is_one_of(ty, &[Ty::Number]),
            Need::Strings => is_one_of(ty.innermost(), &[Ty::String]),
            Need::Numbers => is_one_of(ty.innermost(), &[Ty::Integer, Ty::Number]),
            Need::List => is_open(ty) || matches!(ty, Ty::List(_)),
            Need::Collection => is_open(ty) || matches!(ty, Ty::List(_) | Ty::Map(_)),
            Need::Shareable => is_open(ty) || is_object(ty) || matches!(ty, Ty::Map(_)),
            Need::Block => {
                is_open(ty)
                    || is_object(ty)
                    || matches!(ty, Ty::List(item) | Ty::Map(item) if is_object(item) || is_open(item))
            }
        }
    }

    /// The object that `ty` is a list of.
    fn entries_of(&self, ty: &Ty) -> Option<ItemId> {
        let Ty::List(item) = ty else { return None };
        item.named().filter(|&id| self.items[id].derive == Some(Place::Object))
    }

    /// The argument of a well-formed key that names fields, with their Rust names.
    fn resolve(&mut self, level: &Level<'a>, key: &'static Key, index: &Index) -> Option<Argument> {
        let node = level.find(key);
        let (within, names) = match (key.form, node.items(), level.part) {
            (Form::FieldPath, ..) => return self.entry_of(level, node, index),
            (Form::Groups, [only], _) => (level.item, only),
            (Form::Groups, groups, _) => {
                let fields = |group| self.named_fields(level, key, level.item, group, index);
                return Some(Argument::Groups(groups.iter().map(fields).collect()));
            }
            (.., Some(part)) if key.attribute != "required_with" => {
                (self.entries_of(self.items[level.item].parts[part].ty.as_ref()?)?, node)
            }
            _ => (level.item, node),
        };
        Some(Argument::Fields(self.named_fields(level, key, within, names, index)))
    }

    fn named_fields(
        &mut self,
        level: &Level<'a>,
        key: &Key,
        within: ItemId,
        names: &'a Node<'a>,
        index: &Index,
    ) -> Vec<String> {
        let mut fields = Vec::new();
        for node in if key.form == Form::Field { std::slice::from_ref(names) } else { names.items() } {
            let Some(part) = self.look_up(within, node.as_str().unwrap_or_default(), node, index) else {
                continue;
            };
            match key.form {
                Form::Groups => drop(self.require((within, part), Need::Optional, key, node.raw)),
                Form::Field => drop(self.require((within, part), Need::List, key, node.raw)),
                _ if key.attribute == "required_with" && level.part == Some(part) => {
                    self.report.error(node.raw, "`requiredWith` names the property itself");
                }
                _ => {}
            }
            fields.push(self.items[within].parts[part].name.clone());
        }
        fields
    }

    fn entry_of(&mut self, level: &Level<'a>, node: &'a Node<'a>, index: &Index) -> Option<Argument> {
        let (list, property) = node.as_str()?.split_once('.')?;
        let mut seen = HashSet::new();
        let found = graph::reach(&index.holders, level.item, &mut seen)
            .find_map(|item| Some((item, index.field(item, list)?)));
        let Some((holder, part)) = found else {
            let near =
                seen.iter().flat_map(|&item| &self.items[item].parts).map(|part| part.property.as_str());
            self.report
                .error(node.raw, format!("no enclosing object has a list `{list}`"))
                .suggest(list, near);
            return None;
        };
        self.require((holder, part), Need::Entries, named("entry_of"), node.raw);
        let entries = self.entries_of(self.items[holder].parts[part].ty.as_ref()?)?;
        let field = self.look_up(entries, property, node, index)?;
        Some(Argument::FieldPath(
            self.items[holder].parts[part].name.clone(),
            self.items[entries].parts[field].name.clone(),
        ))
    }

    fn look_up(&mut self, within: ItemId, property: &str, at: &'a Node<'a>, index: &Index) -> Option<usize> {
        let (found, item) = (index.field(within, property), &self.items[within]);
        if found.is_none() {
            let problem = self.report.error(at.raw, format!("`{}` has no property `{property}`", item.name));
            problem.suggest(property, item.parts.iter().map(|part| part.property.as_str()));
        }
        found
    }
}

fn described(need: Need) -> &'static str {
    match need {
        Need::Optional => "optional and without a default",
        Need::Text => "a string",
        Need::Boolean => "a boolean",
        Need::Whole => "an integer or a number",
        Need::Fraction => "a number that can have a fraction",
        Need::Strings => "a string, or a list or map of strings",
        Need::Numbers => "a number, or a list or map of numbers",
        Need::List => "a list",
        Need::Collection => "a list or a map",
        Need::Entries => "a list of objects",
        Need::Shareable => "a map, an object, or a list that is a set or keyed",
        Need::Block => "an object, or a list or map of objects",
    }
}
