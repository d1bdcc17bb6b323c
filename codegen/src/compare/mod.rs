//! The changes between two schemas that break users' programs or stored state.

mod rules;
mod terraform;
mod types;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use sutler_core::descriptor::{Package, ResourceType, Type};

use crate::catalog::Catalog;
use types::{Flow, Walk};

/// Whose users a change breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Audience {
    /// Those of every engine.
    All,
    /// Pulumi's.
    Pulumi,
    /// Terraform's and OpenTofu's.
    Terraform,
}

/// One breaking change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Break {
    /// Whose users it breaks.
    pub audience: Audience,
    /// What changed, by its old name.
    pub place: String,
    /// How it changed.
    pub change: String,
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let audience = format!("{:?}", self.audience).to_lowercase();
        f.write_str(&format!("{audience:<9}  {}: {}", self.place, self.change).replace(char::is_control, " "))
    }
}

#[derive(Default)]
struct Breaks(BTreeSet<Break>);

impl Breaks {
    fn add(&mut self, audience: Audience, place: &str, change: impl Into<String>) {
        self.0.insert(Break { audience, place: place.to_owned(), change: change.into() });
    }
}

/// Everything in `new` that breaks a user of `old`, sorted.
pub fn breaks(old: &Catalog, new: &Catalog) -> Vec<Break> {
    let mut breaks = Breaks::default();
    terraform::compare(old, new, &mut breaks);
    let (old, new) = (&old.package, &new.package);
    let mut walk = Walk::new(&mut breaks);
    if old.name != new.name {
        walk.breaks.add(Audience::All, &old.name, format!("the package is now `{}`", new.name));
    }
    walk.objects("config", old.config.get(), new.config.get(), Flow::Input);
    resources(old, new, &mut walk);
    functions(old, new, &mut walk);
    walk.finish();
    breaks.0.into_iter().collect()
}

fn resources(old: &Package, new: &Package, walk: &mut Walk) {
    let mut successors = HashMap::new();
    for resource in &new.resources {
        for alias in resource.inputs.get().standard("aliases").items() {
            successors.extend(
                alias.as_str().or(alias.get("type").as_str()).map(|token| (token.to_owned(), resource)),
            );
        }
    }
    successors.extend(new.resources.iter().map(|resource| (resource.name.token(&new.name), resource)));
    for before in &old.resources {
        let token = before.name.token(&old.name);
        let Some(after) = successors.get(&token) else {
            walk.breaks.add(Audience::Pulumi, &token, "removed, and no resource has it as an alias");
            continue;
        };
        let renamed = after.name.token(&new.name);
        if renamed != token {
            walk.breaks.add(
                Audience::Pulumi,
                &token,
                format!("now `{renamed}`; state follows the alias, but programs must change"),
            );
        }
        resource(&token, before, after, walk);
    }
}

fn resource(token: &str, old: &ResourceType, new: &ResourceType, walk: &mut Walk) {
    if old.component != new.component {
        walk.breaks.add(Audience::Pulumi, token, "changed between a component and a resource");
    }
    if new.state_version() < old.state_version() {
        let change =
            format!("the state version fell from {} to {}", old.state_version(), new.state_version());
        walk.breaks.add(Audience::All, token, change);
    }
    match (old.query, new.query) {
        (Some(before), Some(after)) => {
            walk.objects(&format!("{token}.list"), before.get(), after.get(), Flow::Input)
        }
        (Some(_), None) => walk.breaks.add(Audience::Pulumi, token, "can no longer be listed"),
        (None, _) => {}
    }
    walk.objects(token, old.inputs.get(), new.inputs.get(), Flow::Input);
    // An output lives on if it has become an input that is echoed.
    let echoed = new.inputs.get().fields.iter().filter(|field| !field.input_only);
    walk.fields(token, &old.outputs.get().fields, echoed.chain(&new.outputs.get().fields), Flow::Output);
}

fn functions(old: &Package, new: &Package, walk: &mut Walk) {
    let successors: HashMap<_, _> =
        new.functions.iter().map(|function| (function.token(&new.name), function)).collect();
    for before in &old.functions {
        let token = before.token(&old.name);
        let Some(after) = successors.get(&token) else {
            walk.breaks.add(Audience::Pulumi, &token, "removed");
            continue;
        };
        walk.objects(&token, before.inputs.get(), after.inputs.get(), Flow::Input);
        match (before.outputs, after.outputs) {
            (Type::Object(before), Type::Object(after)) => {
                walk.objects(&token, before.get(), after.get(), Flow::Output)
            }
            (Type::Object(nothing), _) if nothing.get().fields.is_empty() => {}
            (before, after) => walk.types(&format!("{token} result"), before, after, Flow::Output),
        }
    }
}
