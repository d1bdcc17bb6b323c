//! Terraform drops a resource's private state when its provider dies in an update.

use super::*;

fn a_kill_in_the_first_apply_after_an_import_takes_nothing_over(engine: Engine) {
    let Trial { emulator, stack, .. } = Trial::new(engine, Stop::KillProvider);
    let with_default = |names: &[&str]| {
        let mut map = sites(names);
        map["defaultService"] = link("web").into();
        map
    };
    emulator.put_map("front", with_default(&["a", THEIRS]));
    let mut inputs = with_default(&["a", "b"]);
    inputs["name"] = "front".into();
    stack.set_program(&Program::new().resource(Resource::new("front", MAP, inputs)));
    stack.import(MAP, "front", &format!("projects/{PROJECT}/global/urlMaps/front"));

    let gate = emulator.hold(On::write(), Phase::After);
    let mut running = stack.spawn(Step::Apply);
    running.wait_for(&gate);
    running.signal_provider(Signal::KILL);
    assert!(!running.wait().status.success());
    drop(gate);

    emulator.put_map("front", with_default(&["a", THEIRS]));
    stack.apply();
    assert_eq!(sites_in(&emulator.map("front").unwrap()), ["a", "b", THEIRS]);
    stack.plan().assert_empty();
}

engines::each_hcl_engine!(a_kill_in_the_first_apply_after_an_import_takes_nothing_over);
