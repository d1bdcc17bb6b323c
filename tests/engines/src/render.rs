//! Writes a [`Program`] in each engine's language. Both accept JSON.

use serde_json::{Map, Value, json};

use crate::program::Expression;
use crate::provider::terraform_name;
use crate::{Program, Provider, Resource};

/// The body of a `Pulumi.yaml`.
pub(crate) fn pulumi(program: &Program) -> Value {
    let mut document = json!({"resources": {}, "outputs": {}});
    for (name, resource) in &program.resources {
        let declared = &mut document["resources"][name];
        *declared = json!({"type": resource.kind.token, "properties": pulumi_value(&resource.inputs)});
        if !resource.depends_on.is_empty() {
            let others = resource.depends_on.iter().map(|other| format!("${{{other}}}"));
            declared["options"]["dependsOn"] = others.collect();
        }
    }
    for (name, value) in &program.outputs {
        document["outputs"][name] = pulumi_value(value);
    }
    document
}

/// The `config` of a Pulumi stack.
pub(crate) fn pulumi_config(program: &Program) -> Value {
    let mut config = Map::new();
    for (provider, settings) in &program.settings {
        for (name, value) in settings.as_object().into_iter().flatten() {
            config.insert(format!("{provider}:{name}"), value.clone());
        }
    }
    config.into()
}

fn pulumi_value(value: &Value) -> Value {
    match Expression::of(value) {
        Expression::Reference { resource, property } => format!("${{{resource}.{property}}}").into(),
        Expression::Concat(parts) => join(parts.iter().map(pulumi_value)),
        Expression::Secret(inner) => json!({"fn::secret": pulumi_value(inner)}),
        Expression::Map(entries) => {
            let entries = entries.iter().map(|(key, item)| (pulumi_literal(key), pulumi_value(item)));
            entries.collect()
        }
        Expression::Plain(Value::Object(fields)) => {
            fields.iter().map(|(name, field)| (name, pulumi_value(field))).collect()
        }
        Expression::Plain(Value::Array(items)) => items.iter().map(pulumi_value).collect(),
        Expression::Plain(Value::String(text)) => pulumi_literal(text).into(),
        Expression::Plain(scalar) => scalar.clone(),
    }
}

fn pulumi_literal(text: &str) -> String {
    text.replace('$', "$$")
}

fn join(parts: impl Iterator<Item = Value>) -> Value {
    let text = |part: Value| part.as_str().expect("only strings and references are joined").to_owned();
    parts.map(text).collect::<String>().into()
}

/// The content of a `.tf.json` file.
pub(crate) fn terraform(program: &Program, providers: &[Provider]) -> Value {
    let writer = Terraform { program, providers };
    let mut document = json!({});
    for (name, settings) in &program.settings {
        document["provider"][name] = writer.value(writer.provider(name), "", settings);
    }
    for (name, resource) in &program.resources {
        let declared = &mut document["resource"][resource.kind.terraform][name];
        *declared = writer.value(writer.provider(resource.kind.provider()), "", &resource.inputs);
        if !resource.depends_on.is_empty() {
            let others = resource.depends_on.iter().map(|other| address(writer.resource(other)));
            declared["depends_on"] = others.collect();
        }
    }
    for (name, value) in &program.outputs {
        // Terraform refuses a sensitive value in an output that does not say so.
        document["output"][name] = json!({"value": writer.value(None, "", value), "sensitive": true});
    }
    document
}

struct Terraform<'a> {
    program: &'a Program,
    providers: &'a [Provider],
}

impl Terraform<'_> {
    fn provider(&self, name: &str) -> Option<&Provider> {
        self.providers.iter().find(|provider| provider.name == name)
    }

    fn resource(&self, name: &str) -> &Resource {
        let found = self.program.resources.get(name);
        found.unwrap_or_else(|| panic!("the program has no resource named {name}"))
    }

    /// Renders the value of `field`.
    fn value(&self, provider: Option<&Provider>, field: &str, value: &Value) -> Value {
        let inner = |value| self.value(provider, field, value);
        match Expression::of(value) {
            Expression::Reference { resource, property } => self.reference(resource, property).into(),
            Expression::Concat(parts) => join(parts.iter().map(inner)),
            // JSON is also an HCL expression.
            Expression::Secret(value) => format!("${{sensitive({})}}", inner(value)).into(),
            Expression::Map(entries) => {
                entries.iter().map(|(key, item)| (terraform_literal(key), inner(item))).collect()
            }
            Expression::Plain(Value::Object(fields)) => fields
                .iter()
                .map(|(name, value)| {
                    (terraform_name(provider, field, name), self.value(provider, name, value))
                })
                .collect(),
            Expression::Plain(Value::Array(items)) => items.iter().map(inner).collect(),
            Expression::Plain(Value::String(text)) => terraform_literal(text).into(),
            Expression::Plain(scalar) => scalar.clone(),
        }
    }

    fn reference(&self, resource: &str, property: &str) -> String {
        let resource = self.resource(resource);
        let provider = self.provider(resource.kind.provider());
        let mut path = address(resource);
        let mut parent = "";
        for step in property.split('.') {
            let (field, index) = step.split_at(step.find('[').unwrap_or(step.len()));
            path += &format!(".{}{index}", terraform_name(provider, parent, field));
            parent = field;
        }
        format!("${{{path}}}")
    }
}

fn address(resource: &Resource) -> String {
    format!("{}.{}", resource.kind.terraform, resource.name)
}

fn terraform_literal(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ResourceType, map, reference};

    const MAP: ResourceType = ResourceType::new("lb:index:Map", "lb_map");

    fn program() -> Program {
        let inputs = json!({
            "hostRules": [{"pathMatcher": "${m}", "tests": []}],
            "tests": [{"labels": map(json!({"keepMe": 1}))}],
        });
        let copy = json!({"name": reference("first", "hostRules[0].pathMatcher")});
        Program::new()
            .settings("lb", json!({"accessToken": "t"}))
            .resource(Resource::new("first", MAP, inputs))
            .resource(Resource::new("second", MAP, copy).depends_on("first"))
    }

    #[test]
    fn terraform_names_follow_the_rename_table() {
        let renames = &[("hostRules", "host_rule"), ("tests", "test"), ("hostRules.tests", "checks")];
        let provider = Provider::new("lb", "/lb").renaming(renames);
        let expected = json!({
            "provider": {"lb": {"access_token": "t"}},
            "resource": {"lb_map": {
                "first": {
                    "host_rule": [{"path_matcher": "$${m}", "checks": []}],
                    "test": [{"labels": {"keepMe": 1}}],
                },
                "second": {
                    "name": "${lb_map.first.host_rule[0].path_matcher}",
                    "depends_on": ["lb_map.first"],
                },
            }},
        });
        assert_eq!(terraform(&program(), &[provider]), expected);
    }

    #[test]
    fn pulumi_keeps_names_and_takes_settings_as_config() {
        let expected = json!({
            "type": "lb:index:Map",
            "properties": {"name": "${first.hostRules[0].pathMatcher}"},
            "options": {"dependsOn": ["${first}"]},
        });
        assert_eq!(pulumi(&program())["resources"]["second"], expected);
        assert_eq!(pulumi_config(&program()), json!({"lb:accessToken": "t"}));
    }
}
