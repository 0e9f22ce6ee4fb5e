//! Looks for mistakes in mods that loading them does not bring out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crossfeed_config::{Diagnostics, Source};
use crossfeed_lua::lint::{Context, Usage};
use crossfeed_lua::{Code, Vm};

use crate::files::{Location, has_extension};
use crate::mods::{File, Mod};
use crate::{Session, vessel_format};

/// The folders of a mod whose Lua files can run.
const CODE_FOLDERS: [&str; 3] = ["modules/", "lib/", "tests/"];

impl Session {
    /// Syntax errors, undeclared globals and misspelt members, in the Lua of every mod on disk.
    pub fn lint_code(&self) -> Diagnostics {
        let (installed, classes) = (&self.hangar.installed, self.host.classes());
        let vm = Vm::new(&self.host, "<check>".into(), installed.clone());
        let of_modules = vm.globals();
        // A library may be meant for scripts.
        _ = vm.load_script(&Code { owner: "<check>".into(), source: Source::new("", "") });
        let of_libraries = vm.globals();

        let mut problems = Diagnostics::new();
        let usages =
            installed.mods.iter().map(|each| (&*each.name, usages(&vm, each, &mut problems)));
        let usages: BTreeMap<&str, _> = usages.collect();
        for each in installed.mods.iter().filter(|each| !each.folders.is_empty()) {
            let schemas = || classes.values().map(|class| class.schema());
            // A class's keys may be set by its ancestors, and by the libraries of its dependencies.
            let ancestors = schemas()
                .filter(|schema| schema.owner == each.name)
                .flat_map(|schema| &schema.ancestors);
            let kin = ancestors.filter_map(|name| Some(&*classes.get(name)?.schema().owner));
            let needed = each.manifest.dependencies.iter().map(|dependency| &*dependency.name);
            let owners: BTreeSet<&str> = kin.chain(needed).chain([&*each.name]).collect();
            let context = Context::of(
                owners
                    .iter()
                    .filter_map(|owner| usages.get(owner))
                    .flatten()
                    .map(|(_, usage)| usage),
            );
            for (file, usage) in &usages[&*each.name] {
                let is_module = file.path.starts_with("modules/");
                let class =
                    file.lua_name().filter(|_| is_module).and_then(|name| classes.get(name));
                let schema =
                    class.map(|class| &**class.schema()).filter(|schema| schema.owner == each.name);
                problems.extend(usage.lint(
                    if is_module { &of_modules } else { &of_libraries },
                    &context,
                    schema,
                ));
            }
        }
        problems
    }

    /// The vessels and saves in the `vessels` folder of each mod on disk, with the mod's name.
    pub fn vessels_of_mods(&self) -> Vec<(&str, PathBuf)> {
        let is_vessel = |file: &&File| {
            file.path.starts_with("vessels/")
                && (vessel_format(&file.path).is_some() || has_extension(&file.path, "sfs"))
        };
        let mods = self.hangar.installed.mods.iter();
        let files = mods
            .flat_map(|each| each.files.iter().filter(is_vessel).map(|file| (&*each.name, file)));
        files.filter_map(|(owner, file)| Some((owner, file.location.on_disk()?.into()))).collect()
    }

    /// Launches a vessel or opens a save, and leaves it again. Its problems go to the host's diagnostics.
    pub fn inspect(&self, path: &Path) {
        if vessel_format(path).is_some() {
            let location = Location::Disk(path.into());
            let blueprint = self.hangar.read_vessel(&self.host, &location);
            let error = blueprint.and_then(|blueprint| self.host.inspect(&blueprint)).err();
            self.host.diagnose(error);
        } else {
            self.open(path);
        }
        self.host.leave_scene();
    }
}

/// Those of modules and libraries. Tests have globals of their own, so only their syntax is judged.
fn usages<'a>(vm: &Vm, owner: &'a Mod, errors: &mut Diagnostics) -> Vec<(&'a File, Usage)> {
    let is_code = |file: &&File| {
        file.lua_name().is_some() && CODE_FOLDERS.iter().any(|folder| file.path.starts_with(folder))
    };
    let read = |file: &'a File| {
        let code = file.location.read().map(|source| Code { owner: owner.name.clone(), source });
        match code.and_then(|code| vm.usage_of(&code)) {
            Ok(usage) => return (!file.is_for_tests()).then_some((file, usage)),
            // Loading the module has said so.
            Err(_) if file.path.starts_with("modules/") => {}
            Err(error) => errors.push(error),
        }
        None
    };
    owner.files.iter().filter(is_code).filter_map(read).collect()
}
