//! Samples of the active vessel, for charts. They are kept here so that a new tab has the whole flight.

use std::collections::BTreeMap;

use crossfeed_sim::{Host, VesselId};
use serde::{Deserialize, Serialize};

/// At this many samples every second one is dropped, and they are taken half as often.
const MAX_SAMPLES: usize = 800;
const FIRST_INTERVAL: f64 = 0.1;
const MAX_FIELDS: usize = 32;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Series {
    Mass,
    Thrust,
    DeltaV,
    Resource(String),
    /// A part's id, a module's place on it, and the field's name.
    Field(String, usize, String),
}

#[derive(Default)]
pub(crate) struct History {
    vessel: Option<VesselId>,
    times: Vec<f64>,
    /// Each is as long as `times`, with NaN where there was no value.
    values: BTreeMap<Series, Vec<f64>>,
    /// The fields that a page has asked for, oldest first.
    fields: Vec<Series>,
    halvings: i32,
}

#[derive(Serialize)]
pub(crate) struct Charts<'a> {
    times: &'a [f64],
    series: Vec<&'a [f64]>,
}

impl History {
    pub fn sample(&mut self, host: &Host) {
        let (now, vessel) = (host.world().time(), host.world().active_vessel());
        if vessel != self.vessel || self.times.last().is_some_and(|&last| now < last) {
            *self =
                History { vessel, fields: std::mem::take(&mut self.fields), ..History::default() };
        }
        let interval = FIRST_INTERVAL * 2_f64.powi(self.halvings);
        let is_due = self.times.last().is_none_or(|last| now - last >= interval * 0.99);
        let Some(vessel) = vessel.filter(|_| is_due) else { return };

        let vitals = host.world_mut().vitals(vessel);
        let totals = [
            (Series::Mass, vitals.mass),
            (Series::Thrust, vitals.thrust),
            (Series::DeltaV, vitals.delta_v_spent),
        ];
        let resources = vitals
            .resources
            .iter()
            .map(|(name, amount)| (Series::Resource(name.to_string()), *amount));
        let fields = self.fields.iter().filter_map(|series| {
            let Series::Field(part, module, field) = series else { return None };
            let part = host.world().find_part(vessel, part)?;
            Some((series.clone(), host.read_number(part, *module, field)?))
        });
        for (series, value) in totals.into_iter().chain(resources).chain(fields) {
            self.values
                .entry(series)
                .or_insert_with(|| vec![f64::NAN; self.times.len()])
                .push(value);
        }
        self.times.push(now);
        self.values.values_mut().for_each(|values| values.resize(self.times.len(), f64::NAN));
        if self.times.len() >= MAX_SAMPLES {
            for list in self.values.values_mut().chain([&mut self.times]) {
                *list = list.iter().copied().step_by(2).collect();
            }
            self.halvings += 1;
        }
    }

    /// A field is sampled from the first time that it is asked for.
    pub fn charts(&mut self, wanted: &[Series]) -> Charts<'_> {
        let wanted = &wanted[..wanted.len().min(MAX_FIELDS)];
        for series in wanted.iter().filter(|it| matches!(it, Series::Field(..))) {
            self.fields.retain(|known| known != series);
            self.fields.push(series.clone());
        }
        for forgotten in self.fields.drain(..self.fields.len().saturating_sub(MAX_FIELDS)) {
            self.values.remove(&forgotten);
        }
        let series = wanted.iter().map(|it| self.values.get(it).map_or(&[][..], Vec::as_slice));
        Charts { times: &self.times, series: series.collect() }
    }
}
