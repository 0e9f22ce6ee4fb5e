//! The story of a flight, for a person.

use std::fmt::{self, Display, Formatter};

use crossfeed_sdk::Value;
use crossfeed_sim::{Amount, Happening, ModuleReport, Moment, Report, Status, VesselReport};

use crate::table::write_table;
use crate::units::{amount, count, duration, grouped, tonnes};

const GAUGE_WIDTH: usize = 20;

pub struct Summary<'a> {
    pub report: &'a Report,
    pub timeline: &'a [Moment],
}

/// The state of a flight that goes on.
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

fn write_timeline(f: &mut Formatter, timeline: &[Moment]) -> fmt::Result {
    let mut rows: Vec<[String; 4]> = Vec::new();
    let mut shown: [String; 3] = Default::default();
    let same_story = |a: &Moment, b: &Moment| {
        let dropped = matches!(
            (&a.happening, &b.happening),
            (Happening::Staged { .. }, Happening::Dropped { .. })
        );
        a.time == b.time && (dropped || describe(&a.happening, 1) == describe(&b.happening, 1))
    };
    for moments in timeline.chunk_by(same_story) {
        let (first, last) = (&moments[0], &moments[moments.len() - 1]);
        let story = match &first.happening {
            Happening::Staged { lit, .. } if moments.len() > 1 => {
                let joiner = if lit.is_empty() { "" } else { " and" };
                format!(
                    "{}{joiner} {}",
                    describe(&first.happening, 1),
                    describe(&last.happening, 1).to_lowercase()
                )
            }
            happening => describe(happening, moments.len()),
        };
        // A figure is shown only when it has changed.
        let figures =
            [duration(last.time), tonnes(last.mass), format!("{} m/s", grouped(last.delta_v, 0))];
        let [time, mass, delta_v] = [0, 1, 2]
            .map(|i| if figures[i] == shown[i] { String::new() } else { figures[i].clone() });
        shown = figures;
        rows.push([time, mass, delta_v, story]);
    }
    write_table(f, ["Time", "Mass", "Δv", ""], [true, true, true, false], rows)
}

/// What happened, to `times` parts alike.
pub fn describe(happening: &Happening, times: usize) -> String {
    let plural = if times == 1 { "s" } else { "" };
    match happening {
        Happening::Launched { parts, .. } => format!("Starts with {}", count(*parts, "part")),
        Happening::Staged { stage, lit } if lit.is_empty() => format!("Stage {stage}"),
        Happening::Staged { stage, lit } => {
            let mut lit = lit.clone();
            lit.sort();
            let kinds: Vec<String> =
                lit.chunk_by(|a, b| a == b).map(|same| several(same.len(), &same[0])).collect();
            format!("Stage {stage} lights {}", kinds.join(", "))
        }
        Happening::Dropped { parts, mass } => {
            format!("Drops {} ({})", count(parts * times, "part"), tonnes(mass * times as f64))
        }
        Happening::FlamedOut { engine, lacking } if lacking.is_empty() => {
            format!("{} flame{plural} out", several(times, engine))
        }
        Happening::FlamedOut { engine, lacking } => {
            format!("{} flame{plural} out: no {}", several(times, engine), lacking.join(" or "))
        }
        Happening::Relit { engine } => format!("{} relight{plural}", several(times, engine)),
        Happening::Docked { vessel } => format!("Docks with {vessel}"),
        Happening::Undocked { vessel } => format!("Undocks from {vessel}"),
        Happening::Exploded { part } => format!("{part} explodes"),
        Happening::Faulted { module, part } => format!("{module} on {part} stops on an error"),
    }
}

fn several(times: usize, name: &str) -> String {
    if times == 1 { name.into() } else { format!("{times} × {name}") }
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

fn gauge(Amount { amount, capacity }: &Amount) -> String {
    let full = (amount / capacity * GAUGE_WIDTH as f64).round() as usize;
    if *capacity > 0.0 { format!("{:░<GAUGE_WIDTH$}", "█".repeat(full)) } else { String::new() }
}

/// The fields of the modules from the user's own mods.
fn write_modules(f: &mut Formatter, report: &Report) -> fmt::Result {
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

pub fn show(value: &Value) -> String {
    match value {
        Value::Number(number) => amount(*number),
        Value::Map(entries) => {
            let shown = entries
                .iter()
                .map(|(key, value)| format!("{} {}", key.as_text().unwrap_or("?"), show(value)));
            format!("({})", shown.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
