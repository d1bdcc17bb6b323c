//! The benchmark's small resource, on tf-provider.

use std::collections::HashMap;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tf_provider::schema::{Attribute, AttributeConstraint, AttributeType, Block, Schema};
use tf_provider::value::{Value, ValueEmpty as Nothing};
use tf_provider::{AttributePath, Diagnostics, DynamicResource, Provider, Resource, map};

#[tokio::main]
async fn main() {
    tf_provider::serve("small", Small).await.expect("the provider serves");
}

struct Small;

#[async_trait]
impl Provider for Small {
    type Config<'a> = Nothing;
    type MetaState<'a> = Nothing;

    fn schema(&self, _: &mut Diagnostics) -> Option<Schema> {
        Some(Schema { version: 1, block: Block::default() })
    }

    fn get_resources(&self, _: &mut Diagnostics) -> Option<HashMap<String, Box<dyn DynamicResource>>> {
        Some(map! {"note" => Notes})
    }
}

#[derive(Deserialize, Serialize)]
struct Note {
    id: Value<String>,
    name: Value<String>,
    text: Value<String>,
    length: Value<i64>,
}

impl Note {
    fn stored(self) -> Option<(Self, Nothing)> {
        let length = Value::Value(self.text.as_ref_option().map_or(0, String::len) as i64);
        Some((Self { id: self.name.clone(), length, ..self }, Nothing::default()))
    }
}

struct Notes;

#[async_trait]
impl Resource for Notes {
    type State<'a> = Note;
    type PrivateState<'a> = Nothing;
    type ProviderMetaState<'a> = Nothing;

    fn schema(&self, _: &mut Diagnostics) -> Option<Schema> {
        let attribute = |attr_type, constraint| Attribute { attr_type, constraint, ..Attribute::default() };
        let attributes = map! {
            "id" => attribute(AttributeType::String, AttributeConstraint::Computed),
            "name" => attribute(AttributeType::String, AttributeConstraint::Required),
            "text" => attribute(AttributeType::String, AttributeConstraint::Optional),
            "length" => attribute(AttributeType::Number, AttributeConstraint::Computed),
        };
        Some(Schema { version: 1, block: Block { attributes, ..Block::default() } })
    }

    async fn read<'a>(
        &self,
        _: &mut Diagnostics,
        note: Self::State<'a>,
        _: Nothing,
        _: Nothing,
    ) -> Option<(Note, Nothing)> {
        note.stored()
    }

    async fn plan_create<'a>(
        &self,
        _: &mut Diagnostics,
        note: Self::State<'a>,
        _: Note,
        _: Nothing,
    ) -> Option<(Note, Nothing)> {
        note.stored()
    }

    async fn plan_update<'a>(
        &self,
        _: &mut Diagnostics,
        prior: Self::State<'a>,
        note: Note,
        _: Note,
        _: Nothing,
        _: Nothing,
    ) -> Option<(Note, Nothing, Vec<AttributePath>)> {
        let replaces = (prior.name != note.name).then(|| AttributePath::new("name"));
        note.stored().map(|(note, private)| (note, private, replaces.into_iter().collect()))
    }

    async fn plan_destroy<'a>(
        &self,
        _: &mut Diagnostics,
        _: Self::State<'a>,
        private: Nothing,
        _: Nothing,
    ) -> Option<Nothing> {
        Some(private)
    }

    async fn create<'a>(
        &self,
        _: &mut Diagnostics,
        note: Self::State<'a>,
        _: Note,
        _: Nothing,
        _: Nothing,
    ) -> Option<(Note, Nothing)> {
        note.stored()
    }

    async fn update<'a>(
        &self,
        _: &mut Diagnostics,
        _: Self::State<'a>,
        note: Note,
        _: Note,
        _: Nothing,
        _: Nothing,
    ) -> Option<(Note, Nothing)> {
        note.stored()
    }

    async fn destroy<'a>(
        &self,
        _: &mut Diagnostics,
        _: Self::State<'a>,
        _: Nothing,
        _: Nothing,
    ) -> Option<()> {
        Some(())
    }
}
