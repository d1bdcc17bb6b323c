//! The provider's settings and the fake API, which is the folder `api` in the working directory.
//!
//! | File | Holds |
//! |---|---|
//! | `api/REGION/KIND/NAME` | An object, as JSON |
//! | `api/journal` | A line for each step reached |
//! | `api/switches/STEP` | What that step does instead of succeeding: `fail`, `panic` or `hang` |

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sutler::tracing::{debug, trace};
use sutler::{Error, Object, Result, Typed, Value};

const ROOT: &str = "api";

/// The provider's settings.
#[derive(Clone, Debug, Object)]
pub struct Settings {
    /// Where objects are kept.
    #[resource(replace, env = "SHOWCASE_REGION")]
    pub region: String,
    /// A credential.
    #[resource(secret, env = "SHOWCASE_TOKEN")]
    pub token: Option<String>,
    /// A number.
    #[resource(default = 3, maximum = 10)]
    pub retries: u32,
    /// Any text.
    pub note: Option<String>,
    /// A map.
    pub tags: Option<BTreeMap<String, String>>,
    /// An object with a secret in it.
    pub proxy: Option<Login>,
}

/// A user and a password.
#[derive(Clone, Debug, PartialEq, Object)]
pub struct Login {
    /// Who logs in.
    pub user: String,
    /// With what.
    #[resource(secret)]
    pub password: String,
}

/// The client of the fake API.
pub struct Api {
    /// What it was made from.
    pub settings: Settings,
}

impl Api {
    /// Makes the client.
    pub async fn connect(settings: Settings) -> Result<Self> {
        step("connect", &settings).await?;
        Ok(Self { settings })
    }

    /// As [`step`], quoting the settings too.
    pub(crate) async fn step(&self, name: &str, request: &(impl Debug + Sync)) -> Result<()> {
        step(name, &(request, &self.settings)).await
    }

    fn folder(&self, kind: &str) -> PathBuf {
        [ROOT, &self.settings.region, kind].iter().collect()
    }

    pub(crate) fn get<T: Typed>(&self, kind: &str, name: &str) -> Result<Option<T>> {
        let text = existing(fs::read_to_string(self.folder(kind).join(name)))?;
        text.map(|text| Ok(T::from_value(Value::from_json(&text)?)?)).transpose()
    }

    pub(crate) fn put(&self, kind: &str, name: &str, object: impl Typed) -> Result<()> {
        fs::create_dir_all(self.folder(kind))?;
        Ok(fs::write(self.folder(kind).join(name), object.into_value().to_json())?)
    }

    /// Fails if the name is taken.
    pub(crate) fn ensure_free(&self, kind: &str, name: &str) -> Result<()> {
        match self.get::<Value>(kind, name)? {
            Some(_) => Err(Error::new(format!("{kind}/{name} already exists"))),
            None => Ok(()),
        }
    }

    pub(crate) fn remove(&self, kind: &str, name: &str) -> Result<()> {
        existing(fs::remove_file(self.folder(kind).join(name))).map(drop)
    }

    pub(crate) fn names(&self, kind: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in existing(fs::read_dir(self.folder(kind)))?.into_iter().flatten() {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        names.sort();
        Ok(names)
    }
}

fn existing<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => Ok(Some(other?)),
    }
}

/// Notes a step in the journal, and obeys its switch.
pub(crate) async fn step(name: &str, request: &(impl Debug + Sync)) -> Result<()> {
    debug!(?request, "step {name}");
    trace!("step {name} in full: {request:#?}");
    fs::create_dir_all(ROOT)?;
    let mut journal = fs::File::options().create(true).append(true).open(Path::new(ROOT).join("journal"))?;
    journal.write_all(format!("{name}\n").as_bytes())?;
    if obey(name, request)? == "hang" {
        std::future::pending::<()>().await;
    }
    Ok(())
}

/// Fails or panics if the step's switch says so, and otherwise returns what it says.
pub(crate) fn obey(name: &str, request: &impl Debug) -> Result<String> {
    let switch = existing(fs::read_to_string(Path::new(ROOT).join("switches").join(name)))?;
    match switch.as_deref() {
        Some("fail") => Err(Error::new(format!("the API refused {name} of {request:?}"))),
        Some("panic") => panic!("tripped over {name} of {request:?}"),
        _ => Ok(switch.unwrap_or_default()),
    }
}
