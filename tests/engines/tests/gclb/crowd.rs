//! Many writers at once.

use std::time::Duration;

use engines::{Step, each_engine};

use super::*;

each_engine!(a_hundred_routes_take_few_writes);

fn a_hundred_routes_take_few_writes(engine: Engine) {
    let emulator = emulator_with(json!({}));
    emulator.configure(|config| config.operation_time = Duration::from_secs(1));
    let tenants =
        (0..100).map(|number| format!("t{number}")).map(|name| routes_named(&name, sites(&[&name])));
    applied(engine, &emulator, &tenants.fold(Program::new(), Program::resource));
    assert_eq!(hosts(&emulator).len(), 100);
    assert!(emulator.write_count() <= 25, "{} writes", emulator.write_count());
}

#[test]
fn eight_engines_change_one_map_at_once() {
    let emulator = emulator_with(sites(&["theirs"]));
    emulator.configure(|config| config.operation_time = Duration::from_millis(300));
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let stacks: Vec<Stack> =
        Engine::ALL.into_iter().cycle().take(8).map(|engine| stack(engine, &emulator)).collect();
    for (stack, name) in stacks.iter().zip(names) {
        stack.set_program(&routes(sites(&[name])));
    }
    let all_at_once = |step| {
        let running: Vec<_> = stacks.iter().map(|stack| stack.spawn(step)).collect();
        running.into_iter().for_each(|mut run| drop(run.wait().assert_success()));
    };
    all_at_once(Step::Apply);
    assert_eq!(hosts(&emulator), [&names[..], &["theirs"]].concat());
    all_at_once(Step::Destroy);
    assert_eq!(hosts(&emulator), ["theirs"]);
}
