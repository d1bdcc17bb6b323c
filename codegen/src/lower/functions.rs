//! Functions and methods: their arguments and results.

use std::collections::HashMap;

use heck::ToLowerCamelCase;
use serde_json::{Value, json};
use sutler_vocabulary::Place;
use sutler_vocabulary::layout::{RECEIVER, TYPE_USE};

use super::keys::{Level, note_patch, set};
use super::members::{Candidate, Method};
use super::objects::{OBJECT, type_use_of};
use super::uses::Site;
use super::{Lowering, OWN};
use crate::json::{ABSENT, Node};
use crate::model::{Argument, ItemId, Ty};

impl<'a> Lowering<'a, '_> {
    pub(super) fn function(
        &mut self,
        &Candidate { token, spec, id, method, .. }: &Candidate<'a>,
        all: &[Candidate<'a>],
    ) -> Option<Ty> {
        let (mut notes, patch) = self.keys(Level::of_item(Place::Function, spec, id), &["inputs", "outputs"]);
        let mut patch = Value::Object(patch);
        self.arguments(id, spec, method.is_some(), &mut patch);
        let outputs = self.result(id, spec.get("outputs"), &mut patch);
        notes.attributes.splice(0..0, outputs.iter().map(|ty| ("outputs", Argument::Type(ty.clone()))));
        let default_token = match method {
            None => self.default_token(&self.items[id].name.to_lower_camel_case()),
            Some(Method { name, owner }) => {
                if notes.has("ephemeral") {
                    self.report.error(
                        spec.additions().get("ephemeral").key,
                        "a method cannot be an ephemeral resource",
                    );
                }
                let (receiver, prefix) = match owner.map(|owner| &all[owner]) {
                    Some(owner) => {
                        (("method_of", Argument::Type(Ty::Named(owner.id))), owner.token.to_owned())
                    }
                    None => (
                        ("provider_method", Argument::Flag),
                        format!("pulumi:providers:{}", self.documents[OWN].name),
                    ),
                };
                notes.attributes.splice(0..0, [receiver, ("rename", Argument::text(name))]);
                format!("{prefix}/{name}")
            }
        };
        if let Value::Object(patch) = patch {
            note_patch(&mut notes, "schema", patch);
        }
        self.define(id, Place::Function, notes);
        self.note_token(id, token, &default_token);
        outputs
    }

    fn arguments(&mut self, id: ItemId, function: &'a Node<'a>, is_method: bool, patch: &mut Value) {
        let inputs = function.get("inputs");
        let mut arguments = self.properties(inputs.get("properties"), inputs.get("required"));
        if self.expect_object(inputs) && arguments.is_empty() {
            // SDKs tell an empty list of arguments from none.
            set(patch, &["inputs"], json!({ "type": "object", "properties": {} }));
        }
        if !inputs.additions().is_absent() {
            self.report
                .error(inputs.additions().key, "`language.sutler` has no effect here")
                .hint("put it on the function");
        }
        for (key, node) in inputs.entries().filter(|(key, _)| !OBJECT.contains(key)) {
            set(patch, &["inputs", key], node.to_value());
        }
        if is_method {
            arguments.retain(|argument| argument.name != RECEIVER);
            for (key, node) in
                inputs.get("properties").get(RECEIVER).entries().filter(|(key, _)| !TYPE_USE.contains(key))
            {
                set(patch, &["inputs", "properties", RECEIVER, key], node.to_value());
            }
        }
        // Terraform passes a provider function's arguments by position.
        let is_pure = function.additions().get("pure").is_true();
        let order = [function.additions().get("parameterOrder"), function.get("multiArgumentInputs")]
            .into_iter()
            .chain(is_pure.then(|| inputs.get("required")))
            .find(|order| !order.is_absent())
            .unwrap_or(&ABSENT);
        let positions: HashMap<_, _> = order.items().iter().map(Node::as_str).zip(0..).collect();
        arguments.sort_by_key(|argument| positions.get(&Some(argument.name)).copied().unwrap_or(usize::MAX));
        self.fields(id, OWN, arguments, false);
    }

    fn result(&mut self, id: ItemId, outputs: &'a Node<'a>, patch: &mut Value) -> Option<Ty> {
        if !self.expect_object(outputs) {
            return None;
        }
        if outputs.has("properties") {
            return Some(Ty::Named(self.inline_object(id, "result", outputs, "The result of")));
        }
        let mut site = Site { document: OWN, owner: id, property: "result", is_exact: true };
        let ty = (!type_use_of(outputs).is_empty()).then(|| self.type_use(outputs, &mut site));
        if ty.is_none() || !site.is_exact || outputs.entries().any(|(key, _)| !TYPE_USE.contains(&key)) {
            set(patch, &["outputs"], outputs.to_value());
        }
        // An object without a token of its own would be served in place.
        self.returned.extend(ty.as_ref().and_then(Ty::named));
        ty
    }
}
