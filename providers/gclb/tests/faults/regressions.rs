//! The smallest history of each kind that once lost or forgot something, under both adapters.

use std::time::Duration;

use compute_emulator::{Call, Compute, Config, Fault, On, Phase};
use serde_json::json;
use sutler::testing::{Action, Engine};

use crate::entries::{Declaration, Key, Mark, declared_in, link, whole_map};
use crate::world::{LANDLORD, Owner, World};

struct Case {
    world: World,
    api: Compute,
    name: String,
    landlord: Owner,
    us: Owner,
    rival: Owner,
}

fn cases(name: &str) -> [Case; 2] {
    Engine::ALL.map(|engine| {
        let (world, name) = (World::new(), format!("{name}-{engine}").to_lowercase());
        let api = world.begin(&name, Config::default());
        let [landlord, us, rival] = [LANDLORD, 1, 2].map(|number| world.owner(number, number, engine));
        Case { world, api, name, landlord, us, rival }
    })
}

fn sites(owner: usize, sites: &[u8]) -> Declaration {
    sites.iter().map(|site| (Key::Site(*site), Mark { owner, edition: 1 })).collect()
}

fn live(world: &World) -> Declaration {
    declared_in(&world.scene().live())
}

/// Replaces the map's entries, as an outsider.
fn put(api: &Compute, name: &str, declaration: &Declaration) {
    api.put_map(name, whole_map(declaration));
}

