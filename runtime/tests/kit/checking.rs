//! What a check from the schema alone finds.

use sutler::testing::{Check, Engine, Finding, Flaw, check};

use crate::sites::{Cloud, Defect, Site};

fn checker(defect: Defect) -> Check {
    Check::new::<Site, _>(|| Cloud::default().provider(defect))
}

/// The defect is found under this engine, in a case whose edits have only these optional fields.
fn found(defect: Defect, engine: Engine, flaw: Flaw, edits: usize, fields: &[&str]) -> Finding {
    let finding = checker(defect).only(engine).try_run().expect_err("the defect is found");
    assert_eq!((finding.flaw, finding.case.edits.len()), (flaw, edits), "{finding}");
    for edit in &finding.case.edits {
        assert!(
            edit.inputs.entries().all(|(key, _)| key == "name" || fields.contains(&key.as_str())),
            "{finding}"
        );
        assert_eq!(edit.unknown, [], "{finding}");
    }
    finding
}

#[test]
fn a_sound_provider_passes_and_leaves_nothing() {
    let cloud = Cloud::default();
    check::<Site, _>(|| cloud.provider(Defect::None));
    checker(Defect::None).awkward().run();
    assert!(cloud.sites().is_empty());
}

#[test]
fn a_read_that_drops_a_field_is_found() {
    for engine in Engine::ALL {
        let finding = found(Defect::ReadDropsTitle, engine, Flaw::LastingDiff, 1, &["title"]);
        assert!(finding.detail.contains("`title` is null"), "{finding}");
    }
}

#[test]
fn an_update_that_ignores_a_field_is_found() {
    for engine in Engine::ALL {
        found(Defect::UpdateIgnoresTitle, engine, Flaw::LastingDiff, 2, &["title"]);
    }
}

#[test]
fn a_normalised_value_is_found() {
    for engine in Engine::ALL {
        found(Defect::LowercasesTitle, engine, Flaw::LastingDiff, 1, &["title"]);
    }
}

#[test]
fn a_leaked_secret_is_found() {
    for engine in Engine::ALL {
        found(Defect::PasswordInId, engine, Flaw::Leak, 1, &["password"]);
    }
    // Under Pulumi, the runtime marks an output that quotes a secret. Terraform has no way to.
    let finding = found(Defect::PasswordInUrl, Engine::Terraform, Flaw::Leak, 1, &["password"]);
    assert!(finding.detail.contains("`url`"), "{finding}");
}

#[test]
fn a_false_promise_of_a_stable_output_is_found() {
    let finding = checker(Defect::PasswordInUrl).only(Engine::Pulumi).try_run().unwrap_err();
    assert_eq!(finding.flaw, Flaw::Inconsistent, "{finding}");
}

#[test]
fn a_faulty_delete_or_import_is_found() {
    for engine in Engine::ALL {
        found(Defect::DeleteFailsIfGone, engine, Flaw::Delete, 1, &[]);
        found(Defect::DeleteDoesNothing, engine, Flaw::Delete, 1, &[]);
        found(Defect::ImportLacksRoutes, engine, Flaw::Import, 1, &["routes"]);
    }
    checker(Defect::ImportLacksRoutes).without_import().run();
}

#[test]
fn the_printed_seed_finds_the_flaw_again() {
    let finding = checker(Defect::UpdateIgnoresTitle).try_run().unwrap_err();
    let seed = finding.case.seed;
    assert!(finding.to_string().contains(&format!(".seed({seed})")));
    assert_eq!(
        checker(Defect::UpdateIgnoresTitle).seed(seed).cases(1).try_run().unwrap_err().case,
        finding.case
    );
}

#[test]
fn a_pinned_field_keeps_its_value() {
    checker(Defect::LowercasesTitle).pin("title", "lower").run();
    checker(Defect::ReadDropsTitle).pin("title", sutler::Value::Null).run();
    let pinned =
        checker(Defect::ImportLacksRoutes).generate("routes.timeoutSeconds", |_| 7).try_run().unwrap_err();
    assert_eq!(
        pinned.case.edits[0].inputs.get("routes").items()[0].get("timeoutSeconds").as_count(),
        Some(7)
    );
}

#[test]
#[should_panic(expected = "the inputs have no field `deploy_key`")]
fn a_misnamed_field_cannot_be_pinned() {
    checker(Defect::None).pin("deploy_key", "x").run();
}
