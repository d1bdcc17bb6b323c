//! What Terraform sees: attributes, blocks and their types.

use sutler_core::descriptor::{Field, UnionType};
use sutler_core::{Path, Step, Value};

/// The top-level block of a resource, data source, provider or the like.
#[derive(Debug)]
pub struct Form {
    /// Its attributes and nested blocks.
    pub attributes: Vec<Attribute>,
}

/// The values of a [`Form`], by where they belong in the core.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// The inputs or arguments.
    pub inputs: Value,
    /// The outputs or result.
    pub outputs: Value,
    /// The `id` attribute that the runtime adds.
    pub id: Value,
    /// The `timeouts` block that the runtime adds.
    pub timeouts: Value,
    /// The `imported` attribute that the runtime adds to a resource with shared fields.
    pub imported: Value,
}

/// Where a top-level attribute's value belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Among the inputs. Every nested attribute says this too.
    Input,
    /// Among the outputs.
    Output,
    /// An argument that the result also has: the argument if it is set, otherwise the result.
    Both,
    /// It is the whole result, which is no object.
    Result,
    /// It is the id.
    Id,
    /// It is the `timeouts` block.
    Timeouts,
    /// It says that ownership is provisional.
    Imported,
}

/// How an attribute is declared and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// With a plain type, which has no flags inside.
    Plain,
    /// As nested attributes.
    Nested,
    /// As blocks.
    Block,
}

/// An attribute or a nested block.
#[derive(Debug)]
pub struct Attribute {
    /// Its name in Terraform.
    pub name: String,
    /// Its name in values.
    pub key: String,
    /// Where its value belongs.
    pub part: Part,
    /// Its type.
    pub shape: Shape,
    /// How it is declared.
    pub style: Style,
    /// Whether the user must set it.
    pub required: bool,
    /// Whether the user may set it, and need not.
    pub optional: bool,
    /// Whether the provider may set it.
    pub computed: bool,
    /// Whether Terraform hides it.
    pub sensitive: bool,
    /// Whether Terraform never stores it.
    pub write_only: bool,
    /// Its description, in Markdown.
    pub description: &'static str,
    /// The field that it stands for, unless the runtime added it.
    pub field: Option<&'static Field>,
}

/// A Terraform type, with how the core's values map to it.
#[derive(Debug)]
pub enum Shape {
    /// `bool`.
    Bool,
    /// `number`.
    Number,
    /// `string`.
    String,
    /// `dynamic`.
    Dynamic,
    /// A string of JSON, where `dynamic` cannot stand.
    JsonText {
        /// Whether text that is not JSON is taken as a string.
        bare_strings: bool,
    },
    /// A list, set or map.
    Collection(Nesting, Box<Shape>),
    /// One object, as a list or set of at most one.
    Wrapped(Nesting, Box<Shape>),
    /// An object.
    Object(Vec<Attribute>),
    /// An asset or archive of this kind.
    Special(&'static str, Vec<Attribute>),
    /// A union, as an object with one attribute for each variant.
    Variants(&'static UnionType, Vec<Attribute>),
}

/// A kind of collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// A list.
    List,
    /// A set.
    Set,
    /// A map.
    Map,
}

/// One step of a path as Terraform writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// An attribute.
    Attribute(String),
    /// A map's key.
    Key(String),
    /// A list's position.
    Index(usize),
}

impl Shape {
    /// The attributes of any kind of object.
    pub fn attributes(&self) -> Option<&[Attribute]> {
        match self {
            Self::Object(attributes) | Self::Special(_, attributes) | Self::Variants(_, attributes) => {
                Some(attributes)
            }
            _ => None,
        }
    }

    /// For an object or one collection of objects: the collection, and the objects' attributes.
    pub fn nested(&self) -> Option<(Option<Nesting>, &[Attribute])> {
        match self {
            Self::Collection(nesting, item) | Self::Wrapped(nesting, item) => {
                Some((Some(*nesting), item.attributes()?))
            }
            other => Some((None, other.attributes()?)),
        }
    }

