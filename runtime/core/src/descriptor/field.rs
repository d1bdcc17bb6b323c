//! One field of an object, with its rules.

use std::sync::OnceLock;

use regex_lite::Regex;
use sutler_vocabulary::names::terraform_identifier;

use super::{Type, additions, text};
use crate::{Number, Value};

/// An author's equivalence. It maps a string to the form that all its spellings share, given the
/// inputs of the resource that holds it.
pub type Canonicalize = fn(text: &str, inputs: &Value) -> String;

/// When two strings mean the same.
#[derive(Clone, Copy, Debug)]
pub enum Equivalence {
    /// Only when they are equal.
    Exact,
    /// When they differ only in case.
    Case,
    /// When they are the same JSON value.
    Json,
    /// When the function gives the same result for both.
    Function(Canonicalize),
}

/// How a list's entries are told apart. Fields go by their Rust names.
#[derive(Debug)]
pub enum ListRule {
    /// By position.
    Atomic,
    /// By their whole value.
    Set,
    /// By these fields.
    Keyed(Vec<String>),
    /// Each item of this inner list is an entry of its own.
    Grouped(String),
}

/// The validators of a field.
#[derive(Debug, Default)]
pub struct Limits {
    /// The source of a regular expression that strings must match.
    pub pattern: Option<String>,
    compiled: OnceLock<Result<Regex, regex_lite::Error>>,
    /// The least and greatest length of a string.
    pub length: (Option<usize>, Option<usize>),
    /// The least and greatest number.
    pub range: (Option<Number>, Option<Number>),
    /// The least and greatest number of entries.
    pub items: (Option<usize>, Option<usize>),
    /// Fields of a list's entries that are unique together.
    pub unique_by: Vec<String>,
    /// Siblings that must be set when this field is.
    pub required_with: Vec<String>,
    /// A list, and the field of its entries that this value must name.
    pub entry_of: Option<(String, String)>,
}

impl Limits {
    /// The pattern, compiled on first use.
    pub fn regex(&self) -> Option<&Result<Regex, regex_lite::Error>> {
        let pattern = self.pattern.as_deref()?;
        Some(self.compiled.get_or_init(|| Regex::new(pattern)))
    }
}

/// One field of an object. The reference table in the docs says what each key means.
#[derive(Debug)]
pub struct Field {
    /// The name in the schema, and in values.
    pub name: String,
    /// The name by which other keys refer to the field.
    pub rust: String,
    /// The name that the field asks for in Terraform.
    pub terraform_name: String,
    /// The type of its value.
    pub ty: Type,
    /// Whether a handler can see it absent.
    pub optional: bool,
    /// The default or constant, or null.
    pub default: Value,
    /// Whether the default is the only value allowed.
    pub constant: bool,
    /// Variables to try before the default.
    pub env: Vec<String>,
    /// Whether it is secret or write-only.
    pub secret: bool,
    /// Whether Terraform never stores it.
    pub write_only: bool,
    /// Whether it is left out of a resource's outputs.
    pub input_only: bool,
    /// Whether the server or the auto-namer fills it in.
    pub computed: bool,
    /// Whether a name is generated for it.
    pub auto_name: bool,
    /// Whether no update changes this output.
    pub stable: bool,
    /// Whether a change replaces the resource.
    pub replace: bool,
    /// Whether that replacement deletes first.
    pub delete_first: bool,
    /// Whether others may add to it.
    pub shared: bool,
    /// Whether it is no part of the remote object.
    pub local: bool,
    /// Whether a blank value means the same as none.
    pub absent_is_zero: bool,
    /// How its entries are told apart.
    pub list: ListRule,
    /// When two of its strings mean the same.
    pub equivalence: Equivalence,
    /// Its validators.
    pub limits: Limits,
    /// All that was said of it, in the format of [`crate::descriptor`].
    pub description: Value,
}

