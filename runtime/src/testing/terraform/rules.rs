//! What Terraform demands of a provider's answers. Nothing here is shared with the planner.

use sutler_core::path::Trail;
use sutler_core::{Failure, Value};
use sutler_cty::{Attribute, Nesting, Style};

use super::wire::{entry_type, item_type, kind};

type Verdict = Result<(), Failure>;

fn fail(trail: Trail, reason: String) -> Verdict {
    Err(Failure::new(trail.path(), reason))
}

fn shown(value: &Value) -> String {
    if *value == Value::Unknown { "unknown".to_owned() } else { value.to_json() }
}

/// An object's attribute. Each attribute of an unknown object is unknown.
fn member<'a>(object: &'a Value, attribute: &Attribute) -> &'a Value {
    if *object == Value::Unknown { object } else { object.get(&attribute.name) }
}

/// The values that a plan is judged by, at one place.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub prior: &'a Value,
    pub config: &'a Value,
    pub planned: &'a Value,
}

impl<'a> Planned<'a> {
    fn map(self, part: impl Fn(&'a Value) -> &'a Value) -> Self {
        Self { prior: part(self.prior), config: part(self.config), planned: part(self.planned) }
    }

    fn mismatch(self, trail: Trail) -> Verdict {
        fail(trail, format!("planned as {}, but configured as {}", shown(self.planned), shown(self.config)))
    }
}

/// Terraform's `AssertPlanValid`: a plan keeps to the configuration, or to the prior value, and
/// fills in only what is computed.
pub(super) fn plan_valid(attributes: &[Attribute], values: Planned, trail: Trail) -> Verdict {
    if values.planned.as_map().is_none() || values.config.is_null() {
        return if values.planned == values.config { Ok(()) } else { values.mismatch(trail) };
    }
    attributes.iter().try_for_each(|attribute| {
        attribute_valid(
            attribute,
            values.map(|value| member(value, attribute)),
            Trail::Key(&trail, &attribute.name),
        )
    })
}

fn attribute_valid(attribute: &Attribute, values: Planned, trail: Trail) -> Verdict {
    let Planned { prior, config, planned } = values;
    let is_block = attribute.style == Style::Block;
    let keeps_prior = planned == prior && !prior.is_null() && !config.is_null();
    let is_filled = config.is_null() && attribute.computed;
    if planned == config || (!is_block && (attribute.write_only || keeps_prior || is_filled)) {
        return Ok(());
    }
    let Some((nesting, inner)) = attribute.shape.nested().filter(|_| attribute.style != Style::Plain) else {
        return values.mismatch(trail);
    };
    match (nesting, config, planned) {
        (_, Value::Unknown, _) if is_block => values.mismatch(trail),
        (None, ..) => plan_valid(inner, values, trail),
        // The entries of a set cannot be paired, so little is asked of them.
        (Some(Nesting::Set), Value::List(configured), Value::List(entries)) => {
            let may_have = |set: &[Value], count| {
                set.len() == count || (set.len() > count && count > 0 && !set.iter().all(Value::is_known))
            };
            let fits = if is_block {
                !entries.contains(&Value::Unknown)
            } else {
                may_have(entries, configured.len()) || may_have(configured, entries.len())
            };
            if fits { Ok(()) } else { values.mismatch(trail) }
        }
        (_, Value::List(configured), Value::List(entries)) if configured.len() == entries.len() => {
            (0..entries.len()).try_for_each(|index| {
                let entry = values.map(|list| list.items().get(index).unwrap_or(&Value::Null));
                plan_valid(inner, entry, Trail::Index(&trail, index))
            })
        }
        (_, Value::Map(configured), Value::Map(entries)) if configured.keys().eq(entries.keys()) => entries
            .keys()
            .try_for_each(|key| plan_valid(inner, values.map(|map| map.get(key)), Trail::Key(&trail, key))),
        _ => values.mismatch(trail),
    }
}

/// Terraform's `AssertObjectCompatible`: whatever a plan knew comes out the same.
pub(super) fn compatible(ty: &Value, planned: &Value, actual: &Value, trail: Trail) -> Verdict {
    let changed = || fail(trail, format!("was planned as {}, but is now {}", shown(planned), shown(actual)));
    match (kind(ty), planned, actual) {
        (_, Value::Unknown, _) => Ok(()),
        _ if planned == actual => Ok(()),
        ("dynamic", Value::Map(_), Value::Map(_)) => {
            let ty = actual.get("type");
            if planned.get("type") != ty && !planned.get("type").to_json().contains("\"dynamic\"") {
                return changed();
            }
            compatible(ty, planned.get("value"), actual.get("value"), trail)
        }
        ("set", Value::List(before), Value::List(after)) => {
            let pair = |planned, actual| compatible(item_type(ty, 0), planned, actual, trail).is_ok();
            let correlates = before.iter().all(|planned| after.iter().any(|actual| pair(planned, actual)))
                && after.iter().all(|actual| before.iter().any(|planned| pair(planned, actual)));
            if correlates && after.len() <= before.len() { Ok(()) } else { changed() }
        }
        (_, Value::List(before), Value::List(after)) if before.len() == after.len() => {
            before.iter().zip(after).enumerate().try_for_each(|(index, (planned, actual))| {
                compatible(item_type(ty, index), planned, actual, Trail::Index(&trail, index))
            })
        }
        (_, Value::Map(before), Value::Map(after)) if before.keys().eq(after.keys()) => {
            before.iter().try_for_each(|(key, planned)| {
                compatible(entry_type(ty, key), planned, actual.get(key), Trail::Key(&trail, key))
            })
        }
        _ => changed(),
    }
}

/// Visits each attribute that is set and has no attributes of its own, and says whether Terraform
/// hides it.
pub(super) fn each_leaf<E>(
    attributes: &[Attribute],
    object: &Value,
    is_hidden: bool,
    visit: &mut impl FnMut(&Attribute, &Value, bool) -> Result<(), E>,
) -> Result<(), E> {
    for attribute in attributes {
        let value = member(object, attribute);
        let is_hidden = is_hidden || (attribute.sensitive && attribute.style != Style::Block);
        match attribute.shape.nested().filter(|_| attribute.style != Style::Plain && !attribute.write_only) {
            _ if value.is_null() => {}
            None => visit(attribute, value, is_hidden)?,
            Some(_) if *value == Value::Unknown => {}
            Some((None, inner)) => each_leaf(inner, value, is_hidden, visit)?,
            Some((Some(_), inner)) => {
                let mut entries = value.items().iter().chain(value.entries().map(|(_, entry)| entry));
                entries.try_for_each(|entry| each_leaf(inner, entry, is_hidden, visit))?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};
    use sutler_core::descriptor::Package;
    use sutler_cty::Form;

    use super::*;

    /// A value in which `"?"` is unknown.
    fn value(json: Json) -> Value {
        let mut value = Value::from(json);
        value.rewrite(&mut |part| {
            if part.as_str() == Some("?") {
                *part = Value::Unknown;
            }
        });
        value
    }

    #[test]
    fn a_plan_keeps_to_the_configuration() {
        let fields = json!({
            "name": {"type": "string"},
            "zone": {"type": "string", "default": "a"},
            "rules": {"type": "array", "items": {"$ref": "#/types/t:index:Rule"}, "language": {"sutler": {"block": true}}},
        });
        let schema = json!({
            "name": "t",
            "resources": {"t:index:T": {"inputProperties": fields}},
            "types": {"t:index:Rule": {"properties": {"name": {"type": "string"}}}},
        });
        let form = Form::resource(&Package::load(&schema.into()).unwrap().resources[0]);
        let prior = value(json!({"name": "old", "rules": [{"name": "x"}, {"name": "y"}]}));
        for (config, planned, is_valid) in [
            (json!({"name": "OLD"}), json!({"name": "old"}), true),
            (json!({"name": "NEW"}), json!({"name": "new"}), false),
            (json!({"name": "?"}), json!({"name": "new"}), false),
            (json!({"name": "new"}), json!({"name": "?"}), false),
            (json!({}), json!({"name": "old"}), false),
            (json!({}), json!({"zone": "?"}), true),
            (json!({"rules": [{"name": "X"}]}), json!({"rules": [{"name": "x"}]}), true),
            (json!({"rules": [{"name": "x"}]}), json!({"rules": [{"name": "x"}, {"name": "y"}]}), false),
        ] {
            let values =
                Planned { prior: &prior, config: &value(config.clone()), planned: &value(planned.clone()) };
            assert_eq!(
                plan_valid(&form.attributes, values, Trail::Root).is_ok(),
                is_valid,
                "{config} {planned}"
            );
        }
    }

    #[test]
    fn what_a_plan_knew_must_come_out() {
        let dynamic = |ty: Json| json!({"type": ty, "value": ["a"]});
        for (ty, planned, actual, is_compatible) in [
            (json!(["list", "string"]), json!(["a", "?"]), json!(["a", "b"]), true),
            (json!(["list", "string"]), json!(["a", "b"]), json!(["b", "a"]), false),
            (json!(["list", "string"]), json!([]), json!(null), false),
            (json!(["list", "string"]), json!(["a"]), json!(["?"]), false),
            (json!(["set", "string"]), json!(["?", "a"]), json!(["a"]), true),
            (json!(["set", "string"]), json!(["?"]), json!(["a", "b"]), false),
            (json!(["map", "string"]), json!({"a": "?"}), json!({"b": "x"}), false),
            (
                json!("dynamic"),
                dynamic(json!(["tuple", ["string"]])),
                dynamic(json!(["list", "string"])),
                false,
            ),
        ] {
            let verdict =
                compatible(&ty.into(), &value(planned.clone()), &value(actual.clone()), Trail::Root);
            assert_eq!(verdict.is_ok(), is_compatible, "{planned} {actual}");
        }
    }
}
