//! Puts mods after those that they depend on.

use std::collections::BTreeMap;

use crossfeed_config::{Diagnostic, Diagnostics, did_you_mean};

use crate::manifest::Dependency;
use crate::mods::Mod;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// Waiting for its dependency at this place in its manifest.
    Waiting(usize),
    Loads,
    Fails,
}

/// The places of the mods that can load, dependencies first. Each of the others gets an error.
pub(crate) fn load_order(mods: &[Mod], diagnostics: &mut Diagnostics) -> Vec<usize> {
    let places: BTreeMap<&str, usize> =
        mods.iter().enumerate().map(|(place, each)| (&*each.name, place)).collect();
    let mut states: Vec<State> =
        mods.iter().map(|each| if each.broken { State::Fails } else { State::Unseen }).collect();
    let mut order = Vec::new();
    let mut starts: Vec<usize> = (0..mods.len()).collect();
    starts.sort_by_key(|&place| !mods[place].yields());
    for start in starts {
        let mut path = vec![start];
        while let Some(&place) = path.last() {
            let next = match states[place] {
                State::Unseen => 0,
                State::Waiting(next) => next,
                State::Loads | State::Fails => {
                    path.pop();
                    continue;
                }
            };
            states[place] = State::Waiting(next);
            let Some(dependency) = mods[place].manifest.dependencies.get(next) else {
                states[place] = State::Loads;
                order.push(place);
                continue;
            };
            let other = places.get(&*dependency.name).copied();
            let problem = match other.map(|other| (other, states[other])) {
                Some((other, State::Unseen)) => {
                    path.push(other);
                    continue;
                }
                Some((other, State::Loads)) => version_mismatch(dependency, &mods[other]),
                Some((other, State::Waiting(_))) => {
                    let cycle = path.iter().skip_while(|&&step| step != other).chain([&other]);
                    let names: Vec<&str> = cycle.map(|&step| &*mods[step].name).collect();
                    Some(format!("its dependencies form a cycle: {}", names.join(" → ")).into())
                }
                _ if dependency.optional => None,
                Some((_, State::Fails)) => {
                    Some(format!("it needs `{}`, which cannot load", dependency.name).into())
                }
                None => Some(
                    Diagnostic::error(format!(
                        "it needs `{}`, which is not installed",
                        dependency.name
                    ))
                    .hint(did_you_mean(&dependency.name, places.keys().copied())),
                ),
            };
            states[place] = if problem.is_some() { State::Fails } else { State::Waiting(next + 1) };
            diagnostics.extend(problem.map(|mut error: Diagnostic| {
                error.message =
                    format!("mod `{}` cannot load: {}", mods[place].name, error.message);
                error.at(dependency.span.clone())
            }));
        }
    }
    order
}

fn version_mismatch(dependency: &Dependency, found: &Mod) -> Option<Diagnostic> {
    let Dependency { name, range, .. } = dependency;
    match &found.manifest.version {
        _ if *range == semver::VersionReq::STAR => None,
        Some(version) if range.matches(version) => None,
        Some(version) => {
            Some(format!("it needs `{name}` {range}, but {version} is installed").into())
        }
        None => Some(format!("it needs `{name}` {range}, but that mod states no version").into()),
    }
}
