//! A resource with every optional handler. It is written in two steps, so it can fail halfway.

use std::collections::BTreeMap;

use sutler::tracing::{info, warn};
use sutler::{Context, Diff, Error, Failure, Handler, Object, Resource, Result, State, Stored};

use crate::api::{Api, Login, obey};
use crate::legacy;

pub(crate) const KIND: &str = "buckets";

/// A store of objects.
#[derive(Clone, Debug, Resource)]
#[resource(outputs = BucketOutputs, query = BucketQuery, state_version = 1)]
#[resource(aliases("showcase:index:Bin"), moved_from("showcase_bin"))]
pub struct Bucket {
    /// Its name, which is also its id.
    #[resource(auto_name, replace)]
    pub name: String,
    /// Its size in gigabytes. It grows in place, and is replaced to shrink.
    #[resource(default = 1)]
    pub size: u32,
    /// Labels, which the second step of a write sets.
    pub labels: Option<BTreeMap<String, String>>,
    /// A set whose entries have a default. The API sorts it.
    #[resource(list = "set")]
    pub rules: Option<Vec<Rule>>,
    /// A keyed list whose entries the API completes.
    #[resource(key(path))]
    pub mounts: Option<Vec<Mount>>,
    /// A secret within an object.
    pub owner: Option<Login>,
    /// Secrets within a list.
    pub readers: Option<Vec<Login>>,
    /// A secret that has a default.
    #[resource(secret, default = "default-s3cr3t")]
    pub pin: String,
    /// A secret that the API never shows again.
    #[resource(write_only)]
    pub seed: Option<String>,
}

/// When objects expire.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Object)]
pub struct Rule {
    /// Which objects.
    pub prefix: String,
    /// After how long.
    #[resource(default = 30)]
    pub days: u32,
}

/// Where a bucket appears.
#[derive(Clone, Debug, Object)]
pub struct Mount {
    /// The folder.
    pub path: String,
    /// The device, which the API picks.
    #[resource(computed)]
    pub device: Option<String>,
}

/// What the API adds to a bucket.
#[derive(Clone, Debug, Object)]
pub struct BucketOutputs {
    /// Its address, which quotes its name.
    #[resource(stable)]
    pub url: String,
    /// How often it has been written.
    pub revision: u32,
    /// A secret that the API shows only when it creates the bucket.
    #[resource(secret, stable)]
    pub access_key: Option<String>,
}

/// Which buckets to list.
#[derive(Debug, Object)]
pub struct BucketQuery {
    /// What their names start with.
    pub prefix: Option<String>,
}

/// A bucket as the API keeps it.
#[derive(Clone, Debug, Object)]
pub(crate) struct Held {
    pub bucket: Bucket,
    pub revision: u32,
}

impl Api {
    fn bucket_state(&self, Held { bucket, revision }: Held) -> State<Bucket> {
        let url = format!("fake://{}/{}", self.settings.region, bucket.name);
        let outputs = BucketOutputs { url, revision, access_key: None };
        State::new(bucket.name.clone(), Bucket { seed: None, ..bucket }, outputs)
    }

    pub(crate) fn find_bucket(&self, name: &str) -> Result<Option<State<Bucket>>> {
        Ok(self.get(KIND, name)?.map(|held| self.bucket_state(held)))
    }

    pub(crate) fn put_bucket(&self, mut bucket: Bucket, revision: u32) -> Result<State<Bucket>> {
        bucket.rules.iter_mut().for_each(|rules| rules.sort());
        for mount in bucket.mounts.iter_mut().flatten() {
            mount.device.get_or_insert_with(|| format!("dev{}", mount.path));
        }
        let held = Held { bucket, revision };
        self.put(KIND, &held.bucket.name, held.clone())?;
        Ok(self.bucket_state(held))
    }
}

impl Handler<Bucket> for Api {
    async fn create(&self, cx: &Context, bucket: Bucket) -> Result<State<Bucket>> {
        self.step("create", &bucket).await?;
        self.ensure_free(KIND, &bucket.name)?;
        let with_key = |mut state: State<Bucket>| {
            state.outputs.access_key = Some("issued-s3cr3t".to_owned());
            state
        };
        cx.checkpoint(with_key(self.put_bucket(Bucket { labels: None, ..bucket.clone() }, 1)?));
        info!("labelling {}", bucket.name);
        self.step("label", &bucket).await?;
        self.put_bucket(bucket, 1).map(with_key)
    }

    async fn read(
        &self,
        _: &Context,
        id: &str,
        prior: Option<State<Bucket>>,
    ) -> Result<Option<State<Bucket>>> {
        self.step("read", &(id, prior)).await?;
        self.find_bucket(id)
    }

    async fn update(&self, cx: &Context, prior: State<Bucket>, bucket: Bucket) -> Result<State<Bucket>> {
        self.step("update", &(&prior, &bucket)).await?;
        let revision = prior.outputs.revision + 1;
        cx.checkpoint(self.put_bucket(Bucket { labels: prior.inputs.labels, ..bucket.clone() }, revision)?);
        self.step("label", &bucket).await?;
        self.put_bucket(bucket, revision)
    }

    async fn delete(&self, _: &Context, state: State<Bucket>) -> Result<()> {
        self.step("delete", &state).await?;
        warn!("discarding the objects in {}", state.id);
        self.remove(KIND, &state.id)
    }

    fn validate(bucket: &Bucket) -> Vec<Failure> {
        let mut failures = obey("validate", bucket).err().map_or(Vec::new(), |error| error.failures().into());
        if bucket.size == 13 {
            failures.push(Failure::new("size", "13 is unlucky"));
        }
        failures
    }

    fn diff(prior: &State<Bucket>, bucket: &Bucket, diff: &mut Diff) {
        if bucket.size < prior.inputs.size {
            diff.replace("size");
        }
    }

    async fn plan(&self, cx: &Context, prior: Option<State<Bucket>>, bucket: Bucket) -> Result<()> {
        self.step("plan", &(prior, &bucket)).await?;
        match self.get::<u32>("limits", "quota")? {
            Some(quota) if bucket.size > quota => {
                return Err(Error::at("size", format!("the quota is {quota}")));
            }
            Some(quota) if bucket.size == quota => cx.warn_at("size", "this uses up the quota"),
            _ => {}
        }
        Ok(())
    }

    async fn list(&self, _: &Context, query: BucketQuery) -> Result<Vec<State<Bucket>>> {
        self.step("list", &query).await?;
        let prefix = query.prefix.unwrap_or_default();
        let names = self.names(KIND)?.into_iter().filter(|name| name.starts_with(&prefix));
        names.filter_map(|name| self.find_bucket(&name).transpose()).collect()
    }

    fn upgrade(stored: &Stored) -> Result<Option<State<Bucket>>> {
        let (inputs, outputs): (legacy::Bucket, legacy::Outputs) = (stored.decode()?, stored.decode()?);
        let outputs = BucketOutputs { url: outputs.address, revision: 1, access_key: None };
        Ok(Some(State::new(stored.id, inputs.modernised(), outputs)))
    }
}
