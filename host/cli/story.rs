//! Puts the timeline of a flight into words.

use std::fmt::{self, Formatter};

use crossfeed_sim::{Happening, Moment};

use crate::table::write_table;
use crate::units::{count, duration, grouped, tonnes};

pub fn write_timeline(f: &mut Formatter, timeline: &[Moment]) -> fmt::Result {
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
