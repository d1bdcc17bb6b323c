//! Ten situations that users of other URL-map providers have reported.

use compute_emulator::{Call, Fault, On};
use engines::{Action, each_engine, each_hcl_engine, reference, workspace_binary};

use super::*;

each_engine!(
    two_stacks_share_one_load_balancer,
    entries_added_by_a_pipeline_survive,
    a_small_change_gives_a_small_plan,
    route_rules_may_be_declared_out_of_order,
    the_default_changes_between_service_and_redirect,
    a_backend_retires_with_its_route,
    a_host_cannot_be_claimed_twice,
    tests_cover_headers_and_redirects,
    the_map_changes_under_a_write,
    a_backend_has_many_spellings,
);
each_hcl_engine!(a_route_goes_before_its_backend);

/// Where `gclb route` says that a request to the stored map goes.
fn destination(stack: &Stack, emulator: &Emulator, url: &str) -> Value {
    stack.write("map.json", stored(emulator).to_string());
    stack.run_program(workspace_binary("gclb"), &["route", "map.json", url, "--json"]).json()["service"]
        .take()
}

fn two_stacks_share_one_load_balancer(engine: Engine) {
    let emulator = Emulator::start();
    let programs = [front(json!({})), routes(sites(&["a"])), routes(sites(&["b"]))];
    let stacks = programs.map(|program| applied(engine, &emulator, &program));
    assert_eq!(destination(&stacks[0], &emulator, "a.example.com/"), link("a"));
    assert_eq!(destination(&stacks[0], &emulator, "b.example.com/"), link("b"));
    stacks.iter().for_each(|stack| refreshed_plan(stack).assert_empty());

    stacks[1].destroy();
    let map = stored(&emulator);
    assert_eq!(map["defaultService"], link("web"));
    assert_eq!(json!({"hostRules": map["hostRules"], "pathMatchers": map["pathMatchers"]}), sites(&["b"]));
}

fn entries_added_by_a_pipeline_survive(engine: Engine) {
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &front(json!({"description": "before"})));
    let mut preview = sites(&["pr-41"]);
    preview["pathMatchers"][0]["headerAction"] = json!({"requestHeadersToRemove": ["cookie"]});
    preview["pathMatchers"][0]["futureField"] = json!({"ratio": 0.5, "on": false});
    emulator.edit_map("front", |map| append(map, &preview));
    let before = stored(&emulator);
    refreshed_plan(&stack).assert_empty();

    stack.set_program(&front(json!({"description": "after"})));
    stack.apply();
    let after = stored(&emulator);
    assert_eq!(after, with(before, json!({"description": "after", "fingerprint": after["fingerprint"]})));
}

fn a_small_change_gives_a_small_plan(engine: Engine) {
    let names: Vec<String> = (0..=30).map(|number| format!("t{number:02}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &front(sites(&names[1..])));
    stack.set_program(&front(sites(&names)));
    let shown = stack.plan_text();
    assert!(shown.contains("t00.example.com") && !shown.contains("t17.example.com"), "{shown}");
    // Terraform shows list blocks, and so matchers, by position.
    assert!(engine != Engine::Pulumi || !shown.contains("t17"), "{shown}");
    stack.apply();
    assert_eq!(hosts(&emulator), names);
    refreshed_plan(&stack).assert_empty();
}

fn one_site(route_rules: Value, more: Value) -> Program {
    let matchers = json!([{"name": "app", "defaultService": "stable", "routeRules": route_rules}]);
    front(with(with(sites(&["app"]), json!({"pathMatchers": matchers})), more))
}

fn route_rules_may_be_declared_out_of_order(engine: Engine) {
    let rules = [(100, "/", "web"), (9, "/api/v2/", "api-next"), (20, "/api/", "api")].map(
        |(priority, prefix, service)| json!({"priority": priority, "matchRules": [{"prefixMatch": prefix}], "service": service}),
    );
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &one_site(json!(rules), json!({})));
    let sent = stored(&emulator)["pathMatchers"][0]["routeRules"].take();
    assert_eq!(items(&sent).iter().map(|rule| &rule["priority"]).collect::<Vec<_>>(), [9, 20, 100]);
    refreshed_plan(&stack).assert_empty();
    assert_eq!(destination(&stack, &emulator, "app.example.com/api/v2/x"), link("api-next"));
}

fn the_default_changes_between_service_and_redirect(engine: Engine) {
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &front(json!({})));
    let redirect = json!({"httpsRedirect": true});
    for default in [json!({"defaultUrlRedirect": redirect}), json!({"defaultService": link("web")})] {
        emulator.clear_log();
        stack.set_program(&front(json!({
            "defaultService": default["defaultService"],
            "defaultUrlRedirect": default["defaultUrlRedirect"],
        })));
        stack.apply();
        let map = stored(&emulator);
        assert_eq!(map["defaultService"], default["defaultService"]);
        assert_eq!(map["defaultUrlRedirect"], default["defaultUrlRedirect"]);
        assert_eq!(writes(&emulator), [Call::Update]);
    }
}

fn writes(emulator: &Emulator) -> Vec<Call> {
    emulator.requests().iter().map(|request| request.call).filter(|call| call.is_write()).collect()
}

