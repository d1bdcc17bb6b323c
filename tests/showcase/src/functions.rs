//! One function of each sort.

use std::time::Duration;

use sutler::tracing::info;
use sutler::{Context, Ephemeral, Error, Function, Lease, Lookup, Method, Object, Pure, Result, Target};

use crate::api::{Api, Settings, obey};
use crate::bucket::Bucket;

/// Finds a bucket.
#[derive(Debug, Function)]
#[resource(outputs = FoundBucket)]
pub struct GetBucket {
    /// Its name.
    pub name: String,
    /// A secret argument.
    #[resource(secret)]
    pub pin: Option<String>,
}

/// A bucket that was found.
#[derive(Debug, Object)]
pub struct FoundBucket {
    /// Its size in gigabytes.
    pub size: u32,
    /// Its address.
    pub url: String,
}

impl Lookup<GetBucket> for Api {
    async fn lookup(&self, _: &Context, args: GetBucket) -> Result<FoundBucket> {
        self.step("lookup", &args).await?;
        let missing = || Error::at("name", format!("there is no bucket {}", args.name));
        let found = self.find_bucket(&args.name)?.ok_or_else(missing)?;
        Ok(FoundBucket { size: found.inputs.size, url: found.outputs.url })
    }
}

/// Shows the settings as the handler got them.
#[derive(Debug, Function)]
#[resource(outputs = Settings)]
pub struct GetSettings;

impl Lookup<GetSettings> for Api {
    async fn lookup(&self, _: &Context, _: GetSettings) -> Result<Settings> {
        Ok(self.settings.clone())
    }
}

/// Turns a title into a name.
#[derive(Debug, Function)]
#[resource(pure, outputs = String)]
pub struct Slug {
    /// The title.
    pub title: String,
    /// What goes between its words.
    #[resource(default = "-")]
    pub separator: String,
}

impl Pure<Slug> for Api {
    fn evaluate(args: Slug) -> Result<String> {
        obey("slug", &args)?;
        let words: Vec<&str> = args.title.split_whitespace().collect();
        if words.is_empty() {
            return Err(Error::at("title", "it has no words"));
        }
        Ok(words.join(&args.separator).to_lowercase())
    }
}

/// Logs in for a short while.
#[derive(Debug, Function)]
#[resource(ephemeral, outputs = SessionKey)]
pub struct Session {
    /// Who logs in.
    pub user: String,
}

/// What a session gives.
#[derive(Debug, Object)]
pub struct SessionKey {
    /// The key.
    pub key: String,
}

impl Ephemeral<Session> for Api {
    async fn open(&self, _: &Context, args: Session) -> Result<Lease<SessionKey>> {
        self.step("open", &args).await?;
        let value = SessionKey { key: format!("session-s3cr3t-{}", args.user) };
        self.put("sessions", &args.user, 0)?;
        Ok(Lease { value, handle: Some(args.user), renew_in: Some(Duration::from_millis(1)) })
    }

    async fn renew(&self, _: &Context, user: &str) -> Result<Option<Duration>> {
        self.step("renew", &user).await?;
        Ok(Some(Duration::from_secs(3600)))
    }

    async fn close(&self, _: &Context, user: &str) -> Result<()> {
        self.step("close", &user).await?;
        self.remove("sessions", user)
    }
}

/// Empties a bucket's cache.
#[derive(Debug, Function)]
#[resource(method_of = Bucket, outputs = Flushed)]
pub struct Flush {
    /// Which part of it.
    #[resource(default = "/")]
    pub prefix: String,
}

/// What a flush did.
#[derive(Debug, Object)]
pub struct Flushed {
    /// The address that was flushed.
    pub address: String,
}

impl Method<Flush> for Api {
    async fn call(&self, _: &Context, target: Target, args: Flush) -> Result<Flushed> {
        info!("flushing {} of {}", args.prefix, target.id);
        self.step("flush", &(&target, &args)).await?;
        let missing = || Error::new(format!("there is no bucket {}", target.id));
        let bucket = self.find_bucket(&target.id)?.ok_or_else(missing)?;
        Ok(Flushed { address: bucket.outputs.url + &args.prefix })
    }
}

/// Says which region a provider works in.
#[derive(Debug, Function)]
#[resource(provider_method, pure, outputs = Whereabouts)]
pub struct Whoami;

/// Where a provider works.
#[derive(Debug, Object)]
pub struct Whereabouts {
    /// Its region.
    pub region: String,
}

impl Method<Whoami> for Api {
    async fn call(&self, _: &Context, _: Target, _: Whoami) -> Result<Whereabouts> {
        Ok(Whereabouts { region: self.settings.region.clone() })
    }
}
