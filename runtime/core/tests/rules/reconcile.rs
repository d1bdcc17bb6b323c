use sutler_core::canonical::Comparer;
use sutler_core::reconcile::reconcile;

use super::*;

fn reconciled(prior: Json, remote: Json) -> Value {
    let slot = inputs(
        json!({
            "note": string(),
            "order": list_of(string()),
            "password": {"type": "string", "secret": true},
            "rules": with(list_of(rule()), json!({"members": "hosts"})),
        }),
        json!({"properties": {"hosts": with(list_of(string()), json!({"list": "set", "equivalence": "case"})), "to": string()}}),
    );
    reconcile(Comparer::new(&Value::Null), slot, &value(prior), value(remote))
}

#[test]
fn the_users_form_comes_back_when_the_api_means_the_same() {
    let prior = json!({"order": [], "password": "p", "rules": [{"hosts": ["B", "a"], "to": "x"}, {"hosts": ["c"], "to": "x"}]});
    let remote = json!({"note": "", "rules": [{"hosts": ["a", "b", "c"], "to": "x"}]});
    assert_eq!(reconciled(prior.clone(), remote), value(prior));
}

#[test]
fn drift_shows_and_disturbs_nothing_around_it() {
    let prior =
        json!({"note": "n", "rules": [{"hosts": ["B", "a"], "to": "x"}, {"hosts": ["c", "d"], "to": "y"}]});
    let remote = json!({"rules": [{"hosts": ["c"], "to": "y"}, {"hosts": ["a", "b"], "to": "z"}]});
    assert_eq!(
        reconciled(prior, remote),
        value(json!({"rules": [{"hosts": ["B", "a"], "to": "z"}, {"hosts": ["c"], "to": "y"}]}))
    );
}
