//! Reads, merges and writes until a batch of changes is made or refused.

use std::sync::Arc;

use gclb_compute::{Client, Effect, Error, ErrorKind, MapId};
use sutler::Value;
use sutler::tracing::info;
use tokio::time::Instant;

use super::combine::combine;
use super::{Job, Outcome};
use crate::address::text;
use crate::call::until;
use crate::reads::{Reads, fresh};

/// The most attempts while the map does not change, which take about 40 seconds.
const MAX_STALLED: u32 = 10;
/// The most attempts while others keep getting their writes in first.
const MAX_ATTEMPTS: u32 = 200;

pub struct Writer {
    pub id: MapId,
    pub client: Client,
    pub reads: Arc<Reads>,
}

/// Jobs that the API did not serve, and why.
type Unserved = (Vec<Job>, Error);

impl Writer {
    /// Answers every job.
    pub async fn write(&self, jobs: Vec<Job>) {
        let mut batches = vec![jobs];
        while let Some(batch) = batches.pop() {
            let Err((mut jobs, error)) = self.persist(batch).await else { continue };
            // Only the API knows some faults, such as a backend that does not exist. Halving finds
            // whose it is.
            if jobs.len() > 1 && may_be_one_jobs_fault(&error) {
                let later = jobs.split_off(jobs.len() / 2);
                batches.extend([later, jobs]);
                continue;
            }
            let error = sutler::Error::from(error).context(format!("cannot update {}", self.id));
            jobs.into_iter().for_each(|job| job.fail(error.clone()));
        }
    }

    async fn persist(&self, mut jobs: Vec<Job>) -> Result<(), Unserved> {
        let deadline = jobs.iter().map(|job| job.request.call.deadline()).max().unwrap_or_else(Instant::now);
        let client = until(&self.client, deadline);
        let (mut backoff, mut fingerprint, mut attempts) = (client.backoff(), Value::Null, 0);
        loop {
            let live = match fresh(&client, &self.id).await {
                Ok(live) => live.unwrap_or_default(),
                Err(error) => return Err((jobs, error)),
            };
            // Losing a race to a write that got through is no sign that waiting longer would help.
            if *live.get("fingerprint") != fingerprint {
                (backoff, fingerprint) = (client.backoff(), live.get("fingerprint").clone());
            }
            let Err((unserved, error)) = self.attempt(&client, &live, jobs).await else { return Ok(()) };
            (jobs, attempts) = (unserved, attempts + 1);

            // A failed operation is over, whereas one that we lost sight of may still be running.
            let can_repeat = match error.kind() {
                ErrorKind::FingerprintConflict => true,
                ErrorKind::NotFound => fresh(&client, &self.id)
                    .await
                    .is_ok_and(|now| now.unwrap_or_default().get("id") != live.get("id")),
                _ => error.is_transient() && error.effect() == Effect::NotApplied,
            };
            let delay =
                backoff.next_delay(error.kind()).filter(|delay| Instant::now() + *delay * 2 < deadline);
            match delay {
                Some(delay) if can_repeat && backoff.failures() < MAX_STALLED && attempts < MAX_ATTEMPTS => {
                    info!("merging into {} again: {error}", self.id);
                    tokio::time::sleep(delay).await;
                }
                _ => return Err((jobs, error)),
            }
        }
    }

    /// `live` is null if there is no map.
    async fn attempt(&self, client: &Client, live: &Value, jobs: Vec<Job>) -> Result<(), Unserved> {
        let number = text(live, "id").unwrap_or_default();
        let (mut jobs, gone): (Vec<Job>, Vec<Job>) = jobs.into_iter().partition(|job| {
            !live.is_null() && job.request.numeric_id.as_ref().is_none_or(|wanted| wanted == number)
        });
        for job in gone {
            job.request.call.wrote_nothing();
            job.finish(Ok(Outcome::Gone));
        }
        let merged = loop {
            jobs.retain(|job| !job.reply.is_closed());
            // Only what is about to be sent, or may have been stored before, stays announced.
            jobs.iter().filter(|job| !job.perhaps_stored).for_each(|job| job.request.call.wrote_nothing());
            let merged;
            (merged, jobs) = combine(&self.id, live, jobs);
            if merged == *live {
                self.succeed(jobs, live, number);
                return Ok(());
            }
            jobs.iter().for_each(|job| self.announce(job, number));
            // A caller that left before it was told would not record the write.
            if !jobs.iter().any(|job| job.reply.is_closed()) {
                break merged;
            }
        };
        info!("updating {} for {} resource(s)", self.id, jobs.len());
        let result = self.send(client, merged).await;
        self.reads.forget(&self.id);
        match result {
            Ok(written) => {
                self.succeed(jobs, live, written.as_deref().unwrap_or(number));
                Ok(())
            }
            Err(error) => {
                for job in &mut jobs {
                    if error.effect() == Effect::Unknown {
                        let change = &mut job.request.change;
                        change.owner = change.owner.in_doubt(live, &change.declared);
                        job.perhaps_stored = true;
                    } else if !job.perhaps_stored {
                        job.request.call.wrote_nothing();
                    }
                }
                Err((jobs, error))
            }
        }
    }

    fn announce(&self, job: &Job, number: &str) {
        match job.request.creating.clone() {
            Some(mut record) => {
                record.outputs.set("numericId", number);
                job.request.call.checkpoint(record);
            }
            None => job.request.call.may_have_written(&self.id),
        }
    }

    fn succeed(&self, jobs: Vec<Job>, before: &Value, number: &str) {
        for job in jobs {
            if let Some(warning) = job.request.change.left_in_dispute(&self.id, before) {
                job.request.call.warn(warning);
            }
            job.finish(Ok(Outcome::Made { numeric_id: number.to_owned() }));
        }
    }

    /// Returns the number of the map that was written.
    async fn send(&self, client: &Client, map: Value) -> Result<Option<String>, Error> {
        let operation = client.update(&self.id, &map.into()).await?;
        client.wait(&operation).await?;
        Ok(operation.target_id().map(str::to_owned))
    }
}

fn may_be_one_jobs_fault(error: &Error) -> bool {
    use ErrorKind::{Invalid, NotFound, NotReady, Other, PermissionDenied};
    error.effect() == Effect::NotApplied
        && matches!(error.kind(), Invalid | NotFound | NotReady | PermissionDenied | Other)
}
