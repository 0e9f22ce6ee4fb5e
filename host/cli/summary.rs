//! What `run` prints at the end of a flight, for a person.

use std::fmt::{self, Display, Formatter};

use crossfeed_sim::{Amount, Happening, ModuleReport, Moment, Report, Status, VesselReport};

use crate::story::write_timeline;
use crate::table::write_table;
use crate::units::{amount, count, duration, grouped, show, tonnes};

const GAUGE_WIDTH: usize = 20;

pub struct Summary<'a> {
    pub report: &'a Report,
    pub timeline: &'a [Moment],
}

impl Summary<'_> {
    fn write_active(&self, f: &mut Formatter, vessel: &VesselReport) -> fmt::Result {
        let launch =
            self.timeline.iter().rposition(|m| matches!(m.happening, Happening::Launched { .. }));
        let timeline = &self.timeline[launch.unwrap_or(0)..];
        writeln!(
            f,
            "{}{}\n",
            vessel.name,
            if vessel.scene == "flight" { String::new() } else { format!(" ({})", vessel.scene) }
        )?;
        write_timeline(f, timeline)?;

        let state = format!("{}, {}", count(vessel.parts.len(), "part"), tonnes(vessel.mass));
        write!(
            f,
            "\nAfter {}: {state}, {} m/s spent",
            duration(self.report.time),
            grouped(vessel.delta_v_spent, 0)
        )?;
        if vessel.thrust > 0.0 {
            write!(f, ", still burning at {} kN", amount(vessel.thrust))?;
        }
        if let others @ [_, ..] = &self.report.vessels[1..] {
            let mass = others.iter().map(|other| other.mass).sum();
            write!(f, "; {} of {}", count(others.len(), "other vessel"), tonnes(mass))?;
        }
        writeln!(f, ".")?;
        write_resources(f, vessel, timeline.first().map(|moment| &moment.happening))
    }

    /// The other vessels that are more than debris, fullest first.
    fn write_fleet(&self, f: &mut Formatter) -> fmt::Result {
        let mut fleet: Vec<_> = self
            .report
            .vessels
            .iter()
            .filter(|vessel| !vessel.active && !vessel.name.ends_with(" Debris"))
            .collect();
        fleet.sort_by_key(|vessel| std::cmp::Reverse(vessel.parts.len()));
        let row = |vessel: &&VesselReport| {
            let resources =
                vessel.resources.iter().map(|(name, now)| format!("{name} {}", amount(now.amount)));
            let unloaded = (vessel.scene == "unloaded").then(|| "(unloaded)".to_owned());
            let holds = unloaded.into_iter().chain(resources).collect::<Vec<_>>().join("  ");
            [vessel.name.to_string(), vessel.parts.len().to_string(), tonnes(vessel.mass), holds]
        };
        if fleet.is_empty() {
            return Ok(());
        }
        writeln!(f)?;
        write_table(
            f,
            ["Vessel", "Parts", "Mass", "Resources"],
            [false, true, true, false],
            fleet.iter().map(row).collect(),
        )
    }
}

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.report.vessels.first().filter(|vessel| vessel.active) {
            Some(vessel) => self.write_active(f, vessel)?,
            None => {
                let vessels = count(self.report.vessels.len(), "vessel");
                writeln!(
                    f,
                    "After {}: {vessels}, none of them active.",
                    duration(self.report.time)
                )?;
            }
        }
        self.write_fleet(f)?;
        write_modules(f, self.report)?;

        let mut inert: Vec<&str> =
            self.report.vessels.iter().flat_map(|v| &v.inert_modules).map(|n| &**n).collect();
        inert.sort_unstable();
        inert.dedup();
        if !inert.is_empty() {
            writeln!(f, "\nInert, and so left out of these figures: {}.", inert.join(", "))?;
        }
        if !self.report.kept_vessels.is_empty() {
            let (kept, names) = (
                count(self.report.kept_vessels.len(), "vessel"),
                self.report.kept_vessels.join(", "),
            );
            writeln!(f, "\nCannot run, and kept as saved, {kept}: {names}.")?;
        }
        if !self.report.faults.is_empty() {
            writeln!(f, "\n{} stopped on an error.", count(self.report.faults.len(), "module"))?;
        }
        Ok(())
    }
}

fn write_resources(
    f: &mut Formatter,
    vessel: &VesselReport,
    launch: Option<&Happening>,
) -> fmt::Result {
    let mut before = match launch {
        Some(Happening::Launched { resources, .. }) => resources.clone(),
        _ => vec![],
    };
    let added =
        vessel.resources.keys().filter(|name| before.iter().all(|(known, _)| **known != ***name));
    before.extend(added.map(|name| (name.to_string(), 0.0)).collect::<Vec<_>>());
    let row = |(name, before): (String, f64)| {
        let after = vessel.resources.get(&*name).copied().unwrap_or_default();
        [name, amount(before), amount(after.amount), amount(after.capacity), gauge(&after)]
    };
    if before.is_empty() {
        return Ok(());
    }
    writeln!(f)?;
    let rows = before.into_iter().map(row).collect();
    write_table(
        f,
        ["Resource", "Before", "After", "Capacity", ""],
        [false, true, true, true, false],
        rows,
    )
}

pub fn gauge(Amount { amount, capacity }: &Amount) -> String {
    let full = (amount / capacity * GAUGE_WIDTH as f64).round() as usize;
    if *capacity > 0.0 { format!("{:░<GAUGE_WIDTH$}", "█".repeat(full)) } else { String::new() }
}

/// The fields of the modules from the user's own mods.
pub fn write_modules(f: &mut Formatter, report: &Report) -> fmt::Result {
    let is_users = |module: &&ModuleReport| {
        module.owner.as_ref().is_some_and(|owner| &**owner != crossfeed_runtime::STOCK)
    };
    let mut rows = Vec::new();
    for part in report.vessels.iter().flat_map(|vessel| &vessel.parts) {
        for module in part.modules.iter().filter(is_users) {
            let fields =
                module.fields.iter().map(|(name, value)| format!("{name} = {}", show(&value.0)));
            let stopped = (module.status == Status::Faulted).then(|| "(stopped)".to_owned());
            rows.push([
                part.id.to_string(),
                module.name.to_string(),
                stopped.into_iter().chain(fields).collect::<Vec<_>>().join("  "),
            ]);
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(f)?;
    write_table(f, ["Part", "Module", "Fields"], [false; 3], rows)
}
