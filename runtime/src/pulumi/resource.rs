//! Creating, reading, updating, deleting and listing resources.

use std::time::Duration;

use sutler_core::check::check;
use sutler_core::{Value, fill};

use super::check::Declared;
use super::messages::*;
use super::state::{META, Saved};
use super::{Pulumi, received, received_arguments, spelling, status, wire};
use crate::api::state::Record;
use crate::concealed::scrub;
use crate::grpc::{Code, Status};
use crate::lifecycle::{Applied, ResourceHandle, declare};
use crate::{Error, Result};

/// Zero means the provider's default.
fn timeout(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok().filter(|timeout| !timeout.is_zero())
}

impl Pulumi {
    /// Saves the result of a write. After a failure halfway, the error carries what is left, and
    /// the engine stores that and updates the resource next time.
    async fn conclude(
        &self,
        resource: ResourceHandle<'_>,
        urn: &str,
        write: impl Future<Output = Applied>,
        sources: &Record,
        stored_id: Option<&str>,
    ) -> Result<Saved, Status> {
        let Applied { outcome, left } = self.engine.logging(urn, write).await;
        self.engine.warn(urn, outcome.warnings).await;
        match (outcome.result, left) {
            (Ok(kept), _) => {
                if let (None, Some(old)) = (stored_id, self.run().diffed.get_mut(urn)) {
                    old.is_superseded = old.id == kept.record.id;
                }
                Ok(self.save(resource, kept, sources, stored_id, false))
            }
            (Err(error), None) => Err(error.into()),
            (Err(error), Some(left)) => {
                let Saved { id, inputs, outputs } = self.save(resource, left, sources, stored_id, true);
                let reasons = error.0.iter().map(|failure| scrub(&failure.to_string())).collect();
                let detail = InitFailed {
                    id,
                    properties: wire::encode(&outputs),
                    inputs: wire::encode(&inputs),
                    reasons,
                };
                Err(status::detailed(Code::Unknown, &error, "ErrorResourceInitFailed", &detail))
            }
        }
    }

    /// The outputs of a write that is only previewed.
    fn preview(
        &self,
        resource: ResourceHandle,
        news: Declared,
        prior_outputs: Option<&Value>,
        marked_outputs: Value,
    ) -> Option<Raw> {
        let Declared { marked, plain: mut inputs } = news;
        fill::unknowns(resource.inputs(), &mut inputs);
        let mut record =
            Record { id: String::new(), inputs, outputs: resource.planned_outputs(prior_outputs) };
        let sources = Record { id: String::new(), inputs: marked, outputs: marked_outputs };
        self.present(resource, &mut record, &sources);
        wire::encode(&record.outputs)
    }

    pub(super) async fn create(&self, request: CreateRequest) -> Result<CreateResponse, Status> {
        let (resource, urn) = (self.resource(&request.urn)?, &request.urn);
        let news = Declared::decode(resource, &request.properties)?;
        if request.preview {
            if resource.can_plan() {
                let replaced = self.run().diffed.get(urn).map(|old| old.ownership.clone());
                let replaced = replaced.unwrap_or_else(|| resource.owns_nothing());
                Box::pin(self.engine.report(urn, resource.plan(None, &news.plain, &replaced))).await?;
            }
            return Ok(CreateResponse {
                id: String::new(),
                properties: self.preview(resource, news, None, Value::Null),
            });
        }
        let sources = Record { inputs: news.marked, ..Record::default() };
        let write = Box::pin(resource.create(news.plain, timeout(request.timeout)));
        let saved = Box::pin(self.conclude(resource, urn, write, &sources, None)).await?;
        Ok(CreateResponse { id: saved.id, properties: wire::encode(&saved.outputs) })
    }

    pub(super) async fn update(&self, request: UpdateRequest) -> Result<UpdateResponse, Status> {
        let (resource, urn) = (self.resource(&request.urn)?, &request.urn);
        let prior = self.open(resource, &request.id, &request.olds, &request.old_inputs)?;
        let mut news = Declared::decode(resource, &request.news)?;
        let is_unchanged = news.against(resource, &prior, &request.ignore_changes)?.is_empty();
        // The engine also calls this after a failure that another provider recorded.
        let may_have_failed = prior.unfinished || (prior.outdated && !prior.converted);
        let is_cosmetic = !resource.can_update() || (is_unchanged && !may_have_failed);
        if request.preview && !is_cosmetic {
            self.engine
                .report(urn, resource.plan(Some(&prior.kept.record), &news.plain, &prior.kept.ownership))
                .await?;
            return Ok(UpdateResponse {
                properties: self.preview(
                    resource,
                    news,
                    // Half-made state promises nothing, not even its stable outputs.
                    (!prior.unfinished).then_some(&prior.kept.record.outputs),
                    prior.marked.outputs,
                ),
            });
        }
        let sources = Record { inputs: news.marked, ..prior.marked };
        let write = async {
            if is_cosmetic {
                resource.restate(prior.kept, news.plain)
            } else {
                resource.update(prior.kept, news.plain, timeout(request.timeout)).await
            }
        };
        let saved = self.conclude(resource, urn, write, &sources, Some(&request.id)).await?;
        Ok(UpdateResponse { properties: wire::encode(&saved.outputs) })
    }

