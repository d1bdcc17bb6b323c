//! Which changes to a field's rules break someone.

use sutler_core::descriptor::{Field, Limits, ListRule, ObjectType};

use super::Audience::{self, All, Pulumi};
use super::types::Flow;

pub(super) fn field(old: &Field, new: &Field, flow: Flow) -> Vec<(Audience, String)> {
    let mut checks = vec![
        (old.secret && !new.secret, All, "no longer secret, so its value would be shown"),
        (flow == Flow::Output && !old.optional && new.optional, Pulumi, "may now be absent"),
    ];
    let mut changes = Vec::new();
    if flow == Flow::Input {
        let differs = |key| old.addition(key) != new.addition(key);
        let is_always_echoed = |field: &Field| field.description.get("output").as_str() == Some("always");
        let is_plain = |field: &Field| field.standard("plain").is_true();
        let ignores_order = |field: &Field| !matches!(field.list, ListRule::Atomic);
        checks.extend([
            (!old.is_required() && new.is_required(), All, "now required"),
            (!old.replace && new.replace, All, "a change now replaces the resource"),
            (!old.delete_first && new.delete_first, Pulumi, "a replacement now deletes first"),
            (old.computed && !new.computed, All, "no longer filled in when left out"),
            (old.shared && !new.shared, All, "no longer shared, so others' entries would be removed"),
            (!old.shared && new.shared, All, "now shared, and stored state does not say what is owned"),
            (differs("key") || differs("members"), All, "its entries are identified differently"),
            (ignores_order(old) && !ignores_order(new), All, "its order now matters"),
            (
                equivalence(old).is_some() && equivalence(old) != equivalence(new),
                All,
                "spellings that were equal may now differ",
            ),
            (old.absent_is_zero && !new.absent_is_zero, All, "absent and empty now differ"),
            (!old.constant && new.constant, All, "now constant"),
            (!old.input_only && new.input_only, Pulumi, "no longer an output"),
            (
                is_always_echoed(old) && !is_always_echoed(new) && !new.input_only,
                Pulumi,
                "may now be absent from the outputs",
            ),
            (!is_plain(old) && is_plain(new), Pulumi, "no longer accepts an output"),
        ]);
        if old.default != new.default && !old.is_required() && !new.is_required() {
            let values = if old.secret || new.secret {
                String::new()
            } else {
                format!(" from {} to {}", old.default.to_json(), new.default.to_json())
            };
            changes.push(format!("the default changed{values}"));
        }
        changes.extend(
            old.env
                .iter()
                .filter(|name| !new.env.contains(name))
                .map(|name| format!("no longer read from {name}")),
        );
        changes.extend(
            tightened(&old.limits, &new.limits)
                .map(|key| format!("`{key}` may refuse values that were allowed")),
        );
    }
    let failed = checks
        .into_iter()
        .filter(|(broke, ..)| *broke)
        .map(|(_, audience, change)| (audience, change.to_owned()));
    failed.chain(changes.into_iter().map(|change| (All, change))).collect()
}

/// The name of an author's function is no part of what users see.
fn equivalence(field: &Field) -> Option<&str> {
    let equivalence = field.addition("equivalence");
    (!equivalence.is_null()).then(|| equivalence.as_str().unwrap_or("function"))
}

/// The keys of the validators that became stricter.
fn tightened(old: &Limits, new: &Limits) -> impl Iterator<Item = &'static str> {
    fn rose<T: PartialOrd>(old: Option<T>, new: Option<T>) -> bool {
        new.is_some_and(|new| old.is_none_or(|old| new > old))
    }
    fn fell<T: PartialOrd>(old: Option<T>, new: Option<T>) -> bool {
        new.is_some_and(|new| old.is_none_or(|old| new < old))
    }
    let lost_field =
        old.unique_by.is_empty() || old.unique_by.iter().any(|name| !new.unique_by.contains(name));
    let checks = [
        ("pattern", new.pattern.is_some() && new.pattern != old.pattern),
        ("minLength", rose(old.length.0.or(Some(0)), new.length.0)),
        ("maxLength", fell(old.length.1, new.length.1)),
        ("minimum", rose(old.range.0.as_ref(), new.range.0.as_ref())),
        ("maximum", fell(old.range.1.as_ref(), new.range.1.as_ref())),
        ("minItems", rose(old.items.0.or(Some(0)), new.items.0)),
        ("maxItems", fell(old.items.1, new.items.1)),
        ("uniqueBy", !new.unique_by.is_empty() && lost_field),
        ("requiredWith", new.required_with.iter().any(|name| !old.required_with.contains(name))),
        ("entryOf", new.entry_of.is_some() && new.entry_of != old.entry_of),
    ];
    checks.into_iter().filter(|(_, is_stricter)| *is_stricter).map(|(key, _)| key)
}

/// The groups of fields that refuse what was allowed.
pub(super) fn groups(old: &ObjectType, new: &ObjectType) -> Vec<String> {
    let within = |part: &[String], whole: &[String]| part.iter().all(|name| whole.contains(name));
    let was_exclusive = |group: &[String]| {
        let existing: Vec<String> =
            group.iter().filter(|name| old.referenced(name).is_some()).cloned().collect();
        existing.len() < 2
            || old.exactly_one_of.iter().chain(&old.at_most_one_of).any(|before| within(&existing, before))
    };
    let had_one = |group: &[String]| {
        old.exactly_one_of.iter().any(|before| within(before, group))
            || group.iter().any(|name| old.referenced(name).is_some_and(Field::is_required))
    };
    let exactly = new.exactly_one_of.iter().filter(|group| !was_exclusive(group) || !had_one(group));
    let at_most = new.at_most_one_of.iter().filter(|group| !was_exclusive(group));
    let exactly = exactly.map(|group| format!("exactly one of {} must now be set", group.join(", ")));
    exactly
        .chain(at_most.map(|group| format!("at most one of {} may now be set", group.join(", "))))
        .collect()
}
