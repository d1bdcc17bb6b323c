//! A provider of local files, written with derives and no schema file.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sutler::{Context, Error, Handler, Object, Provider, Resource, Result, State};

/// A text file on the machine that runs the engine.
#[derive(Clone, Debug, PartialEq, Resource)]
#[resource(outputs = FileOutputs)]
pub struct File {
    /// Where the file is. Missing folders are created, and an existing file is never overwritten.
    #[resource(replace, min_length = 1)]
    pub path: String,
    /// What the file holds. A new file can be read only by its owner.
    pub content: String,
}

/// What is known of a file once it is written.
#[derive(Clone, Debug, PartialEq, Object)]
pub struct FileOutputs {
    /// The SHA-256 of the content, in hex.
    pub sha256: String,
    /// The length of the content, in bytes.
    pub size: u64,
}

/// The handler. It needs no settings.
pub struct Disk;

/// The provider, ready to serve.
pub fn provider() -> Provider<Disk> {
    Provider::new("files", env!("CARGO_PKG_VERSION"), |()| async { Ok(Disk) }).resource::<File>()
}

impl Handler<File> for Disk {
    async fn create(&self, _: &Context, file: File) -> Result<State<File>> {
        match stage(&file).and_then(|staged| Ok(staged.persist_noclobber(&file.path)?)) {
            Ok(_) => Ok(state(&file.path, file.content.as_bytes())),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && Path::new(&file.path).exists() => {
                Err(Error::at("path", format!("{} already exists; import it, or remove it first", file.path)))
            }
            Err(error) => Err(failed("writing", &file.path, error)),
        }
    }

    async fn read(&self, _: &Context, path: &str, _: Option<State<File>>) -> Result<Option<State<File>>> {
        match fs::read(path) {
            Ok(content) => Ok(Some(state(path, &content))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(failed("reading", path, error)),
        }
    }

    async fn update(&self, _: &Context, _: State<File>, file: File) -> Result<State<File>> {
        let written = stage(&file).and_then(|staged| Ok(staged.persist(&file.path)?));
        written.map_err(|error| failed("writing", &file.path, error))?;
        Ok(state(&file.path, file.content.as_bytes()))
    }

    async fn delete(&self, _: &Context, state: State<File>) -> Result<()> {
        match fs::remove_file(&state.id) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(failed("deleting", &state.id, error)),
            _ => Ok(()),
        }
    }
}

/// Writes the content beside the file, to be renamed over it, so that no reader sees half of it.
/// It takes the permissions of the file that it replaces, and a new one is its owner's alone.
fn stage(file: &File) -> io::Result<tempfile::NamedTempFile> {
    let path = std::path::absolute(&file.path)?;
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    staged.write_all(file.content.as_bytes())?;
    if let Ok(existing) = fs::metadata(&path) {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    Ok(staged)
}

fn state(path: &str, content: &[u8]) -> State<File> {
    let sha256 = hex::encode(ring::digest::digest(&ring::digest::SHA256, content));
    let file = File { path: path.to_owned(), content: String::from_utf8_lossy(content).into_owned() };
    State::new(path, file, FileOutputs { sha256, size: content.len() as u64 })
}

fn failed(doing: &str, path: &str, error: io::Error) -> Error {
    Error::from(error).context(format!("{doing} {path}"))
}
