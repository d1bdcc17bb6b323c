//! A package's name, and Terraform's names for what a schema names in Pulumi's way.

use heck::ToSnakeCase;

/// Whether a package can have this name: a letter, and then letters, digits, `-` and `_`.
pub fn is_package(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

/// What Terraform calls the provider of a package. It has no underscore, since Terraform selects a
/// type's provider by the text before the first one.
pub fn terraform_provider(package: &str) -> String {
    package.to_lowercase().replace('_', "-")
}

/// A property or function name in the form `[a-z_][a-z0-9_]*`.
pub fn terraform_identifier(name: &str) -> String {
    let ascii = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let snake = ascii.to_snake_case();
    if snake.starts_with(|c: char| c.is_ascii_lowercase()) { snake } else { format!("_{snake}") }
}

/// The type name of a resource, action or ephemeral resource: `k8s:apps/v1:Job` gives
/// `k8s_apps_v1_job`.
pub fn terraform_type(package: &str, token: &str) -> String {
    let (module, name) = split(token);
    prefixed(package, &words(module, name, name))
}

/// The type name of a data source, which drops a leading `get`: `gclb:index:getUrlMap` gives
/// `gclb_url_map`.
pub fn terraform_data_source(package: &str, token: &str) -> String {
    let (module, name) = split(token);
    let noun = name.strip_prefix("get").filter(|rest| rest.starts_with(char::is_uppercase));
    prefixed(package, &words(module, name, noun.unwrap_or(name)))
}

/// The name of a provider function, which has no package prefix.
pub fn terraform_function(token: &str) -> String {
    let (module, name) = split(token);
    words(module, name, name)
}

fn split(token: &str) -> (&str, &str) {
    let rest = token.split_once(':').map_or(token, |(_, rest)| rest);
    rest.rsplit_once(':').unwrap_or(("", rest))
}

/// Bridged packages repeat the member's name as the last segment of its module.
fn words(module: &str, name: &str, shown: &str) -> String {
    let member = name.split('/').next().unwrap_or(name);
    let module = match module.rsplit_once('/') {
        Some((head, last)) if last.eq_ignore_ascii_case(member) => head,
        _ => module,
    };
    let segments: Vec<&str> = module.split('/').filter(|s| *s != "index").chain([shown]).collect();
    terraform_identifier(&segments.join("_"))
}

fn prefixed(package: &str, words: &str) -> String {
    format!("{}_{}", terraform_provider(package), words.trim_start_matches('_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_become_the_names_terraform_users_expect() {
        assert_eq!(terraform_type("gclb", "gclb:index:UrlMap"), "gclb_url_map");
        assert_eq!(terraform_type("docker", "docker:index/tag:Tag"), "docker_tag");
        assert_eq!(terraform_type("k8s", "k8s:apps/v1:Job"), "k8s_apps_v1_job");
        assert_eq!(terraform_type("a", "a:index:Map/flushAll"), "a_map_flush_all");
        assert_eq!(terraform_data_source("tfe", "tfe:index/getTeam:getTeam"), "tfe_team");
        assert_eq!(terraform_data_source("a", "a::getaway"), "a_getaway");
        assert_eq!(terraform_function("gclb:index:route"), "route");
        assert_eq!(terraform_identifier("$ref"), "ref");
        assert_eq!(terraform_identifier("3d"), "_3d");
    }
}
