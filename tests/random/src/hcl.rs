//! Writing one step of a lifecycle as HCL.

use sutler::Value;
use sutler::descriptor::ResourceType;
use sutler::testing::{Edit, terraform_configuration};
use sutler_cty::{Attribute, Form, Nesting, Shape, Style};

/// The resource's block. What the plan does not know depends on `terraform_data.gate_STEP`, whose
/// output is 0 once it is created.
pub fn resource(ty: &ResourceType, name: &str, step: usize, edit: &Edit) -> String {
    let [planned, known] = [&edit.planned(), &edit.inputs]
        .map(|inputs| terraform_configuration(ty, inputs).expect("generated inputs fit their form"));
    let writer = Writer { gate: format!("terraform_data.gate_{step}.output") };
    let body = writer.body(&Form::resource(ty).attributes, &planned, &known);
    format!("resource \"{}\" \"{name}\" {{\n{body}}}\n", ty.terraform_name("rnd"))
}

fn quoted(text: &str) -> String {
    Value::from(text).to_json().replace("${", "$${").replace("%{", "%%{")
}

struct Writer {
    gate: String,
}

impl Writer {
    fn body(&self, attributes: &[Attribute], planned: &Value, known: &Value) -> String {
        let line = |attribute: &Attribute| {
            let (planned, known) = (planned.get(&attribute.name), known.get(&attribute.name));
            match attribute.style {
                _ if known.is_null() => String::new(),
                Style::Block => self.blocks(attribute, planned, known),
                _ => format!(
                    "{} = {}\n",
                    attribute.name,
                    self.expression(Some(&attribute.shape), planned, known)
                ),
            }
        };
        attributes.iter().map(line).collect()
    }

    fn blocks(&self, attribute: &Attribute, planned: &Value, known: &Value) -> String {
        let (name, (nesting, inner)) = (&attribute.name, attribute.shape.nested().unwrap_or_default());
        let is_unknown = *planned == Value::Unknown;
        let planned = if is_unknown { known } else { planned };
        let entries: Vec<(String, &Value, &Value)> = match nesting {
            None => vec![(String::new(), planned, known)],
            Some(Nesting::Map) => {
                known.entries().map(|(key, known)| (quoted(key), planned.get(key), known)).collect()
            }
            Some(_) => {
                planned.items().iter().zip(known.items()).map(|(a, b)| (String::new(), a, b)).collect()
            }
        };
        let block = |(label, planned, known): (String, &Value, &Value)| {
            let body = self.body(inner, planned, known);
            if is_unknown {
                let labels = if label.is_empty() { label } else { format!("labels = [{label}]\n") };
                format!(
                    "dynamic \"{name}\" {{\nfor_each = [[0]][{}]\n{labels}content {{\n{body}}}\n}}\n",
                    self.gate
                )
            } else {
                format!("{name} {label} {{\n{body}}}\n")
            }
        };
        entries.into_iter().map(block).collect()
    }

    /// Inside a `dynamic` value there is no shape.
    fn expression(&self, shape: Option<&Shape>, planned: &Value, known: &Value) -> String {
        let item = match shape {
            Some(Shape::Collection(_, item) | Shape::Wrapped(_, item)) => Some(&**item),
            _ => None,
        };
        match (shape, known) {
            _ if *planned == Value::Unknown => {
                format!("[{}][{}]", self.expression(shape, known, known), self.gate)
            }
            (Some(Shape::Dynamic), _) => self.expression(None, planned.get("value"), known.get("value")),
            (_, Value::String(text)) => quoted(text),
            (_, Value::List(items)) => {
                let items = planned
                    .items()
                    .iter()
                    .zip(items)
                    .map(|(planned, known)| self.expression(item, planned, known));
                format!("[{}]", items.collect::<Vec<_>>().join(", "))
            }
            (_, Value::Map(entries)) => {
                let attributes = shape.and_then(Shape::attributes).unwrap_or_default();
                let entry = |(key, known): (&String, &Value)| {
                    let attribute = attributes.iter().find(|attribute| attribute.name == *key);
                    let shape = attribute.map(|attribute| &attribute.shape).or(item);
                    format!("{} = {}", quoted(key), self.expression(shape, planned.get(key), known))
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            _ => known.to_json(),
        }
    }
}
