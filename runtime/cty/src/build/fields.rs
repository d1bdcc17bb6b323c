//! Finding a sound Terraform form for each field of a descriptor.

use sutler_core::descriptor::{Field, FieldSort, ListRule, ObjectType, Type, UnionType};
use sutler_core::typed::special::{ARCHIVE, ASSET};
use sutler_vocabulary::names::terraform_identifier;

use super::{distinct, optional, read_only};
use crate::form::{Attribute, Nesting, Part, Shape, Style};

/// Past either limit, an object is served like `Any`. Types that refer to each other would
/// otherwise unroll without end or exponentially.
const MAX_DEPTH: usize = 24;
const MAX_ATTRIBUTES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A resource's inputs, which the provider may fill in.
    Managed,
    /// Settings or arguments, which stay as the user wrote them.
    Argument,
    Output,
}

/// What encloses an attribute.
#[derive(Clone, Copy)]
pub(super) struct Position {
    role: Role,
    /// The style of the enclosing attribute: blocks stand only in blocks.
    style: Style,
    in_collection: bool,
    sensitive: bool,
    write_only: bool,
}

impl Position {
    /// In a top-level block.
    pub fn top(role: Role) -> Self {
        Self { role, style: Style::Block, in_collection: false, sensitive: false, write_only: false }
    }

    /// In a plain value, such as a provider function's parameter or result.
    pub fn plain(role: Role) -> Self {
        Self { style: Style::Plain, ..Self::top(role) }
    }
}

/// An attribute that the runtime adds inside another, with that one's flags.
fn inner(name: &str, description: &'static str, position: Position) -> Attribute {
    let attribute = if position.role == Role::Output {
        read_only(name, description)
    } else {
        optional(name, description)
    };
    Attribute { sensitive: position.sensitive, write_only: position.write_only, ..attribute }
}

fn special(kind: &'static str, with_hash: bool, position: Position) -> Shape {
    let mut attributes =
        vec![inner("path", "A local path.", position), inner("uri", "Where to fetch it.", position)];
    attributes.push(if kind == ASSET {
        inner("text", "The content.", position)
    } else {
        let shape = Shape::Collection(Nesting::Map, Box::new(special(ASSET, false, position)));
        Attribute { shape, style: Style::Nested, ..inner("assets", "The files, by name.", position) }
    });
    if with_hash && position.style != Style::Plain && position.role != Role::Argument && !position.write_only
    {
        attributes.push(read_only("hash", "The SHA-256 of the content."));
    }
    Shape::Special(kind, attributes)
}

/// A union gets an attribute for each variant only if a value shows which one it was written in.
fn has_distinct_variants(union: &UnionType) -> bool {
    let objects: Option<Vec<&ObjectType>> =
        union.variants.iter().map(|variant| variant.ty.as_object()).collect();
    let tagged =
        union.discriminator.is_some() && union.variants.iter().all(|variant| !variant.tags.is_empty());
    objects.is_some_and(|objects| {
        let is_own = |field: &Field| {
            field.is_required()
                && objects.iter().filter(|object| object.field(&field.name).is_some()).count() == 1
        };
        tagged || objects.iter().all(|object| object.fields.iter().any(is_own))
    })
}

#[derive(Default)]
pub(super) struct Builder {
    enclosing: Vec<&'static ObjectType>,
    count: usize,
}

impl Builder {
    pub fn outputs(&mut self, object: &'static ObjectType, sensitive: bool) -> Vec<Attribute> {
        let attributes = self.attributes(object, Position { sensitive, ..Position::top(Role::Output) });
        attributes.into_iter().map(|attribute| Attribute { part: Part::Output, ..attribute }).collect()
    }

    pub fn attributes(&mut self, object: &'static ObjectType, position: Position) -> Vec<Attribute> {
        self.enclosing.push(object);
        self.count += object.fields.len();
        let attributes = object.fields.iter().map(|field| self.attribute(field, position)).collect();
        self.enclosing.pop();
        distinct(attributes)
    }

    fn attribute(&mut self, field: &'static Field, outer: Position) -> Attribute {
        let asked = field.addition("terraformForm").as_str();
        let asks_block = field.addition("block").is_true();
        let write_only = outer.write_only
            || (field.write_only && outer.role == Role::Managed && outer.style != Style::Plain);
        let as_block = asks_block && outer.style == Style::Block && outer.role != Role::Output && !write_only;
        let is_nestable = !matches!(field.ty, Type::List(item) | Type::Map(item) if matches!(item.get(), Type::List(_) | Type::Map(_)));
        let style = match () {
            () if outer.style == Style::Plain || asked == Some("value") || !is_nestable => Style::Plain,
            () if as_block => Style::Block,
            () => Style::Nested,
        };
        let wrap = match asked {
            _ if field.ty.as_object().is_none() => None,
            Some("set") => Some(Nesting::Set),
            Some("list") => Some(Nesting::List),
            None if asks_block => Some(Nesting::List),
            _ => None,
        };
        let sensitive = outer.sensitive || field.secret;
        let position = Position {
            role: outer.role,
            style,
            in_collection: outer.in_collection || wrap.is_some(),
            // A block has no flags of its own, so its attributes take them.
            sensitive: sensitive && style == Style::Block,
            write_only,
        };
        let shape = match (self.shape(field.ty, position), wrap) {
            (object @ Shape::Object(_), Some(Nesting::Set)) if !object.holds(&|inner| inner.write_only) => {
                Shape::Wrapped(Nesting::Set, Box::new(object))
            }
            (object @ Shape::Object(_), Some(_)) => Shape::Wrapped(Nesting::List, Box::new(object)),
            (Shape::Collection(Nesting::List, item), _) if is_set(field, &item, outer.role) => {
                Shape::Collection(Nesting::Set, item)
            }
            (shape, _) => shape,
        };
        let style = if shape.nested().is_some_and(|(_, inner)| style == Style::Block || !inner.is_empty()) {
            style
        } else {
            Style::Plain
        };
        if style == Style::Block && crashes_as_blocks(&shape) {
            return self.attribute(field, Position { style: Style::Nested, ..outer });
        }
        let required = field.is_required() && outer.role != Role::Output;
        Attribute {
            name: field.terraform_name.clone(),
            key: field.name.clone(),
            part: Part::Input,
            shape,
            style,
            required,
            optional: !required && outer.role != Role::Output,
            computed: outer.role == Role::Output
                || (outer.role == Role::Managed && field.is_filled() && !write_only && style != Style::Block),
            sensitive: sensitive || (style == Style::Plain && field.ty.holds(FieldSort::Secret)),
            write_only,
            description: field.standard("description").as_str().unwrap_or_default(),
            field: Some(field),
        }
    }

