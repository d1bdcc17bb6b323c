//! Tests of each sort of member again, with the provider built on generated traits.

use engines::Engine::{Pulumi, Terraform};

use crate::{PACKAGE, functions, imports, planning, sdk};

#[test]
fn terraform() {
    PACKAGE.set("showcase-schema-first");
    functions::lookups_and_pure_functions_answer_or_blame_an_argument(Terraform);
    functions::a_short_lived_value_is_never_stored_in_clear(Terraform);
    functions::terraform_runs_a_method_as_an_action_with_progress();
    imports::terraform_queries_a_listing_and_imports_what_it_found();
    planning::a_plan_fails_or_warns_on_what_the_api_says(Terraform);
    planning::without_an_update_handler_a_change_replaces(Terraform);
}

#[test]
fn pulumi() {
    PACKAGE.set("showcase-schema-first");
    planning::a_generated_name_is_kept_until_a_custom_diff_replaces_the_resource(Pulumi);
    sdk::pulumi_runs_a_python_program_that_calls_methods();
}
