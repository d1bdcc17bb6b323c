//! The line to an adapter, with what has been heard on it.

use std::sync::Arc;

use prost::Message;
use sutler_core::Value;
use sutler_core::descriptor::Slot;

use super::leaks::Secrets;
use super::outcome::{Step, Stop};
use super::{Engine, Failed, Kit};
use crate::grpc::{Adapter, Reply, Status, decode, encode};
use crate::pulumi::Pulumi;
use crate::terraform::Terraform;

#[derive(Clone)]
pub(super) struct Session {
    pub kit: Kit,
    /// The name of the resource or function that it serves.
    pub name: String,
    pub secrets: Secrets,
    pub warnings: Vec<String>,
    adapter: Arc<dyn Adapter>,
}

impl Session {
    pub fn new(kit: Kit, name: &str) -> Self {
        let adapter: Arc<dyn Adapter> = match kit.engine() {
            Engine::Terraform => Arc::new(Terraform::new(kit.registry.clone())),
            Engine::Pulumi => Arc::new(Pulumi::new(kit.registry.clone(), None)),
        };
        let (slot, settings) = (kit.package().config.into(), kit.settings.clone());
        let mut session =
            Self { kit, name: name.to_owned(), secrets: Secrets::default(), warnings: Vec::new(), adapter };
        session.watch(slot, &settings);
        session
    }

    /// Notes the secrets in what a user wrote. Terraform does not pass a user's own marks on.
    pub fn watch(&mut self, slot: Slot, given: &Value) {
        match self.kit.engine() {
            Engine::Terraform => self.secrets.note_given(slot, given.clone().unmarked()),
            Engine::Pulumi => self.secrets.note_given(slot, given.clone()),
        }
    }

    pub async fn call<Response: Message + Default>(
        &self,
        method: String,
        request: &impl Message,
    ) -> Result<Response, Status> {
        match self.adapter.clone().call(&method, encode(request)).await? {
            Reply::One(message) => decode(message),
            Reply::Many(_) => unreachable!("the kit calls no method that streams"),
        }
    }

    /// Ends an operation, giving its warnings. An error or warning that shows a secret is a leak.
    pub fn finish<T>(&mut self, result: Step<T>) -> (Step<T>, Vec<String>) {
        let warnings = std::mem::take(&mut self.warnings);
        let errors = if let Err(Stop::Refused(errors)) = &result { &errors[..] } else { &[] };
        let leak = errors.iter().chain(&warnings).try_for_each(|text| self.secrets.absent("a message", text));
        (leak.and(result), warnings)
    }

    /// As [`Self::finish`], but panics at a broken rule, which no test means to provoke.
    pub fn conclude<T>(&mut self, result: Step<T>) -> Result<(T, Vec<String>), Failed> {
        match self.finish(result) {
            (Ok(value), warnings) => Ok((value, warnings)),
            (Err(Stop::Refused(errors)), warnings) => Err(Failed { errors, warnings }),
            (Err(Stop::Inconsistent(fault) | Stop::Leaked(fault)), _) => {
                panic!("under {}, `{}`: {fault}", self.kit.engine(), self.name)
            }
        }
    }
}
