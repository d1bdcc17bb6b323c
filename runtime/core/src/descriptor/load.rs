//! Descriptors straight from a package schema, for tools that have no generated code.

use std::collections::HashMap;
use std::sync::OnceLock;

use sutler_vocabulary::layout::{RECEIVER, TYPE_USE, short_name, split_mapped, split_reference};

use super::*;
use crate::typed::Object;
use crate::{Failure, Value};

impl Package {
    /// Describes the package in a schema. References into other packages become `Any`, overlays
    /// are left out, and an author's equivalence is taken as exact.
    ///
    /// The descriptors live until the process ends.
    pub fn load(schema: &Value) -> Result<Self, Failure> {
        let name =
            schema.get("name").as_str().ok_or_else(|| Failure::new("name", "a package needs a name"))?;
        let loader = Loader::new(schema.get("types"));
        let mut receivers = HashMap::new();
        let mut note_methods = |owner: &Value, receiver| {
            for (method, token) in owner.get("methods").entries() {
                receivers.insert(text(token), (leak_text(method), receiver));
            }
        };
        note_methods(schema.get("provider"), Receiver::Provider);
        let mut resources = Vec::new();
        for (token, spec) in members(schema.get("resources")) {
            let resource = loader.resource(token, spec);
            let receiver = if resource.component { Receiver::Component } else { Receiver::Resource };
            note_methods(spec, receiver(resource.name));
            resources.push(resource);
        }
        let functions = members(schema.get("functions"))
            .map(|(token, spec)| loader.function(token, spec, receivers.get(token)));
        Ok(Self {
            name: name.to_owned(),
            version: text(schema.get("version")),
            patch: "{}",
            config: loader.config(schema),
            resources,
            functions: functions.collect(),
            types: Vec::new(),
        })
    }
}

