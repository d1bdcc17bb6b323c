//! Examples in HCL.

use sutler_core::Value;
use sutler_cty::{Attribute, Nesting, Part, Shape, Style};

use super::{Entry, Kind, sample};

/// The smallest use of an entry of the provider with this local name.
pub(crate) fn example(provider: &str, entry: &Entry) -> String {
    let (name, attributes) = (&entry.name, &entry.form.attributes[..]);
    let mut inputs = sample::minimal(entry.inputs);
    if entry.kind == Kind::Action {
        inputs.set("id", "example");
    }
    let labelled = |keyword: &str| format!("{keyword} {} \"example\"", string(name));
    match entry.kind {
        Kind::Provider => block(&format!("provider {}", string(name)), &body(attributes, &inputs)),
        Kind::Resource => block(&labelled("resource"), &body(attributes, &inputs)),
        Kind::DataSource => block(&labelled("data"), &body(attributes, &inputs)),
        Kind::Ephemeral => block(&labelled("ephemeral"), &body(attributes, &inputs)),
        Kind::Action => block(&labelled("action"), &block("config", &body(attributes, &inputs))),
        Kind::List => {
            let config = block("config", &body(attributes, &inputs));
            block(&labelled("list"), &format!("provider = {provider}\n{config}"))
        }
        Kind::Function => {
            let parameters = attributes.iter().filter(|attribute| attribute.part == Part::Input);
            let arguments: Vec<String> = parameters
                .map(|parameter| expression(&parameter.shape, inputs.get(&parameter.key)))
                .collect();
            block(
                "output \"example\"",
                &format!("value = provider::{provider}::{name}({})\n", arguments.join(", ")),
            )
        }
    }
}

fn block(head: &str, body: &str) -> String {
    format!("{head} {}\n", braced(body))
}

fn braced(body: &str) -> String {
    let lines: String = body.lines().map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { "{}".to_owned() } else { format!("{{\n{lines}}}") }
}

fn body(attributes: &[Attribute], object: &Value) -> String {
    let is_set = |attribute: &&Attribute| {
        (attribute.required || attribute.optional) && !object.get(&attribute.key).is_null()
    };
    let (blocks, plain): (Vec<_>, Vec<_>) =
        attributes.iter().filter(is_set).partition(|attribute| attribute.style == Style::Block);
    let width = plain.iter().map(|attribute| attribute.name.len()).max().unwrap_or(0).min(80);
    let assignments = plain.iter().map(|attribute| {
        format!("{:width$} = {}\n", attribute.name, expression(&attribute.shape, object.get(&attribute.key)))
    });
    assignments
        .chain(blocks.iter().map(|attribute| nested_blocks(attribute, object.get(&attribute.key))))
        .collect()
}

fn nested_blocks(attribute: &Attribute, value: &Value) -> String {
    let (name, (_, inner)) = (&attribute.name, attribute.shape.nested().unwrap_or_default());
    match attribute.shape {
        Shape::Collection(Nesting::Map, _) => value
            .entries()
            .map(|(key, item)| block(&format!("{name} {}", string(key)), &body(inner, item)))
            .collect(),
        Shape::Collection(..) => value.items().iter().map(|item| block(name, &body(inner, item))).collect(),
        _ => block(name, &body(inner, value)),
    }
}

fn expression(shape: &Shape, value: &Value) -> String {
    match (shape, value) {
        (_, Value::Null) => "null".to_owned(),
        (Shape::JsonText { .. }, _) => string(&value.to_json()),
        (Shape::Wrapped(_, item), _) => format!("[{}]", expression(item, value)),
        (Shape::Object(attributes) | Shape::Special(_, attributes), _) => braced(&body(attributes, value)),
        (Shape::Variants(_, variants), _) => {
            let chosen = variants
                .iter()
                .take(1)
                .map(|first| format!("{} = {}", first.name, expression(&first.shape, value)));
            braced(&chosen.collect::<String>())
        }
        (_, Value::List(items)) => {
            let items: Vec<String> = items.iter().map(|item| expression(item_of(shape), item)).collect();
            format!("[{}]", items.join(", "))
        }
        (_, Value::Map(entries)) => {
            let line = |(key, item): (&String, _)| {
                format!("{} = {}\n", string(key), expression(item_of(shape), item))
            };
            braced(&entries.iter().map(line).collect::<String>())
        }
        (_, Value::String(text)) => string(text),
        _ => value.to_json(),
    }
}

fn item_of(shape: &Shape) -> &Shape {
    if let Shape::Collection(_, item) = shape { item } else { &Shape::Dynamic }
}

/// A quoted string in which nothing is a template.
pub(crate) fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.replace("${", "$${").replace("%{", "%%{").chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if c.is_control() => quoted.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
