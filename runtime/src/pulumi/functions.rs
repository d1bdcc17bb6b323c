//! Functions and methods.

use std::collections::BTreeSet;

use sutler_core::descriptor::{FunctionKind, Receiver};
use sutler_core::{Failure, Value, secrets};
use sutler_vocabulary::layout::RECEIVER;

use super::messages::*;
use super::{Pulumi, received_arguments, spelling, state, status, wire};
use crate::lifecycle::{FunctionHandle, unknown_type};
use crate::{Error, Result, Target};

/// A result, or what was wrong with the arguments.
type Answer = std::result::Result<Value, Vec<Failure>>;

/// Replies are always structs, so a result that is no object goes under one key.
fn as_struct(function: FunctionHandle, key: &str, result: Value) -> Value {
    if function.ty.outputs.as_object().is_some() { result } else { [(key, result)].into_iter().collect() }
}

fn unknown_result(function: FunctionHandle, key: &str) -> Value {
    match function.ty.outputs.as_object() {
        Some(object) => object.fields.iter().map(|field| (&field.name, Value::Unknown)).collect(),
        None => as_struct(function, key, Value::Unknown),
    }
}

impl Pulumi {
    fn function(&self, token: &str) -> Result<FunctionHandle<'_>> {
        let package = self.service.package();
        let tokens = self
            .functions
            .get_or_init(|| package.functions.iter().map(|ty| ty.token(&package.name)).zip(0..).collect());
        tokens
            .get(token)
            .map(|position| self.service.function(*position))
            .ok_or_else(|| unknown_type("function", token, tokens.keys()))
    }

    /// Calls a function on known arguments. The whole result is secret if it is short-lived or
    /// comes from a secret.
    async fn answer(
        &self,
        function: FunctionHandle<'_>,
        args: Value,
        target: Target,
        is_secret: bool,
        key: &str,
    ) -> Result<Answer> {
        let mut result = match self.engine.report("", function.call(args, target)).await {
            Ok(lease) => lease.value,
            Err(Error(failures)) if failures.iter().all(|failure| failure.path.root().is_some()) => {
                return Ok(Err(failures));
            }
            Err(error) => return Err(error),
        };
        secrets::mark_fields(function.ty.outputs.into(), &mut result);
        let finder = self.finder(&[&result]);
        state::mark(function.ty.outputs.into(), &mut result, &Value::Null, &finder);
        let mut result = as_struct(function, key, result);
        if let (Value::Map(entries), true) =
            (&mut result, is_secret || function.ty.kind == FunctionKind::Ephemeral)
        {
            entries.values_mut().for_each(|entry| *entry = entry.take().secret());
        }
        Ok(Ok(result))
    }

    pub(super) async fn invoke(&self, request: InvokeRequest) -> Result<InvokeResponse> {
        let function = self.function(&request.tok)?;
        let marked = received_arguments(&request.args)?;
        let (is_secret, mut args) = (marked.has_secret(), marked.unmarked());
        let answer = match function.prepare(&mut args, spelling) {
            failures if !failures.is_empty() => Err(failures),
            _ if !args.is_known() => Ok(Value::empty_map()),
            _ => self.answer(function, args, Target::default(), is_secret, "result").await?,
        };
        Ok(match answer {
            Ok(result) => InvokeResponse { r#return: wire::encode(&result), failures: Vec::new() },
            Err(failures) => InvokeResponse { r#return: None, failures: status::check_failures(failures) },
        })
    }

    pub(super) async fn call_method(&self, request: CallRequest) -> Result<CallResponse> {
        let function = self.function(&request.tok)?;
        let mut marked = received_arguments(&request.args)?;
        let mut urns: BTreeSet<String> =
            request.arg_dependencies.values().flat_map(|given| given.urns.iter().cloned()).collect();
        urns.extend(marked.dependencies());
        let this = marked.remove(RECEIVER).unmarked();
        let (is_secret, mut args) = (marked.has_secret(), marked.unmarked());
        let may_run = !request.dry_run || function.ty.inputs.get().addition("pure").is_true();
        let answer = match function.prepare(&mut args, spelling) {
            failures if !failures.is_empty() => Err(failures),
            _ if !may_run || !args.is_known() || !this.is_known() => Ok(unknown_result(function, "res")),
            _ => {
                let (target, has_secret) = self.target(function, &this, &request.monitor_endpoint).await?;
                if target.state.is_known() {
                    self.answer(function, args, target, is_secret || has_secret, "res").await?
                } else {
                    Ok(unknown_result(function, "res"))
                }
            }
        };
        Ok(match answer {
            Ok(result) => {
                let urns = Urns { urns: urns.into_iter().collect() };
                let return_dependencies =
                    result.entries().map(|(key, _)| (key.clone(), urns.clone())).collect();
                CallResponse { r#return: wire::encode(&result), return_dependencies, failures: Vec::new() }
            }
            Err(failures) => {
                CallResponse { failures: status::check_failures(failures), ..CallResponse::default() }
            }
        })
    }

    /// What a method is called on, and whether that holds a secret. The engine is asked for its state
    /// only if the id does not suffice.
    async fn target(
        &self,
        function: FunctionHandle<'_>,
        this: &Value,
        monitor: &str,
    ) -> Result<(Target, bool)> {
        let id = this.get("id").as_str().or(this.as_str()).unwrap_or_default();
        if !matches!(function.ty.kind, FunctionKind::Method(Receiver::Component(_)))
            && !secrets::is_masked(id)
        {
            return Ok((Target { id: id.to_owned(), state: Value::Null }, false));
        }
        let args = wire::encode(&[("urn", this.get("urn").clone())].into_iter().collect());
        let request = MonitorInvokeRequest {
            tok: "pulumi:pulumi:getResource".to_owned(),
            args,
            accept_resources: true,
        };
        let reply: InvokeResponse =
            self.monitor.client(monitor).await?.call("/pulumirpc.ResourceMonitor/Invoke", &request).await?;
        let mut marked = wire::decode(&reply.r#return)?.remove("state");
        marked.remove(state::META);
        crate::concealed::conceal_marked(&marked);
        let (has_secret, state) = (marked.has_secret(), marked.unmarked());
        Ok((Target { id: secrets::unmask_id(id, &state), state }, has_secret))
    }
}
