//! Random schemas and lifecycles under Terraform and OpenTofu, and the test kit's verdicts on them.
//!
//! Each seed is one schema with 64 lifecycles, which share every run of the engine.
//! `RANDOM_SEEDS=100..132` runs other schemas than the usual ones.

mod sets;

use std::collections::BTreeMap;
use std::ops::Range;

use engines::{Engine, Provider, Run, Sandbox, Stack, workspace_binary};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

const STATE: &str = "terraform.tfstate";

/// How many lifecycles each of a schema's eight resources gets.
const EACH: &str = "8";

fn seeds() -> Range<u64> {
    let text = std::env::var("RANDOM_SEEDS").unwrap_or("0..2".to_owned());
    let (first, end) = text.split_once("..").expect("RANDOM_SEEDS is a range such as 0..2");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The lifecycles of one schema, run side by side.
struct Batch {
    stack: Stack,
    cases: Vec<Value>,
    /// The first flaw that the engine showed in each case, by the kit's name for it, with details.
    flaws: BTreeMap<usize, (&'static str, String)>,
    folder: tempfile::TempDir,
}

fn events(run: &Run) -> impl Iterator<Item = Value> {
    run.stdout.lines().filter_map(|line| serde_json::from_str(line).ok())
}

/// The case that a message or a resource of the state is about.
fn case_in(about: &impl ToString) -> Option<usize> {
    about
        .to_string()
        .split("case_")
        .nth(1)?
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

impl Batch {
    fn run(engine: Engine, seed: u64, kind: &str) -> Self {
        let binary = workspace_binary("random-provider");
        let batch = Sandbox::new().run_program(&binary, &["batch", &seed.to_string(), EACH, kind]);
        let (batch, folder) = (batch.assert_success().json(), tempfile::tempdir().unwrap());
        let stack = Stack::new(engine).with_provider(Provider::new("rnd", binary));
        stack.write("schema.json", batch["schema"].to_string());
        let schema = stack.dir().join("schema.json");
        let stack = stack.with_env("RANDOM_SCHEMA", schema).with_env("RANDOM_FOLDER", folder.path());
        // Neither bears on a verdict, and both save much time.
        let stack = stack.with_env("TF_DISABLE_PLUGIN_TLS", "1").with_env("GOGC", "800");
        let cases = batch["cases"].as_array().unwrap().clone();
        let steps = cases.iter().map(|case| case["steps"].as_array().unwrap().len()).max().unwrap();
        let mut batch = Self { stack, cases, flaws: BTreeMap::new(), folder };
        for step in 0..steps {
            batch.command(step, &["apply", "-json", "-auto-approve"]);
            for event in events(&batch.command(step, &["plan", "-json"])) {
                if let Some(case) = case_in(&event["change"]).filter(|_| event["type"] == "planned_change") {
                    batch.flaws.insert(case, ("LastingDiff", format!("step {step}: {}", event["@message"])));
                }
            }
        }
        batch.command(steps - 1, &["destroy", "-json", "-auto-approve", "-refresh=false"]);
        batch
    }

    /// Runs a command on the cases that have no flaw yet. One error stops a plan for all, so the
    /// cases to blame are dropped and the command runs again.
    fn command(&mut self, step: usize, arguments: &[&str]) -> Run {
        loop {
            self.write(step);
            let run = self.stack.command(arguments);
            if run.status.success() {
                return run;
            }
            let before = self.flaws.len();
            for event in events(&run).filter(|event| event["diagnostic"]["severity"] == "error") {
                let diagnostic = &event["diagnostic"];
                let is_engines = diagnostic["summary"].as_str().unwrap().starts_with("Provider produced");
                let detail = format!("step {step}: {} {}", diagnostic["summary"], diagnostic["detail"]);
                if let Some(case) = case_in(diagnostic) {
                    self.flaws
                        .entry(case)
                        .or_insert((if is_engines { "Inconsistent" } else { "Error" }, detail));
                }
            }
            assert!(self.flaws.len() > before, "no case is to blame: {:?}", run.errors());
        }
    }

    fn write(&self, step: usize) {
        let gate = |step| format!("resource \"terraform_data\" \"gate_{step}\" {{ input = 0 }}\n");
        let mut source: String = (0..=step).map(gate).collect();
        for (_, case) in self.cases.iter().enumerate().filter(|(number, _)| !self.flaws.contains_key(number))
        {
            // A case with no more steps is left out, which destroys its resource.
            source += case["steps"][step].as_str().unwrap_or_default();
        }
        self.stack.set_source(&source);
        if let Some(state) = self.stack.read(STATE).filter(|text| !text.is_empty() && !self.flaws.is_empty())
        {
            // Left as text, since numbers in it have more digits than `serde_json` keeps.
            let mut state: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&state).unwrap();
            let mut resources: Vec<Box<RawValue>> = serde_json::from_str(state["resources"].get()).unwrap();
            resources.retain(|resource| case_in(resource).is_none_or(|case| !self.flaws.contains_key(&case)));
            state.insert("resources".to_owned(), to_raw_value(&resources).unwrap());
            self.stack.write(STATE, serde_json::to_string(&state).unwrap());
        }
    }

    /// The cases that `is_wrong` picks, given the kit's verdict and the engine's.
    fn describe(&self, is_wrong: fn(Option<&str>, Option<&str>) -> bool) -> Vec<String> {
        let describe = |(number, case): (usize, &Value)| {
            let flaw = self.flaws.get(&number);
            let steps: String = case["steps"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
            is_wrong(case["flaw"].as_str(), flaw.map(|(flaw, _)| *flaw))
                .then(|| format!("engine: {flaw:?}\nkit: {} {}\n{steps}", case["flaw"], case["finding"]))
        };
        self.cases.iter().enumerate().filter_map(describe).collect()
    }
}

fn every_lifecycle_is_accepted(engine: Engine) {
    let (mut wrong, mut count) = (Vec::new(), 0);
    for seed in seeds() {
        let batch = Batch::run(engine, seed, "sound");
        let found = batch.describe(|kit, engine| kit.or(engine).is_some());
        assert!(
            !found.is_empty() || batch.folder.path().read_dir().unwrap().next().is_none(),
            "{seed} left resources"
        );
        println!("schema {seed}: {} of {} lifecycles failed", found.len(), batch.cases.len());
        wrong.extend(found.into_iter().map(|case| format!("schema {seed}\n{case}")));
        count += batch.cases.len();
    }
    assert!(wrong.is_empty(), "{} of {count} lifecycles failed:\n\n{}", wrong.len(), wrong.join("\n"));
    println!("{count} lifecycles under {}", engine.name());
}

fn the_kit_finds_the_same_flaws_in_broken_handlers(engine: Engine) {
    let batch = Batch::run(engine, 0, "broken");
    let wrong = batch.describe(|kit, engine| kit != engine);
    assert!(wrong.is_empty(), "the verdicts differ:\n\n{}", wrong.join("\n"));
    for kind in ["LastingDiff", "Inconsistent"] {
        let count = batch.flaws.values().filter(|(flaw, _)| *flaw == kind).count();
        assert!(count > 0, "no case shows the flaw {kind}");
        println!("{count} of {} cases show {kind} under {} and in the kit", batch.cases.len(), engine.name());
    }
}

engines::each_hcl_engine!(every_lifecycle_is_accepted, the_kit_finds_the_same_flaws_in_broken_handlers);
