//! Properties and type uses, and the named types that they reach.

use std::collections::HashSet;

use sutler_vocabulary::layout::{ANY, local_reference};
use sutler_vocabulary::{Form, Home, KEYS};

use super::patch::{merge, object, patch_property, put};
use crate::descriptor::{EnumType, Field, ObjectType, Type, UnionType};
use crate::{Failure, Map, Value};

/// The object that holds another, as a position in [`Types::holders`].
type Holder = Option<usize>;

/// The sections of a schema, as they are filled.
pub(super) struct Types<'a> {
    package: &'a str,
    sections: Map,
    failures: Vec<Failure>,
    /// The addresses of the named types that have been met.
    seen: HashSet<usize>,
    pending: Vec<(String, &'static ObjectType, Holder)>,
    /// The unions being written, which have no name by which to refer to themselves.
    open_unions: Vec<usize>,
    holders: Vec<(&'static ObjectType, Holder)>,
}

impl<'a> Types<'a> {
    pub fn new(package: &'a str) -> Self {
        Self {
            package,
            sections: Map::new(),
            failures: Vec::new(),
            seen: HashSet::new(),
            pending: Vec::new(),
            open_unions: Vec::new(),
            holders: Vec::new(),
        }
    }

    /// Adds an entry to `types`, `resources` or `functions`.
    pub fn add(&mut self, section: &str, token: &str, spec: Value) {
        let entries = self.sections.entry(section.to_owned()).or_default();
        if entries.get(token).is_null() {
            entries.set(token, spec);
        } else if *entries.get(token) != spec {
            let message = format!("two different {section} have the token `{token}`; `rename` one");
            self.failures.push(Failure::new(section, message));
        }
    }

    pub fn finish(mut self) -> (Map, Vec<Failure>) {
        while let Some((token, ty, holder)) = self.pending.pop() {
            let spec = self.object(ty, holder);
            self.add("types", &token, spec);
        }
        (self.sections, self.failures)
    }

    pub fn object(&mut self, ty: &'static ObjectType, holder: Holder) -> Value {
        let (properties, required) = self.properties(ty, holder);
        let mut spec = own_keys(ty);
        spec.set("type", "object");
        spec.set("properties", properties);
        spec.set("required", required);
        merge(&mut spec, ty.description.get("patch"));
        spec
    }

    /// An object's properties, and the names of the required ones or null.
    pub fn properties(&mut self, ty: &'static ObjectType, holder: Holder) -> (Value, Value) {
        let position = self.holders.len();
        self.holders.push((ty, holder));
        let properties =
            ty.fields.iter().map(|field| (&field.name, self.property(field, position))).collect();
        let required = ty.fields.iter().filter(|field| is_listed(field));
        let required: Value = required.map(|field| Value::from(field.name.as_str())).collect();
        (properties, if required.is_empty() { Value::Null } else { required })
    }

    fn property(&mut self, field: &Field, holder: usize) -> Value {
        let mut spec = self.type_use(field.ty, Some(holder));
        merge(&mut spec, field.description.get("schema"));
        for key in KEYS {
            let (Home::Sutler(name), Form::Field | Form::Fields) = (key.home, key.form) else { continue };
            let within =
                if key.attribute == "required_with" { Some(self.holders[holder].0) } else { entries(field) };
            rename_fields(&mut spec, name, within);
        }
        if let Some(path) = self.entry_of(field, holder) {
            put(&mut spec, &["language", "sutler", "entryOf"], path.into());
        }
        patch_property(&mut spec, field.description.get("patch"));
        spec
    }

    fn entry_of(&self, field: &Field, holder: usize) -> Option<String> {
        let (list, inner) = field.limits.entry_of.as_ref()?;
        let mut outwards = std::iter::successors(Some(holder), |&position| self.holders[position].1);
        let list = outwards.find_map(|position| self.holders[position].0.referenced(list))?;
        Some(format!("{}.{}", list.name, entries(list)?.referenced(inner)?.name))
    }

    pub fn type_use(&mut self, ty: Type, holder: Holder) -> Value {
        match ty {
            Type::Bool | Type::Integer | Type::Number | Type::String => {
                object([("type", primitive(ty).into())])
            }
            // Only a patch can say which resource a reference is to.
            Type::Any | Type::Reference => reference(ANY),
            Type::Json => reference("pulumi.json#/Json"),
            Type::Asset => reference("pulumi.json#/Asset"),
            Type::Archive => reference("pulumi.json#/Archive"),
            Type::List(item) => {
                object([("type", "array".into()), ("items", self.type_use(item.get(), holder))])
            }
            Type::Map(item) => object([
                ("type", "object".into()),
                ("additionalProperties", self.type_use(item.get(), holder)),
            ]),
            Type::Union(link) => self.union(link.get(), holder),
            Type::Object(link) if link.get().name.is_empty() => reference(ANY),
            Type::Object(link) => {
                let ty = link.get();
                let (target, new) = self.meet(address(ty), &ty.name, &ty.description);
                self.pending.extend(new.map(|token| (token, ty, holder)));
                target
            }
            Type::Enum(link) => {
                let ty = link.get();
                let (target, new) = self.meet(address(ty), &ty.name, &ty.description);
                if let Some(token) = new {
                    self.add("types", &token, enumeration(ty));
                }
                target
            }
        }
    }

    /// The reference to a named type, and its token if it is yet to be defined.
    fn meet(&mut self, address: usize, name: &str, description: &Value) -> (Value, Option<String>) {
        if let Some(external) = description.get("external").as_str() {
            return (reference(external), None);
        }
        let token = description.get("token").as_str();
        let token = token.map_or_else(|| format!("{}:index:{name}", self.package), str::to_owned);
        (reference(&local_reference("types", &token)), self.seen.insert(address).then_some(token))
    }

    fn union(&mut self, union: &'static UnionType, holder: Holder) -> Value {
        if self.open_unions.contains(&address(union)) {
            return reference(ANY);
        }
        self.open_unions.push(address(union));
        let mut members: Vec<Value> =
            union.variants.iter().map(|variant| self.type_use(variant.ty, holder)).collect();
        self.open_unions.pop();
        if members.len() < 2 {
            return members.pop().unwrap_or_else(|| reference(ANY));
        }
        let mut discriminator = Value::Null;
        if let Some(property) = &union.discriminator {
            discriminator.set("propertyName", property.as_str());
            for (variant, member) in union.variants.iter().zip(&members) {
                variant
                    .tags
                    .iter()
                    .for_each(|tag| put(&mut discriminator, &["mapping", tag], member.get("$ref").clone()));
            }
        }
        object([("oneOf", Value::List(members)), ("discriminator", discriminator)])
    }
}

/// Whether a schema lists the field as required.
pub(super) fn is_listed(field: &Field) -> bool {
    field.is_required() || field.description.get("required").is_true()
}

fn address<T>(target: &'static T) -> usize {
    std::ptr::from_ref(target).addr()
}

pub(super) fn reference(target: &str) -> Value {
    object([("$ref", target.into())])
}

fn primitive(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "boolean",
        Type::Integer => "integer",
        Type::Number => "number",
        _ => "string",
    }
}

