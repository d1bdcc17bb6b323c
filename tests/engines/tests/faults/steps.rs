//! The steps of a write, and gates that hold each resource at one of them.

use std::time::{Duration, Instant};

use compute_emulator::{Call, Emulator, Gate, On, Phase};
use engines::Running;

/// Where a write is when its run is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// On its way, and it never arrives.
    Lost,
    /// On its way, and it arrives after the run has ended.
    Late,
    /// Accepted, with no reply yet.
    Unanswered,
    /// Its operation is being waited for.
    Waiting,
    /// Done, and the map is being read back. Only a map's create and update do that.
    Reading,
}

/// A resource, which is named as its map is.
pub struct Subject {
    pub name: String,
    pub is_map: bool,
    step: Step,
}

impl Subject {
    /// The maps, and then the routes.
    pub fn all() -> Vec<Self> {
        let of_both = [Step::Lost, Step::Late, Step::Unanswered, Step::Waiting];
        let maps = of_both.into_iter().chain([Step::Reading]).map(|step| (true, step));
        let subject = |(is_map, step): (bool, Step)| {
            let name = format!("{}-{step:?}", if is_map { "map" } else { "routes" }).to_lowercase();
            Self { name, is_map, step }
        };
        maps.chain(of_both.map(|step| (false, step))).map(subject).collect()
    }
}

/// One held request for each subject.
pub struct Held<'a>(Vec<(&'a Subject, Gate)>);

impl<'a> Held<'a> {
    pub fn at_writes(emulator: &Emulator, subjects: &'a [Subject]) -> Self {
        let hold = |subject: &'a Subject| {
            let phase =
                if matches!(subject.step, Step::Lost | Step::Late) { Phase::Before } else { Phase::After };
            (subject, emulator.hold(On::write().about(&subject.name), phase))
        };
        Self(subjects.iter().map(hold).collect())
    }

    /// Brings each subject to its step. They move one at a time, since a request about an operation
    /// does not name its map.
    pub fn advance(&mut self, emulator: &Emulator, running: &mut Running, destroys: bool) {
        self.0.iter().for_each(|(_, gate)| running.wait_for(gate));
        for (subject, gate) in &mut self.0 {
            let next = match subject.step {
                Step::Waiting => emulator.hold(On::operation(), Phase::Before),
                Step::Reading if destroys => emulator.hold(On::operation(), Phase::After),
                Step::Reading => emulator.hold(On::call(Call::Get).about(&subject.name), Phase::Before),
                _ => continue,
            };
            std::mem::replace(gate, next).release();
            running.wait_for(gate);
        }
    }

    /// Delivers the late writes, and drops the other requests.
    pub fn let_go(self, emulator: &Emulator) {
        let late: Vec<_> = self.0.into_iter().filter(|(subject, _)| subject.step == Step::Late).collect();
        let (expected, began) = (emulator.operation_count() + late.len(), Instant::now());
        late.into_iter().for_each(|(_, gate)| gate.release());
        while emulator.operation_count() < expected {
            assert!(began.elapsed() < Duration::from_secs(30), "a late write never arrived");
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}
