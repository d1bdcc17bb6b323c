//! Which map or backend a text means.

use gclb_compute::{MapId, Scope};
use gclb_generated::Equivalences;
use gclb_router::{Collection, Reference};
use sutler::{Error, Result, Value};

use crate::Gclb;

const LINK_BASE: &str = "https://www.googleapis.com/compute/v1/";

/// Where a resource's map may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Global,
    Regional,
    Either,
}

/// A string that is set and not empty.
pub fn text<'v>(object: &'v Value, field: &str) -> Option<&'v str> {
    object.get(field).as_str().filter(|text| !text.is_empty())
}

/// The official provider takes a region's link in place of its name.
fn last_segment(text: &str) -> &str {
    text.rsplit('/').next().unwrap_or(text)
}

pub fn self_link(id: &MapId) -> String {
    format!("{LINK_BASE}{id}")
}

/// Reads a link, or a name in `region`. Whatever the text leaves open comes from the other arguments.
fn reference(
    text: &str,
    collection: Collection,
    project: Option<&str>,
    region: Option<&str>,
) -> Option<Reference> {
    let named = if text.contains('/') || text.is_empty() {
        Reference::parse(text).ok()?
    } else {
        let region = region.map(|region| last_segment(region).to_owned());
        Reference { project: None, region, collection, name: text.to_owned() }
    };
    Some(named.resolve(project))
}

/// The full link of a backend that is named in a map of this project and region. A malformed text
/// stays as it is, for the checks to report.
pub fn backend_link(text: &str, project: Option<&str>, region: Option<&str>) -> String {
    reference(text, Collection::BackendServices, project, region)
        .map_or_else(|| text.to_owned(), |backend| backend.self_link().unwrap_or_else(|| backend.to_string()))
}

/// The map that a link means, or a name in this project and region.
pub fn map_named(map: &str, project: Option<&str>, region: Option<&str>) -> Option<Reference> {
    reference(map, Collection::UrlMaps, project, region).filter(|map| map.collection == Collection::UrlMaps)
}

fn map_of(map: &str, inputs: &Value) -> Option<Reference> {
    map_named(map, text(inputs, "project"), text(inputs, "region"))
}

impl Equivalences for Gclb {
    fn backend_link(backend: &str, inputs: &Value) -> String {
        if backend.strip_prefix(LINK_BASE).is_some_and(|path| path.starts_with("projects/")) {
            return backend.to_owned();
        }
        match text(inputs, "urlMap").and_then(|map| map_of(map, inputs)) {
            Some(map) => backend_link(backend, map.project.as_deref(), map.region.as_deref()),
            None => backend_link(backend, text(inputs, "project"), text(inputs, "region")),
        }
    }

    fn map_link(map: &str, inputs: &Value) -> String {
        map_of(map, inputs).map_or_else(|| map.to_owned(), |map| map.to_string())
    }

    fn region_name(region: &str, _: &Value) -> String {
        last_segment(region).to_owned()
    }
}

impl Gclb {
    /// The scope that a project and a region mean, with the provider's defaults.
    pub(crate) fn scope(&self, reach: Reach, project: Option<&str>, region: Option<&str>) -> Result<Scope> {
        let project = project.or(self.project.as_deref()).ok_or_else(|| {
            Error::new("there is no project: set `project` here or on the provider, or set GOOGLE_PROJECT")
        })?;
        let region = match (reach, region) {
            (Reach::Global, Some(region)) => {
                return Err(Error::new(format!("this type is for global maps, and that one is in {region}")));
            }
            (Reach::Regional, None) => Some(self.region.as_deref().ok_or_else(|| {
                Error::new("there is no region: set `region` here or on the provider, or set GOOGLE_REGION")
            })?),
            (_, region) => region,
        };
        Ok(Scope::new(project, region.map(last_segment))?)
    }

    /// The map that `field` of the inputs names, by link or together with `project` and `region`.
    pub(crate) fn locate(&self, reach: Reach, inputs: &Value, field: &str) -> Result<MapId> {
        let map = map_of(text(inputs, field).unwrap_or_default(), inputs).ok_or_else(|| {
            Error::at(
                field,
                "expected a URL map's name, or a path such as projects/PROJECT/global/urlMaps/NAME",
            )
        })?;
        Ok(self.scope(reach, map.project.as_deref(), map.region.as_deref())?.map(&map.name)?)
    }

    /// Reads an id, in any of the forms that the official provider imports.
    pub(crate) fn parse_id(&self, reach: Reach, id: &str) -> Result<MapId> {
        let link = Reference::parse(id).ok().filter(|map| map.collection == Collection::UrlMaps);
        let segments: Vec<&str> = id.split('/').collect();
        let (project, region, name) = match (&link, reach, &segments[..]) {
            (Some(Reference { region: None, .. }), Reach::Regional, _) => {
                return Err(Error::new(format!("this type is for regional maps, and {id} is global")));
            }
            (Some(map), ..) => (map.project.as_deref(), map.region.as_deref(), map.name.as_str()),
            (_, _, &[name]) => (None, None, name),
            (_, Reach::Regional, &[region, name]) => (None, Some(region), name),
            (_, _, &[project, name]) => (Some(project), None, name),
            (_, _, &[project, region, name]) => (Some(project), Some(region), name),
            _ => {
                return Err(Error::new(format!(
                    "{id:?} is not the id of a URL map, such as projects/PROJECT/global/urlMaps/NAME"
                )));
            }
        };
        Ok(self.scope(reach, project, region)?.map(name)?)
    }
}
