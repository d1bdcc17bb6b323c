//! Stops a real engine, or its provider, at each step of a create, an update and a delete.
//!
//! One stack has a map and a routes resource for each step, each with a map of its own, so that one
//! signal finds them all at their steps.

mod imports;
mod steps;
mod taken;

use std::collections::BTreeSet;

use compute_emulator::{Emulator, On, PROJECT, Phase};
use engines::url_map::{link, sites};
use engines::{Engine, Program, Provider, Resource, ResourceType, Running, Signal, Stack, Step};
use serde_json::{Value, json};
use steps::{Held, Subject};

const MAP: ResourceType = ResourceType::new("gclb:index:UrlMap", "gclb_url_map");
const ROUTES: ResourceType = ResourceType::new("gclb:index:UrlMapRoutes", "gclb_url_map_routes");
/// The site of another team.
const THEIRS: &str = "theirs";

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Interrupt,
    KillProvider,
    /// Pulumi is then left with pending operations.
    KillBoth,
}

struct Trial {
    stop: Stop,
    emulator: Emulator,
    stack: Stack,
    subjects: Vec<Subject>,
    /// The resources that set `adopt` for now.
    adopting: BTreeSet<String>,
}

/// The sorted names of a map's sites, each of which must be whole.
fn sites_in(map: &Value) -> Vec<&str> {
    let names = |list: &str, field: &str| {
        let entries = map[list].as_array().into_iter().flatten();
        let mut names: Vec<&str> = entries.map(|entry| entry[field].as_str().unwrap()).collect();
        names.sort_unstable();
        names
    };
    assert_eq!(names("hostRules", "pathMatcher"), names("pathMatchers", "name"));
    names("pathMatchers", "name")
}

impl Trial {
    fn new(engine: Engine, stop: Stop) -> Self {
        let emulator = Emulator::start();
        let gclb = Provider::workspace("gclb").renaming(Provider::URL_MAP_RENAMES);
        let stack = Stack::new(engine).with_provider(gclb).with_emulator(&emulator);
        Self { stop, emulator, stack, subjects: Subject::all(), adopting: BTreeSet::new() }
    }

    /// Makes these the sites of each map that a map resource owns, or of each that it does not.
    fn put_sites(&self, is_map: bool, names: &[&str]) {
        for subject in self.subjects.iter().filter(|subject| subject.is_map == is_map) {
            let mut map = sites(names);
            map["defaultService"] = link("web").into();
            self.emulator.put_map(&subject.name, map);
        }
    }

    fn declare(&self, names: &[&str]) {
        let resource = |Subject { name, is_map, .. }: &Subject| {
            let mut inputs = sites(names);
            inputs[if *is_map { "name" } else { "urlMap" }] = name.as_str().into();
            if *is_map {
                inputs["defaultService"] = link("web").into();
            }
            if self.adopting.contains(name) {
                inputs["adopt"] = true.into();
            }
            Resource::new(name, if *is_map { MAP } else { ROUTES }, inputs)
        };
        self.stack.set_program(&self.subjects.iter().map(resource).fold(Program::new(), Program::resource));
    }

    /// Starts an apply or a destroy that works on every resource at once.
    fn spawn(&self, destroys: bool) -> Running {
        let options = ["--json", "--skip-preview", "--continue-on-error", "--parallel=16"];
        let arguments = match self.stack.engine() {
            Engine::Pulumi => [&[if destroys { "destroy" } else { "up" }], &options[..]].concat(),
            _ => {
                vec![if destroys { "destroy" } else { "apply" }, "-json", "-auto-approve", "-parallelism=16"]
            }
        };
        self.stack.spawn_command(&arguments)
    }

    fn end(&self, mut running: Running) {
        match self.stop {
            Stop::Interrupt => running.signal(Signal::INT),
            Stop::KillProvider => running.signal_provider(Signal::KILL),
            Stop::KillBoth => running.kill_all(),
        }
        let run = running.wait();
        assert!(!run.status.success(), "{run:?}");
        if self.stop == Stop::KillBoth && self.stack.engine() == Engine::Pulumi {
            // Its lock outlives it.
            self.stack.command(&["cancel", "--yes"]).assert_success();
        }
    }

