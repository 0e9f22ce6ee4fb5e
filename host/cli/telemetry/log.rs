//! Chooses the moments to record, and reads the vessel at each.

use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{cannot_write, write_file};
use crossfeed_sdk::Value;
use crossfeed_sim::analysis::Probe;
use crossfeed_sim::{Happening, Host, TICK};
use indexmap::IndexSet;

use super::Args;
use super::chart::Chart;
use super::sheet::Sheet;

/// A run has about this many evenly spaced rows.
const SAMPLES: f64 = 1000.0;
/// The most that `--every` may ask for. A spreadsheet opens a tenth of that.
const MAX_SAMPLES: f64 = 1e7;
/// The most columns that `--field` may ask for, in a table and in a chart.
const MAX_FIELDS: usize = 10_000;
const MAX_FIELDS_DRAWN: usize = 1000;
/// About what a spreadsheet's cell holds.
const MAX_CELL_BYTES: usize = 32_000;
/// Rates may change on every tick. Between two samples, only so many changes get a row.
const MAX_CHANGES: usize = 100;

/// One quantity over time.
pub struct Column {
    pub name: String,
    /// The title of its panel in the chart, and its name there if others share the panel.
    pub panel: String,
    pub line: Rc<str>,
    pub kind: Kind,
    was_cut: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vital,
    /// It keeps its value until the next reading, and does not move steadily towards it.
    SteppedVital,
    Resource,
    /// A field that was asked for by name.
    Chosen,
}

pub struct Log {
    sheet: Option<(PathBuf, Sheet)>,
    chart: Option<(PathBuf, Chart)>,
    /// Mass, thrust and delta-v, then the probes, then the resources.
    columns: Vec<Column>,
    probes: Vec<Probe>,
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
    pub fn new(args: &Args, host: &Host, duration: Option<f64>) -> Result<Log, Diagnostic> {
        let every = args.every.map(|every| every.max(TICK / 1000.0));
        if every.zip(duration).is_some_and(|(every, duration)| duration / every > MAX_SAMPLES) {
            let error = Diagnostic::error(format!("--every asks for over {MAX_SAMPLES} rows"));
            return Err(error.hint("raise it, or shorten --for".to_owned()));
        }
        let world = host.world();
        let mut probes = Vec::new();
        for (vessel, path) in
            args.fields.iter().filter_map(|it| world.active_vessel().zip(Some(it)))
        {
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
        let sheet = |path: &PathBuf| match Sheet::new() {
            Ok(sheet) => Ok((path.clone(), sheet)),
            Err(error) => Err(cannot_write(path, error)),
        };
        Ok(Log {
            sheet: args.csv.as_ref().map(sheet).transpose()?,
            chart: args.plot.clone().map(|path| (path, Chart::default())),
            columns,
            probes,
            resources: IndexSet::new(),
            start: world.time(),
            duration,
            every,
            samples: 0.0,
            next_sample: world.time(),
            changes: 0,
            last_time: f64::NAN,
            rates_seen: 0,
            moments_seen: 0,
        })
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
        // Loading a save can set the clock back.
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
        let read = |(probe, column): (&Probe, &mut Column)| {
            let value = host.read_field(probe.module, &probe.field).unwrap_or_default();
            column.fit(value)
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
        if let Some((_, chart)) = &mut self.chart {
            let launched = news.iter().rev().find_map(|moment| match &moment.happening {
                Happening::Launched { name, .. } => Some(name),
                _ => None,
            });
            launched.into_iter().for_each(|name| chart.title = name.clone());
            chart.add(world.time(), &row, &self.columns, stages.clone());
        }
        if let Some((_, sheet)) = &mut self.sheet {
            sheet.add(world.time(), row, stages);
        }
    }
}

impl Column {
    fn new(name: &str, panel: &str, kind: Kind) -> Column {
        Column { name: name.into(), panel: panel.into(), line: name.into(), kind, was_cut: false }
    }

    /// A field's value as a cell can hold it: a number, a boolean, nil, or text of a bounded length.
    fn fit(&mut self, value: Value) -> Value {
        let text: Rc<str> = match value {
            Value::Text(text) => text,
            Value::List(items) => joined(items.iter()).into(),
            Value::Map(entries) => joined(entries.iter().map(|entry| &entry.1)).into(),
            Value::Bytes(_) => value.to_string().into(),
            other => return other,
        };
        if text.len() <= MAX_CELL_BYTES {
            return text.into();
        }
        self.was_cut = true;
        format!("{}…", &text[..text.floor_char_boundary(MAX_CELL_BYTES)]).into()
    }

    fn of_probe(Probe { part, module_name, field, .. }: &Probe) -> Column {
        let title = format!("{module_name}.{}", field.name);
        let units = field.units.as_ref().map(|units| format!(" ({units})")).unwrap_or_default();
        let column = Column::new(&format!("{part}.{title}"), &(title + &units), Kind::Chosen);
        Column { line: part.clone(), ..column }
    }
}

fn joined<'a>(items: impl Iterator<Item = &'a Value>) -> String {
    items.map(Value::to_string).collect::<Vec<_>>().join(" ")
}
