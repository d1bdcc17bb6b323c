//! Which file holds what, and the files that only list others.

use std::collections::{BTreeMap, BTreeSet};

use super::Mount;
use crate::model::{ItemId, Member, Module, Package};

/// The files at the root that hold no item of the schema.
pub(super) const DISPATCH: &str = "dispatch";
pub(super) const EQUIVALENCES: &str = "equivalences";
pub(super) const METADATA: &str = "metadata";

/// With more items than this, proving a type `Send` can exceed rustc's default limit.
const MANY_ITEMS: usize = 200;

pub(super) enum Entry<'p> {
    Item(ItemId),
    Handler(&'p Member),
    Dispatch,
    Equivalences,
    Metadata,
}

#[derive(Default)]
pub(super) struct Contents<'p> {
    children: BTreeSet<&'p str>,
    pub files: BTreeMap<&'p str, Vec<Entry<'p>>>,
}

pub(super) struct Tree<'p> {
    pub modules: BTreeMap<Module, Contents<'p>>,
}

impl<'p> Tree<'p> {
    pub fn new(package: &'p Package) -> Self {
        let mut tree = Self { modules: BTreeMap::new() };
        for (id, item) in package.items.iter().enumerate().filter(|(_, item)| item.derive.is_some()) {
            tree.add(&item.module, &item.file, Entry::Item(id));
        }
        for member in &package.members {
            let item = &package.items[member.inputs];
            tree.add(&item.module, &item.file, Entry::Handler(member));
        }
        tree.add(&[], DISPATCH, Entry::Dispatch);
        tree.add(&[], METADATA, Entry::Metadata);
        if !package.equivalences.is_empty() {
            tree.add(&[], EQUIVALENCES, Entry::Equivalences);
        }
        tree
    }

    fn add(&mut self, module: &'p [String], file: &'p str, entry: Entry<'p>) {
        for (depth, segment) in module.iter().enumerate() {
            self.modules.entry(module[..depth].to_vec()).or_default().children.insert(segment);
        }
        self.modules.entry(module.to_vec()).or_default().files.entry(file).or_default().push(entry);
    }

    /// The name of the private module for a file at the root.
    pub fn root_file(&self, file: &str) -> String {
        self.modules[&Module::new()].stem(&[], file)
    }
}

impl Contents<'_> {
    /// A file's name gives way to those of modules.
    fn stem(&self, module: &[String], file: &str) -> String {
        let is_taken = self.children.contains(file) || module.last().is_some_and(|own| own == file);
        if is_taken { format!("{}_items_", file.trim_end_matches('_')) } else { file.to_owned() }
    }

    pub fn path(&self, module: &[String], file: &str) -> String {
        format!("{}{}.rs", folder(module), self.stem(module, file))
    }

    /// The path and text of the file that declares the module's others.
    pub fn index(&self, module: &[String], package: &Package, mount: Mount) -> (String, String) {
        let mut text = String::new();
        if !module.is_empty() {
            text += &format!("//! The module `{}` of the package.\n\n", module.join("/"));
        } else if mount == Mount::Crate {
            text += &format!(
                "//! The types, handler traits and dispatch of the package `{}`.\n//!\n",
                package.name
            );
            text +=
                "//! Implement the handler traits on one type, and pass [`provider`] a way to make it.\n\n";
            if package.items.len() > MANY_ITEMS {
                text += "#![recursion_limit = \"2048\"]\n\n";
            }
        }
        let stems = || self.files.iter().map(|(file, entries)| (self.stem(module, file), entries));
        let is_exported = |entries: &[Entry]| entries.iter().any(|entry| !matches!(entry, Entry::Metadata));
        let sections: [String; 3] = [
            self.children.iter().map(|child| declaration(module, child)).collect(),
            stems().map(|(stem, _)| format!("mod {stem};\n")).collect(),
            stems()
                .filter(|(_, entries)| is_exported(entries))
                .map(|(stem, _)| format!("pub use self::{stem}::*;\n"))
                .collect(),
        ];
        text += &sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n");
        (if module.is_empty() { "lib.rs".to_owned() } else { folder(module) + "mod.rs" }, text)
    }
}

fn declaration(parent: &[String], child: &str) -> String {
    let is_namesake = parent.last().is_some_and(|own| own == child);
    let lint = if is_namesake { "#[allow(clippy::module_inception)]\n" } else { "" };
    format!("{lint}pub mod {child};\n")
}

fn folder(module: &[String]) -> String {
    module.iter().flat_map(|segment| [segment, "/"]).collect()
}
