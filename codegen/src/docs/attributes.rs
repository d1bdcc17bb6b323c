//! The part of a page that lists attributes.

use std::collections::VecDeque;
use std::fmt::Display;

use sutler_core::Value;
use sutler_core::descriptor::{Field, ListRule, ObjectType, Type};
use sutler_cty::{Attribute, Form, Part, Shape, Style};

use super::backticks;
use crate::catalog::inside;
use crate::prose;

/// A block's attributes, and then those of each block or object in it.
pub(super) fn schema(form: &Form, inputs: &ObjectType) -> String {
    let mut sections = Vec::new();
    let mut pending = VecDeque::from([(String::new(), &form.attributes[..], Some(inputs))]);
    while let Some((path, attributes, object)) = pending.pop_front() {
        if !path.is_empty() {
            sections.push(format!("<a id=\"{}\"></a>\n### Nested Schema for `{path}`", anchor(&path)));
        } else if !attributes.is_empty() {
            sections.push("## Schema".to_owned());
        }
        for heading in ["Required", "Optional", "Read-Only"] {
            let mut lines = Vec::new();
            for attribute in attributes.iter().filter(|attribute| group(attribute) == heading) {
                let mut line = line(attribute, attributes, object);
                if let inner @ [_, ..] = inside(&attribute.shape) {
                    let below = if path.is_empty() {
                        attribute.name.clone()
                    } else {
                        format!("{path}.{}", attribute.name)
                    };
                    line += &format!(" (see [below](#{}))", anchor(&below));
                    pending.push_back((
                        below,
                        inner,
                        attribute.field.and_then(|field| field.ty.innermost().as_object()),
                    ));
                }
                lines.push(line);
            }
            if !lines.is_empty() {
                let heading = if path.is_empty() { format!("### {heading}") } else { format!("{heading}:") };
                sections.extend([heading, lines.join("\n")]);
            }
        }
    }
    sections.join("\n\n")
}

/// How a provider function is called.
pub(super) fn signature(name: &str, form: &Form) -> String {
    let of_part = |part| form.attributes.iter().filter(move |attribute| attribute.part == part);
    let parameters: Vec<String> = of_part(Part::Input)
        .map(|parameter| format!("{} {}", parameter.name, type_name(&parameter.shape)))
        .collect();
    let result: String = of_part(Part::Result).map(|result| type_name(&result.shape)).collect();
    format!("## Signature\n\n```text\n{name}({}) {result}\n```", parameters.join(", "))
}

fn anchor(path: &str) -> String {
    format!("nested--{}", path.replace('.', "--"))
}

fn group(attribute: &Attribute) -> &'static str {
    match (attribute.required, attribute.optional) {
        (true, _) => "Required",
        (_, true) => "Optional",
        _ => "Read-Only",
    }
}

fn type_name(shape: &Shape) -> String {
    match shape {
        Shape::Bool => "Boolean".to_owned(),
        Shape::Number => "Number".to_owned(),
        Shape::String => "String".to_owned(),
        Shape::Dynamic => "Dynamic".to_owned(),
        Shape::JsonText { .. } => "JSON String".to_owned(),
        Shape::Collection(nesting, item) | Shape::Wrapped(nesting, item) => {
            format!("{nesting:?} of {}", type_name(item))
        }
        Shape::Object(_) | Shape::Special(..) | Shape::Variants(..) => "Object".to_owned(),
    }
}

fn line(attribute: &Attribute, siblings: &[Attribute], object: Option<&ObjectType>) -> String {
    let mut labels = vec![match (attribute.style, attribute.shape.nested()) {
        (Style::Block, Some((Some(nesting), _))) => format!("Block {nesting:?}"),
        (Style::Block, _) => "Block".to_owned(),
        _ => type_name(&attribute.shape),
    }];
    let flags = [
        (matches!(attribute.shape, Shape::Wrapped(..)), "Max: 1"),
        (attribute.sensitive, "Sensitive"),
        (attribute.write_only, "Write-only"),
    ];
    labels.extend(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, label)| label.to_owned()));
    let mut parts =
        vec![format!("- `{}` ({})", attribute.name, labels.join(", ")), one_line(attribute.description)];
    parts.extend(attribute.deprecation().map(|reason| format!("**Deprecated.** {}", one_line(reason))));
    if matches!(attribute.shape, Shape::Variants(..)) {
        parts.push("Exactly one of its attributes is set.".to_owned());
    }
    if let Some(field) = attribute.field.filter(|_| attribute.required || attribute.optional) {
        parts.extend(rules(field));
        let rivals = object.into_iter().flat_map(|object| object.rivals(field));
        let rivals = rivals.filter_map(|rival| siblings.iter().find(|sibling| sibling.key == rival.name));
        parts.extend(sentence("Conflicts with", rivals.map(|rival| rival.name.clone())));
        let groups = object.into_iter().flat_map(|object| &object.exactly_one_of);
        for group in groups.filter(|group| group.contains(&field.rust)) {
            let is_member = |sibling: &&Attribute| sibling.field.is_some_and(|it| group.contains(&it.rust));
            let members = siblings.iter().filter(is_member).map(|member| member.name.clone());
            parts.extend(sentence("Set exactly one of", members));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}

/// What the schema enforces, so that no author need repeat it in prose.
fn rules(field: &Field) -> Vec<String> {
    let limits = &field.limits;
    let values = match field.ty.innermost() {
        Type::Enum(link) => &link.get().values[..],
        _ => &[],
    };
    let default = Some(&field.default).filter(|default| !default.is_null() && !field.secret);
    let flags = [
        (field.auto_name, "Generated if left out."),
        (!matches!(field.list, ListRule::Atomic), "Order does not matter."),
        (field.shared, "Others may add to it; only what is declared here is managed."),
        (field.replace, "Changing it replaces the resource."),
    ];
    let sentences = [
        sentence("One of", values.iter().map(Value::to_json)),
        sentence("Must match", limits.pattern.clone()),
        bounds(limits.range.0.as_ref(), limits.range.1.as_ref(), ""),
        bounds(limits.length.0, limits.length.1, " in length"),
        bounds(limits.items.0, limits.items.1, " in number"),
        sentence("If left out, read from", field.env.clone()),
        sentence("Defaults to", default.map(Value::to_json)),
    ];
    let flags = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, text)| text.to_owned());
    sentences.into_iter().flatten().chain(flags).collect()
}

fn bounds<T: Display>(least: Option<T>, most: Option<T>, unit: &str) -> Option<String> {
    match (least, most) {
        (Some(least), Some(most)) => Some(format!("From {least} to {most}{unit}.")),
        (Some(least), None) => Some(format!("At least {least}{unit}.")),
        (None, most) => Some(format!("At most {}{unit}.", most?)),
    }
}

fn sentence(lead: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.into_iter().map(|item| code(&item)).collect();
    (!items.is_empty()).then(|| format!("{lead} {}.", items.join(", ")))
}

fn code(text: &str) -> String {
    let (quote, text) = (backticks(text, 1), text.replace(char::is_control, " "));
    let padding = if text.contains('`') { " " } else { "" };
    format!("{quote}{padding}{text}{padding}{quote}")
}

/// Prose that stays inside the list item that it is put in.
pub(super) fn one_line(text: &str) -> String {
    let lines = prose::rustdoc(text);
    lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}
