//! The generated traits of the three resources, which hand over to their untyped logic.

use gclb_generated::{
    RegionUrlMap, RegionUrlMapHandler, RegionUrlMapQuery, UrlMap, UrlMapHandler, UrlMapQuery, UrlMapRoutes,
    UrlMapRoutesHandler,
};
use sutler::{Context, Diff, Failure, Result, State, Stored, Typed};

use crate::address::{Reach, map_named};
use crate::call::{Record, call};
use crate::{Gclb, moved, plan};

macro_rules! map_handler {
    ($handler:ident, $map:ident, $query:ident, $reach:expr) => {
        impl $handler for Gclb {
            async fn create(&self, cx: &Context, inputs: $map) -> Result<State<$map>> {
                self.create_map(call::<$map>(cx), $reach, inputs.into_value()).await?.typed()
            }

            async fn read(
                &self,
                cx: &Context,
                id: &str,
                prior: Option<State<$map>>,
            ) -> Result<Option<State<$map>>> {
                let found = self.read_map(call::<$map>(cx), $reach, id, prior.map(Record::of)).await?;
                found.map(Record::typed).transpose()
            }

            async fn update(&self, cx: &Context, prior: State<$map>, inputs: $map) -> Result<State<$map>> {
                self.update_map(call::<$map>(cx), $reach, Record::of(prior), inputs.into_value())
                    .await?
                    .typed()
            }

            async fn delete(&self, cx: &Context, state: State<$map>) -> Result<()> {
                self.delete_map(call::<$map>(cx), $reach, Record::of(state)).await
            }

            async fn plan(&self, cx: &Context, prior: Option<State<$map>>, inputs: $map) -> Result<()> {
                self.plan_map(call::<$map>(cx), $reach, prior.map(Record::of), inputs.into_value()).await
            }

            async fn list(&self, _: &Context, query: $query) -> Result<Vec<State<$map>>> {
                self.list_maps($reach, query.into_value()).await?.into_iter().map(Record::typed).collect()
            }

            fn validate(inputs: &$map) -> Vec<Failure> {
                let both = inputs.exclusive == Some(true) && inputs.release == Some(true);
                let reason = "`release` leaves undeclared entries in the map, and `exclusive` removes them";
                both.then(|| Failure::new("release", reason)).into_iter().collect()
            }

            fn diff(_: &State<$map>, _: &$map, diff: &mut Diff) {
                // A replacement that the user forces keeps the name, which two maps cannot share.
                if !diff.replaces() {
                    diff.delete_before_replace();
                }
            }

            fn upgrade(stored: &Stored) -> Result<Option<State<$map>>> {
                moved::upgrade(stored)
            }
        }
    };
}

map_handler!(UrlMapHandler, UrlMap, UrlMapQuery, Reach::Global);
map_handler!(RegionUrlMapHandler, RegionUrlMap, RegionUrlMapQuery, Reach::Regional);

type Routes = State<UrlMapRoutes>;

impl UrlMapRoutesHandler for Gclb {
    async fn create(&self, cx: &Context, inputs: UrlMapRoutes) -> Result<Routes> {
        self.create_routes(call::<UrlMapRoutes>(cx), inputs.into_value()).await?.typed()
    }

    async fn read(&self, cx: &Context, id: &str, prior: Option<Routes>) -> Result<Option<Routes>> {
        let found = self.read_routes(call::<UrlMapRoutes>(cx), id, prior.map(Record::of)).await?;
        found.map(Record::typed).transpose()
    }

    async fn update(&self, cx: &Context, prior: Routes, inputs: UrlMapRoutes) -> Result<Routes> {
        self.update_routes(call::<UrlMapRoutes>(cx), Record::of(prior), inputs.into_value()).await?.typed()
    }

    async fn delete(&self, cx: &Context, state: Routes) -> Result<()> {
        self.delete_routes(call::<UrlMapRoutes>(cx), Record::of(state)).await
    }

    async fn plan(&self, cx: &Context, prior: Option<Routes>, inputs: UrlMapRoutes) -> Result<()> {
        self.plan_routes(call::<UrlMapRoutes>(cx), prior.map(Record::of), inputs.into_value()).await
    }

    fn diff(prior: &Routes, inputs: &UrlMapRoutes, diff: &mut Diff) {
        // An import knows the map by its path, whereas the program may give a name and a region.
        let target = map_named(&inputs.url_map, inputs.project.as_deref(), inputs.region.as_deref());
        if target.is_some_and(|target| target.to_string() == prior.id) {
            ["urlMap", "project", "region"].into_iter().for_each(|field| diff.ignore(field));
        }
        plan::note_compared(prior, inputs);
    }
}
