//! Random schemas, served by a provider whose API normalises all that a schema allows.
//!
//! The same generated lifecycles run through the test kit, in this crate's tests, and under real
//! Terraform and OpenTofu, in the `random` area of the real-engine suite.

mod api;
mod family;
mod hcl;
mod normalize;
mod schema;

use std::path::Path;

pub use family::{checks, provider};
pub use schema::schema;
use serde_json::json;
use sutler::testing::{Engine, Generator};

/// Lifecycles for a real engine: the schema of this seed, and `each` cases for each of its
/// resources, as HCL and with the kit's verdict. `folder` is for the kit's API.
pub fn batch(seed: u64, each: u64, has_defects: bool, folder: &Path) -> serde_json::Value {
    let schema = schema(seed, has_defects);
    let checks = checks(&schema, folder);
    let mut cases = Vec::new();
    for (ty, check) in family::package().resources.iter().zip(checks) {
        let (generator, check) =
            (Generator::new(ty.inputs).awkward(), check.only(Engine::Terraform).without_import());
        for mut case in (seed * each..).take(each as usize).map(|seed| generator.case(seed)) {
            // Each edit costs the whole batch two runs of the engine, so most batches have one.
            case.edits.truncate(if seed.is_multiple_of(8) { usize::MAX } else { 2 });
            let name = format!("case_{}", cases.len());
            let steps =
                case.edits.iter().enumerate().map(|(step, edit)| hcl::resource(ty, &name, step, edit));
            let finding = check.replay(&case).err();
            cases.push(json!({
                "steps": steps.collect::<Vec<_>>(),
                "flaw": finding.as_ref().map(|finding| format!("{:?}", finding.flaw)),
                "finding": finding.map(|finding| finding.detail),
            }));
        }
    }
    json!({"schema": schema, "cases": cases})
}
