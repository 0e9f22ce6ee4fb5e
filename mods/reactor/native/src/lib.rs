//! A fission reactor that turns heat into ElectricCharge, one unit for each kilojoule.

mod heat;

use crossfeed_sdk::prelude::*;

use heat::{DecayHeat, Plant, Temperatures};

/// Kilojoules from one unit of fuel: a kilogram, of which a twentieth is fissioned.
const FUEL_ENERGY: f64 = 4.1e9;
/// The seconds in which fission closes all but 1/e of the gap to what the rods allow.
const ROD_TIME: f64 = 5.0;

/// A fission core that drives a thermoelectric converter. It shuts down if it overheats.
#[derive(Default, Fields)]
struct Reactor {
    /// Its heat at the full setting.
    #[field(default = 200.0, min = 0.0, units = "kW")]
    power: f64,
    /// Of the core, by temperature, in kW/m/K.
    #[field(required)]
    conductivity: Curve,
    #[field(default = 20.0, min = 0.01, units = "m²")]
    radiator_area: f64,
    #[field(default = 1900.0, min = 0.0, units = "K")]
    max_temperature: f64,
    #[field(default = 100.0, min = 0.0, max = 100.0, units = "%", tweakable, persistent)]
    setting: f64,
    #[field(persistent, label = "Running")]
    running: bool,
    /// The heat of fission now.
    #[field(persistent, units = "kW", label = "Fission")]
    fission: f64,
    #[field(units = "kW", label = "Electric power")]
    output: f64,

    temperatures: Temperatures,
    decay: DecayHeat,
}

impl Reactor {
    fn switch(&mut self, _: &mut Part, on: bool) -> Result<()> {
        self.running = on;
        Ok(())
    }

    /// Returns the kilojoules of electricity that it made.
    fn step(&mut self, part: &mut Part, seconds: f64) -> Result<f64> {
        let allowed = if self.running { self.power * self.setting / 100.0 } else { 0.0 };
        self.fission = allowed + (self.fission - allowed) * (-seconds / ROD_TIME).exp();
        let fuel = self.fission * seconds / FUEL_ENERGY;
        if fuel > 0.0 {
            self.fission *= part.request("ReactorFuel", fuel)? / fuel;
        }
        let heat = self.decay.advance(self.fission, seconds);
        let plant = Plant { conductivity: &self.conductivity, radiator_area: self.radiator_area };
        self.output = self.temperatures.advance(&plant, heat, seconds);
        if self.running && self.temperatures.centre() > self.max_temperature {
            self.running = false;
            world().log("warn", "the core has overheated, and shuts down")?;
        }
        Ok(self.output * seconds)
    }
}

impl PartModule for Reactor {
    fn describe(class: &mut Class<Self>) {
        class.event("Start", |own: &mut Self, part: &mut Part| own.switch(part, true));
        class.event("Scram", |own: &mut Self, part: &mut Part| own.switch(part, false));
        class.action("Switch", Self::switch);
        let centre = |own: &mut Self, _: &mut Part| Ok(own.temperatures.centre());
        class.computed("core_temperature", centre).with("units", "K");
        let radiator = |own: &mut Self, _: &mut Part| Ok(own.temperatures.radiator());
        class.computed("radiator_temperature", radiator).with("units", "K");
    }

    fn get_info(&mut self, _: &mut Part) -> Result<String> {
        Ok(format!("Makes {} kW of heat, and shuts down at {} K", self.power, self.max_temperature))
    }

    fn on_save(&mut self, _: &mut Part, node: Node) -> Result<()> {
        node.set("temperatures", self.temperatures.kelvin)?;
        node.set("decay_heat", self.decay.groups)
    }

    fn on_load(&mut self, _: &mut Part, node: Node, _source: &str) -> Result<()> {
        if let Some(kelvin) = node.numbers("temperatures")? {
            self.temperatures.kelvin = Data::from_value(&kelvin.into())?;
        }
        if let Some(groups) = node.numbers("decay_heat")? {
            self.decay.groups = Data::from_value(&groups.into())?;
        }
        Ok(())
    }

    fn on_active(&mut self, part: &mut Part) -> Result<()> {
        self.switch(part, true)
    }

    fn fixed_update(&mut self, part: &mut Part, dt: f64) -> Result<()> {
        let (mut elapsed, mut made) = (0.0, 0.0);
        while elapsed < dt {
            // A second resolves every change. Deep into a long tick, little is left to resolve.
            let end = dt.min(elapsed + f64::max(1.0, elapsed / 1000.0));
            made += self.step(part, end - elapsed)?;
            elapsed = end;
        }
        part.request("ElectricCharge", -made)?;
        Ok(())
    }
}

export_modules!(Reactor);
