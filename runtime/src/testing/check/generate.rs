//! Making valid inputs from a seed.

use std::collections::HashMap;

use fastrand::Rng;
use sutler_core::descriptor::{Equivalence, Field, Limits, Link, ObjectType, Slot, Type};
use sutler_core::typed::special::{ARCHIVE, ASSET, KIND};
use sutler_core::{Failure, Number, Value, fill};

use super::text::{self, pick};
use super::{Case, Edit, edit, mend};

const ATTEMPTS: usize = 400;
/// Below this many objects, only what is required is given.
const DEEPEST: usize = 4;
/// Required fields that refer to each other have no finite value.
const HOPELESS: usize = 32;
const MOST_EDITS: usize = 3;

type Maker = Box<dyn Fn(&mut Rng) -> Value>;
type Validator = Box<dyn Fn(&Value) -> Vec<Failure>>;

/// Makes lifecycles whose inputs pass every validator in a schema.
pub struct Generator {
    inputs: Slot,
    makers: HashMap<String, Maker>,
    validator: Validator,
    awkward: bool,
}

/// A place in the inputs.
#[derive(Clone)]
pub(super) struct Site {
    pub slot: Slot,
    pub field: Option<&'static Field>,
    /// The names of the fields that lead here, joined by dots.
    pub name: String,
    secret: bool,
    depth: usize,
}

impl Site {
    pub fn field(&self, field: &'static Field) -> Self {
        let name =
            if self.name.is_empty() { field.name.clone() } else { format!("{}.{}", self.name, field.name) };
        Self {
            slot: Slot::of(field),
            field: Some(field),
            name,
            secret: self.secret || field.secret,
            depth: self.depth + 1,
        }
    }

    pub fn at(&self, slot: Slot) -> Self {
        Self { slot, ..self.clone() }
    }

    /// The least and greatest number of entries of a collection here.
    pub fn bounds(&self) -> (usize, usize) {
        let Some(field) = self.field else { return (0, usize::MAX) };
        // Terraform cannot tell an empty list of blocks from an absent one.
        let needs_one = field.is_required() && field.addition("block").is_true();
        (field.limits.items.0.unwrap_or(0).max(needs_one.into()), field.limits.items.1.unwrap_or(usize::MAX))
    }
}

/// One run of a generator.
pub(super) struct Draw<'a> {
    pub rng: Rng,
    pub generator: &'a Generator,
    /// How likely an optional field is to be given.
    density: f32,
}

impl Generator {
    /// A generator of these inputs. Unless limits say otherwise, strings are short words and
    /// numbers are from 0 to 100.
    pub fn new(inputs: Link<&'static ObjectType>) -> Self {
        let validator =
            move |value: &Value| sutler_core::check::check(inputs.into(), value, |field| &field.name);
        Self { inputs: inputs.into(), makers: HashMap::new(), validator: Box::new(validator), awkward: false }
    }

    /// Adds empty, quoted and non-ASCII strings, negative and 64-bit integers, and long decimals.
    #[must_use]
    pub fn awkward(self) -> Self {
        Self { awkward: true, ..self }
    }

    pub(super) fn accepting(self, validator: impl Fn(&Value) -> Vec<Failure> + 'static) -> Self {
        Self { validator: Box::new(validator), ..self }
    }

    #[track_caller]
    pub(super) fn with(mut self, field: &str, make: impl Fn(&mut Rng) -> Value + 'static) -> Self {
        let steps: Vec<&str> = field.split('.').collect();
        assert!(
            has_field(self.inputs.ty, &steps),
            "the inputs have no field `{field}`; use the schema's names"
        );
        self.makers.insert(field.to_owned(), Box::new(make));
        self
    }

    /// Whether the author gives this field its values.
    pub(super) fn is_chosen(&self, site: &Site) -> bool {
        self.makers.contains_key(&site.name)
    }

    pub(super) fn root(&self) -> Site {
        Site { slot: self.inputs, field: None, name: String::new(), secret: false, depth: 0 }
    }

    pub(super) fn failures(&self, inputs: &Value) -> Vec<Failure> {
        let mut declared = inputs.clone();
        fill::defaults(self.inputs, &mut declared, &|name| std::env::var(name).ok());
        (self.validator)(&declared)
    }