fn a_backend_retires_with_its_route(engine: Engine) {
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &front(sites(&["north", "south"])));
    emulator.put_map("projects/demo-project/global/targetHttpProxies/edge", json!({"urlMap": FRONT_ID}));
    emulator.configure(|config| config.operation_time = std::time::Duration::from_millis(700));
    emulator.clear_log();
    stack.set_program(&front(sites(&["north"])));
    stack.apply();
    assert_eq!(writes(&emulator), [Call::Update]);
    assert!(!stored(&emulator).to_string().contains("south"));
}

/// The layout that the guide to sharing recommends.
fn a_route_goes_before_its_backend(engine: Engine) {
    const BACKEND: ResourceType =
        ResourceType::new("google:compute:BackendService", "google_compute_backend_service");
    let emulator = emulator_with(sites(&["north"]));
    let stack = stack(engine, &emulator).with_provider(Provider::google());
    let mut south = sites(&["south"]);
    south["pathMatchers"][0]["defaultService"] = reference("backend", "id");
    stack.set_program(&routes(south).resource(Resource::new("backend", BACKEND, json!({"name": "south"}))));
    stack.apply();
    emulator.clear_log();
    stack.set_program(&Program::new());
    stack.apply();
    assert_eq!(
        (writes(&emulator), hosts(&emulator)),
        (vec![Call::Update, Call::Delete], vec!["north".into()])
    );
}

fn a_host_cannot_be_claimed_twice(engine: Engine) {
    let emulator = emulator_with(sites(&["docs"]));
    let stack = stack(engine, &emulator);
    let mut common = sites(&["common"]);
    common["hostRules"][0]["hosts"] = json!(["docs.example.com", "blog.example.com"]);
    let mut both = sites(&["docs"]);
    append(&mut both, &common);
    for program in [front(both), routes(common)] {
        stack.set_program(&program);
        stack.try_plan().unwrap_err().assert_error(&["docs.example.com", "\"docs\"", "\"common\""]);
    }
    assert_eq!(emulator.write_count(), 0);
}

fn tests_cover_headers_and_redirects(engine: Engine) {
    let program = |code: u16| {
        let early =
            json!({"prefixMatch": "/", "headerMatches": [{"headerName": "x-ring", "exactMatch": "early"}]});
        let redirect = json!({"prefixRedirect": "/new/", "redirectResponseCode": "PERMANENT_REDIRECT"});
        let rules = json!([
            {"priority": 1, "matchRules": [early], "service": "canary"},
            {"priority": 2, "matchRules": [{"prefixMatch": "/old/"}], "urlRedirect": redirect},
        ]);
        let host = "app.example.com";
        let tests = json!([
            {"host": host, "path": "/", "headers": [{"name": "x-ring", "value": "early"}], "service": "canary"},
            {"host": host, "path": "/", "service": "stable"},
            {
                "host": host,
                "path": "/old/a",
                "expectedRedirectResponseCode": code,
                "expectedOutputUrl": "http://app.example.com/new/a",
            },
        ]);
        one_site(rules, json!({"tests": tests}))
    };
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &program(308));
    assert_eq!(items(&stored(&emulator)["tests"]).len(), 3);
    emulator.clear_log();
    stack.set_program(&program(301));
    stack.try_plan().unwrap_err().assert_error(&["expected: redirect 301", "redirect 308", "route rule 2"]);
    assert!(emulator.requests().iter().all(|request| request.call == Call::Get));
}

fn the_map_changes_under_a_write(engine: Engine) {
    let emulator = emulator_with(json!({}));
    let stack = applied(engine, &emulator, &routes(sites(&["stale"])));

    // A short timeout spares the test most of the 40 seconds that the provider would go on trying.
    let inputs = with(sites(&["ours"]), json!({"urlMap": "front"}));
    if engine == Engine::Pulumi {
        let options = json!({"customTimeouts": {"update": "3s"}});
        let resource = json!({"type": "gclb:index:UrlMapRoutes", "properties": inputs, "options": options});
        stack.set_source(&format!("resources:\n  routes: {resource}\n"));
    } else {
        stack.set_program(&routes(with(inputs, json!({"timeouts": {"update": "3s"}}))));
    }
    emulator.inject(On::write().times(usize::MAX), Fault::Status(412));
    stack.try_apply().unwrap_err().assert_error(&["fingerprint"]);
    emulator.clear_faults();
    stack.plan().assert_changes(&[("routes", Action::Update)]);

    stack.set_program(&routes(sites(&["ours"])));
    emulator.before_next_write("front", |map| append(map, &sites(&["theirs"])));
    emulator.clear_log();
    stack.apply();
    assert_eq!((hosts(&emulator), emulator.write_count()), (vec!["ours".into(), "theirs".into()], 2));
}

fn a_backend_has_many_spellings(engine: Engine) {
    let program = |expected: &str| {
        let rule = json!({"paths": ["/x"], "service": "projects/demo-project/global/backendServices/web"});
        front(with(
            sites(&["a"]),
            json!({
                "defaultService": link("web").replace("www.", "compute."),
                "pathMatchers": [{"name": "a", "defaultService": "a", "pathRules": [rule]}],
                "tests": [{"host": "a.example.com", "path": "/x", "service": expected}],
            }),
        ))
    };
    let emulator = Emulator::start();
    let stack = applied(engine, &emulator, &program("global/backendServices/web"));
    assert_eq!(stored(&emulator)["tests"][0]["service"], link("web"));
    stack.refresh();
    stack.plan().assert_empty();
    stack.set_program(&program("projects/acme-other/global/backendServices/web"));
    stack.try_plan().unwrap_err().assert_error(&["acme-other", "actual:"]);
}
