//! A package as Rust items: what lowering makes of a schema, and all that emitting needs.

use serde_json::Value;
use sutler_vocabulary::Place;

/// A position in [`Package::items`].
pub(crate) type ItemId = usize;

/// The path of a module below the root of the generated code.
pub(crate) type Module = Vec<String>;

pub(crate) struct Package {
    pub name: String,
    pub version: String,
    pub items: Vec<Item>,
    pub members: Vec<Member>,
    pub config: ItemId,
    /// The names of the author's equivalence functions.
    pub equivalences: Vec<String>,
    /// What the served schema says beyond its types and members.
    pub patch: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Bool,
    Integer,
    Number,
    String,
    Any,
    Json,
    Asset,
    Archive,
    Reference,
    List(Box<Ty>),
    Map(Box<Ty>),
    Named(ItemId),
}

impl Ty {
    /// What is left after unwrapping every list and map.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(item) | Self::Map(item) => item.innermost(),
            other => other,
        }
    }

    pub fn named(&self) -> Option<ItemId> {
        match self {
            Self::Named(id) => Some(*id),
            _ => None,
        }
    }
}

/// A struct or an enum.
pub(crate) struct Item {
    pub name: String,
    pub module: Module,
    /// The file of its module that it belongs in, without an extension.
    pub file: String,
    /// Which derive it takes; none while nothing that is generated needs it.
    pub derive: Option<Place>,
    /// Whether the schema lists it under `types`.
    pub declared: bool,
    pub notes: Notes,
    pub parts: Vec<Part>,
}

/// A field or a variant.
pub(crate) struct Part {
    pub name: String,
    /// A field's name in the schema.
    pub property: String,
    /// None for a value of an enum.
    pub ty: Option<Ty>,
    pub optional: bool,
    /// Whether it is wrapped in `Output`.
    pub deferred: bool,
    pub notes: Notes,
}

/// What is written above an item or a part.
#[derive(Default)]
pub(crate) struct Notes {
    /// Lines of rustdoc that are safe to write as they are.
    pub docs: Vec<String>,
    pub attributes: Vec<(&'static str, Argument)>,
}

impl Notes {
    pub fn add(&mut self, attribute: &'static str, argument: Argument) {
        self.attributes.push((attribute, argument));
    }

    pub fn add_text(&mut self, attribute: &'static str, text: &str) {
        self.add(attribute, Argument::text(text));
    }

    pub fn get(&self, attribute: &str) -> Option<&Argument> {
        self.attributes.iter().find(|(name, _)| *name == attribute).map(|(_, argument)| argument)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.get(attribute).is_some()
    }

    /// The value that a field takes when it is left out.
    pub fn default_value(&self) -> Option<&Literal> {
        match self.get("constant").or(self.get("default")) {
            Some(Argument::Literal(literal)) => Some(literal),
            _ => None,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    /// A number, as JSON spells it.
    Number(String),
    Text(String),
}

/// What follows an attribute's name.
#[derive(Clone)]
pub(crate) enum Argument {
    Flag,
    Literal(Literal),
    Texts(Vec<String>),
    Fields(Vec<String>),
    Groups(Vec<Vec<String>>),
    FieldPath(String, String),
    Type(Ty),
    Json(Value),
    /// One of [`Package::equivalences`].
    Equivalence(String),
}

impl Argument {
    pub fn text(text: &str) -> Self {
        Self::Literal(Literal::Text(text.to_owned()))
    }
}

/// A resource, component, function or method.
pub(crate) struct Member {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the command's tools read it"))]
    pub token: String,
    pub kind: MemberKind,
    pub inputs: ItemId,
    pub outputs: Option<Ty>,
    pub query: Option<ItemId>,
    /// The name of its handler trait.
    pub handler: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum MemberKind {
    Resource,
    Component,
    Lookup,
    Pure,
    Ephemeral,
    Method,
}
