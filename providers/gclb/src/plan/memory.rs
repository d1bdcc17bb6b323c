//! What this process has seen of the run that it serves. A plan is asked about one resource at a
//! time, and is told nothing of the others.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Mutex;

use gclb_compute::MapId;
use gclb_generated::UrlMapRoutes;
use sutler::ownership::{Ownership, Policy};
use sutler::{Typed, Value};

use crate::change::Change;
use crate::reads::locked;

/// A map with the changes that have been planned for it so far.
pub struct Planned {
    pub map: Value,
    /// The fingerprint of the live map that they start from; null if the run creates the map.
    pub base: Value,
    /// The declarations that it holds. Terraform plans a replacement twice.
    pub declared: HashSet<Value>,
}

pub struct Plans {
    pub(super) planned: Mutex<HashMap<MapId, Planned>>,
    /// What the routes resources that were read own, by map.
    refreshed: Mutex<HashMap<MapId, Vec<Ownership>>>,
    /// How many comparisons came before this handler, and so are of no resource that it has read.
    compared_earlier: usize,
}

impl Default for Plans {
    fn default() -> Self {
        let compared_earlier = locked(&COMPARED).count;
        Self { planned: Mutex::default(), refreshed: Mutex::default(), compared_earlier }
    }
}

/// A routes resource that is in both the state and the program.
struct Compared {
    map: String,
    numeric_id: String,
    prior: UrlMapRoutes,
    inputs: UrlMapRoutes,
}

/// The latest comparisons, each with its number.
struct Comparisons {
    latest: VecDeque<(usize, Compared)>,
    count: usize,
}

impl Comparisons {
    /// More than a run makes, but a provider under `--debug` serves one run after another.
    const KEPT: usize = 10_000;

    const fn new() -> Self {
        Self { latest: VecDeque::new(), count: 0 }
    }

    fn add(&mut self, compared: Compared) {
        if self.latest.len() == Self::KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back((self.count, compared));
        self.count += 1;
    }
}

/// The `diff` hook runs without a handler, so this belongs to the process.
static COMPARED: Mutex<Comparisons> = Mutex::new(Comparisons::new());

pub fn note_compared(prior: &sutler::State<UrlMapRoutes>, inputs: &UrlMapRoutes) {
    locked(&COMPARED).add(Compared {
        map: prior.id.clone(),
        numeric_id: prior.outputs.numeric_id.clone(),
        prior: prior.inputs.clone(),
        inputs: inputs.clone(),
    });
}

impl Plans {
    pub fn note_refreshed(&self, id: &MapId, owner: &Ownership) {
        locked(&self.refreshed).entry(id.clone()).or_default().push(owner.clone());
    }

    /// Call after a write: the live map now says more than the plans do.
    pub fn forget(&self, id: &MapId) {
        locked(&self.planned).remove(id);
    }

    /// Whether all that `change` conflicts with belongs to resources that this run may destroy
    /// first. One that was read and not compared with the program is tainted or removed. One that
    /// was compared with the very `inputs` of this change is being replaced by it.
    pub(super) fn may_make_room(&self, id: &MapId, map: &Value, change: &Change, inputs: &Value) -> bool {
        let conflicts_with = |other: &Ownership| {
            let policy = Policy { release: true, ..change.policy };
            change
                .owner
                .union(other)
                .merge(&change.declared, map, policy)
                .err()
                .map_or(0, |found| found.len())
        };
        let conflicts = conflicts_with(&change.owner);
        if conflicts == 0 {
            return false;
        }
        let is_about_map = |(_, compared): &&(usize, Compared)| {
            compared.map == id.to_string() && map.get("id").as_str() == Some(&compared.numeric_id)
        };
        let mut stays = false;
        for (position, compared) in locked(&COMPARED).latest.iter().filter(is_about_map) {
            let left = conflicts_with(&Ownership::of::<UrlMapRoutes>(&compared.prior.clone().into_value()));
            let wanted = compared.inputs.clone().into_value();
            let is_same = ["hostRules", "pathMatchers", "tests"]
                .iter()
                .all(|list| wanted.get(list) == inputs.get(list));
            if is_same && left == 0 {
                return true;
            }
            stays |= *position >= self.compared_earlier && left < conflicts;
        }
        let refreshed = locked(&self.refreshed);
        let leaving =
            refreshed.get(id).into_iter().flatten().fold(change.owner.clone(), |all, one| all.union(one));
        !stays && conflicts_with(&leaving) == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_comparisons_go_and_the_rest_keep_their_numbers() {
        let mut comparisons = Comparisons::new();
        for number in 0..Comparisons::KEPT + 2 {
            let (prior, inputs) = Default::default();
            comparisons.add(Compared { map: number.to_string(), numeric_id: String::new(), prior, inputs });
        }
        let (number, oldest) = &comparisons.latest[0];
        assert_eq!((comparisons.latest.len(), *number, oldest.map.as_str()), (Comparisons::KEPT, 2, "2"));
    }
}
