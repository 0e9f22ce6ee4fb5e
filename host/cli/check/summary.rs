//! The result of a check.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crossfeed_runtime::database::Database;
use serde::Serialize;

use super::inert::InertModule;
use super::problems::Problem;
use crate::table::write_whole_table;
use crate::units::count;

/// How many of a mod's inert modules are named.
const INERT_NAMES: usize = 20;

#[derive(Serialize)]
pub struct Summary {
    pub errors: usize,
    pub warnings: usize,
    mods: Vec<String>,
    /// In the whole database.
    parts: usize,
    vessels: usize,
    diagnostics: Vec<Problem>,
    inert_modules: Vec<InertModule>,
    #[serde(skip)]
    is_abridged: bool,
}

impl Summary {
    pub fn new(
        database: &Database,
        only: Option<&str>,
        vessels: usize,
        diagnostics: Vec<Problem>,
        inert_modules: Vec<InertModule>,
        is_abridged: bool,
    ) -> Summary {
        let errors = diagnostics.iter().filter(|problem| problem.is_error()).count();
        let mods = database
            .mod_names()
            .filter(|&name| !name.is_empty() && only.is_none_or(|only| only == name));
        Summary {
            errors,
            warnings: diagnostics.len() - errors,
            mods: mods.map(String::from).collect(),
            parts: database.configs().filter(|(node, _)| node.kind() == "PART").count(),
            vessels,
            diagnostics,
            inert_modules,
            is_abridged,
        }
    }

    fn write_inert_modules(&self, f: &mut Formatter) -> fmt::Result {
        let mut by_mod: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        self.inert_modules
            .iter()
            .for_each(|module| by_mod.entry(&module.owner).or_default().push(&module.name));
        if by_mod.is_empty() {
            return Ok(());
        }
        writeln!(f, "Inert, since no Lua file or plugin defines them (C# modules do not load):")?;
        for (owner, mut names) in by_mod {
            let rest = names.split_off(names.len().min(if self.is_abridged {
                INERT_NAMES
            } else {
                usize::MAX
            }));
            let more =
                if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            writeln!(f, "  {}: {}{more}", or_loose(owner), names.join(", "))?;
        }
        writeln!(f)
    }

    fn write_tallies(&self, f: &mut Formatter) -> fmt::Result {
        let mut tallies: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
        for problem in &self.diagnostics {
            tallies.entry(problem.owner.as_deref().unwrap_or_default()).or_default()
                [usize::from(!problem.is_error())] += 1;
        }
        if tallies.len() < 2 {
            return Ok(());
        }
        let rows = tallies.iter().map(|(owner, [errors, warnings])| {
            [or_loose(owner).into(), errors.to_string(), warnings.to_string()]
        });
        write_whole_table(f, ["Mod", "Errors", "Warnings"], [false, true, true], rows.collect())?;
        writeln!(f)
    }
}

fn or_loose(owner: &str) -> &str {
    if owner.is_empty() { "(no mod)" } else { owner }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write_inert_modules(f)?;
        self.write_tallies(f)?;
        match &self.mods[..] {
            [only] => write!(f, "Checked {only}")?,
            mods => write!(
                f,
                "Checked {} with {}",
                count(mods.len(), "mod"),
                count(self.parts, "part")
            )?,
        }
        if self.vessels > 0 {
            write!(f, ", and {}", count(self.vessels, "vessel"))?;
        }
        match (self.errors, self.warnings) {
            (0, 0) => writeln!(f, ": no problems.")?,
            (errors, warnings) => {
                writeln!(f, ": {}, {}.", count(errors, "error"), count(warnings, "warning"))?
            }
        }
        if self.is_abridged {
            writeln!(f, "--mod NAME narrows this to one mod, and --all shows everything in full.")?;
        }
        Ok(())
    }
}
