//! Making a failing case small.

use sutler_core::descriptor::Type;
use sutler_core::{Path, Step, Value};

use super::case::place;
use super::generate::Site;
use super::{Case, Check, Finding, Generator};

/// Each attempt runs a lifecycle against the author's API.
const MOST_ATTEMPTS: usize = 600;

impl Check {
    /// Takes away edits, unknowns, fields and entries for as long as the same flaw shows.
    pub(super) fn shrink(&self, mut finding: Finding) -> Finding {
        let kit = self.kits.iter().find(|kit| kit.engine() == finding.engine).expect("a kit found it");
        // Candidates before the one that last worked have just failed, so they are tried last.
        let (mut attempts, mut start) = (0, 0);
        loop {
            let candidates = smaller(&self.generator, &finding.case);
            let order = (0..candidates.len()).map(|offset| (start + offset) % candidates.len());
            let found = order.take(MOST_ATTEMPTS - attempts).find_map(|position| {
                attempts += 1;
                let again = self.replay_in(kit, &candidates[position]).err()?;
                (again.flaw == finding.flaw).then_some((position, again))
            });
            match found {
                Some(smaller) => (start, finding) = smaller,
                None => return finding,
            }
        }
    }
}

/// The valid cases that are one step smaller, those that take most away first.
fn smaller(generator: &Generator, case: &Case) -> Vec<Case> {
    let mut found = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Case)| {
        let mut candidate = case.clone();
        change(&mut candidate);
        for edit in &mut candidate.edits {
            edit.unknown.retain(|path| path.find(&edit.inputs).is_some());
        }
        let is_valid = candidate.edits.iter().all(|edit| generator.failures(&edit.inputs).is_empty());
        if is_valid && candidate != *case && !candidate.edits.is_empty() {
            found.push(candidate);
        }
    };
    for (index, edit) in case.edits.iter().enumerate().rev() {
        offer(&|case| drop(case.edits.remove(index)));
        (0..edit.unknown.len())
            .for_each(|place| offer(&|case| drop(case.edits[index].unknown.remove(place))));
    }
    let mut parts = Vec::new();
    for (index, edit) in case.edits.iter().enumerate() {
        removable(generator, &generator.root(), &edit.inputs, Path::default(), &mut |path| {
            parts.push((path, index))
        });
    }
    parts.sort_by_key(|(path, _)| (path.0.len(), path.clone()));
    for same in parts.chunk_by(|a, b| a.0 == b.0) {
        if same.len() > 1 {
            offer(&|case| case.edits.iter_mut().for_each(|edit| remove(&mut edit.inputs, &same[0].0)));
        }
        same.iter().for_each(|(path, index)| offer(&|case| remove(&mut case.edits[*index].inputs, path)));
    }
    found
}

/// Reports every part of `value` that the author did not choose.
fn removable(generator: &Generator, site: &Site, value: &Value, path: Path, report: &mut dyn FnMut(Path)) {
    let slot = site.slot.narrow(value);
    if matches!(slot.ty, Type::Asset | Type::Archive) {
        return;
    }
    let item = site.at(slot.item());
    let entries = value.entries().map(|(key, entry)| {
        let field = slot.ty.as_object().and_then(|object| object.field(key));
        (Step::from(key.as_str()), field.map_or_else(|| item.clone(), |field| site.field(field)), entry)
    });
    let items = value.items().iter().enumerate().map(|(index, entry)| (index.into(), item.clone(), entry));
    for (step, site, part) in entries.chain(items).filter(|(_, site, _)| !generator.is_chosen(site)) {
        report(path.join(step.clone()));
        removable(generator, &site, part, path.join(step), report);
    }
}

fn remove(inputs: &mut Value, path: &Path) {
    let Some((last, parent)) = path.0.split_last().filter(|_| path.find(inputs).is_some()) else { return };
    match (place(inputs, parent), last) {
        (Some(Value::List(items)), Step::Index(index)) => drop(items.remove(*index)),
        (Some(Value::Map(entries)), Step::Key(key)) => drop(entries.remove(key)),
        _ => {}
    }
}
