//! The crate for a schema: generated types, and a handler for each resource over a stand-in store.

use std::collections::HashMap;

use serde_json::json;
use sutler_core::Value;
use sutler_core::check::check;
use sutler_core::descriptor::ResourceType;
use sutler_vocabulary::names::terraform_provider;

use super::{Parts, fill};
use crate::catalog::{Catalog, Kind, hcl, sample};
use crate::fresh::FreshFolder;
use crate::model::{Member, MemberKind};
use crate::names::{self, Namespace};
use crate::{Error, Generator, Runtime, Source, manifest};

pub(super) fn write(
    folder: &FreshFolder,
    schema: Source,
    runtime: &Runtime,
) -> Result<(Parts, Vec<String>), Error> {
    let catalog = Catalog::new(&schema)?;
    folder.write("schema.json", &schema.text().replace("\r\n", "\n"))?;
    let generated = Generator::new(schema).standalone(runtime)?;
    generated.files.write(&folder.path("generated"))?;

    let resources: Vec<_> = catalog.resources().collect();
    let mut modules = Namespace::default();
    let (mut declarations, mut registrations) = (Vec::new(), String::new());
    for (member, resource) in &resources {
        let item = &catalog.model.items[member.inputs];
        let module =
            modules.numbered(&names::module(&format!("{} {}", item.module.join(" "), item.name)), "_");
        let (inputs, handler) = (path(&catalog, member, &item.name), path(&catalog, member, &member.handler));
        let outputs = literal(&sample::minimal(resource.outputs.get()));
        let values = [("inputs", inputs.as_str()), ("handler", &handler), ("outputs", &outputs)];
        folder.write(
            &format!("src/resources/{module}.rs"),
            &fill(include_str!("templates/schema/resource.in"), &values),
        )?;
        declarations.push(format!("mod {module};\n"));
        registrations += &format!("    provider = provider.resource::<{inputs}>();\n");
    }
    let is_valid = |resource: &ResourceType| {
        check(resource.inputs.into(), &sample::minimal(resource.inputs.get()), |field| &field.name).is_empty()
    };
    let Some((member, first)) =
        resources.iter().find(|(_, resource)| is_valid(resource)).or(resources.first())
    else {
        return Err(Error::new("the schema has no resource to start from")
            .hint("`sutler generate` makes a crate of any schema"));
    };
    declarations.sort();
    let (package, local) = (&catalog.package.name, terraform_provider(&catalog.package.name));
    let (config, inputs) =
        (sample::minimal(catalog.package.config.get()), sample::minimal(first.inputs.get()));
    let (model, has_equivalences) = (&catalog.model, !catalog.model.equivalences.is_empty());
    let equivalences: String = (model.equivalences.iter())
        .map(|name| {
            fill(
                include_str!("templates/schema/equivalence.in"),
                &[("name", &names::ident(name).to_string())],
            )
        })
        .collect();
    let equivalences = if has_equivalences {
        format!("\nimpl schema::Equivalences for Api {{\n{equivalences}}}\n")
    } else {
        String::new()
    };
    let values = [
        ("package", package.as_str()),
        ("declarations", &declarations.concat()),
        ("registrations", &registrations),
        ("equivalences", &equivalences),
        ("settings", &model.items[model.config].name),
        ("resource", &path(&catalog, member, &model.items[member.inputs].name)),
        ("config", &literal(&config)),
        ("inputs", &literal(&inputs)),
    ];
    folder.write("src/main.rs", &fill(include_str!("templates/schema/main.in"), &values))?;
    folder.write("src/resources/mod.rs", &fill(include_str!("templates/schema/resources.in"), &values))?;
    folder.write("src/store.rs", &fill(include_str!("templates/schema/store.in"), &values))?;
    folder.write("src/tests.rs", &fill(include_str!("templates/schema/tests.in"), &values))?;

    let entries = catalog.entries();
    let shown = entries.iter().filter(|entry| {
        entry.kind == Kind::Provider
            || (entry.kind == Kind::Resource && std::ptr::eq(entry.inputs, first.inputs.get()))
    });
    let parts = Parts {
        package: package.clone(),
        dependencies: format!(
            "schema = {{ package = \"{}\", path = \"generated\" }}\n",
            manifest::crate_name(package)
        ),
        guide: fill(include_str!("templates/schema/guide.in"), &values),
        hcl: shown.map(|entry| hcl::example(&local, entry)).collect::<Vec<_>>().join("\n"),
        yaml: yaml(package, first, &config, &inputs),
    };
    Ok((parts, generated.notices))
}

impl Catalog {
    /// Each resource, as generated and as described.
    fn resources(&self) -> impl Iterator<Item = (&Member, &ResourceType)> {
        let members = self.model.members.iter().filter(|member| member.kind == MemberKind::Resource);
        let described: HashMap<_, _> =
            self.package.resources.iter().map(|resource| (resource.name.token, resource)).collect();
        members.filter_map(move |member| Some((member, *described.get(&Some(member.token.as_str()))?)))
    }
}

/// The path of a name in the module of a member.
fn path(catalog: &Catalog, member: &Member, name: &str) -> String {
    let modules = catalog.model.items[member.inputs].module.iter().map(String::as_str);
    ["schema"].into_iter().chain(modules).chain([name]).collect::<Vec<_>>().join("::")
}

/// A value's JSON, as a Rust string.
fn literal(value: &Value) -> String {
    let json = value.to_json();
    if json.is_ascii() && !json.contains("\"#") { format!("r#\"{json}\"#") } else { format!("{json:?}") }
}

/// A program in JSON's syntax, which is also YAML's, with Pulumi's `${…}` turned off.
fn yaml(package: &str, resource: &ResourceType, config: &Value, inputs: &Value) -> String {
    let escaped = |value: &Value| value.to_json().replace("${", "$${");
    let declare = |name: &str, token: String, properties: &Value| {
        let lines: String = properties
            .entries()
            .map(|(key, value)| format!("      {}: {}\n", escaped(&key.as_str().into()), escaped(value)))
            .collect();
        let properties = if lines.is_empty() { lines } else { format!("    properties:\n{lines}") };
        format!("  {name}:\n    type: {}\n{properties}", json!(token))
    };
    let example = declare("example", resource.name.token(package), inputs);
    if config.is_empty() {
        return format!("resources:\n{example}");
    }
    let provider = declare("provider", format!("pulumi:providers:{package}"), config);
    format!("resources:\n{provider}{example}    options:\n      provider: ${{provider}}\n")
}
