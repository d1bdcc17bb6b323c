//! The names of entries, and the reasons for which a merge is refused.

use std::fmt;

use crate::{Failure, Path, Value};

/// One step in the name of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EntryStep {
    /// The shared field, by its name in the schema.
    pub field: &'static str,
    /// The entry's key as it is spelled: a member, a map key, a key field's value, or a list of
    /// several key fields' values.
    pub key: Value,
}

/// An entry of a shared collection, with the entries that hold it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EntryName(pub Vec<EntryStep>);

impl fmt::Display for EntryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<String> = self.0.iter().map(|step| format!("{}[{}]", step.field, step.key)).collect();
        f.write_str(&steps.join("."))
    }
}

/// Why a merge cannot go ahead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The entry.
    pub entry: EntryName,
    /// Where the inputs declare it, or the collection that no longer does.
    pub path: Path,
    /// What is wrong.
    pub kind: ConflictKind,
}

/// The ways in which owners collide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    /// The entry is declared, but exists and is someone else's.
    Taken {
        /// What the inputs say.
        declared: Value,
        /// What the live object says.
        live: Value,
    },
    /// The entry is no longer declared, but holds these entries of other owners.
    Occupied(Vec<EntryName>),
    /// The entry is no longer declared, but is not as the resource wrote it. Either someone edited
    /// it, or an earlier removal went unrecorded and the key is now someone else's.
    Altered {
        /// What the live object says.
        live: Value,
    },
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            ConflictKind::Taken { declared, live } => {
                write!(
                    f,
                    "{} already exists and is not owned by this resource: it is {live}, and is declared as {declared}",
                    self.entry
                )
            }
            ConflictKind::Occupied(others) => {
                let others: Vec<String> = others.iter().map(EntryName::to_string).collect();
                write!(
                    f,
                    "{} cannot be removed while it holds entries of other owners: {}",
                    self.entry,
                    others.join(", ")
                )
            }
            ConflictKind::Altered { live } => {
                write!(
                    f,
                    "{} is not removed, because it has changed since this resource wrote it: it is {live}. \
                     If it is still this resource's, apply with it declared first. If an earlier destroy \
                     went through and it is now another owner's, remove this resource from state",
                    self.entry
                )
            }
        }
    }
}

impl From<Conflict> for Failure {
    fn from(conflict: Conflict) -> Self {
        let reason = conflict.to_string();
        Self::new(conflict.path, reason)
    }
}
