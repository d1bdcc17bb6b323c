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
    /// Keys that it may have removed without its state saying so. Others are free to take them. It
    /// does not declare them again, since their entries would pass for drift and be corrected.
    given_up: BTreeSet<Key>,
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
        given_up: BTreeSet::new(),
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

    fn prepare(&mut self, moves: [Move; STACK_OF.len()]) {
        let live = declared_in(&self.live());
        for number in (0..moves.len()).filter(|number| moves[*number] == Move::Apply) {
            let Player { wanted, given_up, .. } = &mut self.players[number];
            (0..self.random.u8(1..4)).for_each(|_| edit(&mut self.random, number, wanted, &live));
            wanted.retain(|key, _| !given_up.contains(key));
            if self.random.u8(..5) > 0 {
                *wanted = feasible(number, wanted, &live);
            }
        }
    }

    /// Someone with no state edits the map a little later, and respects the entries of others.
    fn outsider(&mut self) -> impl Future<Output = ()> + use<> {
        let (api, name, mut random) = (self.api.clone(), self.name.clone(), self.random.fork());
        async move {
            sleep(Duration::from_millis(random.choice([1, 30, 120, 1500]).unwrap())).await;
            let Some(map) = api.map(&name) else { return };
            let mut all = declared_in(&map);
            let mut wanted: Declaration =
                all.clone().into_iter().filter(|(_, mark)| mark.owner == OUTSIDER).collect();
            edit(&mut random, OUTSIDER, &mut wanted, &all);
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
        let before = declared_in(&self.live());
        let mut survivor =
            |player: &Player| (self.random.u8(..8) == 0).then(|| player.owner.resource.clone());
        let killed: Vec<_> = self.players.iter().map(&mut survivor).collect();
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
        let after = declared_in(&self.live());
        for (number, (result, old_state)) in results.iter().zip(killed).enumerate() {
            let (Some(result), made) = (result, moves[number]) else { continue };
            let player = &mut self.players[number];
            let is_failed_destroy = made == Move::Destroy && result.is_err();
            if old_state.is_some() || (is_failed_destroy && player.owner.engine == Engine::Pulumi) {
                let own = before.iter().filter(|(_, mark)| mark.owner == number);
                let is_left = |key: &&Key| after.get(key).is_some_and(|mark| mark.owner == number);
                player.given_up.extend(own.map(|(key, _)| key).filter(|key| !is_left(key)));
            }
            let Some(old_state) = old_state else {
                self.check_remembered(number, made, result);
                continue;
            };
            self.story.push(format!("owner {number} was killed before its state was stored"));
            player.owner.resource = old_state;
            // The next apply names what to import or adopt.
            player.was_advised |= made == Move::Apply;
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
            player.given_up.clear();
        }
        if made == Move::Apply && !player.was_advised {
            let stray = theirs.iter().find(|(key, mark)| player.wanted.get(key) != Some(mark));
            assert_eq!(stray, None, "owner {number} left behind what it does not declare");
        }
    }

    /// With no faults, an apply converges, or its advice does.
    async fn converge(&mut self, number: usize) {
        let live = self.live();
        let Player { owner, wanted, was_advised, given_up } = &mut self.players[number];
        *wanted = feasible(number, wanted, &declared_in(&live));
        self.world.restart();
        // Terraform refreshes by itself.
        if owner.engine == Engine::Pulumi {
            owner.resource.refresh().await.unwrap();
        }
        self.story.push(format!("owner {number} converges on {wanted:?}"));
        let mut followed = Vec::new();
        while let Err(failed) = owner.apply(wanted).await {
            self.story.push(failed.to_string());
            assert!(!followed.contains(&failed.errors), "the advice does not work");
            followed.push(failed.errors.clone());
            if failed.warnings.iter().any(|warning| warning.contains("after a refresh has dropped")) {
                owner.resource.refresh().await.unwrap();
                assert!(owner.resource.snapshot().is_none(), "the refresh kept another map's state");
            }
            if failed.mentions("`untaint`") && owner.is_tainted() && owner.tracks(&live) {
                owner.resource.untaint();
            } else if failed.mentions("remove this resource from state") && owner.is_tainted() {
                owner.resource = self.world.owner(number, STACK_OF[number], owner.engine).resource;
                *was_advised = true;
            } else if failed.mentions("`release` to leave it") && (*was_advised || !given_up.is_empty()) {
                owner.base["release"] = json!(true);
                *was_advised = true;
            } else if failed.mentions("Import it") {
                owner.resource.import(&self.name).await.unwrap();
                *was_advised = true;
            } else if failed.mentions("Set `adopt`") && *was_advised {
                owner.base["adopt"] = json!(true);
            } else {
                panic!("owner {number} has no way forward");
            }
            self.world.restart();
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
        sleep(PAUSE).await;
        self.audit(std::array::from_fn(|owner| if owner == number { Move::Apply } else { Move::Rest }));
    }
}
