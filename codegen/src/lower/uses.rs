//! Type uses: primitives, collections, references and unions.

use sutler_vocabulary::Place;
use sutler_vocabulary::layout::{TYPE_USE, short_name, split_mapped, split_reference};

use super::{DocumentId, Lowering, OWN};
use crate::json::{Kind, Node};
use crate::model::{Argument, ItemId, Module, Notes, Part, Ty};
use crate::names::{self, Namespace};

const TYPES: [&str; 6] = ["boolean", "integer", "number", "string", "array", "object"];
const BUILT_IN: [(&str, Ty); 4] =
    [("Any", Ty::Any), ("Json", Ty::Json), ("Asset", Ty::Asset), ("Archive", Ty::Archive)];

/// What two unions must share to be one Rust type: module, discriminator, variants and tags.
pub(super) type UnionIdentity = (Module, Option<String>, Vec<(Ty, Vec<String>)>);

/// Where a type is used.
pub(super) struct Site<'s> {
    pub document: DocumentId,
    pub owner: ItemId,
    pub property: &'s str,
    /// Whether the Rust type alone would be served as the schema has it. If not, a patch must say so.
    pub is_exact: bool,
}

pub(super) fn primitive(name: &str) -> Option<Ty> {
    Some(match name {
        "boolean" => Ty::Bool,
        "integer" => Ty::Integer,
        "number" => Ty::Number,
        "string" => Ty::String,
        _ => return None,
    })
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn type_use(&mut self, spec: &'a Node<'a>, site: &mut Site) -> Ty {
        if !self.expect_object(spec) {
            return Ty::Any;
        }
        if spec.has("$ref") {
            return self.reference(spec, site);
        }
        if spec.has("oneOf") {
            // Beside `oneOf`, SDKs read `type` as the union's default type.
            site.is_exact &= !spec.has("type");
            return self.union(spec, site);
        }
        match self.expect_text(spec.get("type")) {
            Some("array") if spec.has("items") => Ty::List(Box::new(self.inner_use(spec.get("items"), site))),
            Some("object") if spec.has("additionalProperties") => {
                Ty::Map(Box::new(self.inner_use(spec.get("additionalProperties"), site)))
            }
            Some("object") if spec.has("properties") => {
                let problem = self
                    .report
                    .error(spec.get("properties").key, "an object type cannot be written in place");
                problem.hint("put it in `types`, and refer to it with `$ref`");
                Ty::Any
            }
            Some("object") => Ty::Map(Box::new(Ty::String)),
            Some("array") => {
                self.report
                    .error(spec.get("type").raw, "an array needs `items`")
                    .hint(r#"add `"items": {"type": "string"}`"#);
                Ty::Any
            }
            Some(name) => primitive(name).unwrap_or_else(|| {
                let problem = self.report.error(spec.get("type").raw, format!("unknown type `{name}`"));
                problem.hint(format!("the types are {}", TYPES.join(", "))).suggest(name, TYPES);
                Ty::Any
            }),
            None if spec.has("type") => Ty::Any,
            None => {
                self.report.error(spec.key, "this has no type").hint("add `type`, `$ref` or `oneOf`");
                Ty::Any
            }
        }
    }

    /// A use inside another, which has no attributes of its own.
    fn inner_use(&mut self, spec: &'a Node<'a>, site: &mut Site) -> Ty {
        site.is_exact &= spec.entries().all(|(key, _)| TYPE_USE.contains(&key));
        if !spec.additions().is_absent() {
            self.report
                .error(spec.additions().key, "`language.sutler` has no effect here")
                .hint("put it on the property");
        }
        self.type_use(spec, site)
    }

    fn reference(&mut self, spec: &'a Node<'a>, site: &mut Site) -> Ty {
        let node = spec.get("$ref");
        let Some(reference) = self.expect_text(node) else { return Ty::Any };
        let (address, path) = split_reference(reference).unwrap_or_default();
        if address == "pulumi.json" {
            return BUILT_IN.into_iter().find(|(name, _)| *name == path).map(|(_, ty)| ty).unwrap_or_else(
                || {
                    let problem = self.report.error(node.raw, format!("`pulumi.json` has no type `{path}`"));
                    problem.hint("it has Any, Json, Asset and Archive");
                    Ty::Any
                },
            );
        }
        let (section, token) = path.split_once('/').unwrap_or((&path, ""));
        if !matches!((section, token.is_empty()), ("types" | "resources", false) | ("provider", true)) {
            let problem = self.report.error(node.raw, format!("`{reference}` is not a reference"));
            problem.hint("write `#/types/TOKEN`, `#/resources/TOKEN`, `#/provider` or `pulumi.json#/Any`");
            return Ty::Any;
        }
        let document = if address.is_empty() { Some(site.document) } else { self.document_at(address) };
        let declared = document
            .filter(|_| section == "types")
            .and_then(|document| self.documents[document].types.get(token));
        if let Some(&id) = declared {
            self.need(id);
            site.is_exact &=
                self.external_reference(id).map_or(address.is_empty(), |served| served == reference);
            return Ty::Named(id);
        }
        site.is_exact = false;
        // Old schemas name a primitive with a token that they never define.
        let underlying = spec.get("type").as_str().and_then(primitive);
        let is_provider = section == "provider" || token.starts_with("pulumi:providers:");
        match document.map(|document| self.documents[document].root.get(section)) {
            None if section == "types" => drop(self.opaque.entry(address).or_insert(node)),
            Some(entries) if !entries.has(token) && !is_provider && underlying.is_none() => {
                let problem = self.report.error(node.raw, format!("`{section}` has no `{token}`"));
                problem.suggest(token, entries.entries().map(|(token, _)| token));
            }
            _ => {}
        }
        if section == "types" { underlying.unwrap_or(Ty::Any) } else { Ty::Reference }
    }

    /// The schema that `/NAME/vVERSION/schema.json` means: that version, or else any supplied.
    fn document_at(&self, address: &str) -> Option<DocumentId> {
        let mut parts = address.rsplit('/').skip(1);
        let (version, name) = (parts.next()?.trim_start_matches('v'), parts.next()?);
        let named = (0..self.documents.len()).filter(|&id| self.documents[id].name == name);
        named.min_by_key(|&id| self.documents[id].version != version)
    }

    /// Has every type generated that some JSON, which a patch will carry, refers to.
    pub(super) fn need_all_in(&mut self, node: &Node) {
        if let Some(("", path)) = node.get("$ref").as_str().and_then(split_reference)
            && let Some(&id) =
                path.strip_prefix("types/").and_then(|token| self.documents[OWN].types.get(token))
        {
            self.need(id);
        }
        if let Kind::List(_) | Kind::Object(_) = node.kind {
            node.items()
                .iter()
                .chain(node.entries().map(|(_, inner)| inner))
                .for_each(|inner| self.need_all_in(inner));
        }
    }

    fn union(&mut self, spec: &'a Node<'a>, site: &mut Site) -> Ty {
        let (members, discriminator) = (self.expect_list(spec.get("oneOf")), spec.get("discriminator"));
        if members.len() < 2 {
            self.report.error(spec.get("oneOf").key, "`oneOf` needs at least two types");
        }
        let property = self.expect_text(discriminator.get("propertyName"));
        if self.expect_object(discriminator) && !discriminator.has("propertyName") {
            self.report.error(discriminator.key, "a discriminator needs a `propertyName`");
        }
        let mut tags = std::collections::HashMap::<_, Vec<String>>::new();
        self.expect_object(discriminator.get("mapping"));
        for (tag, target) in discriminator.get("mapping").entries() {
            let target = split_mapped(self.expect_text(target).unwrap_or_default());
            tags.entry(target).or_default().push(tag.to_owned());
        }
        let mut variants = Vec::new();
        for member in members {
            let target = member.get("$ref").as_str().and_then(split_reference);
            variants.push((
                self.inner_use(member, site),
                target.and_then(|target| tags.remove(&target)).unwrap_or_default(),
            ));
        }
        site.is_exact &=
            tags.is_empty() && discriminator.get("mapping").entries().all(|(_, to)| to.raw.contains('#'));
        let identity = (self.items[site.owner].module.clone(), property.map(str::to_owned), variants);
        let id = self.unions.get(&identity).copied().unwrap_or_else(|| self.declare_union(&identity, site));
        self.unions.insert(identity, id);
        Ty::Named(id)
    }

    fn declare_union(&mut self, (module, discriminator, variants): &UnionIdentity, site: &Site) -> ItemId {
        let labels: Vec<String> = variants.iter().map(|(ty, _)| self.label(ty)).collect();
        let joined = labels.join(" or ");
        let is_brief = discriminator.is_none() && joined.len() <= 48;
        let wanted =
            if is_brief { joined } else { format!("{} {}", self.items[site.owner].name, site.property) };
        let id = self.declare(module.clone(), "types", &wanted, "Union");
        let mut namespace = Namespace::default();
        namespace.reserve("Self");
        for ((ty, tags), label) in variants.iter().zip(labels) {
            let (name, mut notes) =
                (namespace.qualified(&names::camel(&label, "Variant"), "Value"), Notes::default());
            notes.docs.push(match ty.named() {
                Some(named) => format!("A value of `{}`.", self.items[named].name),
                None => format!("A value of the schema's type `{}`.", names::field(&label).replace('_', " ")),
            });
            if !tags.is_empty() {
                notes.add("tags", Argument::Texts(tags.clone()));
            }
            let (property, ty) = (String::new(), Some(ty.clone()));
            self.items[id].parts.push(Part { name, property, ty, optional: false, deferred: false, notes });
        }
        let item = &mut self.items[id];
        item.derive = Some(Place::Union);
        item.notes.docs.push("A value that has one of several types.".to_owned());
        if let Some(property) = discriminator {
            item.notes.add_text("discriminator", property);
        }
        id
    }

    /// What a variant of this type is called.
    fn label(&self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => "Boolean".to_owned(),
            Ty::List(item) => format!("{} list", self.label(item)),
            Ty::Map(item) => format!("{} map", self.label(item)),
            Ty::Named(id) => self
                .declarations
                .get(id)
                .map_or(&*self.items[*id].name, |found| short_name(found.token))
                .to_owned(),
            other => format!("{other:?}"),
        }
    }
}
