//! Which entries of two lists correspond.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::iter::repeat;

use crate::canonical::{Comparer, Overlook};
use crate::descriptor::{FieldSort, ListRule, Slot, Type};
use crate::{Value, fill};

/// Past this many possible pairs, entries that look alike are paired if equal, and then in order.
const MOST_WEIGHED: usize = 4096;
/// The likeness of two values that are both set and differ. No agreement outweighs it.
const CONFLICT: i64 = -(1 << 32);

/// For each entry of a new list, the position of its counterpart in the old one.
pub type Pairs = Vec<Option<usize>>;

impl Comparer<'_> {
    /// Matches the entries of `new` to those of `old` by the list's rule.
    pub fn pair(self, list: Slot, old: &[Value], new: &[Value]) -> Pairs {
        let mut matching = Matching::new(old, new);
        match (list.list, list.members()) {
            (ListRule::Atomic, _) => matching.by_position(),
            (ListRule::Keyed(fields), _) => matching.by(&|entry| vec![self.key(list, fields, entry)]),
            (_, Some(members)) => matching.by(&|group| self.member_keys(members, group)),
            _ => self.by_content(list, &mut matching, Overlook::COMPUTED),
        }
        matching.pairs
    }

    /// Matches two forms of one list, such as what was sent and what came back. Unlike
    /// [`Self::pair`], it looks past all that an API may add or drop, and finds the entries of an
    /// atomic list wherever they stand.
    pub fn pair_moved(self, list: Slot, old: &[Value], new: &[Value]) -> Pairs {
        let mut matching = Matching::new(old, new);
        match list.list {
            ListRule::Atomic => {
                // An entry that lost or gained a field can look just like its neighbour.
                if !self.is_in_order(list.item(), old, new) {
                    self.by_content(list, &mut matching, Overlook::ALL);
                }
                matching.by_position();
            }
            ListRule::Set => self.by_content(list, &mut matching, Overlook::ALL),
            _ => return self.pair(list, old, new),
        }
        matching.pairs
    }

    /// As [`Self::pair_moved`], but groups whose members an API has put together all get that one.
    pub(crate) fn sources(self, list: Slot, old: &[Value], new: &[Value]) -> Pairs {
        let Some(members) = list.members() else { return self.pair_moved(list, old, new) };
        let mut homes = HashMap::new();
        for (position, group) in old.iter().enumerate() {
            homes.extend(
                self.member_keys(members, group).into_iter().filter(Value::is_known).zip(repeat(position)),
            );
        }
        let pairs = self.pair(list, old, new).into_iter().zip(new);
        let home = |group| self.member_keys(members, group).iter().find_map(|key| homes.get(key).copied());
        pairs.map(|(pair, group)| pair.or_else(|| home(group))).collect()
    }

    fn is_in_order(self, item: Slot, old: &[Value], new: &[Value]) -> bool {
        let lenient = self.overlooking(Overlook::ALL);
        let is_alike = |(a, b)| a == b || (lenient.same(item, a, b) && lenient.likeness(item, a, b) >= 0);
        old.len() == new.len() && old.iter().zip(new).all(is_alike)
    }

    /// A declared entry lacks what the server fills in, so a second pass looks past that.
    fn by_content(self, list: Slot, matching: &mut Matching, overlook: Overlook) {
        // An entry that leaves a computed field to the server can equal what came of one that sets it blank.
        let mut entries = matching.old.iter().chain(matching.new);
        if entries.any(|entry| fill::blanks_computed(list.item(), entry)) {
            matching.by_likeness(self.overlooking(overlook), list.item(), Crowd::Wait);
        }
        // The canonical form hides how many entries of an inner set the server has filled in alike.
        if list.ty.holds(FieldSort::Computed) {
            matching.by(&|entry| vec![entry.clone()]);
        }
        matching.by(&|entry| vec![self.canonical(list.item(), entry)]);
        matching.by_likeness(self.overlooking(overlook), list.item(), Crowd::InOrder);
    }

    /// How many values agree, of those that both have. It is negative if any disagree.
    fn likeness(self, slot: Slot, a: &Value, b: &Value) -> i64 {
        let sum = |parts: &mut dyn Iterator<Item = i64>| parts.sum::<i64>().max(CONFLICT);
        let slot = if slot.same_variant(a, b) { slot.narrow(a) } else { slot };
        match (slot.ty, a, b) {
            (_, Value::Null | Value::Unknown, _) | (_, _, Value::Null | Value::Unknown) => 0,
            (Type::Object(link), ..) => sum(&mut (link.get().fields.iter())
                .map(|field| self.likeness(Slot::of(field), a.get(&field.name), b.get(&field.name)))),
            (Type::Map(_), ..) if a.entries().map(|(key, _)| key).eq(b.entries().map(|(key, _)| key)) => {
                sum(&mut a.entries().map(|(key, entry)| self.likeness(slot.item(), entry, b.get(key))))
            }
            (Type::List(_), Value::List(old), Value::List(new))
                if old.len() == new.len() && slot.members().is_none() =>
            {
                // Entries that only look alike must not be paired before those that are equal.
                let pairs = match slot.list {
                    ListRule::Set => self.overlooking(Overlook::default()).pair_moved(slot, old, new),
                    _ => self.pair(slot, old, new),
                };
                // The length agrees too.
                1 + sum(&mut new.iter().zip(pairs).map(|(entry, pair)| {
                    pair.map_or(CONFLICT, |position| self.likeness(slot.item(), &old[position], entry))
                }))
            }
            // An API merges the entries of a set that come out equal.
            (Type::List(_), Value::List(old), Value::List(new))
                if matches!(slot.list, ListRule::Set)
                    && old.len() * new.len() <= MOST_WEIGHED
                    && self.same(slot, a, b) =>
            {
                let fits = |a, b| self.likeness(slot.item(), a, b) >= 0;
                let is_covered = old.iter().all(|a| new.iter().any(|b| fits(a, b)))
                    && new.iter().all(|b| old.iter().any(|a| fits(a, b)));
                if is_covered { 0 } else { CONFLICT }
            }
            _ if self.same(slot, a, b) => 1,
            _ => CONFLICT,
        }
    }
}

