//! The keys that Sutler's schemas and derives share.
//!
//! [`KEYS`] pairs every `#[resource(...)]` attribute with its place in a package schema. The
//! derives read it one way and the generator the other, so neither can say what the other cannot.

mod keys;
pub mod layout;
pub mod names;
pub mod rules;

pub use keys::KEYS;

/// One attribute and the schema key that means the same.
#[derive(Debug)]
pub struct Key {
    /// The name inside `#[resource(...)]`.
    pub attribute: &'static str,
    /// Where a schema says it.
    pub home: Home,
    /// The shape of its value.
    pub form: Form,
    /// What it may be attached to.
    pub places: &'static [Place],
    /// What it means, in a sentence or two.
    pub doc: &'static str,
}

/// Where a key lives in a package schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// At this path, in Pulumi's own format.
    Standard(&'static [&'static str]),
    /// Under `language.sutler`, with this name.
    Sutler(&'static str),
    /// Nowhere by name: the schema's structure says it, as described here.
    Structure(&'static str),
}

/// The shape of a key's value, as an attribute and as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `secret`; `true`.
    Flag,
    /// `pattern = "a+"`; a string.
    Text,
    /// `env("A", "B")`; a list of strings.
    Texts,
    /// `min_items = 1`; a whole number that is not negative.
    Count,
    /// `minimum = -0.5`; a number.
    Number,
    /// `default = "a"`; a string, number or boolean.
    Literal,
    /// `list = "set"`; one of these strings.
    Choice(&'static [&'static str]),
    /// `timeout = "20m"`; a string of whole hours, minutes and seconds such as `1h30m`.
    Duration,
    /// `members(hosts)`; one property name.
    Field,
    /// `key(host, path)`; a list of property names.
    Fields,
    /// `exactly_one_of(a, b)` or `exactly_one_of((a, b), (a, c))`; a list of lists of property names.
    Groups,
    /// `entry_of(matchers.name)`; a list's name and one of its entries' properties, joined by a dot.
    FieldPath,
    /// `equivalence = "case"`, `"json"` or a function's path; `"case"`, `"json"` or `{"function": NAME}`.
    Equivalence,
    /// `outputs = SiteOutputs`; a Rust type.
    Type,
    /// `schema = r#"{...}"#`; a JSON object, as text.
    Json,
}

/// Something that takes keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A struct's field; a property.
    Field,
    /// A `#[derive(Object)]` struct; an object type.
    Object,
    /// A `#[derive(Resource)]` struct; a resource.
    Resource,
    /// A `#[derive(Component)]` struct; a resource with `isComponent`.
    Component,
    /// A `#[derive(Function)]` struct; a function or method.
    Function,
    /// A `#[derive(Enum)]` enum; an enum type.
    Enum,
    /// One of its variants; an entry of `enum`.
    EnumValue,
    /// A `#[derive(Union)]` enum; a `oneOf`.
    Union,
    /// One of its variants; a member of `oneOf`.
    UnionVariant,
}

impl Place {
    /// What messages call it, with its article.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Field => "a field",
            Self::Object => "an object",
            Self::Resource => "a resource",
            Self::Component => "a component",
            Self::Function => "a function",
            Self::Enum => "an enum",
            Self::EnumValue => "an enum's value",
            Self::Union => "a union",
            Self::UnionVariant => "a union's variant",
        }
    }
}

/// The keys that `place` takes.
pub fn keys_at(place: Place) -> impl Iterator<Item = &'static Key> {
    KEYS.iter().filter(move |key| key.places.contains(&place))
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn suggest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let typed = fold(typed);
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&typed, &fold(candidate)), candidate))
        .filter(|(distance, _)| *distance <= (typed.len() / 3).max(1))
        .min()
        .map(|(_, candidate)| candidate)
}

/// The end of a message that offers what [`suggest`] finds; empty if it finds nothing.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    suggest(typed, candidates).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}
