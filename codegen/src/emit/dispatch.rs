//! The functions that put a provider together.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::attributes::{docs, raw_string};
use super::tree::{EQUIVALENCES, METADATA};
use super::{Writer, tokens};
use crate::graph;
use crate::model::{ItemId, Module, Ty};
use crate::names::ident;

/// The most calls in one expression, which compilers and formatters walk by recursion.
const MAX_CHAIN: usize = 50;

impl Writer<'_, '_> {
    pub(super) fn dispatch(&mut self) {
        let package = self.emitter.package;
        let newtype_docs =
            docs(["Presents an implementation of this package's handler traits to the runtime."]);
        self.write(quote!(#newtype_docs pub struct Dispatch<H>(pub H);));

        let config = self.ty(&Ty::Named(package.config));
        let signature = quote!(<H, F>(connect: impl Fn(#config) -> F + Send + Sync + 'static) -> sutler::Provider<Dispatch<H>>);
        let mut bounds =
            quote!(F: Future<Output = sutler::Result<H>> + Send + 'static, H: Send + Sync + 'static,);
        let mut install = TokenStream::new();
        if !package.equivalences.is_empty() {
            let equivalences = tokens(&self.path_to(&Module::new(), EQUIVALENCES, "Equivalences"));
            let file = ident(&self.emitter.tree.root_file(EQUIVALENCES));
            bounds.extend(quote!(H: #equivalences,));
            for (position, function) in package.equivalences.iter().enumerate() {
                let (position, function) = (syn::Index::from(position), ident(function));
                install.extend(
                    quote!(super::#file::canonical::HOOKS[#position].set(<H as #equivalences>::#function);),
                );
            }
        }
        self.provider(&signature, &bounds);

        let (name, version, metadata) =
            (&package.name, &package.version, ident(&self.emitter.tree.root_file(METADATA)));
        let docs = docs([
            "A provider without members. Add those that `H` implements, as in `.resource::<R>()`.",
            "",
            "`connect` turns the settings into the handler. It runs when a handler is first needed.",
        ]);
        self.write(quote! {
            #docs
            pub fn package #signature where #bounds {
                #install
                let connect = move |config| {
                    let connecting = connect(config);
                    async move { connecting.await.map(Dispatch) }
                };
                sutler::Provider::new(#name, #version, connect).schema_patch(super::#metadata::PATCH)
            }
        });
    }

    fn provider(&mut self, signature: &TokenStream, bounds: &TokenStream) {
        let package = self.emitter.package;
        let (mut handlers, mut calls) = (Vec::new(), Vec::new());
        for member in &package.members {
            let item = &package.items[member.inputs];
            handlers.push(tokens(&self.path_to(&item.module, &item.file, &member.handler)));
            let (register, ty) = (ident(member.kind.runtime_names().1), self.ty(&Ty::Named(member.inputs)));
            calls.push(quote!(.#register::<#ty>()));
        }
        for id in self.unreached() {
            let ty = self.ty(&Ty::Named(id));
            calls.push(quote!(.include::<#ty>()));
        }
        let (mut statements, mut value) = (TokenStream::new(), quote!(package(connect)));
        for (position, chain) in calls.chunks(MAX_CHAIN).enumerate() {
            if position > 0 {
                statements.extend(quote!(let provider = #value;));
                value = quote!(provider);
            }
            value.extend(chain.iter().cloned());
        }
        let docs = docs(["The provider, with every member of the package. See [`package()`] for `connect`."]);
        self.write(quote! {
            #docs
            pub fn provider #signature where #bounds #(H: #handlers,)* { #statements #value }
        });
    }

    /// The declared types that must be named for the served schema to have them all.
    fn unreached(&self) -> Vec<ItemId> {
        let package = self.emitter.package;
        let (edges, mut seen) = (graph::mentioned(&package.items), HashSet::new());
        for member in &package.members {
            let outputs = member.outputs.as_ref().and_then(|ty| ty.innermost().named());
            for root in [Some(member.inputs), outputs].into_iter().flatten() {
                graph::reach(&edges, root, &mut seen).for_each(drop);
            }
        }
        let mut declared = graph::leaves_first(&edges);
        declared.reverse();
        declared.retain(|&id| package.items[id].declared && package.items[id].derive.is_some());
        declared.retain(|&id| graph::reach(&edges, id, &mut seen).count() > 0);
        declared.sort_unstable();
        declared
    }

    pub(super) fn equivalences(&mut self) {
        let names = &self.emitter.package.equivalences;
        let functions: Vec<_> = names.iter().map(|name| ident(name)).collect();
        let positions: Vec<_> = (0..names.len()).map(syn::Index::from).collect();
        let count = syn::Index::from(names.len());
        let trait_docs = docs(["The equivalences that the schema leaves to the provider's author."]);
        let method_docs = docs([
            "The form that all spellings of `text` share, given the inputs of the resource that holds it.",
        ]);
        self.write(quote! {
            #trait_docs
            pub trait Equivalences {
                #(#method_docs fn #functions(text: &str, inputs: &sutler::Value) -> String;)*
            }
        });
        let docs = docs(["The functions that fields name, each of which calls the author's."]);
        self.write(quote! {
            #docs
            pub(super) mod canonical {
                use sutler::__private::EquivalenceHook;

                pub static HOOKS: [EquivalenceHook; #count] = [const { EquivalenceHook::new() }; #count];

                #(pub fn #functions(text: &str, inputs: &sutler::Value) -> String { HOOKS[#positions].call(text, inputs) })*
            }
        });
    }

    pub(super) fn metadata(&mut self) {
        let patch = raw_string(&format!("{:#}", self.emitter.package.patch));
        self.body +=
            "\n/// What the schema says beyond its types and members, as a patch on the served one.\n";
        self.body += &format!("pub(super) const PATCH: &str = {patch};\n");
    }
}
