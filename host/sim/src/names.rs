//! The game's names for flow modes and tank directions, in any letter case.

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{Direction, FlowMode};

pub fn flow_mode(name: &str) -> Result<FlowMode, Diagnostic> {
    find("flow mode", name, &FlowMode::NAMES)
}

pub fn direction(name: &str) -> Result<Direction, Diagnostic> {
    find("tank direction", name, &Direction::NAMES)
}

pub fn find<T: Copy>(what: &str, name: &str, table: &[(&str, T)]) -> Result<T, Diagnostic> {
    let found = table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, value)| value).ok_or_else(|| unknown(what, name, table.iter().map(|row| row.0)))
}
