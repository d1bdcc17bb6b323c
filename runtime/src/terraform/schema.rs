//! The schemas that Terraform asks for.

use std::collections::BTreeMap;

use bytes::Bytes;
use sutler_core::descriptor::{ObjectType, Package};
use sutler_cty::{Attribute, Form, Nesting, Part, Shape, Style};

use super::Terraform;
use super::catalog::{Entry, Sort};
use super::diagnostics::Report;
use super::messages::*;

const MARKDOWN: i32 = 1;
const CAPABILITIES: ServerCapabilities =
    ServerCapabilities { get_provider_schema_optional: true, move_resource_state: true };

impl Terraform {
    fn each<T>(&self, sort: Sort, describe: impl Fn(&Package, &Entry) -> T) -> BTreeMap<String, T> {
        let package = self.service.package();
        self.catalog
            .entries(package, sort)
            .iter()
            .map(|(name, entry)| (name.clone(), describe(package, entry)))
            .collect()
    }

    pub(super) fn schema(&self) -> ProviderSchema {
        let function = |package: &Package, entry: &Entry| {
            schema(entry.form(package), package.functions[entry.position].inputs.get(), 0)
        };
        let resource = |package: &Package, entry: &Entry| {
            let ty = &package.resources[entry.position];
            schema(entry.form(package), ty.inputs.get(), ty.state_version())
        };
        ProviderSchema {
            provider: Some(schema(self.provider_form(), self.service.package().config.get(), 0)),
            resource_schemas: self.each(Sort::Resource, resource),
            list_resource_schemas: self
                .each(Sort::List, |package, entry| Schema { version: 0, ..resource(package, entry) }),
            data_source_schemas: self.each(Sort::DataSource, function),
            ephemeral_resource_schemas: self.each(Sort::Ephemeral, function),
            action_schemas: self
                .each(Sort::Action, |package, entry| ActionSchema { schema: Some(function(package, entry)) }),
            functions: self.function_schemas(),
            server_capabilities: Some(CAPABILITIES),
            diagnostics: Report { errors: self.catalog.clashes(self.service.package()), ..Report::default() }
                .finish(),
        }
    }

    pub(super) fn metadata(&self) -> Metadata {
        let names = |sort| self.catalog.entries(self.service.package(), sort).keys().cloned();
        let types = |sort| names(sort).map(|type_name| TypeName { type_name }).collect();
        Metadata {
            server_capabilities: Some(CAPABILITIES),
            resources: types(Sort::Resource),
            list_resources: types(Sort::List),
            data_sources: types(Sort::DataSource),
            ephemeral_resources: types(Sort::Ephemeral),
            actions: types(Sort::Action),
            functions: names(Sort::Function).map(|name| FunctionName { name }).collect(),
        }
    }

    /// A resource's identity is its id.
    pub(super) fn identity_schemas(&self) -> IdentitySchemas {
        let id = IdentityAttribute {
            name: "id".to_owned(),
            r#type: type_of(&Shape::String),
            required_for_import: true,
            description: "The resource's id.".to_owned(),
        };
        IdentitySchemas {
            identity_schemas: self.each(Sort::Resource, |_, _| IdentitySchema {
                version: 0,
                identity_attributes: vec![id.clone()],
            }),
        }
    }

    pub(super) fn function_schemas(&self) -> BTreeMap<String, Function> {
        self.each(Sort::Function, |package, entry| {
            let (attributes, object) =
                (&entry.form(package).attributes, package.functions[entry.position].inputs.get());
            let parameter = |attribute: &Attribute| Parameter {
                name: attribute.name.clone(),
                r#type: type_of(&attribute.shape),
                allow_null_value: !attribute.required,
                description: attribute.description.to_owned(),
                description_kind: MARKDOWN,
            };
            let description = text(object, "description");
            Function {
                parameters: attributes
                    .iter()
                    .filter(|attribute| attribute.part == Part::Input)
                    .map(parameter)
                    .collect(),
                r#return: attributes.last().map(|result| Return { r#type: type_of(&result.shape) }),
                summary: description.lines().next().unwrap_or_default().to_owned(),
                description,
                description_kind: MARKDOWN,
                deprecation_message: text(object, "deprecationMessage"),
            }
        })
    }
}

fn text(object: &ObjectType, key: &str) -> String {
    object.standard(key).as_str().unwrap_or_default().to_owned()
}

fn type_of(shape: &Shape) -> Bytes {
    shape.type_json().to_json().into()
}

fn schema(form: &Form, object: &ObjectType, version: u64) -> Schema {
    let block =
        block(&form.attributes, text(object, "description"), object.standard("deprecationMessage").as_str());
    Schema { version: version as i64, block: Some(block) }
}

fn block(attributes: &[Attribute], description: String, deprecation: Option<&str>) -> Block {
    let (blocks, plain): (Vec<_>, Vec<_>) =
        attributes.iter().partition(|attribute| attribute.style == Style::Block);
    Block {
        attributes: plain.into_iter().map(attribute).collect(),
        block_types: blocks.into_iter().map(nested_block).collect(),
        description,
        description_kind: MARKDOWN,
        deprecated: deprecation.is_some(),
        deprecation_message: deprecation.unwrap_or_default().to_owned(),
    }
}

fn nesting_mode(nesting: Option<Nesting>) -> i32 {
    match nesting {
        None => 1,
        Some(Nesting::List) => 2,
        Some(Nesting::Set) => 3,
        Some(Nesting::Map) => 4,
    }
}

fn nested_block(attribute: &Attribute) -> NestedBlock {
    let (nesting, inner) = attribute.shape.nested().unwrap_or_default();
    let (least, most) = attribute.field.map(|field| field.limits.items).unwrap_or_default();
    let required = usize::from(attribute.required);
    let (min_items, max_items) = match (&attribute.shape, nesting) {
        (Shape::Wrapped(..), _) => (required, 1),
        (_, Some(Nesting::List | Nesting::Set)) => (required * least.unwrap_or(1).max(1), most.unwrap_or(0)),
        (_, Some(Nesting::Map)) => (0, 0),
        (_, None) => (required, required),
    };
    NestedBlock {
        type_name: attribute.name.clone(),
        block: Some(block(inner, attribute.description.to_owned(), attribute.deprecation())),
        nesting: nesting_mode(nesting),
        min_items: min_items as i64,
        max_items: max_items as i64,
    }
}

fn attribute(source: &Attribute) -> SchemaAttribute {
    let nested = source.shape.nested().filter(|_| source.style == Style::Nested);
    let deprecation = source.deprecation();
    SchemaAttribute {
        name: source.name.clone(),
        r#type: if nested.is_some() { Bytes::new() } else { type_of(&source.shape) },
        nested_type: nested.map(|(nesting, inner)| NestedObject {
            attributes: inner.iter().map(attribute).collect(),
            nesting: nesting_mode(nesting),
        }),
        description: source.description.to_owned(),
        description_kind: MARKDOWN,
        required: source.required,
        optional: source.optional,
        computed: source.computed,
        sensitive: source.sensitive,
        write_only: source.write_only,
        deprecated: deprecation.is_some(),
        deprecation_message: deprecation.unwrap_or_default().to_owned(),
    }
}
