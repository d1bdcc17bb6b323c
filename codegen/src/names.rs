//! Rust names for whatever a schema names. Only ASCII letters, digits and `_` get through.

use std::collections::HashMap;

use heck::{ToSnakeCase, ToUpperCamelCase};

/// The longest name, which also bounds the names of files.
const MAX_LENGTH: usize = 100;

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else",
    "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
    "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait",
    "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The keywords that have no raw form.
const PATH_KEYWORDS: &[&str] = &["crate", "self", "super"];

/// Crates that generated code names, and names that Cargo or Windows treat specially.
const RESERVED_FILES: &[&str] = &["aux", "bin", "con", "lib", "main", "nul", "prn", "std", "sutler"];

/// What generated code uses without a path.
const RESERVED_TYPES: &[&str] = &[
    "BTreeMap", "Box", "Default", "Dispatch", "Err", "F", "Fn", "Future", "H", "None", "Ok", "Option",
    "Self", "Send", "Some", "String", "Sync", "Vec",
];

fn words(name: &str) -> String {
    name.chars().take(MAX_LENGTH).map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' }).collect()
}

/// The name of a type or variant. `noun` leads one that would not start with a letter.
pub(crate) fn camel(name: &str, noun: &str) -> String {
    let camel = words(name).to_upper_camel_case();
    if camel.starts_with(|c: char| c.is_ascii_alphabetic()) { camel } else { format!("{noun}{camel}") }
}

fn snake(name: &str, noun: &str) -> String {
    match words(name).to_snake_case() {
        snake if snake.is_empty() => noun.to_owned(),
        snake if snake.starts_with(|c: char| c.is_ascii_digit()) => format!("{noun}_{snake}"),
        snake => snake,
    }
}

/// The name of a field or function, without `r#`.
pub(crate) fn field(name: &str) -> String {
    let snake = snake(name, "field");
    if PATH_KEYWORDS.contains(&snake.as_str()) { snake + "_" } else { snake }
}

/// The name of a module, and so of a file or folder.
pub(crate) fn module(name: &str) -> String {
    let snake = snake(name, "module");
    let is_port = snake.len() == 4 && snake.ends_with(|c: char| c.is_ascii_digit());
    let is_device = is_port && (snake.starts_with("com") || snake.starts_with("lpt"));
    let is_reserved =
        [KEYWORDS, PATH_KEYWORDS, RESERVED_FILES].iter().any(|list| list.contains(&snake.as_str()));
    if is_device || is_reserved { snake + "_" } else { snake }
}

/// A name from this module as an identifier, raw if it is a keyword.
pub(crate) fn ident(name: &str) -> proc_macro2::Ident {
    let span = proc_macro2::Span::call_site();
    match KEYWORDS.binary_search(&name) {
        Ok(_) => proc_macro2::Ident::new_raw(name, span),
        Err(_) => proc_macro2::Ident::new(name, span),
    }
}

/// Hands out names that differ from each other.
#[derive(Default)]
pub(crate) struct Namespace {
    /// Each name that is taken, with the last number that was tried after it.
    taken: HashMap<String, usize>,
}

impl Namespace {
    /// The namespace of a module's types.
    pub fn of_types() -> Self {
        Self { taken: RESERVED_TYPES.iter().map(|name| ((*name).to_owned(), 1)).collect() }
    }

    /// Takes `name`, and says whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        !self.taken.contains_key(name) && self.taken.insert(name.to_owned(), 1).is_none()
    }

    /// Takes `wanted`, or else `wanted` followed by `separator` and a number.
    pub fn numbered(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.reserve(&name) {
            let number = self.taken.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{}{separator}{number}", wanted.trim_end_matches('_'));
        }
        name
    }

    /// Takes `wanted`, or else `wanted` followed by `noun`, and then by a number.
    pub fn qualified(&mut self, wanted: &str, noun: &str) -> String {
        if self.reserve(wanted) { wanted.to_owned() } else { self.numbered(&format!("{wanted}{noun}"), "") }
    }
}

/// Names for an object's properties. Where several want one name, the order of the schema does
/// not matter: the plainest spelling gets it.
pub(crate) fn fields(properties: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = properties.iter().map(|name| field(name)).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&i| {
        (!properties[i].starts_with(char::is_lowercase), properties[i].len(), properties[i])
    });
    let mut namespace = Namespace::default();
    order.retain(|&i| !namespace.reserve(&names[i]));
    for i in order {
        names[i] = namespace.numbered(&names[i], "_");
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_names_become_readable_identifiers() {
        assert!(KEYWORDS.is_sorted());
        assert_eq!(
            fields(&["$ref", "ref", "self", "3d", "名", "ref2", "x-y"]).join(" "),
            "ref_2 ref self_ field_3d field ref2 x_y"
        );
        assert_eq!(ident("type").to_string(), "r#type");
        assert_eq!(camel("1.5", "Value"), "Value15");
        assert_eq!(["../..", "mod", "COM1", "k8s.io"].map(module), ["module", "mod_", "com1_", "k8s_io"]);
    }
}