    pub fn shape(&mut self, ty: Type, position: Position) -> Shape {
        if self.is_opaque(ty.innermost())
            && (!position.in_collection || !matches!(ty, Type::List(_) | Type::Map(_)))
        {
            let bare_strings = matches!(ty, Type::Union(link) if link.get().select(&"".into()).is_some());
            return if position.in_collection { Shape::JsonText { bare_strings } } else { Shape::Dynamic };
        }
        let inside = Position { in_collection: true, ..position };
        match ty {
            Type::Bool => Shape::Bool,
            Type::Integer | Type::Number => Shape::Number,
            Type::String | Type::Reference => Shape::String,
            Type::Any | Type::Json => Shape::Dynamic,
            Type::Enum(link) => self.shape(link.get().base, position),
            Type::Asset => special(ASSET, true, position),
            Type::Archive => special(ARCHIVE, true, position),
            Type::List(item) => Shape::Collection(Nesting::List, Box::new(self.shape(item.get(), inside))),
            Type::Map(item) => Shape::Collection(Nesting::Map, Box::new(self.shape(item.get(), inside))),
            Type::Object(link) => Shape::Object(self.attributes(link.get(), position)),
            Type::Union(link) if is_textual(link.get()) => Shape::String,
            Type::Union(link) => self.variants(link.get(), position),
        }
    }

    fn is_opaque(&self, ty: Type) -> bool {
        match ty {
            Type::Any | Type::Json => true,
            Type::Object(link) => {
                let is_back_edge = self.enclosing.iter().any(|outer| std::ptr::eq(*outer, link.get()));
                is_back_edge || self.enclosing.len() >= MAX_DEPTH || self.count >= MAX_ATTRIBUTES
            }
            Type::Union(link) if is_textual(link.get()) => false,
            Type::Union(link) => {
                !has_distinct_variants(link.get())
                    || link.get().variants.iter().any(|variant| self.is_opaque(variant.ty))
            }
            _ => false,
        }
    }

    fn variants(&mut self, union: &'static UnionType, outer: Position) -> Shape {
        let style = if outer.style == Style::Plain { Style::Plain } else { Style::Nested };
        let attributes = union.variants.iter().filter_map(|variant| {
            let object = variant.ty.as_object()?;
            let mut attributes = self.attributes(object, Position { style, sensitive: false, ..outer });
            // The choice of attribute says what the tag would.
            attributes.retain(|attribute| {
                variant.tags.len() != 1 || union.discriminator.as_ref() != Some(&attribute.key)
            });
            let description = object.standard("description").as_str().unwrap_or_default();
            let style = if attributes.is_empty() { Style::Plain } else { style };
            Some(Attribute {
                shape: Shape::Object(attributes),
                style,
                ..inner(&terraform_identifier(&variant.name), description, outer)
            })
        });
        Shape::Variants(union, distinct(attributes.collect()))
    }
}

/// Both engines crash on labelled blocks of which only some have an inner block, if that inner
/// block has nested attributes. Such a map is served as an attribute.
fn crashes_as_blocks(shape: &Shape) -> bool {
    let has_nested = |block: &Attribute| block.shape.holds(&|inner| inner.style == Style::Nested);
    matches!(shape, Shape::Collection(Nesting::Map, _))
        && shape.holds(&|inner| inner.style == Style::Block && has_nested(inner))
}

/// Whether every variant is a string, as in "one of these, or any other".
fn is_textual(union: &UnionType) -> bool {
    union.variants.iter().all(|variant| match variant.ty {
        Type::Enum(link) => matches!(link.get().base, Type::String),
        other => matches!(other, Type::String),
    })
}

/// Terraform knows a set's entries by their whole value, so one that the provider fills in is
/// served as a list unless the field insists. The core ignores its order either way.
fn is_set(field: &Field, item: &Shape, role: Role) -> bool {
    match field.addition("terraformForm").as_str() {
        _ if item.holds(&|inner| inner.write_only) => false,
        Some("set") => true,
        Some("list") => false,
        _ => {
            matches!(field.list, ListRule::Set)
                && (role == Role::Output || !item.holds(&|inner| inner.computed || inner.sensitive))
        }
    }
}
