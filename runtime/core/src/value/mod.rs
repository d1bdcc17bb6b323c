//! The one dynamic value that every rule works on.

mod json;
mod number;

use std::collections::BTreeMap;

pub use json::JsonError;
pub use number::Number;

/// The deepest nesting that any decoder accepts.
pub const MAX_DEPTH: usize = 128;

/// The entries of a map, or the properties of an object. An object leaves out what is null.
pub type Map = BTreeMap<String, Value>;

/// A JSON value that can also be unknown or secret.
///
/// The order is total, but is meant only for sorting.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// Nothing.
    #[default]
    Null,
    /// Not known until apply.
    Unknown,
    /// A boolean.
    Bool(bool),
    /// A number, with all its digits.
    Number(Number),
    /// A string.
    String(String),
    /// A list.
    List(Vec<Value>),
    /// A map or an object.
    Map(Map),
    /// A value that must not be shown or stored in clear.
    Secret(Box<Value>),
    /// A component's value, with the URNs of the resources that it comes from.
    Derived(Box<Value>, Vec<String>),
}

static NULL: Value = Value::Null;

impl Value {
    /// A map without entries.
    pub fn empty_map() -> Self {
        Self::Map(Map::new())
    }

    /// This value, marked as secret.
    pub fn secret(self) -> Self {
        match self {
            Self::Secret(_) => self,
            other => Self::Secret(Box::new(other)),
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether this is null, or a list or map without entries.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// Whether this is what many APIs leave out: empty, `false`, `0`, or a map of such values.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Bool(value) => !value,
            Self::Number(number) => number.as_i64() == Some(0),
            Self::String(text) => text.is_empty(),
            Self::Map(entries) => entries.values().all(Self::is_blank),
            other => other.is_empty(),
        }
    }

    /// Whether nothing in this is unknown.
    pub fn is_known(&self) -> bool {
        !self.any(&|value| matches!(value, Self::Unknown))
    }

    /// Whether anything in this is marked secret.
    pub fn has_secret(&self) -> bool {
        self.any(&|value| matches!(value, Self::Secret(_)))
    }

    fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Map(entries) => entries.values().any(|entry| entry.any(test)),
                Self::Secret(inner) | Self::Derived(inner, _) => inner.any(test),
                _ => false,
            }
    }

    /// Calls `visit` on this and then on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Map(entries) => entries.values().for_each(|entry| entry.walk(visit)),
            Self::Secret(inner) | Self::Derived(inner, _) => inner.walk(visit),
            _ => {}
        }
    }

    /// Calls `edit` on everything inside this, and then on this.
    pub fn rewrite(&mut self, edit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.rewrite(edit)),
            Self::Map(entries) => entries.values_mut().for_each(|entry| entry.rewrite(edit)),
            Self::Secret(inner) | Self::Derived(inner, _) => inner.rewrite(edit),
            _ => {}
        }
        edit(self);
    }

    /// This value without secret marks and dependencies.
    pub fn unmarked(mut self) -> Self {
        self.rewrite(&mut |value| {
            if let Self::Secret(inner) | Self::Derived(inner, _) = value {
                *value = inner.take();
            }
        });
        self
    }

    /// This value without its outermost marks, which pass to its items or entries.
    pub fn opened(self) -> Self {
        let (mut inner, mark): (Self, &dyn Fn(Self) -> Self) = match self {
            Self::Secret(inner) => (inner.opened(), &Self::secret),
            Self::Derived(inner, urns) => {
                (inner.opened(), &move |part| Self::Derived(Box::new(part), urns.clone()))
            }
            bare => return bare,
        };
        let pass_on = |part: &mut Self| *part = if part.is_null() { Self::Null } else { mark(part.take()) };
        match &mut inner {
            Self::List(items) => items.iter_mut().for_each(pass_on),
            Self::Map(entries) => entries.values_mut().for_each(pass_on),
            _ => {}
        }
        inner
    }

    /// Moves the value out, leaving null.
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    /// A map's entry, or null.
    pub fn get(&self, key: &str) -> &Self {
        self.as_map().and_then(|entries| entries.get(key)).unwrap_or(&NULL)
    }

    /// Removes a map's entry and returns it, or null.
    pub fn remove(&mut self, key: &str) -> Self {
        match self {
            Self::Map(entries) => entries.remove(key).unwrap_or_default(),
            _ => Self::Null,
        }
    }

    /// A copy of a map's other entries.
    pub(crate) fn without(&self, key: &str) -> Self {
        self.entries().filter(|(name, _)| *name != key).map(|(name, value)| (name, value.clone())).collect()
    }

    /// Sets an object's property; null removes it. A null `self` first becomes an object, and
    /// anything else that is no map stays as it is.
    pub fn set(&mut self, key: &str, value: impl Into<Self>) {
        if self.is_null() {
            *self = Self::empty_map();
        }
        let Self::Map(entries) = self else { return };
        match value.into() {
            Self::Null => entries.remove(key),
            value => entries.insert(key.to_owned(), value),
        };
    }

    /// Edits an object's property in place, as [`Self::set`] would.
    pub fn edit(&mut self, key: &str, edit: impl FnOnce(&mut Self)) {
        let Self::Map(entries) = self else { return };
        if let Some(value) = entries.get_mut(key) {
            edit(value);
            if value.is_null() {
                entries.remove(key);
            }
        } else {
            let mut value = Self::Null;
            edit(&mut value);
            self.set(key, value);
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The number, if this is a whole one that is not negative.
    pub fn as_count(&self) -> Option<usize> {
        usize::try_from(self.as_number()?.as_i64()?).ok()
    }

    /// Whether this is `true`.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The entries of a map.
    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Self::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&String, &Self)> {
        self.as_map().into_iter().flatten()
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, to edit; none for anything else.
    pub fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::List(items) => items,
            _ => &mut [],
        }
    }

    /// The strings in a list.
    pub fn texts(&self) -> Vec<String> {
        self.items().iter().filter_map(Self::as_str).map(str::to_owned).collect()
    }

    /// What kind of value this is, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Unknown => "a value that is not known yet",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "an object",
            Self::Secret(inner) | Self::Derived(inner, _) => inner.kind(),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Number(value.into())
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::String(value.to_owned())
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self::String(value)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl<K: Into<String>> FromIterator<(K, Value)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}
