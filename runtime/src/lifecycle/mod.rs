//! What a provider does for either engine: configuring, and calling handlers safely.
//!
//! Values here carry no secret marks. The adapters take them off and put them back.

mod function;
mod guard;
mod resource;

use std::sync::{Arc, PoisonError, RwLock};

pub(crate) use function::FunctionHandle;
pub(crate) use guard::Outcome;
pub(crate) use resource::{Applied, Kept, ResourceHandle};
use sutler_core::check::{Spelling, check};
use sutler_core::descriptor::{FieldSort, Package, Slot};
use sutler_core::{Failure, Value, fill};
use tokio::sync::{OnceCell, watch};

use crate::Error;
use crate::api::erased::Api;
use crate::api::registry::SharedRegistry;
use crate::concealed::conceal_fields;

/// The version of what the runtime itself stores beside a resource's state.
const STATE_FORMAT: i64 = 1;

/// One instance of a provider.
pub(crate) struct Service {
    pub registry: SharedRegistry,
    session: RwLock<Arc<Session>>,
}

/// One configuration, with the client made from it.
struct Session {
    config: Value,
    api: OnceCell<Api>,
    cancel: watch::Sender<bool>,
}

impl Session {
    fn new(config: Value) -> Arc<Self> {
        Arc::new(Self { config, api: OnceCell::new(), cancel: watch::Sender::new(false) })
    }
}

impl Service {
    pub fn new(registry: SharedRegistry) -> Self {
        Self { registry, session: RwLock::new(Session::new(Value::empty_map())) }
    }

    pub fn package(&self) -> &Package {
        &self.registry.package
    }

    fn session(&self) -> Arc<Session> {
        self.session.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Takes the settings, with what the environment adds to them. The client is made later.
    pub fn configure(&self, mut config: Value, spelling: Spelling) -> Vec<Failure> {
        let slot = self.package().config.into();
        declare(slot, &mut config);
        let failures = check(slot, &config, spelling);
        *self.session.write().unwrap_or_else(PoisonError::into_inner) = Session::new(config);
        failures
    }

    pub fn config(&self) -> Value {
        self.session().config.clone()
    }

    /// False in a plan where a setting depends on a resource that does not exist yet.
    pub fn is_configured(&self) -> bool {
        self.session().config.is_known()
    }

    /// Interrupts the running handlers.
    pub fn cancel(&self) {
        self.session().cancel.send_replace(true);
    }
}

/// Completes what a user wrote with its defaults, and conceals its secrets.
pub(crate) fn declare(slot: Slot, value: &mut Value) {
    fill::defaults(slot, value, &|name| std::env::var(name).ok());
    conceal_fields(slot, value);
}

/// Takes what the environment could supply as unknown, for a check that may run without it.
pub(crate) fn assume_environment(slot: Slot, value: &mut Value) {
    fill::each_of(FieldSort::Environment, slot, value, &mut |_, value| {
        if value.is_null() {
            *value = Value::Unknown;
        }
    });
}

/// The error for a type that the provider lacks, among the `known` ones of its sort.
pub(crate) fn unknown_type<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Error {
    let hint = sutler_vocabulary::did_you_mean(name, known.map(String::as_str));
    Error::new(format!("unknown {sort} type `{name}`{hint}"))
}

/// Starts the runtime's own part of a resource's stored state.
pub(crate) fn new_meta(ownership: &sutler_core::ownership::Ownership) -> Value {
    let mut meta: Value = [("format", STATE_FORMAT.into())].into_iter().collect();
    ownership.store(&mut meta);
    meta
}

/// Seven hexadecimal digits from these random bytes, for a generated name.
pub(crate) fn name_suffix(random: &[u8]) -> String {
    hex::encode(random).chars().take(7).collect()
}

pub(crate) fn random_bytes() -> [u8; 4] {
    ring::rand::generate(&ring::rand::SystemRandom::new()).expect("the system has a random source").expose()
}
