//! One call of a resource's handler, without the resource's type. The three resources share their
//! logic through it.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use gclb_compute::{Client, MapId};
use sutler::ownership::Ownership;
use sutler::{Context, Resource, Result, State, Typed, Value};
use tokio::time::Instant;

/// The client gives up this long before the runtime would, since its error says more.
pub const MARGIN: Duration = Duration::from_millis(250);

/// A resource's state.
#[derive(Clone, Debug)]
pub struct Record {
    pub id: String,
    pub inputs: Value,
    pub outputs: Value,
}

impl Record {
    pub fn of<R: Resource>(state: State<R>) -> Self {
        Self { id: state.id, inputs: state.inputs.into_value(), outputs: state.outputs.into_value() }
    }

    pub fn typed<R: Resource>(self) -> Result<State<R>> {
        Ok(State::new(self.id, R::from_value(self.inputs)?, Typed::from_value(self.outputs)?))
    }
}

/// What [`Context`] offers.
pub trait Caller: Send + Sync {
    fn ownership(&self) -> &Ownership;
    fn deadline(&self) -> Instant;
    fn warn(&self, message: String);
    fn may_have_written(&self, id: &MapId);
    fn checkpoint(&self, record: Record);
    fn wrote_nothing(&self);
}

pub type Call = Arc<dyn Caller>;

pub fn call<R: Resource>(cx: &Context) -> Call {
    Arc::new(Of::<R>(cx.clone(), PhantomData))
}

/// A client whose calls end just before `deadline`.
pub fn until(client: &Client, deadline: Instant) -> Client {
    client.within(deadline.saturating_duration_since(Instant::now()).saturating_sub(MARGIN))
}

struct Of<R>(Context, PhantomData<fn() -> R>);

impl<R: Resource> Caller for Of<R> {
    fn ownership(&self) -> &Ownership {
        self.0.ownership()
    }

    fn deadline(&self) -> Instant {
        self.0.deadline()
    }

    fn warn(&self, message: String) {
        self.0.warn(message);
    }

    fn may_have_written(&self, id: &MapId) {
        self.0.may_have_written(id.to_string());
    }

    fn checkpoint(&self, record: Record) {
        self.0.checkpoint(record.typed::<R>().expect("a checkpoint is made of the resource's own inputs"));
    }

    fn wrote_nothing(&self) {
        self.0.wrote_nothing();
    }
}
