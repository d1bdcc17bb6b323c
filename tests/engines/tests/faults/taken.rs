//! A removal takes effect though its run is stopped, and another team takes the keys before the retry.

use super::*;

/// Our site `b` as the other team has it: with the same host rule, and a backend of its own.
fn with_their_b(names: &[&str]) -> Value {
    let mut map = sites(&[names, &["b"]].concat());
    map["pathMatchers"][names.len()]["defaultService"] = link(THEIRS).into();
    map["defaultService"] = link("web").into();
    map
}

fn routes(names: &[&str], releases: bool) -> Program {
    let mut inputs = sites(names);
    (inputs["urlMap"], inputs["release"]) = ("front".into(), releases.into());
    Program::new().resource(Resource::new("routes", ROUTES, inputs))
}

/// Applies the sites `a` and `b`, and stops the removal of `b`, or of both, once the API has it.
fn stopped_in_removal(engine: Engine, stop: Stop, destroys: bool) -> Trial {
    let trial = Trial::new(engine, stop);
    trial.emulator.put_map("front", json!({"defaultService": link("web")}));
    trial.stack.set_program(&routes(&["a", "b"], false));
    trial.stack.apply();
    if !destroys {
        trial.stack.set_program(&routes(&["a"], false));
    }
    let gate = trial.emulator.hold(On::write(), Phase::After);
    let mut running = trial.spawn(destroys);
    running.wait_for(&gate);
    trial.end(running);
    drop(gate);
    assert!(!sites_in(&trial.emulator.map("front").unwrap()).contains(&"b"));
    trial
}

/// `terraform destroy` would first plan the declared entries, and meet the new owner's as conflicts.
fn retire(stack: &Stack) -> engines::Run {
    stack.set_program(&Program::new());
    let run = stack.apply();
    assert!(stack.resources().is_empty());
    run
}

fn an_interrupted_destroy_spares_the_next_owner(engine: Engine) {
    let Trial { emulator, stack, .. } = stopped_in_removal(engine, Stop::Interrupt, true);
    emulator.put_map("front", with_their_b(&[]));
    emulator.clear_log();
    // Pulumi stores nothing of a failed delete, so it cannot tell this from drift.
    if engine == Engine::Pulumi {
        stack.try_destroy().unwrap_err().assert_error(&["pathMatchers[\"b\"]", "from state"]);
    } else {
        assert!(retire(&stack).warnings().concat().contains("b.example.com"));
    }
    assert_eq!(emulator.write_count(), 0);
}

fn a_killed_destroy_spares_the_next_owner(engine: Engine) {
    let Trial { emulator, stack, .. } = stopped_in_removal(engine, Stop::KillProvider, true);
    emulator.put_map("front", with_their_b(&[]));
    emulator.clear_log();
    stack.try_destroy().unwrap_err().assert_error(&["pathMatchers[\"b\"]", "from state"]);
    assert_eq!(emulator.write_count(), 0);
}

fn a_refresh_after_a_killed_destroy_gives_up_the_keys(engine: Engine) {
    let Trial { emulator, stack, .. } = stopped_in_removal(engine, Stop::KillProvider, true);
    stack.refresh();
    emulator.put_map("front", with_their_b(&[]));
    emulator.clear_log();
    stack.try_apply().unwrap_err().assert_error(&["b.example.com", "not owned"]);
    retire(&stack);
    assert_eq!(emulator.write_count(), 0);
}

fn a_killed_update_spares_the_next_owner(engine: Engine) {
    let Trial { emulator, stack, .. } = stopped_in_removal(engine, Stop::KillProvider, false);
    emulator.put_map("front", with_their_b(&["a"]));
    stack.try_apply().unwrap_err().assert_error(&["pathMatchers[\"b\"]", "`release` to leave it"]);
    stack.set_program(&routes(&["a"], true));
    stack.apply();
    stack.set_program(&routes(&[], false));
    stack.apply();
    assert_eq!(sites_in(&emulator.map("front").unwrap()), ["b"]);
}

engines::each_engine!(
    an_interrupted_destroy_spares_the_next_owner,
    a_killed_destroy_spares_the_next_owner,
    a_refresh_after_a_killed_destroy_gives_up_the_keys,
    a_killed_update_spares_the_next_owner,
);
