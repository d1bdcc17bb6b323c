//! The members of a package, and the structs of its resources and components.

use std::collections::HashMap;

use sutler_vocabulary::Place;
use sutler_vocabulary::layout::short_name;

use super::keys::{Level, Patch, document, note_patch};
use super::objects::{Echo, type_use_of};
use super::{Lowering, OWN, is_overlay};
use crate::json::Node;
use crate::model::{Argument, ItemId, Member, MemberKind, Notes, Ty};
use crate::names;

/// The keys of a resource that its structs and methods say.
pub(super) const RESOURCE: [&str; 8] = [
    "type",
    "properties",
    "required",
    "inputProperties",
    "requiredInputs",
    "isComponent",
    "methods",
    "listInputs",
];

/// A member that has its Rust name, and may or may not be generated.
pub(super) struct Candidate<'a> {
    pub token: &'a str,
    pub spec: &'a Node<'a>,
    pub id: ItemId,
    pub kind: MemberKind,
    pub method: Option<Method<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Method<'a> {
    pub name: &'a str,
    /// The position of the candidate that has it; none for the provider.
    pub owner: Option<usize>,
}

impl<'a> Lowering<'a, '_> {
    /// Names every member, so that names do not depend on which are selected.
    pub(super) fn candidates(&mut self) -> Vec<Candidate<'a>> {
        let (mut candidates, mut methods) = (Vec::new(), HashMap::new());
        self.find_methods(self.root().get("provider"), None, &mut methods);
        for (token, spec) in self.section(OWN, "resources") {
            self.find_methods(spec, Some(candidates.len()), &mut methods);
            let name = short_name(token);
            let id = self.declare(self.module_of(OWN, token), &names::module(name), name, "Resource");
            let kind =
                if spec.get("isComponent").is_true() { MemberKind::Component } else { MemberKind::Resource };
            candidates.push(Candidate { token, spec, id, kind, method: None });
        }
        for (token, spec) in self.section(OWN, "functions") {
            let (method, name) = (methods.get(token).copied(), short_name(token));
            let (id, kind) = match method {
                Some(Method { name, owner: Some(owner) }) => {
                    (self.declare_beside(candidates[owner].id, name), MemberKind::Method)
                }
                Some(Method { name, owner: None }) => (
                    self.declare(Vec::new(), "config", &format!("provider {name}"), "Method"),
                    MemberKind::Method,
                ),
                None => (
                    self.declare(self.module_of(OWN, token), &names::module(name), name, "Function"),
                    function_kind(spec),
                ),
            };
            candidates.push(Candidate { token, spec, id, kind, method });
        }
        candidates
    }

    fn find_methods(
        &mut self,
        spec: &'a Node<'a>,
        owner: Option<usize>,
        methods: &mut HashMap<&'a str, Method<'a>>,
    ) {
        let functions = self.root().get("functions");
        self.expect_object(spec.get("methods"));
        for (name, node) in spec.get("methods").entries() {
            let Some(token) = self.expect_text(node) else { continue };
            if !functions.has(token) {
                let problem = self.report.error(node.raw, format!("`functions` has no `{token}`"));
                problem.suggest(token, functions.entries().map(|(token, _)| token));
            } else if methods.insert(token, Method { name, owner }).is_some() {
                self.report
                    .error(node.raw, format!("`{token}` is already a method"))
                    .hint("a function has one receiver");
            }
        }
    }

    /// The methods of a resource or the provider that only SDKs implement.
    pub(super) fn overlay_methods(&self, spec: &Node) -> Patch {
        let is_overlaid = |token: &Node| {
            token.as_str().is_some_and(|token| is_overlay(self.root().get("functions").get(token)))
        };
        let methods = spec.get("methods").entries().filter(|(_, token)| is_overlaid(token));
        let methods: Patch = methods.map(|(name, token)| (name.to_owned(), token.to_value())).collect();
        (!methods.is_empty()).then(|| ("methods".to_owned(), methods.into())).into_iter().collect()
    }

    pub(super) fn member(&mut self, candidate: &Candidate<'a>, all: &[Candidate<'a>]) -> Member {
        let &Candidate { id, kind, .. } = candidate;
        let (module, wanted) = (self.items[id].module.clone(), format!("{} handler", self.items[id].name));
        let handler = self.name_in(&module, &wanted, "Trait");
        let (outputs, query) = match kind {
            MemberKind::Resource | MemberKind::Component => self.resource(candidate),
            _ => (self.function(candidate, all), None),
        };
        Member { token: candidate.token.to_owned(), kind, inputs: id, outputs, query, handler }
    }

    fn resource(
        &mut self,
        &Candidate { token, spec, id, kind, .. }: &Candidate<'a>,
    ) -> (Option<Ty>, Option<ItemId>) {
        let is_component = kind == MemberKind::Component;
        let place = if is_component { Place::Component } else { Place::Resource };
        let (mut notes, mut patch) = self.keys(Level::of_item(place, spec, id), &RESOURCE);
        patch.extend(self.overlay_methods(spec));
        let mut inputs = self.properties(spec.get("inputProperties"), spec.get("requiredInputs"));
        let mut outputs = self.properties(spec.get("properties"), spec.get("required"));
        let mut echoes = HashMap::new();
        outputs.retain(|output| {
            let input = spec.get("inputProperties").get(output.name);
            let is_echo = !input.is_absent() && type_use_of(input) == type_use_of(output.spec);
            echoes.extend(
                is_echo.then_some((
                    output.name,
                    Echo::As { spec: output.spec, is_required: output.is_required },
                )),
            );
            !is_echo
        });
        for input in &mut inputs {
            input.echo = echoes.remove(input.name).unwrap_or(Echo::Never);
        }
        self.fields(id, OWN, inputs, is_component);
        let outputs = (!outputs.is_empty()).then(|| {
            let (outputs_id, mut own) = (self.declare_beside(id, "outputs"), Notes::default());
            own.docs.push(format!("The outputs of [`{}`], apart from its inputs.", self.items[id].name));
            self.define(outputs_id, Place::Object, own);
            self.fields(outputs_id, OWN, outputs, is_component);
            notes.attributes.insert(0, ("outputs", Argument::Type(Ty::Named(outputs_id))));
            Ty::Named(outputs_id)
        });
        let listing = spec.get("listInputs");
        let query = (self.expect_object(listing) && !is_component).then(|| {
            let query = self.inline_object(id, "query", listing, "The arguments of a listing of");
            notes.add("query", Argument::Type(Ty::Named(query)));
            query
        });
        note_patch(&mut notes, "schema", patch);
        self.define(id, place, notes);
        self.note_token(id, token, &self.default_token(&self.items[id].name));
        (outputs, query)
    }

    /// A struct for an object that a member writes in place.
    pub(super) fn inline_object(
        &mut self,
        owner: ItemId,
        suffix: &str,
        spec: &'a Node<'a>,
        role: &str,
    ) -> ItemId {
        let id = self.declare_beside(owner, suffix);
        self.object_type(id, OWN, spec);
        let text = format!("{role} [`{}`].", self.items[owner].name);
        document(&mut self.items[id].notes, text);
        id
    }
}

fn function_kind(spec: &Node) -> MemberKind {
    match spec.additions() {
        additions if additions.get("pure").is_true() => MemberKind::Pure,
        additions if additions.get("ephemeral").is_true() => MemberKind::Ephemeral,
        _ => MemberKind::Lookup,
    }
}
