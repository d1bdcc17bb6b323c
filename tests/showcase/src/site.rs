//! A component, a method on it, and a component that contains it.

use sutler::{Component, Construct, Context, Error, Function, Method, Object, Output, Result, Scope, Target};
use sutler::{field, inputs};

use crate::api::{Api, obey};
use crate::bucket::Bucket;
use crate::ticket::Ticket;

/// A bucket, and a ticket to it.
#[derive(Debug, Component)]
#[resource(outputs = SiteOutputs)]
pub struct Site {
    /// The bucket's name.
    pub domain: Output<String>,
    /// The ticket's code.
    pub code: Output<String>,
    /// The bucket's size.
    #[resource(plain, default = 2)]
    pub size: u32,
}

/// What a site exports.
#[derive(Debug, Object)]
pub struct SiteOutputs {
    /// The bucket's address.
    pub url: Output<String>,
    /// Text made from the code.
    pub greeting: Output<String>,
}

impl Construct<Site> for Api {
    async fn construct(scope: &Scope, site: Site) -> Result<SiteOutputs> {
        obey("construct", &site)?;
        if site.size == 0 {
            return Err(Error::at("size", "a site needs some room"));
        }
        let bucket = inputs!(Bucket { name: site.domain, size: site.size });
        let bucket = scope.create(&format!("{}-bucket", scope.name()), bucket).await?;
        let url = field!(bucket.outputs, url);
        let greeting = site.code.map(|code| format!("say {}", code.to_uppercase()))?;
        let ticket = inputs!(Ticket { code: site.code, event: url.clone() });
        scope.create(&format!("{}-ticket", scope.name()), ticket).await?;
        Ok(SiteOutputs { url, greeting })
    }
}

/// A second site, under a longer name.
#[derive(Debug, Component)]
#[resource(outputs = MirrorOutputs)]
pub struct Mirror {
    /// The first site's domain.
    pub domain: Output<String>,
}

/// What a mirror exports.
#[derive(Debug, Object)]
pub struct MirrorOutputs {
    /// Its site's address.
    pub url: Output<String>,
    /// Its site's greeting.
    pub greeting: Output<String>,
}

impl Construct<Mirror> for Api {
    async fn construct(scope: &Scope, mirror: Mirror) -> Result<MirrorOutputs> {
        let domain = mirror.domain.map(|domain| domain + "-mirror")?;
        let site = Site { domain, code: Output::from("mirror-s3cr3t".to_owned()).secret(), size: 1 };
        let SiteOutputs { url, greeting } = scope.construct(&format!("{}-site", scope.name()), site).await?;
        Ok(MirrorOutputs { url, greeting })
    }
}

/// Gives the address of a page.
#[derive(Debug, Function)]
#[resource(method_of = Site, pure, outputs = Page)]
pub struct Link {
    /// The page.
    pub page: String,
}

/// A page of a site.
#[derive(Debug, Object)]
pub struct Page {
    /// Its address.
    pub url: String,
}

impl Method<Link> for Api {
    async fn call(&self, _: &Context, target: Target, args: Link) -> Result<Page> {
        let site: Page = target.outputs()?;
        Ok(Page { url: format!("{}/{}", site.url, args.page) })
    }
}
