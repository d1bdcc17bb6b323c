//! Assets, archives and references to resources. As values they are maps that name their kind.

use std::collections::BTreeMap;

use super::Typed;
use crate::descriptor::Type;
use crate::{Failure, Value};

/// The key that holds the kind of a special value. Pulumi fixes it and the kinds below.
pub const KIND: &str = "4dabf18193072939515e22adb298388d";
/// The kind of an asset.
pub const ASSET: &str = "c44067f5952c0a294b673a41bacd8c17";
/// The kind of an archive.
pub const ARCHIVE: &str = "0def7320c3a5731c473e5ecbe6d01bc7";
/// The kind of a reference.
pub const REFERENCE: &str = "5cf8f73096256a8f31e491e813e4eb8e";

/// A file, given by one of `text`, `path` and `uri`. Stored state may hold only the hash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Asset {
    /// The SHA-256 of its content, in hex.
    pub hash: Option<String>,
    /// Its content.
    pub text: Option<String>,
    /// A local file.
    pub path: Option<String>,
    /// Where to fetch it.
    pub uri: Option<String>,
    /// Set, in place of all the above, where the user gave an archive for an asset.
    pub archive: Option<Box<Archive>>,
}

/// A set of files, given by one of `assets`, `path` and `uri`. Stored state may hold only the hash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Archive {
    /// A SHA-256 of its content, in hex.
    pub hash: Option<String>,
    /// Its files and nested archives, by name.
    pub assets: Option<BTreeMap<String, Asset>>,
    /// A local archive or folder.
    pub path: Option<String>,
    /// Where to fetch it.
    pub uri: Option<String>,
}

/// Another resource. Terraform users write its id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference {
    /// Its id; a component has none.
    pub id: Option<String>,
    /// Its URN, under Pulumi.
    pub urn: Option<String>,
}

fn special<const N: usize>(kind: &str, properties: [(&str, Value); N]) -> Value {
    properties.into_iter().filter(|(_, value)| !value.is_null()).chain([(KIND, kind.into())]).collect()
}

fn property<T: Typed>(value: &mut Value, key: &str) -> Result<Option<T>, Failure> {
    Option::from_value(value.remove(key)).map_err(|failure| failure.within(key))
}

impl Typed for Asset {
    fn ty() -> Type {
        Type::Asset
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        let mut value = value.unmarked();
        match value.get(KIND).as_str() {
            Some(ASSET) => Ok(Self {
                hash: property(&mut value, "hash")?,
                text: property(&mut value, "text")?,
                path: property(&mut value, "path")?,
                uri: property(&mut value, "uri")?,
                archive: None,
            }),
            Some(ARCHIVE) => Ok(Self { archive: Some(Typed::from_value(value)?), ..Self::default() }),
            _ => Err(Failure::expected("an asset", &value)),
        }
    }

    fn into_value(self) -> Value {
        match self.archive {
            Some(archive) => archive.into_value(),
            None => special(
                ASSET,
                [
                    ("hash", self.hash.into()),
                    ("text", self.text.into()),
                    ("path", self.path.into()),
                    ("uri", self.uri.into()),
                ],
            ),
        }
    }
}

impl Typed for Archive {
    fn ty() -> Type {
        Type::Archive
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        let mut value = value.unmarked();
        if value.get(KIND).as_str() != Some(ARCHIVE) {
            return Err(Failure::expected("an archive", &value));
        }
        Ok(Self {
            hash: property(&mut value, "hash")?,
            assets: property(&mut value, "assets")?,
            path: property(&mut value, "path")?,
            uri: property(&mut value, "uri")?,
        })
    }

    fn into_value(self) -> Value {
        let assets = self.assets.into_value();
        special(
            ARCHIVE,
            [
                ("hash", self.hash.into()),
                ("assets", assets),
                ("path", self.path.into()),
                ("uri", self.uri.into()),
            ],
        )
    }
}

impl Typed for Reference {
    fn ty() -> Type {
        Type::Reference
    }

    fn from_value(value: Value) -> Result<Self, Failure> {
        let mut value = value.unmarked();
        match value {
            Value::String(id) => Ok(Self { id: Some(id), urn: None }),
            _ if value.get(KIND).as_str() == Some(REFERENCE) => {
                Ok(Self { id: property(&mut value, "id")?, urn: property(&mut value, "urn")? })
            }
            _ => Err(Failure::expected("a resource", &value)),
        }
    }

    fn into_value(self) -> Value {
        match self.urn {
            Some(urn) => special(REFERENCE, [("id", self.id.into()), ("urn", urn.into())]),
            None => self.id.into(),
        }
    }
}
