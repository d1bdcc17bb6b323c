//! A write that the API has accepted.

use serde_json::Value;

use crate::address::segment;
use crate::{Error, ErrorKind, MapId};

/// A write that the API has accepted. It has not happened until [`Client::wait`](crate::Client::wait) says so.
#[derive(Clone, Debug)]
#[must_use = "a write can still fail; wait for its operation"]
pub struct Operation {
    map: MapId,
    name: String,
    pub(crate) body: Value,
}

impl Operation {
    pub(crate) fn new(map: &MapId, body: Value) -> Result<Self, Error> {
        let name = segment("operation name", body["name"].as_str().unwrap_or_default())
            .map_err(|error| Error::new(ErrorKind::BadReply, error.message).unknown_if(true))?;
        Ok(Self { map: map.clone(), name, body })
    }

    /// The operation's name, as `gcloud compute operations describe` takes it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The map being written.
    pub fn map(&self) -> &MapId {
        &self.map
    }

    /// The map's numeric id. After an insert, it tells the new map from another of its name.
    pub fn target_id(&self) -> Option<&str> {
        self.body["targetId"].as_str()
    }

    pub(crate) fn is_done(&self) -> bool {
        self.body["status"] == "DONE"
    }

    /// Built from checked parts and not from `selfLink`, so that the token goes only to our endpoint.
    pub(crate) fn path(&self) -> String {
        format!("{}/operations/{}", self.map.scope(), self.name)
    }
}
