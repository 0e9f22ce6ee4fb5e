//! `crossfeed explain flow`.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;
use std::process::ExitCode;

use crossfeed_runtime::Session;
use crossfeed_sim::analysis::{FlowQuery, FlowReport, Priority, Step, TankReport};

use crate::args::ModArgs;
use crate::table::{print_result, write_whole_table};
use crate::units::{amount, count};

/// A longer run of joints, or of obstacles, is cut short. `--json` has more.
const MAX_LISTED: usize = 3;

/// Show which tanks a request reaches, in what order, and what blocks the rest
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed explain flow hopper.toml engine LiquidFuel
  crossfeed explain flow station.craft ISRU Oxidizer --push --json")]
pub struct Args {
    /// A vessel file
    vessel: PathBuf,

    /// The id of the part that asks, or its name if there is only one
    part: String,

    /// What it asks for
    resource: String,

    /// The flow mode [default: the one that the part uses, or the resource's]
    #[arg(long)]
    mode: Option<String>,

    /// Explain a request that gives, not one that takes
    #[arg(long)]
    push: bool,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    mods: ModArgs,
}

#[derive(serde::Serialize)]
struct Explanation(FlowReport);

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let mut console = args.mods.console([("vessel file", &*args.vessel)])?;
    let session = Session::load(args.mods.options());
    let vessel = session.launch(&args.vessel);
    console.show(session.host.take_diagnostics());
    let (part, resource, mode) = (&*args.part, &*args.resource, args.mode.as_deref());
    let query = FlowQuery { part, resource, mode, push: args.push };
    let report = session.host.world_mut().explain_flow(vessel.ok_or(ExitCode::FAILURE)?, query);
    let report = report.map_err(|error| console.refuse(error))?;
    print_result(&mut console, args.json, &Explanation(report));
    Ok(console.exit_code())
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let FlowReport { part, resource, mode, tanks, out_of_reach, .. } = &self.0;
        let (verb, supply) = if self.0.push { ("gives", "room for ") } else { ("takes", "") };
        let source = match &*self.0.mode_from {
            "request" => "as asked".into(),
            "resource" => "the resource's own".into(),
            module => format!("set by {module}"),
        };
        writeln!(f, "{part} {verb} {resource} by {mode} ({source}).\n")?;
        if tanks.is_empty() && out_of_reach.is_empty() {
            return writeln!(f, "The vessel has no tank of {resource}.");
        }
        if tanks.is_empty() {
            writeln!(f, "No tank is in reach.")?;
        } else {
            let (available, number) = (amount(self.0.available), count(tanks.len(), "tank"));
            writeln!(
                f,
                "In reach: {supply}{available} in {number}. Those of one turn serve evenly."
            )?;
            let has_paths = tanks.iter().any(|tank| !tank.path.is_empty());
            let path_heading = if has_paths { "Path" } else { "" };
            let heading = ["Turn", "Tank", "Holds", "Priority", "From", path_heading];
            let rows = tanks.iter().map(|tank| {
                let turn = tank.turn.unwrap_or_default().to_string();
                let (priority, from) = (tank.priority.priority.to_string(), origin(&tank.priority));
                [turn, tank.part.to_string(), holds(tank), priority, from, path(&tank.path)]
            });
            write_whole_table(f, heading, [true, false, true, true, false, false], rows.collect())?;
        }
        if !out_of_reach.is_empty() {
            writeln!(f, "\nOut of reach: {}.", count(out_of_reach.len(), "tank"))?;
            let rows = out_of_reach.iter().map(|it| [it.part.to_string(), holds(it), reasons(it)]);
            write_whole_table(f, ["Tank", "Holds", "Why"], [false, true, false], rows.collect())?;
        }
        Ok(())
    }
}

fn holds(tank: &TankReport) -> String {
    format!("{} of {}", amount(tank.amount), amount(tank.capacity))
}

fn origin(Priority { decoupler, stage, offset, .. }: &Priority) -> String {
    let base =
        decoupler.as_ref().map_or("no decoupler".into(), |id| format!("{id}, stage {stage}"));
    if *offset == 0 { base } else { format!("{base}, offset {offset:+}") }
}

fn path(steps: &[Step]) -> String {
    let mut text = String::new();
    let gap = |parts| format!("({})", count(parts, "part"));
    for run in steps.chunk_by(|_, next| next.duct.is_none() && next.skipped.is_none()) {
        let mut parts: Vec<String> = run.iter().map(|step| step.part.to_string()).collect();
        if run.len() > MAX_LISTED + 1 {
            parts.splice(1..run.len() - 1, [gap(run.len() - 2)]);
        }
        text.extend(run[0].duct.as_ref().map(|duct| format!(" ─{duct}→ ")));
        text.extend(run[0].skipped.map(|parts| format!(" → {} → ", gap(parts))));
        text += &parts.join(" → ");
    }
    text
}

fn reasons(tank: &TankReport) -> String {
    let listed = tank.blocked_by.iter().take(MAX_LISTED).map(ToString::to_string);
    let more = (tank.blocked_by.len() > MAX_LISTED).then(|| "and more".into());
    listed.chain(more).collect::<Vec<_>>().join("; ")
}
