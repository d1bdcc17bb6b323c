//! A provider binary, and how its names differ between engines.

use std::path::PathBuf;

use heck::ToSnakeCase;

use crate::{tool, workspace_binary};

/// A provider that a [`Stack`](crate::Stack) can use.
#[derive(Clone, Debug)]
pub struct Provider {
    pub(crate) name: String,
    pub(crate) binary: PathBuf,
    /// Terraform's source address.
    pub(crate) source: String,
    renames: &'static [(&'static str, &'static str)],
}

impl Provider {
    /// The provider `sutler.dev/sutler/NAME`, served by `binary`.
    pub fn new(name: &str, binary: impl Into<PathBuf>) -> Self {
        let source = format!("sutler.dev/sutler/{name}");
        Self { name: name.to_owned(), binary: binary.into(), source, renames: &[] }
    }

    /// The provider that the workspace package of the same name builds.
    pub fn workspace(name: &str) -> Self {
        Self::new(name, workspace_binary(name))
    }

    /// Google's official Terraform provider.
    pub fn google() -> Self {
        let mut provider = Self::new("google", tool("terraform-provider-google"));
        provider.source = "registry.terraform.io/hashicorp/google".to_owned();
        provider.renaming(Self::URL_MAP_RENAMES)
    }

    /// The fields of a URL map whose name in `google_compute_url_map` is not their snake case.
    pub const URL_MAP_RENAMES: &[(&str, &str)] = &[
        ("hostRules", "host_rule"),
        ("pathMatchers", "path_matcher"),
        ("pathRules", "path_rule"),
        ("tests", "test"),
        ("errorResponseRules", "error_response_rule"),
    ];

    /// Gives the Terraform names that are not a field's snake case. A key is `field`, which holds
    /// at any depth, or `parent.field`, which takes precedence.
    pub fn renaming(mut self, renames: &'static [(&'static str, &'static str)]) -> Self {
        self.renames = renames;
        self
    }
}

/// What Terraform calls `field`, found within the field `parent`.
pub(crate) fn terraform_name(provider: Option<&Provider>, parent: &str, field: &str) -> String {
    let renames = provider.map_or(&[][..], |provider| provider.renames);
    let lookup = |key: &str| renames.iter().find(|(from, _)| *from == key);
    match lookup(&format!("{parent}.{field}")).or_else(|| lookup(field)) {
        Some((_, name)) => (*name).to_owned(),
        None => field.to_snake_case(),
    }
}