/// What becomes of entries that look alike and are too many to weigh.
#[derive(Clone, Copy, PartialEq)]
enum Crowd {
    Wait,
    InOrder,
}

struct Matching<'a> {
    old: &'a [Value],
    new: &'a [Value],
    taken: Vec<bool>,
    pairs: Pairs,
}

impl<'a> Matching<'a> {
    fn new(old: &'a [Value], new: &'a [Value]) -> Self {
        Self { old, new, taken: vec![false; old.len()], pairs: vec![None; new.len()] }
    }

    fn by_position(&mut self) {
        for (position, (pair, taken)) in self.pairs.iter_mut().zip(&mut self.taken).enumerate() {
            if pair.is_none() && !*taken {
                (*pair, *taken) = (Some(position), true);
            }
        }
    }

    fn is_finished(&self) -> bool {
        !self.pairs.contains(&None) || !self.taken.contains(&false)
    }

    /// Pairs what is still unpaired and has the same canonical form, the likest entries first.
    fn by_likeness(&mut self, comparer: Comparer, item: Slot, crowd: Crowd) {
        if self.is_finished() {
            return;
        }
        let mut groups: HashMap<Value, [Vec<usize>; 2]> = HashMap::new();
        let before = self.old.iter().enumerate().filter(|(position, _)| !self.taken[*position]);
        let after = self.new.iter().enumerate().filter(|(position, _)| self.pairs[*position].is_none());
        for (side, (position, entry)) in before.map(|entry| (0, entry)).chain(after.map(|entry| (1, entry))) {
            groups.entry(comparer.canonical(item, entry)).or_default()[side].push(position);
        }
        for (_, [before, after]) in groups.into_iter().filter(|(key, _)| key.is_known()) {
            let candidates = before.len() * after.len();
            if (2..=MOST_WEIGHED).contains(&candidates) {
                let weigh = |old, new| (comparer.likeness(item, &self.old[old], &self.new[new]), old, new);
                let all = before.iter().flat_map(|old| after.iter().map(|new| weigh(*old, *new)));
                self.by_weight(all.collect());
            } else if candidates == 1 || crowd == Crowd::InOrder {
                before.into_iter().zip(after).for_each(|(old, new)| self.join_if_free(old, new));
            }
        }
    }

