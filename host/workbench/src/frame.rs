//! All that a page shows, at one moment.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crossfeed_sim::analysis::{FlowQuery, TankReport};
use crossfeed_sim::{Host, VesselId};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::history::Series;
use crate::{Workbench, journal};

const MAX_LAMP_FIELDS: usize = 16;

/// What a page has already, and what it wants to see.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct View {
    /// The process that `shape` and `log` came from.
    run: String,
    shape: String,
    log: u64,
    /// The id of the part that is chosen, and the resource whose reach from it is wanted.
    part: Option<String>,
    resource: Option<String>,
    push: bool,
    /// The fields by which the diagram knows a lamp.
    lamp: Vec<String>,
    /// Whether to add what costs more to work out: the stage table, the reach, and the charts.
    full: bool,
    charts: Vec<Series>,
}

impl Workbench {
    pub(crate) fn frame(&mut self, view: &View) -> Json {
        let (host, flight) = (&*self.session.host.clone(), &self.live.flight);
        let [pressure, sunlight] = host.world().surroundings();
        let mut frame = json!({
            "run": self.run,
            "loads": self.loads,
            "time": host.world().time(),
            "paused": self.live.paused,
            "warp": flight.warp(),
            "pilot": flight.has_auto_pilot(),
            "waiting": flight.has_script(),
            "editing": host.world().is_editing(),
            "can_undo": self.scenes.can_undo(),
            "pressure": pressure,
            "sunlight": sunlight,
            "vessels": host.world().vessel_entries(),
            "problems": self.problems.all(host),
            "log": journal::after(if view.run == self.run { view.log } else { 0 }),
        });
        let active = host.world().active_vessel();
        if let Some(vessel) = active {
            self.add_vessel(&mut frame, host, vessel, view);
        }
        frame
    }

    fn add_vessel(&mut self, frame: &mut Json, host: &Host, vessel: VesselId, view: &View) {
        // These two call modules, so they come before the world is borrowed.
        frame["lamps"] =
            json!(host.read_alike(vessel, &view.lamp[..view.lamp.len().min(MAX_LAMP_FIELDS)]));
        let part = view.part.as_ref().and_then(|id| host.world().find_part(vessel, id));
        frame["panel"] = json!(part.map(|part| host.part_panel(part)));

        let world = &mut *host.world_mut();
        frame["vessel"] = json!(world.readings(vessel));
        frame["currents"] = json!(self.currents.look(world, vessel));
        let shape = world.shape(vessel);
        let hash = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((&self.run, self.loads, vessel, &shape));
        let version = format!("{hash:x}");
        if version != view.shape {
            frame["shape"] = json!(shape);
            frame["shape"]["kinds"] = json!(world.kinds_on(vessel));
            frame["shape"]["version"] = version.into();
        }
        if !view.full {
            return;
        }
        let reach =
            view.part.as_deref().zip(view.resource.as_deref()).and_then(|(part, resource)| {
                world
                    .explain_flow(vessel, FlowQuery { part, resource, mode: None, push: view.push })
                    .ok()
            });
        frame["full"] = json!({
            "stages": world.stage_table(vessel, None),
            "omissions": world.stage_omissions(vessel),
            "config": part.map(|part| world.config_view(part)),
            "charts": self.history.charts(&view.charts),
            "reach": reach.map(|reach| json!({
                "part": reach.part,
                "resource": reach.resource,
                "mode": reach.mode,
                "available": reach.available,
                "tanks": reach.tanks.iter().chain(&reach.out_of_reach).map(tank).collect::<Json>(),
            })),
        });
    }
}

fn tank(report: &TankReport) -> Json {
    json!({
        "part": report.part,
        "amount": report.amount,
        "turn": report.turn,
        "priority": report.priority.priority,
        "blocker": report.blocked_by.first().map(ToString::to_string),
    })
}
