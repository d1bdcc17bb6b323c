//! What owners declare and what a map holds, read without the provider's own code.
//!
//! Owners compete for a few keys. Every entry names a backend that says who wrote it.

use std::collections::BTreeMap;

use compute_emulator::{LINK_BASE, PROJECT};
use serde_json::{Value as Json, json};

/// What an owner declares at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// A host with its matcher and a test.
    Site(u8),
    /// A path in the matcher of this site, whoever owns that.
    Path(u8, u8),
}

/// Who wrote an entry, and which edition of it this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub owner: usize,
    pub edition: u8,
}

pub type Declaration = BTreeMap<Key, Mark>;

/// A map's entries, by key and by the list that holds them.
pub type Entries = BTreeMap<(Key, &'static str), Mark>;

impl Mark {
    fn name(self) -> String {
        format!("by-{}-{}", self.owner, self.edition)
    }

    fn read(text: &Json) -> Self {
        let mut parts = text.as_str().expect("every entry has a mark").rsplit('-');
        let (edition, owner) = (parts.next().unwrap(), parts.next().unwrap());
        Self { owner: owner.parse().unwrap(), edition: edition.parse().unwrap() }
    }
}

pub fn link(backend: &str) -> String {
    format!("{LINK_BASE}projects/{PROJECT}/global/backendServices/{backend}")
}

/// A map with these entries, as an outsider would send it.
pub fn whole_map(declaration: &Declaration) -> Json {
    let mut map = lists(declaration, |mark| link(&mark.name()));
    map["defaultService"] = link("web").into();
    map
}

/// A resource's lists. Some editions give a backend's bare name, which the API never returns.
pub fn inputs(declaration: &Declaration) -> Json {
    lists(declaration, |mark| if mark.edition.is_multiple_of(2) { link(&mark.name()) } else { mark.name() })
}

fn lists(declaration: &Declaration, backend: impl Fn(Mark) -> String) -> Json {
    let (mut hosts, mut tests, mut matchers) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (key, mark) in declaration {
        let (Key::Site(site) | Key::Path(site, _)) = key;
        let (name, host) = (format!("s{site}"), format!("s{site}.example.com"));
        let matcher = matchers.entry(site).or_insert_with(|| json!({"name": name}));
        if let Key::Path(_, path) = key {
            let rule = json!({"paths": [format!("/{path}")], "service": backend(*mark)});
            matcher["pathRules"] = items(&matcher["pathRules"]).iter().cloned().chain([rule]).collect();
        } else {
            matcher["defaultService"] = backend(*mark).into();
            hosts.push(json!({"hosts": [host], "pathMatcher": name, "description": mark.name()}));
            tests.push(json!({"host": host, "path": "/", "service": backend(*mark)}));
        }
    }
    json!({"hostRules": hosts, "pathMatchers": matchers.into_values().collect::<Json>(), "tests": tests})
}

pub fn entries(map: &Json) -> Entries {
    let digit = |text: &Json| text.as_str().unwrap().as_bytes()[1] - b'0';
    let mut found = Entries::new();
    for rule in items(&map["hostRules"]) {
        let mark = Mark::read(&rule["description"]);
        found.extend(items(&rule["hosts"]).iter().map(|host| ((Key::Site(digit(host)), "hostRules"), mark)));
    }
    for test in items(&map["tests"]) {
        found.insert((Key::Site(digit(&test["host"])), "tests"), Mark::read(&test["service"]));
    }
    for matcher in items(&map["pathMatchers"]) {
        let site = digit(&matcher["name"]);
        if !matcher["defaultService"].is_null() {
            found.insert((Key::Site(site), "pathMatchers"), Mark::read(&matcher["defaultService"]));
        }
        for rule in items(&matcher["pathRules"]) {
            let entry = |path| ((Key::Path(site, digit(path)), "pathRules"), Mark::read(&rule["service"]));
            found.extend(items(&rule["paths"]).iter().map(entry));
        }
    }
    found
}

/// The declaration that would give a map's entries.
pub fn declared_in(map: &Json) -> Declaration {
    entries(map).into_iter().map(|((key, _), mark)| (key, mark)).collect()
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}
