//! Finding members by their Terraform names. A form is built when it is first needed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use sutler_core::descriptor::{FunctionKind, Package};
use sutler_core::{Failure, Path};
use sutler_cty::Form;

use super::Terraform;
use crate::Result;
use crate::lifecycle::{FunctionHandle, ResourceHandle, unknown_type};

/// Terraform's namespaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Resource,
    List,
    DataSource,
    Function,
    Ephemeral,
    Action,
}

impl Sort {
    const ALL: [Self; 6] =
        [Self::Resource, Self::List, Self::DataSource, Self::Function, Self::Ephemeral, Self::Action];

    fn name(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::List => "list resource",
            Self::DataSource => "data source",
            Self::Function => "function",
            Self::Ephemeral => "ephemeral resource",
            Self::Action => "action",
        }
    }

    fn of(kind: FunctionKind) -> Self {
        match kind {
            FunctionKind::Lookup => Self::DataSource,
            FunctionKind::Pure => Self::Function,
            FunctionKind::Ephemeral => Self::Ephemeral,
            FunctionKind::Method(_) => Self::Action,
        }
    }
}

pub(super) struct Entry {
    /// Its position among the package's resources or functions.
    pub position: usize,
    sort: Sort,
    form: OnceLock<Form>,
}

impl Entry {
    pub fn form(&self, package: &Package) -> &Form {
        self.form.get_or_init(|| match self.sort {
            Sort::Resource => Form::resource(&package.resources[self.position]),
            Sort::List => Form::arguments(
                package.resources[self.position].query.expect("only listable resources are listed").get(),
            ),
            _ => Form::function(&package.functions[self.position]),
        })
    }
}

#[derive(Default)]
pub(super) struct Catalog {
    provider: OnceLock<Form>,
    entries: [OnceLock<BTreeMap<String, Entry>>; Sort::ALL.len()],
}

impl Catalog {
    pub fn provider(&self, package: &Package) -> &Form {
        self.provider.get_or_init(|| Form::provider(package.config.get()))
    }

    /// The members of one sort, by name.
    pub fn entries(&self, package: &Package, sort: Sort) -> &BTreeMap<String, Entry> {
        self.entries[sort as usize].get_or_init(|| {
            let entry = |(name, position)| (name, Entry { position, sort, form: OnceLock::new() });
            names(package, sort).map(entry).collect()
        })
    }

    /// A failure for each member that another of its name would hide. The generator numbers such
    /// members, but a derive sees only its own name.
    pub fn clashes(&self, package: &Package) -> Vec<Failure> {
        let mut failures = Vec::new();
        for sort in Sort::ALL.into_iter().filter(|sort| *sort != Sort::List) {
            let token = |position: usize| match sort {
                Sort::Resource => package.resources[position].name.token(&package.name),
                _ => package.functions[position].token(&package.name),
            };
            for (name, position) in names(package, sort) {
                let served = self.entries(package, sort)[&name].position;
                if served != position && token(served) != token(position) {
                    let (first, second, sort) = (token(position), token(served), sort.name());
                    let reason = format!(
                        "`{first}` and `{second}` are both the {sort} `{name}`; give one a `terraform_name`"
                    );
                    failures.push(Failure::new(Path::default(), reason));
                }
            }
        }
        failures
    }
}

/// The name and position of each member of one sort.
fn names(package: &Package, sort: Sort) -> impl Iterator<Item = (String, usize)> {
    let resources = package.resources.iter().zip(0..).filter(move |(ty, _)| match sort {
        Sort::Resource => !ty.component,
        Sort::List => ty.query.is_some(),
        _ => false,
    });
    let functions = package.functions.iter().zip(0..).filter(move |(ty, _)| Sort::of(ty.kind) == sort);
    (resources.map(|(ty, position)| (ty.terraform_name(&package.name), position)))
        .chain(functions.filter_map(|(ty, position)| Some((ty.terraform_name(&package.name)?, position))))
}

impl Terraform {
    fn entry(&self, sort: Sort, name: &str) -> Result<(usize, &Form)> {
        let entries = self.catalog.entries(self.service.package(), sort);
        let entry = entries.get(name).ok_or_else(|| unknown_type(sort.name(), name, entries.keys()))?;
        Ok((entry.position, entry.form(self.service.package())))
    }

    /// A resource with its own form, or with that of its listing.
    pub(super) fn resource(&self, sort: Sort, name: &str) -> Result<(ResourceHandle<'_>, &Form)> {
        let (position, form) = self.entry(sort, name)?;
        Ok((self.service.resource(position).expect("components are not listed"), form))
    }

    pub(super) fn function(&self, sort: Sort, name: &str) -> Result<(FunctionHandle<'_>, &Form)> {
        let (position, form) = self.entry(sort, name)?;
        Ok((self.service.function(position), form))
    }
}

#[cfg(test)]
mod tests {
    use sutler_core::descriptor::{Link, Name, ResourceType};
    use sutler_core::typed::Object;

    use super::*;

    fn schema_errors(tokens: [&'static str; 2]) -> Vec<String> {
        let nothing = Link::Code(<()>::descriptor);
        let resource = |token| ResourceType {
            name: Name { short: "", token: Some(token), terraform: None },
            inputs: nothing,
            outputs: nothing,
            query: None,
            component: false,
        };
        let mut draft = crate::Provider::new("web", "1.0.0", |()| async { Ok(()) }).into_draft();
        draft.package.resources = tokens.map(resource).into();
        let diagnostics = Terraform::new(draft.share()).schema().diagnostics;
        diagnostics.into_iter().map(|diagnostic| diagnostic.summary).collect()
    }

    #[test]
    fn two_resources_of_one_terraform_name_are_an_error() {
        assert_eq!(schema_errors(["web:index:UrlMap", "web:index:Site"]), [""; 0]);
        assert_eq!(
            schema_errors(["web:index:UrlMap", "web:index:URLMap"]),
            [
                "`web:index:UrlMap` and `web:index:URLMap` are both the resource `web_url_map`; give one a `terraform_name`"
            ]
        );
    }
}
