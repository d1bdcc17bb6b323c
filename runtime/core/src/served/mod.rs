//! The Pulumi package schema of a package.

mod patch;
mod types;

use sutler_vocabulary::layout::{NOT_ECHOED, RECEIVER, local_reference};

use crate::descriptor::{FunctionKind, FunctionType, ObjectType, Package, Receiver, ResourceType};
use crate::{Failure, Value};
use patch::{merge, object, patch_property, put};
use types::{Types, is_listed, own_keys, reference};

impl Package {
    /// The schema that Pulumi and the `sutler` command read. Of two types with one token it has the
    /// first; [`Self::checked_schema`] reports that.
    pub fn schema(&self) -> Value {
        self.assemble().0
    }

    /// The schema, unless two different things have one token or the package's patch is not JSON.
    pub fn checked_schema(&self) -> Result<Value, Vec<Failure>> {
        let (schema, failures) = self.assemble();
        if failures.is_empty() { Ok(schema) } else { Err(failures) }
    }

    fn assemble(&self) -> (Value, Vec<Failure>) {
        let mut types = Types::new(&self.name);
        let mut schema = object([("name", self.name.as_str().into())]);
        schema.set("version", Some(self.version.as_str()).filter(|version| !version.is_empty()));
        let config = self.config.get();
        let (settings, required) = types.properties(config, None);
        if !settings.is_empty() {
            schema.set("config", object([("variables", settings.clone()), ("defaults", required.clone())]));
            let mut provider = own_keys(config);
            merge(&mut provider, &object([("inputProperties", settings), ("requiredInputs", required)]));
            merge(&mut provider, config.description.get("patch"));
            schema.set("provider", provider);
        }
        for resource in &self.resources {
            let spec = resource_spec(resource, &mut types);
            types.add("resources", &resource.name.token(&self.name), spec);
        }
        for function in &self.functions {
            let spec = self.function_spec(function, &mut types);
            types.add("functions", &function.token(&self.name), spec);
        }
        for ty in &self.types {
            types.type_use(*ty, None);
        }
        let (sections, mut failures) = types.finish();
        sections.into_iter().for_each(|(name, section)| schema.set(&name, section));
        match Value::from_json(self.patch) {
            Ok(patch) => patch::patch_package(&mut schema, &patch),
            Err(cause) => failures.push(Failure::new("schema_patch", format!("not JSON: {cause}"))),
        }
        for function in &self.functions {
            let token = function.token(&self.name).into();
            match function.kind {
                FunctionKind::Method(Receiver::Provider) => {
                    put(&mut schema, &["provider", "methods", function.name.short], token);
                }
                FunctionKind::Method(Receiver::Resource(owner) | Receiver::Component(owner)) => {
                    let owner = owner.token(&self.name);
                    if !schema.get("resources").get(&owner).is_null() {
                        put(&mut schema, &["resources", &owner, "methods", function.name.short], token);
                    }
                }
                _ => {}
            }
        }
        patch::loosen_dangling_references(&mut schema);
        (schema, failures)
    }

    fn function_spec(&self, function: &FunctionType, types: &mut Types) -> Value {
        let arguments = function.inputs.get();
        let (mut properties, mut required) = types.properties(arguments, None);
        if let FunctionKind::Method(receiver) = function.kind {
            let target = match receiver {
                Receiver::Provider => "#/provider".to_owned(),
                Receiver::Resource(owner) | Receiver::Component(owner) => {
                    local_reference("resources", &owner.token(&self.name))
                }
            };
            properties.set(RECEIVER, reference(&target));
            required = std::iter::once(RECEIVER.into()).chain(required.items().iter().cloned()).collect();
        }
        let mut spec = own_keys(arguments);
        if function.kind == FunctionKind::Pure && loses_order(arguments) {
            let names = arguments.fields.iter().map(|field| Value::from(field.name.as_str()));
            put(&mut spec, &["language", "sutler", "parameterOrder"], names.collect());
        }
        if !properties.is_empty() {
            spec.set(
                "inputs",
                object([("type", "object".into()), ("properties", properties), ("required", required)]),
            );
        }
        let in_place = function.outputs.as_object().filter(|result| {
            result.description.get("token").is_null() && result.description.get("external").is_null()
        });
        match in_place {
            Some(nothing) if nothing.name.is_empty() => {}
            Some(result) => spec.set("outputs", types.object(result, None)),
            None => spec.set("outputs", types.type_use(function.outputs, None)),
        }
        merge(&mut spec, arguments.description.get("patch"));
        spec
    }
}

/// Whether a reader of the schema would take a function's parameters in another order. Properties
/// are served sorted, and only those in `required` keep their order there.
fn loses_order(arguments: &ObjectType) -> bool {
    let is_said = !arguments.addition("parameterOrder").is_null()
        || !arguments.description.get("patch").get("multiArgumentInputs").is_null();
    let optional = arguments.fields.iter().filter(|field| !field.is_required());
    !is_said && !optional.is_sorted_by_key(|field| (!is_listed(field)).then_some(&field.name))
}

fn resource_spec(resource: &ResourceType, types: &mut Types) -> Value {
    let (inputs, outputs) = (resource.inputs.get(), resource.outputs.get());
    let (input_properties, required_inputs) = types.properties(inputs, None);
    let (mut properties, required) = types.properties(outputs, None);
    let mut required = required.items().to_vec();
    for field in &inputs.fields {
        if field.input_only || !properties.get(&field.name).is_null() {
            continue;
        }
        let mut echo = input_properties.get(&field.name).clone();
        NOT_ECHOED.iter().for_each(|key| drop(echo.remove(key)));
        echo.edit("language", |language| {
            language.remove("sutler");
            if language.is_empty() {
                *language = Value::Null;
            }
        });
        patch_property(&mut echo, field.description.get("output_schema"));
        properties.set(&field.name, echo);
        if field.description.get("output").as_str().map_or(!field.optional, |output| output == "always") {
            required.push(field.name.as_str().into());
        }
    }
    let mut spec = own_keys(inputs);
    spec.set("type", "object");
    spec.set("isComponent", resource.component.then_some(true));
    spec.set("inputProperties", input_properties);
    spec.set("requiredInputs", required_inputs);
    spec.set("properties", properties);
    spec.set("required", (!required.is_empty()).then_some(Value::List(required)));
    spec.set("listInputs", resource.query.map(|query| types.object(query.get(), None)));
    merge(&mut spec, inputs.description.get("patch"));
    spec
}
