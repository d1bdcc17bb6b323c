//! What a test can see and do behind a client's back.

use serde_json::Value;

use crate::gate::Hold;
use crate::request::Address;
use crate::{Commit, Compute, Config, Fault, Gate, Logged, On, PROJECT, Phase, RandomFaults};

fn path_of(map: &str) -> String {
    if map.contains('/') { map.to_owned() } else { format!("projects/{PROJECT}/global/urlMaps/{map}") }
}

/// Acting as an outsider. Changes are immediate and normalised, but neither validated nor logged
/// as requests. Given its path, a backend or a proxy can be handled like a map.
impl Compute {
    /// A map as the API would return it.
    pub fn map(&self, map: &str) -> Option<Value> {
        let state = self.state();
        let stored = state.store.get(&path_of(map)).ok()?;
        Some(Value::clone(&stored.value))
    }

    /// The path of every map.
    pub fn map_paths(&self) -> Vec<String> {
        let state = self.state();
        let paths = state.store.under("").map(|(path, _)| path);
        paths.filter(|path| Address::of(path).is_map()).map(str::to_owned).collect()
    }

    /// Creates or replaces a map.
    pub fn put_map(&self, map: &str, body: Value) {
        self.state().store.put_as_outsider(&path_of(map), body);
    }

    /// Stores what [`map`](Self::map) once returned, as the same map: with its id and fingerprint.
    pub fn restore_map(&self, map: &str, stored: Value) {
        self.state().store.restore(&path_of(map), stored);
    }

    /// Changes a map in one step, and panics if there is none. `edit` must not use the emulator.
    pub fn edit_map(&self, map: &str, edit: impl FnOnce(&mut Value)) {
        let path = path_of(map);
        let store = &mut self.state().store;
        let mut body = Value::clone(&store.get(&path).expect("the map to edit exists").value);
        edit(&mut body);
        store.put_as_outsider(&path, body);
    }

    /// Deletes a map, even one that is in use.
    pub fn delete_map(&self, map: &str) {
        self.state().store.delete_as_outsider(&path_of(map));
    }

    /// Runs `edit` just before the next write to an existing map, which therefore holds a stale
    /// fingerprint. Several edits are used up one a write. `edit` must not use the emulator.
    pub fn before_next_write(&self, map: &str, edit: impl FnOnce(&mut Value) + Send + 'static) {
        self.state().edits.push_back((path_of(map), Box::new(edit)));
    }
}

/// Seeing what happened.
impl Compute {
    /// The requests received since the last [`clear_log`](Self::clear_log), in order of arrival.
    pub fn requests(&self) -> Vec<Logged> {
        self.state().log.clone()
    }

    /// How many of those requests were writes, accepted or not.
    pub fn write_count(&self) -> usize {
        self.state().writes
    }

    /// The changes to stored resources since the last [`clear_log`](Self::clear_log), in order.
    pub fn commits(&self) -> Vec<Commit> {
        self.state().store.commits.clone()
    }

    /// Forgets the requests, the write count and the commits so far.
    pub fn clear_log(&self) {
        let mut state = self.state();
        state.log.clear();
        state.writes = 0;
        state.store.commits.clear();
    }

    /// How many operations have ever been started. A repeated `requestId` starts none.
    pub fn operation_count(&self) -> usize {
        self.state().operations.count()
    }

    /// The rule of each finished cache invalidation of a map, in order.
    pub fn invalidations(&self, map: &str) -> Vec<Value> {
        let path = path_of(map);
        let state = self.state();
        let of_map = state.store.invalidations.iter().filter(|(target, _)| *target == path);
        of_map.map(|(_, rule)| rule.clone()).collect()
    }
}

/// Changing how the API behaves.
impl Compute {
    /// Changes the settings for later requests.
    pub fn configure(&self, change: impl FnOnce(&mut Config)) {
        change(&mut self.state().config);
    }

    /// Scripts a fault. Faults scripted for the same requests strike one after another.
    pub fn inject(&self, on: On, fault: Fault) {
        self.state().faults.scripted.push((on, fault));
    }

    /// Strikes at random the requests that no scripted fault does.
    pub fn inject_random(&self, faults: RandomFaults) {
        self.state().faults.random = Some(faults);
    }

    /// Ends scripted and random faults.
    pub fn clear_faults(&self) {
        self.state().faults = Default::default();
    }

    /// Holds one request at `phase` until the gate is released or dropped.
    pub fn hold(&self, on: On, phase: Phase) -> Gate {
        let (hold, gate) = Hold::new(on, phase);
        self.state().holds.push(hold);
        gate
    }
}
