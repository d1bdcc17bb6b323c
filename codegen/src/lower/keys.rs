//! Schema keys to attributes, by the vocabulary's table.

use serde_json::{Map, Value};
use sutler_vocabulary::rules::{Spelling, check_schema, check_value, translated};
use sutler_vocabulary::{Form, Home, KEYS, Key, Place, keys_at};

use super::Lowering;
use super::check::Unchecked;
use crate::json::{ABSENT, Kind, Node};
use crate::model::{Argument, ItemId, Literal, Notes};
use crate::report::closest;
use crate::{names, prose};

/// Pulumi's keys that have no attribute and that only a patch carries.
const PATCHED: &[&str] = &[
    "inputs",
    "isOverlay",
    "multiArgumentInputs",
    "overlaySupportedLanguages",
    "plain",
    "returnType",
    "stateInputs",
];

pub(super) type Patch = Map<String, Value>;

/// The key with this attribute name.
pub(super) fn named(attribute: &str) -> &'static Key {
    KEYS.iter().find(|key| key.attribute == attribute).expect("the generator names only keys of the table")
}

/// One level of a schema whose keys become one `#[resource(...)]`.
pub(super) struct Level<'a> {
    pub place: Place,
    pub spec: &'a Node<'a>,
    /// The output that echoes an input. Its additions count as the input's.
    pub echo: &'a Node<'a>,
    pub item: ItemId,
    pub part: Option<usize>,
}

impl<'a> Level<'a> {
    pub fn of_item(place: Place, spec: &'a Node<'a>, item: ItemId) -> Self {
        Self { place, spec, echo: &ABSENT, item, part: None }
    }

    /// Where the level says `key`.
    pub fn find(&self, key: &Key) -> &'a Node<'a> {
        match key.home {
            Home::Standard(path) => path.iter().fold(self.spec, |node, step| node.get(step)),
            Home::Sutler(name) => self.addition(name),
            Home::Structure(_) => &ABSENT,
        }
    }

    fn addition(&self, name: &str) -> &'a Node<'a> {
        if self.spec.additions().has(name) { self.spec } else { self.echo }.additions().get(name)
    }

    fn has_additions(&self) -> bool {
        !(self.spec.additions().is_absent() && self.echo.additions().is_absent())
    }

    /// What the vocabulary's rules look at.
    fn for_rules(&self) -> Value {
        let standard = ["default", "const", "language"].map(|key| (key, self.spec.get(key).to_value()));
        let mut value: Value = standard.into_iter().collect();
        for (name, _) in self.echo.additions().entries() {
            set(&mut value, &["language", "sutler", name], self.addition(name).to_value());
        }
        value
    }
}

/// Sets a value deep in an object, making the objects on the way.
pub(super) fn set(target: &mut Value, path: &[&str], value: Value) {
    let place = path.iter().fold(target, |target, step| {
        if !target.is_object() {
            *target = Map::new().into();
        }
        &mut target[step]
    });
    *place = value;
}

/// Adds what no other attribute says.
pub(super) fn note_patch(notes: &mut Notes, attribute: &'static str, patch: Patch) {
    if !patch.is_empty() {
        notes.add(attribute, Argument::Json(patch.into()));
    }
}

/// Documents an item that the schema does not describe, without serving that text.
pub(super) fn document(notes: &mut Notes, text: String) {
    if notes.docs.is_empty() {
        notes.docs.push(text);
        if !notes.has("description") {
            notes.add_text("description", "");
        }
    }
}

