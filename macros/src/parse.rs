//! Reads the item under a derive.

use heck::ToLowerCamelCase;
use proc_macro2::Ident;
use quote::ToTokens;
use serde_json::Value;
use sutler_vocabulary::Place;
use syn::{Attribute, Data, DeriveInput, Fields, Generics, Type, Variant};

use crate::errors::Errors;
use crate::forms::rust_name;
use crate::keys::Keys;

/// A type under a derive.
pub struct Item<'a> {
    pub own: Level<'a>,
    pub generics: &'a Generics,
    /// Its `#[allow(...)]`, which do not reach a derive's output by themselves.
    pub allowances: Vec<&'a Attribute>,
    /// Its fields or variants.
    pub parts: Vec<Level<'a>>,
    /// Whether it has the form that the derive takes. If not, it gets only stub impls.
    pub is_supported: bool,
}

/// A type, a field or a variant.
pub struct Level<'a> {
    pub ident: &'a Ident,
    pub rust: String,
    /// The name in the schema.
    pub name: String,
    pub keys: Keys,
    /// The type of a field or of a union's variant.
    pub ty: Option<&'a Type>,
}

impl<'a> Level<'a> {
    fn new(ident: &'a Ident, keys: Keys, ty: Option<&'a Type>) -> Self {
        let rust = rust_name(ident);
        let name = match (keys.text("rename"), keys.place) {
            (Some(name), _) => name.to_owned(),
            (None, Place::Field | Place::Function) => rust.to_lower_camel_case(),
            (None, _) => rust.clone(),
        };
        Self { ident, rust, name, keys, ty }
    }

    /// The value of an enum's variant; none if it is malformed.
    pub fn value(&self) -> Option<Value> {
        match self.keys.get("value") {
            Some(setting) => Some(setting.argument.json.clone()),
            None => (!self.keys.mentions("value")).then(|| self.rust.as_str().into()),
        }
    }
}

impl Item<'_> {
    pub fn place(&self) -> Place {
        self.own.keys.place
    }

    pub fn part(&self, rust: &str) -> Option<&Level<'_>> {
        self.parts.iter().find(|part| part.rust == rust)
    }

    fn refuse(&mut self, tokens: impl ToTokens, message: &str, errors: &mut Errors) {
        self.is_supported = false;
        errors.at(tokens, format!("`derive({:?})` {message}", self.place()));
    }
}

pub fn item<'a>(input: &'a DeriveInput, place: Place, errors: &mut Errors) -> Item<'a> {
    let own = Level::new(&input.ident, Keys::parse(&input.attrs, place, errors), None);
    let allowances = input.attrs.iter().filter(|attribute| attribute.path().is_ident("allow")).collect();
    let mut item = Item { own, generics: &input.generics, allowances, parts: Vec::new(), is_supported: true };
    if !input.generics.params.is_empty() {
        item.refuse(&input.generics, "takes no generic parameters: a schema has none", errors);
    }
    match (&input.data, matches!(place, Place::Enum | Place::Union)) {
        (Data::Struct(data), false) => fields(&data.fields, &mut item, errors),
        (Data::Enum(data), true) if data.variants.is_empty() => {
            item.refuse(&input.ident, "needs at least one variant", errors);
        }
        (Data::Enum(data), true) => data.variants.iter().for_each(|each| variant(each, &mut item, errors)),
        (Data::Enum(data), false) => {
            item.refuse(
                data.enum_token.to_token_stream(),
                "needs a struct; an enum derives `Enum` or `Union`",
                errors,
            );
        }
        (Data::Struct(data), true) => item.refuse(
            data.struct_token.to_token_stream(),
            "needs an enum; a struct derives `Object`",
            errors,
        ),
        (Data::Union(data), _) => {
            item.refuse(data.union_token.to_token_stream(), "does not take a Rust `union`", errors)
        }
    }
    item
}

fn fields<'a>(fields: &'a Fields, item: &mut Item<'a>, errors: &mut Errors) {
    if let Fields::Unnamed(unnamed) = fields {
        item.refuse(unnamed, "needs named fields", errors);
    }
    for field in fields {
        let keys = Keys::parse(&field.attrs, Place::Field, errors);
        if let Some(ident) = &field.ident {
            item.parts.push(Level::new(ident, keys, Some(&field.ty)));
        }
    }
}

fn variant<'a>(variant: &'a Variant, item: &mut Item<'a>, errors: &mut Errors) {
    let is_union = item.place() == Place::Union;
    let keys =
        Keys::parse(&variant.attrs, if is_union { Place::UnionVariant } else { Place::EnumValue }, errors);
    match &variant.fields {
        Fields::Unnamed(fields) if is_union && fields.unnamed.len() == 1 => {}
        Fields::Unit if !is_union => {}
        _ if is_union => {
            item.refuse(&variant.ident, "needs variants that hold one type, like `Name(String)`", errors)
        }
        fields => {
            item.refuse(fields, "needs variants without fields; derive `Union` for a choice of types", errors)
        }
    }
    if let Some((_, number)) = variant.discriminant.as_ref().filter(|_| !is_union && !keys.mentions("value"))
    {
        errors.at(number, "a discriminant is not the value in the schema; add `#[resource(value = ...)]`");
    }
    let inner = variant.fields.iter().flat_map(|field| &field.attrs);
    for attribute in inner.filter(|attribute| attribute.path().is_ident("resource")) {
        errors.at(attribute, "keys go on the variant, not on what it holds");
    }
    item.parts.push(Level::new(&variant.ident, keys, variant.fields.iter().next().map(|field| &field.ty)));
}
