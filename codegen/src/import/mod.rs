//! A package schema whose Terraform form is that of an existing provider.

mod dump;
mod members;
mod properties;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use crate::names::Namespace;
use crate::report::closest;
use crate::{Error, Source};
use dump::{Dump, Provider};

/// What [`import`] made.
pub struct Imported {
    /// The package schema.
    pub schema: Value,
    /// What could not be carried over.
    pub notices: Vec<String>,
}

struct Importer<'a> {
    package: &'a str,
    /// The last parts of tokens, in lower case: some languages' SDKs have a file for each.
    names: Namespace,
    types: Map<String, Value>,
    notices: Vec<String>,
}

/// Converts the output of `terraform providers schema -json`.
///
/// `provider` picks one by its name or source address, if there are several. `only` names the
/// resources, data sources and functions to keep; if it is empty, all are.
pub fn import(source: &Source, provider: Option<&str>, only: &[String]) -> Result<Imported, Error> {
    let dump: Dump = serde_json::from_str(source.text()).map_err(|cause| {
        Error::new(format!("{}: {cause}", source.name))
            .hint("expected the output of `terraform providers schema -json`")
    })?;
    let (address, mut provider) = choose(dump, provider)?;
    select(&mut provider, only)?;
    let package = address.rsplit('/').next().unwrap_or_default();
    let mut importer =
        Importer { package, names: Namespace::default(), types: Map::new(), notices: Vec::new() };
    let mut schema = importer.members(&provider);
    schema["name"] = package.into();
    schema["version"] = json!("0.1.0");
    schema["types"] = importer.types.into();
    let mut notices = importer.notices;
    notices.extend(
        provider.list_resource_schemas.keys().map(|name| format!("{name}: its listing was left out")),
    );
    notices.extend(provider.action_schemas.keys().map(|name| format!("{name}: this action was left out")));
    Ok(Imported { schema, notices })
}

fn choose(dump: Dump, wanted: Option<&str>) -> Result<(String, Provider), Error> {
    let mut providers = dump.provider_schemas;
    let all = providers.keys().cloned().collect::<Vec<_>>().join(", ");
    providers.retain(|address, _| {
        wanted.is_none_or(|wanted| address == wanted || address.ends_with(&format!("/{wanted}")))
    });
    match (providers.pop_first(), providers.is_empty()) {
        (Some(chosen), true) => Ok(chosen),
        (Some(_), false) => {
            Err(Error::new("there are several providers").hint(format!("pass `--provider` one of: {all}")))
        }
        (None, _) if all.is_empty() => {
            Err(Error::new("there is no provider").hint("run `terraform init` first"))
        }
        (None, _) => Err(Error::new(format!("there is no provider `{}`", wanted.unwrap_or_default()))
            .hint(format!("choose from: {all}"))),
    }
}

fn select(provider: &mut Provider, only: &[String]) -> Result<(), Error> {
    fn keep<T>(members: &mut BTreeMap<String, T>, only: &BTreeSet<&String>) -> Vec<String> {
        let all = members.keys().cloned().collect();
        members.retain(|name, _| only.is_empty() || only.contains(name));
        all
    }
    let only = only.iter().collect();
    let known = [
        keep(&mut provider.resource_schemas, &only),
        keep(&mut provider.data_source_schemas, &only),
        keep(&mut provider.ephemeral_resource_schemas, &only),
        keep(&mut provider.functions, &only),
        keep(&mut provider.list_resource_schemas, &only),
        keep(&mut provider.action_schemas, &only),
    ];
    let known: BTreeSet<&str> = known.iter().flatten().map(String::as_str).collect();
    let unknown = only.iter().filter(|name| !known.contains(name.as_str())).map(|name| {
        let error = Error::new(format!("the provider has nothing named `{name}`"));
        match closest(name, known.iter().copied()) {
            Some(meant) => error.hint(format!("did you mean `{meant}`?")),
            None => error,
        }
    });
    Error::all(unknown.collect())
}
