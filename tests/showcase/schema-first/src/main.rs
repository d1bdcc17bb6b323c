//! The `showcase` provider again, on traits generated from the schema that it serves.
//!
//! Each handler passes its call on to the derive-first one, so the same tests hold for both.

use std::time::Duration;

use schema::*;
use showcase::api::Api;
use showcase::{bucket, functions, site, ticket, upload};
use sutler::{Construct, Ephemeral, Handler, Lookup, Method, Pure};
use sutler::{Context, Diff, Failure, Lease, Resource, Result, Scope, State, Stored, Target, Typed};

/// What the build script generated.
pub mod schema {
    include!(concat!(env!("OUT_DIR"), "/schema/lib.rs"));
}

struct Twin(Api);

fn main() -> std::process::ExitCode {
    provider(|config| async { Api::connect(twin(config)).await.map(Twin) }).serve()
}

/// The same value as the other provider's type.
fn twin<T: Typed>(value: impl Typed) -> T {
    T::from_value(value.into_value()).expect("both providers have one schema")
}

fn state<R: Resource>(state: State<impl Resource>) -> State<R> {
    State::new(state.id, twin(state.inputs), twin(state.outputs))
}

/// The methods that every resource has, and `update` where it is named.
macro_rules! pass_on {
    ($ours:ty => $theirs:ty) => {
        async fn create(&self, cx: &Context, inputs: $ours) -> Result<State<$ours>> {
            self.0.create(cx, twin::<$theirs>(inputs)).await.map(state)
        }

        async fn read(&self, cx: &Context, id: &str, prior: Option<State<$ours>>) -> Result<Option<State<$ours>>> {
            Ok(Handler::<$theirs>::read(&self.0, cx, id, prior.map(state)).await?.map(state))
        }

        async fn delete(&self, cx: &Context, prior: State<$ours>) -> Result<()> {
            Handler::<$theirs>::delete(&self.0, cx, state(prior)).await
        }
    };
    ($ours:ty => $theirs:ty, update) => {
        pass_on!($ours => $theirs);

        async fn update(&self, cx: &Context, prior: State<$ours>, inputs: $ours) -> Result<State<$ours>> {
            self.0.update(cx, state(prior), twin::<$theirs>(inputs)).await.map(state)
        }
    };
}

impl BucketHandler for Twin {
    pass_on!(Bucket => bucket::Bucket, update);

    fn validate(inputs: &Bucket) -> Vec<Failure> {
        Api::validate(&twin::<bucket::Bucket>(inputs.clone()))
    }

    fn diff(prior: &State<Bucket>, inputs: &Bucket, diff: &mut Diff) {
        Api::diff(&state(prior.clone()), &twin::<bucket::Bucket>(inputs.clone()), diff);
    }

    async fn plan(&self, cx: &Context, prior: Option<State<Bucket>>, inputs: Bucket) -> Result<()> {
        self.0.plan(cx, prior.map(state), twin::<bucket::Bucket>(inputs)).await
    }

    async fn list(&self, cx: &Context, query: <Bucket as Resource>::Query) -> Result<Vec<State<Bucket>>> {
        let found = Handler::<bucket::Bucket>::list(&self.0, cx, twin(query)).await?;
        Ok(found.into_iter().map(state).collect())
    }

    fn upgrade(stored: &Stored) -> Result<Option<State<Bucket>>> {
        Ok(<Api as Handler<bucket::Bucket>>::upgrade(stored)?.map(state))
    }
}

impl TicketHandler for Twin {
    pass_on!(Ticket => ticket::Ticket);
}

impl UploadHandler for Twin {
    pass_on!(Upload => upload::Upload, update);
}

impl SiteHandler for Twin {
    async fn construct(scope: &Scope, inputs: Site) -> Result<SiteOutputs> {
        Api::construct(scope, twin::<site::Site>(inputs)).await.map(twin)
    }
}

impl MirrorHandler for Twin {
    async fn construct(scope: &Scope, inputs: Mirror) -> Result<MirrorOutputs> {
        Api::construct(scope, twin::<site::Mirror>(inputs)).await.map(twin)
    }
}

impl GetBucketHandler for Twin {
    async fn lookup(&self, cx: &Context, args: GetBucket) -> Result<GetBucketResult> {
        self.0.lookup(cx, twin::<functions::GetBucket>(args)).await.map(twin)
    }
}

impl GetSettingsHandler for Twin {
    async fn lookup(&self, cx: &Context, _: GetSettings) -> Result<GetSettingsResult> {
        self.0.lookup(cx, functions::GetSettings).await.map(twin)
    }
}

impl SlugHandler for Twin {
    fn evaluate(args: Slug) -> Result<String> {
        Api::evaluate(twin::<functions::Slug>(args))
    }
}

impl SessionHandler for Twin {
    async fn open(&self, cx: &Context, args: Session) -> Result<Lease<SessionResult>> {
        let Lease { value, handle, renew_in } = self.0.open(cx, twin::<functions::Session>(args)).await?;
        Ok(Lease { value: twin(value), handle, renew_in })
    }

    async fn renew(&self, cx: &Context, handle: &str) -> Result<Option<Duration>> {
        self.0.renew(cx, handle).await
    }

    async fn close(&self, cx: &Context, handle: &str) -> Result<()> {
        self.0.close(cx, handle).await
    }
}

impl BucketFlushHandler for Twin {
    async fn call(&self, cx: &Context, target: Target, args: BucketFlush) -> Result<BucketFlushResult> {
        self.0.call(cx, target, twin::<functions::Flush>(args)).await.map(twin)
    }
}

impl SiteLinkHandler for Twin {
    async fn call(&self, cx: &Context, target: Target, args: SiteLink) -> Result<SiteLinkResult> {
        self.0.call(cx, target, twin::<site::Link>(args)).await.map(twin)
    }
}

impl ProviderWhoamiHandler for Twin {
    async fn call(&self, cx: &Context, target: Target, _: ProviderWhoami) -> Result<ProviderWhoamiResult> {
        self.0.call(cx, target, functions::Whoami).await.map(twin)
    }
}

#[test]
fn the_schema_is_the_one_that_both_providers_serve() {
    let stored = sutler::Value::from_json(include_str!("../schema.json")).unwrap();
    let stale = "run `cargo run -p showcase -- schema > tests/showcase/schema-first/schema.json`";
    assert!(showcase::provider().package().schema() == stored, "{stale}");
    let generated = provider(|config| async { Api::connect(twin(config)).await.map(Twin) });
    // Names are listed in the order of the Rust fields, which means nothing there.
    let [generated, stored] = [generated.package().schema(), stored].map(|mut schema| {
        schema.rewrite(&mut |part| {
            for key in ["required", "requiredInputs"] {
                part.edit(key, |names| names.items_mut().sort());
            }
        });
        schema
    });
    assert_eq!(generated, stored);
}
