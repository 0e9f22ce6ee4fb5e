//! The manual's scripts and modules do what it says.

use crate::kit::*;
use crate::plan::*;
use crate::support::repository;

fn lua_blocks(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository("docs").join(page)).unwrap().replace('\r', "");
    text.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn every_script_runs() {
    let blocks = lua_blocks("scripts.md");
    assert!(blocks.len() >= 4);
    for block in blocks {
        let folder = hangar("core core", "");
        folder.write(
            "hopper.toml",
            std::fs::read(repository("examples/vessels/hopper.toml")).unwrap(),
        );
        follow(&folder, "hopper.toml", &block).clean();
    }
}

#[test]
fn the_pump_is_tweaked_switched_and_saved() {
    let config = part_file("rig", "MODULE {; name = Pump; rate = 2; }");
    let folder = hangar("can can\na rig can", &config);
    folder.write("mods/pump/modules/Pump.lua", &lua_blocks("modules.md")[0]);
    let plan = "local pump = ship:part('a'):module('Pump')
        pump:tweak('limiter', 52) pump:press('Toggle') wait(10)
        world:save('s.sfs') ship = world:load('s.sfs') wait(10)
        is(ship:part('a'):module('Pump').flow, 1)
        ship:set_group('Abort', true) wait(10) is(ship:amount('LiquidFuel'), 80)";
    passes(&folder, plan);
}
