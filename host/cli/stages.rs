//! `crossfeed stages`.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use crossfeed_runtime::Session;
use crossfeed_sim::analysis::{Omissions, Stage, StageTable};

use crate::args::{ModArgs, non_negative};
use crate::table::{print_result, write_whole_table};
use crate::units::{amount, duration, grouped, tonnes};

/// Show each stage's delta-v, burn time, masses, thrust, Isp and TWR
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed stages hopper.toml
  crossfeed stages Ships/VAB/Kerbal.craft --mods GameData --pressure 1 --json")]
pub struct Args {
    /// A vessel file
    vessel: PathBuf,

    /// The air's pressure
    #[arg(long, value_name = "ATM", default_value = "0", value_parser = non_negative, allow_negative_numbers = true)]
    pressure: f64,

    /// Print the table as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

#[derive(serde::Serialize)]
struct Analysis {
    #[serde(flatten)]
    table: StageTable,
    pressure: f64,
    #[serde(flatten)]
    omissions: Omissions,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([("vessel file", &*args.vessel)])?;
    let session = Session::load(args.mods.options());
    session.host.world_mut().set_surroundings(Some(args.pressure), None);
    let vessel = session.launch(&args.vessel);
    console.show(session.host.take_diagnostics());
    let vessel = vessel.ok_or(ExitCode::FAILURE)?;
    let table = session.host.world_mut().stage_table(vessel, Some(args.pressure));
    let omissions = session.host.world().stage_omissions(vessel);
    print_result(&mut console, args.json, &Analysis { table, pressure: args.pressure, omissions });
    Ok(console.exit_code())
}

impl Display for Analysis {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let place = match self.pressure {
            0.0 => "in vacuum".into(),
            pressure => format!("at {} atm", amount(pressure)),
        };
        if self.table.stages.is_empty() {
            writeln!(
                f,
                "No stage burns {place}. `crossfeed explain flow` shows what an engine can reach."
            )?;
        } else {
            let heading = ["Stage", "Δv", "Burn", "Start mass", "End mass", "Thrust", "Isp", "TWR"];
            write_whole_table(f, heading, [true; 8], self.table.stages.iter().map(row).collect())?;
            writeln!(f, "\nTotal: {} {place}.", figure(self.table.total_delta_v, 0, "m/s"))?;
        }
        let Omissions { ignored_modules, inert_modules } = &self.omissions;
        write_names(f, "Left out, since they act on each tick", ignored_modules)?;
        write_names(f, "Left out, since they are inert", inert_modules)
    }
}

fn row(stage: &Stage) -> [String; 8] {
    [
        stage.stage.to_string(),
        figure(stage.delta_v, 0, "m/s"),
        if stage.burn_time.is_finite() { duration(stage.burn_time) } else { "no end".into() },
        tonnes(stage.start_mass),
        tonnes(stage.end_mass),
        figure(stage.thrust, if stage.thrust < 10.0 { 3 } else { 1 }, "kN"),
        figure(stage.isp, 1, "s"),
        figure(stage.twr, if stage.twr < 0.1 { 4 } else { 2 }, ""),
    ]
}

fn figure(number: f64, decimals: usize, unit: &str) -> String {
    let number = if number.is_finite() { grouped(number, decimals) } else { "∞".into() };
    format!("{number} {unit}").trim_end().into()
}

fn write_names(f: &mut Formatter, label: &str, names: &BTreeSet<Rc<str>>) -> fmt::Result {
    let names: Vec<&str> = names.iter().map(|name| &**name).collect();
    if names.is_empty() { Ok(()) } else { writeln!(f, "{label}: {}.", names.join(", ")) }
}
