//! From a schema to the items that say the same in Rust.
//!
//! Whatever has no attribute of its own goes into a `schema` patch, so that nothing is lost.

mod check;
mod enums;
mod functions;
mod keys;
mod members;
mod objects;
mod package;
mod terraform;
mod uses;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use regex_lite::Regex;
use sutler_vocabulary::Place;
use sutler_vocabulary::layout::short_name;

use crate::json::{Kind, Node};
use crate::model::{Item, ItemId, Module, Notes, Package};
use crate::names::{self, Namespace};
use crate::report::Report;

/// Modules nested deeper than this are merged into their parent.
const MAX_MODULE_DEPTH: usize = 8;

/// A position in [`Lowering::documents`].
type DocumentId = usize;
/// The document that code is generated for.
const OWN: DocumentId = 0;

/// A package schema.
struct Document<'a> {
    root: &'a Node<'a>,
    name: &'a str,
    version: &'a str,
    module_format: Option<Regex>,
    /// Its `types`, without overlays.
    types: HashMap<&'a str, ItemId>,
}

/// An entry of some document's `types`.
#[derive(Clone, Copy)]
struct Declaration<'a> {
    document: DocumentId,
    token: &'a str,
    spec: &'a Node<'a>,
}

struct Lowering<'a, 'r> {
    report: &'r mut Report<'a>,
    documents: Vec<Document<'a>>,
    items: Vec<Item>,
    namespaces: HashMap<Module, Namespace>,
    declarations: HashMap<ItemId, Declaration<'a>>,
    /// Declared types that are needed and not yet lowered.
    pending: VecDeque<ItemId>,
    /// The declared types that functions return, which must state their tokens.
    returned: BTreeSet<ItemId>,
    unions: HashMap<uses::UnionIdentity, ItemId>,
    /// The keys that are checked once every type is known.
    unchecked: Vec<check::Unchecked<'a>>,
    equivalences: BTreeSet<String>,
    /// The first reference into each package whose schema was not supplied.
    opaque: BTreeMap<&'a str, &'a Node<'a>>,
}

/// Lowers the first of `roots`, which may refer to the others. If `only` is not empty, it selects
/// the members.
pub(crate) fn lower<'a>(roots: &'a [Node<'a>], only: &[String], report: &mut Report<'a>) -> Package {
    let mut lowering = Lowering {
        report,
        documents: Vec::new(),
        items: Vec::new(),
        namespaces: HashMap::new(),
        declarations: HashMap::new(),
        pending: VecDeque::new(),
        returned: BTreeSet::new(),
        unions: HashMap::new(),
        unchecked: Vec::new(),
        equivalences: BTreeSet::new(),
        opaque: BTreeMap::new(),
    };
    roots.iter().for_each(|root| lowering.open(root));
    lowering.package(only)
}