    /// The type in Terraform's JSON notation.
    pub fn type_json(&self) -> Value {
        let of = |kind: &str, inner| Value::List(vec![kind.into(), inner]);
        match self {
            Self::Bool => "bool".into(),
            Self::Number => "number".into(),
            Self::String | Self::JsonText { .. } => "string".into(),
            Self::Dynamic => "dynamic".into(),
            Self::Collection(nesting, item) | Self::Wrapped(nesting, item) => {
                of(nesting.name(), item.type_json())
            }
            Self::Object(attributes) | Self::Special(_, attributes) | Self::Variants(_, attributes) => of(
                "object",
                attributes.iter().map(|attribute| (&attribute.name, attribute.shape.type_json())).collect(),
            ),
        }
    }

    /// Whether an attribute that passes `test` occurs at any depth.
    pub(crate) fn holds(&self, test: &dyn Fn(&Attribute) -> bool) -> bool {
        match self {
            Self::Collection(_, item) | Self::Wrapped(_, item) => item.holds(test),
            other => other
                .attributes()
                .unwrap_or_default()
                .iter()
                .any(|attribute| test(attribute) || attribute.shape.holds(test)),
        }
    }
}

impl Nesting {
    /// Terraform's word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Set => "set",
            Self::Map => "map",
        }
    }
}

impl Attribute {
    /// Why it is deprecated, if it is.
    pub fn deprecation(&self) -> Option<&'static str> {
        self.field?.standard("deprecationMessage").as_str()
    }
}

impl Document {
    /// The value of a top-level attribute.
    pub fn get(&self, attribute: &Attribute) -> &Value {
        match attribute.part {
            Part::Both if self.inputs.get(&attribute.key).is_null() => self.outputs.get(&attribute.key),
            Part::Input | Part::Both => self.inputs.get(&attribute.key),
            Part::Output => self.outputs.get(&attribute.key),
            Part::Result => &self.outputs,
            Part::Id => &self.id,
            Part::Timeouts => &self.timeouts,
            Part::Imported => &self.imported,
        }
    }

    pub(crate) fn set(&mut self, attribute: &Attribute, value: Value) {
        match attribute.part {
            Part::Input | Part::Both => self.inputs.set(&attribute.key, value),
            Part::Output => self.outputs.set(&attribute.key, value),
            Part::Result => self.outputs = value,
            Part::Id => self.id = value,
            Part::Timeouts => self.timeouts = value,
            Part::Imported => self.imported = value,
        }
    }
}

impl Form {
    /// Whether the runtime added an attribute for this part.
    pub fn has(&self, part: Part) -> bool {
        self.attributes.iter().any(|attribute| attribute.part == part)
    }

    /// A path of the core's, in Terraform's names. It ends early at a set, whose entries Terraform
    /// cannot address, and at a value with no attributes of its own.
    pub fn selectors(&self, path: &Path) -> Vec<Selector> {
        let mut selectors = Vec::new();
        let mut shape: Option<&Shape> = None;
        for step in &path.0 {
            if let Some(Shape::Wrapped(Nesting::List, item)) = shape {
                selectors.push(Selector::Index(0));
                shape = Some(item);
            }
            let attributes = shape.map_or(Some(&self.attributes[..]), Shape::attributes);
            let attribute = |key: &String| attributes?.iter().find(|attribute| attribute.key == *key);
            let (selector, next) = match (step, shape) {
                (Step::Index(index), Some(Shape::Collection(Nesting::List, item))) => {
                    (Selector::Index(*index), &**item)
                }
                (Step::Key(key), Some(Shape::Collection(Nesting::Map, item))) => {
                    (Selector::Key(key.clone()), &**item)
                }
                (Step::Key(key), _) if let Some(found) = attribute(key) => {
                    (Selector::Attribute(found.name.clone()), &found.shape)
                }
                _ => break,
            };
            selectors.push(selector);
            shape = Some(next);
        }
        selectors
    }

    /// The whole of a path of the core's, with Terraform's names as far as they go.
    pub fn describe(&self, path: &Path) -> Path {
        let mut attributes = &self.attributes[..];
        let mut entry_of_map = false;
        let rename = |step: &Step| {
            let found = match step {
                Step::Key(key) if !std::mem::take(&mut entry_of_map) => {
                    attributes.iter().find(|attribute| attribute.key == *key)
                }
                _ => None,
            };
            let Some(found) = found else { return step.clone() };
            let (nesting, inner) = found.shape.nested().unwrap_or_default();
            (attributes, entry_of_map) = (inner, nesting == Some(Nesting::Map));
            found.name.as_str().into()
        };
        Path(path.0.iter().map(rename).collect())
    }
}
