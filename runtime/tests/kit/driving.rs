//! Driving resources and functions by hand.

use sutler::Value;
use sutler::testing::{Action, Engine, Kit, json};

use crate::sites::{Cloud, Defect, GetSite, Shout, Site};

fn each(defect: Defect) -> [(Cloud, Kit); 2] {
    Engine::ALL.map(|engine| {
        let cloud = Cloud::default();
        (cloud.clone(), Kit::new(engine, cloud.provider(defect)))
    })
}

#[test]
fn settings_warnings_and_functions_pass_through() {
    for (_, kit) in each(Defect::None) {
        let kit = kit.settings(json!({"zone": "example.org"}));
        let report = kit.resource::<Site>("blog").apply(json!({"name": "blog"}));
        assert_eq!(report.warnings, ["the site has no title"]);
        assert_eq!(kit.call(GetSite { name: "blog".into() }).url, "https://blog.example.org");
        assert!(kit.try_call::<GetSite, _>(json!({"name": "shop"})).unwrap_err().mentions("no such site"));
        assert_eq!(kit.call(Shout { text: "hi".into() }), "HI");
    }
}

#[test]
fn bad_inputs_are_refused_before_any_write() {
    for (cloud, kit) in each(Defect::None) {
        let mut site = kit.resource::<Site>("blog");
        for (inputs, reason) in [
            (json!({"name": "A"}), "must match"),
            (json!({"name": "alpha"}), "is reserved"),
            (json!({"name": "blog", "titel": "x"}), "no such property"),
            (json!({"name": "blog", "title": [1]}), "expected"),
            (json!({}), "required"),
        ] {
            let failed = site.try_apply(inputs).unwrap_err();
            assert!(failed.mentions(reason), "{failed}");
        }
        assert!(cloud.sites().is_empty());
    }
}

#[test]
fn an_unknown_that_turns_out_unchanged_changes_nothing() {
    for (_, kit) in each(Defect::None) {
        let (mut site, inputs) = (kit.resource::<Site>("blog"), json!({"name": "blog", "title": "Blog"}));
        site.apply(inputs.clone());
        let mut planned = Value::from(inputs.clone());
        planned.set("title", Value::Unknown);
        let plan = site.plan(planned);
        assert_eq!((plan.action, plan.outputs.get("url").is_known()), (Action::Update, true));
        site.apply_with_unknowns(inputs.clone(), &["title"]);
        assert_eq!(site.plan(inputs).action, Action::NoOp);
    }
}

#[test]
fn a_create_that_fails_halfway_leaves_state_and_no_secret() {
    for (cloud, kit) in each(Defect::CreateFailsHalfway) {
        let (mut site, inputs) =
            (kit.resource::<Site>("blog"), json!({"name": "blog", "password": "hunter-2-2"}));
        assert!(site.try_apply(inputs.clone()).unwrap_err().mentions("[secret]"));
        assert!(site.snapshot().is_some_and(|left| left.unfinished && left.id == "blog"));
        let next = if kit.engine() == Engine::Terraform { Action::Replace } else { Action::Update };
        assert_eq!(site.plan(inputs).action, next);
        site.destroy();
        assert!(cloud.sites().is_empty());
    }
}

#[test]
#[should_panic(expected = "under Terraform, `blog`: a secret is in clear in `url`")]
fn a_broken_rule_panics_even_where_errors_are_expected() {
    let kit = Kit::new(Engine::Terraform, Cloud::default().provider(Defect::PasswordInUrl));
    let _ = kit.resource::<Site>("blog").try_apply(json!({"name": "blog", "password": "hunter-2-2"}));
}

#[tokio::test]
async fn resources_of_one_provider_run_side_by_side() {
    for (cloud, kit) in each(Defect::None) {
        let tasks = ["blog", "shop", "wiki"].map(|name| {
            let mut site = kit.instance::<Site>(name);
            tokio::spawn(async move { site.apply(json!({"name": name})).await })
        });
        for task in tasks {
            assert_eq!(task.await.unwrap().unwrap().action, Action::Create);
        }
        assert_eq!(cloud.sites().len(), 3);
    }
}
