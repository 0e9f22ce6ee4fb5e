//! Mods and vessels of any size. `CROSSFEED_SEED` gives other shapes.

use std::fmt::Write;

use crate::support::Folder;

pub const MODULE: &str = "mods/m0/modules/Sipper0.lua";
pub const CONFIG: &str = "mods/m0/parts.cfg";

/// Mods that each have a module, a part `cell0`, `cell1`, ... with two of it, a patch and a test.
pub fn mods(count: usize) -> Folder {
    let one = |n| {
        format!(
            "--- mods/m{n}/mod.toml\nversion = '1.0.0'
--- mods/m{n}/modules/Sipper{n}.lua
local M = part_module {{ fields = {{ rate = 1, resource = '', taken = {{ default = 0, persistent = true }} }} }}
function M:fixed_update(dt) self.taken = self.taken + self.part:request(self.resource, self.rate * dt) end
return M
--- mods/m{n}/parts.cfg
PART
{{
    name = cell{n}
    mass = 0.01
    node_attach = 1, 0, 0, 1, 0, 0
    RESOURCE {{ name = ElectricCharge\n amount = 100\n maxAmount = 100 }}
    RESOURCE {{ name = Ore\n amount = 1\n maxAmount = 2 }}
    MODULE {{ name = Sipper{n}\n resource = ElectricCharge\n rate = 1e-3 }}
    MODULE {{ name = Sipper{n}\n resource = Ore\n rate = 1e-5 }}
}}
@PART[cell{n}] {{ %title = Cell {n} }}
--- mods/m{n}/tests/sip.lua
test('it sips', function()
  local ship = launch {{ part = {{{{ name = 'cell{n}' }}}} }}
  wait(1)
  assert(ship:amount('Ore') < 1)
end)
"
        )
    };
    Folder::new(&(0..count).map(one).collect::<String>())
}

/// A core and five staged boosters, on which all other parts hang as a random tree.
pub fn vessel(parts: usize, names: &[String]) -> String {
    let seed = std::env::var("CROSSFEED_SEED").map_or(1, |text| text.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut text, mut hosts) = (String::new(), vec!["core".to_owned()]);
    let mut add = |id: &str, name: &str, more: String| {
        writeln!(text, "[[part]]\nid = '{id}'\nname = '{name}'\n{more}").unwrap();
    };
    let on = |parent: &str| format!("parent = '{parent}'\nattach = 'surface'");
    add("root", "probeCore", String::new());
    add("core", "tank800", "parent = 'root'".into());
    add("engine", "engine200", "parent = 'core'\nstage = 5".into());
    for stage in 0..5 {
        let [joint, tank, engine] = ["joint", "tank", "engine"].map(|id| format!("{id}{stage}"));
        add(&joint, "sideDecoupler", format!("{}\nstage = {stage}", on("core")));
        add(&tank, "tank400", on(&joint));
        add(&engine, "engine200", format!("parent = '{tank}'\nstage = 5"));
        hosts.push(tank);
    }
    for index in 18..parts {
        let id = format!("p{index}");
        add(&id, &names[rng.usize(..names.len())], on(&hosts[rng.usize(..hosts.len())]));
        hosts.push(id);
    }
    text
}
