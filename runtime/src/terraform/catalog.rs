//! Finding members by their Terraform names. A form is built when it is first needed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use sutler_core::descriptor::{FunctionKind, Package};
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
    entries: [OnceLock<BTreeMap<String, Entry>>; 6],
}

impl Catalog {
    pub fn provider(&self, package: &Package) -> &Form {
        self.provider.get_or_init(|| Form::provider(package.config.get()))
    }

    /// The members of one sort, by name.
    pub fn entries(&self, package: &Package, sort: Sort) -> &BTreeMap<String, Entry> {
        self.entries[sort as usize].get_or_init(|| {
            let entry = |position, name| (name, Entry { position, sort, form: OnceLock::new() });
            let resources = package.resources.iter().enumerate().filter(|(_, ty)| match sort {
                Sort::Resource => !ty.component,
                Sort::List => ty.query.is_some(),
                _ => false,
            });
            let functions = package.functions.iter().enumerate().filter(|(_, ty)| Sort::of(ty.kind) == sort);
            (resources.map(|(position, ty)| entry(position, ty.terraform_name(&package.name))))
                .chain(
                    functions.filter_map(|(position, ty)| {
                        Some(entry(position, ty.terraform_name(&package.name)?))
                    }),
                )
                .collect()
        })
    }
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