fn members(section: &Value) -> impl Iterator<Item = (&String, &Value)> {
    section.entries().filter(|(_, spec)| !spec.get("isOverlay").is_true())
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_text(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn link<T>(target: T) -> Link<T> {
    Link::Loaded(leak(OnceLock::from(target)))
}

fn without(spec: &Value, keys: &[&str]) -> Value {
    spec.entries()
        .filter(|(key, _)| !keys.contains(&key.as_str()))
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

fn describe(name: &str, schema: Value) -> Value {
    [("name", name.into()), ("schema", schema)].into_iter().collect()
}

fn name_of(token: &str, spec: &Value) -> Name {
    let terraform = spec.get("language").get("sutler").get("terraformName").as_str();
    Name {
        short: leak_text(short_name(token)),
        token: Some(leak_text(token)),
        terraform: terraform.map(leak_text),
    }
}

fn lists(names: &Value, name: &str) -> bool {
    names.items().iter().any(|item| item.as_str() == Some(name))
}

fn primitive(spec: &Value) -> Option<Type> {
    Some(match spec.get("type").as_str()? {
        "boolean" => Type::Bool,
        "integer" => Type::Integer,
        "number" => Type::Number,
        "string" => Type::String,
        _ => return None,
    })
}

struct Loader {
    types: HashMap<String, Type>,
}

impl Loader {
    fn new(types: &Value) -> Self {
        let mut loader = Self { types: HashMap::new() };
        let mut objects = Vec::new();
        for (token, spec) in members(types) {
            let ty = if spec.get("enum").is_null() {
                let cell = leak(OnceLock::new());
                objects.push((cell, token, spec));
                Type::Object(Link::Loaded(cell))
            } else {
                let mut description = describe(short_name(token), without(spec, &["enum", "type"]));
                let values = spec.get("enum").items().iter().map(|entry| describe("", entry.clone()));
                description.set("values", values.collect::<Value>());
                description.set("token", token.as_str());
                Type::Enum(link(leak(EnumType::new(description))))
            };
            loader.types.insert(token.clone(), ty);
        }
        for (cell, token, spec) in objects {
            let mut object = loader.object(short_name(token), spec, spec);
            object.description.set("token", token.as_str());
            cell.get_or_init(|| leak(object));
        }
        loader
    }

    /// An object with the properties of `shape` and the other keys of `owner`.
    fn object(&self, name: &str, owner: &Value, shape: &Value) -> ObjectType {
        let properties = shape.get("properties").entries().filter(|(name, _)| *name != RECEIVER);
        let fields = properties.map(|(name, spec)| {
            self.field(describe(name, without(spec, &TYPE_USE)), spec, shape.get("required"))
        });
        Self::assemble(name, owner, fields.collect())
    }

    fn assemble(name: &str, owner: &Value, fields: Vec<Field>) -> ObjectType {
        let structure = [
            "type",
            "properties",
            "required",
            "inputProperties",
            "requiredInputs",
            "stateInputs",
            "inputs",
            "outputs",
        ];
        ObjectType::new(describe(name, without(owner, &structure)), fields)
    }

    fn field(&self, description: Value, spec: &Value, required: &Value) -> Field {
        let is_required = lists(required, description.get("name").as_str().unwrap_or_default());
        let mut field = Field::new(description, self.type_use(spec), !is_required);
        field.optional &= field.default.is_null() && !field.auto_name;
        field
    }

    fn type_use(&self, spec: &Value) -> Type {
        if let Some(reference) = spec.get("$ref").as_str() {
            // Old schemas name a primitive with a token that they never define.
            return self.reference(reference).or_else(|| primitive(spec)).unwrap_or(Type::Any);
        }
        if let Value::List(members) = spec.get("oneOf") {
            return self.union(members, spec.get("discriminator"));
        }
        match spec.get("type").as_str() {
            Some("array") => Type::List(link(self.type_use(spec.get("items")))),
            Some("object") if spec.get("additionalProperties").is_null() => Type::Map(link(Type::String)),
            Some("object") => Type::Map(link(self.type_use(spec.get("additionalProperties")))),
            _ => primitive(spec).unwrap_or(Type::Any),
        }
    }

    fn reference(&self, reference: &str) -> Option<Type> {
        let (document, path) = split_reference(reference)?;
        Some(match (document, path.as_str()) {
            ("pulumi.json", "Any") => Type::Any,
            ("pulumi.json", "Json") => Type::Json,
            ("pulumi.json", "Asset") => Type::Asset,
            ("pulumi.json", "Archive") => Type::Archive,
            (_, target) if target == "provider" || target.starts_with("resources/") => Type::Reference,
            (_, target) => *self.types.get(target.strip_prefix("types/")?)?,
        })
    }

    fn union(&self, members: &[Value], discriminator: &Value) -> Type {
        let variant = |member: &Value| {
            let reference = member.get("$ref");
            let own = reference.as_str().and_then(split_reference);
            let mapping = discriminator.get("mapping").entries();
            let tags = mapping.filter(|(_, target)| target.as_str().map(split_mapped) == own);
            Variant {
                name: short_name(reference.as_str().or(member.get("type").as_str()).unwrap_or_default())
                    .to_owned(),
                tags: tags.map(|(tag, _)| tag.clone()).collect(),
                ty: self.type_use(member),
            }
        };
        let discriminator = discriminator.get("propertyName").as_str().map(str::to_owned);
        Type::Union(link(leak(UnionType { discriminator, variants: members.iter().map(variant).collect() })))
    }

    fn config(&self, schema: &Value) -> Link<&'static ObjectType> {
        let (provider, config) = (schema.get("provider"), schema.get("config"));
        let properties: Value =
            (config.get("variables").entries().chain(provider.get("inputProperties").entries()))
                .map(|(name, spec)| (name, spec.clone()))
                .collect();
        let required = if provider.get("inputProperties").is_null() {
            config.get("defaults")
        } else {
            provider.get("requiredInputs")
        };
        let shape = [("properties", properties), ("required", required.clone())].into_iter().collect();
        link(leak(self.object("Config", provider, &shape)))
    }

    fn resource(&self, token: &str, spec: &Value) -> ResourceType {
        let (name, echoed) = (short_name(token), spec.get("properties"));
        let same_type = |a: &Value, b: &Value| TYPE_USE.iter().all(|key| a.get(key) == b.get(key));
        let inputs = spec.get("inputProperties").entries().map(|(name, input)| {
            let mut description = describe(name, without(input, &TYPE_USE));
            if !same_type(input, echoed.get(name)) {
                description.set("output", "never");
            } else {
                description
                    .set("output", if lists(spec.get("required"), name) { "always" } else { "optional" });
                description.set("output_schema", without(echoed.get(name), &TYPE_USE));
            }
            self.field(description, input, spec.get("requiredInputs"))
        });
        let outputs = echoed
            .entries()
            .filter(|(name, output)| !same_type(spec.get("inputProperties").get(name), output));
        let outputs = outputs.map(|(name, output)| {
            self.field(describe(name, without(output, &TYPE_USE)), output, spec.get("required"))
        });
        let query = spec.get("listInputs");
        ResourceType {
            name: name_of(token, spec),
            inputs: link(leak(Self::assemble(name, spec, inputs.collect()))),
            outputs: link(leak(Self::assemble(name, &Value::Null, outputs.collect()))),
            query: (!query.is_null()).then(|| link(leak(self.object(name, query, query)))),
            component: spec.get("isComponent").is_true(),
        }
    }

    fn function(&self, token: &str, spec: &Value, method: Option<&(&'static str, Receiver)>) -> FunctionType {
        let mut name = name_of(token, spec);
        let inputs = leak(self.object(name.short, spec, spec.get("inputs")));
        let result = spec.get("outputs");
        let outputs = if !result.get("properties").is_null() {
            Type::Object(link(leak(self.object(name.short, result, result))))
        } else if TYPE_USE.iter().all(|key| result.get(key).is_null()) {
            Type::Object(Link::Code(<()>::descriptor))
        } else {
            self.type_use(result)
        };
        let kind = match method {
            Some(&(short, receiver)) => {
                name.short = short;
                FunctionKind::Method(receiver)
            }
            None if inputs.addition("pure").is_true() => FunctionKind::Pure,
            None if inputs.addition("ephemeral").is_true() => FunctionKind::Ephemeral,
            None => FunctionKind::Lookup,
        };
        FunctionType { name, inputs: link(inputs), outputs, kind }
    }
}
