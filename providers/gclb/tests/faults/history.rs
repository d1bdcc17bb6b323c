//! One seeded history: rounds in which owners act side by side under faults, and then a calm in
//! which each must converge.

use std::collections::BTreeSet;
use std::time::Duration;

use compute_emulator::{Compute, Config, Fault, RandomFaults, TakesEffect};
use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value as Json, json};
use sutler::testing::{Action, Engine, Failed, Report};
use tokio::time::sleep;

use crate::audit::audit;
use crate::entries::{Declaration, Key, Mark, declared_in, entries, whole_map};
use crate::world::{LANDLORD, Owner, STACKS, World};

/// Each owner's stack. Those in one stack share a provider process.
const STACK_OF: [usize; 4] = [0, 1, 2, 2];
const OUTSIDER: usize = STACK_OF.len();
const ROUNDS: usize = 4;
/// Longer than any operation that ends.
const PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    Rest,
    Apply,
    Refresh,
    Destroy,
}

struct Player {
    owner: Owner,
    wanted: Declaration,
    /// Whether it was told to import or adopt something that its state does not have.
    was_advised: bool,
    /// What it held when a delete began that has not succeeded. The engines keep the old state
    /// then, so these keys are a documented limit, and the others leave them alone.
    reserved: BTreeSet<Key>,
}

struct History<'a> {
    world: &'a World,
    api: Compute,
    name: String,
    random: Rng,
    players: Vec<Player>,
    /// The id of the last map that the landlord created.
    created: Option<Json>,
    story: &'a mut Vec<String>,
}

pub async fn run(world: &World, seed: u64, story: &mut Vec<String>) {
    let mut random = Rng::with_seed(seed);
    let config = Config {
        takes_effect: random.choice([TakesEffect::AtCompletion, TakesEffect::AtAcceptance]).unwrap(),
        operation_time: Duration::from_millis(random.choice([0, 50, 2000]).unwrap()),
        ..Config::default()
    };
    let engines = [(); STACKS].map(|()| random.choice(Engine::ALL).unwrap());
    story.push(format!("{:?}, {:?}, {engines:?}", config.takes_effect, config.operation_time));
    let name = format!("map-{seed}");
    let api = world.begin(&name, config);
    let player = |(number, stack): (usize, usize)| Player {
        owner: world.owner(number, stack, engines[stack]),
        wanted: Declaration::new(),
        was_advised: false,
        reserved: BTreeSet::new(),
    };
    let players = STACK_OF.into_iter().enumerate().map(player).collect();
    let mut history = History { world, api, name, random, players, created: None, story };

    history.strike();
    history.round([Move::Apply, Move::Rest, Move::Rest, Move::Rest]).await;
    for _ in 0..ROUNDS {
        use Move::{Apply, Destroy, Refresh, Rest};
        let likely = [Apply, Apply, Apply, Apply, Rest, Rest, Refresh, Destroy];
        let moves = STACK_OF.map(|_| history.random.choice(likely).unwrap());
        history.strike();
        history.round(moves).await;
    }
    history.api.clear_faults();
    for number in 0..STACK_OF.len() {
        history.converge(number).await;
    }
}

/// Adds, changes or removes one entry. Paths go into sites that exist or are about to.
fn edit(random: &mut Rng, owner: usize, wanted: &mut Declaration, live: &Declaration) {
    let sites = wanted.keys().chain(live.keys()).filter_map(|key| match key {
        Key::Site(site) => Some(*site),
        Key::Path(..) => None,
    });
    let site = random.choice(sites.collect::<Vec<_>>());
    let existing = random.choice(wanted.keys()).copied();
    let key = match (random.u8(..6), site, existing) {
        (0, _, Some(key)) => return wanted.retain(|other, _| *other != key),
        (1, _, Some(key)) => key,
        (2 | 3, Some(site), _) => Key::Path(site, random.u8(..2)),
        _ => Key::Site(random.u8(..5)),
    };
    wanted.insert(key, Mark { owner, edition: random.u8(..4) });
}

/// `wanted` without what others hold, and with the sites that others' paths need.
fn feasible(owner: usize, wanted: &Declaration, live: &Declaration) -> Declaration {
    let is_theirs = |key: &Key| live.get(key).is_some_and(|mark| mark.owner != owner);
    let mut feasible = wanted.clone();
    feasible.retain(|key, _| !is_theirs(key));
    for key in live.keys().filter(|key| is_theirs(key)) {
        if let Key::Path(site, _) = *key
            && let Some(mark) = live.get(&Key::Site(site)).filter(|mark| mark.owner == owner)
        {
            feasible.entry(Key::Site(site)).or_insert(*mark);
        }
    }
    let own = feasible.clone();
    feasible.retain(|key, _| match *key {
        Key::Site(_) => true,
        Key::Path(site, _) => own.contains_key(&Key::Site(site)) || is_theirs(&Key::Site(site)),
    });
    feasible
}

