//! Resources, data sources, functions and the provider's settings.

use serde_json::{Map, Value, json};
use sutler_vocabulary::names::{terraform_data_source, terraform_function, terraform_type};

use super::Importer;
use super::dump::{Attribute, Block, Function, Mode, NestedBlock, Provider, Schema};
use super::properties::{Object, Role, Site, add, describe};
use crate::names;

const TIMEOUTS: [&str; 4] = ["create", "read", "update", "delete"];

impl Importer<'_> {
    pub(super) fn members(&mut self, provider: &Provider) -> Value {
        // Resources are named first, so that a nested type never takes the name of one.
        self.name("Provider");
        let named: Vec<_> = provider
            .resource_schemas
            .iter()
            .map(|(name, schema)| (self.member_name("", name), name, schema))
            .collect();
        let resources: Map<_, _> =
            named.iter().map(|(short, name, schema)| self.resource(short, name, schema)).collect();
        let mut functions = Map::new();
        functions.extend(
            provider.data_source_schemas.iter().map(|(name, schema)| self.lookup("get", name, &schema.block)),
        );
        for (name, schema) in &provider.ephemeral_resource_schemas {
            let (token, mut spec) = self.lookup("open", name, &schema.block);
            add(&mut spec, "ephemeral", true);
            functions.insert(token, spec);
        }
        functions.extend(provider.functions.iter().map(|(name, function)| self.function(name, function)));

        let (block, site) = (&provider.provider.block, Site::top("Provider", "provider", Role::Argument));
        let mut settings = Object::reserving(&["version"]);
        self.attributes(&site, &block.attributes, &mut settings);
        self.blocks(&site, &block.block_types, &mut settings);
        let mut schema = json!({
            "config": {"variables": settings.properties, "defaults": settings.required},
            "provider": {"inputProperties": settings.properties, "requiredInputs": settings.required},
        });
        (schema["resources"], schema["functions"]) = (resources.into(), functions.into());
        describe(&mut schema, &block.description, false, "");
        schema
    }

    /// Takes `wanted`, or else that followed by a number.
    pub(super) fn name(&mut self, wanted: &str) -> String {
        let taken = self.names.numbered(&wanted.to_ascii_lowercase(), "");
        format!("{wanted}{}", &taken[wanted.len()..])
    }

    pub(super) fn token(&self, short: &str) -> String {
        format!("{}:index:{short}", self.package)
    }

    fn member_name(&mut self, verb: &str, type_name: &str) -> String {
        let noun = type_name.split_once('_').map_or(type_name, |(_, noun)| noun);
        self.name(&format!("{verb}{}", names::camel(noun, "Resource")))
    }

    fn resource(&mut self, short: &str, name: &str, schema: &Schema) -> (String, Value) {
        let (block, site) = (&schema.block, Site::top(short, name, Role::Managed));
        let (inputs, outputs): (Vec<_>, Vec<_>) = (block.attributes.iter())
            .filter(|(name, attribute)| !is_runtime_id(name, attribute))
            .partition(|(_, attribute)| attribute.is_settable());
        let mut object = Object::reserving(&["id", "urn"]);
        self.attributes(&site, inputs, &mut object);
        self.blocks(
            &site,
            block.block_types.iter().filter(|(name, nested)| !is_runtime_timeouts(name, nested)),
            &mut object,
        );
        let input_properties = object.properties.clone();
        object.properties.retain(|_, input| input["language"]["sutler"]["writeOnly"].is_null());
        object
            .properties
            .values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|echo| drop(echo.remove("language")));
        self.attributes(&Site { role: Role::Output, ..site }, outputs, &mut object);

        let token = self.token(short);
        let mut spec = json!({"requiredInputs": object.required, "required": object.required});
        (spec["inputProperties"], spec["properties"]) = (input_properties.into(), object.properties.into());
        describe(&mut spec, &block.description, block.deprecated, &block.deprecation_message);
        if schema.version > 0 {
            add(&mut spec, "stateVersion", schema.version);
        }
        keep_name(&mut spec, name, &terraform_type(self.package, &token));
        (token, spec)
    }

    fn lookup(&mut self, verb: &str, name: &str, block: &Block) -> (String, Value) {
        let short = self.member_name(verb, name);
        let type_name = names::camel(&short, "");
        let site = Site::top(&type_name, name, Role::Argument);
        let is_argument = |(name, attribute): &(&String, &Attribute)| {
            attribute.is_settable() && !is_runtime_id(name, attribute)
        };
        let (inputs, outputs): (Vec<_>, Vec<_>) = block.attributes.iter().partition(is_argument);
        let mut object = Object::reserving(&[]);
        self.attributes(&site, inputs.iter().copied(), &mut object);
        self.blocks(&site, &block.block_types, &mut object);
        let arguments = object.spec();

        // An argument that the provider fills in is part of the result too.
        let filled: Vec<_> = inputs
            .iter()
            .filter(|(_, input)| input.computed && input.nested_type.is_none())
            .map(|(name, _)| *name)
            .collect();
        object.retain(|name| filled.iter().any(|filled| *filled == name));
        self.attributes(&Site { role: Role::Output, ..site }, outputs, &mut object);

        let token = self.token(&short);
        let mut spec = json!({"inputs": arguments, "outputs": object.spec()});
        describe(&mut spec, &block.description, block.deprecated, &block.deprecation_message);
        keep_name(&mut spec, name, &terraform_data_source(self.package, &token));
        (token, spec)
    }

    fn function(&mut self, name: &str, function: &Function) -> (String, Value) {
        let type_name = self.name(&names::camel(name, "Function"));
        let token = self.token(&(type_name[..1].to_lowercase() + &type_name[1..]));
        let (site, mut object) = (Site::top(&type_name, name, Role::Argument), Object::reserving(&[]));
        for parameter in &function.parameters {
            let (r#type, description) = (parameter.r#type.clone(), parameter.description.clone());
            let attribute = Attribute { r#type, description, required: true, ..Attribute::default() };
            // Calls give arguments by position, so the name may be anything.
            self.attributes(&site, [(&names::field(&parameter.name), &attribute)], &mut object);
        }
        if let Some(rest) = &function.variadic_parameter {
            self.notices.push(format!("{name}: the variadic parameter `{}` was left out", rest.name));
        }
        let outputs = self.plain_type(&site.inside("result"), &function.return_type, false);
        let mut spec = json!({"inputs": object.spec(), "outputs": outputs});
        if !object.required.is_empty() {
            spec["multiArgumentInputs"] = object.required.into();
        }
        let deprecation = function.deprecation_message.as_deref();
        describe(&mut spec, &function.description, deprecation.is_some(), deprecation.unwrap_or_default());
        add(&mut spec, "pure", true);
        keep_name(&mut spec, name, &terraform_function(&token));
        (token, spec)
    }
}

fn keep_name(spec: &mut Value, original: &str, default: &str) {
    if original != default {
        add(spec, "terraformName", original);
    }
}

/// The old SDK marks every `id` optional, although it refuses one in a configuration.
fn is_runtime_id(name: &str, attribute: &Attribute) -> bool {
    name == "id" && attribute.computed && attribute.r#type == "string"
}

fn is_runtime_timeouts(name: &str, nested: &NestedBlock) -> bool {
    let is_known = nested.block.attributes.keys().all(|name| TIMEOUTS.contains(&name.as_str()));
    name == "timeouts"
        && nested.nesting_mode == Mode::Single
        && is_known
        && nested.block.block_types.is_empty()
}
