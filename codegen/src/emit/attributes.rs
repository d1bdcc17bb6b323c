//! Doc comments and `#[resource(...)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::tree::EQUIVALENCES;
use super::{Writer, tokens};
use crate::model::{Argument, Literal, Notes};
use crate::names::ident;

/// A raw string is no easier to read with more marks than this.
const MAX_HASHES: usize = 4;

pub(super) fn docs<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> TokenStream {
    let lines = lines.into_iter().map(|line| format!(" {}", line.as_ref()));
    quote!(#(#[doc = #lines])*)
}

/// A string literal, raw if the text is plain enough.
pub(super) fn raw_string(text: &str) -> TokenStream {
    let is_plain =
        text.chars().all(|c| matches!(c, ' '..='~' | '\n') || (!c.is_ascii() && c.escape_debug().len() == 1));
    let hashes =
        (1..=MAX_HASHES).map(|count| "#".repeat(count)).find(|hashes| !text.contains(&format!("\"{hashes}")));
    match hashes {
        Some(hashes) if is_plain => tokens(&format!("r{hashes}\"{text}\"{hashes}")),
        _ => text.to_token_stream(),
    }
}

fn fields(names: &[String]) -> TokenStream {
    let names = names.iter().map(|name| ident(name));
    quote!((#(#names),*))
}

impl ToTokens for Literal {
    fn to_tokens(&self, stream: &mut TokenStream) {
        match self {
            Self::Bool(value) => value.to_tokens(stream),
            Self::Number(digits) => stream.extend(tokens(digits)),
            Self::Text(text) => text.to_tokens(stream),
        }
    }
}

impl Writer<'_, '_> {
    pub(super) fn attributes(&mut self, notes: &Notes) -> TokenStream {
        let attributes: Vec<_> =
            notes.attributes.iter().map(|(name, argument)| self.attribute(name, argument)).collect();
        if attributes.is_empty() { TokenStream::new() } else { quote!(#[resource(#(#attributes),*)]) }
    }

    fn attribute(&mut self, name: &str, argument: &Argument) -> TokenStream {
        let name = ident(name);
        let value = match argument {
            Argument::Flag => return quote!(#name),
            Argument::Texts(texts) => return quote!(#name(#(#texts),*)),
            Argument::Fields(names) => {
                let names = fields(names);
                return quote!(#name #names);
            }
            Argument::Groups(groups) => {
                let groups = groups.iter().map(|names| fields(names));
                return quote!(#name(#(#groups),*));
            }
            Argument::FieldPath(list, field) => {
                let (list, field) = (ident(list), ident(field));
                return quote!(#name(#list.#field));
            }
            Argument::Literal(literal) => literal.to_token_stream(),
            Argument::Type(ty) => self.ty(ty),
            Argument::Json(json) => raw_string(&json.to_string()),
            Argument::Equivalence(function) => tokens(&format!(
                "{}{}::canonical::{}",
                self.root(),
                self.emitter.tree.root_file(EQUIVALENCES),
                ident(function)
            )),
        };
        quote!(#name = #value)
    }
}
