//! Chooses the moments to record, and reads the vessel at each.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{cannot_write, write_file};
use crossfeed_sdk::Value;
use crossfeed_sim::analysis::Probe;
use crossfeed_sim::{Happening, Host, TICK, VesselId};
use indexmap::IndexSet;

use super::Args;
use super::chart::Chart;
use super::column::{Column, Kind, MAX_CELL_BYTES};
use super::journal::{Journal, Reading};
use super::sheet::Sheet;

/// A run has about this many evenly spaced rows.
const SAMPLES: f64 = 1000.0;
/// The most that `--every` may ask for. A spreadsheet opens a tenth of that.
const MAX_SAMPLES: f64 = 1e7;
/// The most columns that `--field` may ask for, in a table and in a chart.
const MAX_FIELDS: usize = 10_000;
const MAX_FIELDS_DRAWN: usize = 1000;
/// Rates may change on every tick. Between two samples, only so many changes get a row.
const MAX_CHANGES: usize = 100;

pub struct Log {
    sheet: Option<(PathBuf, Sheet)>,
    chart: Option<(PathBuf, Chart)>,
    /// Mass, thrust and delta-v, then the probes, then the resources.
    columns: Vec<Column>,
    fields: Vec<String>,
    /// By chosen column, and the vessel on which they were last looked for.
    probes: Vec<Option<Probe>>,
    probed: Option<VesselId>,
    journal: Option<Journal>,
    resources: IndexSet<Rc<str>>,
    start: f64,
    duration: Option<f64>,
    every: Option<f64>,
    samples: f64,
    next_sample: f64,
    changes: usize,
    last_time: f64,
    rates_seen: u64,
    moments_seen: usize,
}

impl Log {
    /// `folder` outlives this process. What an earlier one recorded there is taken over.
    pub fn new(
        args: &Args,
        host: &Host,
        duration: Option<f64>,
        folder: Option<&Path>,
    ) -> Result<Log, Diagnostic> {
        let every = args.every.map(|every| every.max(TICK / 1000.0));
        if every.zip(duration).is_some_and(|(every, duration)| duration / every > MAX_SAMPLES) {
            let error = Diagnostic::error(format!("--every asks for over {MAX_SAMPLES} rows"));
            return Err(error.hint("raise it, or shorten --for".to_owned()));
        }
        let now = host.world().time();
        let open = |folder| Journal::open(folder, now).map_err(|error| cannot_write(folder, error));
        let (journal, earlier) = folder.map(open).transpose()?.unzip();
        let earlier = earlier.unwrap_or_default();
        // The part that a field names may be gone by now.
        let columns = if earlier.is_empty() { first_columns(args, host)? } else { Vec::new() };
        let sheet = |path: &PathBuf| match Sheet::new() {
            Ok(sheet) => Ok((path.clone(), sheet)),
            Err(error) => Err(cannot_write(path, error)),
        };
        let mut log = Log {
            sheet: args.csv.as_ref().map(sheet).transpose()?,
            chart: args.plot.clone().map(|path| (path, Chart::default())),
            columns,
            fields: args.fields.clone(),
            probes: Vec::new(),
            probed: None,
            journal,
            resources: IndexSet::new(),
            start: earlier.first().map_or(now, |(_, reading)| reading.time.min(now)),
            duration,
            every,
            samples: 0.0,
            next_sample: now,
            changes: 0,
            last_time: f64::NAN,
            rates_seen: 0,
            moments_seen: 0,
        };
        for (columns, reading) in earlier {
            let resources = columns.iter().filter(|it| it.kind == Kind::Resource);
            log.resources.extend(resources.map(|column| column.line.clone()));
            log.columns.extend(columns);
            log.add(reading);
        }
        Ok(log)
    }

    /// A little ahead of the next sample, so that a tick that ends on it counts despite rounding.
    pub fn due(&self) -> f64 {
        self.next_sample - (TICK * 1e-6).max(self.next_sample * 1e-15)
    }

    pub fn observe(&mut self, host: &Host) {
        let Some(vessel) = host.world().active_vessel() else { return };
        let (time, moments) = (host.world().time(), host.world().timeline().len());
        let rates = host.world_mut().rates_version(vessel);
        let changed = std::mem::replace(&mut self.rates_seen, rates) != rates;
        // A relaunch empties the timeline, and it or a save can set the clock back.
        if moments < self.moments_seen {
            self.moments_seen = 0;
        }
        if time < self.last_time {
            (self.start, self.next_sample) = (self.start.min(time), time);
        }
        if time >= self.due() {
            if self.every.take_if(|_| self.samples > MAX_SAMPLES).is_some() {
                log::warn!(
                    "--every has made {MAX_SAMPLES} rows; the rest are spaced as without it"
                );
            }
            self.samples += 1.0;
            let interval = self.interval(time);
            let passed = ((time.max(self.next_sample) - self.start) / interval + 1e-6).floor();
            (self.next_sample, self.changes) = (self.start + (passed + 1.0) * interval, 0);
        } else if changed && (self.changes < MAX_CHANGES || time == self.last_time) {
            self.changes += 1;
        } else if moments == self.moments_seen {
            return;
        }
        self.record(host);
    }

