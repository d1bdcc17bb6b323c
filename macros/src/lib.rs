//! Derive macros for Sutler providers. Authors use them through the `sutler` crate.
//!
//! A derive runs in three stages. `parse` reads the item and, by the vocabulary's table, its
//! attributes; `validate` checks what spans several keys or fields; `expand` writes the impls. No
//! stage stops at a mistake, so that one run reports them all.

mod assertions;
mod describe;
mod errors;
mod expand;
mod forms;
mod keys;
mod parse;
mod validate;

use proc_macro::TokenStream;
use sutler_vocabulary::Place;

use crate::errors::Errors;

/// Makes a struct the inputs of a resource. Implement `Handler` for it.
///
/// `outputs` names an [`Object`](macro@Object) with what the API adds. Fields are named in lower
/// camel case, and doc comments become descriptions. `docs/reference.md` lists every key of
/// `#[resource(...)]`; `crate = path` says where `sutler` is if it goes by another name.
///
/// ```
/// /// A web site.
/// #[derive(sutler::Resource)]
/// #[resource(outputs = SiteOutputs)]
/// struct Site {
///     #[resource(replace, pattern = "^[a-z]+$")]
///     name: String,
///     #[resource(list = "set")]
///     hosts: Option<Vec<String>>,
/// }
///
/// #[derive(sutler::Object)]
/// struct SiteOutputs {
///     #[resource(stable)]
///     url: String,
/// }
/// ```
#[proc_macro_derive(Resource, attributes(resource))]
pub fn resource(input: TokenStream) -> TokenStream {
    derive(input, Place::Resource)
}

/// Makes a struct the inputs of a Pulumi component. Implement `Construct` for it.
///
/// A field that may be unknown or secret is an `Output`.
///
/// ```
/// #[derive(sutler::Component)]
/// #[resource(outputs = BlogOutputs)]
/// struct Blog {
///     domain: sutler::Output<String>,
/// }
///
/// #[derive(sutler::Object)]
/// struct BlogOutputs {
///     url: sutler::Output<String>,
/// }
/// ```
#[proc_macro_derive(Component, attributes(resource))]
pub fn component(input: TokenStream) -> TokenStream {
    derive(input, Place::Component)
}

/// Makes a struct the arguments of a function, named as the struct in lower camel case.
///
/// Implement `Lookup` for it; or `Pure`, `Ephemeral` or `Method` if it is marked `pure`,
/// `ephemeral`, or `method_of` or `provider_method`.
///
/// ```
/// #[derive(sutler::Function)]
/// #[resource(pure, outputs = String)]
/// struct Slugify {
///     title: String,
/// }
/// ```
#[proc_macro_derive(Function, attributes(resource))]
pub fn function(input: TokenStream) -> TokenStream {
    derive(input, Place::Function)
}

/// Makes a struct usable as a field, as outputs, or as a provider's settings.
///
/// ```
/// #[derive(sutler::Object)]
/// #[resource(exactly_one_of(path, prefix))]
/// struct Route {
///     path: Option<String>,
///     prefix: Option<String>,
///     #[resource(default = 100, maximum = 1000)]
///     weight: u32,
/// }
/// ```
#[proc_macro_derive(Object, attributes(resource))]
pub fn object(input: TokenStream) -> TokenStream {
    derive(input, Place::Object)
}

/// Makes an enum without fields usable as a field. Its values are all strings, all numbers or all
/// booleans, and default to the variants' names.
///
/// ```
/// #[derive(sutler::Enum)]
/// enum Redirect {
///     #[resource(value = 301)]
///     Permanent,
///     #[resource(value = 302)]
///     Temporary,
/// }
/// ```
#[proc_macro_derive(Enum, attributes(resource))]
pub fn enumeration(input: TokenStream) -> TokenStream {
    derive(input, Place::Enum)
}

/// Makes an enum whose variants each hold one type usable as a field.
///
/// A value takes the first variant that it fits, unless `discriminator` and `tags` choose one.
///
/// ```
/// #[derive(sutler::Union)]
/// enum Port {
///     Number(u16),
///     Name(String),
/// }
/// ```
#[proc_macro_derive(Union, attributes(resource))]
pub fn union(input: TokenStream) -> TokenStream {
    derive(input, Place::Union)
}

fn derive(input: TokenStream, place: Place) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = Errors::default();
    let item = parse::item(&input, place, &mut errors);
    validate::item(&item, &mut errors);
    let mut output = errors.into_tokens();
    output.extend(expand::item(&item));
    output.into()
}
