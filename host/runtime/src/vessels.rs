//! Reads vessel files.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Node, Severity, parse, parse_toml};
use crossfeed_sim::{Blueprint, Catalog, Host};

use crate::database::Database;
use crate::files::{Location, has_extension, missing_path};
use crate::library::Installed;

pub(crate) struct Hangar {
    pub installed: Rc<Installed>,
    pub database: Database,
    /// The retired PART nodes, once a vessel has made it worth reading them.
    pub retired: Cell<Option<Vec<Arc<Node>>>>,
}

impl Hangar {
    /// The error is the last of the file's problems; any others go to the host's diagnostics.
    pub fn read(&self, host: &Host, location: &Location) -> Result<Blueprint, Diagnostic> {
        if let Location::Disk(path) = location {
            missing_path("vessel file", path).map_or(Ok(()), Err)?;
        }
        let (path, mut problems) = (location.name(), Diagnostics::new());
        let is_craft = has_extension(&path, "craft");
        let mut file = if is_craft {
            parse(&location.read()?, &mut problems)
        } else if has_extension(&path, "toml") {
            parse_toml(&location.read()?)?
        } else {
            return Err(
                format!("`{path}` is not a vessel: its name must end in .toml or .craft").into()
            );
        };
        if let Some(unbalanced) = problems.pop() {
            let hint = "the file is cut short or damaged".to_owned();
            return Err(Diagnostic { severity: Severity::Error, ..unbalanced }.hint(hint));
        }
        if is_craft {
            self.database.dictionary.localise(&mut file);
        }
        self.recall_retired_parts(host, &file);

        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        let blueprint = match is_craft {
            true => {
                Blueprint::from_craft(&file, &name, host.world_mut().catalog_mut(), &mut problems)
            }
            false => Blueprint::by_hand(&file, &name, host.world().catalog(), &mut problems),
        };
        let blueprint =
            blueprint.ok_or_else(|| problems.pop().unwrap_or(format!("cannot read {path}").into()));
        host.diagnose(problems);
        blueprint
    }

    /// Loads those of the vessel's parts that exist only in a `zDeprecated` folder.
    fn recall_retired_parts(&self, host: &Host, vessel: &Node) {
        let missing =
            Blueprint::part_names(vessel).filter(|name| !host.world().catalog().has_part(name));
        let missing: std::collections::BTreeSet<String> = missing.map(Catalog::part_key).collect();
        if missing.is_empty() {
            return;
        }
        let retired = self.retired.take().unwrap_or_else(|| {
            let files = self.installed.mods.iter().flat_map(|each| each.configs(true));
            let parts = files.filter_map(|file| file.location.read().ok()).flat_map(|source| {
                let mut file = parse(&source, &mut Diagnostics::new());
                self.database.dictionary.localise(&mut file);
                file.children.into_iter().filter(|node| node.kind() == "PART")
            });
            parts.collect()
        });
        let mut problems = Diagnostics::new();
        for node in retired.iter().filter(|node| {
            node.value("name").is_some_and(|name| missing.contains(&Catalog::part_key(name)))
        }) {
            host.world_mut().catalog_mut().define_part(node, true, &mut problems);
        }
        self.retired.set(Some(retired));
        host.diagnose(problems);
        host.build_prefabs(&|name| self.installed.explain_missing(name));
    }
}
