//! The top-level block of each sort of member, with the attributes that the runtime adds to it.

mod fields;

use std::collections::HashSet;

use sutler_core::descriptor::{FieldSort, FunctionKind, FunctionType, ObjectType, ResourceType};

use crate::form::{Attribute, Form, Part, Shape, Style};
use fields::{Builder, Position, Role};

/// Names that Terraform reads as its own at the top of a block.
const RESERVED_EVERYWHERE: [&str; 6] = ["count", "for_each", "depends_on", "lifecycle", "locals", "_"];
const RESERVED_IN_RESOURCES: &[&str] = &["provider", "connection", "provisioner"];
const RESERVED_IN_DATA: &[&str] = &["provider"];
const RESERVED_IN_PROVIDERS: &[&str] = &["alias", "version", "source"];

impl Form {
    /// The form of a resource.
    pub fn resource(ty: &ResourceType) -> Self {
        let mut builder = Builder::default();
        let mut attributes = builder.attributes(ty.inputs.get(), Position::top(Role::Managed));
        for mut output in builder.outputs(ty.outputs.get(), false) {
            if attributes.iter().any(|input| input.name == output.name) {
                output.name.push_str("_output");
            }
            attributes.push(output);
        }
        let is_free = |name: &str| attributes.iter().all(|attribute| attribute.name != name);
        let id = is_free("id").then(|| Attribute {
            part: Part::Id,
            ..read_only("id", "The resource's id, which it is imported by.")
        });
        let timeouts = is_free("timeouts").then(timeouts);
        attributes.extend(id.into_iter().chain(timeouts).chain(ty.inputs.get().is_shared().then(imported)));
        Self::named(attributes, RESERVED_IN_RESOURCES)
    }

    /// The form of the provider block.
    pub fn provider(config: &'static ObjectType) -> Self {
        Self::named(
            Builder::default().attributes(config, Position::top(Role::Argument)),
            RESERVED_IN_PROVIDERS,
        )
    }

    /// The form of a listing's arguments.
    pub fn arguments(object: &'static ObjectType) -> Self {
        Self::named(Builder::default().attributes(object, Position::top(Role::Argument)), RESERVED_IN_DATA)
    }

    /// The form of a function. A pure one's attributes are its parameters, required ones first,
    /// and then its result.
    pub fn function(ty: &FunctionType) -> Self {
        let mut builder = Builder::default();
        let position = match ty.kind {
            FunctionKind::Pure => Position::plain(Role::Argument),
            _ => Position::top(Role::Argument),
        };
        let mut attributes = builder.attributes(ty.inputs.get(), position);
        let secret = ty.kind == FunctionKind::Ephemeral;
        match (ty.kind, ty.outputs.as_object()) {
            (FunctionKind::Method(_), _) => {
                let description = "The id of the resource to act on.";
                attributes.insert(
                    0,
                    Attribute {
                        part: Part::Id,
                        required: true,
                        optional: false,
                        ..optional("id", description)
                    },
                );
            }
            (FunctionKind::Lookup | FunctionKind::Ephemeral, Some(result)) => {
                builder
                    .outputs(result, secret)
                    .into_iter()
                    .for_each(|output| add_result(&mut attributes, output));
            }
            _ => {
                order_parameters(&mut attributes, &ty.inputs.get().addition("parameterOrder").texts());
                let sensitive = secret || ty.outputs.holds(FieldSort::Secret);
                let shape = builder.shape(ty.outputs, Position::plain(Role::Output));
                attributes.push(Attribute {
                    part: Part::Result,
                    shape,
                    sensitive,
                    ..read_only("result", "The result.")
                });
            }
        }
        Self::named(attributes, RESERVED_IN_DATA)
    }

    fn named(mut attributes: Vec<Attribute>, reserved: &[&str]) -> Self {
        for attribute in &mut attributes {
            if RESERVED_EVERYWHERE.iter().chain(reserved).any(|name| *name == attribute.name) {
                attribute.name.push('_');
            }
        }
        Self { attributes: distinct(attributes) }
    }
}

/// Puts the required ones first. Within each half, those that `order` names lead, in its order.
fn order_parameters(parameters: &mut [Attribute], order: &[String]) {
    parameters.sort_by_cached_key(|parameter| {
        let position = parameter.field.and_then(|field| order.iter().position(|name| *name == field.rust));
        (!parameter.required, position.unwrap_or(order.len()))
    });
}

fn add_result(attributes: &mut Vec<Attribute>, mut output: Attribute) {
    match attributes.iter_mut().find(|argument| argument.name == output.name) {
        Some(argument)
            if argument.style == Style::Plain
                && argument.key == output.key
                && argument.shape.type_json() == output.shape.type_json() =>
        {
            argument.part = Part::Both;
            argument.computed = argument.optional;
            argument.sensitive |= output.sensitive;
        }
        clash => {
            if clash.is_some() {
                output.name.push_str("_output");
            }
            attributes.push(output);
        }
    }
}

/// Numbers the later ones of attributes that ask for the same name.
fn distinct(mut attributes: Vec<Attribute>) -> Vec<Attribute> {
    let mut names: Vec<&str> = attributes.iter().map(|attribute| attribute.name.as_str()).collect();
    names.sort_unstable();
    if names.windows(2).all(|pair| pair[0] != pair[1]) {
        return attributes;
    }
    let mut taken = HashSet::with_capacity(attributes.len());
    for attribute in &mut attributes {
        let asked = attribute.name.clone();
        for number in 2.. {
            if taken.insert(attribute.name.clone()) {
                break;
            }
            attribute.name = format!("{asked}_{number}");
        }
    }
    attributes
}

fn optional(name: &str, description: &'static str) -> Attribute {
    Attribute {
        name: name.to_owned(),
        key: name.to_owned(),
        part: Part::Input,
        shape: Shape::String,
        style: Style::Plain,
        required: false,
        optional: true,
        computed: false,
        sensitive: false,
        write_only: false,
        description,
        field: None,
    }
}

fn read_only(name: &str, description: &'static str) -> Attribute {
    Attribute { optional: false, computed: true, ..optional(name, description) }
}

/// Terraform drops private state when a provider dies in an update. This survives that, so that an
/// import's view of others' entries is never taken for what the resource applied.
fn imported() -> Attribute {
    let description =
        "True from an import until the first change is applied. Until then no entry is removed.";
    Attribute { part: Part::Imported, shape: Shape::Bool, ..read_only("imported", description) }
}

fn timeouts() -> Attribute {
    let limits = ["create", "read", "update", "delete"]
        .map(|name| optional(name, "A duration such as `30s` or `1h30m`."));
    let block = optional("timeouts", "How long each operation may take.");
    Attribute { part: Part::Timeouts, shape: Shape::Object(limits.into()), style: Style::Block, ..block }
}
