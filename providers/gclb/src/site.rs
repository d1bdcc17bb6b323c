//! The `Site` component: one host's routes and their tests.

use std::collections::BTreeMap;

use gclb_generated::{
    HostRule, PathMatcher, PathRule, RouteTest, Site, SiteHandler, SiteOutputs, UrlMapRoutes,
};
use sutler::{Object, Output, Result, Scope, Typed, inputs};

use crate::Gclb;

/// Stands for a wildcard in a test's host or path.
const SAMPLE: &str = "site-test";
/// Leaves room in a name of 63 characters for `site-`, a hyphen and the hash.
const READABLE_LENGTH: usize = 49;

/// The inputs that the matcher and the tests depend on.
#[derive(Object)]
struct Description {
    host: String,
    default_service: String,
    paths: Option<BTreeMap<String, String>>,
}

impl SiteHandler for Gclb {
    async fn construct(scope: &Scope, site: Site) -> Result<SiteOutputs> {
        let (url_map, host) = (site.url_map.clone(), site.host.clone());
        let mut description = site.into_value();
        description.remove("urlMap");
        let description = Output::<Description>::from_marked(description);
        let routes = inputs!(UrlMapRoutes {
            url_map: url_map,
            host_rules: host.map(|host| vec![host_rule(host)])?.some(),
            path_matchers: description.map(|site| vec![site.matcher()])?.some(),
            tests: description.map(|site| site.tests())?.some(),
        });
        scope.create(&format!("{}-routes", scope.name()), routes).await?;
        Ok(SiteOutputs { path_matcher: host.map(|host| matcher_name(&host))? })
    }
}

fn host_rule(host: String) -> HostRule {
    HostRule { path_matcher: matcher_name(&host), hosts: vec![host], description: None }
}

/// Ends in a hash, since `a.b` and `a-b` read alike. It is FNV-1a, because the name is stored and
/// the standard library's hash may change.
fn matcher_name(host: &str) -> String {
    let host = host.to_ascii_lowercase();
    let hash =
        host.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    format!("site-{}-{hash:08x}", host.chars().map(plain).take(READABLE_LENGTH).collect::<String>())
}

impl Description {
    fn matcher(self) -> PathMatcher {
        let rule =
            |(path, service)| PathRule { paths: vec![path], service: Some(service), ..PathRule::default() };
        PathMatcher {
            name: matcher_name(&self.host),
            default_service: Some(self.default_service),
            path_rules: self.paths.map(|paths| paths.into_iter().map(rule).collect()),
            ..PathMatcher::default()
        }
    }

    fn tests(self) -> Vec<RouteTest> {
        // Where two samples coincide, the later one is the rule that wins: `/*` beats the default,
        // and an exact path a prefix.
        let mut samples = BTreeMap::from([(format!("/{SAMPLE}"), self.default_service)]);
        let paths = self.paths.into_iter().flatten();
        samples.extend(paths.map(|(path, service)| (path.replace('*', SAMPLE), service)));
        let test = |(path, service)| RouteTest {
            host: self.host.replace('*', SAMPLE),
            path: Some(path),
            service: Some(service),
            ..RouteTest::default()
        };
        samples.into_iter().map(test).collect()
    }
}