impl<'a> Lowering<'a, '_> {
    fn root(&self) -> &'a Node<'a> {
        self.documents[OWN].root
    }

    /// The module of a token, as the package's `moduleFormat` has it.
    fn module_of(&self, document: DocumentId, token: &str) -> Module {
        let Document { name, module_format, .. } = &self.documents[document];
        let written = token.split(':').nth(1).unwrap_or_default();
        let extracted = module_format.as_ref().and_then(|format| format.captures(written)?.get(1));
        let path = extracted.map_or(written, |found| found.as_str());
        let segments =
            path.split('/').filter(|segment| !segment.is_empty()).skip_while(|first| *first == "index");
        let outer = if document == OWN { &[][..] } else { &["external", name] };
        outer.iter().copied().chain(segments.take(MAX_MODULE_DEPTH)).map(names::module).collect()
    }

    /// Takes a name for a type or trait. `noun` tells it from another that has the wanted one.
    fn name_in(&mut self, module: &Module, wanted: &str, noun: &str) -> String {
        let namespace = self.namespaces.entry(module.clone()).or_insert_with(Namespace::of_types);
        namespace.qualified(&names::camel(wanted, noun), noun)
    }

    /// Adds an item that is not generated until it is given a derive.
    fn declare(&mut self, module: Module, file: &str, wanted: &str, noun: &str) -> ItemId {
        let (name, file) = (self.name_in(&module, wanted, noun), file.to_owned());
        let (notes, parts) = (Notes::default(), Vec::new());
        self.items.push(Item { name, module, file, derive: None, declared: false, notes, parts });
        self.items.len() - 1
    }

    /// Adds an item that belongs to another, and is named after it.
    fn declare_beside(&mut self, owner: ItemId, suffix: &str) -> ItemId {
        let Item { name, module, file, .. } = &self.items[owner];
        let (module, file, wanted) = (module.clone(), file.clone(), format!("{name} {suffix}"));
        self.declare(module, &file, &wanted, "Type")
    }

    fn declare_types(&mut self, document: DocumentId) {
        for (token, spec) in self.section(document, "types") {
            let id = self.declare(self.module_of(document, token), "types", short_name(token), "Type");
            self.items[id].declared = document == OWN;
            self.documents[document].types.insert(token, id);
            self.declarations.insert(id, Declaration { document, token, spec });
        }
    }

    /// The entries of `types`, `resources` or `functions`, in order and without overlays.
    fn section(&mut self, document: DocumentId, name: &str) -> Vec<(&'a str, &'a Node<'a>)> {
        let section = self.documents[document].root.get(name);
        self.expect_object(section);
        let mut entries: Vec<_> = section.entries().filter(|(_, spec)| !is_overlay(spec)).collect();
        entries.retain(|(token, spec)| self.expect_token(token, spec.key) & self.expect_object(spec));
        entries.sort_by_key(|(token, _)| *token);
        entries
    }

    /// Has a declared type generated.
    fn need(&mut self, id: ItemId) {
        if self.items[id].derive.is_none() {
            let is_enum = self.declarations[&id].spec.has("enum");
            self.items[id].derive = Some(if is_enum { Place::Enum } else { Place::Object });
            self.pending.push_back(id);
        }
    }

    fn lower_pending(&mut self) {
        while let Some(id) = self.pending.pop_front() {
            let declaration = self.declarations[&id];
            if declaration.spec.has("enum") {
                self.enumeration(id, declaration.spec);
            } else {
                self.object_type(id, declaration.document, declaration.spec);
            }
            match self.external_reference(id) {
                Some(reference) => self.items[id].notes.add_text("external", &reference),
                None => self.note_token(id, declaration.token, &self.default_token(&self.items[id].name)),
            }
        }
    }

    /// How the generated package refers to a type of another.
    fn external_reference(&self, id: ItemId) -> Option<String> {
        let Declaration { document, token, .. } =
            *self.declarations.get(&id).filter(|found| found.document != OWN)?;
        let Document { name, version, .. } = self.documents[document];
        Some(format!("/{name}/v{version}/schema.json#/types/{}", token.replace('/', "%2F")))
    }

    fn default_token(&self, name: &str) -> String {
        format!("{}:index:{name}", self.documents[OWN].name)
    }

    fn note_token(&mut self, id: ItemId, token: &str, default: &str) {
        if token != default || self.returned.contains(&id) {
            let attributes = &mut self.items[id].notes.attributes;
            attributes.insert(0, ("token", crate::model::Argument::text(token)));
        }
    }

    fn expect_token(&mut self, token: &str, at: &'a str) -> bool {
        let is_token =
            sutler_vocabulary::rules::check_value(keys::named("token"), Place::Object, &token.into()).is_ok();
        if !is_token {
            self.report
                .error(at, format!("`{token}` is not a token"))
                .hint("write it as `package:module:Name`");
        }
        is_token
    }

    /// Whether `node` is an object. It is an error if it is there and something else.
    fn expect_object(&mut self, node: &'a Node<'a>) -> bool {
        self.expect(node, "an object", matches!(node.kind, Kind::Object(_)))
    }

    fn expect_list(&mut self, node: &'a Node<'a>) -> &'a [Node<'a>] {
        self.expect(node, "a list", matches!(node.kind, Kind::List(_)));
        node.items()
    }

    fn expect_text(&mut self, node: &'a Node<'a>) -> Option<&'a str> {
        self.expect(node, "a string", node.as_str().is_some());
        node.as_str()
    }

    fn expect(&mut self, node: &'a Node<'a>, expected: &str, is_met: bool) -> bool {
        if !is_met && !node.raw.is_empty() {
            self.report.error(node.raw, format!("expected {expected}, found {}", node.described()));
        }
        is_met
    }
}

fn is_overlay(spec: &Node) -> bool {
    spec.get("isOverlay").is_true()
}
