//! The parts of a request's path. They are checked on the way in, so none can alter a URL.

use std::fmt;

use crate::{Error, ErrorKind};

/// A project's global resources, or those in one region. It displays as its path.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scope {
    project: String,
    region: Option<String>,
}

impl Scope {
    /// The scope of a region, or without one the global scope.
    pub fn new(project: &str, region: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            project: segment("project", project)?,
            region: region.map(|region| segment("region", region)).transpose()?,
        })
    }

    /// The global scope of a project.
    pub fn global(project: &str) -> Result<Self, Error> {
        Self::new(project, None)
    }

    /// The map of this name in the scope.
    pub fn map(&self, name: &str) -> Result<MapId, Error> {
        Ok(MapId { scope: self.clone(), name: segment("URL map name", name)? })
    }

    /// The project.
    pub fn project(&self) -> &str {
        &self.project
    }

    /// The region, unless the scope is global.
    pub fn region(&self) -> Option<&str> {
        self.region.as_deref()
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.region {
            Some(region) => write!(f, "projects/{}/regions/{region}", self.project),
            None => write!(f, "projects/{}/global", self.project),
        }
    }
}

/// The address of one URL map. It displays as its path, from `projects/` on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MapId {
    scope: Scope,
    name: String,
}

impl MapId {
    /// Where the map lives.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The map's name.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for MapId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/urlMaps/{}", self.scope, self.name)
    }
}

/// Accepts a text only if it is one path segment as it stands. Finer rules are the API's.
pub(crate) fn segment(what: &str, text: &str) -> Result<String, Error> {
    // Older projects are like `example.com:shop`, and service accounts are addresses.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:@".contains(c);
    if text.len() <= 255
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_plain)
    {
        return Ok(text.to_owned());
    }
    Err(Error::new(ErrorKind::Invalid, format!("{text:?} is not a valid {what}")))
}