fn enumeration(ty: &EnumType) -> Value {
    let entry = |(described, value): (&Value, &Value)| {
        let mut entry = object([("value", value.clone())]);
        merge(&mut entry, described.get("schema"));
        merge(&mut entry, described.get("patch"));
        entry
    };
    let entries: Value = ty.description.get("values").items().iter().zip(&ty.values).map(entry).collect();
    let mut spec = object([("type", primitive(ty.base).into()), ("enum", entries)]);
    merge(&mut spec, ty.description.get("schema"));
    merge(&mut spec, ty.description.get("patch"));
    spec
}

/// The keys of an object or a member, apart from its properties.
pub(super) fn own_keys(ty: &'static ObjectType) -> Value {
    let mut spec = Value::empty_map();
    merge(&mut spec, ty.description.get("schema"));
    for key in KEYS {
        if let (Home::Sutler(name), Form::Groups | Form::Fields) = (key.home, key.form) {
            rename_fields(&mut spec, name, Some(ty));
        }
    }
    spec
}

/// The object that a field is a list of.
fn entries(list: &Field) -> Option<&'static ObjectType> {
    list.ty.innermost().as_object()
}

/// Turns the Rust names in one of our additions into the schema's.
fn rename_fields(spec: &mut Value, key: &str, within: Option<&'static ObjectType>) {
    let mut names = spec.get("language").get("sutler").get(key).clone();
    names.rewrite(&mut |name| {
        if let Some(field) = name.as_str().and_then(|rust| within?.referenced(rust)) {
            *name = field.name.as_str().into();
        }
    });
    if !names.is_null() {
        put(spec, &["language", "sutler", key], names);
    }
}
