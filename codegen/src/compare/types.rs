//! Comparing types as the schema has them, which is how Pulumi sees them.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::ptr;

use sutler_core::Value;
use sutler_core::descriptor::{EnumType, Field, ObjectType, Type, UnionType};

use super::{Audience, Breaks, rules};

/// Who supplies a value: an input may come to accept more, and an output to promise more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flow {
    Input,
    Output,
}

/// Compares each pair of named types once, without recursing through them.
pub(super) struct Walk<'b> {
    pub breaks: &'b mut Breaks,
    seen: HashSet<(*const ObjectType, *const ObjectType, Flow)>,
    pending: Vec<(&'static ObjectType, &'static ObjectType, Flow)>,
}

impl<'b> Walk<'b> {
    pub fn new(breaks: &'b mut Breaks) -> Self {
        Self { breaks, seen: HashSet::new(), pending: Vec::new() }
    }

    pub fn finish(mut self) {
        while let Some((old, new, flow)) = self.pending.pop() {
            let place = token(&old.description);
            self.renamed(&old.description, &new.description);
            self.objects(place, old, new, flow);
        }
    }

    pub fn objects(&mut self, place: &str, old: &'static ObjectType, new: &'static ObjectType, flow: Flow) {
        self.fields(place, &old.fields, new.fields.iter(), flow);
        if flow == Flow::Input {
            let known: HashSet<&String> = old.fields.iter().map(|field| &field.name).collect();
            for added in new.fields.iter().filter(|field| field.is_required() && !known.contains(&field.name))
            {
                self.breaks.add(Audience::All, &format!("{place}.{}", added.name), "added, and required");
            }
            rules::groups(old, new)
                .into_iter()
                .for_each(|change| self.breaks.add(Audience::All, place, change));
        }
    }

    pub fn fields(
        &mut self,
        place: &str,
        old: &[Field],
        new: impl Iterator<Item = &'static Field>,
        flow: Flow,
    ) {
        let successors: HashMap<&String, &Field> = new.map(|field| (&field.name, field)).collect();
        for before in old {
            let place = format!("{place}.{}", before.name);
            let Some(after) = successors.get(&before.name) else {
                self.breaks.add(Audience::Pulumi, &place, "removed");
                continue;
            };
            for (audience, change) in rules::field(before, after, flow) {
                self.breaks.add(audience, &place, change);
            }
            self.types(&place, before.ty, after.ty, flow);
        }
    }

    pub fn types(&mut self, place: &str, old: Type, new: Type, flow: Flow) {
        match (old, new) {
            (Type::List(old), Type::List(new)) | (Type::Map(old), Type::Map(new)) => {
                self.types(place, old.get(), new.get(), flow);
            }
            (Type::Object(old), Type::Object(new)) => {
                if self.seen.insert((ptr::from_ref(old.get()), ptr::from_ref(new.get()), flow)) {
                    self.pending.push((old.get(), new.get(), flow));
                }
            }
            (Type::Enum(old), Type::Enum(new)) => self.enums(old.get(), new.get()),
            (Type::Union(old), Type::Union(new)) => self.unions(place, old.get(), new.get(), flow),
            _ if discriminant(&old) == discriminant(&new) => {}
            _ => {
                // Terraform has one type for each of these pairs, so only there can it miss a narrowing.
                let narrows =
                    matches!((old, new), (Type::Number, Type::Integer) | (Type::String, Type::Enum(_)));
                let audience = if narrows && flow == Flow::Input { Audience::All } else { Audience::Pulumi };
                self.breaks.add(audience, place, format!("changed from {} to {}", name(old), name(new)));
            }
        }
    }

    fn enums(&mut self, old: &'static EnumType, new: &'static EnumType) {
        self.renamed(&old.description, &new.description);
        let kept: HashSet<String> = new.values.iter().map(Value::to_json).collect();
        for lost in old.values.iter().map(Value::to_json).filter(|value| !kept.contains(value)) {
            self.breaks.add(Audience::All, token(&old.description), format!("the value {lost} was removed"));
        }
    }

    fn unions(&mut self, place: &str, old: &UnionType, new: &UnionType, flow: Flow) {
        if old.discriminator != new.discriminator {
            self.breaks.add(Audience::All, place, "the discriminator changed");
        }
        for before in &old.variants {
            let Some(after) = new.variants.iter().find(|variant| name(variant.ty) == name(before.ty)) else {
                self.breaks.add(Audience::All, place, format!("can no longer be {}", name(before.ty)));
                continue;
            };
            for lost in before.tags.iter().filter(|tag| !after.tags.contains(tag)) {
                self.breaks.add(Audience::All, place, format!("the tag {lost:?} was removed"));
            }
            self.types(place, before.ty, after.ty, flow);
        }
    }

    fn renamed(&mut self, old: &Value, new: &Value) {
        if token(old) != token(new) {
            self.breaks.add(
                Audience::Pulumi,
                token(old),
                format!("replaced by `{}`, which renames it in SDKs", token(new)),
            );
        }
    }
}

fn token(description: &Value) -> &str {
    description.get("token").as_str().unwrap_or_default()
}

fn name(ty: Type) -> String {
    match ty {
        Type::List(item) => format!("list of {}", name(item.get())),
        Type::Map(item) => format!("map of {}", name(item.get())),
        Type::Object(link) => link.get().name.clone(),
        Type::Enum(link) => link.get().name.clone(),
        Type::Union(link) => {
            link.get().variants.iter().map(|variant| name(variant.ty)).collect::<Vec<_>>().join(" or ")
        }
        plain => format!("{plain:?}").to_lowercase(),
    }
}
