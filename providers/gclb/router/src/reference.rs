//! Links to backends and URL maps, in all their spellings.

use std::fmt;

/// The kind of resource that a [`Reference`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Collection {
    /// `backendServices`
    BackendServices,
    /// `backendBuckets`
    BackendBuckets,
    /// `urlMaps`
    UrlMaps,
}

impl Collection {
    /// The collection's segment in a link.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BackendServices => "backendServices",
            Self::BackendBuckets => "backendBuckets",
            Self::UrlMaps => "urlMaps",
        }
    }
}

/// A link to a backend service, a backend bucket or a URL map. It displays as its path from
/// `projects/` on, or from `global/` or `regions/` if the project is unknown.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reference {
    /// The project, unless the link began at `global/` or `regions/`.
    pub project: Option<String>,
    /// The region; `None` for a global resource.
    pub region: Option<String>,
    /// The kind of resource.
    pub collection: Collection,
    /// The resource's name.
    pub name: String,
}

/// Why a text is no [`Reference`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReferenceError(&'static str);

impl fmt::Display for ReferenceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for ReferenceError {}

const BAD_FORM: ReferenceError = ReferenceError(
    "expected a link such as projects/PROJECT/global/COLLECTION/NAME or regions/REGION/COLLECTION/NAME",
);

impl Reference {
    /// Reads a full link of any API host and version, or a path that starts at `compute/`,
    /// `projects/`, `global/` or `regions/`.
    pub fn parse(text: &str) -> Result<Self, ReferenceError> {
        let origins = ["https://", "http://", "//"];
        let path = match origins.iter().find_map(|origin| text.strip_prefix(origin)) {
            Some(rest) => rest.split_once('/').ok_or(BAD_FORM)?.1,
            None => text.strip_prefix('/').unwrap_or(text),
        };
        let segments: Vec<&str> = path.splitn(10, '/').collect();
        let segments = match &segments[..] {
            ["compute", "v1" | "beta" | "alpha", rest @ ..] => rest,
            rest => rest,
        };
        let (project, segments) = match segments {
            ["projects", project, rest @ ..] => (Some(*project), rest),
            rest => (None, rest),
        };
        let (region, collection, name) = match *segments {
            ["global", collection, name] => (None, collection, name),
            ["regions", region, collection, name] => (Some(region), collection, name),
            _ => return Err(BAD_FORM),
        };
        let collection = [Collection::BackendServices, Collection::BackendBuckets, Collection::UrlMaps]
            .into_iter()
            .find(|known| known.as_str() == collection)
            .ok_or(ReferenceError("the collection must be backendServices, backendBuckets or urlMaps"))?;
        if !project.is_none_or(is_project) {
            return Err(ReferenceError("the project is not a valid project id or number"));
        }
        if !region.is_none_or(is_name) {
            return Err(ReferenceError("the region is not a valid region name"));
        }
        let is_id = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
        if !is_name(name) && !is_id {
            return Err(ReferenceError(NAME_RULE));
        }
        Ok(Self {
            project: project.map(str::to_owned),
            region: region.map(str::to_owned),
            collection,
            name: name.to_owned(),
        })
    }

    /// Fills in the project, unless the link names its own.
    #[must_use]
    pub fn resolve(mut self, project: Option<&str>) -> Self {
        if self.project.is_none() {
            self.project = project.map(str::to_owned);
        }
        self
    }

    /// Whether both name one resource, seen from `project`.
    /// A link whose project stays unknown could be in any, so only the rest of it is compared.
    fn same_as(&self, other: &Self, project: Option<&str>) -> bool {
        let ours = self.project.as_deref().or(project);
        let theirs = other.project.as_deref().or(project);
        self.name == other.name
            && self.collection == other.collection
            && self.region == other.region
            && ours.zip(theirs).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Whether two texts are equal, or are links to one resource as seen from `project`.
    pub fn equivalent(left: &str, right: &str, project: Option<&str>) -> bool {
        left == right
            || matches!(
                (Self::parse(left), Self::parse(right)),
                (Ok(left), Ok(right)) if left.same_as(&right, project)
            )
    }

    /// The full link as the API returns it; `None` if the project is unknown.
    pub fn self_link(&self) -> Option<String> {
        self.project.is_some().then(|| format!("https://www.googleapis.com/compute/v1/{self}"))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(project) = &self.project {
            write!(f, "projects/{project}/")?;
        }
        match &self.region {
            Some(region) => write!(f, "regions/{region}/")?,
            None => f.write_str("global/")?,
        }
        write!(f, "{}/{}", self.collection.as_str(), self.name)
    }
}

pub(crate) const NAME_RULE: &str = "a name has 1 to 63 lowercase letters, digits and hyphens, \
    starts with a letter and does not end with a hyphen";

pub(crate) fn is_name(text: &str) -> bool {
    text.len() <= 63
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && !text.ends_with('-')
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// Older projects carry a domain: `example.com:shop`.
fn is_project(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b':'))
}
