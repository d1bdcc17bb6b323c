//! Writes the impls. Each field costs one short call in each direction; the rest is in the runtime.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use sutler_vocabulary::Place;
use sutler_vocabulary::rules::identity;
use syn::spanned::Spanned;

use crate::parse::{Item, Level};
use crate::{assertions, describe};

pub fn item(item: &Item) -> TokenStream {
    let support = match &item.own.keys.runtime {
        Some(runtime) => quote!(#runtime::__private),
        None => quote!(::sutler::__private),
    };
    let expander = Expander { item, support };
    match item.place() {
        Place::Enum | Place::Union => expander.choice(),
        _ => expander.object(),
    }
}

struct Expander<'a> {
    item: &'a Item<'a>,
    /// The path of the runtime's hidden module.
    support: TokenStream,
}

/// The bodies of the methods of `Typed`.
struct Conversion {
    ty: TokenStream,
    from_value: TokenStream,
    into_value: TokenStream,
}

impl Conversion {
    /// Lets the code that uses a refused type compile, so that only the cause is reported.
    fn stub() -> Self {
        Self { ty: unreachable(), from_value: unreachable(), into_value: unreachable() }
    }
}

fn unreachable() -> TokenStream {
    quote!(::core::unreachable!())
}

impl Expander<'_> {
    fn implement(&self, name: TokenStream, body: TokenStream) -> TokenStream {
        let (support, ident) = (&self.support, self.item.own.ident);
        let (parameters, arguments, clause) = self.item.generics.split_for_impl();
        let bounds = (!self.item.generics.params.is_empty()).then(|| {
            let written = clause.map(|clause| &clause.predicates);
            quote!(where Self: ::core::marker::Send + 'static, #written)
        });
        quote! {
            #[automatically_derived]
            #[allow(deprecated)]
            impl #parameters #support::#name for #ident #arguments #bounds { #body }
        }
    }

    fn typed(&self, conversion: Conversion, shape: TokenStream) -> TokenStream {
        let support = &self.support;
        let Conversion { ty, from_value, into_value } = conversion;
        let methods = quote! {
            fn ty() -> #support::Type { #ty }
            fn from_value(__value: #support::Value) -> #support::Converted<Self> { #from_value }
            fn into_value(self) -> #support::Value { #into_value }
        };
        let mut impls = self.implement(quote!(Typed), methods);
        let values = (self.item.place() == Place::Enum).then(|| {
            let values = self.item.parts.iter().filter_map(Level::value).map(|value| identity(&value));
            quote!(const VALUES: #support::shape::Values = &[#(#values),*];)
        });
        impls.extend(self.implement(quote!(Shaped), quote!(type Shape = #support::shape::#shape; #values)));
        impls
    }

    /// A closure that lists the types of the fields or variants.
    fn parts(&self) -> TokenStream {
        let parts = self.item.parts.iter().map(|part| {
            let (ty, function) = (part.ty, part.keys.code("equivalence").into_iter());
            quote!(__parts.add::<#ty>(); #(__parts.equivalence(#function);)*)
        });
        quote!(|__parts| { #(#parts)* })
    }

    fn object(&self) -> TokenStream {
        let support = &self.support;
        let (conversion, descriptor) = if self.item.is_supported {
            (self.object_conversion(), self.object_descriptor())
        } else {
            (Conversion::stub(), unreachable())
        };
        let mut impls = self.typed(conversion, quote!(Struct<Self>));
        let descriptor = quote!(fn descriptor() -> &'static #support::ObjectType { #descriptor });
        impls.extend(self.implement(quote!(Object), descriptor));
        if self.item.is_supported {
            impls.extend(assertions::defaults(self.item, support));
        }
        match self.item.place() {
            Place::Resource => impls.extend(self.owner(quote!(Resource))),
            Place::Component => impls.extend(self.owner(quote!(Component))),
            Place::Function => impls.extend(self.function()),
            _ => {}
        }
        impls
    }

    fn object_descriptor(&self) -> TokenStream {
        let (support, description, parts) = (&self.support, describe::item(self.item), self.parts());
        let assertions = assertions::item(self.item, support);
        quote! {
            static __CELL: #support::ObjectCell = #support::ObjectCell::new();
            #assertions
            #support::object(&__CELL, #description, #parts)
        }
    }

    fn object_conversion(&self) -> Conversion {
        let support = &self.support;
        let descriptor = quote!(<Self as #support::Object>::descriptor);
        let (mut reads, mut fields, mut writes) = (Vec::new(), Vec::new(), Vec::new());
        for (position, field) in self.item.parts.iter().enumerate() {
            let (name, at) = (field.ident, Span::call_site().located_at(field.ident.span()));
            let local = format_ident!("__field{}", position, span = at);
            // One statement a field: in one expression, every `Option` would need a drop flag.
            reads.push(quote_spanned!(at=> let Some(#local) = __reader.read() else { break 'read };));
            fields.push(quote!(#name: #local));
            writes.push(quote_spanned!(at=> __writer.write(self.#name);));
        }
        let attempt = if reads.is_empty() {
            quote!(if __reader.is_sound() {
                return Ok(Self {});
            })
        } else {
            quote!('read: { #(#reads)* return Ok(Self { #(#fields),* }); })
        };
        Conversion {
            ty: quote!(#support::Type::Object(#support::Link::Code(#descriptor))),
            from_value: quote! {
                use #support::prelude::*;
                let mut __reader = #support::Reader::new(#descriptor(), __value);
                #attempt
                Err(__reader.failure())
            },
            into_value: quote! {
                let mut __writer = #support::Writer::new(#descriptor());
                #(#writes)*
                __writer.finish()
            },
        }
    }

    /// The name and the outputs, which resources, components and functions all have.
    fn member(&self) -> TokenStream {
        let (support, own) = (&self.support, &self.item.own);
        let optional = |attribute| match own.keys.text(attribute) {
            Some(text) => quote!(::core::option::Option::Some(#text)),
            None => quote!(::core::option::Option::None),
        };
        let (short, token, terraform) = (&own.name, optional("token"), optional("terraform_name"));
        let outputs = self.named_type("outputs");
        quote! {
            const NAME: #support::Name = #support::Name { short: #short, token: #token, terraform: #terraform };
            type Outputs = #outputs;
        }
    }

    fn named_type(&self, attribute: &str) -> TokenStream {
        self.item.own.keys.code(attribute).cloned().unwrap_or_else(|| quote!(()))
    }

    fn owner(&self, name: TokenStream) -> TokenStream {
        let support = &self.support;
        let mut body = self.member();
        if self.item.place() == Place::Resource {
            let query = self.named_type("query");
            body.extend(quote!(type Query = #query;));
        }
        let receiver = quote!(const RECEIVER: #support::Receiver = #support::Receiver::#name(<Self as #support::#name>::NAME););
        let mut impls = self.implement(name, body);
        impls.extend(self.implement(quote!(HasMethods), receiver));
        impls
    }

    fn function(&self) -> TokenStream {
        let (support, keys) = (&self.support, &self.item.own.keys);
        let (kind, receiver) = match keys.code("method_of") {
            Some(owner) => {
                (quote!(Method), quote_spanned!(owner.span()=> (<#owner as #support::HasMethods>::RECEIVER)))
            }
            None if keys.mentions("provider_method") || keys.mentions("method_of") => {
                (quote!(Method), quote!((#support::Receiver::Provider)))
            }
            None if keys.mentions("pure") => (quote!(Pure), quote!()),
            None if keys.mentions("ephemeral") => (quote!(Ephemeral), quote!()),
            None => (quote!(Lookup), quote!()),
        };
        let member = self.member();
        let body = quote! {
            #member
            const KIND: #support::FunctionKind = #support::FunctionKind::#kind #receiver;
            type Kind = #support::kind::#kind;
        };
        self.implement(quote!(Function), body)
    }

    fn choice(&self) -> TokenStream {
        let (conversion, shape): (fn(&Self) -> Conversion, _) = match self.item.place() {
            Place::Enum => (Self::enum_conversion, quote!(Choice)),
            _ => (Self::union_conversion, quote!(Open)),
        };
        self.typed(if self.item.is_supported { conversion(self) } else { Conversion::stub() }, shape)
    }

    fn positions(&self) -> Vec<Literal> {
        (0..self.item.parts.len()).map(Literal::usize_unsuffixed).collect()
    }

    /// Reads `__value` as the variant that it belongs to, given an expression for each.
    fn select(&self, variants: impl Iterator<Item = TokenStream>) -> TokenStream {
        let support = &self.support;
        let patterns = (1..self.item.parts.len())
            .map(|next| Literal::usize_unsuffixed(next - 1))
            .map(|position| quote!(#position));
        let patterns = patterns.chain([quote!(_)]);
        quote! {
            use #support::prelude::*;
            match #support::position(<Self as #support::Typed>::ty(), &__value) {
                #(Ok(#patterns) => #variants,)*
                Err(__failure) => Err(__failure),
            }
        }
    }

    fn enum_conversion(&self) -> Conversion {
        let (support, description, positions) = (&self.support, describe::item(self.item), self.positions());
        let variants: Vec<_> = self.item.parts.iter().map(|variant| variant.ident).collect();
        Conversion {
            ty: quote! {
                static __CELL: #support::EnumCell = #support::EnumCell::new();
                #support::Type::Enum(#support::Link::Code(|| #support::enumeration(&__CELL, #description)))
            },
            from_value: self.select(variants.iter().map(|variant| quote!(Ok(Self::#variant)))),
            into_value: quote! {
                #support::enum_value(<Self as #support::Typed>::ty(), match self { #(Self::#variants => #positions,)* })
            },
        }
    }

    fn union_conversion(&self) -> Conversion {
        let (support, description, positions) = (&self.support, describe::item(self.item), self.positions());
        let variants: Vec<_> = self.item.parts.iter().map(|variant| variant.ident).collect();
        let parts = self.parts();
        let read = |variant| {
            quote!(match #support::Typed::from_value(__value) {
                Ok(__held) => Ok(Self::#variant(__held)),
                Err(__failure) => Err(__failure),
            })
        };
        Conversion {
            ty: quote! {
                static __CELL: #support::UnionCell = #support::UnionCell::new();
                #support::Type::Union(#support::Link::Code(|| #support::union(&__CELL, #description, #parts)))
            },
            from_value: self.select(variants.iter().map(read)),
            into_value: quote! {
                #support::union_value(<Self as #support::Typed>::ty(), match self {
                    #(Self::#variants(__held) => (#positions, #support::Typed::into_value(__held)),)*
                })
            },
        }
    }
}
