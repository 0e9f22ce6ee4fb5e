//! `cargo bench --bench native`: a module's tick in Rust against the same in Lua.
//!
//! Both run in the real host's loop, under supervision. The solver's share is timed on its own, by
//! the same calls on the same network, and taken off both.

mod chain;
#[path = "../native/compile.rs"]
mod compile;
#[path = "../support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use crossfeed_flow::{Network, PartId, ResourceId, Tank};
use crossfeed_runtime::classes::{Board, CodeOptions, History, Supervision};
use crossfeed_runtime::{Options, Session, Sources};
use crossfeed_sim::Flight;

use chain::chain;
use support::Folder;

const MODULES: usize = 1000;
const TICKS: usize = 50;
const DT: f64 = 0.02;

/// Each module's name, and its tick in Lua. The plugin has them in Rust.
const CASES: [(&str, &str); 3] = [
    (
        "Converter",
        "local got = self.part:request('LiquidFuel', self.rate * dt)
        self.part:request('ElectricCharge', -got * 2)
        self.lost = self.lost + got",
    ),
    (
        "Boiloff",
        "local tank = self.part:tank('LiquidFuel')
        if not tank or self.vessel.in_editor then return end
        if self.cooling and self.part:request('ElectricCharge', 0.1 * dt) == 0.1 * dt then return end
        local loss = tank.amount * (1 - (1 - self.rate / 360000) ^ dt)
        tank.amount, self.lost = tank.amount - loss, self.lost + loss",
    ),
    (
        "Rod",
        "local cells, inflow = self.cells, self.rate
        for i = 1, 31 do
          local outflow = cells[i] - cells[i + 1]
          cells[i], inflow = cells[i] + (inflow - outflow) * dt, outflow
        end",
    ),
];

/// Does `TICKS` ticks of `MODULES` modules.
type Work = Box<dyn FnMut()>;

#[allow(unsafe_code)]
fn supervision() -> &'static Supervision {
    // SAFETY: all zeros is an empty board.
    let board: &Board = Box::leak(unsafe { Box::new_zeroed().assume_init() });
    Box::leak(Box::new(Supervision::new(board, std::env::temp_dir(), History::default(), || {})))
}

fn hosted(folder: &Folder, module: &str, supervision: Option<&'static Supervision>) -> Work {
    let tank = |name, amount| {
        format!("RESOURCE {{ name = {name}\n amount = {amount}\n maxAmount = 1e6 }}")
    };
    let (fuel, charge) = (tank("LiquidFuel", 5e5), tank("ElectricCharge", 0.0));
    let config = format!("PART {{ name = p\n {fuel}\n {charge}\n MODULE {{ name = {module} }} }}");
    folder.write("mods/bench/part.cfg", config);
    let row = |id| format!("{{ id = '{id}', name = 'p', parent = '{}' }},", id - 1);
    let rows: String = (1..MODULES).map(row).collect();
    folder.write("v.toml", format!("part = [{{ id = '0', name = 'p' }}, {rows}]"));
    let session = Session::load(Options {
        sources: Sources { folders: vec![folder.path("mods")], ..Sources::default() },
        code: CodeOptions { supervision, ..CodeOptions::default() },
        ..Options::default()
    });
    session.launch(&folder.path("v.toml")).unwrap();
    let mut flight = Flight::new(Some(1e9), 1.0, false, None);
    Box::new(move || {
        (0..TICKS).for_each(|_| assert!(flight.step(&session.host, f64::INFINITY)));
        assert!(session.host.take_diagnostics().is_empty());
    })
}

/// What a module's tick asks of the solver, and no more.
fn solver(tick: impl Fn(&mut Network, PartId, [ResourceId; 2]) + 'static) -> Work {
    let (mut net, parts, [fuel, charge]) = chain(MODULES);
    Box::new(move || {
        for &part in parts.iter().cycle().take(TICKS * MODULES) {
            tick(&mut net, part, black_box([fuel, charge]));
        }
    })
}

fn solver_of(module: &str) -> Work {
    match module {
        "Converter" => solver(|net, part, [fuel, charge]| {
            let got = net.request(part, fuel, black_box(0.05 * DT), None).unwrap();
            net.request(part, charge, -got * 2.0, None).unwrap();
        }),
        "Boiloff" => solver(|net, part, [fuel, charge]| {
            let id = net.tank_on(part, fuel).unwrap();
            net.request(part, charge, black_box(0.1 * DT), None).unwrap();
            let tank = net.tank(id);
            net.set_tank(id, Tank { amount: tank.amount - 1e-3, ..tank }).unwrap();
        }),
        _ => Box::new(|| {}),
    }
}

fn main() {
    let folder = Folder::new("");
    compile::add_rust(&folder, "bench", &[("lib.rs", include_str!("../native/fixtures/bench.rs"))]);
    println!(
        "A tick, in ns   solver      Lua     Rust   Rust's share, solver aside   Lua unsupervised"
    );
    for (name, body) in CASES {
        let class = format!(
            "local M = part_module {{ fields = {{ rate = 0.05, lost = 0, cooling = true }} }}
            function M:start() self.cells = {{}} for i = 1, 32 do self.cells[i] = 300.0 end end
            function M:fixed_update(dt) {body} end
            return M"
        );
        let in_lua = format!("Lua{name}");
        folder.write(&format!("mods/bench/modules/{in_lua}.lua"), class);
        let mut rivals = [
            solver_of(name),
            hosted(&folder, &in_lua, Some(supervision())),
            hosted(&folder, name, Some(supervision())),
            hosted(&folder, &in_lua, None),
        ];
        let mut best = [f64::INFINITY; 4];
        for place in (0..4).cycle().take(4 * 100) {
            let start = Instant::now();
            rivals[place]();
            best[place] =
                best[place].min(start.elapsed().as_nanos() as f64 / (TICKS * MODULES) as f64);
        }
        let [solver, lua, rust, bare] = best;
        let share = 100.0 * (rust - solver) / (lua - solver);
        println!("{name:<13} {solver:>8.1} {lua:>8.1} {rust:>8.1} {share:>27.1}% {bare:>18.1}");
    }
}
