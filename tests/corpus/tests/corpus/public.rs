//! Public schemas, from the folder that `SUTLER_CORPUS` names.

use std::process::Command;

use corpus::{Corpus, PACKAGE_VARIABLE, differences};

#[test]
#[ignore = "needs a folder of schemas in SUTLER_CORPUS, and takes minutes"]
fn every_schema_compiles_cleanly_and_is_served_whole() {
    let corpus = Corpus::generate();
    let (provider, mut losses) = (corpus.provider(), Vec::new());
    for (stem, source) in &corpus.schemas {
        let output = Command::new(&provider).arg("schema").env(PACKAGE_VARIABLE, stem).output().unwrap();
        assert!(output.status.success(), "{stem}: {}", String::from_utf8_lossy(&output.stderr));
        let (original, served) =
            (serde_json::from_str(source.text()), serde_json::from_slice(&output.stdout));
        let found = differences(&original.unwrap(), &served.unwrap());
        losses.extend(found.into_iter().take(10).map(|difference| format!("{stem}{difference}")));
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
    corpus.cargo("clippy --quiet --keep-going --workspace --exclude corpus-provider -- -D warnings");
    corpus.cargo("doc --quiet --keep-going --no-deps --workspace --exclude corpus-provider");
}
