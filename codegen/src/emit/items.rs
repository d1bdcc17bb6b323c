//! Structs and enums.

use proc_macro2::TokenStream;
use quote::quote;
use sutler_vocabulary::Place;

use super::attributes::docs;
use super::defaults::is_stray;
use super::{Mount, Writer};
use crate::model::{Item, ItemId, Part, Ty};
use crate::names::ident;

/// Clippy calls a type complex from about this many nested collections on.
const MANY_COLLECTIONS: usize = 3;

impl Writer<'_, '_> {
    pub(super) fn item(&mut self, id: ItemId) {
        let item = &self.emitter.package.items[id];
        let Some(place) = item.derive else { return };
        let (name, derive) = (ident(&item.name), ident(&format!("{place:?}")));
        let written_default = self.written_default(id);
        let (standard, keyword) = match place {
            Place::Enum => (quote!(Clone, Copy, Debug, PartialEq, Eq, Hash), quote!(enum)),
            Place::Union => (quote!(Clone, Debug, PartialEq), quote!(enum)),
            _ if self.emitter.has_default[id] && written_default.is_none() => {
                (quote!(Clone, Debug, Default, PartialEq), quote!(struct))
            }
            _ => (quote!(Clone, Debug, PartialEq), quote!(struct)),
        };
        let (docs, attributes, lints) =
            (docs(&item.notes.docs), self.attributes(&item.notes), self.allowed_lints(item));
        let parts: Vec<TokenStream> = item.parts.iter().map(|part| self.part(id, part)).collect();
        self.write(quote! {
            #docs
            #[derive(#standard, sutler::#derive)]
            #attributes
            #lints
            pub #keyword #name { #(#parts),* }
        });
        if let Some(written) = written_default {
            self.write(written);
        }
    }

    /// The lints that only a change to the schema could satisfy.
    fn allowed_lints(&self, item: &Item) -> Option<TokenStream> {
        let is_undocumented =
            item.notes.docs.is_empty() || item.parts.iter().any(|part| part.notes.docs.is_empty());
        let is_union = item.derive == Some(Place::Union);
        // Clippy spares the names of what a crate exports.
        let may_be_private =
            self.emitter.mount == Mount::Included && (is_union || item.derive == Some(Place::Enum));
        let is_complex = item
            .parts
            .iter()
            .any(|part| part.ty.as_ref().is_some_and(|ty| collections(ty) >= MANY_COLLECTIONS));
        let has_stray_default = item.parts.iter().any(|part| is_stray(part, &self.emitter.package.items));
        let lints = [
            is_undocumented.then(|| quote!(missing_docs)),
            is_union.then(|| quote!(clippy::large_enum_variant)),
            may_be_private.then(|| quote!(clippy::enum_variant_names, clippy::upper_case_acronyms)),
            // The derive warns through this lint, and the generator has already said it.
            has_stray_default.then(|| quote!(deprecated)),
            is_complex.then(|| quote!(clippy::type_complexity)),
        ];
        let lints: Vec<TokenStream> = lints.into_iter().flatten().collect();
        (!lints.is_empty()).then(|| quote!(#[allow(#(#lints),*)]))
    }

    fn part(&mut self, owner: ItemId, part: &Part) -> TokenStream {
        let (docs, attributes, name) =
            (docs(&part.notes.docs), self.attributes(&part.notes), ident(&part.name));
        let Some(inner) = &part.ty else { return quote!(#docs #attributes #name) };
        let cycles = &self.emitter.cycles;
        let mut ty = self.ty(inner);
        if inner.named().is_some_and(|id| cycles[id] == cycles[owner]) {
            ty = quote!(Box<#ty>);
        }
        if part.optional {
            ty = quote!(Option<#ty>);
        }
        if part.deferred {
            ty = quote!(sutler::Output<#ty>);
        }
        if self.emitter.package.items[owner].derive == Some(Place::Union) {
            quote!(#docs #attributes #name(#ty))
        } else {
            quote!(#docs #attributes pub #name: #ty)
        }
    }
}

fn collections(ty: &Ty) -> usize {
    match ty {
        Ty::List(item) | Ty::Map(item) => 1 + collections(item),
        _ => 0,
    }
}
