//! Has the compiler check what only it knows: whether keys suit their fields' types.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use sutler_vocabulary::Form;
use sutler_vocabulary::rules::{Need, identity};

use crate::forms::rust_name;
use crate::parse::{Item, Level};

/// A statement that never runs and compiles only if the keys suit; nothing if none asks anything.
pub fn item(item: &Item, support: &TokenStream) -> TokenStream {
    let mut checks = Checks { support, statements: Vec::new() };
    for field in item.parts.iter().filter(|field| !field.keys.settings.is_empty()) {
        checks.field(field, item);
    }
    // A field that is always set would leave its group no choice.
    let groups = item.own.keys.settings.iter().filter(|setting| setting.key.form == Form::Groups);
    for named in groups.flat_map(|group| &group.argument.fields) {
        if let Some(field) = item.part(&rust_name(named)) {
            checks.need(field, Need::Optional, named.span());
        }
    }
    let statements = checks.statements;
    if statements.is_empty() { TokenStream::new() } else { quote!(let _ = || { #(#statements)* };) }
}

/// A constant for each default, which draws a warning if the field is an enum without that value.
pub fn defaults(item: &Item, support: &TokenStream) -> TokenStream {
    let check = |field: &Level| {
        let default = field.keys.get("constant").or_else(|| field.keys.get("default"))?;
        let (at, literal) = (default.name.span(), identity(&default.argument.json));
        let (allowances, ty) = (&item.allowances, relocate(field.ty.to_token_stream(), at));
        // The compiler says nothing of a deprecation unless the tokens are the author's own.
        let verdict = quote_spanned!(at=> __EnumDefault::<__IS_ALLOWED>::check());
        Some(quote! {
            #(#allowances)*
            const _: () = {
                use #support::shape::EnumDefault as __EnumDefault;
                #[allow(deprecated)]
                const __IS_ALLOWED: ::core::primitive::bool = #support::shape::allows::<#ty>(#literal);
                #verdict
            };
        })
    };
    item.parts.iter().filter_map(check).collect()
}

struct Checks<'a> {
    support: &'a TokenStream,
    statements: Vec<TokenStream>,
}

impl Checks<'_> {
    fn field(&mut self, field: &Level, item: &Item) {
        for (key, need) in field.keys.for_rules().needs() {
            let Some(setting) = field.keys.get(key.attribute) else { continue };
            match need {
                Need::Entries => self.entries(field, &setting.name, &setting.argument.fields),
                // A malformed key that would have made the list shareable has its own error.
                Need::Shareable if ["list", "key", "members"].iter().any(|key| field.keys.mentions(key)) => {}
                need => self.need(field, need, setting.name.span()),
            }
        }
        if let Some((list, named)) =
            field.keys.get("entry_of").and_then(|setting| setting.argument.fields.split_first())
            && let Some(sibling) = item.part(&rust_name(list))
        {
            self.entries(sibling, list, named);
        }
    }

    fn need(&mut self, field: &Level, need: Need, at: Span) {
        let function = Ident::new(&format!("{need:?}").to_lowercase(), Span::call_site());
        let (support, ty) = (self.support, relocate(field.ty.to_token_stream(), at));
        self.statements.push(quote!(#support::shape::#function::<#ty>();));
    }

    fn entries(&mut self, list: &Level, key: &Ident, named: &[Ident]) {
        let (support, ty) = (self.support, relocate(list.ty.to_token_stream(), key.span()));
        let uses = named.iter().map(|name| {
            let (field, at) = (raw(name), Span::call_site().located_at(name.span()));
            let access = quote_spanned!(at=> &__entry.#field);
            if key == "members" {
                quote!(#support::shape::members(#access);)
            } else {
                quote!(let _ = #access;)
            }
        });
        self.statements.push(quote!(let __entry = #support::shape::entries::<#ty, _>(); #(#uses)*));
    }
}

/// Lets a key name the field `r#type` as `type`.
fn raw(name: &Ident) -> Ident {
    let text = rust_name(name);
    match text.as_str() {
        "_" | "crate" | "self" | "Self" | "super" => name.clone(),
        _ => Ident::new_raw(&text, name.span()),
    }
}

/// The compiler blames the type for an unmet bound, so the type is moved to where the key is.
fn relocate(tokens: TokenStream, at: Span) -> TokenStream {
    let moved = tokens.into_iter().map(|token| {
        let span = token.span().located_at(at);
        let mut token = match token {
            TokenTree::Group(group) => Group::new(group.delimiter(), relocate(group.stream(), at)).into(),
            other => other,
        };
        token.set_span(span);
        token
    });
    moved.collect()
}
