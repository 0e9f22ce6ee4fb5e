//! Reads the table that `part:process` takes.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{MAX_QUANTITY, PartId, ProcessId, Recipe, Side, Stream, quantity};
use crossfeed_sdk::{Curve, CurveKey, Value};

use super::types::{Argument, argument, refuse};
use crate::schema::curve_from;
use crate::world::Drive;
use crate::{World, names};

type Read<T> = Result<T, Box<Diagnostic>>;

/// The number of steps in which a `by_remaining` curve is followed.
const TAPER_STEPS: usize = 200;

pub const KEYS: [&str; 15] = [
    "inputs",
    "outputs",
    "level",
    "running",
    "staged",
    "throttle",
    "lag",
    "thrust",
    "isp",
    "by_density",
    "by_mach",
    "by_sunlight",
    "by_remaining",
    "min_achieved",
    "follows",
];

pub(super) fn read(world: &World, part: PartId, given: &Value) -> Read<(Recipe, Drive)> {
    let table = Table::new("a recipe", given, &KEYS)?;
    let mut streams = Vec::new();
    for (key, side) in [("inputs", Side::Pull), ("outputs", Side::Push)] {
        streams.extend(
            given
                .get(key)
                .map(|given| read_streams(world, given, side))
                .transpose()?
                .unwrap_or_default(),
        );
    }
    let follows: Option<ProcessId> = table.get(world, "follows")?;
    let vessel_of = |part| world.flow.vessel_of(part);
    if follows
        .is_some_and(|leader| vessel_of(world.flow.part_of_process(leader)) != vessel_of(part))
    {
        return Err(refuse("a process can follow only one on its own vessel"));
    }
    let min_achieved = table.quantity("min_achieved")?.unwrap_or(0.0).min(1.0);
    let staged = table.get(world, "staged")?.unwrap_or(false);
    let taper = table.curve("by_remaining")?.map(|curve| {
        let middles = (0..TAPER_STEPS).map(|step| (step as f64 + 0.5) / TAPER_STEPS as f64);
        middles.map(|left| curve.evaluate(left).clamp(0.0, MAX_QUANTITY)).collect()
    });
    let none = Value::record([]);
    let lag = Table::new("`lag`", given.get("lag").unwrap_or(&none), &["up", "down", "from"])?;
    let resting = Drive::new(world.caller);
    let drive = Drive {
        level: table.quantity("level")?.unwrap_or(1.0),
        running: table.get(world, "running")?.unwrap_or(!staged || world.part(part).activated),
        staged,
        throttle: given.get("throttle").map(read_throttle).transpose()?.unwrap_or(resting.throttle),
        lag: [lag.quantity("up")?.unwrap_or(0.0), lag.quantity("down")?.unwrap_or(0.0)],
        response: lag.quantity("from")?,
        thrust: table.quantity("thrust")?.unwrap_or(0.0),
        isp: table.curve("isp")?,
        by_density: table.curve("by_density")?,
        by_mach: table.curve("by_mach")?,
        by_sunlight: table.curve("by_sunlight")?,
        ..resting
    };
    Ok((Recipe { streams, min_achieved, follows, taper }, drive))
}

pub(super) fn read_throttle(given: &Value) -> Read<[f64; 2]> {
    if let Value::Bool(responds) = given {
        return Ok([f64::from(!responds), 1.0]);
    }
    let table = Table::new("`throttle`", given, &["min", "max"])?;
    Ok([table.quantity("min")?.unwrap_or(0.0), table.quantity("max")?.unwrap_or(1.0)])
}

pub(super) fn read_streams(world: &World, given: &Value, side: Side) -> Read<Vec<Stream>> {
    let misshapen = || refuse("inputs and outputs are tables of rates by resource");
    let read = |(name, entry): &(Value, Value)| {
        let name = name.as_text().ok_or_else(misshapen)?;
        let resource = world.catalog.resource(name)?;
        let short = Value::record([("rate", entry.clone())]);
        let keys: &[&str] = if side == Side::Push {
            &["rate", "mode", "reserve", "dump"]
        } else {
            &["rate", "mode", "reserve"]
        };
        let table = Table::new(name, if entry.as_map().is_some() { entry } else { &short }, keys)?;
        let mode = table.get(world, "mode")?.map(names::flow_mode).transpose()?;
        let reserve = table.quantity("reserve")?.unwrap_or(0.0);
        if reserve > 1.0 {
            return Err(refuse(format!(
                "the `reserve` of {name} is a share from 0 to 1, not {reserve}"
            )));
        }
        Ok(Stream {
            reserve,
            resource,
            side,
            rate: table.quantity("rate")?.ok_or_else(|| refuse(format!("{name} has no `rate`")))?,
            mode: mode.unwrap_or(world.flow.resource(resource).mode),
            dump: table.get(world, "dump")?.unwrap_or(false),
        })
    };
    given.as_map().ok_or_else(misshapen)?.iter().map(read).collect()
}

fn proportional() -> Rc<Curve> {
    // Dividing by a power of two loses no digits.
    let key = |x| CurveKey { x, y: x, slopes: Some((1.0, 1.0)) };
    Rc::new(Curve::new(vec![key(0.0), key(2f64.powi(60))]))
}

/// A table that holds no keys but the known ones.
struct Table<'a>(&'a Value);

impl<'a> Table<'a> {
    fn new(what: &str, given: &'a Value, known: &[&str]) -> Read<Table<'a>> {
        let entries = given
            .as_map()
            .ok_or_else(|| refuse(format!("{what} must be a table of names, not {given}")))?;
        let mut keys = entries.iter().map(|(key, _)| key.as_text().unwrap_or("a list item"));
        match keys.find(|key| !known.contains(key)) {
            Some(stray) => Err(unknown("key", stray, known.iter().copied()).into()),
            None => Ok(Table(given)),
        }
    }

    fn get<T: Argument<'a>>(&self, world: &World, key: &str) -> Read<Option<T>> {
        argument(world, Some(key), self.0.get(key))
    }

    fn quantity(&self, key: &'static str) -> Read<Option<f64>> {
        let read = |value: &Value| match value.as_finite() {
            Some(number) => quantity(key, number).map_err(refuse),
            None => Err(refuse(format!("`{key}` must be a finite number, not {value}"))),
        };
        self.0.get(key).map(read).transpose()
    }

    fn curve(&self, key: &str) -> Read<Option<Rc<Curve>>> {
        let read = |value: &Value| match curve_from(value) {
            Some(Value::Curve(curve)) => Ok(curve),
            _ if *value == Value::Bool(true) => Ok(proportional()),
            _ => Err(refuse(format!(
                "`{key}` must be a curve, a list of keys, a number or true, not {value}"
            ))),
        };
        self.0.get(key).map(read).transpose()
    }
}
