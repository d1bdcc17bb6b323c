//! Between a resource's values and the API's JSON.

use gclb_compute::MapId;
use gclb_generated::RegionUrlMap;
use sutler::descriptor::{Equivalence, Field, ObjectType, Type};
use sutler::{Object, Value};

use crate::address::{backend_link, self_link};

/// Calls `edit` on each field that the API has, set or not, innermost first. A regional map's
/// fields include those of the other resources.
pub fn each_field(map: &mut Value, edit: &mut dyn FnMut(&'static Field, &mut Value)) {
    visit(RegionUrlMap::descriptor(), map, edit);
}

fn visit(object: &'static ObjectType, value: &mut Value, edit: &mut dyn FnMut(&'static Field, &mut Value)) {
    for field in object.fields.iter().filter(|field| !field.local) {
        value.edit(&field.name, |inner| {
            match (&mut *inner, field.ty.innermost().as_object()) {
                (Value::List(items), Some(object)) => {
                    items.iter_mut().for_each(|item| visit(object, item, edit))
                }
                (inner @ Value::Map(_), Some(object)) => visit(object, inner, edit),
                _ => {}
            }
            edit(field, inner);
        });
    }
}

/// The inputs as they are sent: with full links and, as the official provider sends them, without
/// the zeros that mean nothing.
pub fn declared(id: &MapId, inputs: &Value) -> Value {
    let (project, region) = (id.scope().project(), id.scope().region());
    let mut declared = inputs.clone();
    each_field(&mut declared, &mut |field, value| {
        let is_zero =
            if matches!(value, Value::List(_) | Value::Map(_)) { value.is_empty() } else { value.is_blank() };
        if is_zero && field.absent_is_zero {
            *value = Value::Null;
        } else if let (Equivalence::Function(_), Value::String(link)) = (field.equivalence, value) {
            *link = backend_link(link, Some(project), region);
        }
    });
    // The runtime records a matcher as owned if the inputs say anything about it, even a zero. The
    // merge must claim it too, or it would miss that the matcher is someone else's.
    declared.edit("pathMatchers", |matchers| {
        for (sent, written) in matchers.items_mut().iter_mut().zip(inputs.get("pathMatchers").items()) {
            if has_body(written) && !has_body(sent) {
                sent.set("description", "");
            }
        }
    });
    declared.set("project", project);
    declared
}

/// Whether a matcher is declared itself, and not just named to add rules to it.
pub fn has_body(matcher: &Value) -> bool {
    let is_body = |field: &str| !matches!(field, "name" | "pathRules" | "routeRules");
    matcher.entries().any(|(field, value)| is_body(field) && !value.is_empty())
}

/// The API refuses route rules in any other order.
pub fn sort_route_rules(map: &mut Value) {
    map.edit("pathMatchers", |matchers| {
        for matcher in matchers.items_mut() {
            matcher.edit("routeRules", |rules| {
                rules.items_mut().sort_by_key(|rule| rule.get("priority").as_count().unwrap_or(0));
            });
        }
    });
}

/// Puts back the required zeros, such as a priority of 0, that a map may leave out.
pub fn restore_zeros(map: &mut Value) {
    for field in RegionUrlMap::descriptor().fields.iter().filter(|field| field.shared) {
        map.edit(&field.name, |entries| restore(field.ty, entries));
    }
}

/// Follows the value and not the type, which has far more fields than a map uses.
fn restore(ty: Type, value: &mut Value) {
    let Some(object) = ty.innermost().as_object() else { return };
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| restore(ty, item)),
        Value::Map(entries) => {
            for (name, inner) in
                entries.iter_mut().filter(|(_, inner)| matches!(inner, Value::List(_) | Value::Map(_)))
            {
                if let Some(field) = object.field(name) {
                    restore(field.ty, inner);
                }
            }
            for field in object.fields.iter().filter(|field| !field.optional && field.default.is_null()) {
                if value.get(&field.name).is_null() {
                    value.set(&field.name, zero(field.ty));
                }
            }
        }
        _ => {}
    }
}

fn zero(ty: Type) -> Value {
    match ty {
        Type::Integer => 0.into(),
        Type::List(_) => Value::List(Vec::new()),
        _ => "".into(),
    }
}

/// The outputs of any of the resources. What `live` lacks is empty, as it is while a create is
/// unfinished.
pub fn outputs(id: &MapId, live: &Value) -> Value {
    let text = |field| Value::from(live.get(field).as_str().unwrap_or_default());
    let number = live.get("id").as_str().and_then(|number| number.parse::<i64>().ok());
    [
        ("selfLink", self_link(id).into()),
        ("mapId", number.into()),
        ("numericId", text("id")),
        ("creationTimestamp", text("creationTimestamp")),
        ("fingerprint", text("fingerprint")),
        ("status", live.get("status").clone()),
    ]
    .into_iter()
    .collect()
}

/// Fills in the project, and with `regional` the region, where the inputs leave them to us.
pub fn located(id: &MapId, mut inputs: Value, regional: bool) -> Value {
    if inputs.get("project").is_null() {
        inputs.set("project", id.scope().project());
    }
    if regional && inputs.get("region").is_null() {
        inputs.set("region", id.scope().region());
    }
    inputs
}

/// The owned `view` of a map as inputs, with the local ones of `prior`.
pub fn inputs(mut view: Value, prior: &Value) -> Value {
    restore_zeros(&mut view);
    let locals = RegionUrlMap::descriptor().fields.iter().filter(|field| field.local);
    for name in locals.map(|field| field.name.as_str()).chain(["urlMap"]) {
        view.set(name, prior.get(name).clone());
    }
    view
}
