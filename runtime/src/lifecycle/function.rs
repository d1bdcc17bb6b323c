//! Calling functions and methods.

use std::time::Duration;

use sutler_core::check::{Spelling, check};
use sutler_core::descriptor::FunctionType;
use sutler_core::ownership::Ownership;
use sutler_core::{Failure, Value, secrets};

use super::guard::Terms;
use super::{Outcome, Service, declare};
use crate::api::erased::FunctionCalls;
use crate::concealed::{conceal, conceal_fields};
use crate::{Lease, Target, panics};

/// One function or method of a provider.
#[derive(Clone, Copy)]
pub(crate) struct FunctionHandle<'a> {
    service: &'a Service,
    calls: &'a FunctionCalls,
    pub ty: &'a FunctionType,
}

impl Service {
    /// The function at this position in the package.
    pub fn function(&self, position: usize) -> FunctionHandle<'_> {
        FunctionHandle {
            service: self,
            calls: &self.registry.functions[position],
            ty: &self.package().functions[position],
        }
    }
}

impl FunctionHandle<'_> {
    fn terms(self) -> Terms {
        Terms { timeout: self.ty.timeout(), ownership: Ownership::nothing(self.ty.inputs), creates: false }
    }

    /// Completes the arguments with their defaults, and checks them.
    pub fn prepare(self, args: &mut Value, spelling: Spelling) -> Vec<Failure> {
        declare(self.ty.inputs.into(), args);
        check(self.ty.inputs.into(), args, spelling)
    }

    /// Calls it with prepared arguments. Only a method looks at `target`, and only an ephemeral
    /// function's lease says more than its value.
    pub async fn call(self, args: Value, target: Target) -> Outcome<Lease<Value>> {
        let (service, terms) = (self.service, self.terms());
        let plain = |value| Ok(Lease::new(value));
        let outcome = match *self.calls {
            FunctionCalls::Pure(evaluate) => {
                panics::contain(|| evaluate(args)).flatten().and_then(plain).into()
            }
            FunctionCalls::Lookup(lookup) => {
                service.run(terms, move |api, cx| lookup(api, cx, args)).await.and_then(plain)
            }
            FunctionCalls::Method(call) => {
                service.run(terms, move |api, cx| call(api, cx, target, args)).await.and_then(plain)
            }
            FunctionCalls::Ephemeral { open, .. } => {
                service.run(terms, move |api, cx| open(api, cx, args)).await
            }
        };
        if let Ok(lease) = &outcome.result {
            conceal_fields(self.ty.outputs.into(), &lease.value);
            if matches!(self.calls, FunctionCalls::Ephemeral { .. }) {
                secrets::marked_texts(&lease.value.clone().secret()).iter().for_each(|text| conceal(text));
            }
        }
        outcome
    }

    pub async fn renew(self, handle: String) -> Outcome<Option<Duration>> {
        let FunctionCalls::Ephemeral { renew, .. } = *self.calls else { return Ok(None).into() };
        self.service.run(self.terms(), move |api, cx| renew(api, cx, handle)).await
    }

    pub async fn close(self, handle: String) -> Outcome<()> {
        let FunctionCalls::Ephemeral { close, .. } = *self.calls else { return Ok(()).into() };
        self.service.run(self.terms(), move |api, cx| close(api, cx, handle)).await
    }
}
