//! Holds the API's commits to the rule that nobody's write touches another owner's entry.

use compute_emulator::Commit;
use serde_json::Value as Json;

use crate::entries::{Key, entries};
use crate::world::{LANDLORD, Scene, Sent};

/// Checks and clears the log. `may_change(stack, owner)` says whose entries a stack was asked to
/// change, and `wants(owner, key)` what they still declare.
/// Returns the id of the map that a stack has created, if one has.
pub fn audit(
    scene: &mut Scene,
    may_change: impl Fn(usize, usize) -> bool,
    wants: impl Fn(usize, Key) -> bool,
) -> Option<Json> {
    let (commits, sent, mut created) = (scene.api.commits(), std::mem::take(&mut scene.sent), None);
    scene.api.clear_log();
    for Commit { before, after, .. } in commits.into_iter().filter(|commit| !commit.outsider) {
        match (before, after) {
            (None, after) => created = after.map(|map| map["id"].clone()),
            (Some(before), Some(after)) => check_update(&sent, &before, &after, &may_change, &wants),
            (Some(_), None) => check_deletes(&sent),
        }
    }
    created
}

fn check_update(
    sent: &[Sent],
    before: &Json,
    after: &Json,
    may_change: impl Fn(usize, usize) -> bool,
    wants: impl Fn(usize, Key) -> bool,
) {
    let (old, new) = (entries(before), entries(after));
    let is_source =
        |sent: &&Sent| sent.body["fingerprint"] == before["fingerprint"] && entries(&sent.body) == new;
    let stack = sent.iter().find(is_source).expect("every commit comes from a request").stack;
    for (entry, mark) in old.iter().filter(|(entry, mark)| new.get(entry) != Some(mark)) {
        let is_asked = may_change(stack, mark.owner);
        // A write that serves two owners may pass a key on, if the first has given it up.
        let is_taken = is_asked
            && new.get(entry).is_some_and(|now| now.owner != mark.owner)
            && wants(mark.owner, entry.0);
        assert!(is_asked && !is_taken, "stack {stack} changed {entry:?} of owner {}", mark.owner);
    }
    for (entry, mark) in new.iter().filter(|(entry, mark)| old.get(entry) != Some(mark)) {
        assert!(may_change(stack, mark.owner), "stack {stack} wrote {entry:?} of owner {}", mark.owner);
    }
    assert_eq!(before["defaultService"], after["defaultService"], "stack {stack} changed the default");
}

/// A delete has no fingerprint, so what arrives after it was sent cannot be saved.
fn check_deletes(sent: &[Sent]) {
    for (key, mark) in sent.iter().filter(|sent| sent.body.is_null()).flat_map(|sent| &sent.live) {
        assert_eq!(mark.owner, LANDLORD, "the map was to be deleted with {key:?} in it");
    }
}
