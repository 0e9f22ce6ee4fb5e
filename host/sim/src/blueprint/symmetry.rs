//! Repeats parts, with all that hangs on them.

use crossfeed_config::Diagnostic;

use super::{MAX_PARTS, PartPlan, too_many_parts, unique_ids};

/// Puts `counts[i]` copies of part `i` on each copy of its parent. Copies follow their original
/// and are called `id#2` and so on. Also returns the original of each.
pub(super) fn repeat(
    parts: &[PartPlan],
    tree_order: &[usize],
    counts: &[usize],
) -> Result<(Vec<PartPlan>, Vec<usize>), Diagnostic> {
    let (mut copies, mut total) = (vec![1; parts.len()], 0);
    for &index in tree_order {
        copies[index] = parts[index].parent.map_or(1, |parent| copies[parent] * counts[index]);
        total += copies[index];
        if total > MAX_PARTS {
            return Err(too_many_parts().at(parts[index].span.clone()));
        }
    }
    let starts: Vec<usize> =
        copies.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
    let (mut repeated, mut originals) = (Vec::new(), Vec::new());
    for (index, original) in parts.iter().enumerate() {
        for copy in 0..copies[index] {
            // Copies pair off in order, so the second booster's duct leads to the second inner one.
            let matching = |other: usize| starts[other] + copy * copies[other] / copies[index];
            let id = if copy == 0 {
                original.id.clone()
            } else {
                format!("{}#{}", original.id, copy + 1).into()
            };
            let mirrors = if copy == 0 {
                original.mirrors.map(|first| starts[first])
            } else {
                Some(starts[index])
            };
            let (parent, target) = (original.parent.map(matching), original.target.map(matching));
            repeated.push(PartPlan { id, parent, target, mirrors, ..original.clone() });
            originals.push(index);
        }
    }
    unique_ids(&repeated)?;
    Ok((repeated, originals))
}
