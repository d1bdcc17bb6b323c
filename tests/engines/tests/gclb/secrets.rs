//! The access token, which no log, error or state may show.

use compute_emulator::{Fault, On};

use super::*;

engines::each_engine!(the_token_is_not_shown_at_the_most_verbose_logging);

fn the_token_is_not_shown_at_the_most_verbose_logging(engine: Engine) {
    let emulator = Emulator::start();
    let stack = stack(engine, &emulator)
        .with_env("GOOGLE_OAUTH_ACCESS_TOKEN", "token-s3cr3t")
        .with_env("TF_LOG_PROVIDER", "trace");
    stack.set_program(&front(sites(&["a"])));
    let run = |verb: &str| {
        let run = match (engine, verb) {
            (Engine::Pulumi, "apply") => stack.command(&["up", "--skip-preview", "--diff", "--debug"]),
            (Engine::Pulumi, _) => stack.command(&[verb, "--skip-preview", "--diff", "--debug"]),
            _ => stack.command(&[verb, "-no-color", "-auto-approve"]),
        };
        assert!(!run.text().contains("s3cr3t"), "{run:?}");
        run
    };
    for (verb, logged) in [("apply", "creating projects/"), ("destroy", "deleting projects/")] {
        emulator.inject(On::write(), Fault::Status(409));
        assert!(!run(verb).status.success());
        emulator.inject(On::write(), Fault::Status(503));
        assert!(run(verb).assert_success().text().contains(logged));
        assert!(!stack.state().to_string().contains("s3cr3t"));
    }
}
