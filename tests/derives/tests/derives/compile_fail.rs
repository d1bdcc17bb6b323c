//! Every misuse is an error at the offending token. `TRYBUILD=overwrite` records new messages.

#[test]
fn misuses_are_reported_at_their_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
