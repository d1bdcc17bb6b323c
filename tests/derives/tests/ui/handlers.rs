//! Handlers that do not match their resource.

use sutler::{Context, Handler, Object, Resource, Result, State};

#[derive(Resource)]
#[resource(outputs = SiteOutputs)]
struct Site {
    name: String,
}

#[derive(Object)]
struct SiteOutputs {
    url: String,
}

struct Api;

impl Handler<Site> for Api {
    async fn create(&self, _: &Context, inputs: Site) -> Result<State<Site>> {
        Ok(State { id: inputs.name.clone(), inputs, outputs: "https://example.com" })
    }

    async fn read(&self, _: &Context, _: &str, prior: Option<State<Site>>) -> Result<Option<State<Site>>> {
        Ok(prior)
    }
}

fn main() {}