fn said(result: &Result<Report, Failed>) -> String {
    match result {
        Ok(report) => format!("{:?} {:?}", report.action, report.warnings),
        Err(failed) => format!("failed {:?} {:?}", failed.errors, failed.warnings),
    }
}

impl History<'_> {
    fn live(&self) -> Json {
        self.world.scene().live()
    }

    /// Chooses the faults of the next round.
    fn strike(&mut self) {
        let rate = self.random.choice([0.0, 0.1, 0.3, 0.5]).unwrap();
        let mut faults = [Fault::TRANSIENT, Fault::SEVERE].concat();
        // A map that keeps vanishing holds little that could be lost.
        if self.random.u8(..4) > 0 {
            faults.retain(|fault| !matches!(fault, Fault::MapDeleted | Fault::MapRecreated));
        }
        self.api.inject_random(RandomFaults::new(self.random.u64(..), rate).among(&faults));
    }

    fn reserved_against(&self, owner: usize) -> BTreeSet<Key> {
        let others = self.players.iter().filter(|player| player.owner.number != owner);
        others.flat_map(|player| player.reserved.iter().copied()).collect()
    }

    fn prepare(&mut self, moves: [Move; STACK_OF.len()]) {
        let live = declared_in(&self.live());
        for (Player { owner, reserved, .. }, next) in self.players.iter_mut().zip(moves) {
            if next == Move::Destroy || (next == Move::Apply && owner.is_tainted()) {
                reserved
                    .extend(live.iter().filter(|(_, mark)| mark.owner == owner.number).map(|(key, _)| *key));
            }
        }
        for number in (0..moves.len()).filter(|number| moves[*number] == Move::Apply) {
            let reserved = self.reserved_against(number);
            let wanted = &mut self.players[number].wanted;
            (0..self.random.u8(1..4)).for_each(|_| edit(&mut self.random, number, wanted, &live));
            wanted.retain(|key, _| !reserved.contains(key));
            if self.random.u8(..5) > 0 {
                *wanted = feasible(number, wanted, &live);
            }
        }
    }

    /// Someone with no state edits the map a little later, and respects the entries of others.
    fn outsider(&mut self) -> impl Future<Output = ()> + use<> {
        let (api, name, mut random) = (self.api.clone(), self.name.clone(), self.random.fork());
        let reserved = self.reserved_against(OUTSIDER);
        async move {
            sleep(Duration::from_millis(random.choice([1, 30, 120, 1500]).unwrap())).await;
            let Some(map) = api.map(&name) else { return };
            let mut all = declared_in(&map);
            let mut wanted: Declaration =
                all.clone().into_iter().filter(|(_, mark)| mark.owner == OUTSIDER).collect();
            edit(&mut random, OUTSIDER, &mut wanted, &all);
            wanted.retain(|key, _| !reserved.contains(key));
            let wanted = feasible(OUTSIDER, &wanted, &all);
            all.retain(|_, mark| mark.owner != OUTSIDER);
            all.extend(wanted);
            api.put_map(&name, whole_map(&all));
        }
    }

    async fn round(&mut self, moves: [Move; STACK_OF.len()]) {
        self.world.restart();
        self.prepare(moves);
        let outsider = self.outsider();
        let delays = STACK_OF.map(|_| Duration::from_millis(self.random.choice([0, 0, 20, 100]).unwrap()));
        let play = async |(player, (next, delay)): (&mut Player, (Move, Duration))| {
            sleep(delay).await;
            match next {
                Move::Rest => None,
                Move::Apply => Some(player.owner.apply(&player.wanted).await),
                Move::Refresh => Some(player.owner.resource.refresh().await),
                Move::Destroy => Some(player.owner.resource.destroy().await),
            }
        };
        let plays = self.players.iter_mut().zip(moves.into_iter().zip(delays)).map(play);
        let (results, ()) = tokio::join!(join_all(plays), outsider);
        sleep(PAUSE).await;

        for (number, result) in results.iter().enumerate() {
            let Some(result) = result else { continue };
            let wanted = &self.players[number].wanted;
            self.story.push(format!("owner {number}: {:?} {wanted:?}: {}", moves[number], said(result)));
        }
        let scene = self.world.scene();
        let requests = scene.api.requests().into_iter().map(|request| (request.call, request.fault));
        self.story.push(format!("{:?}\n=> {:?}\n", requests.collect::<Vec<_>>(), declared_in(&scene.live())));
        drop(scene);
        self.audit(moves);
        for (number, result) in results.iter().enumerate() {
            result.iter().for_each(|result| self.check_remembered(number, moves[number], result));
        }
    }

    fn audit(&mut self, moves: [Move; STACK_OF.len()]) {
        let is_writing = |owner: usize| matches!(moves.get(owner), Some(Move::Apply | Move::Destroy));
        let wants = |owner: usize, key| {
            moves[owner] != Move::Destroy && self.players[owner].wanted.contains_key(&key)
        };
        let may_change = |stack, owner| is_writing(owner) && STACK_OF[owner] == stack;
        self.created = audit(&mut self.world.scene(), may_change, wants).or(self.created.take());
    }

    /// All that an owner has put in the API is in its state, unless it was told how to get it back.
    fn check_remembered(&mut self, number: usize, made: Move, result: &Result<Report, Failed>) {
        let live = self.live();
        let player = &mut self.players[number];
        let mut theirs = declared_in(&live);
        theirs.retain(|_, mark| mark.owner == number);
        let made_map = number == LANDLORD && self.created.as_ref() == Some(&live["id"]);
        if !player.owner.tracks(&live) && (made_map || !theirs.is_empty()) {
            let advice: &[&str] = if number == LANDLORD {
                &["Import it", "import it"]
            } else {
                &["then reported as not owned"]
            };
            player.was_advised |= advice.iter().any(|advice| said(result).contains(advice));
            assert!(player.was_advised, "owner {number} forgot the map or {theirs:?}");
        }
        let Ok(report) = result else { return };
        if matches!(made, Move::Apply | Move::Destroy) && report.action != Action::NoOp {
            player.reserved.clear();
        }
        if made == Move::Apply && !player.was_advised {
            let stray = theirs.iter().find(|(key, mark)| player.wanted.get(key) != Some(mark));
            assert_eq!(stray, None, "owner {number} left behind what it does not declare");
        }
    }

    /// With no faults, an apply converges, or its advice does.
    async fn converge(&mut self, number: usize) {
        let (live, reserved) = (self.live(), self.reserved_against(number));
        let Player { owner, wanted, was_advised, .. } = &mut self.players[number];
        wanted.retain(|key, _| !reserved.contains(key));
        *wanted = feasible(number, wanted, &declared_in(&live));
        self.world.restart();
        // Terraform refreshes by itself.
        if owner.engine == Engine::Pulumi {
            owner.resource.refresh().await.unwrap();
        }
        self.story.push(format!("owner {number} converges on {wanted:?}"));
        if let Err(failed) = owner.apply(wanted).await {
            self.story.push(failed.to_string());
            if failed.warnings.iter().any(|warning| warning.contains("after a refresh has dropped")) {
                owner.resource.refresh().await.unwrap();
                assert!(owner.resource.snapshot().is_none(), "the refresh kept another map's state");
            }
            if failed.mentions("`untaint`") && owner.is_tainted() && owner.tracks(&live) {
                owner.resource.untaint();
            } else if failed.mentions("Import it") {
                owner.resource.import(&self.name).await.unwrap();
                *was_advised = true;
            } else if failed.mentions("Set `adopt`") && *was_advised {
                owner.base["adopt"] = json!(true);
            } else {
                panic!("owner {number} has no way forward");
            }
            self.world.restart();
            owner.apply(wanted).await.expect("the advice works");
        }
        self.world.restart();
        if owner.engine == Engine::Pulumi {
            owner.resource.refresh().await.unwrap();
        }
        let inputs = owner.inputs(wanted);
        assert_eq!(owner.resource.plan(inputs).await.unwrap().action, Action::NoOp);

        let mut theirs = entries(&self.world.scene().live());
        theirs.retain(|(key, _), mark| mark.owner == number && (!*was_advised || wanted.contains_key(key)));
        assert_eq!(theirs, entries(&whole_map(wanted)), "owner {number} did not converge");
        self.players[number].reserved.clear();
        sleep(PAUSE).await;
        self.audit(std::array::from_fn(|owner| if owner == number { Move::Apply } else { Move::Rest }));
    }
}