#[tokio::test(start_paused = true)]
async fn a_create_that_never_arrived_does_not_own_a_later_entry() {
    for Case { world, api, name, mut us, mut rival, .. } in cases("unsent") {
        put(&api, &name, &sites(0, &[]));
        api.inject(On::write().times(2), Fault::Reset);
        us.apply(&sites(1, &[1])).await.unwrap_err();
        rival.apply(&sites(2, &[1])).await.unwrap();
        world.restart();
        assert!(us.apply(&sites(1, &[1])).await.unwrap_err().mentions("not owned"));
        let warnings = us.resource.destroy().await.unwrap().warnings;
        assert!(warnings.concat().contains("s1.example.com"), "{warnings:?}");
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_unconfirmed_removal_does_not_own_a_later_entry() {
    for Case { world, api, name, mut us, mut rival, .. } in cases("removed") {
        put(&api, &name, &sites(0, &[]));
        us.apply(&sites(1, &[1])).await.unwrap();
        api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
        us.apply(&sites(1, &[2])).await.unwrap_err();
        rival.apply(&sites(2, &[1])).await.unwrap();
        us.apply(&sites(1, &[])).await.unwrap();
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_repeated_withdrawal_spares_an_entry_made_in_between() {
    for Case { world, api, name, mut us, .. } in cases("repeated") {
        put(&api, &name, &sites(0, &[]));
        us.apply(&sites(1, &[1])).await.unwrap();
        api.inject(On::write(), Fault::LostReply);
        api.inject(On::write(), Fault::Status(412));
        let gate = api.hold(On::write().skip(1), Phase::Before);
        let rival = async {
            gate.reached().await;
            put(&api, &name, &sites(2, &[1]));
            gate.release();
        };
        tokio::join!(us.resource.destroy(), rival).0.unwrap();
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_refused_second_attempt_remembers_the_first() {
    for Case { world, api, name, mut us, .. } in cases("refused") {
        put(&api, &name, &sites(0, &[]));
        api.inject(On::write(), Fault::LostReply);
        api.inject(On::write(), Fault::Status(412));
        let gate = api.hold(On::write().skip(1), Phase::Before);
        let rival = async {
            gate.reached().await;
            put(&api, &name, &sites(1, &[1]).into_iter().chain(sites(2, &[2])).collect());
            gate.release();
        };
        let wanted = sites(1, &[1, 2]);
        tokio::join!(us.apply(&wanted), rival).0.unwrap_err();
        us.resource.destroy().await.unwrap();
        assert_eq!(live(&world), sites(2, &[2]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_delete_looks_again_before_it_is_retried() {
    for Case { world, api, name, mut landlord, .. } in cases("throttled") {
        landlord.apply(&sites(0, &[])).await.unwrap();
        api.inject(On::call(Call::Delete), Fault::Status(429));
        let rival = async {
            tokio::time::sleep(Duration::from_millis(10)).await;
            put(&api, &name, &sites(2, &[1]));
        };
        assert!(tokio::join!(landlord.resource.destroy(), rival).0.unwrap_err().mentions("s1.example.com"));
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn an_update_does_not_take_over_a_twin_of_its_map() {
    for Case { api, name, mut landlord, .. } in cases("twin") {
        api.put_map(&name, json!({"defaultService": link("web")}));
        landlord.resource.import(&name).await.unwrap();
        api.inject(On::write(), Fault::MapRecreated);
        assert!(landlord.apply(&sites(0, &[1])).await.unwrap_err().mentions("import it"));
        landlord.resource.destroy().await.unwrap();
        assert!(api.map(&name).is_some());
    }
}

#[tokio::test(start_paused = true)]
async fn a_tainted_map_that_others_have_joined_can_be_kept() {
    let [Case { world, api, mut landlord, mut rival, .. }, _] = cases("tainted");
    api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
    landlord.apply(&sites(0, &[])).await.unwrap_err();
    rival.apply(&sites(2, &[1])).await.unwrap();
    assert!(landlord.apply(&sites(0, &[])).await.unwrap_err().mentions("`untaint`"));
    landlord.resource.untaint();
    assert_eq!(landlord.apply(&sites(0, &[])).await.unwrap().action, Action::NoOp);
    assert_eq!(live(&world), sites(2, &[1]));
}

#[tokio::test(start_paused = true)]
async fn the_preview_of_an_unfinished_map_promises_no_outputs() {
    let [_, Case { api, mut landlord, .. }] = cases("unfinished");
    api.inject(On::write().times(2), Fault::Reset);
    landlord.apply(&sites(0, &[])).await.unwrap_err();
    let planned = landlord.resource.plan(landlord.inputs(&sites(0, &[]))).await.unwrap();
    assert!(!planned.outputs.get("creationTimestamp").is_known());
}

#[tokio::test(start_paused = true)]
async fn a_lost_map_whose_inputs_need_the_entries_of_others_is_to_be_imported() {
    for Case { api, name, mut landlord, .. } in cases("lost") {
        put(&api, &name, &sites(2, &[1]));
        let wanted = Declaration::from([(Key::Path(1, 0), Mark { owner: LANDLORD, edition: 0 })]);
        assert!(landlord.apply(&wanted).await.unwrap_err().mentions("Import it"));
        landlord.resource.import(&name).await.unwrap();
        landlord.apply(&wanted).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_plan_does_not_mind_the_former_owner_of_a_tainted_entry() {
    let [Case { world, api, name, mut us, mut rival, .. }, _] = cases("former");
    put(&api, &name, &sites(0, &[]));
    rival.apply(&sites(2, &[1])).await.unwrap();
    rival.apply(&sites(2, &[])).await.unwrap();
    api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
    us.apply(&sites(1, &[1])).await.unwrap_err();
    world.restart();
    assert_eq!(us.apply(&sites(1, &[1])).await.unwrap().action, Action::Replace);
}

#[tokio::test(start_paused = true)]
async fn a_path_in_doubt_does_not_revive_a_claim_on_its_matcher() {
    let [_, Case { world, api, name, mut us, .. }] = cases("revived");
    put(&api, &name, &sites(0, &[]));
    api.inject(On::write().times(2), Fault::Reset);
    us.apply(&sites(1, &[1])).await.unwrap_err();
    put(&api, &name, &sites(2, &[1]));
    world.restart();
    api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
    us.apply(&Declaration::from([(Key::Path(1, 0), Mark { owner: 1, edition: 0 })])).await.unwrap_err();
    us.resource.refresh().await.unwrap();
    us.resource.destroy().await.unwrap();
    assert_eq!(live(&world), sites(2, &[1]));
}

/// Has `us` remove site 1 without its state saying so, and gives it the state from before.
async fn killed_in_removal(us: &mut Owner, destroys: bool) {
    us.apply(&sites(us.number, &[1, 2])).await.unwrap();
    let state = us.resource.clone();
    if destroys { us.resource.destroy().await } else { us.apply(&sites(us.number, &[2])).await }.unwrap();
    us.resource = state;
}

#[tokio::test(start_paused = true)]
async fn a_failed_destroy_does_not_own_a_later_entry() {
    for Case { world, api, name, mut us, mut rival, .. } in cases("failed-destroy") {
        put(&api, &name, &sites(0, &[]));
        us.apply(&sites(1, &[1])).await.unwrap();
        api.inject(On::write(), Fault::EndlessOperation { takes_effect: true });
        us.resource.destroy().await.unwrap_err();
        rival.apply(&sites(2, &[1])).await.unwrap();
        match us.resource.destroy().await {
            Ok(report) => assert!(us.engine == Engine::Terraform && report.warnings[0].contains("they stay")),
            Err(failed) => assert!(us.engine == Engine::Pulumi && failed.mentions("from state")),
        }
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_killed_update_does_not_remove_a_later_entry() {
    for Case { world, api, name, mut us, mut rival, .. } in cases("killed-update") {
        put(&api, &name, &sites(0, &[]));
        killed_in_removal(&mut us, false).await;
        rival.apply(&sites(2, &[1])).await.unwrap();
        let both = live(&world);
        world.restart();
        us.resource.refresh().await.unwrap();
        assert!(us.apply(&sites(1, &[2])).await.unwrap_err().mentions("`release` to leave it"));
        us.resource.destroy().await.unwrap_err();
        us.base["release"] = true.into();
        us.apply(&sites(1, &[2])).await.unwrap();
        assert_eq!(live(&world), both);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refresh_that_misses_an_entry_does_not_own_a_later_one() {
    for Case { world, api, name, mut us, mut rival, .. } in cases("missed") {
        put(&api, &name, &sites(0, &[]));
        killed_in_removal(&mut us, true).await;
        us.resource.refresh().await.unwrap();
        rival.apply(&sites(2, &[1])).await.unwrap();
        world.restart();
        assert!(us.apply(&sites(1, &[1, 2])).await.unwrap_err().mentions("not owned"));
        us.resource.destroy().await.unwrap();
        assert_eq!(live(&world), sites(2, &[1]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_map_is_not_deleted_with_a_later_entry_in_it() {
    for Case { world, mut landlord, mut rival, .. } in cases("killed-landlord") {
        killed_in_removal(&mut landlord, false).await;
        rival.apply(&sites(2, &[1])).await.unwrap();
        assert!(landlord.resource.destroy().await.unwrap_err().mentions("s1.example.com"));
        assert_eq!(live(&world)[&Key::Site(1)].owner, 2);
    }
}

#[tokio::test(start_paused = true)]
async fn drifted_routes_are_destroyed_after_an_apply() {
    for Case { world, api, name, mut us, .. } in cases("drifted") {
        put(&api, &name, &sites(0, &[]));
        us.apply(&sites(1, &[1])).await.unwrap();
        put(&api, &name, &Declaration::from([(Key::Site(1), Mark { owner: 1, edition: 2 })]));
        assert!(us.resource.destroy().await.unwrap_err().mentions("apply with it declared first"));
        us.resource.refresh().await.unwrap();
        us.apply(&sites(1, &[1])).await.unwrap();
        us.resource.destroy().await.unwrap();
        assert_eq!(live(&world), sites(1, &[]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_host_rule_that_looks_like_ours_stays_with_anothers_matcher() {
    for Case { world, api, name, mut us, .. } in cases("alike") {
        put(&api, &name, &sites(0, &[]));
        api.inject(On::write().times(2), Fault::Reset);
        us.apply(&sites(1, &[1])).await.unwrap_err();
        let mut theirs = whole_map(&sites(2, &[1]));
        theirs["hostRules"] = whole_map(&sites(1, &[1]))["hostRules"].take();
        api.put_map(&name, theirs);
        let before = world.scene().live();
        us.resource.refresh().await.unwrap();
        us.resource.destroy().await.unwrap();
        assert_eq!(world.scene().live(), before);
    }
}
