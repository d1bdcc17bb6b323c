//! A package and its members.

use std::time::Duration;

use sutler_vocabulary::names;

use super::{Link, ObjectType, Type};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20 * 60);

/// What a member is called. It is known without reading the member's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    /// The last part of the default token; for a method, its name in `methods`.
    pub short: &'static str,
    /// The Pulumi token, unless it is the default.
    pub token: Option<&'static str>,
    /// The Terraform name, unless it is the default.
    pub terraform: Option<&'static str>,
}

impl Name {
    /// The Pulumi token in `package`.
    pub fn token(&self, package: &str) -> String {
        self.token.map_or_else(|| format!("{package}:index:{}", self.short), str::to_owned)
    }
}

/// A resource or a component.
#[derive(Clone, Copy, Debug)]
pub struct ResourceType {
    /// Its names.
    pub name: Name,
    /// Its inputs. Their description also holds the keys of the resource itself.
    pub inputs: Link<&'static ObjectType>,
    /// Its outputs, without the echoed inputs.
    pub outputs: Link<&'static ObjectType>,
    /// The arguments of its listing, if it has one.
    pub query: Option<Link<&'static ObjectType>>,
    /// Whether it is a component.
    pub component: bool,
}

impl ResourceType {
    /// Its type name in Terraform.
    pub fn terraform_name(&self, package: &str) -> String {
        self.name
            .terraform
            .map_or_else(|| names::terraform_type(package, &self.name.token(package)), str::to_owned)
    }

    /// The version of its stored shape.
    pub fn state_version(&self) -> u64 {
        self.inputs.get().addition("stateVersion").as_count().unwrap_or(0) as u64
    }

    /// How long an operation may take unless the user says otherwise.
    pub fn timeout(&self) -> Duration {
        timeout(self.inputs.get())
    }
}

fn timeout(inputs: &ObjectType) -> Duration {
    let text = inputs.addition("timeout").as_str();
    text.and_then(|text| humantime::parse_duration(text).ok()).unwrap_or(DEFAULT_TIMEOUT)
}

/// What a method is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// A resource.
    Resource(Name),
    /// A component.
    Component(Name),
    /// The provider.
    Provider,
}

/// What sort of function something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// It reads the API: a data source.
    Lookup,
    /// It computes: a provider function.
    Pure,
    /// It issues a short-lived secret: an ephemeral resource.
    Ephemeral,
    /// It acts on something: an action.
    Method(Receiver),
}

/// A function or a method.
#[derive(Clone, Copy, Debug)]
pub struct FunctionType {
    /// Its names.
    pub name: Name,
    /// Its arguments, without `__self__`. Their description also holds the function's own keys.
    pub inputs: Link<&'static ObjectType>,
    /// Its result; an object without fields if it has none.
    pub outputs: Type,
    /// What sort it is.
    pub kind: FunctionKind,
}

impl FunctionType {
    /// Its Pulumi token in `package`.
    pub fn token(&self, package: &str) -> String {
        match (self.kind, self.name.token) {
            (FunctionKind::Method(Receiver::Provider), None) => {
                format!("pulumi:providers:{package}/{}", self.name.short)
            }
            (FunctionKind::Method(Receiver::Resource(owner) | Receiver::Component(owner)), None) => {
                format!("{}/{}", owner.token(package), self.name.short)
            }
            _ => self.name.token(package),
        }
    }

    /// Its name in Terraform; none for a method of something that Terraform lacks.
    pub fn terraform_name(&self, package: &str) -> Option<String> {
        let token = self.token(package);
        let default = match self.kind {
            FunctionKind::Pure => names::terraform_function(&token),
            FunctionKind::Lookup | FunctionKind::Ephemeral => names::terraform_data_source(package, &token),
            FunctionKind::Method(Receiver::Resource(_)) => names::terraform_type(package, &token),
            FunctionKind::Method(_) => return None,
        };
        Some(self.name.terraform.map_or(default, str::to_owned))
    }

    /// How long a call may take.
    pub fn timeout(&self) -> Duration {
        timeout(self.inputs.get())
    }
}

/// Everything that a provider offers.
#[derive(Clone, Debug)]
pub struct Package {
    /// The package's name, which prefixes tokens and Terraform types.
    pub name: String,
    /// Its version, as semver.
    pub version: String,
    /// A JSON merge patch on the served schema, for metadata and overlays. A `config` or
    /// `provider` in it replaces the derived one whole.
    pub patch: &'static str,
    /// The provider's settings.
    pub config: Link<&'static ObjectType>,
    /// Its resources and components.
    pub resources: Vec<ResourceType>,
    /// Its functions and methods.
    pub functions: Vec<FunctionType>,
    /// Types to serve even if no member uses them.
    pub types: Vec<Type>,
}
