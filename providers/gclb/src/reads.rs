//! One read of a map for all the resources that ask at about the same time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use gclb_compute::{Client, Error, MapId};
use sutler::Value;
use tokio::sync::OnceCell;
use tokio::time::Instant;

/// For how long after it began a read is shared.
const SHARED_FOR: Duration = Duration::from_secs(2);

struct Read {
    began: Instant,
    result: OnceCell<Result<Option<Arc<Value>>, Error>>,
}

impl Read {
    /// A map that was missing may have been made since, by another provider in the same run.
    fn can_be_shared(&self) -> bool {
        self.began.elapsed() < SHARED_FOR && matches!(self.result.get(), None | Some(Ok(Some(_))))
    }
}

pub struct Reads {
    client: Client,
    latest: Mutex<HashMap<MapId, Arc<Read>>>,
}

/// Nothing here is left half-changed by a panic, so a poisoned lock is as good as any.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The map as it is now.
pub async fn fresh(client: &Client, id: &MapId) -> Result<Option<Value>, Error> {
    Ok(client.get(id).await?.map(Value::from))
}

impl Reads {
    pub fn new(client: Client) -> Self {
        Self { client, latest: Mutex::default() }
    }

    /// The map as it was a moment ago, and never as it was before this process last wrote it.
    pub async fn shared(&self, id: &MapId) -> Result<Option<Arc<Value>>, Error> {
        let read = {
            let mut latest = locked(&self.latest);
            if !latest.get(id).is_some_and(|read| read.can_be_shared()) {
                latest.retain(|_, read| read.can_be_shared());
                latest.insert(id.clone(), Arc::new(Read { began: Instant::now(), result: OnceCell::new() }));
            }
            latest[id].clone()
        };
        read.result.get_or_init(async || Ok(fresh(&self.client, id).await?.map(Arc::new))).await.clone()
    }

    /// Call when a write has ended, however it did.
    pub fn forget(&self, id: &MapId) {
        locked(&self.latest).remove(id);
    }
}
