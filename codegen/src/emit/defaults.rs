//! `Default` for structs, which must agree with the schema's defaults.

use proc_macro2::TokenStream;
use quote::quote;
use sutler_vocabulary::Place;

use super::{Writer, tokens};
use crate::graph;
use crate::model::{Argument, Item, ItemId, Literal, Part, Ty};
use crate::names::ident;

/// What a field is in its struct's `Default`.
enum Initial {
    /// What its type's `Default` gives.
    Zero,
    Expression(TokenStream),
    Variant(ItemId, usize),
}

/// Whether each item has a `Default`.
pub(super) fn find(items: &[Item], contained: &[Vec<ItemId>]) -> Vec<bool> {
    let mut has_default = vec![false; items.len()];
    for id in graph::leaves_first(contained) {
        let is_struct = !matches!(items[id].derive, Some(Place::Enum | Place::Union));
        has_default[id] =
            is_struct && items[id].parts.iter().all(|field| initial(field, items, &has_default).is_some());
    }
    has_default
}

fn initial(field: &Part, items: &[Item], has_default: &[bool]) -> Option<Initial> {
    let ty = field.ty.as_ref().filter(|_| !field.deferred)?;
    let Some(literal) = field.notes.default_value() else {
        return (field.optional || ty.named().is_none_or(|id| has_default[id])).then_some(Initial::Zero);
    };
    Some(match (ty, literal) {
        (Ty::Bool, Literal::Bool(false)) => Initial::Zero,
        (Ty::Bool, _) => Initial::Expression(quote!(#literal)),
        (Ty::String, Literal::Text(text)) if text.is_empty() => Initial::Zero,
        (Ty::String, _) => Initial::Expression(quote!(#literal.to_owned())),
        (Ty::Integer | Ty::Number, Literal::Number(digits)) if digits.parse() == Ok(0.0) => Initial::Zero,
        (Ty::Integer, Literal::Number(digits)) => {
            Initial::Expression(tokens(&digits.parse::<i64>().ok()?.to_string()))
        }
        (Ty::Number, Literal::Number(digits)) => {
            Initial::Expression(tokens(&format!("{:?}", digits.parse::<f64>().ok()?)))
        }
        (Ty::Named(id), _) if items[*id].derive == Some(Place::Enum) => {
            Initial::Variant(*id, items[*id].parts.iter().position(|variant| has_value(variant, literal))?)
        }
        _ => return None,
    })
}

/// Whether the field is an enum, and its default is none of the values.
pub(super) fn is_stray(field: &Part, items: &[Item]) -> bool {
    let choice = field.ty.as_ref().and_then(Ty::named).filter(|id| items[*id].derive == Some(Place::Enum));
    let (Some(id), Some(literal)) = (choice, field.notes.default_value()) else { return false };
    !items[id].parts.iter().any(|variant| has_value(variant, literal))
}

fn has_value(variant: &Part, literal: &Literal) -> bool {
    match variant.notes.get("value") {
        Some(Argument::Literal(value)) => value == literal,
        _ => matches!(literal, Literal::Text(text) if *text == variant.name),
    }
}

impl Writer<'_, '_> {
    /// The `impl Default` of a struct that has one which cannot be derived.
    pub(super) fn written_default(&mut self, id: ItemId) -> Option<TokenStream> {
        let (items, has_default) = (&self.emitter.package.items, &self.emitter.has_default);
        let fields = &items[id].parts;
        let initials: Vec<Initial> =
            fields.iter().map(|field| initial(field, items, has_default)).collect::<Option<_>>()?;
        if !has_default[id] || initials.iter().all(|initial| matches!(initial, Initial::Zero)) {
            return None;
        }
        let values = initials.into_iter().zip(fields).map(|(initial, field)| match initial {
            Initial::Zero if field.optional => quote!(None),
            Initial::Zero => quote!(Default::default()),
            Initial::Expression(value) => value,
            Initial::Variant(id, position) => {
                tokens(&format!("{}::{}", self.item_path(id), items[id].parts[position].name))
            }
        });
        let (name, names) = (ident(&items[id].name), fields.iter().map(|field| ident(&field.name)));
        let lints = fields
            .iter()
            .any(|field| field.ty == Some(Ty::Number))
            .then(|| quote!(#[allow(clippy::approx_constant)]));
        Some(quote! {
            #lints
            impl Default for #name {
                fn default() -> Self {
                    Self { #(#names: #values),* }
                }
            }
        })
    }
}
