//! A derive-first test provider that uses every feature, against a fake API in files.
//!
//! It is careless on purpose: its logs, errors and panics quote all that it was given.

pub mod api;
pub mod bucket;
pub mod functions;
pub mod legacy;
pub mod site;
pub mod ticket;
pub mod upload;

use api::Api;
use sutler::Provider;

/// The provider, ready to serve.
pub fn provider() -> Provider<Api> {
    Provider::new("showcase", "0.1.0", Api::connect)
        .resource::<bucket::Bucket>()
        .resource::<ticket::Ticket>()
        .resource::<upload::Upload>()
        .component::<site::Site>()
        .component::<site::Mirror>()
        .lookup::<functions::GetBucket>()
        .lookup::<functions::GetSettings>()
        .pure::<functions::Slug>()
        .ephemeral::<functions::Session>()
        .method::<functions::Flush>()
        .method::<functions::Whoami>()
        .method::<site::Link>()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/features.md")]
struct FeatureExamples;

/// The handler methods that an example in `docs/features.md` leaves out. It only has to compile.
#[macro_export]
macro_rules! other_handlers {
    ($resource:ty: $($method:ident),+) => {
        $($crate::other_handlers!(@$method $resource);)+
    };
    (@create $resource:ty) => {
        $crate::other_handlers!(@fn create($resource) -> sutler::State<$resource>);
    };
    (@read $resource:ty) => {
        $crate::other_handlers!(@fn read(&str, Option<sutler::State<$resource>>) -> Option<sutler::State<$resource>>);
    };
    (@update $resource:ty) => {
        $crate::other_handlers!(@fn update(sutler::State<$resource>, $resource) -> sutler::State<$resource>);
    };
    (@delete $resource:ty) => {
        $crate::other_handlers!(@fn delete(sutler::State<$resource>) -> ());
    };
    (@fn $name:ident($($argument:ty),+) -> $output:ty) => {
        async fn $name(&self, _: &sutler::Context, $(_: $argument),+) -> sutler::Result<$output> {
            sutler::absent().await
        }
    };
}
