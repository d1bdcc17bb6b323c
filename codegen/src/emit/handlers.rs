//! One trait for each member, with the methods of the runtime's generic trait.

use proc_macro2::TokenStream;
use quote::quote;

use super::Writer;
use super::attributes::docs;
use super::tree::DISPATCH;
use crate::model::{Member, MemberKind, Module, Ty};
use crate::names::ident;

impl MemberKind {
    /// The runtime's trait, and the method of `Provider` that registers such a member.
    pub(super) fn runtime_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Resource => ("Handler", "resource"),
            Self::Component => ("Construct", "component"),
            Self::Lookup => ("Lookup", "lookup"),
            Self::Pure => ("Pure", "pure"),
            Self::Ephemeral => ("Ephemeral", "ephemeral"),
            Self::Method => ("Method", "method"),
        }
    }
}

impl<'p> Writer<'_, 'p> {
    pub(super) fn handler(&mut self, member: &'p Member) {
        let name = &self.emitter.package.items[member.inputs].name;
        let (inputs, handler, (runtime, _)) =
            (ident(name), ident(&member.handler), member.kind.runtime_names());
        let outputs = member.outputs.as_ref().map_or_else(|| quote!(()), |ty| self.ty(ty));
        let methods = match member.kind {
            MemberKind::Resource => resource(
                &quote!(#inputs),
                &member.query.map_or_else(|| quote!(()), |id| self.ty(&Ty::Named(id))),
            ),
            kind => function(kind, &quote!(#inputs), &outputs),
        };
        let docs = docs([
            format!("What implements [`{name}`]."),
            String::new(),
            format!(
                "[`sutler::{runtime}`] says more of each method. Write those that return a future as `async fn`."
            ),
        ]);
        self.write(quote! {
            #docs
            pub trait #handler: Send + Sync + 'static { #methods }
        });
        // The macro takes the newtype by its bare name.
        let dispatch = self.path_to(&Module::new(), DISPATCH, "Dispatch");
        self.imports.extend((!self.module.is_empty()).then_some(dispatch));
        self.body += &format!("\nsutler::bridge!(Dispatch: {runtime}<{name}> = {handler});\n");
    }
}

fn future(output: TokenStream) -> TokenStream {
    quote!(impl Future<Output = sutler::Result<#output>> + Send)
}

fn resource(inputs: &TokenStream, query: &TokenStream) -> TokenStream {
    let (state, receiver) = (quote!(sutler::State<#inputs>), quote!(&self, cx: &sutler::Context));
    let [one, any, all, nothing] =
        [state.clone(), quote!(Option<#state>), quote!(Vec<#state>), quote!(())].map(future);
    let methods = [
        ("Creates the resource.", quote!(create(#receiver, inputs: #inputs) -> #one;)),
        (
            "Reads it; `None` if it is gone. `prior` is absent in an import.",
            quote!(read(#receiver, id: &str, prior: Option<#state>) -> #any;),
        ),
        (
            "Changes it in place. Without this method, any change replaces it.",
            quote!(update(#receiver, prior: #state, inputs: #inputs) -> #one { let _ = (cx, prior, inputs); sutler::absent() }),
        ),
        (
            "Deletes it. One that is already gone is a success.",
            quote!(delete(#receiver, state: #state) -> #nothing;),
        ),
        (
            "Checks what the schema's validators cannot.",
            quote!(validate(inputs: &#inputs) -> Vec<sutler::Failure> { let _ = inputs; Vec::new() }),
        ),
        (
            "Adjusts the changes that the runtime found.",
            quote!(diff(prior: &#state, inputs: &#inputs, diff: &mut sutler::Diff) { let _ = (prior, inputs, diff); }),
        ),
        (
            "Checks a planned create or update. It must change nothing.",
            quote!(plan(#receiver, prior: Option<#state>, inputs: #inputs) -> #nothing { let _ = (cx, prior, inputs); sutler::absent() }),
        ),
        (
            "Lists those that exist, for import.",
            quote!(list(#receiver, query: #query) -> #all { let _ = (cx, query); sutler::absent() }),
        ),
        (
            "Converts state of an older version or of another type.",
            quote!(upgrade(stored: &sutler::Stored) -> sutler::Result<Option<#state>> { let _ = stored; Ok(None) }),
        ),
    ];
    documented(methods.into())
}

fn function(kind: MemberKind, args: &TokenStream, outputs: &TokenStream) -> TokenStream {
    let (receiver, result) = (quote!(&self, cx: &sutler::Context), future(outputs.clone()));
    documented(match kind {
        MemberKind::Component => {
            vec![(
                "Registers the children and returns the outputs.",
                quote!(construct(scope: &sutler::Scope, inputs: #args) -> #result;),
            )]
        }
        MemberKind::Pure => vec![(
            "Computes the result. Runs unconfigured.",
            quote!(evaluate(args: #args) -> sutler::Result<#outputs>;),
        )],
        MemberKind::Method => {
            vec![("Calls it.", quote!(call(#receiver, target: sutler::Target, args: #args) -> #result;))]
        }
        MemberKind::Ephemeral => {
            let [lease, delay, nothing] =
                [quote!(sutler::Lease<#outputs>), quote!(Option<std::time::Duration>), quote!(())]
                    .map(future);
            vec![
                ("Issues the secret.", quote!(open(#receiver, args: #args) -> #lease;)),
                (
                    "Extends a lease, and says when to do so again.",
                    quote!(renew(#receiver, handle: &str) -> #delay { let _ = (cx, handle); async { Ok(None) } }),
                ),
                (
                    "Revokes a lease.",
                    quote!(close(#receiver, handle: &str) -> #nothing { let _ = (cx, handle); async { Ok(()) } }),
                ),
            ]
        }
        MemberKind::Lookup | MemberKind::Resource => {
            vec![("Looks it up.", quote!(lookup(#receiver, args: #args) -> #result;))]
        }
    })
}

fn documented(methods: Vec<(&str, TokenStream)>) -> TokenStream {
    let methods = methods.into_iter().map(|(text, method)| {
        let docs = docs([text]);
        quote!(#docs fn #method)
    });
    methods.collect()
}
