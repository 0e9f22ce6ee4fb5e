//! Lays out what `run --profile` has measured.

use std::fmt::{self, Display, Formatter};

use crossfeed_runtime::classes::{Profile, Spent};
use indicatif::HumanBytes;

use crate::table::write_whole_table;
use crate::units::grouped;

/// A hook with less than this share of the modules' time gets no row. `--json` has them all.
const LEAST_SHARE: f64 = 0.01;

pub struct ProfileTable<'a>(pub &'a Profile);

impl Display for ProfileTable<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Profile { seconds, modules, lua_memory } = self.0;
        let in_modules = modules.iter().fold(0.0, |sum, module| sum + module.total.seconds);
        writeln!(
            f,
            "\nThe run took {}, of which modules took {}.\n",
            time(*seconds),
            time(in_modules)
        )?;
        let bytes =
            |bytes: u64| if bytes == 0 { String::new() } else { HumanBytes(bytes).to_string() };
        let row = |name: String, spent: &Spent, [instances, held]: [String; 2]| {
            let (calls, each) =
                (grouped(spent.calls as f64, 0), time(spent.seconds / spent.calls as f64));
            let share = format!("{:.1}%", 100.0 * spent.seconds / seconds);
            [name, instances, calls, time(spent.seconds), share, each, bytes(spent.allocated), held]
        };
        let mut rows = Vec::new();
        for module in modules {
            let own = [grouped(module.instances as f64, 0), bytes(module.held as u64)];
            rows.push(row(module.name.to_string(), &module.total, own));
            let hooks =
                module.hooks.iter().filter(|it| it.spent.seconds >= LEAST_SHARE * in_modules);
            rows.extend(
                hooks.map(|hook| row(format!("  {}", hook.name), &hook.spent, Default::default())),
            );
        }
        let heading =
            ["Module", "Instances", "Calls", "Time", "Share", "A call", "Allocated", "Holds"];
        write_whole_table(f, heading, std::array::from_fn(|column| column > 0), rows)?;
        let states: Vec<_> = lua_memory
            .iter()
            .map(|(owner, &held)| format!("{owner} {}", bytes(held as u64)))
            .collect();
        if states.is_empty() {
            Ok(())
        } else {
            writeln!(f, "\nLua's memory, by mod: {}.", states.join(", "))
        }
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
