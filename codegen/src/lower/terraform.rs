//! What members are called in Terraform, and which it lacks.

use std::collections::HashMap;

use sutler_vocabulary::names::{terraform_data_source, terraform_function, terraform_type};

use super::members::Candidate;
use super::{Lowering, OWN};
use crate::model::MemberKind;
use crate::names::Namespace;

impl<'a> Lowering<'a, '_> {
    /// Gives a name to each member whose default one is taken. Members that are not generated take
    /// part too, so that a selection renames nothing.
    pub(super) fn terraform_names(&mut self, candidates: &[Candidate<'a>]) {
        let mut namespaces: HashMap<MemberKind, Namespace> = HashMap::new();
        let mut defaulted = Vec::new();
        for candidate in candidates {
            let chosen = candidate.spec.additions().get("terraformName");
            match (candidate.pulumi_only(candidates), chosen.as_str()) {
                (Some(_), _) if self.items[candidate.id].derive.is_none() => {}
                (Some(what), _) => {
                    let message =
                        format!("`{}` is {what}, so Terraform and OpenTofu do not see it", candidate.token);
                    self.report.notice(candidate.spec.key, message);
                }
                (None, Some(name)) if namespaces.entry(candidate.kind).or_default().reserve(name) => {}
                (None, Some(name)) => drop(
                    self.report.error(chosen.raw, format!("another member is named `{name}` in Terraform")),
                ),
                (None, None) => defaulted.push((candidate, candidate.default_name(self.documents[OWN].name))),
            }
        }
        defaulted.retain(|(candidate, name)| !namespaces.entry(candidate.kind).or_default().reserve(name));
        for (candidate, taken) in defaulted {
            let name = namespaces.entry(candidate.kind).or_default().numbered(&taken, "_");
            if self.items[candidate.id].derive.is_some() {
                self.items[candidate.id].notes.add_text("terraform_name", &name);
                let message =
                    format!("`{}` is `{name}` in Terraform, since `{taken}` is taken", candidate.token);
                self.report
                    .notice(candidate.spec.key, message)
                    .hint("choose a name with `language.sutler.terraformName`");
            }
        }
    }
}

impl Candidate<'_> {
    /// What this is, if Terraform has no such thing.
    fn pulumi_only(&self, all: &[Self]) -> Option<&'static str> {
        match self.method.map(|method| method.owner.map(|owner| all[owner].kind)) {
            Some(None) => Some("a method of the provider"),
            Some(Some(MemberKind::Component)) => Some("a method of a component"),
            _ => (self.kind == MemberKind::Component).then_some("a component"),
        }
    }

    fn default_name(&self, package: &str) -> String {
        match self.kind {
            MemberKind::Pure => terraform_function(self.token),
            MemberKind::Lookup | MemberKind::Ephemeral => terraform_data_source(package, self.token),
            _ => terraform_type(package, self.token),
        }
    }
}
