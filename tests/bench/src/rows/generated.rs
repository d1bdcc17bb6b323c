//! Generating and compiling the same types with `sutler generate` and with cargo-typify.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::measure::{Cost, interleave, run};
use crate::report::{Metric, Report, Target};
use crate::scratch::Crate;
use crate::{synthetic, tools};

const TYPES: usize = 2000;

struct Crates {
    ours: Crate,
    theirs: Crate,
    typify: PathBuf,
    count: usize,
}

impl Crates {
    fn new(count: usize) -> Self {
        let (ours, theirs) = (Crate::named("types-sutler"), Crate::named("types-typify"));
        ours.write("schema.json", &format!("{:#}", synthetic::package("big", count, 0)));
        ours.write("src/lib.rs", "");
        ours.write_manifest(r#"big-generated = { path = "generated" }"#);
        theirs.write("schema.json", &format!("{:#}", synthetic::json_schema(count)));
        theirs.write("src/lib.rs", "");
        theirs.write_manifest("serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"");
        Self { ours, theirs, typify: tools::typify(), count }
    }

    /// The file that holds a contender's types.
    fn types(&self, turn: usize) -> PathBuf {
        [self.ours.folder.join("generated/src/types.rs"), self.theirs.folder.join("src/lib.rs")][turn].clone()
    }

    fn generate(&self, turn: usize) -> Cost {
        let cost = if turn == 0 {
            let _ = fs::remove_dir_all(self.ours.folder.join("generated"));
            self.ours.generate()
        } else {
            let arguments = ["typify", "--no-builder", "schema.json", "--output", "src/lib.rs"];
            run(Command::new(&self.typify).current_dir(&self.theirs.folder).args(arguments)).1
        };
        let code = fs::read_to_string(self.types(turn)).expect("the code was written");
        assert_eq!(
            code.matches("pub struct Shape").count() + code.matches("pub enum Shape").count(),
            self.count
        );
        cost
    }
}

pub fn generate(report: &mut Report) {
    report.table("Generating code", "Sutler", "cargo-typify");
    for (count, target) in [(20, Target::None), (TYPES, Target::Beats(2.0))] {
        let crates = Crates::new(count);
        let costs = interleave(report.rounds(5), |turn| crates.generate(turn));
        report.compare(&format!("{count} types"), Metric::Wall, costs, target);
    }
}

fn touch(path: &Path) {
    let file = fs::File::options().append(true).open(path);
    file.and_then(|file| file.set_modified(SystemTime::now())).expect("the file is writable");
}

pub fn compile(report: &mut Report) {
    const COMMANDS: [&str; 2] = ["check", "build"];
    let cargo = |crates: &Crates, turn: usize, command| {
        touch(&crates.types(turn));
        let (log, cost) =
            run([&crates.ours, &crates.theirs][turn].cargo(&[command]).env("CARGO_INCREMENTAL", "0"));
        assert!(log.contains([" big-generated v", " types-typify v"][turn]), "nothing was compiled:\n{log}");
        cost
    };
    // A few types first, so that the dependencies are built and not timed.
    let few = Crates::new(20);
    for turn in 0..2 {
        few.generate(turn);
        for command in COMMANDS {
            cargo(&few, turn, command);
        }
    }
    let crates = Crates::new(TYPES);
    interleave::<2>(1, |turn| crates.generate(turn));
    report.table("Compiling 2,000 generated types", "Sutler", "typify and serde");
    for command in COMMANDS {
        let costs = interleave(report.rounds(3), |turn| cargo(&crates, turn, command));
        report.compare_builds(&format!("`cargo {command}`"), costs, Target::Beats(2.0));
    }
}
