//! The package as a whole: its settings, its selection of members and its metadata.

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;
use serde_json::Value;
use sutler_vocabulary::Place;
use sutler_vocabulary::layout::short_name;
use sutler_vocabulary::names::is_package;

use super::keys::{Level, Patch};
use super::members::{Candidate, RESOURCE};
use super::{Document, Lowering, OWN, is_overlay};
use crate::json::Node;
use crate::model::{Argument, ItemId, Package};
use crate::report::closest;

const SECTIONS: [&str; 3] = ["types", "resources", "functions"];

impl<'a> Lowering<'a, '_> {
    pub(super) fn open(&mut self, root: &'a Node<'a>) {
        let name = self.expect_text(root.get("name")).unwrap_or_default();
        if self.expect_object(root) && !root.has("name") {
            self.report.error(root.raw, "a package needs a `name`");
        } else if root.get("name").as_str().is_some() && !is_package(name) {
            let problem = self.report.error(root.get("name").raw, "this cannot be the name of a package");
            problem.hint("start with a letter, and go on with letters, digits, `-` and `_`");
        }
        let format = root.get("meta").get("moduleFormat");
        let module_format = self.expect_text(format).map(Regex::new).and_then(|compiled| {
            compiled
                .map_err(|cause| {
                    self.report.error(format.raw, format!("this is no regular expression: {cause}"))
                })
                .ok()
        });
        let version = self.expect_text(root.get("version")).unwrap_or_default().trim_start_matches('v');
        self.documents.push(Document { root, name, version, module_format, types: HashMap::new() });
    }

    pub(super) fn package(mut self, only: &[String]) -> Package {
        let config = self.declare(Vec::new(), "config", "Config", "Type");
        self.name_in(&Vec::new(), "Equivalences", "Trait");
        let candidates = self.candidates();
        (0..self.documents.len()).for_each(|document| self.declare_types(document));
        let selected = self.select(&candidates, only);
        self.config(config);
        let members = selected.iter().map(|candidate| self.member(candidate, &candidates)).collect();
        self.terraform_names(&candidates);
        let patch = self.patch(only.is_empty());
        if only.is_empty() {
            let declared: Vec<ItemId> = (0..self.items.len()).filter(|&id| self.items[id].declared).collect();
            declared.into_iter().for_each(|id| self.need(id));
        }
        self.lower_pending();
        self.check();
        for (address, node) in &self.opaque {
            let problem =
                self.report.notice(node.raw, format!("the types of `{address}` become `sutler::Value`"));
            problem.hint("to have them typed, supply that schema with `--with FILE`");
        }
        let Document { name, version, .. } = self.documents[OWN];
        let equivalences = self.equivalences.into_iter().collect();
        Package {
            name: name.to_owned(),
            version: version.to_owned(),
            items: self.items,
            members,
            config,
            equivalences,
            patch,
        }
    }

    /// The members that `only` names by token or by its last part. A resource and its methods go
    /// together.
    fn select<'c>(&mut self, candidates: &'c [Candidate<'a>], only: &[String]) -> Vec<&'c Candidate<'a>> {
        let family =
            |position: usize| candidates[position].method.and_then(|method| method.owner).unwrap_or(position);
        let mut families = HashSet::new();
        for wanted in only {
            let is_named = |token: &str| token == wanted || short_name(token) == wanted;
            let found: Vec<usize> =
                (0..candidates.len()).filter(|&position| is_named(candidates[position].token)).collect();
            if found.is_empty() {
                let names =
                    candidates.iter().flat_map(|candidate| [candidate.token, short_name(candidate.token)]);
                self.report
                    .error("", format!("the package has no resource or function `{wanted}`"))
                    .suggest(wanted, names);
            }
            families.extend(found.into_iter().map(family));
        }
        let positions =
            (0..candidates.len()).filter(|&position| only.is_empty() || families.contains(&family(position)));
        positions.map(|position| &candidates[position]).collect()
    }

    /// One struct for the provider's inputs and the variables of `config`, which reach it alike.
    fn config(&mut self, id: ItemId) {
        let (provider, config) = (self.root().get("provider"), self.root().get("config"));
        self.expect_object(provider);
        self.expect_object(config);
        // The package's patch carries both as they are written, so the struct needs no patch.
        let (mut notes, _) = self.keys(
            Level::of_item(Place::Object, provider, id),
            &[&RESOURCE[..], &["deprecationMessage", "aliases"]].concat(),
        );
        notes.attributes.retain(|(attribute, _)| *attribute != "description");
        if notes.docs.is_empty() {
            notes.docs.push("The provider's settings.".to_owned());
        }
        let mut settings = self.properties(provider.get("inputProperties"), provider.get("requiredInputs"));
        let mut variables = self.properties(config.get("variables"), config.get("defaults"));
        variables.retain(|variable| !provider.get("inputProperties").has(variable.name));
        // A provider that is made in a program gets only its own inputs.
        variables.iter_mut().for_each(|variable| variable.is_required &= settings.is_empty());
        settings.extend(variables);
        self.define(id, Place::Object, notes);
        self.fields(id, OWN, settings, false);
        for field in &mut self.items[id].parts {
            if config.get("variables").get(&field.property).get("secret").is_true()
                && !field.notes.has("secret")
            {
                field.notes.add("secret", Argument::Flag);
            }
        }
    }

    /// All of the schema that no struct says.
    fn patch(&mut self, with_overlays: bool) -> Value {
        let root = self.root();
        self.other_languages(root.get("language"));
        if !root.additions().is_absent() {
            let problem =
                self.report.error(root.additions().key, "`language.sutler` has no keys for a package");
            problem.hint("put it on a resource, function, type or property");
        }
        // What the schema lacks must not be derived from the struct either.
        let mut patch: Patch =
            ["config", "provider"].into_iter().map(|key| (key.to_owned(), Value::Null)).collect();
        for (key, node) in
            root.entries().filter(|(key, _)| !matches!(*key, "name" | "version" | "$schema" | "//"))
        {
            if !SECTIONS.contains(&key) {
                let sections = SECTIONS.into_iter().chain(["config", "provider"]);
                if let Some(meant) = closest(key, sections).filter(|meant| !root.has(meant)) {
                    self.report
                        .notice(node.key, format!("`{key}` means nothing here, and is only passed on"))
                        .hint(format!("did you mean `{meant}`?"));
                }
                self.need_all_in(node);
                patch.insert(key.to_owned(), node.to_value());
                continue;
            }
            let overlays =
                node.entries().filter(|(_, spec)| is_overlay(spec) && (with_overlays || key == "types"));
            let overlays: Patch = overlays.map(|(token, spec)| (token.to_owned(), spec.to_value())).collect();
            if !overlays.is_empty() {
                patch.insert(key.to_owned(), overlays.into());
            }
        }
        if let Some(Value::Object(provider)) = patch.get_mut("provider") {
            provider.remove("methods");
            provider.extend(self.overlay_methods(root.get("provider")));
        }
        patch.into()
    }
}