    /// The lifecycle for this seed. Panics if no valid inputs can be found.
    pub fn case(&self, seed: u64) -> Case {
        let mut draw = Draw { rng: Rng::with_seed(seed), generator: self, density: 0.0 };
        let mut edits: Vec<Edit> = Vec::new();
        for _ in 0..draw.rng.usize(2..=1 + MOST_EDITS) {
            let inputs = draw.valid(edits.last().map(|edit| &edit.inputs));
            edits.push(Edit { unknown: edit::unknowns(&mut draw, &inputs), inputs });
        }
        Case { seed, edits }
    }
}

fn has_field(ty: Type, steps: &[&str]) -> bool {
    let Some((name, rest)) = steps.split_first() else { return true };
    match ty.innermost() {
        Type::Object(link) => link.get().field(name).is_some_and(|field| has_field(field.ty, rest)),
        Type::Union(link) => link.get().variants.iter().any(|variant| has_field(variant.ty, steps)),
        _ => false,
    }
}

impl Draw<'_> {
    /// New inputs, or an edit of `earlier` ones.
    fn valid(&mut self, earlier: Option<&Value>) -> Value {
        let (root, mut failures) = (self.generator.root(), Vec::new());
        for attempt in 0..ATTEMPTS {
            // Fewer fields break fewer rules.
            self.density = (0.2 + 0.7 * self.rng.f32()) * (1.0 - attempt as f32 / ATTEMPTS as f32);
            let mut inputs = earlier.cloned().unwrap_or_else(|| self.value(&root));
            for _ in 0..earlier.map_or(0, |_| self.rng.usize(1..=3)) {
                edit::change(self, &root, &mut inputs);
            }
            let is_whole = mend::mend(self, &root, &mut inputs, &mut Vec::new());
            failures = self.generator.failures(&inputs);
            if is_whole && failures.is_empty() {
                return inputs;
            }
        }
        let reasons: Vec<String> = failures.iter().map(Failure::to_string).collect();
        let stuck =
            || panic!("no valid inputs were found; `pin` or `generate` these: {}", reasons.join("; "));
        earlier.cloned().unwrap_or_else(stuck)
    }

    /// A value for the field at `site`, or null if it is left out.
    pub fn field(&mut self, site: &Site, is_needed: bool) -> Value {
        if let Some(make) = self.generator.makers.get(&site.name) {
            return make(&mut self.rng);
        }
        let field = site.field.expect("the site is that of a field");
        let is_wanted = site.depth <= DEEPEST && self.rng.f32() < self.density;
        let is_needed = is_needed || (!field.optional && !field.computed && field.default.is_null());
        match () {
            () if !(is_needed || is_wanted) || site.depth > HOPELESS => Value::Null,
            () if field.constant || (!field.default.is_null() && self.rng.u8(..4) == 0) => {
                field.default.clone()
            }
            () => self.value(site),
        }
    }

    pub fn value(&mut self, site: &Site) -> Value {
        let no_limits = Limits::default();
        let limits = site.field.map_or(&no_limits, |field| &field.limits);
        match site.slot.ty {
            Type::Bool => self.rng.bool().into(),
            Type::Integer => Value::Number(self.number(limits, false)),
            Type::Number => Value::Number(self.number(limits, true)),
            Type::String => self.string(site, limits).into(),
            Type::Reference => text::word(&mut self.rng, false).into(),
            Type::Any | Type::Json => self.any(2, site.secret),
            Type::Asset => self.asset(site.secret),
            Type::Archive => {
                let assets = [("file", self.asset(site.secret))].into_iter().collect();
                [(KIND, ARCHIVE.into()), ("assets", assets)].into_iter().collect()
            }
            Type::Enum(link) => pick(&mut self.rng, &link.get().values).clone(),
            Type::List(_) => (0..self.count(site)).map(|_| self.value(&site.at(site.slot.item()))).collect(),
            Type::Map(_) => (0..self.count(site))
                .map(|index| (self.key(index), self.value(&site.at(site.slot.item()))))
                .collect(),
            Type::Object(link) => {
                let mut object = Value::empty_map();
                link.get()
                    .fields
                    .iter()
                    .for_each(|field| object.set(&field.name, self.field(&site.field(field), false)));
                object
            }
            Type::Union(link) => {
                let variant = pick(&mut self.rng, &link.get().variants);
                let mut value = self.value(&site.at(Slot { ty: variant.ty, ..site.slot }));
                // Pulumi would carry so long a number as text, which may be another variant.
                if value.as_number().is_some_and(|number| number.rounded().as_ref() != Some(number)) {
                    value = value.as_number().and_then(Number::rounded).map(Value::Number).into();
                }
                if let (Some(property), Some(tag)) =
                    (&link.get().discriminator, self.rng.choice(&variant.tags))
                {
                    value.set(property, tag.as_str());
                }
                value
            }
        }
    }

    fn count(&mut self, site: &Site) -> usize {
        let (least, most) = site.bounds();
        let extra = if site.depth > DEEPEST { 0 } else { *pick(&mut self.rng, &[0, 1, 1, 2, 2, 3]) };
        least.max(if site.depth > 2 { extra.min(2) } else { extra }).min(most)
    }

    pub fn key(&mut self, index: usize) -> String {
        let stem = if self.generator.awkward { pick(&mut self.rng, &["k", "K.", "a b"]) } else { "key" };
        format!("{stem}{index}")
    }

    fn asset(&mut self, is_secret: bool) -> Value {
        let text = if is_secret { text::secret(&mut self.rng) } else { text::word(&mut self.rng, false) };
        [(KIND, ASSET.into()), ("text", text.into())].into_iter().collect()
    }

    fn word(&mut self, is_secret: bool) -> String {
        if is_secret {
            text::secret(&mut self.rng)
        } else {
            text::word(&mut self.rng, self.generator.awkward)
        }
    }

    fn string(&mut self, site: &Site, limits: &Limits) -> String {
        let wanted = match site.slot.equivalence {
            Equivalence::Json => {
                // A secret must not be text that a plain field can draw too.
                let key = if site.secret { "apart" } else { "a" };
                format!("{{\"b\": {}, \"{key}\": 1}}", self.any(1, site.secret))
            }
            _ => self.word(site.secret),
        };
        text::within(&mut self.rng, limits, wanted)
    }

    fn number(&mut self, limits: &Limits, has_fraction: bool) -> Number {
        let (least, most) = &limits.range;
        let first = least.as_ref().map(|least| least.as_f64().ceil() as i64);
        let last = most.as_ref().map(|most| most.as_f64().floor() as i64);
        let first = first.unwrap_or(last.map_or(0, |last| last.min(0)));
        let last = last.unwrap_or(first.saturating_add(100)).max(first);
        let whole = self.rng.i64(first..=last);
        let mut choices = vec![first.to_string(), last.to_string(), whole.to_string(), whole.to_string()];
        if has_fraction {
            choices.extend([format!("{whole}.5"), format!("{whole}.1")]);
        }
        if self.generator.awkward {
            choices.extend(["-7", "9007199254740993"].map(str::to_owned));
            choices.extend(has_fraction.then(|| format!("{whole}.123456789012345678901234567890123")));
        }
        let number = Number::parse(pick::<String>(&mut self.rng, &choices)).unwrap_or(first.into());
        let number = least.iter().cloned().fold(number, Ord::max);
        most.iter().cloned().fold(number, Ord::min)
    }

    fn any(&mut self, depth: usize, is_secret: bool) -> Value {
        let count = self.rng.usize(..3);
        match self.rng.u8(..if depth == 0 { 4 } else { 6 }) {
            0 => self.rng.bool().into(),
            1 => Number::parse(pick::<&str>(&mut self.rng, &["0", "7", "0.1", "2.5"]))
                .map(Value::Number)
                .into(),
            2 | 3 => self.word(is_secret).into(),
            4 => (0..count).map(|_| self.any(depth - 1, is_secret)).collect(),
            _ => (0..count).map(|index| (self.key(index), self.any(depth - 1, is_secret))).collect(),
        }
    }
}
