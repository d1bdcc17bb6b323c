//! Questions about how items contain each other. No walk recurses, since chains can be long.

use std::collections::HashSet;

use crate::model::{Item, ItemId, Ty};

/// For each item, the items that it holds by value.
pub(crate) fn contained(items: &[Item]) -> Vec<Vec<ItemId>> {
    let held = |item: &Item| {
        item.parts.iter().filter(|part| !part.deferred).filter_map(|part| part.ty.as_ref()?.named()).collect()
    };
    items.iter().map(held).collect()
}

/// For each item, the items that it names in any way.
pub(crate) fn mentioned(items: &[Item]) -> Vec<Vec<ItemId>> {
    let named = |item: &Item| {
        item.parts.iter().filter_map(|part| part.ty.as_ref().map(Ty::innermost)?.named()).collect()
    };
    items.iter().map(named).collect()
}

pub(crate) fn reversed(edges: &[Vec<ItemId>]) -> Vec<Vec<ItemId>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// What `start` leads to and `seen` lacks, nearest first.
pub(crate) fn reach<'a>(
    edges: &'a [Vec<ItemId>],
    start: ItemId,
    seen: &'a mut HashSet<ItemId>,
) -> impl Iterator<Item = ItemId> + 'a {
    let mut pending: std::collections::VecDeque<ItemId> =
        seen.insert(start).then_some(start).into_iter().collect();
    std::iter::from_fn(move || {
        let next = pending.pop_front()?;
        pending.extend(edges[next].iter().filter(|&&to| seen.insert(to)));
        Some(next)
    })
}

/// Every item, after those that it leads to, except where they form a cycle.
pub(crate) fn leaves_first(edges: &[Vec<ItemId>]) -> Vec<ItemId> {
    let (mut order, mut seen) = (Vec::new(), vec![false; edges.len()]);
    for root in 0..edges.len() {
        let mut path = Vec::new();
        if !std::mem::replace(&mut seen[root], true) {
            path.push((root, edges[root].iter()));
        }
        while let Some((item, targets)) = path.last_mut() {
            if let Some(&next) = targets.find(|&&to| !std::mem::replace(&mut seen[to], true)) {
                path.push((next, edges[next].iter()));
            } else {
                order.push(*item);
                path.pop();
            }
        }
    }
    order
}

/// A label for each item, which two share only if they are on one cycle (Kosaraju's algorithm).
pub(crate) fn cycles(edges: &[Vec<ItemId>]) -> Vec<ItemId> {
    let (backwards, mut labels, mut seen) = (reversed(edges), vec![0; edges.len()], HashSet::new());
    for root in leaves_first(edges).into_iter().rev() {
        reach(&backwards, root, &mut seen).for_each(|item| labels[item] = root);
    }
    labels
}
