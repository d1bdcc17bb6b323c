//! State that an earlier release wrote, under the same type and under another.

use engines::Engine;

use crate::{Showcase, stack};

fn old_state_is_upgraded_or_moved_and_nothing_is_replaced(engine: Engine) {
    let mut stack = stack(engine).with_env("SHOWCASE_LEGACY", "1");
    stack.set_either(
        r#"resource "showcase_bucket" "same" {
          name      = "one"
          megabytes = 2000
          passcode  = "first-s3cr3t"
        }
        resource "showcase_bin" "moved" {
          name      = "two"
          megabytes = 3000
          passcode  = "second-s3cr3t"
        }"#,
        "
resources:
  same: {type: showcase:Bucket, properties: {name: one, megabytes: 2000, passcode: first-s3cr3t}, options: {version: 0.0.9}}
  moved: {type: showcase:Bin, properties: {name: two, megabytes: 3000, passcode: second-s3cr3t}, options: {version: 0.0.9}}",
    );
    stack.offer_as_version("showcase", "0.0.9");
    stack.apply();

    stack.remove_env("SHOWCASE_LEGACY");
    let program = |size: u32| {
        stack.set_either(
            &format!(
                r#"resource "showcase_bucket" "same" {{
                  name = "one"
                  size = {size}
                  pin  = "first-s3cr3t"
                }}
                resource "showcase_bucket" "moved" {{
                  name = "two"
                  size = 3
                  pin  = "second-s3cr3t"
                }}
                moved {{
                  from = showcase_bin.moved
                  to   = showcase_bucket.moved
                }}
                output "urls" {{ value = [showcase_bucket.same.url, showcase_bucket.moved.url] }}"#
            ),
            &format!(
                "
resources:
  same: {{type: showcase:Bucket, properties: {{name: one, size: {size}, pin: first-s3cr3t}}}}
  moved: {{type: showcase:Bucket, properties: {{name: two, size: 3, pin: second-s3cr3t}}}}
outputs:
  urls: ['${{same.url}}', '${{moved.url}}']"
            ),
        );
    };
    program(2);
    stack.apply();
    assert_eq!(["create", "update", "delete"].map(|step| stack.reached(step)), [0, 0, 0]);
    assert_eq!(stack.outputs()["urls"], serde_json::json!(["fake://east/one", "fake://east/two"]));
    stack.plan().assert_empty();
    if engine == Engine::Pulumi {
        assert!(!stack.state().to_string().contains("s3cr3t"));
    }

    program(4);
    stack.apply();
    assert_eq!(stack.held("east/buckets/one")["bucket"]["size"], 4);
    assert_eq!(["create", "update", "delete"].map(|step| stack.reached(step)), [0, 1, 0]);
}

engines::each_engine!(old_state_is_upgraded_or_moved_and_nothing_is_replaced);
