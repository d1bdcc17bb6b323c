//! Holds the schema to Google's discovery document.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use engines::repository;

use super::*;

/// The Go module that carries revision 20261130 of the document.
const MODULE: &str = "google.golang.org/api@v0.319.0";

fn read(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn discovery_document() -> Value {
    let mut go = Command::new("go");
    go.args(["mod", "download", "-json", MODULE]).current_dir(repository());
    let module: Value = serde_json::from_slice(&go.output().expect("Go is installed").stdout).unwrap();
    let folder = module["Dir"].as_str().unwrap_or_else(|| panic!("cannot download {MODULE}: {module}"));
    read(&Path::new(folder).join("compute/v1/compute-api.json"))
}

struct Comparison {
    google: Value,
    ours: Value,
    /// Google's types and fields that we have.
    seen: BTreeSet<String>,
}

impl Comparison {
    fn object(&mut self, name: &str, properties: &Value) {
        for (field, theirs) in self.google["schemas"][name]["properties"].as_object().unwrap().clone() {
            let place = format!("{name}.{field}");
            match place.as_str() {
                "UrlMap.kind" => {}
                "UrlMap.id" => self.value(&place, &theirs, &properties["numericId"]),
                _ => self.value(&place, &theirs, &properties[&field]),
            }
            self.seen.insert(place);
        }
    }

    fn value(&mut self, place: &str, theirs: &Value, ours: &Value) {
        if let Some(name) = theirs["$ref"].as_str() {
            let token = ours["$ref"].as_str().unwrap_or_else(|| panic!("{place} is {ours}"));
            let properties = self.ours["types"][token.trim_start_matches("#/types/")]["properties"].clone();
            let names =
                |properties: &Value| properties.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
            assert_eq!(names(&properties), names(&self.google["schemas"][name]["properties"]), "{place}");
            return self.object(name, &properties);
        }
        // The API writes 64-bit integers as text.
        let is_wide_integer = theirs["format"] == "int64" && ours["type"] == "integer";
        assert!(ours["type"] == theirs["type"] || is_wide_integer, "{place} is {ours}");
        if theirs["type"] == "array" {
            self.value(place, &theirs["items"], &ours["items"]);
        }
        let pattern = ours["language"]["sutler"]["pattern"].as_str().unwrap_or_default();
        for choice in items(&theirs["enum"]) {
            assert!(
                pattern.split(['(', '|', ')']).any(|allowed| choice == allowed),
                "{place} lacks {choice}"
            );
        }
    }
}

#[test]
fn the_schema_has_every_field_of_the_api() {
    let (google, ours) = (discovery_document(), read(&repository().join("schema/gclb.json")));
    let map = ours["resources"]["gclb:index:RegionUrlMap"]["properties"].clone();
    let rule = ours["functions"]["gclb:index:UrlMap/invalidateCache"]["inputs"]["properties"].clone();
    let mut comparison = Comparison { google, ours, seen: BTreeSet::new() };
    comparison.object("UrlMap", &map);
    assert_eq!(comparison.seen.len(), 160);
    comparison.object("CacheInvalidationRule", &rule);
}
