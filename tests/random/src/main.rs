//! Serves the schema in the file that `RANDOM_SCHEMA` names, keeping resources in `RANDOM_FOLDER`.
//! `batch SEED EACH sound|broken` prints lifecycles to run against it.

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [command, seed, each, kind] = &arguments[..]
        && command == "batch"
    {
        let [seed, each] = [seed, each].map(|number| number.parse().expect("a number"));
        let folder = tempfile::tempdir().expect("a temporary folder");
        println!("{}", random_provider::batch(seed, each, kind == "broken", folder.path()));
        return ExitCode::SUCCESS;
    }
    let folder = std::env::var_os("RANDOM_FOLDER").expect("RANDOM_FOLDER is set");
    random_provider::provider(folder.as_ref()).serve()
}
