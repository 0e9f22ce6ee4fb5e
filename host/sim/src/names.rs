//! The game's names for flow modes and tank directions, in any letter case.

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{Direction, FlowMode};

pub fn flow_mode(name: &str) -> Result<FlowMode, Diagnostic> {
    find("flow mode", name, &FlowMode::NAMES)
}

pub fn find_flow_mode(name: &str) -> Option<FlowMode> {
    lookup(name, &FlowMode::NAMES)
}

pub fn direction(name: &str) -> Result<Direction, Diagnostic> {
    find("tank direction", name, &Direction::NAMES)
}

pub fn find<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> Result<T, Diagnostic> {
    lookup(name, table).ok_or_else(|| unknown(what, name, table.iter().map(|row| row.0)))
}

pub fn one_of(what: &str, name: &str, known: &[&'static str]) -> Result<&'static str, Diagnostic> {
    find(what, name, &known.iter().map(|&known| (known, known)).collect::<Vec<_>>())
}

fn lookup<T: Copy>(name: &str, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}
