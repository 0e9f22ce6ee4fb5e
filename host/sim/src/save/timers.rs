//! Keeps timers in step across a save. They are not saved themselves: `on_start` sets them anew.

use std::collections::BTreeMap;
use std::sync::Arc;

use crossfeed_config::{Entry, Node};
use crossfeed_flow::PartId;

use crate::World;
use crate::format::{Edit, Extras};
use crate::world::Beat;

const TIMER: &str = "TIMER";

/// Adds to a part's extras how far each of its modules' timers has run.
pub(super) fn write_timers(world: &World, part: PartId, extras: &mut Node) {
    for &module in &world.part(part).modules {
        for (_, method, beat) in world.callbacks.timers_of(module) {
            let mut node = Node::new(TIMER, None);
            node.set("of", label(&world.module(module).name, &method, beat));
            node.set_number("start", beat.start);
            node.set_number("round", beat.round);
            extras.children.push(Arc::new(node));
        }
    }
}

/// Winds on each timer of a part that is like one in its saved node, the nth of a kind by the nth.
pub(crate) fn restore_timers(world: &mut World, part: PartId) {
    let Some(extras) = world.part(part).saved.as_deref().map(Extras::of) else { return };
    let mut saved: BTreeMap<&str, Vec<&Node>> = BTreeMap::new();
    for node in extras.children.iter().rev().filter(|node| node.kind() == TIMER) {
        saved.entry(node.value("of").unwrap_or_default()).or_default().push(node);
    }
    for module in world.part(part).modules.clone() {
        for (id, method, fresh) in world.callbacks.timers_of(module) {
            let alike = saved.get_mut(&*label(&world.module(module).name, &method, fresh));
            let beat = alike.and_then(Vec::pop).and_then(|node| {
                let number = |key| node.read(key, Entry::non_negative).ok().flatten();
                Some(Beat { start: number("start")?, round: number("round")?, ..fresh })
            });
            // The save's clock may have been set by hand.
            let fits =
                |beat: &Beat| (world.time..=fresh.due() * (1.0 + 1e-12)).contains(&beat.due());
            beat.filter(fits).into_iter().for_each(|beat| world.callbacks.set_beat(id, beat));
        }
    }
}

fn label(module: &str, method: &str, Beat { period, repeats, .. }: Beat) -> String {
    format!("{module}, {method}, {} {period:?}", if repeats { "every" } else { "after" })
}
