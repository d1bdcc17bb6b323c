//! Handlers without their types. These few functions are all that is compiled for each member.
//!
//! Each closure, `?` or combinator on a resource's types is one or two more functions that every
//! debug build walks and links for every resource. So resources get plain functions and `match`.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use sutler_core::diff::Diff;
use sutler_core::typed::{Component, Function, Object, Resource, Typed};
use sutler_core::{Failure, Value};

use super::registry::{Registry, member_type};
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

/// `?`, without its instances.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(From::from(error)),
        }
    };
}
pub(super) use attempt;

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

/// The pointers are put together by code. The loader would have to patch a constant's at every start.
pub(super) fn add_resource<H: Handler<R>, R: Resource>(registry: &mut Registry) {
    let calls = ResourceCalls {
        can_update: const {
            is_written(&|(api, cx, prior, inputs)| <H as Handler<R>>::update(api, cx, prior, inputs))
        },
        can_plan: const { can_plan::<H, R>() },
        list: const { list_if_written::<H, R, _, _>(&|(api, cx, query)| <H as Handler<R>>::list(api, cx, query)) },
        operate: operate::<H, R>,
        validate: validate::<H, R>,
        diff: diff::<H, R>,
        upgrade: upgrade::<H, R>,
    };
    let ty = member_type(R::NAME, R::descriptor, R::Outputs::descriptor);
    registry.add_resource(ty, R::Query::descriptor, calls);
}

/// See [`crate::absent`].
const fn is_written<Arguments, Future>(_: &impl FnOnce(Arguments) -> Future) -> bool {
    size_of::<Future>() != 0
}

const fn can_plan<H: Handler<R>, R: Resource>() -> bool {
    is_written(&|(api, cx, prior, inputs)| <H as Handler<R>>::plan(api, cx, prior, inputs))
}

/// Few resources can be listed, and a constant without this keeps it from being compiled for the rest.
const fn list_if_written<H: Handler<R>, R: Resource, Arguments, Future>(
    _: &impl FnOnce(Arguments) -> Future,
) -> Option<ListCall> {
    if size_of::<Future>() == 0 {
        return None;
    }
    Some(|api, cx, query| {
        Box::pin(async move {
            let states = typed::<H>(&api).list(&cx, Typed::from_value(query)?).await?;
            Ok(states.into_iter().map(State::into_record).collect())
        })
    })
}

fn operate<H: Handler<R>, R: Resource>(api: Api, cx: Context, operation: Operation) -> Pending<Vec<Record>> {
    let work: Box<dyn Future<Output = _> + Send> = Box::new(async move {
        let (api, cx) = (typed::<H>(&api), &cx);
        let state = match operation {
            Operation::Create(inputs) => attempt!(api.create(cx, attempt!(R::from_value(inputs))).await),
            Operation::Read(id, prior) => match attempt!(api.read(cx, &id, attempt!(restore(prior))).await) {
                Some(state) => state,
                None => return Ok(Vec::new()),
            },
            Operation::Update(prior, inputs) => {
                let (prior, inputs) = (attempt!(State::from_record(prior)), attempt!(R::from_value(inputs)));
                attempt!(api.update(cx, prior, inputs).await)
            }
            Operation::Delete(state) => {
                api.delete(cx, attempt!(State::from_record(state))).await?;
                return Ok(Vec::new());
            }
            Operation::Plan(prior, inputs) => {
                if const { can_plan::<H, R>() } {
                    api.plan(cx, attempt!(restore(prior)), attempt!(R::from_value(inputs))).await?;
                }
                return Ok(Vec::new());
            }
        };
        Ok(vec![state.into_record()])
    });
    Box::into_pin(work)
}

fn restore<R: Resource>(prior: Option<Record>) -> Result<Option<State<R>>, Failure> {
    let Some(prior) = prior else { return Ok(None) };
    Ok(Some(attempt!(State::from_record(prior))))
}

fn validate<H: Handler<R>, R: Resource>(inputs: Value) -> Result<Vec<Failure>, Failure> {
    Ok(H::validate(&attempt!(R::from_value(inputs))))
}

/// State left by a failed create has no typed form, and keeps the runtime's own diff.
fn diff<H: Handler<R>, R: Resource>(prior: Record, inputs: Option<Value>, diff: &mut Diff) {
    let Ok(prior) = State::from_record(prior) else { return };
    let Some(inputs) = inputs else { return H::diff(&prior, &prior.inputs, diff) };
    if let Ok(inputs) = R::from_value(inputs) {
        H::diff(&prior, &inputs, diff);
    }
}

fn upgrade<H: Handler<R>, R: Resource>(stored: &Stored) -> Result<Option<Record>> {
    let Some(state) = attempt!(H::upgrade(stored)) else { return Ok(None) };
    Ok(Some(state.into_record()))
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
