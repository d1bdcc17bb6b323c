//! A value in a map that knows its own place.

use serde_json::Value;

use crate::Problem;

const LONGEST_QUOTED_VALUE: usize = 200;

/// A value and the way to it. The way is spelled out only when there is a problem to report.
///
/// Accessors treat a value of the wrong type as absent; [`crate::shape`] reports those.
#[derive(Clone, Copy)]
pub(crate) struct Node<'m, 'p> {
    pub value: &'m Value,
    parent: Option<&'p Node<'m, 'p>>,
    key: &'static str,
    index: Option<usize>,
}

impl<'m> Node<'m, '_> {
    pub fn root(value: &'m Value) -> Self {
        Self { value, parent: None, key: "", index: None }
    }

    pub fn get(&self, key: &'static str) -> Node<'m, '_> {
        Node { value: &self.value[key], parent: Some(self), key, index: None }
    }

    pub fn items(&self, key: &'static str) -> impl ExactSizeIterator<Item = Node<'m, '_>> {
        let items = self.value[key].as_array().map_or(&[][..], Vec::as_slice);
        items.iter().enumerate().map(move |(index, value)| Node {
            value,
            parent: Some(self),
            key,
            index: Some(index),
        })
    }

    pub fn exists(&self) -> bool {
        !self.value.is_null()
    }

    /// Whether the value says anything: clients spell "unset" as `""`, `false` and `[]` too.
    pub fn is_set(&self) -> bool {
        match self.value {
            Value::Null | Value::Bool(false) => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            _ => true,
        }
    }

    pub fn text(&self) -> &'m str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn nonempty_text(&self) -> Option<&'m str> {
        Some(self.text()).filter(|text| !text.is_empty())
    }

    /// The API writes 64-bit integers as strings, and reads `1`, `1.0` and `"1"` alike.
    pub fn integer(&self) -> Option<i64> {
        const LARGEST_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT_FLOAT;
        match self.value {
            Value::String(text) => text.parse().ok(),
            number => number.as_i64().or_else(|| number.as_f64().filter(is_whole).map(|whole| whole as i64)),
        }
    }

    /// Which of some mutually exclusive fields is in force. An empty one counts only if no other is set.
    pub fn choice(&self, keys: &[&'static str]) -> Option<&'static str> {
        let set = keys.iter().find(|key| self.get(key).is_set());
        set.or_else(|| keys.iter().find(|key| self.get(key).exists())).copied()
    }

    pub fn field(&self) -> String {
        let mut field = self.parent.map(Node::field).unwrap_or_default();
        if !field.is_empty() {
            field.push('.');
        }
        field.push_str(self.key);
        if let Some(index) = self.index {
            field.push_str(&format!("[{index}]"));
        }
        field
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        let value = match self.value {
            Value::String(text) => text.chars().take(LONGEST_QUOTED_VALUE).collect(),
            Value::Bool(_) | Value::Number(_) => self.value.to_string(),
            _ => String::new(),
        };
        Problem { field: self.field(), value, message: message.into(), certain: true }
    }

    /// A problem that the API may not see as one.
    pub fn doubt(&self, message: impl Into<String>) -> Problem {
        self.problem(message).certain_if(false)
    }
}
