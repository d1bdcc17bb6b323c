//! Attributes, blocks and their types as properties.

use std::collections::HashMap;

use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};
use sutler_vocabulary::layout::{ANY, local_reference};
use sutler_vocabulary::names::terraform_identifier;

use super::Importer;
use super::dump::{Attribute, Mode, NestedBlock};
use crate::names::{self, Namespace};

/// A type is named for its whole path up to this length, and past it for its member and field.
const MAX_NAME_LENGTH: usize = 72;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A resource's input.
    Managed,
    /// A setting or a function's argument, which is never filled in.
    Argument,
    Output,
}

/// Where in a member a value is.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub member: &'a str,
    /// What an object here would be called.
    pub type_name: String,
    /// Terraform's path, for notices.
    pub path: String,
    pub role: Role,
}

impl<'a> Site<'a> {
    pub fn top(member: &'a str, path: &str, role: Role) -> Self {
        Self { member, type_name: member.to_owned(), path: path.to_owned(), role }
    }

    pub fn inside(&self, name: &str) -> Self {
        let last = names::camel(name, "");
        let outer =
            if self.type_name.len() + last.len() > MAX_NAME_LENGTH { self.member } else { &self.type_name };
        Self { type_name: format!("{outer}{last}"), path: format!("{}.{name}", self.path), ..*self }
    }
}

/// The properties of an object, as they are collected.
pub(super) struct Object {
    pub properties: Map<String, Value>,
    pub required: Vec<String>,
    /// The names that Pulumi keeps for itself here.
    reserved: &'static [&'static str],
    names: Namespace,
    originals: HashMap<String, String>,
}

impl Object {
    pub fn reserving(reserved: &'static [&'static str]) -> Self {
        Self {
            properties: Map::new(),
            required: Vec::new(),
            reserved,
            names: Namespace::default(),
            originals: HashMap::new(),
        }
    }

    fn insert(&mut self, original: &str, mut spec: Value, required: bool) {
        let mut name = original.to_lower_camel_case();
        if name.is_empty() || name == "pulumi" || self.reserved.contains(&name.as_str()) {
            name += if name.is_empty() { "value" } else { "Value" };
        }
        let name = self.names.numbered(&name, "");
        if terraform_identifier(&name) != original {
            add(&mut spec, "terraformName", original);
        }
        self.required.extend(required.then(|| name.clone()));
        self.originals.insert(name.clone(), original.to_owned());
        self.properties.insert(name, spec);
    }

    /// Keeps the properties whose names in Terraform pass `test`, all as optional.
    pub fn retain(&mut self, test: impl Fn(&str) -> bool) {
        self.properties.retain(|name, _| test(&self.originals[name]));
        self.required.clear();
    }

    pub fn spec(&self) -> Value {
        let mut spec = json!({"type": "object", "properties": self.properties});
        if !self.required.is_empty() {
            spec["required"] = json!(self.required);
        }
        spec
    }
}

/// Sets a key under `language.sutler`.
pub(super) fn add(spec: &mut Value, key: &str, value: impl Into<Value>) {
    spec["language"]["sutler"][key] = value.into();
}

pub(super) fn describe(spec: &mut Value, description: &str, deprecated: bool, reason: &str) {
    if !description.is_empty() {
        spec["description"] = description.into();
    }
    if deprecated {
        spec["deprecationMessage"] = if reason.is_empty() { "This is deprecated." } else { reason }.into();
    }
}

fn collection(mode: Mode, item: Value) -> Value {
    match mode {
        Mode::Single => item,
        Mode::List | Mode::Set => json!({"type": "array", "items": item}),
        Mode::Map => json!({"type": "object", "additionalProperties": item}),
    }
}

/// Insists on a set, which would be served as a list if its entries can be filled in.
fn mark_set(spec: &mut Value) {
    add(spec, "list", "set");
    add(spec, "terraformForm", "set");
}

