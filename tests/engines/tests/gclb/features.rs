//! The data source, the function, cache invalidation, listing and the component.

use engines::{Action, each_engine};

use super::*;

each_engine!(a_map_is_looked_up_and_routed);

fn a_map_is_looked_up_and_routed(engine: Engine) {
    let emulator = emulator_with(sites(&["a"]));
    let stack = stack(engine, &emulator);
    stack.set_source(match engine {
        Engine::Pulumi => {
            r#"
variables:
  front:
    fn::invoke: {function: "gclb:index:getUrlMap", arguments: {name: front}}
  routed:
    fn::invoke: {function: "gclb:index:route", arguments: {map: "${front.json}", url: a.example.com/x}}
outputs:
  id: ${front.id}
  matcher: ${front.pathMatchers[0].name}
  service: ${routed.service}
"#
        }
        _ => {
            r#"
data "gclb_url_map" "front" { name = "front" }
output "id" { value = data.gclb_url_map.front.id }
output "matcher" { value = data.gclb_url_map.front.path_matcher[0].name }
output "service" { value = provider::gclb::route(data.gclb_url_map.front.json, "a.example.com/x", null).service }
"#
        }
    });
    stack.apply();
    assert_eq!(stack.outputs(), json!({"id": FRONT_ID, "matcher": "a", "service": link("a")}));
}

#[test]
fn terraform_invalidates_the_cache_in_an_action() {
    let emulator = emulator_with(json!({}));
    let stack = stack(Engine::Terraform, &emulator);
    stack.set_source(
        r#"
action "gclb_url_map_invalidate_cache" "assets" {
  config {
    id              = "front"
    path            = "/assets/*"
    backend_service = "web"
  }
}
"#,
    );
    let invoke = "-invoke=action.gclb_url_map_invalidate_cache.assets";
    stack.command(&["apply", "-auto-approve", invoke]).assert_success();
    let backend = "projects/demo-project/global/backendServices/web";
    assert_eq!(emulator.invalidations("front"), [json!({"path": "/assets/*", "backendService": backend})]);
}

#[test]
fn terraform_lists_maps() {
    let emulator = emulator_with(sites(&["a"]));
    emulator.put_map("other", json!({"defaultService": link("web")}));
    emulator.configure(|config| config.page_size = 1);
    let stack = stack(Engine::Terraform, &emulator);
    stack.set_source("");
    stack.write("maps.tfquery.hcl", "list \"gclb_url_map\" \"all\" {\n  provider = gclb\n}\n");
    let listed =
        stack.command(&["query", "-no-color", "-generate-config-out=found.tf"]).assert_success().text();
    assert!(listed.contains(FRONT_ID) && listed.contains("urlMaps/other"), "{listed}");
    stack.plan().assert_changes(&[("all_0", Action::Import), ("all_1", Action::Import)]);
}

#[test]
fn pulumi_builds_a_site() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Pulumi, &emulator);
    stack.set_source(
        r#"
resources:
  front:
    type: gclb:index:UrlMap
    properties: {name: front, defaultService: web}
  shop:
    type: gclb:index:Site
    properties:
      urlMap: ${front.id}
      host: shop.example.com
      defaultService: shop
      paths: {"/cart/*": cart, /search: search}
outputs:
  matcher: ${shop.pathMatcher}
"#,
    );
    assert_eq!(stack.plan().actions["shop-routes"], Action::Create);
    stack.apply();
    let map = stored(&emulator);
    assert_eq!(
        map["hostRules"],
        json!([{"hosts": ["shop.example.com"], "pathMatcher": stack.outputs()["matcher"]}])
    );
    let expected: Vec<_> =
        items(&map["tests"]).iter().map(|test| test["service"].as_str().unwrap()).collect();
    assert_eq!(expected, ["cart", "search", "shop"].map(link));
    refreshed_plan(&stack).assert_empty();
    stack.destroy();
    assert_eq!(emulator.map_paths(), [""; 0]);
}
