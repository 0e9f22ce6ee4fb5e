//! Vessels that launch, but would not work.

use crate::support::Folder;
use crate::{finds, passes, problems};

fn vessel(rows: &[&str]) -> String {
    format!("--- mods/m/vessels/v.toml\npart = [\n{{ {} }}\n]", rows.join(" },\n{ "))
}

const TANK: &str = "id = 'tank', name = 'tank400'";
const ENGINE: &str = "id = 'engine', name = 'engine200', stage = 0, parent";

#[test]
fn an_engine_with_no_path_to_its_fuel_is_found() {
    passes(&vessel(&[TANK, &format!("{ENGINE} = 'tank'")]));
    let cut_off = vessel(&[
        TANK,
        "id = 'ring', name = 'decoupler', parent = 'tank'",
        &format!("{ENGINE} = 'ring'"),
    ]);
    finds(
        &cut_off,
        &[
            "vessels/v.toml:4: warning",
            "`engine` has no path to its `LiquidFuel`",
            "ring has no crossfeed",
        ],
    );
    finds(
        &vessel(&["id = 'core', name = 'probeCore'", &format!("{ENGINE} = 'core'")]),
        &["v.toml:3", "no tank of LiquidFuel"],
    );
}

#[test]
fn one_mode_with_fuel_is_enough() {
    passes(&vessel(&[TANK, "id = 'engine', name = 'dualEngine', stage = 0, parent = 'tank'"]));
}

#[test]
fn a_hook_that_waits_for_a_stage_that_never_comes_is_found() {
    let files = |more: &str, code: &str| {
        let module = format!(
            "local M = part_module {{}}\nfunction M:on_fixed_update() end\n{code}\nreturn M"
        );
        let part = "PART {\nname = lamp\nMODULE { name = Glow }\n}";
        format!(
            "--- mods/m/modules/Glow.lua\n{module}\n--- mods/m/p.cfg\n{part}\n{}",
            vessel(&[&format!("id = 'a', name = 'lamp'{more}")])
        )
    };
    finds(
        &files("", ""),
        &[
            "v.toml:2: warning",
            "`a` is never staged",
            "`on_fixed_update` of `Glow`",
            "modules/Glow.lua",
        ],
    );
    passes(&files(", stage = 0", ""));
    passes(&files("", "M:event('Go', function(self) self.part:activate() end)"));
}

#[test]
fn the_mods_own_vessels_are_checked_and_others_when_named() {
    let folder = Folder::new(
        &(vessel(&["id = 'a', name = 'tank40'"])
            + "\n--- w.toml\npart = [{ id = 'a', name = 'probeCor' }]"),
    );
    let has = |words, text| problems(&folder, words).iter().filter(|it| it.contains(text)).count();
    assert_eq!([has("", "`tank40`"), has("", "probeCor"), has("w.toml", "`probeCore`")], [1, 0, 1]);
    assert_eq!(folder.run("check --json mods/m/vessels/v.toml").exits(1).json()["vessels"], 1);
    folder.run("check x.toml").exits(2);
}
