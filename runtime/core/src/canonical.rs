//! When two values mean the same, and which entries of two lists correspond.

use std::collections::{HashMap, VecDeque};

use crate::descriptor::{Equivalence, Field, ListRule, ObjectType, Slot, Type};
use crate::typed::special::KIND;
use crate::{Number, Value};

/// Compares values that belong to one resource.
///
/// Everything rests on a canonical form that equivalent values share, so that sets and keyed lists
/// are matched by hashing and not entry against entry.
#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    inputs: &'a Value,
    skip_computed: bool,
}

/// For each entry of a new list, the position of its counterpart in the old one.
pub type Pairs = Vec<Option<usize>>;

impl<'a> Comparer<'a> {
    /// A comparer that shows `inputs` to the author's equivalence functions.
    pub fn new(inputs: &'a Value) -> Self {
        Self { inputs, skip_computed: false }
    }

    /// Whether `a` and `b` are known and mean the same.
    pub fn same(self, slot: Slot, a: &Value, b: &Value) -> bool {
        a.is_known() && (a == b || self.canonical(slot, a) == self.canonical(slot, b))
    }

    /// The form that all values which mean the same share. Unmodelled properties are dropped.
    pub fn canonical(self, slot: Slot, value: &Value) -> Value {
        match (slot.ty, value) {
            (_, Value::Null | Value::Unknown) => value.clone(),
            (Type::Union(link), _) => {
                let position = link.get().select(value).map(|position| position as i64);
                Value::List(vec![position.into(), self.canonical(slot.narrow(value), value)])
            }
            (Type::Integer | Type::Number, Value::String(text)) => {
                Number::parse(text).map_or_else(|| value.clone(), Value::Number)
            }
            (Type::Object(link), Value::Map(_)) => self.object(link.get(), value),
            (Type::List(_), Value::List(items)) => self.list(slot, items),
            (Type::Map(_), Value::Map(entries)) => {
                entries.iter().map(|(key, entry)| (key, self.canonical(slot.item(), entry))).collect()
            }
            (_, Value::String(text)) => self.text(slot.equivalence, text),
            _ => {
                let mut value = value.clone();
                value.rewrite(&mut |part| {
                    if !part.get(KIND).is_null() && !part.get("hash").is_null() {
                        *part = [(KIND, part.remove("hash"))].into_iter().collect();
                    }
                });
                value
            }
        }
    }

    /// The canonical form of a field's value, which is null for every way of leaving it out.
    pub fn field(self, field: &'static Field, value: &Value) -> Value {
        let value = if value.is_null() { &field.default } else { value };
        let canonical = self.canonical(Slot::of(field), value);
        let is_collection = matches!(field.ty, Type::List(_) | Type::Map(_));
        if (is_collection && canonical.is_empty()) || (field.absent_is_zero && canonical.is_blank()) {
            Value::Null
        } else {
            canonical
        }
    }

    fn text(self, equivalence: Equivalence, text: &str) -> Value {
        match equivalence {
            Equivalence::Exact => text.into(),
            Equivalence::Case => text.to_lowercase().into(),
            Equivalence::Json => {
                Value::from_json(text).map_or_else(|_| text.into(), |json| json.to_json().into())
            }
            Equivalence::Function(canonicalize) => canonicalize(text, self.inputs).into(),
        }
    }

    /// A list in field order, which is cheaper to build and hash than a map.
    fn object(self, object: &'static ObjectType, value: &Value) -> Value {
        let mut present = Vec::new();
        for (position, field) in
            object.fields.iter().enumerate().filter(|(_, field)| !(self.skip_computed && field.computed))
        {
            let canonical = self.field(field, value.get(&field.name));
            if !canonical.is_null() {
                present.extend([Value::from(position as i64), canonical]);
            }
        }
        Value::List(present)
    }

