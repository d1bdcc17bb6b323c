//! Real engines load the providers that are generated from public schemas.

use corpus::{Corpus, PACKAGE_VARIABLE};
use engines::{Engine, Provider, Stack};

#[test]
#[ignore = "needs a folder of schemas in SUTLER_CORPUS, and takes minutes"]
fn terraform_and_opentofu_load_every_resource() {
    let corpus = Corpus::generate();
    let binary = corpus.provider();
    for (stem, source) in &corpus.schemas {
        let schema: serde_json::Value = serde_json::from_str(source.text()).unwrap();
        let resources = schema["resources"].as_object().into_iter().flat_map(|resources| resources.values());
        let expected =
            resources.filter(|spec| spec["isComponent"] != true && spec["isOverlay"] != true).count();
        let name = schema["name"].as_str().unwrap().to_lowercase().replace('_', "-");
        for engine in [Engine::Terraform, Engine::Tofu] {
            let stack = Stack::new(engine)
                .with_provider(Provider::new(&name, &binary))
                .with_env(PACKAGE_VARIABLE, stem);
            stack.set_source("");
            let loaded = stack.command(&["providers", "schema", "-json"]).assert_success().json();
            let loaded = &loaded["provider_schemas"][format!("sutler.dev/sutler/{name}")];
            assert!(loaded.is_object(), "{stem} under {engine:?}");
            let found = loaded["resource_schemas"].as_object().map_or(0, serde_json::Map::len);
            assert_eq!(found, expected, "{stem} under {engine:?}");
        }
    }
}
