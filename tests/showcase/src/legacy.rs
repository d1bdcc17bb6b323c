//! The release before this one, which writes the state that upgrades and moves start from.

use sutler::{Context, Handler, Object, Provider, Resource, Result, State};

use crate::api::Api;
use crate::bucket;

/// A bucket, when sizes were in megabytes.
#[derive(Clone, Debug, Resource)]
#[resource(outputs = Outputs)]
pub struct Bucket {
    /// Its name.
    pub name: String,
    /// Its size.
    pub megabytes: u32,
    /// What is now `pin`.
    #[resource(secret)]
    pub passcode: String,
}

/// A second type for the same thing, since merged into `Bucket`.
#[derive(Clone, Debug, Resource)]
#[resource(outputs = Outputs)]
pub struct Bin {
    /// Its name.
    pub name: String,
    /// Its size.
    pub megabytes: u32,
    /// What is now `pin`.
    #[resource(secret)]
    pub passcode: String,
}

/// The outputs of both.
#[derive(Clone, Debug, Object)]
pub struct Outputs {
    /// What is now `url`.
    pub address: String,
}

impl Bucket {
    pub(crate) fn modernised(self) -> bucket::Bucket {
        bucket::Bucket {
            name: self.name,
            size: self.megabytes / 1000,
            pin: self.passcode,
            labels: None,
            rules: None,
            mounts: None,
            owner: None,
            readers: None,
            seed: None,
        }
    }
}

/// That release, ready to serve.
pub fn provider() -> Provider<Api> {
    Provider::new("showcase", "0.0.9", Api::connect).resource::<Bucket>().resource::<Bin>()
}

macro_rules! handler {
    ($resource:ident) => {
        impl Handler<$resource> for Api {
            async fn create(&self, _: &Context, inputs: $resource) -> Result<State<$resource>> {
                let $resource { name, megabytes, passcode } = inputs.clone();
                let state = self.put_bucket(Bucket { name, megabytes, passcode }.modernised(), 1)?;
                Ok(State::new(state.id, inputs, Outputs { address: state.outputs.url }))
            }

            async fn read(
                &self,
                _: &Context,
                _: &str,
                prior: Option<State<$resource>>,
            ) -> Result<Option<State<$resource>>> {
                Ok(prior)
            }

            async fn delete(&self, _: &Context, state: State<$resource>) -> Result<()> {
                self.remove(bucket::KIND, &state.id)
            }
        }
    };
}

handler!(Bucket);
handler!(Bin);
