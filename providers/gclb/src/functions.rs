//! The data source, the offline router and cache invalidation.

use gclb_generated::{
    GetUrlMap, GetUrlMapHandler, GetUrlMapResult, Route, RouteHandler, RouteResult, ServiceShare,
    UrlMapInvalidateCache, UrlMapInvalidateCacheHandler, UrlMapInvalidateCacheResult,
};
use gclb_router::{Reference, Request, Router, parse_map};
use sutler::tracing::info;
use sutler::{Context, Error, Result, Target, Typed};

use crate::address::{Reach, backend_link};
use crate::call::{Record, until};
use crate::reads::fresh;
use crate::{Gclb, maps};

impl GetUrlMapHandler for Gclb {
    async fn lookup(&self, _: &Context, args: GetUrlMap) -> Result<GetUrlMapResult> {
        let id = self.locate(Reach::Either, &args.into_value(), "name")?;
        let live = fresh(&self.client, &id).await?;
        let live = live.ok_or_else(|| Error::at("name", format!("{id} does not exist")))?;
        let Record { id, inputs: mut result, outputs } = maps::whole(&id, &live);
        outputs.entries().for_each(|(name, value)| result.set(name, value.clone()));
        result.set("id", id);
        result.set("json", live.to_json());
        Ok(GetUrlMapResult::from_value(result)?)
    }
}

impl RouteHandler for Gclb {
    fn evaluate(args: Route) -> Result<RouteResult> {
        let map = parse_map(&args.map).map_err(|error| Error::at("map", error))?;
        let router = Router::new(&map, None).map_err(|problem| Error::at("map", problem))?;
        let request = Request::from_url(&args.url).map_err(|error| Error::at("url", error))?;
        let headers = args.headers.into_iter().flatten();
        let request = headers.fold(request, |request, (name, value)| request.with_header(name, value));
        let outcome = router.route(&request);
        let share = |(service, share): (&str, f64)| ServiceShare { service: service.to_owned(), share };
        Ok(RouteResult {
            service: outcome.destination.service().map(str::to_owned),
            services: outcome.destination.shares().into_iter().map(share).collect(),
            redirect_code: outcome.destination.redirect_code().map(i64::from),
            rule: outcome.rule.to_string(),
            steps: outcome.steps(),
            assumptions: outcome.guesses.iter().map(ToString::to_string).collect(),
            url: outcome.url,
        })
    }
}

impl UrlMapInvalidateCacheHandler for Gclb {
    async fn call(
        &self,
        cx: &Context,
        target: Target,
        mut args: UrlMapInvalidateCache,
    ) -> Result<UrlMapInvalidateCacheResult> {
        let id = self.parse_id(Reach::Global, &target.id)?;
        if let Some(backend) = &mut args.backend_service {
            let link = backend_link(backend, Some(id.scope().project()), None);
            *backend =
                Reference::parse(&link).map_err(|error| Error::at("backendService", error))?.to_string();
        }
        let (client, rule) = (until(&self.client, cx.deadline()), args.into_value().into());
        info!("invalidating the cache of {id}");
        let operation = self.operate(&client, &id, || client.invalidate_cache(&id, &rule)).await?;
        Ok(UrlMapInvalidateCacheResult { operation: operation.name().to_owned() })
    }
}