impl Importer<'_> {
    pub(super) fn attributes<'d>(
        &mut self,
        site: &Site,
        all: impl IntoIterator<Item = (&'d String, &'d Attribute)>,
        object: &mut Object,
    ) {
        for (name, attribute) in all {
            let site = site.inside(name);
            let mut spec = match &attribute.nested_type {
                Some(nested) => {
                    let role = if attribute.is_settable() { site.role } else { Role::Output };
                    let mut inner = Object::reserving(&[]);
                    self.attributes(&Site { role, ..site.clone() }, &nested.attributes, &mut inner);
                    let mut spec = collection(nested.nesting_mode, self.declare(&site, &inner));
                    if nested.nesting_mode == Mode::Set {
                        mark_set(&mut spec);
                    }
                    spec
                }
                None => self.plain_property(&site, &attribute.r#type),
            };
            describe(&mut spec, &attribute.description, attribute.deprecated, &attribute.deprecation_message);
            if attribute.sensitive {
                spec["secret"] = true.into();
            }
            if attribute.write_only {
                add(&mut spec, "writeOnly", true);
            } else if attribute.computed && !attribute.required && site.role == Role::Managed {
                add(&mut spec, "computed", true);
            }
            if attribute.write_only && attribute.required {
                self.notices.push(format!("{}: now optional, as everything write-only is", site.path));
            }
            object.insert(name, spec, attribute.required && !attribute.write_only);
        }
    }

    pub(super) fn blocks<'d>(
        &mut self,
        site: &Site,
        all: impl IntoIterator<Item = (&'d String, &'d NestedBlock)>,
        object: &mut Object,
    ) {
        for (name, NestedBlock { block, nesting_mode, min_items, max_items }) in all {
            let (site, mut inner) = (site.inside(name), Object::reserving(&[]));
            self.attributes(&site, &block.attributes, &mut inner);
            self.blocks(&site, &block.block_types, &mut inner);
            let is_one = *nesting_mode == Mode::Single || (*max_items == 1 && *nesting_mode != Mode::Map);
            let mut spec =
                collection(if is_one { Mode::Single } else { *nesting_mode }, self.declare(&site, &inner));
            add(&mut spec, "block", true);
            match nesting_mode {
                Mode::Single => add(&mut spec, "terraformForm", "single"),
                Mode::Set if is_one => add(&mut spec, "terraformForm", "set"),
                Mode::Set => mark_set(&mut spec),
                Mode::List | Mode::Map => {}
            }
            for (key, count) in [("minItems", *min_items), ("maxItems", *max_items)] {
                if !is_one && count > 0 {
                    add(&mut spec, key, count);
                }
            }
            describe(&mut spec, &block.description, block.deprecated, &block.deprecation_message);
            object.insert(name, spec, *min_items > 0);
        }
    }

    /// A property with a type in Terraform's JSON notation.
    fn plain_property(&mut self, site: &Site, ty: &Value) -> Value {
        let mut spec = self.plain_type(site, ty, true);
        if ty[0] == "set" {
            add(&mut spec, "list", "set");
        }
        if ty[0] == "object" || ty[1][0] == "object" {
            add(&mut spec, "terraformForm", "value");
        }
        spec
    }

    /// Only the outermost collection of a property can be marked as a set.
    pub(super) fn plain_type(&mut self, site: &Site, ty: &Value, may_be_set: bool) -> Value {
        match ty.as_str().or(ty[0].as_str()).unwrap_or_default() {
            "bool" => json!({"type": "boolean"}),
            name @ ("string" | "number") => json!({"type": name}),
            "dynamic" => json!({"$ref": ANY}),
            kind @ ("list" | "set" | "map") => {
                if kind == "set" && !may_be_set {
                    self.notices.push(format!("{}: a set here becomes a list", site.path));
                }
                if ty[1] == "dynamic" {
                    self.notices.push(format!("{}: a collection of `dynamic` becomes `dynamic`", site.path));
                }
                collection(
                    if kind == "map" { Mode::Map } else { Mode::List },
                    self.plain_type(site, &ty[1], false),
                )
            }
            "object" => {
                let mut object = Object::reserving(&[]);
                for (name, inner) in ty[1].as_object().into_iter().flatten() {
                    object.insert(name, self.plain_property(&site.inside(name), inner), false);
                }
                self.declare(site, &object)
            }
            _ => {
                self.notices.push(format!("{}: the type {ty} becomes `dynamic`", site.path));
                json!({"$ref": ANY})
            }
        }
    }

    /// Adds an object to the package's types, and returns a reference to it.
    fn declare(&mut self, site: &Site, object: &Object) -> Value {
        let name = self.name(&site.type_name);
        let token = self.token(&name);
        let reference = json!({"$ref": local_reference("types", &token)});
        self.types.insert(token, object.spec());
        reference
    }
}
