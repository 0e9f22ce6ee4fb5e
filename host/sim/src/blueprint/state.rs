//! What a save holds beside the parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use crossfeed_config::Node;

use crate::{Dice, Groups};

pub(crate) const SITUATIONS: [&str; 8] =
    ["ORBITING", "PRELAUNCH", "LANDED", "SPLASHED", "FLYING", "SUB_ORBITAL", "ESCAPING", "DOCKED"];

/// Each control's name, and its key in a save.
pub(crate) const CONTROLS: [(&str, &str); 6] =
    [("pitch", "pitch"), ("yaw", "yaw"), ("roll", "roll"), ("x", "X"), ("y", "Y"), ("z", "Z")];

/// The settings of a vessel that modules read, and that the host only keeps.
#[derive(Clone, Copy)]
pub(crate) struct Cockpit {
    pub situation: &'static str,
    /// The action groups that are on.
    pub groups: Groups,
    /// In the order of [`CONTROLS`], each from -1 to 1.
    pub controls: [f64; 6],
}

#[derive(Clone, Copy)]
pub(crate) struct FlightState {
    pub throttle: f64,
    pub cockpit: Cockpit,
    pub last_fired: i32,
    pub delta_v: f64,
    pub unloaded_at: Option<f64>,
}

/// How a run goes on.
#[derive(Clone, Default)]
pub(crate) struct Course {
    pub auto_pilot: bool,
    /// Whether the pilot has opened the throttle and fired its first stage.
    pub piloting: bool,
    /// Ticks are counted from this time, so that theirs gather no rounding.
    pub tick_origin: f64,
    /// The save that the run began from.
    pub file: Option<Arc<Node>>,
    pub kept: Vec<Kept>,
    /// By mod, as they were last loaded or saved.
    pub dice: BTreeMap<String, Dice>,
    /// The save's craft in the editor, if that cannot be opened.
    pub kept_craft: Option<Arc<Node>>,
}

/// A saved vessel that cannot run, and goes into every later save as it is.
#[derive(Clone)]
pub(crate) struct Kept {
    pub node: Arc<Node>,
    /// Among the save's vessels.
    pub place: usize,
    pub was_active: bool,
}

impl Default for Cockpit {
    fn default() -> Cockpit {
        Cockpit { situation: SITUATIONS[0], groups: Groups::default(), controls: [0.0; 6] }
    }
}

impl Default for FlightState {
    fn default() -> FlightState {
        let cockpit = Cockpit::default();
        FlightState {
            throttle: 0.0,
            cockpit,
            last_fired: i32::MAX,
            delta_v: 0.0,
            unloaded_at: None,
        }
    }
}
