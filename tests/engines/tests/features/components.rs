//! Components, which only Pulumi has.

use engines::{Action, Engine};
use serde_json::Value;

use crate::{Showcase, assert_mentions, stack};

/// The resource of this name in an exported state.
fn named<'a>(state: &'a Value, name: &str) -> &'a Value {
    let (resources, suffix) = (state["deployment"]["resources"].as_array().unwrap(), format!("::{name}"));
    resources.iter().find(|resource| resource["urn"].as_str().unwrap().ends_with(&suffix)).unwrap()
}

#[test]
fn pulumi_constructs_children_with_the_components_options_and_inputs() {
    let stack = stack(Engine::Pulumi);
    let program = |size: u32| {
        stack.set_source(&format!(
            "
resources:
  west: {{type: pulumi:providers:showcase, properties: {{region: west}}}}
  first: {{type: showcase:Bucket}}
  other: {{type: showcase:Bucket}}
  site:
    type: showcase:Site
    properties: {{domain: 'r${{first.revision}}', code: {{fn::secret: code-s3cr3t}}, size: {size}}}
    options: {{provider: '${{west}}', dependsOn: ['${{other}}'], protect: true}}
outputs:
  url: ${{site.url}}
  greeting: ${{site.greeting}}"
        ));
    };
    program(0);
    stack.try_plan().unwrap_err().assert_error(&["size", "a site needs some room"]);
    program(3);
    let all = ["first", "other", "site", "site-bucket", "site-ticket"];
    stack.plan().assert_changes(&all.map(|name| (name, Action::Create)));
    stack.apply();
    assert_eq!(stack.held("west/buckets/r1")["bucket"]["size"], 3);
    assert_eq!(stack.held("west/tickets/t-code-s3cr3t")["event"], "fake://west/r1");
    let outputs = stack.outputs();
    assert!(outputs["url"] == "fake://west/r1" && outputs["greeting"] == "say CODE-S3CR3T", "{outputs}");

    let state = stack.state();
    assert!(!state.to_string().to_lowercase().contains("s3cr3t"), "{state:#}");
    let (bucket, ticket) = (named(&state, "site-bucket"), named(&state, "site-ticket"));
    assert!(bucket["parent"] == named(&state, "site")["urn"] && bucket["protect"] == true, "{bucket:#}");
    assert_mentions(&bucket["dependencies"].to_string(), &["::first", "::other"]);
    assert_mentions(&ticket["propertyDependencies"]["event"].to_string(), &["::site-bucket"]);

    program(4);
    let plan = stack.plan();
    assert_eq!((plan.actions["site-bucket"], plan.actions["site-ticket"]), (Action::Update, Action::NoOp));
}

#[test]
fn pulumi_constructs_a_component_within_another() {
    let stack = stack(Engine::Pulumi);
    stack.set_source(
        "
resources:
  west: {type: pulumi:providers:showcase, properties: {region: west}}
  first: {type: showcase:Bucket}
  m: {type: showcase:Mirror, properties: {domain: 'r${first.revision}'}, options: {provider: '${west}'}}
  last: {type: showcase:Bucket, properties: {name: last, labels: {url: '${m.url}', greeting: '${m.greeting}'}}}",
    );
    let all = ["first", "m", "m-site", "m-site-bucket", "m-site-ticket", "last"];
    stack.plan().assert_changes(&all.map(|name| (name, Action::Create)));
    stack.apply();
    assert_eq!(
        stack.held("east/buckets/last")["bucket"]["labels"],
        serde_json::json!({"url": "fake://west/r1-mirror", "greeting": "say MIRROR-S3CR3T"})
    );
    let state = stack.state();
    assert!(!state.to_string().to_lowercase().contains("s3cr3t"), "{state:#}");
    assert_mentions(
        &named(&state, "m-site-bucket")["propertyDependencies"]["name"].to_string(),
        &["::first"],
    );
    stack.plan().assert_empty();
}
