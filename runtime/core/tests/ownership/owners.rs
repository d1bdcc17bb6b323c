//! Several owners change one object at random, beside a model of who has what.

use std::collections::BTreeMap;

use fastrand::Rng;
use sutler_core::Value;
use sutler_core::ownership::Policy;

use super::*;

const OWNERS: usize = 3;
/// The owner of what the object starts with.
const OUTSIDER: usize = OWNERS;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Host(String),
    Label(String),
    Matcher(String),
    Path(String, String),
    Route(String, usize),
}

impl Entry {
    fn parent(&self) -> Option<Self> {
        let (Self::Path(matcher, _) | Self::Route(matcher, _)) = self else { return None };
        Some(Self::Matcher(matcher.clone()))
    }
}

/// Where each entry leads.
type Facts = BTreeMap<Entry, String>;

fn facts(map: &Value) -> Facts {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut found = Facts::new();
    let mut note =
        |entry: Entry, to: &Value| assert!(found.insert(entry, text(to)).is_none(), "a repeat in {map}");
    for rule in map.get("hostRules").items() {
        rule.get("hosts").texts().into_iter().for_each(|host| note(Entry::Host(host), rule.get("to")));
    }
    map.get("labels").entries().for_each(|(name, value)| note(Entry::Label(name.clone()), value));
    for matcher in map.get("matchers").items() {
        let name = text(matcher.get("name"));
        if !matcher.get("to").is_null() {
            note(Entry::Matcher(name.clone()), matcher.get("to"));
        }
        for rule in matcher.get("pathRules").items() {
            for path in rule.get("paths").texts() {
                note(Entry::Path(name.clone(), path), rule.get("to"));
            }
        }
        for rule in matcher.get("routeRules").items() {
            note(Entry::Route(name.clone(), rule.get("priority").as_count().unwrap()), rule.get("to"));
        }
    }
    found
}

/// Writes facts as inputs, in a random order and grouping.
fn declaration(facts: &Facts, random: &mut Rng) -> Value {
    let mut shuffled: Vec<_> = facts.iter().collect();
    random.shuffle(&mut shuffled);
    let mut group = |rules: &mut Json, members: &str, member: &str, to: &str| {
        let open = rules.as_array_mut().and_then(|rules| rules.iter_mut().find(|rule| rule["to"] == to));
        match open.filter(|_| random.bool()) {
            Some(rule) => push(&mut rule[members], member.into()),
            None => push(rules, json!({members: [member], "to": to})),
        }
    };
    let (mut map, mut matchers) = (json!({}), BTreeMap::<&String, Json>::new());
    for (entry, to) in shuffled {
        let matcher = |name| json!({"name": name});
        match entry {
            Entry::Host(host) => group(&mut map["hostRules"], "hosts", host, to),
            Entry::Label(name) => map["labels"][name] = json!(to),
            Entry::Matcher(name) => matchers.entry(name).or_insert(matcher(name))["to"] = json!(to),
            Entry::Path(name, path) => {
                group(&mut matchers.entry(name).or_insert(matcher(name))["pathRules"], "paths", path, to);
            }
            Entry::Route(name, priority) => push(
                &mut matchers.entry(name).or_insert(matcher(name))["routeRules"],
                json!({"priority": priority, "to": to}),
            ),
        }
    }
    matchers.into_values().for_each(|matcher| push(&mut map["matchers"], matcher));
    map.into()
}

fn push(list: &mut Json, item: Json) {
    match list.as_array_mut() {
        Some(items) => items.push(item),
        None => *list = json!([item]),
    }
}

fn random_entry(random: &mut Rng) -> Entry {
    let (name, matcher) = (format!("n{}", random.u8(..8)), format!("m{}", random.u8(..4)));
    match random.u8(..6) {
        0 | 1 => Entry::Host(name),
        2 => Entry::Matcher(matcher),
        3 => Entry::Path(matcher, name),
        4 => Entry::Route(matcher, random.usize(..4)),
        _ => Entry::Label(name),
    }
}

struct World {
    live: Value,
    model: BTreeMap<Entry, (usize, String)>,
    owners: Vec<Ownership>,
}

