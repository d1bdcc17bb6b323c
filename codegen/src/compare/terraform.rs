//! Comparing what only Terraform sees: its names, types and nesting.

use std::collections::HashMap;

use sutler_cty::{Attribute, Part, Shape, Style};

use super::Audience::Terraform;
use super::Breaks;
use crate::catalog::{Catalog, Entry, Kind, inside};

pub(super) fn compare(old: &Catalog, new: &Catalog, breaks: &mut Breaks) {
    let entries = new.entries();
    let successors: HashMap<_, _> = entries.iter().map(|entry| ((entry.kind, &entry.name), entry)).collect();
    for before in old.entries() {
        let place = format!("{} {}", before.kind.noun(), before.name);
        let Some(after) = successors.get(&(before.kind, &before.name)) else {
            breaks.add(Terraform, &place, "removed");
            continue;
        };
        if before.kind == Kind::Function && parameters(&before) != parameters(after) {
            breaks.add(Terraform, &place, "its parameters changed, and calls give them by position");
        }
        attributes(&place, &before.form.attributes, &after.form.attributes, breaks);
    }
}

fn parameters(function: &Entry) -> Vec<&String> {
    let attributes = function.form.attributes.iter();
    attributes.filter(|attribute| attribute.part == Part::Input).map(|attribute| &attribute.name).collect()
}

fn attributes(place: &str, old: &[Attribute], new: &[Attribute], breaks: &mut Breaks) {
    let successors: HashMap<_, _> = new.iter().map(|attribute| (&attribute.name, attribute)).collect();
    for before in old {
        let place = format!("{place}.{}", before.name);
        let Some(after) = successors.get(&before.name) else {
            breaks.add(Terraform, &place, "removed");
            continue;
        };
        let is_settable = |attribute: &Attribute| attribute.required || attribute.optional;
        let is_block = |attribute: &Attribute| attribute.style == Style::Block;
        let is_plain =
            |attribute: &Attribute| attribute.style == Style::Plain && attribute.shape.nested().is_some();
        let checks = [
            (is_settable(before) && !is_settable(after), "can no longer be set"),
            (is_block(before) && !is_block(after), "was a block, and is now an attribute"),
            (!is_block(before) && is_block(after), "was an attribute, and is now a block"),
            (
                is_settable(before) && before.style == Style::Nested && is_plain(after),
                "every attribute in it must now be written",
            ),
            (!before.sensitive && after.sensitive, "now sensitive, so outputs that use it must be marked"),
            (!before.write_only && after.write_only, "now write-only, so it can no longer be read"),
            (before.write_only && !after.write_only, "no longer write-only, so it would be stored"),
        ];
        checks
            .into_iter()
            .filter(|(broke, _)| *broke)
            .for_each(|(_, change)| breaks.add(Terraform, &place, change));
        let (was, is) = (outline(&before.shape), outline(&after.shape));
        if was == is {
            attributes(&place, inside(&before.shape), inside(&after.shape), breaks);
        } else {
            breaks.add(Terraform, &place, format!("changed from {was} to {is}"));
        }
    }
}

/// A type, short of its objects' attributes.
fn outline(shape: &Shape) -> String {
    match shape {
        Shape::Collection(nesting, item) | Shape::Wrapped(nesting, item) => {
            format!("{}({})", nesting.name(), outline(item))
        }
        Shape::JsonText { .. } => "JSON string".to_owned(),
        Shape::Object(_) | Shape::Special(..) | Shape::Variants(..) => "object".to_owned(),
        plain => format!("{plain:?}").to_lowercase(),
    }
}
