//! Handlers without their types. These few functions are all that is compiled for each member.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use sutler_core::diff::Diff;
use sutler_core::typed::{Component, Function, Resource, Typed};
use sutler_core::{Failure, Value};

use super::state::Record;
use crate::{
    Construct, Context, Ephemeral, Handler, Lease, Lookup, Method, Pure, Result, Scope, State, Stored, Target,
};

/// The author's configured client.
pub(crate) type Api = Arc<dyn Any + Send + Sync>;

pub(crate) type Pending<T> = BoxFuture<'static, Result<T>>;

fn typed<H: 'static>(api: &Api) -> &H {
    api.downcast_ref().expect("a provider has one handler type")
}

/// A call that needs the client.
pub(crate) enum Operation {
    Create(Value),
    Read(String, Option<Record>),
    Update(Record, Value),
    Delete(Record),
    Plan(Option<Record>, Value),
}

type ListCall = fn(Api, Context, Value) -> Pending<Vec<Record>>;

/// A resource's handler.
pub(crate) struct ResourceCalls {
    pub can_update: bool,
    pub can_plan: bool,
    pub list: Option<ListCall>,
    pub operate: fn(Api, Context, Operation) -> Pending<Vec<Record>>,
    pub validate: fn(Value) -> Result<Vec<Failure>, Failure>,
    /// Takes no inputs where they equal the prior ones, as in most plans, to spare converting them.
    pub diff: fn(Record, Option<Value>, &mut Diff),
    pub upgrade: fn(&Stored) -> Result<Option<Record>>,
}

impl ResourceCalls {
    pub fn of<H: Handler<R>, R: Resource>() -> Self {
        Self {
            can_update: is_written(|(api, cx, prior, inputs)| {
                <H as Handler<R>>::update(api, cx, prior, inputs)
            }),
            can_plan: is_written(|(api, cx, prior, inputs)| <H as Handler<R>>::plan(api, cx, prior, inputs)),
            list: list_if_written::<H, R, _, _>(|(api, cx, query)| <H as Handler<R>>::list(api, cx, query)),
            operate: |api, cx, operation| Box::pin(operate::<H, R>(api, cx, operation)),
            validate: |inputs| Ok(H::validate(&R::from_value(inputs)?)),
            // State left by a failed create has no typed form, and keeps the runtime's own diff.
            diff: |prior, inputs, diff| {
                if let Ok(prior) = State::from_record(prior)
                    && let Ok(inputs) = inputs.map(R::from_value).transpose()
                {
                    H::diff(&prior, inputs.as_ref().unwrap_or(&prior.inputs), diff);
                }
            },
            upgrade: |stored| Ok(H::upgrade(stored)?.map(State::into_record)),
        }
    }
}

/// See [`crate::absent`].
fn is_written<Arguments, Future>(_: impl FnOnce(Arguments) -> Future) -> bool {
    const { size_of::<Future>() != 0 }
}

/// Few resources can be listed, and the constant keeps this from being compiled for the rest.
fn list_if_written<H: Handler<R>, R: Resource, Arguments, Future>(
    _: impl FnOnce(Arguments) -> Future,
) -> Option<ListCall> {
    if const { size_of::<Future>() == 0 } {
        return None;
    }
    Some(|api, cx, query| {
        Box::pin(async move {
            let states = typed::<H>(&api).list(&cx, Typed::from_value(query)?).await?;
            Ok(states.into_iter().map(State::into_record).collect())
        })
    })
}

async fn operate<H: Handler<R>, R: Resource>(
    api: Api,
    cx: Context,
    operation: Operation,
) -> Result<Vec<Record>> {
    let (api, cx) = (typed::<H>(&api), &cx);
    let restore = |prior: Option<Record>| prior.map(State::from_record).transpose();
    let mut records = Vec::new();
    let mut keep = |state: State<R>| records.push(state.into_record());
    match operation {
        Operation::Create(inputs) => keep(api.create(cx, R::from_value(inputs)?).await?),
        Operation::Read(id, prior) => {
            if let Some(state) = api.read(cx, &id, restore(prior)?).await? {
                keep(state);
            }
        }
        Operation::Update(prior, inputs) => {
            keep(api.update(cx, State::from_record(prior)?, R::from_value(inputs)?).await?)
        }
        Operation::Delete(state) => api.delete(cx, State::from_record(state)?).await?,
        Operation::Plan(prior, inputs) => api.plan(cx, restore(prior)?, R::from_value(inputs)?).await?,
    }
    Ok(records)
}

/// A function's handler.
pub(crate) enum FunctionCalls {
    Pure(fn(Value) -> Result<Value>),
    Lookup(fn(Api, Context, Value) -> Pending<Value>),
    Method(fn(Api, Context, Target, Value) -> Pending<Value>),
    Ephemeral {
        open: fn(Api, Context, Value) -> Pending<Lease<Value>>,
        renew: fn(Api, Context, String) -> Pending<Option<Duration>>,
        close: fn(Api, Context, String) -> Pending<()>,
    },
}

impl FunctionCalls {
    pub fn pure<H: Pure<F>, F: Function>() -> Self {
        Self::Pure(|args| Ok(H::evaluate(F::from_value(args)?)?.into_value()))
    }

    pub fn lookup<H: Lookup<F>, F: Function>() -> Self {
        Self::Lookup(|api, cx, args| {
            Box::pin(
                async move { Ok(typed::<H>(&api).lookup(&cx, F::from_value(args)?).await?.into_value()) },
            )
        })
    }

    pub fn method<H: Method<F>, F: Function>() -> Self {
        Self::Method(|api, cx, target, args| {
            Box::pin(async move {
                Ok(typed::<H>(&api).call(&cx, target, F::from_value(args)?).await?.into_value())
            })
        })
    }

    pub fn ephemeral<H: Ephemeral<F>, F: Function>() -> Self {
        Self::Ephemeral {
            open: |api, cx, args| {
                Box::pin(async move {
                    let Lease { value, handle, renew_in } =
                        typed::<H>(&api).open(&cx, F::from_value(args)?).await?;
                    Ok(Lease { value: value.into_value(), handle, renew_in })
                })
            },
            renew: |api, cx, handle| Box::pin(async move { typed::<H>(&api).renew(&cx, &handle).await }),
            close: |api, cx, handle| Box::pin(async move { typed::<H>(&api).close(&cx, &handle).await }),
        }
    }
}

/// A component's handler.
pub(crate) type ConstructCall = fn(Scope, Value) -> Pending<Value>;

pub(crate) fn construct<H: Construct<C>, C: Component>(scope: Scope, inputs: Value) -> Pending<Value> {
    Box::pin(async move { Ok(H::construct(&scope, C::from_value(inputs)?).await?.into_value()) })
}