impl<'a> Lowering<'a, '_> {
    /// The attributes for a level's keys, and a patch of the others. The caller deals with the
    /// keys in `structure`.
    pub(super) fn keys(&mut self, level: Level<'a>, structure: &[&str]) -> (Notes, Patch) {
        let (mut notes, mut patch) = (Notes::default(), Patch::new());
        for (name, node) in level.spec.entries().filter(|(name, _)| !structure.contains(name)) {
            let is_home = |key: &&Key| matches!(key.home, Home::Standard(&[first, ..]) if first == name);
            match keys_at(level.place).find(is_home) {
                Some(key) if key.attribute == "description" => self.describe(node, &mut notes),
                Some(key) => patch.extend(
                    self.standard(key, level.place, node, &mut notes).map(|rest| (name.to_owned(), rest)),
                ),
                None if name == "language" => {
                    patch.extend(self.other_languages(node).map(|rest| (name.to_owned(), rest)))
                }
                None => {
                    self.question(level.place, name, node, structure);
                    self.need_all_in(node);
                    patch.insert(name.to_owned(), node.to_value());
                }
            }
        }
        if level.has_additions() || notes.default_value().is_some() {
            let spec = level.for_rules();
            self.additions(&level, &spec, &mut notes);
            self.unchecked.push(Unchecked { level, spec });
        }
        (notes, patch)
    }

    fn describe(&mut self, node: &'a Node<'a>, notes: &mut Notes) {
        let description = self.expect_text(node).unwrap_or_default().trim();
        notes.docs = prose::rustdoc(description);
        if !notes.docs.iter().eq(description.split('\n')) && !description.is_empty() {
            notes.add_text("description", description);
        }
    }

    /// Notes one of Pulumi's keys, and returns the part of it that its attribute cannot say.
    fn standard(
        &mut self,
        key: &'static Key,
        place: Place,
        node: &'a Node<'a>,
        notes: &mut Notes,
    ) -> Option<Value> {
        if let Home::Standard(&[_, inner]) = key.home {
            self.expect_object(node);
            self.checked_attribute(key, place, node.get(inner), notes);
            return rest_of(node, inner);
        }
        if key.attribute != "aliases" {
            self.checked_attribute(key, place, node, notes);
            return None;
        }
        let token = |alias: &Node| {
            let token =
                alias.as_str().or(alias.get("type").as_str().filter(|_| alias.entries().count() == 1))?;
            check_value(key, place, &[token].into()).is_ok().then(|| token.to_owned())
        };
        match self.expect_list(node).iter().map(token).collect::<Option<Vec<String>>>() {
            Some(tokens) if tokens.is_empty() => {}
            Some(tokens) => notes.add(key.attribute, Argument::Texts(tokens)),
            None => return Some(node.to_value()),
        }
        None
    }

    fn checked_attribute(&mut self, key: &'static Key, place: Place, node: &'a Node<'a>, notes: &mut Notes) {
        if node.is_absent()
            || matches!((&node.kind, key.form), (Kind::List(items), Form::Texts) if items.is_empty())
        {
            return;
        }
        match check_value(key, place, &node.to_value()) {
            Ok(()) => self.attribute(key, node, notes),
            Err(reason) => drop(self.report.error(node.raw, format!("{} {reason}", node.key))),
        }
    }

    /// Notes a well-formed key. Those that name fields wait until every field has its name.
    fn attribute(&mut self, key: &'static Key, node: &Node, notes: &mut Notes) {
        let argument = match (key.form, &node.kind) {
            (Form::Flag, Kind::Bool(true)) => Argument::Flag,
            (Form::Flag | Form::Field | Form::Fields | Form::Groups | Form::FieldPath, _) => return,
            (_, Kind::Bool(value)) => Argument::Literal(Literal::Bool(*value)),
            (_, Kind::Number) => Argument::Literal(Literal::Number(node.raw.to_owned())),
            (_, Kind::String(text)) => Argument::text(text),
            (_, Kind::List(items)) => {
                Argument::Texts(items.iter().filter_map(Node::as_str).map(str::to_owned).collect())
            }
            (_, Kind::Object(_) | Kind::Null) => {
                let function = names::field(node.get("function").as_str().unwrap_or_default());
                self.equivalences.insert(function.clone());
                Argument::Equivalence(function)
            }
        };
        notes.add(key.attribute, argument);
    }

    fn additions(&mut self, level: &Level<'a>, spec: &Value, notes: &mut Notes) {
        for violation in check_schema(level.place, spec) {
            let named =
                violation.path.get(2).map(|name| level.addition(name)).filter(|node| !node.is_absent());
            let problem = self.report.error(named.unwrap_or(level.spec.additions()).key, violation.message);
            if let Some(hint) = violation.hint {
                problem.hint(hint);
            }
        }
        self.expect_object(level.echo.additions());
        for (name, echoed) in level.echo.additions().entries() {
            if echoed.to_value() != level.addition(name).to_value() {
                let message = format!("`{name}` differs between an input and the output that echoes it");
                self.report.error(echoed.key, message).hint("say it on the input alone");
            }
        }
        for key in keys_at(level.place).filter(|key| matches!(key.home, Home::Sutler(_))) {
            let node = level.find(key);
            if !node.is_absent() && check_value(key, level.place, &node.to_value()).is_ok() {
                self.attribute(key, node, notes);
            }
        }
    }

    /// A `language` map without our additions.
    pub(super) fn other_languages(&mut self, language: &'a Node<'a>) -> Option<Value> {
        self.expect_object(language);
        for (name, node) in language.entries().filter(|(name, _)| *name != "sutler") {
            if closest(name, ["sutler"]).is_some() {
                self.report
                    .error(node.key, format!("unknown language `{name}`"))
                    .hint("did you mean `sutler`?");
            }
        }
        rest_of(language, "sutler")
    }

    /// Pulumi ignores keys that it does not know, and public schemas have some, so this is no error.
    fn question(&mut self, place: Place, name: &str, node: &'a Node<'a>, structure: &[&str]) {
        if PATCHED.contains(&name) {
            return;
        }
        let standard = keys_at(place).filter_map(|key| match key.home {
            Home::Standard(path) => path.first().copied(),
            _ => None,
        });
        let known = standard.chain(structure.iter().chain(PATCHED).copied()).chain(["language"]);
        let problem =
            self.report.notice(node.key, format!("`{name}` means nothing here, and is only passed on"));
        if keys_at(place).any(|key| matches!(key.home, Home::Sutler(ours) if ours == name)) {
            problem.hint("put it under `language.sutler`");
        } else if let Some(key) = translated(name, place) {
            problem.hint(format!("did you mean `{}`?", Spelling::Schema.of(key)));
        } else {
            problem.suggest(name, known);
        }
    }
}

/// An object without one entry, unless that leaves nothing.
fn rest_of(object: &Node, without: &str) -> Option<Value> {
    let rest = object.entries().filter(|(name, _)| *name != without);
    let rest: Patch = rest.map(|(name, node)| (name.to_owned(), node.to_value())).collect();
    (!rest.is_empty()).then(|| rest.into())
}
