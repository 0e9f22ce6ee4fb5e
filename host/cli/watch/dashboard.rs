//! The state of a flight that goes on.

use std::fmt::{self, Display, Formatter};

use crossfeed_sim::Report;

use crate::table::write_table;
use crate::units::{amount, duration, grouped, tonnes};

use crate::summary::{gauge, write_modules};

pub struct Dashboard<'a> {
    pub report: &'a Report,
    pub paused: bool,
}

impl Display for Dashboard<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (time, pause) =
            (duration(self.report.time), if self.paused { " (paused)" } else { "" });
        let Some(vessel) = self.report.vessels.first() else {
            return writeln!(f, "\nNo vessel   {time}{pause}");
        };
        let stage =
            vessel.next_stage.map_or("no stage left".into(), |stage| format!("next stage {stage}"));
        let (mass, thrust, spent) =
            (tonnes(vessel.mass), amount(vessel.thrust), grouped(vessel.delta_v_spent, 0));
        writeln!(
            f,
            "\n{}   {time}{pause}   {mass}   {thrust} kN   {spent} m/s spent   {stage}",
            vessel.name
        )?;
        let rows = vessel.resources.iter().map(|(name, now)| {
            [name.to_string(), amount(now.amount), amount(now.capacity), gauge(now)]
        });
        write_table(
            f,
            ["Resource", "Amount", "Capacity", ""],
            [false, true, true, false],
            rows.collect(),
        )?;
        write_modules(f, self.report)
    }
}
