//! The results, printed as Markdown tables as they come.

use crate::measure::Cost;

/// How our figure must stand to the other.
#[derive(Clone, Copy)]
pub enum Target {
    /// The other is at least this many times ours.
    Beats(f64),
    /// Ours is at most this many times the other.
    Within(f64),
    /// It is only recorded.
    None,
}

/// A part of a [`Cost`].
#[derive(Clone, Copy)]
pub enum Metric {
    Wall,
    AllCpu,
    ProviderCpu,
    Memory,
}

impl Metric {
    fn of(self, cost: Cost) -> f64 {
        match self {
            Self::Wall => cost.wall,
            Self::AllCpu => cost.all_cpu,
            Self::ProviderCpu => cost.provider_cpu,
            Self::Memory => cost.memory,
        }
    }

    fn show(self, cost: Cost) -> String {
        match (self, self.of(cost)) {
            (Self::Memory, bytes) => format!("{:.1} MB", bytes / 1e6),
            (_, seconds @ 1.0..) => format!("{seconds:.2} s"),
            (_, seconds @ 0.1..) => format!("{:.0} ms", seconds * 1e3),
            (_, seconds) => format!("{:.1} ms", seconds * 1e3),
        }
    }
}

pub struct Report {
    rounds: Option<usize>,
    judges: bool,
    met: usize,
    missed: usize,
}

impl Report {
    pub fn start(rounds: Option<usize>, judges: bool) -> Self {
        let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        println!("Medians on {cores} cores of {}.", model.map_or("an unknown processor", |(_, name)| name));
        Self { rounds, judges, met: 0, missed: 0 }
    }

    /// How many rounds to run, unless the user has said.
    pub fn rounds(&self, usual: usize) -> usize {
        self.rounds.unwrap_or(usual)
    }

    /// Starts a table of comparisons.
    pub fn table(&self, title: &str, ours: &str, other: &str) {
        self.columns(title, &["Work", ours, other, "Ratio", "Target"]);
    }

    pub fn columns(&self, title: &str, names: &[&str]) {
        println!("\n### {title}\n\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
    }

    pub fn compare(&mut self, work: &str, metric: Metric, [ours, other]: [Cost; 2], target: Target) {
        let share = metric.of(ours) / metric.of(other);
        let ratio = match target {
            Target::Within(_) => format!("{share:.2}× as much"),
            _ if share > 1.0 => format!("{share:.2}× as much"),
            _ => format!("{:.1}× less", 1.0 / share),
        };
        let verdict = match target {
            Target::Beats(times) if self.judges => self.judge(format!("{times}× less"), share * times <= 1.0),
            Target::Within(times) if self.judges => self.judge(format!("at most {times}×"), share <= times),
            _ => String::new(),
        };
        println!("| {work} | {} | {} | {ratio} | {verdict} |", metric.show(ours), metric.show(other));
    }

    /// Compares runs of an engine: wall time, and the provider's CPU and peak memory. Our provider's
    /// share of all the CPU bounds what tuning it could still gain.
    pub fn compare_runs(&mut self, work: &str, costs: [Cost; 2], [wall, cpu, memory]: [Target; 3]) {
        let share = 100.0 * costs[0].provider_cpu / costs[0].all_cpu;
        self.compare(work, Metric::Wall, costs, wall);
        self.compare(
            &format!("· provider CPU (ours is {share:.0}% of the run's)"),
            Metric::ProviderCpu,
            costs,
            cpu,
        );
        self.compare("· provider peak memory", Metric::Memory, costs, memory);
    }

    /// Compares builds: wall time, and CPU, which depends less on the number of cores.
    pub fn compare_builds(&mut self, work: &str, costs: [Cost; 2], target: Target) {
        self.compare(work, Metric::Wall, costs, target);
        self.compare("· CPU", Metric::AllCpu, costs, Target::None);
    }

    /// Records wall times that have no peer.
    pub fn record(&self, work: &str, costs: &[Cost]) {
        let cells: Vec<String> = costs.iter().map(|cost| Metric::Wall.show(*cost)).collect();
        println!("| {work} | {} |", cells.join(" | "));
    }

    fn judge(&mut self, target: String, is_met: bool) -> String {
        if is_met {
            self.met += 1;
            format!("{target}: met")
        } else {
            self.missed += 1;
            format!("{target}: **missed**")
        }
    }

    pub fn finish(&self) {
        println!("\nTargets met: {} of {}.", self.met, self.met + self.missed);
    }
}