impl World {
    fn new() -> Self {
        let live = Value::from(json!({
            "service": "web",
            "unmodelled": {"kept": true},
            "hostRules": [{"hosts": ["n0", "n1"], "to": "x", "unmodelled": 1}],
            "matchers": [{"name": "m0", "to": "x", "unmodelled": 2, "pathRules": [{"paths": ["n0"], "to": "x"}]}],
        }));
        let model = facts(&live).into_iter().map(|(entry, to)| (entry, (OUTSIDER, to))).collect();
        Self { live, model, owners: vec![nobody(); OWNERS] }
    }

    fn held_by(&self, is_wanted: impl Fn(usize) -> bool) -> Facts {
        let held = self.model.iter().filter(|(_, (owner, _))| is_wanted(*owner));
        held.map(|(entry, (_, to))| (entry.clone(), to.clone())).collect()
    }

    /// Most of what the owner has, and a little more. Now and then that is someone else's.
    fn wish(&self, owner: usize, random: &mut Rng) -> Facts {
        let (mut wish, others) = (self.held_by(|who| who == owner), self.held_by(|who| who != owner));
        wish.retain(|_, _| random.u8(..4) > 0);
        for _ in 0..random.u8(..6) {
            let entry = random_entry(random);
            if !others.contains_key(&entry) || random.u8(..8) == 0 {
                wish.insert(entry, random.choice(["x", "y"]).unwrap().to_owned());
            }
        }
        let matchers: Vec<Entry> = wish.keys().chain(others.keys()).cloned().collect();
        wish.retain(|entry, _| entry.parent().is_none_or(|parent| matchers.contains(&parent)));
        wish
    }

    /// Applies a wish and checks the result. Returns whether it was granted.
    fn apply(&mut self, owner: usize, wish: &Facts, random: &mut Rng) -> bool {
        let (declared, policy) = (declaration(wish, random), Policy::default());
        let others = self.held_by(|who| who != owner);
        let takes = wish.keys().any(|entry| others.contains_key(entry));
        let strands = others
            .keys()
            .filter_map(Entry::parent)
            .any(|parent| !others.contains_key(&parent) && !wish.contains_key(&parent));
        let result = self.owners[owner].merge(&declared, &self.live, policy);
        assert_eq!(result.is_err(), takes || strands, "{declared} on {}: {result:?}", self.live);
        let Ok(merged) = result else { return false };

        self.model.retain(|_, (who, _)| *who != owner);
        self.model.extend(wish.iter().map(|(entry, to)| (entry.clone(), (owner, to.clone()))));
        assert_eq!(facts(&merged), self.held_by(|_| true), "{declared} on {}", self.live);

        let mut record = Value::empty_map();
        self.owners[owner].applied(&declared).store(&mut record);
        let ownership =
            Ownership::restore(PACKAGE.resources[0].inputs, &Value::from_json(&record.to_json()).unwrap());
        let again = ownership.merge(&declaration(wish, random), &merged, policy);
        assert_eq!(again.as_ref(), Ok(&merged), "a second apply writes");
        assert_eq!(facts(&ownership.view(&merged, &declared, policy)), *wish);
        assert_eq!(ownership.foreign(&merged, &declared).len(), others.len());
        (self.live, self.owners[owner]) = (merged, ownership);
        true
    }
}

#[test]
fn owners_change_only_their_own_and_leave_no_trace() {
    let (mut granted, mut refused) = (0, 0);
    for seed in 0..150 {
        println!("seed {seed}");
        let (mut random, mut world) = (Rng::with_seed(seed), World::new());
        for _ in 0..20 {
            let owner = random.usize(..OWNERS);
            let wish = world.wish(owner, &mut random);
            *(if world.apply(owner, &wish, &mut random) { &mut granted } else { &mut refused }) += 1;
        }
        // Rules go before the matchers that hold them.
        for keeps_matchers in [true, false] {
            for owner in 0..OWNERS {
                let mut wish = world.held_by(|who| who == owner);
                wish.retain(|entry, _| keeps_matchers && matches!(entry, Entry::Matcher(_)));
                assert!(world.apply(owner, &wish, &mut random));
            }
        }
        assert_eq!(world.live, World::new().live);
    }
    assert!(granted > 2000 && refused > 100, "{granted} granted, {refused} refused");
}
