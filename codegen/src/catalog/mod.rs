//! A package as the engines see it, for the tools that describe one.

pub(crate) mod hcl;
pub(crate) mod sample;

use std::collections::HashMap;

use sutler_core::Value;
use sutler_core::descriptor::{FunctionKind, ObjectType, Package};
use sutler_cty::{Attribute, Form, Part, Shape};
use sutler_vocabulary::names::terraform_provider;

use crate::json::Node;
use crate::names::Namespace;
use crate::report::Report;
use crate::{Error, Source, lower, model};

/// A checked package schema.
pub struct Catalog {
    pub(crate) package: Package,
    pub(crate) description: String,
    /// Its members as the generator names them.
    pub(crate) model: model::Package,
}

/// What Terraform takes a member for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Kind {
    Provider,
    Resource,
    DataSource,
    Ephemeral,
    Function,
    Action,
    List,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::Ephemeral => "ephemeral resource",
            Self::Function => "function",
            Self::Action => "action",
            Self::List => "list resource",
        }
    }
}

/// Something that Terraform sees.
pub(crate) struct Entry {
    pub kind: Kind,
    pub name: String,
    pub form: Form,
    /// Its inputs, whose description is its own.
    pub inputs: &'static ObjectType,
}

impl Catalog {
    /// Reads a schema, and refuses what the generator would.
    pub fn new(source: &Source) -> Result<Self, Error> {
        let mut report = Report::default();
        let roots = [Node::parse(source, &mut report)];
        let model = lower::lower(&roots, &[], &mut report);
        report.finish(std::slice::from_ref(source))?;
        let invalid = |cause: &dyn std::fmt::Display| Error::new(format!("{}: {cause}", source.name));
        let schema = Value::from_json(source.text()).map_err(|cause| invalid(&cause))?;
        let package = Package::load(&schema).map_err(|cause| invalid(&cause))?;
        let description = schema.get("description").as_str().unwrap_or_default().to_owned();
        Ok(Self { package, description, model })
    }

    /// The provider block, and then every member that Terraform has.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let Package { name, config, resources, functions, .. } = &self.package;
        let mut namespaces: HashMap<Kind, Namespace> = HashMap::new();
        let mut entries = Vec::new();
        let mut add = |kind, name: &str, form, inputs| {
            let name = namespaces.entry(kind).or_default().numbered(name, "_");
            entries.push(Entry { kind, name, form, inputs });
        };
        add(Kind::Provider, &terraform_provider(name), Form::provider(config.get()), config.get());
        for resource in resources.iter().filter(|resource| !resource.component) {
            let type_name = resource.terraform_name(name);
            add(Kind::Resource, &type_name, Form::resource(resource), resource.inputs.get());
            if let Some(query) = resource.query {
                add(Kind::List, &type_name, Form::arguments(query.get()), query.get());
            }
        }
        for function in functions {
            let Some(type_name) = function.terraform_name(name) else { continue };
            let kind = match function.kind {
                FunctionKind::Lookup => Kind::DataSource,
                FunctionKind::Pure => Kind::Function,
                FunctionKind::Ephemeral => Kind::Ephemeral,
                FunctionKind::Method(_) => Kind::Action,
            };
            let mut form = Form::function(function);
            if kind == Kind::Function {
                self.order_parameters(&function.token(name), &mut form);
            }
            add(kind, &type_name, form, function.inputs.get());
        }
        entries
    }

    /// Loading sorts properties by name, but calls follow the generated struct's order.
    fn order_parameters(&self, token: &str, form: &mut Form) {
        let Some(member) = self.model.members.iter().find(|member| member.token == token) else { return };
        let fields = &self.model.items[member.inputs].parts;
        form.attributes.sort_by_cached_key(|attribute| {
            let position = fields.iter().position(|field| field.property == attribute.key);
            (attribute.part == Part::Result, !attribute.required, position)
        });
    }
}

/// The attributes of the objects in a value, below any collections.
pub(crate) fn inside(shape: &Shape) -> &[Attribute] {
    match shape {
        Shape::Collection(_, item) | Shape::Wrapped(_, item) => inside(item),
        other => other.attributes().unwrap_or_default(),
    }
}
