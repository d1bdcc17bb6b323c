//! Data sources, provider functions, ephemeral resources and actions.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures_util::StreamExt;
use sutler_core::check::check;
use sutler_core::{Value, secrets};
use sutler_cty::{Codec, Document, Part};
use tokio::sync::mpsc;
use tracing::Level;

use super::catalog::Sort;
use super::diagnostics::Report;
use super::messages::*;
use super::{Terraform, log, spelling, state};
use crate::concealed::scrub;
use crate::grpc::{Reply, encode};
use crate::lifecycle::{assume_environment, declare};
use crate::{Error, Lease, Result, Target, logging};

fn timestamp(from_now: Duration) -> Option<Timestamp> {
    let at = SystemTime::now().checked_add(from_now)?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    Some(Timestamp { seconds: at.as_secs() as i64, nanos: at.subsec_nanos() as i32 })
}

fn lease_handle(request: &LeaseRequest) -> Option<String> {
    request
        .private
        .as_deref()
        .filter(|handle| !handle.is_empty())
        .map(|handle| String::from_utf8_lossy(handle).into_owned())
}

impl Terraform {
    pub(super) fn validate_function(&self, sort: Sort, request: ConfigRequest) -> Diagnostics {
        let mut report = Report::default();
        report.attempt(|report| {
            let (function, form) = report.focus(self.function(sort, &request.type_name))?;
            let (slot, mut args) = (
                function.ty.inputs.into(),
                state::arguments(&mut Codec::default(), form, &request.config)?.inputs,
            );
            declare(slot, &mut args);
            assume_environment(slot, &mut args);
            Error::unless_empty(check(slot, &args, spelling))
        });
        Diagnostics { diagnostics: report.finish() }
    }

    /// Calls a function that is written as a block, and encodes that block with its result.
    async fn evaluate<'a>(
        &'a self,
        sort: Sort,
        request: &ConfigRequest,
        report: &mut Report<'a>,
    ) -> Result<Lease<Option<DynamicValue>>> {
        let (function, form) = report.focus(self.function(sort, &request.type_name))?;
        let mut codec = Codec::default();
        let config = state::arguments(&mut codec, form, &request.config)?;
        let mut args = config.inputs.clone();
        Error::unless_empty(function.prepare(&mut args, spelling))?;
        let target = Target { id: config.id.as_str().unwrap_or_default().to_owned(), state: Value::Null };
        if secrets::is_masked(&target.id) {
            return Err(Error::at(
                "id",
                "this id leaves out a secret; write it with the secret in its place",
            ));
        }
        let Lease { value, handle, renew_in } =
            function.call(args, target).await.warn_into(&mut report.warnings)?;
        let value = state::dynamic(codec.encode(form, Some(&Document { outputs: value, ..config })));
        Ok(Lease { value, handle, renew_in })
    }

    pub(super) async fn read_data(&self, request: ConfigRequest) -> DataResponse {
        let mut report = Report::default();
        let result = self.evaluate(Sort::DataSource, &request, &mut report).await;
        DataResponse {
            state: report.note(result).and_then(|lease| lease.value),
            diagnostics: report.finish(),
        }
    }

    pub(super) async fn open(&self, request: ConfigRequest) -> OpenResponse {
        let mut report = Report::default();
        let result = self.evaluate(Sort::Ephemeral, &request, &mut report).await;
        let Lease { value, handle, renew_in } = report.note(result).unwrap_or(Lease::new(None));
        OpenResponse {
            result: value,
            private: handle.map(Bytes::from),
            renew_at: renew_in.and_then(timestamp),
            diagnostics: report.finish(),
        }
    }

    pub(super) async fn renew(&self, request: LeaseRequest) -> RenewResponse {
        let mut report = Report::default();
        let mut renew_in = None;
        if let (Some((function, _)), Some(handle)) =
            (report.note(self.function(Sort::Ephemeral, &request.type_name)), lease_handle(&request))
        {
            let renewed = function.renew(handle).await.warn_into(&mut report.warnings);
            renew_in = report.note(renewed).flatten();
        }
        RenewResponse {
            renew_at: renew_in.and_then(timestamp),
            private: request.private,
            diagnostics: report.finish(),
        }
    }

    pub(super) async fn close(&self, request: LeaseRequest) -> Diagnostics {
        let mut report = Report::default();
        if let (Some((function, _)), Some(handle)) =
            (report.note(self.function(Sort::Ephemeral, &request.type_name)), lease_handle(&request))
        {
            let closed = function.close(handle).await.warn_into(&mut report.warnings);
            report.note(closed);
        }
        Diagnostics { diagnostics: report.finish() }
    }

    /// Streams what the handler logs at `info` as progress, and then its completion.
    pub(super) fn invoke_action(self: Arc<Self>, request: ActionRequest) -> Reply {
        let (events, mut stream) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let request = ConfigRequest { type_name: request.action_type, config: request.config };
            let mut report = Report::default();
            let progress = |line: logging::Line| {
                if line.level <= Level::INFO {
                    let _ = events.send(ActionEvent {
                        progress: Some(Progress { message: line.text.clone() }),
                        completed: None,
                    });
                }
                log::write(line);
                async {}
            };
            let result = logging::capture(self.evaluate(Sort::Action, &request, &mut report), progress).await;
            report.note(result);
            let _ = events.send(ActionEvent {
                progress: None,
                completed: Some(Diagnostics { diagnostics: report.finish() }),
            });
        });
        let events = futures_util::stream::poll_fn(move |cx| stream.poll_recv(cx));
        Reply::Many(events.map(|event| encode(&event)).boxed())
    }

    pub(super) async fn call_function(&self, request: CallRequest) -> CallResponse {
        let error = match self.try_call_function(&request).await {
            Ok(result) => return CallResponse { result, error: None },
            Err(error) => error,
        };
        let form = self.function(Sort::Function, &request.name).ok().map(|(_, form)| form);
        let blamed = error.0.first().and_then(|failure| failure.path.root());
        let position = form.and_then(|form| {
            form.attributes.iter().position(|attribute| Some(attribute.key.as_str()) == blamed)
        });
        let describe = |failure: &sutler_core::Failure| match form {
            Some(form) => {
                sutler_core::Failure { path: form.describe(&failure.path), reason: failure.reason.clone() }
            }
            None => failure.clone(),
        };
        let text = scrub(&Error(error.0.iter().map(describe).collect()).to_string());
        let function_argument =
            position.filter(|position| *position < request.arguments.len()).map(|position| position as i64);
        CallResponse { result: None, error: Some(FunctionError { text, function_argument }) }
    }

    async fn try_call_function(&self, request: &CallRequest) -> Result<Option<DynamicValue>> {
        let (function, form) = self.function(Sort::Function, &request.name)?;
        let (mut codec, mut args) = (Codec::default(), Value::empty_map());
        for (parameter, argument) in
            form.attributes.iter().filter(|attribute| attribute.part == Part::Input).zip(&request.arguments)
        {
            let value = codec.decode_value(&parameter.shape, &state::msgpack(&Some(argument.clone()))?);
            args.set(&parameter.key, value.map_err(|failure| failure.within(parameter.key.as_str()))?);
        }
        Error::unless_empty(function.prepare(&mut args, spelling))?;
        let result = if args.is_known() {
            function.call(args, Target::default()).await.result?.value
        } else {
            Value::Unknown
        };
        Ok(form
            .attributes
            .last()
            .and_then(|attribute| state::dynamic(codec.encode_value(&attribute.shape, &result))))
    }
}
