//! Entries of a Terraform set that come out equal.
//!
//! Two declared entries may differ only in a field that one of them leaves to the API. If the API
//! fills in the same value, Terraform stores one entry for both, and the other would look new in
//! every plan. It cannot simply pass for the stored one: had it never been applied, the API might
//! fill in something else. So such repeats are counted beside the state, and put back into it.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use crate::canonical::Comparer;
use crate::descriptor::{Field, FieldSort, Slot};
use crate::{Value, fill};

/// How often each repeated entry occurs, by a digest of it and of its set; null if none is repeated.
pub fn count(slot: Slot, inputs: &Value) -> Value {
    let mut counts = Value::Null;
    if slot.ty.holds(FieldSort::ForcedSet) {
        let has_set =
            |field: &&Field| FieldSort::ForcedSet.includes(field) || field.ty.holds(FieldSort::ForcedSet);
        let fields = slot.ty.as_object().into_iter().flat_map(|object| &object.fields).filter(has_set);
        let mut sets = fields.map(|field| (&field.name, inputs.get(&field.name).clone())).collect();
        each_entry(Comparer::new(inputs), slot, &mut sets, &mut |digest, count| {
            if count > 1 {
                counts.set(digest, count as i64);
            }
            count
        });
    }
    counts
}

/// Repeats the entries of stored `inputs` as often as [`count`] found them.
pub fn restore(slot: Slot, inputs: &mut Value, counts: &Value) {
    /// More than a configuration has ways to word one entry, and a bound on what damaged state costs.
    const MOST: usize = 256;
    if !counts.is_empty() {
        let scope = inputs.clone();
        each_entry(Comparer::new(&scope), slot, inputs, &mut |digest, _| {
            counts.get(digest).as_count().unwrap_or(0).min(MOST)
        });
    }
}

/// Gives `wanted` the digest and the count of each distinct entry of each forced set, and adds
/// copies of the entry up to the count that it returns.
fn each_entry(
    comparer: Comparer,
    slot: Slot,
    inputs: &mut Value,
    wanted: &mut dyn FnMut(&str, usize) -> usize,
) {
    fill::each_of(FieldSort::ForcedSet, slot, inputs, &mut |field, value| {
        let (list, Value::List(items)) = (Slot::of(field), value) else { return };
        let mut found: HashMap<String, (usize, usize)> = HashMap::new();
        for (position, item) in items.iter().enumerate() {
            found.entry(comparer.canonical(list.item(), item).to_json()).or_insert((position, 0)).1 += 1;
        }
        let mut distinct: Vec<_> = found.into_iter().collect();
        distinct.sort_unstable();
        let set = distinct
            .iter()
            .fold(Sha256::new_with_prefix(&field.name), |set, (entry, _)| set.chain_update(entry));
        for (entry, (position, count)) in distinct {
            let digest = hex::encode(set.clone().chain_update(entry).finalize());
            let copies = wanted(&digest, count).saturating_sub(count);
            items.extend(vec![items[position].clone(); copies]);
        }
    });
}
