//! A provider of web sites, which can be given one defect.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use sutler::{Context, Error, Function, Handler, Lookup, Object, Provider, Pure, Resource, Result, State};

#[derive(Clone, Debug, Default, PartialEq, Resource)]
#[resource(outputs = SiteOutputs)]
pub struct Site {
    #[resource(replace, pattern = "^[a-z][a-z0-9-]{2,20}$")]
    pub name: String,
    pub title: Option<String>,
    #[resource(equivalence = "case")]
    pub domain: Option<String>,
    #[resource(key(path), block)]
    pub routes: Option<Vec<Route>>,
    #[resource(secret)]
    pub password: Option<String>,
    #[resource(write_only)]
    pub deploy_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct Route {
    pub path: String,
    #[resource(default = 30, minimum = 1, maximum = 300)]
    pub timeout_seconds: u32,
}

#[derive(Clone, Debug, PartialEq, Object)]
pub struct SiteOutputs {
    #[resource(stable)]
    pub url: String,
}

#[derive(Function)]
#[resource(outputs = SiteOutputs)]
pub struct GetSite {
    pub name: String,
}

#[derive(Function)]
#[resource(pure, outputs = String)]
pub struct Shout {
    pub text: String,
}

#[derive(Object)]
pub struct Settings {
    #[resource(default = "example.com")]
    zone: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Defect {
    #[default]
    None,
    ReadDropsTitle,
    UpdateIgnoresTitle,
    LowercasesTitle,
    PasswordInId,
    PasswordInUrl,
    DeleteFailsIfGone,
    DeleteDoesNothing,
    ImportLacksRoutes,
    CreateFailsHalfway,
}

#[derive(Clone, Default)]
pub struct Cloud(Arc<Mutex<BTreeMap<String, Site>>>);

impl Cloud {
    pub fn sites(&self) -> MutexGuard<'_, BTreeMap<String, Site>> {
        self.0.lock().unwrap()
    }

    pub fn provider(&self, defect: Defect) -> Provider<Api> {
        let cloud = self.clone();
        let connect =
            move |Settings { zone }| std::future::ready(Ok(Api { cloud: cloud.clone(), defect, zone }));
        Provider::new("sites", "1.0.0", connect).resource::<Site>().lookup::<GetSite>().pure::<Shout>()
    }
}

pub struct Api {
    cloud: Cloud,
    defect: Defect,
    zone: String,
}

impl Api {
    fn store(&self, id: &str, mut site: Site) -> State<Site> {
        site.domain = site.domain.map(|domain| domain.to_lowercase());
        site.routes.iter_mut().for_each(|routes| routes.sort_by(|a, b| a.path.cmp(&b.path)));
        site.deploy_key = None;
        if self.defect == Defect::LowercasesTitle {
            site.title = site.title.map(|title| title.to_lowercase());
        }
        self.cloud.sites().insert(id.to_owned(), site.clone());
        self.state(id, site)
    }

    fn state(&self, id: &str, site: Site) -> State<Site> {
        let login =
            site.password.clone().filter(|_| self.defect == Defect::PasswordInUrl).unwrap_or_default();
        let url = format!("https://{login}{}.{}", site.name, self.zone);
        State::new(id, site, SiteOutputs { url })
    }
}

impl Handler<Site> for Api {
    async fn create(&self, cx: &Context, site: Site) -> Result<State<Site>> {
        let login = site.password.clone().filter(|_| self.defect == Defect::PasswordInId).unwrap_or_default();
        let state = self.store(&format!("{login}{}", site.name), site);
        if state.inputs.title.is_none() {
            cx.warn("the site has no title");
        }
        if self.defect == Defect::CreateFailsHalfway {
            cx.may_have_written(state.id);
            return Err(Error::new(format!("the password {:?} was refused", state.inputs.password)));
        }
        Ok(state)
    }

    async fn read(&self, _: &Context, id: &str, prior: Option<State<Site>>) -> Result<Option<State<Site>>> {
        let Some(mut site) = self.cloud.sites().get(id).cloned() else { return Ok(None) };
        match self.defect {
            Defect::ReadDropsTitle => site.title = None,
            Defect::ImportLacksRoutes if prior.is_none() => site.routes = None,
            _ => {}
        }
        Ok(Some(self.state(id, site)))
    }

    async fn update(&self, _: &Context, prior: State<Site>, site: Site) -> Result<State<Site>> {
        if self.defect == Defect::UpdateIgnoresTitle {
            self.store(&prior.id, Site { title: prior.inputs.title, ..site.clone() });
            return Ok(self.state(&prior.id, site));
        }
        Ok(self.store(&prior.id, site))
    }

    async fn delete(&self, _: &Context, state: State<Site>) -> Result<()> {
        let was_there =
            self.defect == Defect::DeleteDoesNothing || self.cloud.sites().remove(&state.id).is_some();
        if !was_there && self.defect == Defect::DeleteFailsIfGone {
            return Err(Error::new("404 Not Found"));
        }
        Ok(())
    }

    fn validate(site: &Site) -> Vec<sutler::Failure> {
        let is_reserved = site.name == "alpha";
        Vec::from_iter(is_reserved.then(|| sutler::Failure::new("name", "is reserved")))
    }
}

impl Lookup<GetSite> for Api {
    async fn lookup(&self, _: &Context, GetSite { name }: GetSite) -> Result<SiteOutputs> {
        let site =
            self.cloud.sites().get(&name).cloned().ok_or_else(|| Error::new("there is no such site"))?;
        Ok(self.state(&name, site).outputs)
    }
}

impl Pure<Shout> for Api {
    fn evaluate(Shout { text }: Shout) -> Result<String> {
        Ok(text.to_uppercase())
    }
}
