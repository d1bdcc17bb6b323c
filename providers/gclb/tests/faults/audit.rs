//! Holds the API's commits to the rule that nobody's write touches another owner's entry.

use compute_emulator::Commit;
use serde_json::Value as Json;

use crate::entries::entries;
use crate::world::{LANDLORD, Scene, Sent};

/// Checks and clears the log. `may_change(stack, owner)` says whose entries a stack was asked to
/// change. Returns the id of the map that a stack has created, if one has.
pub fn audit(scene: &mut Scene, may_change: impl Fn(usize, usize) -> bool) -> Option<Json> {
    let (commits, sent, mut created) = (scene.api.commits(), std::mem::take(&mut scene.sent), None);
    scene.api.clear_log();
    for Commit { before, after, .. } in commits.into_iter().filter(|commit| !commit.outsider) {
        match (before, after) {
            (None, after) => created = after.map(|map| map["id"].clone()),
            (Some(before), Some(after)) => check_update(&sent, &before, &after, &may_change),
            (Some(_), None) => check_deletes(&sent),
        }
    }
    created
}

fn check_update(sent: &[Sent], before: &Json, after: &Json, may_change: impl Fn(usize, usize) -> bool) {
    let (old, new) = (entries(before), entries(after));
    let is_source =
        |sent: &&Sent| sent.body["fingerprint"] == before["fingerprint"] && entries(&sent.body) == new;
    let stack = sent.iter().find(is_source).expect("every commit comes from a request").stack;
    let lost = old.iter().filter(|(key, mark)| new.get(key) != Some(mark));
    let gained = new.iter().filter(|(key, mark)| old.get(key) != Some(mark));
    for (key, mark) in lost.chain(gained) {
        assert!(may_change(stack, mark.owner), "stack {stack} changed {key:?} of owner {}", mark.owner);
    }
    for (key, mark) in &old {
        let owner = new.get(key).unwrap_or(mark).owner;
        assert_eq!(owner, mark.owner, "stack {stack} gave {key:?} to another owner");
    }
    assert_eq!(before["defaultService"], after["defaultService"], "stack {stack} changed the default");
}

/// A delete has no fingerprint, so what arrives after it was sent cannot be saved.
fn check_deletes(sent: &[Sent]) {
    for (key, mark) in sent.iter().filter(|sent| sent.body.is_null()).flat_map(|sent| &sent.live) {
        assert_eq!(mark.owner, LANDLORD, "the map was to be deleted with {key:?} in it");
    }
}
