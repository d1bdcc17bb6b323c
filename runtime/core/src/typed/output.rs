//! The values that components pass around.

use std::fmt;
use std::marker::PhantomData;

use super::Typed;
use crate::descriptor::Type;
use crate::{Failure, Value};

/// A `T` that may be unknown or secret, and that remembers which resources it comes from.
///
/// Whatever is computed from it inherits all three. Only components have such fields.
pub struct Output<T> {
    value: Value,
    of: PhantomData<fn() -> T>,
}

impl<T: Typed> Output<T> {
    /// Wraps a value that is taken to be a `T`.
    pub fn from_marked(value: Value) -> Self {
        Self { value, of: PhantomData }
    }

    /// Computes another output. If any part of this one is unknown, so is the result, and
    /// `compute` does not run.
    pub fn map<U: Typed>(&self, compute: impl FnOnce(T) -> U) -> Result<Output<U>, Failure> {
        let result = if self.value.is_known() {
            compute(T::from_value(self.value.clone().unmarked())?).into_value()
        } else {
            Value::Unknown
        };
        Ok(Output::from_marked(inherit(&[&self.value], result)))
    }

    /// As [`Self::map`], from two outputs.
    pub fn zip<S: Typed, U: Typed>(
        &self,
        other: &Output<S>,
        compute: impl FnOnce(T, S) -> U,
    ) -> Result<Output<U>, Failure> {
        let result = if self.value.is_known() && other.value.is_known() {
            compute(
                T::from_value(self.value.clone().unmarked())?,
                S::from_value(other.value.clone().unmarked())?,
            )
            .into_value()
        } else {
            Value::Unknown
        };
        Ok(Output::from_marked(inherit(&[&self.value, &other.value], result)))
    }

    /// This output, marked secret.
    pub fn secret(self) -> Self {
        Self::from_marked(self.value.secret())
    }

    /// This output, for a field that is optional.
    pub fn some(self) -> Output<Option<T>> {
        Output::from_marked(self.value)
    }

    /// One property of an object, which stays known when only its siblings are unknown.
    #[doc(hidden)]
    pub fn property<U: Typed>(&self, name: &str) -> Output<U> {
        Output::from_marked(project(&self.value, name))
    }
}

fn project(value: &Value, name: &str) -> Value {
    match value {
        Value::Unknown => Value::Unknown,
        Value::Secret(inner) => project(inner, name).secret(),
        Value::Derived(inner, urns) => Value::Derived(Box::new(project(inner, name)), urns.clone()),
        object => object.get(name).clone(),
    }
}

/// Gives `result` the secrecy and dependencies of everything in `sources`.
fn inherit(sources: &[&Value], result: Value) -> Value {
    let result = if sources.iter().any(|source| source.has_secret()) { result.secret() } else { result };
    let urns: Vec<String> = sources.iter().flat_map(|source| source.dependencies()).collect();
    if urns.is_empty() { result } else { Value::Derived(Box::new(result), urns) }
}

impl Value {
    /// The URNs that any part of this comes from, sorted.
    pub fn dependencies(&self) -> Vec<String> {
        let mut all = std::collections::BTreeSet::new();
        self.walk(&mut |value| {
            if let Self::Derived(_, urns) = value {
                all.extend(urns);
            }
        });
        all.into_iter().cloned().collect()
    }
}

impl<T: Typed> Typed for Output<T> {
    const OPTIONAL: bool = T::OPTIONAL;

    fn ty() -> Type {
        T::ty()
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        Ok(Self::from_marked(value))
    }

    fn into_value(self) -> Value {
        self.value
    }
}

impl<T: Typed> From<T> for Output<T> {
    fn from(known: T) -> Self {
        Self::from_marked(known.into_value())
    }
}

impl<T> Clone for Output<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), of: PhantomData }
    }
}

impl<T> PartialEq for Output<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> fmt::Debug for Output<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Output({})", self.value)
    }
}