    pub(super) async fn delete(&self, request: DeleteRequest) -> Result<(), Status> {
        let (resource, urn) = (self.resource(&request.urn)?, &request.urn);
        let prior = self.open(resource, &request.id, &request.properties, &request.old_inputs)?;
        // To delete a resource that its replacement has superseded would delete the replacement.
        let diffed = self.run().diffed.remove(urn);
        if diffed.is_some_and(|old| old.is_superseded && old.id == prior.kept.record.id) {
            return Ok(());
        }
        // The engine keeps the old state after any error, even one that carries a new state.
        let delete = async { resource.delete(prior.kept, timeout(request.timeout)).await.0 };
        Ok(self.engine.report(urn, delete).await?)
    }

    /// Refreshes, imports, or looks up for `get`. Only a refresh comes with stored state: `get`
    /// sends its arguments as both properties and inputs.
    pub(super) async fn read(&self, request: ReadRequest) -> Result<ReadResponse, Status> {
        let (resource, urn, timeout) = (self.resource(&request.urn)?, &request.urn, timeout(request.timeout));
        let properties = wire::decode(&request.properties)?;
        let is_refresh = !properties.get(META).is_null()
            || (!properties.is_empty() && properties != wire::decode(&request.inputs)?);
        let saved = if is_refresh {
            let prior = self.open(resource, &request.id, &request.properties, &request.inputs)?;
            let found = self.engine.report(urn, resource.read(prior.kept, timeout)).await?;
            found.map(|kept| self.save(resource, kept, &prior.marked, Some(&request.id), prior.unfinished))
        } else {
            let sources = Record { inputs: received(&request.properties)?, ..Record::default() };
            let found = self.engine.report(urn, resource.import(&request.id, timeout)).await?;
            found.map(|kept| self.save(resource, kept, &sources, None, false))
        };
        let respond = |saved: Saved| ReadResponse {
            id: saved.id,
            properties: wire::encode(&saved.outputs),
            inputs: wire::encode(&saved.inputs),
        };
        Ok(saved.map(respond).unwrap_or_default())
    }

    /// A continuation token is the number of results already given.
    pub(super) async fn list(&self, request: ListRequest) -> Result<Vec<ListResponse>> {
        let resource = self.resource_of_type(&request.token)?;
        let slot = resource
            .ty
            .query
            .ok_or_else(|| Error::new(format!("`{}` cannot be listed", request.token)))?
            .into();
        let mut query = received_arguments(&request.query)?.unmarked();
        declare(slot, &mut query);
        Error::unless_empty(check(slot, &query, spelling))?;
        if !query.is_known() {
            return Ok(vec![ListResponse { computed: Some(Raw::new()), ..ListResponse::default() }]);
        }
        let start: usize = match request.continuation_token.as_str() {
            "" => 0,
            token => token
                .parse()
                .map_err(|_| Error::new("the continuation token is not one that this provider gave"))?,
        };
        let bound = |count: i64| usize::try_from(count).ok().filter(|count| *count > 0).unwrap_or(usize::MAX);
        let mut records = self.engine.report("", resource.list(query)).await?;
        records.truncate(bound(request.limit));
        let end = start.saturating_add(bound(request.page_size));
        let result = |record: &Record| {
            let id = resource.masked_id(&record.id, &record.inputs);
            let name = id.rsplit('/').next().unwrap_or_default().to_owned();
            ListResponse { result: Some(ListResult { id, name }), ..ListResponse::default() }
        };
        let more = (end < records.len()).then(|| Continuation { continuation_token: end.to_string() });
        let more = more
            .map(|continuation| ListResponse { continuation: Some(continuation), ..ListResponse::default() });
        Ok(records.iter().take(end).skip(start).map(result).chain(more).collect())
    }
}
