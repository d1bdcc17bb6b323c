//! Reading a schema's text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, MAX_SCHEMA_BYTES};

/// The text of a schema, and the name by which errors refer to it.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    /// Reads a file in UTF-8 or, if it has a byte-order mark, UTF-16.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Self::read_from(path, File::open(path).map_err(|cause| Error::io("read", path, &cause))?)
    }

    /// As [`Self::read`], from a stream that errors call `path`.
    pub fn read_from(path: &Path, stream: impl Read) -> Result<Self, Error> {
        let (mut limited, mut bytes) = (stream.take(MAX_SCHEMA_BYTES as u64 + 1), Vec::new());
        limited.read_to_end(&mut bytes).map_err(|cause| Error::io("read", path, &cause))?;
        Self::new(&path.display().to_string(), &bytes)
    }

    /// As [`Self::read`], from memory.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_SCHEMA_BYTES {
            return Err(Error::new(format!("{name} is over the limit of {} MiB", MAX_SCHEMA_BYTES >> 20)));
        }
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) => Ok(Self { name: name.to_owned(), text: text.into_owned() }),
            (_, encoding, true) => Err(Error::new(format!("{name} is not valid {}", encoding.name()))),
        }
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }
}