impl Field {
    /// Reads a field's description.
    pub fn new(description: Value, ty: Type, optional: bool) -> Self {
        let (schema, ours) = (description.get("schema"), additions(&description));
        // Schemas often put these flags on the echoed output alone.
        let standard = |key| schema.get(key).is_true() || description.get("output_schema").get(key).is_true();
        let flag = |key| ours.get(key).is_true();
        let name = text(description.get("name"));
        let constant = !schema.get("const").is_null();
        let default = schema.get(if constant { "const" } else { "default" }).clone();
        let output = description.get("output").as_str();
        Self {
            rust: description.get("rust").as_str().unwrap_or(&name).to_owned(),
            terraform_name: ours
                .get("terraformName")
                .as_str()
                .map_or_else(|| terraform_identifier(&name), str::to_owned),
            ty,
            optional,
            constant,
            env: schema.get("defaultInfo").get("environment").texts(),
            secret: standard("secret") || flag("writeOnly"),
            write_only: flag("writeOnly"),
            input_only: output == Some("never") || flag("writeOnly"),
            computed: flag("computed")
                || flag("autoName")
                || (optional && default.is_null() && output == Some("always")),
            auto_name: flag("autoName"),
            stable: flag("stable"),
            replace: standard("replaceOnChanges")
                || standard("willReplaceOnChanges")
                || flag("deleteBeforeReplace"),
            delete_first: flag("deleteBeforeReplace"),
            shared: flag("shared"),
            local: flag("local"),
            absent_is_zero: flag("absentIsZero"),
            list: list_rule(ours),
            equivalence: match ours.get("equivalence").as_str() {
                Some("case") => Equivalence::Case,
                Some("json") => Equivalence::Json,
                _ => Equivalence::Exact,
            },
            limits: limits(ours),
            name,
            default,
            description,
        }
    }

    /// Whether the provider can supply a value that the user leaves out.
    pub fn is_filled(&self) -> bool {
        self.computed || !self.default.is_null() || !self.env.is_empty()
    }

    /// Whether an API may never return its value.
    pub fn may_be_withheld(&self) -> bool {
        self.secret || self.input_only || self.local
    }

    /// Whether `value` is one that an API may not tell from none. A map with keys is not.
    pub fn is_zero(&self, value: &Value) -> bool {
        if value.as_map().is_some() && self.ty.as_object().is_none() {
            value.is_empty()
        } else {
            value.is_blank()
        }
    }

    /// Whether the user must write a value.
    pub fn is_required(&self) -> bool {
        !self.optional && !self.is_filled()
    }

    /// A standard schema key, such as `description` or `deprecationMessage`.
    pub fn standard(&self, key: &str) -> &Value {
        self.description.get("schema").get(key)
    }

    /// A key under `language.sutler`.
    pub fn addition(&self, key: &str) -> &Value {
        additions(&self.description).get(key)
    }
}

fn list_rule(ours: &Value) -> ListRule {
    match (ours.get("members").as_str(), ours.get("key").texts(), ours.get("list").as_str()) {
        (Some(members), ..) => ListRule::Grouped(members.to_owned()),
        (None, key, _) if !key.is_empty() => ListRule::Keyed(key),
        (.., Some("set")) => ListRule::Set,
        _ => ListRule::Atomic,
    }
}

fn limits(ours: &Value) -> Limits {
    let counts = |least, most| (ours.get(least).as_count(), ours.get(most).as_count());
    let entry_of = ours.get("entryOf").as_str().and_then(|path| path.split_once('.'));
    Limits {
        pattern: ours.get("pattern").as_str().map(str::to_owned),
        compiled: OnceLock::new(),
        length: counts("minLength", "maxLength"),
        range: (ours.get("minimum").as_number().cloned(), ours.get("maximum").as_number().cloned()),
        items: counts("minItems", "maxItems"),
        unique_by: ours.get("uniqueBy").texts(),
        required_with: ours.get("requiredWith").texts(),
        entry_of: entry_of.map(|(list, field)| (list.to_owned(), field.to_owned())),
    }
}
