//! A Lua module's tick, against the usual mlua embedding: UserData and `Function::call`.
//!
//! Both sides run the same function bodies on the same flow solver.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use crossfeed_flow::{Network, PartId, ResourceId, Tank, TankId};
use crossfeed_runtime::{Options, Session, Sources};
use crossfeed_sim::Flight;
use mlua::{AnyUserData, Function, Lua, UserData, UserDataFields, UserDataMethods};

use crate::chain::chain;
use crate::{Work, race};

const MODULES: usize = 1000;
const TICKS: usize = 50;

const CONVERTER: &str = r#"
  local got = self.part:request("LiquidFuel", self.rate * dt)
  self.part:request("ElectricCharge", -got * 2)
  self.lost = self.lost + got
"#;

const BOILOFF: &str = r#"
  local tank = self.part:tank("LiquidFuel")
  if not tank or self.vessel.in_editor then return end
  if self.cooling and self.part:request("ElectricCharge", 0.1 * dt) == 0.1 * dt then return end
  local loss = tank.amount * (1 - (1 - self.rate / 360000) ^ dt)
  tank.amount, self.lost = tank.amount - loss, self.lost + loss
"#;

/// Ticks a vessel in the real host, through its whole loop.
fn hosted(body: &str, classes: usize) -> Work<'static> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("bench");
    std::fs::create_dir_all(root.join("modules")).unwrap();
    let (mut parts, mut vessel) =
        (String::new(), "[[part]]\nid = 'root'\nname = 'girder'\n".to_owned());
    for class in 0..classes {
        let module = format!(
            "local M = part_module {{ fields = {{ rate = 0.05, lost = 0, cooling = true }} }}
             function M:fixed_update(dt) {body} end
             return M"
        );
        std::fs::write(root.join(format!("modules/M{class}.lua")), module).unwrap();
        let tank = |name, amount| {
            format!("RESOURCE {{ name = {name}\n amount = {amount}\n maxAmount = 1e6 }}\n")
        };
        let tanks = tank("LiquidFuel", 5e5) + &tank("ElectricCharge", 0.0);
        writeln!(parts, "PART {{ name = p{class}\n {tanks} MODULE {{ name = M{class} }} }}")
            .unwrap();
    }
    for index in 0..MODULES {
        let parent = if index == 0 { "root".into() } else { (index - 1).to_string() };
        writeln!(
            vessel,
            "[[part]]\nid = '{index}'\nname = 'p{}'\nparent = '{parent}'",
            index % classes
        )
        .unwrap();
    }
    std::fs::write(root.join("parts.cfg"), parts).unwrap();
    std::fs::write(root.join("vessel.toml"), vessel).unwrap();
    let session = Session::load(Options {
        sources: Sources { folders: vec![folder.path().into()], ..Sources::default() },
        ..Options::default()
    });
    session.launch(&root.join("vessel.toml")).unwrap();
    let mut flight = Flight::new(Some(1e9), 1.0, false, None);
    Box::new(move || {
        (0..TICKS).for_each(|_| assert!(flight.step(&session.host, f64::INFINITY)));
        assert!(session.host.take_diagnostics().is_empty());
        TICKS * MODULES
    })
}

struct Shared {
    net: RefCell<Network>,
    resources: HashMap<String, ResourceId>,
}

struct Module {
    part: AnyUserData,
    vessel: AnyUserData,
    rate: f64,
    lost: f64,
    cooling: bool,
}
struct Part(Rc<Shared>, PartId);
struct TankHandle(Rc<Shared>, TankId);
struct Vessel;

impl UserData for Module {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("part", |_, this| Ok(this.part.clone()));
        fields.add_field_method_get("vessel", |_, this| Ok(this.vessel.clone()));
        fields.add_field_method_get("rate", |_, this| Ok(this.rate));
        fields.add_field_method_get("cooling", |_, this| Ok(this.cooling));
        fields.add_field_method_get("lost", |_, this| Ok(this.lost));
        fields.add_field_method_set("lost", |_, this, lost| {
            this.lost = lost;
            Ok(())
        });
    }
}

impl UserData for Part {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method(
            "request",
            |_, Part(shared, part), (name, amount): (mlua::BorrowedStr, f64)| {
                let moved =
                    shared.net.borrow_mut().request(*part, shared.resources[&*name], amount, None);
                moved.map_err(mlua::Error::external)
            },
        );
        methods.add_method("tank", |_, Part(shared, part), name: mlua::BorrowedStr| {
            let tank = shared.net.borrow().tank_on(*part, shared.resources[&*name]);
            Ok(tank.map(|tank| TankHandle(shared.clone(), tank)))
        });
    }
}

impl UserData for TankHandle {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields
            .add_field_method_get("amount", |_, this| Ok(this.0.net.borrow().tank(this.1).amount));
        fields.add_field_method_set("amount", |_, this, amount| {
            let mut net = this.0.net.borrow_mut();
            let tank = Tank { amount, ..net.tank(this.1) };
            net.set_tank(this.1, tank).map_err(mlua::Error::external)
        });
    }
}

impl UserData for Vessel {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("in_editor", |_, _| Ok(false));
    }
}

fn usual(body: &str, classes: usize) -> Work<'static> {
    let (net, parts, [fuel, charge]) = chain(MODULES);
    let resources = HashMap::from([("LiquidFuel".into(), fuel), ("ElectricCharge".into(), charge)]);
    let shared = Rc::new(Shared { net: RefCell::new(net), resources });

    let lua = Lua::new();
    let compile = |_| lua.load(format!("return function(self, dt) {body} end")).eval().unwrap();
    let hooks: Vec<Function> = (0..classes).map(compile).collect();
    let vessel = lua.create_userdata(Vessel).unwrap();
    let instance = |&part| {
        let part = lua.create_userdata(Part(shared.clone(), part)).unwrap();
        lua.create_userdata(Module {
            part,
            vessel: vessel.clone(),
            rate: 0.05,
            lost: 0.0,
            cooling: true,
        })
        .unwrap()
    };
    let instances: Vec<AnyUserData> = parts.iter().map(instance).collect();
    Box::new(move || {
        let _keep = &lua;
        for _ in 0..TICKS {
            for (instance, hook) in instances.iter().zip(hooks.iter().cycle()) {
                hook.call::<()>((instance, 0.02)).unwrap();
            }
        }
        TICKS * MODULES
    })
}

pub fn run() {
    println!(
        "{:<52} {:>9} {:>12} {:>7}",
        "A Lua module's tick, in ns", "Crossfeed", "usual mlua", "faster"
    );
    for (title, body, classes) in [
        ("Two requests", CONVERTER, 1),
        ("Two requests, 20 classes mixed", CONVERTER, 20),
        ("Boiloff, with a tank handle", BOILOFF, 1),
    ] {
        let [ours, theirs] = race([hosted(body, classes), usual(body, classes)]);
        println!("{title:<52} {ours:>9.1} {theirs:>12.1} {:>6.2}×", theirs / ours);
    }
}
