//! Finds the caller's own credentials.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use google_cloud_auth::credentials::service_account::AccessSpecifier;
use google_cloud_auth::credentials::{
    Credentials, external_account, external_account_authorized_user, impersonated, mds, service_account,
    user_account,
};
use serde_json::Value;

use crate::error::with_causes;
use crate::settings::{Environment, wrong};
use crate::transport::install_crypto;
use crate::{Error, ErrorKind, Secret, Settings};

const CREDENTIALS_VARIABLES: [&str; 4] = [
    "GOOGLE_CREDENTIALS",
    "GOOGLE_CLOUD_KEYFILE_JSON",
    "GCLOUD_KEYFILE_JSON",
    "GOOGLE_APPLICATION_CREDENTIALS",
];
const SECRET_FIELDS: [&str; 5] =
    ["private_key", "client_secret", "refresh_token", "access_token", "authorization"];
const LARGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Token(Secret),
    /// The text of a credentials file, and the setting or variable that led to it.
    Json {
        text: Secret,
        origin: &'static str,
    },
    MetadataServer {
        host: Option<String>,
    },
}

impl Source {
    pub fn find(settings: &Settings, env: &Environment) -> Result<Self, Error> {
        let [token, credentials] = [&settings.access_token, &settings.credentials]
            .map(|secret| secret.as_ref().map(Secret::expose).filter(|text| !text.is_empty()));
        match (token, credentials) {
            (Some(_), Some(_)) => return Err(wrong("access_token", "set this or credentials, not both")),
            (Some(token), None) => return Ok(Self::token(token)),
            (None, Some(credentials)) => return Self::path_or_json("credentials", credentials, env),
            (None, None) => {}
        }
        if let Some(token) = env.get("GOOGLE_OAUTH_ACCESS_TOKEN") {
            return Ok(Self::token(&token));
        }
        if let Some((name, value)) =
            CREDENTIALS_VARIABLES.iter().find_map(|name| Some((name, env.get(name)?)))
        {
            return Self::path_or_json(name, &value, env);
        }
        match gcloud_login_file(env).filter(|path| path.exists()) {
            Some(path) => Self::file("gcloud's application_default_credentials.json", &path),
            None => Ok(Self::MetadataServer { host: env.get("GCE_METADATA_HOST") }),
        }
    }

    fn token(text: &str) -> Self {
        // A token captured from a command often ends in a newline.
        Self::Token(text.trim().into())
    }

    fn path_or_json(origin: &'static str, value: &str, env: &Environment) -> Result<Self, Error> {
        let text = value.trim_start_matches('\u{feff}').trim();
        if text.starts_with('{') {
            return Self::json(origin, text);
        }
        match text.strip_prefix("~/").zip(env.get("HOME")) {
            Some((below, home)) => Self::file(origin, &Path::new(&home).join(below)),
            None => Self::file(origin, Path::new(text)),
        }
    }

    /// Errors do not quote the path: a value that is no file is often a mangled key.
    fn file(origin: &'static str, path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)).map_err(
            |cause| wrong(origin, format!("neither JSON nor the path of a readable file: {cause}")),
        )?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(wrong(origin, "the file is larger than 1 MiB"));
        }
        Self::json(origin, encoding_rs::UTF_8.decode(&bytes).0.trim())
    }

    fn json(origin: &'static str, text: &str) -> Result<Self, Error> {
        let json: Value =
            serde_json::from_str(text).map_err(|cause| wrong(origin, format!("invalid JSON: {cause}")))?;
        if !json["type"].is_string() {
            return Err(wrong(origin, "the JSON has no \"type\", so it is no Google credentials file"));
        }
        Ok(Self::Json { text: text.into(), origin })
    }

    /// Each secret comes before the parts of it, so that scrubbing in order leaves nothing.
    pub fn secrets(&self) -> Vec<Secret> {
        match self {
            Self::Token(token) => vec![token.clone()],
            Self::Json { text, .. } => {
                let mut secrets = vec![text.clone()];
                collect_secrets(&parse(text), &mut secrets);
                secrets
            }
            Self::MetadataServer { .. } => Vec::new(),
        }
    }

    /// Hands the credentials to Google's library, which may load root certificates as it starts.
    pub(super) async fn build(&self, scopes: &[String]) -> Result<Credentials, Error> {
        install_crypto();
        let (source, scopes) = (self.clone(), scopes.to_vec());
        let built = tokio::task::spawn_blocking(move || source.build_blocking(scopes)).await;
        let built = built.unwrap_or_else(|stopped| Err(stopped.to_string()));
        built.map_err(|cause| self.failure(ErrorKind::Unauthenticated, cause))
    }

    fn build_blocking(self, scopes: Vec<String>) -> Result<Credentials, String> {
        let built = match self {
            Self::Token(_) => return Err("a plain token cannot be renewed".into()),
            Self::MetadataServer { host: None } => mds::Builder::default().with_scopes(scopes).build(),
            Self::MetadataServer { host: Some(host) } => {
                mds::Builder::default().with_endpoint(format!("http://{host}")).with_scopes(scopes).build()
            }
            Self::Json { text, .. } => {
                let json = parse(&text);
                match json["type"].as_str().unwrap_or_default() {
                    "service_account" => service_account::Builder::new(json)
                        .with_access_specifier(AccessSpecifier::from_scopes(scopes))
                        .build(),
                    // A user's scopes were fixed at login.
                    "authorized_user" => user_account::Builder::new(json).build(),
                    "external_account_authorized_user" => {
                        external_account_authorized_user::Builder::new(json).build()
                    }
                    "external_account" => external_account::Builder::new(json).with_scopes(scopes).build(),
                    "impersonated_service_account" => {
                        impersonated::Builder::new(json).with_scopes(scopes).build()
                    }
                    other => return Err(format!("credentials of type {other:?} are not supported")),
                }
            }
        };
        built.map_err(|error| with_causes(&error))
    }

    pub(super) fn failure(&self, kind: ErrorKind, cause: impl Into<String>) -> Error {
        let error = Error::new(kind, cause);
        match self {
            Self::Token(_) => error,
            Self::Json { origin, .. } => error.context(format!("cannot get a token with {origin}")),
            Self::MetadataServer { .. } => error.context(
                "no credentials were found (set credentials or access_token, or run \
                 `gcloud auth application-default login`), and the metadata server gave no token",
            ),
        }
    }
}

/// The text was checked when it was found.
fn parse(text: &Secret) -> Value {
    serde_json::from_str(text.expose()).unwrap_or_default()
}

fn collect_secrets(json: &Value, secrets: &mut Vec<Secret>) {
    for (name, value) in json.as_object().into_iter().flatten() {
        let is_secret = SECRET_FIELDS.iter().any(|field| name.eq_ignore_ascii_case(field));
        match value.as_str() {
            Some(text) if is_secret && !text.is_empty() => {
                secrets.push(text.into());
                // A key's lines survive when its line ends are escaped. A short last line could be any word.
                let lines = text
                    .lines()
                    .filter(|line| *line != text && line.len() >= 16 && !line.starts_with("-----"));
                secrets.extend(lines.map(Secret::from));
            }
            _ => collect_secrets(value, secrets),
        }
    }
}

fn gcloud_login_file(env: &Environment) -> Option<PathBuf> {
    let settings = if cfg!(windows) {
        PathBuf::from(env.get("APPDATA")?)
    } else {
        Path::new(&env.get("HOME")?).join(".config")
    };
    Some(settings.join("gcloud/application_default_credentials.json"))
}