    pub fn finish(&mut self, host: &Host) -> Vec<Diagnostic> {
        self.record(host);
        let mut problems = Vec::new();
        if let Some((path, sheet)) = self.sheet.take() {
            problems.extend(self.columns.iter().find(|column| column.was_cut).map(|column| {
                let name = &column.name;
                Diagnostic::warning(format!("`{name}` is cut at {MAX_CELL_BYTES} bytes a cell"))
            }));
            problems.extend(sheet.shortfall(&path));
            problems.extend(write_file(&path, |file| Ok(sheet.write(file, &self.columns)?)).err());
        }
        let chart = self.chart.take().and_then(|(path, chart)| {
            let svg = chart.svg(&self.columns).map_err(|error| io::Error::other(error.to_string()));
            write_file(&path, |file| file.write_all(svg?.as_bytes())).err()
        });
        problems.into_iter().chain(chart).collect()
    }

    /// 1, 2 or 5 times a power of ten. Where the run's length is unknown, it grows with the time flown.
    fn interval(&self, time: f64) -> f64 {
        self.every.unwrap_or_else(|| {
            let rough = self.duration.unwrap_or((time - self.start).max(100.0)) / SAMPLES;
            let power = 10f64.powf(rough.max(TICK).log10().floor());
            let mut round = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
            round.find(|&it| it >= rough.max(TICK) * 0.999).unwrap_or(10.0 * power)
        })
    }

    fn record(&mut self, host: &Host) {
        let has_room = self.chart.is_some() || self.sheet.iter().any(|it| !it.1.is_full());
        let Some(vessel) = host.world().active_vessel().filter(|_| has_room) else { return };
        let vitals = host.world_mut().vitals(vessel);
        let mut amounts = vec![Value::from(0.0); self.resources.len()];
        for (name, amount) in &vitals.resources {
            match self.resources.insert_full(name.clone()) {
                (place, false) => amounts[place] = (*amount).into(),
                (_, true) => {
                    self.columns.push(Column::new(name, name, Kind::Resource));
                    amounts.push((*amount).into());
                }
            }
        }
        if self.probed.replace(vessel) != Some(vessel) {
            self.find_probes(host, vessel);
        }
        let read = |(probe, column): (&Option<Probe>, &mut Column)| {
            let value = probe.as_ref().and_then(|it| host.read_field(it.module, &it.field));
            column.fit(value.unwrap_or_default())
        };
        let mut row =
            Vec::from([vitals.mass, vitals.thrust, vitals.delta_v_spent].map(Value::from));
        let chosen = self.columns.iter_mut().filter(|column| column.kind == Kind::Chosen);
        row.extend(self.probes.iter().zip(chosen).map(read));
        row.extend(amounts);

        let world = host.world();
        self.last_time = world.time();
        let news = world.timeline().get(self.moments_seen..).unwrap_or_default();
        self.moments_seen = world.timeline().len();
        let stages = news.iter().filter_map(|moment| match moment.happening {
            Happening::Staged { stage, .. } => Some(stage),
            _ => None,
        });
        let title = news.iter().rev().find_map(|moment| match &moment.happening {
            Happening::Launched { name, .. } => Some(name.clone()),
            _ => None,
        });
        let (time, stages) = (world.time(), stages.collect());
        let reading = Reading { time, values: row, stages, title };
        if let Some(Err(error)) = self.journal.as_mut().map(|it| it.add(&reading, &self.columns)) {
            log::warn!("what is recorded from here on would not outlive a crash: {error}");
            self.journal = None;
        }
        self.add(reading);
    }

    fn add(&mut self, Reading { time, values, stages, title }: Reading) {
        if let Some((_, chart)) = &mut self.chart {
            title.into_iter().for_each(|title| chart.title = title);
            chart.add(time, &values, &self.columns, stages.iter().copied());
        }
        if let Some((_, sheet)) = &mut self.sheet {
            sheet.add(time, values, stages.into_iter());
        }
    }

    /// A revert or a save makes the modules anew, so each column finds its field again by name.
    fn find_probes(&mut self, host: &Host, vessel: VesselId) {
        let found = self.fields.iter().flat_map(|path| host.world().probes(vessel, path));
        let found: HashMap<String, Probe> =
            found.flatten().map(|probe| (Column::of_probe(&probe).name, probe)).collect();
        let mut old = std::mem::take(&mut self.probes).into_iter();
        let chosen = self.columns.iter().filter(|column| column.kind == Kind::Chosen);
        self.probes = chosen
            .map(|column| found.get(&column.name).cloned().or(old.next().flatten()))
            .collect();
    }
}

fn first_columns(args: &Args, host: &Host) -> Result<Vec<Column>, Diagnostic> {
    let world = host.world();
    let mut probes = Vec::new();
    for (vessel, path) in args.fields.iter().filter_map(|it| world.active_vessel().zip(Some(it))) {
        probes.extend(world.probes(vessel, path).map_err(|mut error| {
            error.message = format!("--field {path}: {}", error.message);
            error
        })?);
    }
    let (most, file) = match args.plot {
        Some(_) => (MAX_FIELDS_DRAWN, "a chart"),
        None => (MAX_FIELDS, "a table"),
    };
    if probes.len() > most {
        let message = format!("--field names {} fields, and {file} takes {most}", probes.len());
        let hint = "choose the parts, as in PART.MODULE.FIELD";
        return Err(Diagnostic::error(message).hint(hint.to_owned()));
    }
    let mut columns = vec![
        Column::new("mass", "Mass (t)", Kind::Vital),
        Column::new("thrust", "Thrust (kN)", Kind::SteppedVital),
        Column::new("delta_v_spent", "Δv spent (m/s)", Kind::Vital),
    ];
    columns.extend(probes.iter().map(Column::of_probe));
    Ok(columns)
}
