//! What only Pulumi's SDKs and `pulumi do` reach.

use super::*;

#[test]
fn pulumi_invalidates_the_cache_in_a_method_and_lists_maps() {
    let emulator = Emulator::start();
    let stack = stack(Engine::Pulumi, &emulator);
    stack.run_python("gclb", include_str!("program.py")).assert_success();
    assert_eq!(emulator.invalidations("front"), [json!({"path": "/assets/*"})]);

    let listed = stack.command(&["do", "gclb:index:UrlMap", "list", "--all"]).assert_success().stdout;
    assert!(listed.contains(FRONT_ID), "{listed}");
}
