//! Holds a request at a chosen step, so that a test can act while a client waits.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, oneshot};

use crate::{Dropped, Logged, On};

/// Where a request is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Before it has any effect.
    Before,
    /// After it has had its effect, and before the reply is sent.
    After,
}

#[derive(Default)]
struct Arrival {
    request: OnceLock<Logged>,
    signal: Notify,
}

/// A test's hold on one request. Dropping it resets that request's connection.
#[must_use = "a dropped gate holds nothing"]
pub struct Gate {
    arrival: Arc<Arrival>,
    release: oneshot::Sender<()>,
}

impl Gate {
    /// The request being held, if it has arrived.
    pub fn held(&self) -> Option<&Logged> {
        self.arrival.request.get()
    }

    /// Waits for the request to arrive.
    pub async fn reached(&self) -> &Logged {
        loop {
            if let Some(request) = self.held() {
                return request;
            }
            self.arrival.signal.notified().await;
        }
    }

    /// Blocks this thread until the request arrives, or gives up after `timeout`.
    pub fn wait(&self, timeout: Duration) -> Option<&Logged> {
        let deadline = Instant::now() + timeout;
        while self.held().is_none() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.held()
    }

    /// Lets the request go on, even if its client has since died.
    pub fn release(self) {
        // Nobody listens if the emulator has stopped.
        let _ = self.release.send(());
    }
}

/// The emulator's side of a [`Gate`].
pub(crate) struct Hold {
    on: On,
    phase: Phase,
    arrival: Arc<Arrival>,
    released: oneshot::Receiver<()>,
}

impl Hold {
    pub fn new(on: On, phase: Phase) -> (Self, Gate) {
        let arrival = Arc::<Arrival>::default();
        let (release, released) = oneshot::channel();
        let gate = Gate { arrival: arrival.clone(), release };
        (Self { on, phase, arrival, released }, gate)
    }

    pub fn catches(&mut self, request: &Logged, phase: Phase) -> bool {
        let gate_exists = Arc::strong_count(&self.arrival) > 1;
        gate_exists && self.phase == phase && self.on.fires(request)
    }

    pub async fn keep(self, request: &Logged) -> Result<(), Dropped> {
        self.arrival.request.get_or_init(|| request.clone());
        self.arrival.signal.notify_one();
        self.released.await.map_err(|_| Dropped)
    }
}