    /// Stops one run at its first read, and the next with each resource at its own step.
    fn stop_midway(&self, destroys: bool) {
        let first_read =
            |subject: &Subject| self.emulator.hold(On::any().about(&subject.name), Phase::Before);
        let gates: Vec<_> = self.subjects.iter().map(first_read).collect();
        // Terraform first reads while it plans, and does not pass an interrupt on in the plan of an apply.
        let is_pulumi = self.stack.engine() == Engine::Pulumi;
        let mut running = if is_pulumi { self.spawn(destroys) } else { self.stack.spawn(Step::Plan) };
        // Terraform's plan for a new map reads nothing, so only routes are sure to get here.
        running.wait_for(gates.last().unwrap());
        self.end(running);
        drop(gates);

        let mut held = Held::at_writes(&self.emulator, &self.subjects);
        let mut running = self.spawn(destroys);
        held.advance(&self.emulator, &mut running, destroys);
        self.end(running);
        held.let_go(&self.emulator);
    }

    /// Applies, doing as the errors say, until the plan is empty.
    fn converge(&mut self, names: &[&str]) {
        // Terraform reports conflicts in its plan, and a map that exists only when it applies.
        let mut rounds = 0;
        while let Err(run) = self.spawn(false).wait().checked() {
            rounds += 1;
            assert!(rounds <= 2, "the advice does not work: {run:?}");
            assert!(self.stop != Stop::Interrupt, "an interrupted run forgot something: {run:?}");
            let (errors, mut was_advised) = (run.errors().join("\n"), false);
            for Subject { name, .. } in &self.subjects {
                let id = format!("projects/{PROJECT}/global/urlMaps/{name}");
                let says = |advice| errors.lines().any(|line| line.contains(&id) && line.contains(advice));
                if says("Import it") {
                    self.stack.import(MAP, name, &id);
                    // Engines store nothing for an unchanged resource, so only a change ends the import.
                    was_advised |= self.adopting.insert(name.clone());
                } else if says("Set `adopt`") {
                    was_advised |= self.adopting.insert(name.clone());
                }
            }
            assert!(was_advised, "the errors give no way forward: {run:?}");
            self.declare(names);
        }
        self.stack.plan().assert_empty();
        self.adopting.clear();
    }

    fn assert_sites(&self, is_map: bool, expected: Option<&[&str]>) {
        for Subject { name, .. } in self.subjects.iter().filter(|subject| subject.is_map == is_map) {
            assert_eq!(self.emulator.map(name).as_ref().map(sites_in).as_deref(), expected, "in {name}");
        }
    }

    fn assert_theirs_was_never_lost(&self) {
        let has_theirs = |map: Option<&Value>| map.is_some_and(|map| sites_in(map).contains(&THEIRS));
        for commit in self.emulator.commits().iter().filter(|commit| !commit.outsider) {
            assert_eq!(
                has_theirs(commit.before.as_deref()),
                has_theirs(commit.after.as_deref()),
                "{commit:?}"
            );
        }
    }
}

fn life_is_stopped_at_each_step(engine: Engine, stop: Stop) {
    let mut trial = Trial::new(engine, stop);
    trial.put_sites(false, &[THEIRS]);
    trial.declare(&["a", "b"]);
    trial.stop_midway(false);
    trial.converge(&["a", "b"]);
    trial.assert_sites(true, Some(&["a", "b"]));
    trial.assert_sites(false, Some(&["a", "b", THEIRS]));

    trial.put_sites(true, &["a", "b", THEIRS]);
    trial.declare(&["a", "c"]);
    trial.stop_midway(false);
    trial.converge(&["a", "c"]);
    trial.assert_sites(true, Some(&["a", "c", THEIRS]));
    trial.assert_sites(false, Some(&["a", "c", THEIRS]));

    trial.put_sites(true, &["a", "c"]);
    trial.stop_midway(true);
    trial.spawn(true).wait().assert_success();
    trial.assert_sites(true, None);
    trial.assert_sites(false, Some(&[THEIRS]));
    assert!(trial.stack.resources().is_empty());
    trial.assert_theirs_was_never_lost();
}

fn the_engine_is_interrupted(engine: Engine) {
    life_is_stopped_at_each_step(engine, Stop::Interrupt);
}

fn the_provider_is_killed(engine: Engine) {
    life_is_stopped_at_each_step(engine, Stop::KillProvider);
}

fn both_are_killed(engine: Engine) {
    life_is_stopped_at_each_step(engine, Stop::KillBoth);
}

engines::each_engine!(the_engine_is_interrupted, the_provider_is_killed, both_are_killed);
