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
        .lookup::<functions::GetBucket>()
        .lookup::<functions::GetSettings>()
        .pure::<functions::Slug>()
        .ephemeral::<functions::Session>()
        .method::<functions::Flush>()
        .method::<functions::Whoami>()
        .method::<site::Link>()
}
