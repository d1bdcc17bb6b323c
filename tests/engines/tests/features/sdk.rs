//! A Python program on a generated SDK, which is also what calls methods: YAML cannot.

use engines::Engine;
use serde_json::json;

use crate::{Showcase, stack};

#[test]
pub fn pulumi_runs_a_python_program_that_calls_methods() {
    let stack = stack(Engine::Pulumi);
    let outputs = stack.run_python("showcase", include_str!("program.py")).assert_success().json();
    assert_eq!(outputs["settings"]["value"], json!([5, r#"{"looks": "like JSON"}"#, {"team": "web"}]));
    assert_eq!(outputs["flushed"], json!({"value": "fake://east/plain-name/images", "secret": false}));
    assert_eq!(outputs["flushedSecret"], json!({"value": "fake://west/name-s3cr3t/", "secret": true}));
    assert_eq!(outputs["link"]["value"], "fake://west/r1/about");
    assert_eq!(outputs["region"]["value"], "west");
    assert_eq!(stack.reached("flush"), 2);
    let state = stack.state();
    assert!(!state.to_string().to_lowercase().contains("s3cr3t"), "{state:#}");
}
