//! From items to source files.

mod attributes;
mod defaults;
mod dispatch;
mod handlers;
mod items;
mod tree;

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{ItemId, Module, Package, Ty};
use crate::names::ident;
use crate::{Files, graph};
use tree::Tree;

/// How the generated code joins the crate that compiles it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mount {
    /// It is the whole crate.
    Crate,
    /// It is included in any module, so no path may start at `crate`.
    Included,
}

struct Emitter<'p> {
    package: &'p Package,
    mount: Mount,
    tree: Tree<'p>,
    /// A label that items share if they contain each other.
    cycles: Vec<ItemId>,
    has_default: Vec<bool>,
}

/// One source file, as it is written.
struct Writer<'e, 'p> {
    emitter: &'e Emitter<'p>,
    module: &'p Module,
    file: &'p str,
    /// What it uses from the other files of its module.
    neighbours: BTreeSet<&'p str>,
    /// The paths of what else it uses.
    imports: BTreeSet<String>,
    body: String,
}

/// The source files of a package, with `lib.rs` at their root.
pub(crate) fn emit(package: &Package, mount: Mount) -> Files {
    let contained = graph::contained(&package.items);
    let cycles = graph::cycles(&contained);
    let has_default = defaults::find(&package.items, &contained);
    let emitter = Emitter { package, mount, tree: Tree::new(package), cycles, has_default };
    let mut files = Files::default();
    if mount == Mount::Crate {
        files.add("rustfmt.toml".to_owned(), "disable_all_formatting = true\n");
    }
    for (module, contents) in &emitter.tree.modules {
        let (path, text) = contents.index(module, package, mount);
        files.add(path, &text);
        for (file, entries) in &contents.files {
            let mut writer = Writer {
                emitter: &emitter,
                module,
                file,
                neighbours: BTreeSet::new(),
                imports: BTreeSet::new(),
                body: String::new(),
            };
            entries.iter().for_each(|entry| writer.entry(entry));
            files.add(contents.path(module, file), &writer.finish());
        }
    }
    files
}

impl<'p> Writer<'_, 'p> {
    fn entry(&mut self, entry: &tree::Entry<'p>) {
        match *entry {
            tree::Entry::Item(id) => self.item(id),
            tree::Entry::Handler(member) => self.handler(member),
            tree::Entry::Dispatch => self.dispatch(),
            tree::Entry::Equivalences => self.equivalences(),
            tree::Entry::Metadata => self.metadata(),
        }
    }

    /// Appends one item, formatted, with a blank line between its functions.
    fn write(&mut self, item: TokenStream) {
        let items =
            vec![syn::parse2(item).expect("names are identifiers, and all else from a schema is a literal")];
        let text = prettyplease::unparse(&syn::File { items, ..syn::parse_quote!() });
        let mut previous = "";
        self.body.push('\n');
        for line in text.lines() {
            let ends_function = previous == "    }" || (previous.ends_with(';') && !previous.contains("///"));
            if ends_function && line.starts_with("    ///") {
                self.body.push('\n');
            }
            self.body.extend([line, "\n"]);
            previous = line;
        }
    }

    fn finish(self) -> String {
        let mut text: String = self.imports.iter().map(|path| format!("use {path};\n")).collect();
        if !self.neighbours.is_empty() {
            let names = self.neighbours.iter().map(|name| ident(name));
            text += &prettyplease::unparse(&syn::parse_quote!(use super::{#(#names),*};));
        }
        (text + &self.body).trim_start().to_owned()
    }

    /// The path from this file to the root of the generated code.
    fn root(&self) -> String {
        match self.emitter.mount {
            Mount::Crate => "crate::".to_owned(),
            Mount::Included => "super::".repeat(self.module.len() + 1),
        }
    }

    /// The path to something in a file of some module, which is imported if the module is this one.
    fn path_to(&mut self, module: &Module, file: &str, name: &'p str) -> String {
        if module != self.module {
            return self.root()
                + &module.iter().flat_map(|segment| [segment, "::"]).collect::<String>()
                + name;
        }
        if file != self.file {
            self.neighbours.insert(name);
        }
        name.to_owned()
    }

    fn item_path(&mut self, id: ItemId) -> String {
        let item = &self.emitter.package.items[id];
        self.path_to(&item.module, &item.file, &item.name)
    }

    fn ty(&mut self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Bool => quote!(bool),
            Ty::Integer => quote!(i64),
            Ty::Number => quote!(f64),
            Ty::String => quote!(String),
            Ty::Any => quote!(sutler::Value),
            Ty::Json => quote!(sutler::Json),
            Ty::Asset => quote!(sutler::Asset),
            Ty::Archive => quote!(sutler::Archive),
            Ty::Reference => quote!(sutler::Reference),
            Ty::List(item) => {
                let item = self.ty(item);
                quote!(Vec<#item>)
            }
            Ty::Map(item) => {
                self.imports.insert("std::collections::BTreeMap".to_owned());
                let item = self.ty(item);
                quote!(BTreeMap<String, #item>)
            }
            Ty::Named(id) => tokens(&self.item_path(*id)),
        }
    }
}

/// A path or a number that the generator has spelt itself.
fn tokens(text: &str) -> TokenStream {
    text.parse().expect("paths and JSON numbers are Rust tokens")
}
