//! From create to destroy, beside an outsider.

use engines::{Action, each_engine, each_hcl_engine, reference};

use super::*;

each_engine!(
    a_map_lives_beside_an_outsider,
    a_regional_map_and_its_routes_start_together,
    routes_can_be_replaced_in_place,
    an_entry_changes_hands_without_a_write,
    exclusive_removes_strays,
    an_import_takes_only_what_is_declared,
);
each_hcl_engine!(tainted_resources_are_replaced);

fn a_map_lives_beside_an_outsider(engine: Engine) {
    let emulator = Emulator::start();
    let stack = stack(engine, &emulator);
    stack.set_program(&front(sites(&["a"])).output("link", reference("front", "selfLink")));
    stack.plan().assert_changes(&[("front", Action::Create)]);
    stack.apply();
    assert_eq!(stack.outputs()["link"], format!("{LINK_BASE}{FRONT_ID}"));
    emulator.edit_map("front", |map| append(map, &sites(&["theirs"])));
    refreshed_plan(&stack).assert_empty();

    stack.set_program(&front(sites(&["b"])));
    stack.plan().assert_changes(&[("front", Action::Update)]);
    stack.apply();
    assert_eq!(hosts(&emulator), ["b", "theirs"]);

    emulator.edit_map("front", |map| map["pathMatchers"][1]["defaultService"] = link("drifted").into());
    refreshed_plan(&stack).assert_changes(&[("front", Action::Update)]);
    stack.apply();
    assert_eq!(stored(&emulator)["pathMatchers"][1]["defaultService"], link("b"));

    stack.try_destroy().unwrap_err().assert_error(&["theirs.example.com", "force_destroy"]);
    assert_eq!(hosts(&emulator), ["b", "theirs"]);
    stack.set_program(&front(json!({"forceDestroy": true})));
    stack.apply();
    assert_eq!(hosts(&emulator), ["theirs"]);

    stack.set_program(&front(json!({"name": "next"})));
    stack.plan().assert_changes(&[("front", Action::Replace)]);
    stack.apply();
    assert_eq!(emulator.map_paths(), [FRONT_ID.replace("front", "next")]);
    stack.destroy();
    assert_eq!(emulator.map_paths(), [""; 0]);
}

fn a_regional_map_and_its_routes_start_together(engine: Engine) {
    let emulator = Emulator::start();
    let map = json!({"name": "front", "region": "europe-west1", "defaultService": "web"});
    let site = json!({
        "urlMap": reference("map", "id"),
        "hostRules": [{"hosts": ["a.example.com"], "pathMatcher": "a"}],
        "pathMatchers": [{"name": "a", "defaultService": "a"}],
    });
    let path = json!({
        "region": "europe-west1",
        "pathMatchers": [{"name": "a", "pathRules": [{"paths": ["/cart/*"], "service": "cart"}]}],
        "tests": [{"host": "a.example.com", "path": "/cart/1", "service": "cart"}],
    });
    let stack = stack(engine, &emulator);
    stack.set_program(
        &Program::new()
            .resource(Resource::new("map", REGION_MAP, map))
            .resource(routes_named("site", site))
            .resource(routes_named("path", path).depends_on("site")),
    );
    assert_eq!(stack.plan().changes().len(), 3);
    stack.apply();
    let map = emulator.map("projects/demo-project/regions/europe-west1/urlMaps/front").unwrap();
    assert_eq!(map["tests"][0]["service"], link("cart").replace("global", "regions/europe-west1"));
    refreshed_plan(&stack).assert_empty();
    stack.destroy();
    assert_eq!(emulator.map_paths(), [""; 0]);
}

fn routes_can_be_replaced_in_place(engine: Engine) {
    let emulator = emulator_with(sites(&["theirs"]));
    let stack = applied(engine, &emulator, &routes(sites(&["a"])));
    emulator.clear_log();
    if engine == Engine::Pulumi {
        // Pulumi creates first, and does not tell the provider what the new resource replaces.
        stack.set_program(&routes(with(sites(&["a"]), json!({"adopt": true}))));
        stack.command(&["up", "--replace=**::routes"]).assert_success();
        assert_eq!(emulator.write_count(), 0);
        stack.set_program(&routes(sites(&["a"])));
        stack.apply();
    } else {
        stack.command(&["apply", "-auto-approve", "-replace=gclb_url_map_routes.routes"]).assert_success();
        assert_eq!(emulator.write_count(), 2);
    }
    assert_eq!(hosts(&emulator), ["a", "theirs"]);

    // The same map under another spelling is no change, and another resource gets no share of it.
    let respelled = routes(with(sites(&["a"]), json!({"urlMap": FRONT_ID})));
    stack.set_program(&respelled);
    stack.plan().assert_empty();
    let rival = json!({"hostRules": [{"hosts": ["a.example.com"], "pathMatcher": "theirs"}]});
    stack.set_program(&respelled.resource(routes_named("rival", rival)));
    stack.try_plan().unwrap_err().assert_error(&["a.example.com", "already exists"]);
}

fn tainted_resources_are_replaced(engine: Engine) {
    let emulator = Emulator::start();
    let program = front(json!({})).resource(routes_named("routes", sites(&["a"])).depends_on("front"));
    let stack = applied(engine, &emulator, &program);
    let addresses = ["gclb_url_map_routes.routes", "gclb_url_map.front"];
    for tainted in [&addresses[..1], &addresses] {
        tainted.iter().for_each(|address| drop(stack.command(&["taint", address]).assert_success()));
        emulator.clear_log();
        stack.apply();
        assert_eq!((hosts(&emulator), emulator.write_count()), (vec!["a".into()], 2 * tainted.len()));
    }
}

fn an_entry_changes_hands_without_a_write(engine: Engine) {
    let emulator = emulator_with(json!({}));
    let old = applied(engine, &emulator, &routes(with(sites(&["a"]), json!({"release": true}))));
    emulator.clear_log();
    let new = applied(engine, &emulator, &routes(with(sites(&["a"]), json!({"adopt": true}))));
    old.destroy();
    assert_eq!((hosts(&emulator), emulator.write_count()), (vec!["a".into()], 0));
    new.destroy();
    assert_eq!(hosts(&emulator), [""; 0]);
}

fn exclusive_removes_strays(engine: Engine) {
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &front(with(sites(&["a"]), json!({"exclusive": true}))));
    emulator.edit_map("front", |map| append(map, &sites(&["stray"])));
    let plan = refreshed_plan(&stack);
    plan.assert_changes(&[("front", Action::Update)]);
    assert!(plan.warnings.concat().contains("stray.example.com"), "{:?}", plan.warnings);
    stack.apply();
    assert_eq!(hosts(&emulator), ["a"]);
}

fn an_import_takes_only_what_is_declared(engine: Engine) {
    let emulator = emulator_with(sites(&["a", "b", "theirs"]));
    let stack = stack(engine, &emulator);
    let program = front(sites(&["a"])).resource(routes_named("routes", sites(&["b"])));
    stack.set_program(&program);
    stack.import(MAP, "front", "front");
    stack.import(ROUTES, "routes", FRONT_ID);
    let plan = stack.plan();
    plan.assert_changes(&[("front", Action::Update), ("routes", Action::Update)]);
    assert!(plan.warnings.concat().contains("stay in the map"), "{:?}", plan.warnings);
    stack.apply();
    assert_eq!(emulator.write_count(), 0);

    stack.set_program(&front(json!({})));
    stack.apply();
    assert_eq!(hosts(&emulator), ["theirs"]);
}
