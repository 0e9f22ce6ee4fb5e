//! Finds the name that a user probably meant.

use crate::Diagnostic;

/// Comparing two names takes the product of their lengths, and no one types a longer one.
const MAX_LENGTH: usize = 200;

/// The name that differs only in letter case, underscores or a single slip.
///
/// Strict enough to accuse a name that would otherwise be let through.
pub fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(name, known, usize::from(name.len() > 3))
}

/// A hint for a name that is wrong for certain, so a looser match is of use.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let nearest = closest(name, known, (name.len() / 3).clamp(1, 5))?;
    Some(format!("did you mean `{nearest}`?"))
}

/// The error for a name that is not among the known ones. Where they are few, it lists them.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let listed = || (1..=12).contains(&known.len()).then(|| format!("known: {}", known.join(", ")));
    Diagnostic::error(format!("unknown {what} `{name}`"))
        .hint(did_you_mean(name, known.iter().copied()).or_else(listed))
}

fn closest<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    max_slips: usize,
) -> Option<&'a str> {
    if name.len() > MAX_LENGTH {
        return None;
    }
    let fold = |text: &str| text.replace('_', "").to_lowercase();
    let length = |text: &str| text.chars().filter(|&character| character != '_').count();
    let (wanted, mut folded) = (length(name), None);
    let in_range = known.into_iter().filter(|other| length(other).abs_diff(wanted) <= max_slips);
    let scored = in_range.map(|candidate| {
        let name = folded.get_or_insert_with(|| fold(name));
        (strsim::osa_distance(name, &fold(candidate)), candidate)
    });
    scored.filter(|&(slips, _)| slips <= max_slips).min().map(|(_, candidate)| candidate)
}
