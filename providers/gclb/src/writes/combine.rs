//! Merges several changes into one map, leaving out those that cannot be made.

use gclb_compute::MapId;
use sutler::{Result, Value};

use super::Job;
use crate::change::refusal;
use crate::check::Verdict;

/// Returns the map to write and the jobs that it serves. The other jobs are answered.
pub fn combine(id: &MapId, live: &Value, jobs: Vec<Job>) -> (Value, Vec<Job>) {
    // Checking the sum once is enough whenever nothing is wrong.
    if jobs.len() > 1
        && let Ok(merged) = jobs.iter().try_fold(live.clone(), |map, job| merge(id, job, &map))
        && check(id, live, &merged).is_ok()
    {
        return (merged, jobs);
    }
    // One change may make room for another, whichever came first, so go round while any succeeds.
    let (mut map, mut accepted, mut waiting) = (live.clone(), Vec::new(), jobs);
    loop {
        let (accepted_before, mut refused) = (accepted.len(), Vec::new());
        for job in waiting {
            match merge(id, &job, &map).and_then(|merged| check(id, &map, &merged).map(|()| merged)) {
                Ok(merged) => {
                    map = merged;
                    accepted.push(job);
                }
                Err(error) => refused.push((job, error)),
            }
        }
        if accepted.len() == accepted_before || refused.is_empty() {
            for (job, error) in refused {
                job.fail(error);
            }
            return (map, accepted);
        }
        waiting = refused.into_iter().map(|(job, _)| job).collect();
    }
}

fn merge(id: &MapId, job: &Job, map: &Value) -> Result<Value> {
    job.request.change.apply(map).map_err(|conflicts| refusal(id, conflicts))
}

fn check(id: &MapId, before: &Value, after: &Value) -> Result<()> {
    if before == after { Ok(()) } else { Verdict::of(id, Some(before), &after.clone().into()).passed() }
}
