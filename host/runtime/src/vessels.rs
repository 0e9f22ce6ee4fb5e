//! Reads vessel files and saves.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Diagnostics, Node, Severity, parse, parse_save, parse_toml};
use crossfeed_sim::{Blueprint, Catalog, Game, Host, VesselFormat, unescape};

use crate::database::Database;
use crate::files::{Location, has_extension, missing_path};
use crate::library::Installed;
use crate::mods::GAME_FOLDER;

/// The mods that are loaded, as far as reading a vessel needs them.
pub(crate) struct Hangar {
    pub installed: Rc<Installed>,
    pub database: Rc<Database>,
    /// The retired PART nodes, once a vessel has made it worth reading them.
    retired: OnceCell<Vec<Arc<Node>>>,
}

/// The format of a file that holds one vessel. A file with any other name is a save.
pub fn vessel_format(path: impl AsRef<Path>) -> Option<VesselFormat> {
    let formats = [("craft", VesselFormat::Craft), ("toml", VesselFormat::Toml)];
    formats.into_iter().find(|row| has_extension(&path, row.0)).map(|row| row.1)
}

/// A file's nodes. One that is cut short is refused, since a save of it would lose the rest for good.
pub(crate) fn read_nodes(location: &Location) -> Result<Node, Diagnostic> {
    if let Location::Disk(path) = location {
        missing_path("vessel file", path).map_or(Ok(()), Err)?;
    }
    let (source, mut problems) = (location.read()?, Diagnostics::new());
    if vessel_format(location.name()) == Some(VesselFormat::Toml) {
        return parse_toml(&source);
    }
    let mut file = parse_save(&source, &mut problems);
    unescape(&mut file);
    problems.pop().map_or(Ok(file), |unbalanced| {
        let hint = "the file is cut short or damaged".to_owned();
        Err(Diagnostic { severity: Severity::Error, ..unbalanced }.hint(hint))
    })
}

impl Hangar {
    pub fn new(installed: Rc<Installed>, database: Rc<Database>) -> Hangar {
        Hangar { installed, database, retired: OnceCell::new() }
    }

    /// The error is the last of the file's problems; any others go to the host's diagnostics.
    pub fn read_vessel(&self, host: &Host, location: &Location) -> Result<Blueprint, Diagnostic> {
        let path = location.name();
        let format = vessel_format(&path).ok_or_else(|| {
            format!("`{path}` is not one vessel: its name must end in .toml or .craft")
        })?;
        let mut file = read_nodes(location)?;
        self.recall_retired_parts(host, &file);
        self.localise(&mut file, "ship");
        let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
        let blueprint = host.read_blueprint(|catalog, problems| match format {
            VesselFormat::Craft => Blueprint::from_craft(&file, &name, catalog, problems),
            VesselFormat::Toml => Blueprint::by_hand(&file, &name, catalog, problems),
        });
        blueprint.map_err(|error| {
            let lacks = |name: &&str| !host.world().catalog().has_part(name);
            let needs_game = format == VesselFormat::Craft
                && self.installed.named(GAME_FOLDER).is_none()
                && Blueprint::part_names(&file).iter().any(lacks);
            let hint = "for the game's parts, add `--mods` with the path of its GameData folder";
            error.hint(needs_game.then(|| hint.to_owned()))
        })
    }

    pub fn read_game(&self, host: &Host, location: &Location) -> Result<Game, Diagnostic> {
        let mut file = read_nodes(location)?;
        if !has_extension(location.name(), "sfs") && file.child("GAME").is_none() {
            let path = location.name();
            return Err(format!(
                "`{path}` is not a vessel: its name must end in .toml, .craft or .sfs"
            )
            .into());
        }
        self.recall_retired_parts(host, Game::flight_state(&file)?);
        let states = file.children.iter_mut().flat_map(|game| &mut Arc::make_mut(game).children);
        let states = states.filter(|node| node.kind() == "FLIGHTSTATE");
        for vessel in states.flat_map(|state| &mut Arc::make_mut(state).children) {
            self.localise(Arc::make_mut(vessel), "name");
        }
        let mut problems = Diagnostics::new();
        let game = Game::read(&file, host.world_mut().catalog_mut(), &mut problems);
        host.diagnose(problems);
        game
    }

    /// The game's own vessels are named by tags. All else stays as it is, to be saved again.
    fn localise(&self, node: &mut Node, key: &str) {
        for entry in
            node.entries.iter_mut().filter(|entry| entry.key() == key && is_tag(entry.value()))
        {
            let mut alone = Node::new("", None);
            alone.entries.push(entry.clone());
            self.database.dictionary.localise(&mut alone);
            *entry = alone.entries.swap_remove(0);
        }
    }

    /// Loads those of a file's parts that exist only in a `zDeprecated` folder.
    fn recall_retired_parts(&self, host: &Host, file: &Node) {
        let missing = Blueprint::part_names(file)
            .into_iter()
            .filter(|name| !host.world().catalog().has_part(name));
        let missing: BTreeSet<String> = missing.map(Catalog::part_key).collect();
        if missing.is_empty() {
            return;
        }
        let retired = self.retired.get_or_init(|| {
            let files = self.installed.mods.iter().flat_map(|each| each.configs(true));
            let parts = files.filter_map(|file| file.location.read().ok()).flat_map(|source| {
                let mut file = parse(&source, &mut Diagnostics::new());
                self.database.dictionary.localise(&mut file);
                file.children.into_iter().filter(|node| node.kind() == "PART")
            });
            parts.collect()
        });
        let mut problems = Diagnostics::new();
        let is_missing = |node: &&Arc<Node>| {
            node.value("name").is_some_and(|name| missing.contains(&Catalog::part_key(name)))
        };
        for node in retired.iter().filter(is_missing) {
            host.world_mut().catalog_mut().define_part(node, true, &mut problems);
        }
        host.diagnose(problems);
        host.build_prefabs(&|name| self.installed.explain_missing(name));
    }
}

fn is_tag(text: &str) -> bool {
    text.starts_with('#') && !text.contains('\\')
}
