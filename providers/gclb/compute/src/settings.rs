//! The official provider's settings, with its variables and precedence.

use std::time::Duration;

use reqwest::Url;

use crate::address::segment;
use crate::auth::{CLOUD_PLATFORM_SCOPE, Impersonation, Source};
use crate::{Error, ErrorKind, Secret};

const COMPUTE_ENDPOINT: &str = "https://compute.googleapis.com/compute/v1/";
const IAM_CREDENTIALS_ENDPOINT: &str = "https://iamcredentials.googleapis.com/v1/";
const DEFAULT_SCOPES: [&str; 2] = [CLOUD_PLATFORM_SCOPE, "https://www.googleapis.com/auth/userinfo.email"];
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
const LONGEST_REQUEST_TIMEOUT: Duration = Duration::from_secs(24 * 3600);

/// What the provider's configuration says. A setting that is absent or empty is taken from the
/// first of its variables that is set.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// An OAuth access token. `GOOGLE_OAUTH_ACCESS_TOKEN`, which wins over the variables of `credentials`.
    pub access_token: Option<Secret>,
    /// A credentials file's path or JSON. `GOOGLE_CREDENTIALS`, `GOOGLE_CLOUD_KEYFILE_JSON`,
    /// `GCLOUD_KEYFILE_JSON`. With neither this nor a token, Application Default Credentials apply.
    pub credentials: Option<Secret>,
    /// The service account to act as. `GOOGLE_IMPERSONATE_SERVICE_ACCOUNT`.
    pub impersonate_service_account: Option<String>,
    /// The chain of service accounts that leads to it.
    pub impersonate_service_account_delegates: Vec<String>,
    /// The default project. `GOOGLE_PROJECT`, `GOOGLE_CLOUD_PROJECT`, `GCLOUD_PROJECT`, `CLOUDSDK_CORE_PROJECT`.
    pub project: Option<String>,
    /// The default region. `GOOGLE_REGION`, `GCLOUD_REGION`, `CLOUDSDK_COMPUTE_REGION`.
    pub region: Option<String>,
    /// The project charged for quota under `user_project_override`. `GOOGLE_BILLING_PROJECT`.
    pub billing_project: Option<String>,
    /// Whether quota is charged to `billing_project`, or else to the map's project. `USER_PROJECT_OVERRIDE`.
    pub user_project_override: Option<bool>,
    /// The API's base URL, ending in `/compute/v1/`. `GOOGLE_COMPUTE_CUSTOM_ENDPOINT`.
    pub compute_custom_endpoint: Option<String>,
    /// The base URL for impersonation, ending in `/v1/`. `GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT`.
    pub iam_credentials_custom_endpoint: Option<String>,
    /// OAuth scopes; by default `cloud-platform` and `userinfo.email`.
    pub scopes: Vec<String>,
    /// How long one HTTP request may take, like `30s` or `1m30s`; by default two minutes.
    pub request_timeout: Option<String>,
}

/// [`Settings`] completed from the environment, and checked.
#[derive(Clone, Debug)]
pub struct Config {
    project: Option<String>,
    region: Option<String>,
    pub(crate) source: Source,
    pub(crate) impersonation: Option<Impersonation>,
    pub(crate) scopes: Vec<String>,
    pub(crate) billing_project: Option<String>,
    pub(crate) user_project_override: bool,
    pub(crate) endpoint: Url,
    pub(crate) request_timeout: Duration,
    pub(crate) secrets: Vec<Secret>,
}

impl Config {
    /// The project of resources that name none.
    pub fn project(&self) -> Option<&str> {
        self.project.as_deref()
    }

    /// The region of regional resources that name none.
    pub fn region(&self) -> Option<&str> {
        self.region.as_deref()
    }

    /// The token, or the credentials and each key in them, for the caller to keep out of its logs.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        self.secrets.iter().map(Secret::expose)
    }
}

/// Looks up environment variables. An empty one is unset.
pub(crate) struct Environment<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Environment<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        (self.0)(name).filter(|value| !value.is_empty())
    }

    fn setting(&self, configured: &Option<String>, variables: &[&str]) -> Option<String> {
        let configured = configured.clone().filter(|value| !value.is_empty());
        configured.or_else(|| variables.iter().find_map(|name| self.get(name)))
    }
}

