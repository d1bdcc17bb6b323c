//! Random schemas and lifecycles through the kit, under both adapters.
//!
//! `RANDOM_SEEDS=100..400` runs other schemas than the usual ones.

mod found;

use std::ops::Range;

use random_provider::{checks, schema};
use sutler::descriptor::{Field, Package, Type};
use sutler::testing::Engine;

const CASES: u64 = 4;

fn seeds() -> Range<u64> {
    let text = std::env::var("RANDOM_SEEDS").unwrap_or("0..6".to_owned());
    let (first, end) = text.split_once("..").expect("RANDOM_SEEDS is a range such as 0..12");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The rules of the fields that a case sets, which is all of a schema that a reader needs.
fn outline(ty: Type, value: &sutler::Value, lines: &mut Vec<String>, path: &str) {
    let slot = sutler::descriptor::Slot::from(ty).narrow(value);
    let Some(object) = slot.ty.as_object() else {
        let parts = value.items().iter().chain(value.entries().map(|(_, entry)| entry));
        return parts.for_each(|part| outline(slot.item().ty, part, lines, path));
    };
    for field in object.fields.iter().filter(|field| field.is_filled() || !value.get(&field.name).is_null()) {
        let (path, line) = (format!("{path}.{}", field.name), rules(field));
        lines.push(format!("  {path}: {line}"));
        outline(field.ty, value.get(&field.name), lines, &path);
    }
}

fn rules(field: &Field) -> String {
    let schema = field.description.get("schema");
    let keys = schema.entries().chain(schema.get("language").get("sutler").entries());
    let said = keys.filter(|(key, value)| *key == "default" || (*key != "language" && !value.is_blank()));
    let said: Vec<String> = said.map(|(key, value)| format!("{key}={value}")).collect();
    format!("{:?}{} {}", field.ty, if field.is_required() { "!" } else { "" }, said.join(" "))
}

fn lifecycles_hold(engine: Engine) {
    let mut findings = Vec::new();
    for seed in seeds() {
        let (schema, folder) = (schema(seed, false), tempfile::tempdir().unwrap());
        let package = Package::load(&schema.clone().into()).unwrap();
        for (check, ty) in checks(&schema, folder.path()).into_iter().zip(&package.resources) {
            let Err(finding) = check.only(engine).seed(seed * CASES).cases(CASES).try_run() else { continue };
            let mut lines = Vec::new();
            finding
                .case
                .edits
                .iter()
                .for_each(|edit| outline(Type::Object(ty.inputs), &edit.inputs, &mut lines, ""));
            lines.sort();
            lines.dedup();
            findings.push(format!("schema {seed}, {}: {finding}\n{}", ty.name.short, lines.join("\n")));
        }
    }
    assert!(findings.is_empty(), "{} findings:\n\n{}", findings.len(), findings.join("\n\n"));
}

#[test]
fn terraform_accepts_every_lifecycle() {
    lifecycles_hold(Engine::Terraform);
}

#[test]
fn pulumi_accepts_every_lifecycle() {
    lifecycles_hold(Engine::Pulumi);
}
