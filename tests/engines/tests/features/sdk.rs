//! A Python program on a generated SDK, which is also what calls methods: YAML cannot.

use engines::{Engine, repository};
use serde_json::json;

use crate::{Showcase, stack};

#[test]
pub fn pulumi_runs_a_python_program_that_calls_methods() {
    let stack = stack(Engine::Pulumi);
    let schema = stack.command(&["package", "get-schema", "showcase"]).assert_success().stdout;
    stack.write("schema.json", schema);
    stack.run_program("gensdk", &["schema.json", "sdk"]).assert_success();
    // What installing the SDK would leave, and where it looks for its version.
    let metadata = "Metadata-Version: 2.1\nName: pulumi_showcase\nVersion: 0.1.0\n";
    stack.write("sdk/pulumi_showcase-0.1.0.dist-info/METADATA", metadata);
    stack.write("program.py", include_str!("program.py"));

    let python = repository().join("target/engines/python/bin/python");
    let outputs = stack.run_program(python, &["program.py"]).assert_success().json();
    assert_eq!(outputs["settings"]["value"], json!([5, r#"{"looks": "like JSON"}"#, {"team": "web"}]));
    assert_eq!(outputs["flushed"], json!({"value": "fake://east/plain-name/images", "secret": false}));
    assert_eq!(outputs["flushedSecret"], json!({"value": "fake://west/name-s3cr3t/", "secret": true}));
    assert_eq!(outputs["link"]["value"], "fake://west/r1/about");
    assert_eq!(outputs["region"]["value"], "west");
    assert_eq!(stack.reached("flush"), 2);
    let state = stack.state();
    assert!(!state.to_string().to_lowercase().contains("s3cr3t"), "{state:#}");
}