    /// Pairs as many candidates as can be without a conflict, and then the rest.
    fn by_weight(&mut self, mut candidates: Vec<(i64, usize, usize)>) {
        candidates.sort_by_key(|(likeness, ..)| -likeness);
        let mut fitting = Fitting::default();
        for &(_, old, new) in candidates.iter().filter(|(likeness, ..)| *likeness >= 0) {
            fitting.options.entry(new).or_default().push(old);
            if !fitting.holders.contains_key(&old) && !fitting.is_placed(new) {
                fitting.holders.insert(old, new);
            }
        }
        let waiting: Vec<usize> =
            fitting.options.keys().copied().filter(|new| !fitting.is_placed(*new)).collect();
        for new in waiting {
            fitting.make_room(new, &mut HashSet::new());
        }
        let rest = candidates.into_iter().map(|(_, old, new)| (old, new));
        fitting.holders.into_iter().chain(rest).for_each(|(old, new)| self.join_if_free(old, new));
    }

    fn join_if_free(&mut self, old: usize, new: usize) {
        if !self.taken[old] && self.pairs[new].is_none() {
            (self.pairs[new], self.taken[old]) = (Some(old), true);
        }
    }

    /// Pairs what is still unpaired and shares a known key. Repeated keys pair in order.
    fn by(&mut self, keys: &dyn Fn(&Value) -> Vec<Value>) {
        if self.is_finished() {
            return;
        }
        let mut waiting: HashMap<Value, VecDeque<usize>> = HashMap::with_capacity(self.old.len());
        for (position, entry) in self.old.iter().enumerate().filter(|(position, _)| !self.taken[*position]) {
            for key in keys(entry).into_iter().filter(Value::is_known) {
                waiting.entry(key).or_default().push_back(position);
            }
        }
        for (pair, entry) in self.pairs.iter_mut().zip(self.new).filter(|(pair, _)| pair.is_none()) {
            *pair = keys(entry).iter().find_map(|key| {
                let queue = waiting.get_mut(key)?;
                std::iter::from_fn(|| queue.pop_front()).find(|position| !self.taken[*position])
            });
            if let Some(position) = *pair {
                self.taken[position] = true;
            }
        }
    }
}

/// Entries that agree with more than one counterpart, by their positions.
#[derive(Default)]
struct Fitting {
    /// For each new entry, the old ones that it agrees with, the likest first.
    options: BTreeMap<usize, Vec<usize>>,
    /// For an old entry, the new one that has it for now.
    holders: BTreeMap<usize, usize>,
}

impl Fitting {
    fn is_placed(&self, new: usize) -> bool {
        self.holders.values().any(|holder| *holder == new)
    }

    /// Finds `new` a counterpart, moving others to their next choice if need be.
    fn make_room(&mut self, new: usize, tried: &mut HashSet<usize>) -> bool {
        for old in self.options[&new].clone() {
            if tried.insert(old)
                && self.holders.get(&old).copied().is_none_or(|holder| self.make_room(holder, tried))
            {
                self.holders.insert(old, new);
                return true;
            }
        }
        false
    }
}

/// The positions of an old list of this length that nothing was paired with.
pub fn unpaired(pairs: &Pairs, old_len: usize) -> impl Iterator<Item = usize> + use<> {
    let mut taken = vec![false; old_len];
    pairs.iter().flatten().for_each(|position| taken[*position] = true);
    (0..old_len).filter(move |position| !taken[*position])
}
