//! Backends, route actions and redirects.

use super::Checker;
use crate::node::Node;
use crate::route::target::{check_one_destination, redirect_code};
use crate::shape::TargetFields;
use crate::template::{RewriteTemplate, Template};
use crate::{Collection, Reference};

pub(super) const MAX_PATH_LENGTH: usize = 1024;
const MAX_HOST_LENGTH: usize = 255;
const MAX_WEIGHT: i64 = 1000;
const MAX_WEIGHTED_BACKENDS: usize = 10;

impl Checker {
    pub(super) fn target(&mut self, owner: &Node, fields: &TargetFields) {
        let (action, redirect) = (owner.get(fields.action), owner.get(fields.redirect));
        let has_action = action.value.as_object().is_some_and(|fields| !fields.is_empty());
        if let Err(problem) = check_one_destination(owner, fields) {
            self.report(problem);
        } else if redirect.is_set() && has_action {
            self.report(redirect.problem(format!("{} excludes {}", fields.redirect, fields.action)));
        }
        self.backend(&owner.get(fields.service));
        for policy in ["defaultCustomErrorResponsePolicy", "customErrorResponsePolicy"] {
            self.backend(&owner.get(policy).get("errorService"));
        }
        if has_action {
            self.weights(&action);
            self.backend(&action.get("requestMirrorPolicy").get("backendService"));
            self.rewrite(owner, &action.get("urlRewrite"));
        }
        if redirect.is_set() {
            self.redirect(&redirect);
        }
    }

    /// Checks a link, if there is one, and counts its backend towards the map's limit.
    fn backend(&mut self, field: &Node) {
        if let Some(reference) = self.backend_link(field) {
            self.backends.insert(reference.resolve(self.project.as_deref()));
        }
    }

    pub(super) fn backend_link(&mut self, field: &Node) -> Option<Reference> {
        let cause = match Reference::parse(field.nonempty_text()?) {
            Ok(reference) if reference.collection != Collection::UrlMaps => return Some(reference),
            Ok(_) => "expected a backend service or bucket, not a URL map".to_owned(),
            Err(error) => error.to_string(),
        };
        self.report(field.problem(format!("The URL is malformed: {cause}")));
        None
    }

    fn weights(&mut self, action: &Node) {
        const KEY: &str = "weightedBackendServices";
        let list = action.get(KEY);
        self.limit(&list, "weighted backends", action.items(KEY).len(), MAX_WEIGHTED_BACKENDS);
        let mut serves = false;
        for backend in action.items(KEY) {
            let service = backend.get("backendService");
            if !service.is_set() {
                self.report(service.problem("a weighted backend needs a backend service"));
            }
            self.backend(&service);
            let field = backend.get("weight");
            let weight = field.integer().unwrap_or(0);
            serves |= weight != 0;
            if !(0..=MAX_WEIGHT).contains(&weight) {
                self.report(field.problem(format!("a weight lies between 0 and {MAX_WEIGHT}")));
            }
        }
        if list.is_set() && !serves {
            self.report(list.doubt("every weight is 0, so no backend is served"));
        }
    }

    fn redirect(&mut self, redirect: &Node) {
        self.at_most_one(redirect, &["pathRedirect", "prefixRedirect"]);
        self.length(&redirect.get("hostRedirect"), MAX_HOST_LENGTH);
        self.length(&redirect.get("pathRedirect"), MAX_PATH_LENGTH);
        self.length(&redirect.get("prefixRedirect"), MAX_PATH_LENGTH);
        self.problems.extend(redirect_code(redirect).err());
    }

    fn rewrite(&mut self, owner: &Node, rewrite: &Node) {
        self.at_most_one(rewrite, &["pathPrefixRewrite", "pathTemplateRewrite", "regexRewrite"]);
        self.length(&rewrite.get("hostRewrite"), MAX_HOST_LENGTH);
        self.length(&rewrite.get("pathPrefixRewrite"), MAX_PATH_LENGTH);
        let template = rewrite.get("pathTemplateRewrite");
        self.length(&template, MAX_PATH_LENGTH);
        if template.is_set()
            && let Err(cause) = check_template_rewrite(owner, template.text())
        {
            self.report(template.problem(cause));
        }
        let regex = rewrite.get("regexRewrite");
        if regex.is_set() {
            for key in ["pathPattern", "pathSubstitution"] {
                if !regex.get(key).exists() {
                    self.report(regex.get(key).problem(format!("a regex rewrite needs {key}")));
                }
            }
            self.regex(&regex.get("pathPattern"));
            self.length(&regex.get("pathSubstitution"), MAX_PATH_LENGTH);
        }
    }
}

fn check_template_rewrite(rule: &Node, source: &str) -> Result<(), String> {
    let rewrite = RewriteTemplate::parse(source)?;
    let mut variables: Vec<&str> = rewrite.variables().collect();
    variables.sort_unstable();
    variables.dedup();
    let mut sources =
        rule.items("matchRules").filter_map(|item| item.get("pathTemplateMatch").nonempty_text()).peekable();
    if sources.peek().is_none() {
        return Err("a template rewrite needs a pathTemplateMatch in the same route rule".into());
    }
    for template in sources.filter_map(|source| Template::parse(source).ok()) {
        if let Some(name) = variables.iter().find(|name| !template.has_variable(name)) {
            return Err(format!("the template {:?} has no variable {name}", template.source));
        }
    }
    Ok(())
}
