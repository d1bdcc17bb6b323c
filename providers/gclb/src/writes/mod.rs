//! Combines the changes that one process makes to a map into as few writes as it can.
//!
//! Each map has a task of its own, so a caller that gives up takes nobody's write with it.

mod batch;
mod combine;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gclb_compute::{Client, MapId};
use sutler::{Error, Result};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use crate::call::{Call, Record};
use crate::change::{Change, with_advice};
use crate::reads::{Reads, locked};

/// After a write, the engine starts the next resources one by one. Waiting for them costs at most
/// this, and at most a tenth of the time that the write took.
const LONGEST_GATHERING: Duration = Duration::from_millis(200);

/// A change to make.
pub struct Request {
    pub call: Call,
    pub change: Change,
    /// The number of the map that the change is meant for, unless any of its name will do.
    pub numeric_id: Option<String>,
    /// For a resource that is being created, the state to keep if the outcome stays unknown.
    pub creating: Option<Record>,
}

/// How a request ended, if not with an error.
#[derive(Debug)]
pub enum Outcome {
    /// The map with this number has the change.
    Made { numeric_id: String },
    /// The map is gone, or another has its name.
    Gone,
}

struct Job {
    request: Request,
    reply: oneshot::Sender<Result<Outcome>>,
    /// Whether an earlier attempt may have been stored.
    perhaps_stored: bool,
}

impl Job {
    fn finish(self, result: Result<Outcome>) {
        // A caller that has given up needs no answer.
        let _ = self.reply.send(result);
    }

    fn fail(self, error: Error) {
        if !self.perhaps_stored {
            return self.finish(Err(error));
        }
        // State cannot follow entries into a map that was made again meanwhile.
        let advice =
            "Apply again. If entries that this change wrote are then reported as not owned, set `adopt`.";
        self.finish(Err(with_advice(&error, advice)));
    }
}

pub struct Writes {
    client: Client,
    reads: Arc<Reads>,
    queues: Mutex<HashMap<MapId, mpsc::UnboundedSender<Job>>>,
}

impl Writes {
    pub fn new(client: Client, reads: Arc<Reads>) -> Self {
        Self { client, reads, queues: Mutex::default() }
    }

    /// Makes a change, and waits until its operation is done.
    pub async fn submit(&self, id: &MapId, request: Request) -> Result<Outcome> {
        let stopped = || Error::new(format!("the task that writes {id} stopped unexpectedly"));
        let (reply, outcome) = oneshot::channel();
        self.queue(id).send(Job { request, reply, perhaps_stored: false }).map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }

    fn queue(&self, id: &MapId) -> mpsc::UnboundedSender<Job> {
        let mut queues = locked(&self.queues);
        if queues.get(id).is_none_or(mpsc::UnboundedSender::is_closed) {
            let (sender, jobs) = mpsc::unbounded_channel();
            let writer =
                batch::Writer { id: id.clone(), client: self.client.clone(), reads: self.reads.clone() };
            tokio::spawn(serve(writer, jobs));
            queues.insert(id.clone(), sender);
        }
        queues[id].clone()
    }
}

async fn serve(writer: batch::Writer, mut queue: mpsc::UnboundedReceiver<Job>) {
    let mut gathering = Duration::ZERO;
    while let Some(first) = queue.recv().await {
        tokio::time::sleep(gathering).await;
        let jobs = std::iter::once(first).chain(std::iter::from_fn(|| queue.try_recv().ok())).collect();
        let began = Instant::now();
        writer.write(jobs).await;
        gathering = (began.elapsed() / 10).min(LONGEST_GATHERING);
    }
}
