//! A resource's state: typed, as handlers see it, and as stored by earlier versions.

use std::fmt;

use sutler_core::descriptor::{Link, ObjectType};
use sutler_core::typed::{Object, Resource, Typed};
use sutler_core::{Failure, Value};

use super::erased::attempt;
use crate::Result;

/// A resource that exists.
pub struct State<R: Resource> {
    /// What `read` needs to find it, and what users import it by. An update cannot change it.
    pub id: String,
    /// Its inputs, as the API holds them.
    pub inputs: R,
    /// What the API added.
    pub outputs: R::Outputs,
}

impl<R: Resource> State<R> {
    /// Puts a state together.
    pub fn new(id: impl Into<String>, inputs: R, outputs: R::Outputs) -> Self {
        Self { id: id.into(), inputs, outputs }
    }

    pub(crate) fn from_record(record: Record) -> Result<Self, Failure> {
        Ok(Self {
            id: record.id,
            inputs: attempt!(R::from_value(record.inputs)),
            outputs: attempt!(Typed::from_value(record.outputs)),
        })
    }

    pub(crate) fn into_record(self) -> Record {
        Record { id: self.id, inputs: self.inputs.into_value(), outputs: self.outputs.into_value() }
    }
}

impl<R: Resource + Clone> Clone for State<R>
where
    R::Outputs: Clone,
{
    fn clone(&self) -> Self {
        Self::new(self.id.clone(), self.inputs.clone(), self.outputs.clone())
    }
}

impl<R: Resource + fmt::Debug> fmt::Debug for State<R>
where
    R::Outputs: fmt::Debug,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, inputs, outputs } = self;
        f.debug_struct("State").field("id", id).field("inputs", inputs).field("outputs", outputs).finish()
    }
}

/// A [`State`] without its types.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    pub id: String,
    pub inputs: Value,
    pub outputs: Value,
}

/// State that an earlier version, or another resource type, wrote.
pub struct Stored<'a> {
    /// The type that wrote it, as the engine names it; empty where Pulumi does not say.
    pub type_name: &'a str,
    /// That type's state version.
    pub version: u64,
    /// Its id, or empty if the stored state shows none.
    pub id: &'a str,
    pub(crate) read: &'a dyn Fn(Link<&'static ObjectType>) -> Result<Value>,
}

impl Stored<'_> {
    /// Reads the stored inputs and outputs that `T` has fields for, under either engine's names.
    pub fn decode<T: Object>(&self) -> Result<T> {
        Ok(T::from_value((self.read)(Link::Code(T::descriptor))?)?)
    }
}
