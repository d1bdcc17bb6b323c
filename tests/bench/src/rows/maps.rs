//! URL maps under gclb and under terraform-provider-google, on the emulator.

use std::fmt;
use std::path::Path;

use compute_emulator::{Emulator, LINK_BASE, PROJECT};
use engines::{Engine, Program, Resource, ResourceType, Stack};
use serde_json::{Value, json};

use crate::measure::{Cost, interleave, interleave_steps};
use crate::report::{Metric, Report, Target};
use crate::{metered, tools};

const PEER: &str = "terraform-provider-google";

#[derive(Clone, Copy)]
struct Shape {
    maps: usize,
    hosts: usize,
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(
            formatter,
            "{} map{} of {} host{}",
            self.maps,
            plural(self.maps),
            self.hosts,
            plural(self.hosts)
        )
    }
}

/// Each shape, with the factor by which its plan must be faster and its rounds.
const PLANS: [(Shape, f64, usize); 3] = [
    (Shape { maps: 1, hosts: 1 }, 6.0, 41),
    (Shape { maps: 1, hosts: 200 }, 3.0, 5),
    (Shape { maps: 100, hosts: 5 }, 2.0, 5),
];

/// Each host has a matcher of its own with three path rules.
fn map(name: &str, hosts: usize, domain: &str) -> Value {
    let backend = |name: &str| format!("{LINK_BASE}projects/{PROJECT}/global/backendServices/{name}");
    let host_rule = |host| json!({"hosts": [format!("h{host}.{domain}")], "pathMatcher": format!("m{host}")});
    let path_rule =
        |area| json!({"paths": [format!("/{area}"), format!("/{area}/*")], "service": backend(area)});
    let matcher = |host| {
        let rules = ["api", "static", "admin"].map(path_rule);
        json!({"name": format!("m{host}"), "defaultService": backend("site"), "pathRules": rules})
    };
    json!({
        "name": name,
        "defaultService": backend("home"),
        "hostRules": (0..hosts).map(host_rule).collect::<Value>(),
        "pathMatchers": (0..hosts).map(matcher).collect::<Value>(),
    })
}

/// One provider, with an emulator of its own.
struct Contender {
    stack: Stack,
    emulator: Emulator,
    kind: ResourceType,
    terraform_type: &'static str,
    shape: Shape,
}

impl Contender {
    fn both(engine: Engine, shape: Shape) -> [Self; 2] {
        tools::install(engine.name());
        let new = |token: &'static str, terraform_type, binary: &Path| {
            let emulator = Emulator::start();
            let name = token.split(':').next().expect("a token starts with its package");
            let stack = metered::stack(engine, name, binary).with_emulator(&emulator);
            Self { stack, emulator, kind: ResourceType::new(token, terraform_type), terraform_type, shape }
        };
        [
            new("gclb:index:UrlMap", "gclb_url_map", &tools::built("gclb")),
            new("google:compute:UrlMap", "google_compute_url_map", &tools::install(PEER)),
        ]
    }

    /// Applies the maps, with their hosts in `domain`.
    fn apply(&self, domain: &str, outcome: [usize; 3]) -> Cost {
        let names = (0..self.shape.maps).map(|number| format!("map{number}"));
        let maps = names.map(|name| Resource::new(&name, self.kind, map(&name, self.shape.hosts, domain)));
        self.stack.set_program(&maps.fold(Program::new(), Program::resource));
        let cost = metered::apply(&self.stack, outcome);
        let stored = self.emulator.map("map0").expect("the map is stored");
        assert_eq!(stored["pathMatchers"].as_array().map(Vec::len), Some(self.shape.hosts));
        assert!(stored["hostRules"].to_string().contains(domain));
        assert_eq!(self.emulator.map_paths().len(), self.shape.maps);
        cost
    }

    /// Runs what must read every map and write none.
    fn reading(&self, run: impl FnOnce(&Stack) -> Cost) -> Cost {
        self.emulator.clear_log();
        let cost = run(&self.stack);
        assert!(self.emulator.requests().len() >= self.shape.maps && self.emulator.write_count() == 0);
        cost
    }

    fn take(&self, step: Step) -> Cost {
        let (stack, maps) = (&self.stack, self.shape.maps);
        match step {
            Step::Create => self.apply("example.com", [maps, 0, 0]),
            Step::Update => self.apply("example.org", [0, maps, 0]),
            Step::Refresh => self.reading(|stack| {
                metered::expect(
                    stack,
                    &["apply", "-no-color", "-auto-approve", "-refresh-only"],
                    "Apply complete",
                )
            }),
            Step::Import => {
                let address = format!("{}.map0", self.terraform_type);
                self.emulator.put_map("map0", map("map0", self.shape.hosts, "example.org"));
                let arguments = ["import", "-no-color", &address, "map0"];
                let cost = metered::expect(stack, &arguments, "Import successful");
                stack.command(&["state", "rm", &address]).assert_success();
                self.emulator.delete_map("map0");
                cost
            }
            Step::Destroy => {
                let outcome = format!("Resources: {maps} destroyed");
                let cost = metered::expect(stack, &["destroy", "-no-color", "-auto-approve"], &outcome);
                assert_eq!(self.emulator.map_paths(), [""; 0]);
                cost
            }
        }
    }
}

fn plan(report: &mut Report, engine: Engine, (shape, factor, rounds): (Shape, f64, usize)) {
    let contenders = Contender::both(engine, shape);
    for contender in &contenders {
        contender.take(Step::Create);
    }
    let costs = interleave(report.rounds(rounds), |turn| {
        contenders[turn].reading(|stack| metered::empty_plan(stack, shape.maps))
    });
    report.compare_runs(&shape.to_string(), costs, [factor, 20.0, 8.0].map(Target::Beats));
}

pub fn smallest_plan(report: &mut Report) {
    report.table("No-change plan of URL maps, terraform", "gclb, debug build", PEER);
    plan(report, Engine::Terraform, PLANS[0]);
}

pub fn plans(report: &mut Report, engine: Engine) {
    report.table(&format!("No-change plan of URL maps, {}", engine.name()), "gclb", PEER);
    PLANS.into_iter().for_each(|row| plan(report, engine, row));
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Create,
    Update,
    Refresh,
    Import,
    Destroy,
}

pub fn lifecycles(report: &mut Report) {
    const STEPS: [Step; 5] = [Step::Create, Step::Update, Step::Refresh, Step::Destroy, Step::Import];
    report.table("Changing URL maps", "gclb", PEER);
    let rows =
        [(Engine::Terraform, Shape { maps: 1, hosts: 3 }), (Engine::Tofu, Shape { maps: 8, hosts: 25 })];
    for (engine, shape) in rows {
        let contenders = Contender::both(engine, shape);
        let costs = interleave_steps(report.rounds(3), &STEPS, |step, turn| contenders[turn].take(step));
        for (step, costs) in STEPS.iter().zip(costs) {
            report.compare(
                &format!("{step:?}: {shape}, {}", engine.name()),
                Metric::Wall,
                costs,
                Target::None,
            );
        }
    }
}
