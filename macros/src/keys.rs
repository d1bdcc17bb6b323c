//! Reads the attributes of one item, field or variant.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use sutler_vocabulary::rules::{self, Settings, Spelling};
use sutler_vocabulary::{Form, Key, Place};
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use crate::errors::Errors;
use crate::forms::{self, Argument};

/// One well-formed key.
pub struct Setting {
    pub key: &'static Key,
    /// Where it was written.
    pub name: Ident,
    pub argument: Argument,
}

/// What the attributes say. A key with groups may be repeated.
pub struct Keys {
    pub place: Place,
    pub settings: Vec<Setting>,
    pub docs: String,
    /// The path of the `sutler` crate, if it is given.
    pub runtime: Option<TokenStream>,
    /// Keys that were written but left out of `settings` as malformed.
    malformed: Vec<&'static str>,
}

impl Keys {
    pub fn parse(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut keys = Self {
            place,
            settings: Vec::new(),
            docs: docs(attributes),
            runtime: None,
            malformed: Vec::new(),
        };
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("resource")) {
            match &attribute.meta {
                Meta::List(list) => {
                    entries(list.tokens.clone()).iter().for_each(|entry| keys.add(entry, errors))
                }
                other => errors.at(other, "keys go in parentheses: `#[resource(...)]`"),
            }
        }
        keys
    }

    pub fn get(&self, attribute: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key.attribute == attribute)
    }

    /// Whether the key was written, well or not.
    pub fn mentions(&self, attribute: &str) -> bool {
        self.get(attribute).is_some() || self.malformed.contains(&attribute)
    }

    pub fn text(&self, attribute: &str) -> Option<&str> {
        self.get(attribute)?.argument.json.as_str()
    }

    pub fn code(&self, attribute: &str) -> Option<&TokenStream> {
        self.get(attribute)?.argument.code.as_ref()
    }

    /// The keys in the form that the shared rules take.
    pub fn for_rules(&self) -> Settings<'_> {
        let entries = self.settings.iter().map(|setting| (setting.key, &setting.argument.json));
        Settings { spelling: Spelling::Attribute, entries: entries.collect() }
    }

    fn add(&mut self, entry: &[TokenTree], errors: &mut Errors) {
        let (name, rest) = match entry {
            [] => return,
            [TokenTree::Ident(name), rest @ ..] => (name, rest),
            [other, ..] => return errors.at(other, "expected the name of a key"),
        };
        if name == "crate" {
            return self.set_runtime(name, rest, errors);
        }
        let Some(key) = self.find(name, errors) else { return };
        if key.form != Form::Groups && self.mentions(key.attribute) {
            return errors.at(name, format!("`{name}` is given twice"));
        }
        let argument = forms::read(key.attribute, key.form, rest.iter().cloned().collect())
            .and_then(|argument| rules::check_value(key, self.place, &argument.json).map(|()| argument));
        match argument {
            Ok(argument) => self.settings.push(Setting { key, name: name.clone(), argument }),
            Err(reason) => {
                self.malformed.push(key.attribute);
                errors.at(culprit(name, rest), format!("`{}` {reason}", key.attribute));
            }
        }
    }

    fn find(&self, name: &Ident, errors: &mut Errors) -> Option<&'static Key> {
        let refusal = match rules::find_key(&name.to_string(), self.place, Spelling::Attribute) {
            Ok(key) => return Some(key),
            Err(refusal) => refusal,
        };
        let hint = refusal.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
        errors.at(name, format!("{}{hint}", refusal.message));
        // Dropping a misspelt type would make errors of all the code that uses it.
        refusal.suggestion.filter(|key| key.form == Form::Type)
    }

    fn set_runtime(&mut self, name: &Ident, rest: &[TokenTree], errors: &mut Errors) {
        if matches!(self.place, Place::Field | Place::EnumValue | Place::UnionVariant) {
            return errors
                .at(name, format!("`crate` does not apply to {}; it goes on the type", self.place.noun()));
        }
        if self.runtime.is_some() {
            return errors.at(name, "`crate` is given twice");
        }
        let code = forms::read("crate", Form::Type, rest.iter().cloned().collect())
            .ok()
            .and_then(|argument| argument.code);
        self.runtime = code.filter(|code| syn::parse2::<syn::Path>(code.clone()).is_ok());
        if self.runtime.is_none() {
            errors.at(culprit(name, rest), "`crate` is written like `crate = path::to::sutler`");
        }
    }
}

/// The value of a key, or the key if it has none.
fn culprit(name: &Ident, rest: &[TokenTree]) -> TokenStream {
    let value = match rest {
        [TokenTree::Punct(sign), value @ ..] if sign.as_char() == '=' => value,
        value => value,
    };
    if value.is_empty() { name.to_token_stream() } else { value.iter().cloned().collect() }
}

/// Splits at the commas outside a type's angle brackets, so that a bad entry spoils no other.
fn entries(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut entries, mut entry, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in tokens {
        match &token {
            TokenTree::Punct(sign) if sign.as_char() == ',' && depth == 0 => {
                entries.push(std::mem::take(&mut entry));
                continue;
            }
            // A `macro_rules` fragment such as `$key:meta` arrives in an invisible group.
            TokenTree::Group(group) if group.delimiter() == Delimiter::None && entry.is_empty() => {
                entry.extend(group.stream());
                continue;
            }
            TokenTree::Punct(sign) if sign.as_char() == '<' => depth += 1,
            TokenTree::Punct(sign) if sign.as_char() == '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        entry.push(token);
    }
    entries.push(entry);
    entries
}

fn docs(attributes: &[Attribute]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        if let Meta::NameValue(pair) = &attribute.meta
            && let Expr::Lit(ExprLit { lit: Lit::Str(comment), .. }) = &pair.value
            && pair.path.is_ident("doc")
        {
            lines.extend(
                comment.value().split('\n').map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned()),
            );
        }
    }
    lines.join("\n")
}
