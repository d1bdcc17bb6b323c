//! A resource that takes an asset and an archive.

use std::collections::BTreeMap;
use std::fs;

use sutler::{Archive, Asset, Context, Error, Handler, Resource, Result, State};

use crate::api::Api;

const KIND: &str = "uploads";

/// Files to publish.
#[derive(Clone, Debug, Resource)]
pub struct Upload {
    /// Its name, which is also its id.
    #[resource(replace)]
    pub name: String,
    /// The file `index`.
    pub index: Asset,
    /// Further files.
    pub extras: Option<Archive>,
}

fn content(asset: &Asset) -> Result<String> {
    match asset {
        Asset { text: Some(text), .. } => Ok(text.clone()),
        Asset { path: Some(path), .. } => Ok(fs::read_to_string(path)?),
        _ => Err(Error::new("only text and local files can be uploaded")),
    }
}

impl Api {
    fn publish(&self, upload: Upload) -> Result<State<Upload>> {
        let mut files = BTreeMap::from([("index".to_owned(), content(&upload.index)?)]);
        for (name, asset) in upload.extras.iter().flat_map(|archive| &archive.assets).flatten() {
            files.insert(name.clone(), content(asset)?);
        }
        self.put(KIND, &upload.name, files)?;
        Ok(State::new(upload.name.clone(), upload, ()))
    }
}

impl Handler<Upload> for Api {
    async fn create(&self, _: &Context, upload: Upload) -> Result<State<Upload>> {
        self.publish(upload)
    }

    async fn read(
        &self,
        _: &Context,
        id: &str,
        prior: Option<State<Upload>>,
    ) -> Result<Option<State<Upload>>> {
        Ok(self.get::<BTreeMap<String, String>>(KIND, id)?.and(prior))
    }

    async fn update(&self, _: &Context, _: State<Upload>, upload: Upload) -> Result<State<Upload>> {
        self.publish(upload)
    }

    async fn delete(&self, _: &Context, state: State<Upload>) -> Result<()> {
        self.remove(KIND, &state.id)
    }
}
