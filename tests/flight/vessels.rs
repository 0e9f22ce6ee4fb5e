//! Vessels written by hand.

use serde_json::json;

use crate::kit::*;
use crate::support::{assert_near, module, part};

const HOPPER: &str = r#"--- hopper.toml
name = "Hopper"

[[part]]
id = "pod"
name = "probeCore"

[[part]]
id = "tank"
name = "coldTank"
parent = "pod"
priority = 5
resources.LiquidFuel = { amount = 100, locked = true }
modules.Boiloff = { cooling = false }

[[part]]
id = "engine"
name = "engine200"
parent = "tank"
stage = 0

--- mods/cryo/tank.cfg
PART
{
    name = coldTank
    RESOURCE
    {
        name = LiquidFuel
        maxAmount = 1000
    }
    RESOURCE
    {
        name = Oxidizer
        amount = 100
        maxAmount = 100
    }
    MODULE
    {
        name = Boiloff
    }
}
--- mods/cryo/modules/Boiloff.lua
local Boiloff = part_module {
  fields = {
    rate    = { default = 0.05, units = "%/h" },
    cooling = { default = true, persistent = true, tweakable = true },
    lost    = { default = 0, persistent = true },
  },
}

function Boiloff:fixed_update(dt)
  local tank = self.part:tank("LiquidFuel")
  if not tank or self.vessel.in_editor then return end
  if self.cooling and self.part:request("ElectricCharge", 0.1 * dt) == 0.1 * dt then return end
  local loss = tank.amount * (1 - (1 - self.rate / 360000) ^ dt)
  tank.amount, self.lost = tank.amount - loss, self.lost + loss
end

Boiloff:event("ToggleCooling", function(self) self.cooling = not self.cooling end)

return Boiloff"#;

#[test]
fn a_locked_tank_boils_off_and_feeds_no_engine() {
    let folder = hangar("", &HOPPER.replace("amount = 100, locked", "amount = 1000, locked"));
    let report = folder.run("run hopper.toml --for 100h --warp 5000 --json").clean().json();
    assert_eq!(report["vessels"][0]["name"], "Hopper");
    assert_eq!(part(&report, "tank")["priority"], -5);
    assert_near(amount(&report, "tank", "LiquidFuel"), 951.229, 1e-6);
    assert_near(&module(&report, "tank", "Boiloff")["fields"]["lost"], 48.7706, 1e-5);
    assert_eq!(report["vessels"][0]["delta_v_spent"], 0.0);
}

#[test]
fn an_event_turns_the_cooling_on_which_draws_charge() {
    let plan = "--- plan.lua\nship:part('tank'):module('Boiloff'):ToggleCooling()";
    let folder = hangar("", &format!("{HOPPER}\n{plan}"));
    let report = folder.run("run hopper.toml --script plan.lua --for 20 --json").clean().json();
    assert_eq!(fuel(&report, ["tank"]), [100.0]);
    assert!(amount(&report, "pod", "ElectricCharge").as_f64().unwrap() < 48.001);
}

#[test]
fn symmetry_repeats_a_part_with_its_children_and_pairs_off_their_ducts() {
    let rows = "
        root core
        inner girder root; attach = 'surface', symmetry = 2
        near can inner
        outer girder root; attach = 'surface', symmetry = 2
        far can outer; priority = 1
        duct fuelDuct far; target = 'near'";
    let report = flown(rows, "", "ship:part('near#2'):request('LiquidFuel', 10)");
    assert_eq!(part(&report, "far#2")["parent"], "outer#2");
    assert_eq!(fuel(&report, ["near", "near#2", "far", "far#2"]), [100.0, 100.0, 100.0, 90.0]);
}

#[test]
fn parts_may_come_in_any_order_and_go_by_their_names() {
    let file = "--- w.toml\npart = [{ name = 'can', parent = 'core' }, { name = 'core' }]";
    let report = hangar("", file).run("run w.toml --json").clean().json();
    assert_eq!(
        json!([part(&report, "can")["parent"], part(&report, "core")["parent"]]),
        json!(["core", null])
    );
}

#[test]
fn mass_and_cost_count_what_the_tanks_hold_now() {
    let report = flown("tank tank400; resources.LiquidFuel = 80", "", "");
    assert_near(&report["vessels"][0]["mass"], 0.25 + 300.0 * 0.005, 1e-12);
    assert_near(&report["vessels"][0]["cost"], 480.0 - 100.0 * 0.8, 1e-12);
}

#[test]
fn a_very_long_stack_flies() {
    let stack = (1..20_000).map(|index| format!("p{index} can p{}\n", index - 1));
    let rows = format!("p0 can\n{}", stack.collect::<String>());
    let folder = hangar(&rows, "--- plan.lua\nprint(ship.root:request('LiquidFuel', 3e6))");
    assert_eq!(folder.run("run v.toml --script plan.lua").clean().printed(), ["2000000.0"]);
}