    fn list(self, slot: Slot, items: &[Value]) -> Value {
        let mut entries: Vec<Value> = match slot.members() {
            Some(members) => {
                // Sorting members under each distinct body avoids a copy of the body for each.
                let mut by_body: HashMap<Value, Vec<Value>> = HashMap::new();
                for group in items {
                    by_body
                        .entry(self.body(slot, group))
                        .or_default()
                        .extend(self.member_keys(members, group));
                }
                let flatten = |(body, mut keys): (Value, Vec<Value>)| {
                    keys.sort_unstable();
                    Value::List(vec![body, Value::List(keys)])
                };
                by_body.into_iter().map(flatten).collect()
            }
            None => items.iter().map(|item| self.canonical(slot.item(), item)).collect(),
        };
        if !matches!(slot.list, ListRule::Atomic) {
            entries.sort_unstable();
            entries.dedup();
        }
        Value::List(entries)
    }

    /// The canonical form of a group without its members.
    pub fn body(self, list: Slot, group: &Value) -> Value {
        let (Some(object), Some(members), Value::Map(_)) =
            (list.item().ty.as_object(), list.members(), group)
        else {
            return group.clone();
        };
        let others = object
            .fields
            .iter()
            .filter(|field| field.name != members.name && !(self.skip_computed && field.computed));
        others.map(|field| self.field(field, group.get(&field.name))).collect()
    }

    /// The canonical form of each member of a group.
    pub fn member_keys(self, members: &'static Field, group: &Value) -> Vec<Value> {
        group
            .get(&members.name)
            .items()
            .iter()
            .map(|member| self.canonical(Slot::of(members).item(), member))
            .collect()
    }

    /// The canonical values of these fields of a list's entry.
    pub fn key(self, list: Slot, fields: &[String], entry: &Value) -> Value {
        if matches!(entry, Value::Unknown) {
            return Value::Unknown;
        }
        fields
            .iter()
            .filter_map(|name| list.item_field(name))
            .map(|field| self.field(field, entry.get(&field.name)))
            .collect()
    }

    /// Matches the entries of `new` to those of `old` by the list's rule.
    pub fn pair(self, list: Slot, old: &[Value], new: &[Value]) -> Pairs {
        let mut matching = Matching::new(old, new);
        match (list.list, list.members()) {
            (ListRule::Atomic, _) => matching.by_position(),
            (ListRule::Keyed(fields), _) => matching.by(&|entry| vec![self.key(list, fields, entry)]),
            (_, Some(members)) => matching.by(&|group| self.member_keys(members, group)),
            _ => self.by_content(list, &mut matching),
        }
        matching.pairs
    }

    /// As [`Self::pair`], but equal entries of an atomic list are matched wherever they stand.
    pub fn pair_moved(self, list: Slot, old: &[Value], new: &[Value]) -> Pairs {
        if !matches!(list.list, ListRule::Atomic) {
            return self.pair(list, old, new);
        }
        let mut matching = Matching::new(old, new);
        self.by_content(list, &mut matching);
        matching.by_position();
        matching.pairs
    }

    /// A declared entry lacks what the server fills in, so a second pass looks past that.
    fn by_content(self, list: Slot, matching: &mut Matching) {
        matching.by(&|entry| vec![self.canonical(list.item(), entry)]);
        matching.by(&|entry| vec![Self { skip_computed: true, ..self }.canonical(list.item(), entry)]);
    }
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

    /// Pairs what is still unpaired and shares a known key. Repeated keys pair in order.
    fn by(&mut self, keys: &dyn Fn(&Value) -> Vec<Value>) {
        if !self.pairs.contains(&None) || !self.taken.contains(&false) {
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

/// The positions of an old list of this length that nothing was paired with.
pub fn unpaired(pairs: &Pairs, old_len: usize) -> impl Iterator<Item = usize> + use<> {
    let mut taken = vec![false; old_len];
    pairs.iter().flatten().for_each(|position| taken[*position] = true);
    (0..old_len).filter(move |position| !taken[*position])
}