impl Settings {
    /// Completes the settings from `variable`, which looks up the environment.
    /// This may read a credentials file, but never uses the network.
    pub fn resolve(&self, variable: impl Fn(&str) -> Option<String>) -> Result<Config, Error> {
        let env = Environment(&variable);
        let source = Source::find(self, &env)?;
        let project = env.setting(
            &self.project,
            &["GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT"],
        );
        let region =
            env.setting(&self.region, &["GOOGLE_REGION", "GCLOUD_REGION", "CLOUDSDK_COMPUTE_REGION"]);
        // The official provider takes a region's link too.
        let region = region.and_then(|region| region.rsplit('/').next().map(str::to_owned));
        let billing_project = env.setting(&self.billing_project, &["GOOGLE_BILLING_PROJECT"]);
        let endpoint = env.setting(&self.compute_custom_endpoint, &["GOOGLE_COMPUTE_CUSTOM_ENDPOINT"]);
        Ok(Config {
            project: project.map(|project| name("project", &project)).transpose()?,
            region: region.map(|region| name("region", &region)).transpose()?,
            billing_project: billing_project.map(|project| name("billing_project", &project)).transpose()?,
            user_project_override: self.user_project_override(&env)?,
            endpoint: base_url("compute_custom_endpoint", endpoint.as_deref().unwrap_or(COMPUTE_ENDPOINT))?,
            impersonation: self.impersonation(&env)?,
            scopes: if self.scopes.is_empty() {
                DEFAULT_SCOPES.map(String::from).into()
            } else {
                self.scopes.clone()
            },
            request_timeout: self.request_timeout()?,
            secrets: source.secrets(),
            source,
        })
    }

    fn user_project_override(&self, env: &Environment) -> Result<bool, Error> {
        if let Some(configured) = self.user_project_override {
            return Ok(configured);
        }
        match env.get("USER_PROJECT_OVERRIDE").map(|text| text.to_ascii_lowercase()).as_deref() {
            Some("true" | "t" | "1") => Ok(true),
            Some("false" | "f" | "0") | None => Ok(false),
            Some(other) => {
                Err(wrong("USER_PROJECT_OVERRIDE", format!("expected true or false, found {other:?}")))
            }
        }
    }

    fn request_timeout(&self) -> Result<Duration, Error> {
        let Some(text) = self.request_timeout.as_deref().filter(|text| !text.is_empty()) else {
            return Ok(REQUEST_TIMEOUT);
        };
        match humantime::parse_duration(text) {
            Ok(Duration::ZERO) => Ok(REQUEST_TIMEOUT),
            Ok(timeout) => Ok(timeout.min(LONGEST_REQUEST_TIMEOUT)),
            Err(_) => Err(wrong(
                "request_timeout",
                format!("expected a duration like 30s or 1m30s, found {text:?}"),
            )),
        }
    }

    fn impersonation(&self, env: &Environment) -> Result<Option<Impersonation>, Error> {
        let Some(account) =
            env.setting(&self.impersonate_service_account, &["GOOGLE_IMPERSONATE_SERVICE_ACCOUNT"])
        else {
            return Ok(None);
        };
        let endpoint =
            env.setting(&self.iam_credentials_custom_endpoint, &["GOOGLE_IAM_CREDENTIALS_CUSTOM_ENDPOINT"]);
        let bare = |setting, account: &str| {
            name(setting, account.strip_prefix(Impersonation::ACCOUNTS).unwrap_or(account))
        };
        let delegates = self.impersonate_service_account_delegates.iter();
        Ok(Some(Impersonation {
            endpoint: base_url(
                "iam_credentials_custom_endpoint",
                endpoint.as_deref().unwrap_or(IAM_CREDENTIALS_ENDPOINT),
            )?,
            account: bare("impersonate_service_account", &account)?,
            delegates: delegates
                .map(|delegate| bare("impersonate_service_account_delegates", delegate))
                .collect::<Result<_, _>>()?,
        }))
    }
}

pub(crate) fn wrong(setting: &str, cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Settings, cause).context(setting)
}

fn name(setting: &str, text: &str) -> Result<String, Error> {
    segment("name", text).map_err(|error| wrong(setting, error.message))
}

/// Errors do not quote the URL, which may hold a password.
fn base_url(setting: &str, text: &str) -> Result<Url, Error> {
    let mut url = Url::parse(text).map_err(|cause| wrong(setting, format!("not a URL: {cause}")))?;
    if !matches!(url.scheme(), "http" | "https")
        || url.authority().contains('@')
        || url.query().or(url.fragment()).is_some()
    {
        return Err(wrong(setting, "expected an http or https URL without a user, query or fragment"));
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}
