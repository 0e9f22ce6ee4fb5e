//! Heat in kilowatts, from the core's axis to space.
//!
//! The core is a cylinder of concentric shells. Heat crosses from shell to shell, then a
//! thermoelectric converter, and leaves a radiator by the Stefan-Boltzmann law. The chain is solved
//! by the backward Euler method, which is stable at any step.

use std::f64::consts::PI;

use crossfeed_sdk::prelude::*;

const SHELLS: usize = 32;
/// The shells, and then the radiator.
const NODES: usize = SHELLS + 1;

/// Metres.
const CORE_LENGTH: f64 = 0.5;
/// Kilojoules per kelvin.
const CORE_CAPACITY: f64 = 18.0;
const RADIATOR_CAPACITY: f64 = 10.0;
/// Kilowatts per kelvin.
const CONVERTER_CONDUCTANCE: f64 = 0.4;
/// The converter's figure of merit, ZT.
const MERIT: f64 = 1.0;
const EMISSIVITY: f64 = 0.85;
/// Kilowatts per square metre and kelvin to the fourth.
const STEFAN_BOLTZMANN: f64 = 5.670_374_419e-11;
/// Kelvin: what the radiator faces, and what all starts at.
const SURROUNDINGS: f64 = 250.0;

/// For each group of fission products: its share of the heat, and its mean life in seconds.
const PRODUCTS: [(f64, f64); 3] = [(0.025, 10.0), (0.025, 400.0), (0.015, 40_000.0)];

pub struct Plant<'a> {
    pub conductivity: &'a Curve,
    pub radiator_area: f64,
}

#[derive(Fields)]
pub struct Temperatures {
    pub kelvin: [f64; NODES],
}

/// The heat that each group of fission products gives now.
#[derive(Default, Fields)]
pub struct DecayHeat {
    pub groups: [f64; PRODUCTS.len()],
}

impl Default for Temperatures {
    fn default() -> Temperatures {
        Temperatures { kelvin: [SURROUNDINGS; NODES] }
    }
}

impl DecayHeat {
    /// Returns all the heat in the core: some of fission's comes late, and goes on after it stops.
    pub fn advance(&mut self, fission: f64, seconds: f64) -> f64 {
        let mut heat = fission;
        for (group, (share, life)) in self.groups.iter_mut().zip(PRODUCTS) {
            let settled = fission * share;
            *group = settled + (*group - settled) * (-seconds / life).exp();
            heat += *group - settled;
        }
        heat
    }
}

impl Temperatures {
    pub fn centre(&self) -> f64 {
        self.kelvin[0]
    }

    pub fn radiator(&self) -> f64 {
        self.kelvin[SHELLS]
    }

    /// Heats the core evenly for a time. Returns the electric power at its end.
    pub fn advance(&mut self, plant: &Plant, heat: f64, seconds: f64) -> f64 {
        let old = self.kelvin;
        let efficiency = efficiency(old[SHELLS - 1], old[SHELLS]);

        // Going outward, each node's new temperature is put as `base + share` times the next one's.
        let (mut base, mut share) = ([0.0; SHELLS], [0.0; SHELLS]);
        // The heat that arrives from within is `inflow - stiffness` times this node's temperature.
        let (mut inflow, mut stiffness) = (0.0, 0.0);
        for shell in 0..SHELLS {
            let volume = (2 * shell + 1) as f64 / (SHELLS * SHELLS) as f64;
            let inertia = CORE_CAPACITY * volume / seconds;
            let outward = plant.conductance(shell, (old[shell] + old[shell + 1]) / 2.0);
            let total = inertia + stiffness + outward;
            base[shell] = (inertia * old[shell] + heat * volume + inflow) / total;
            share[shell] = outward / total;
            (inflow, stiffness) = (outward * base[shell], outward * (1.0 - share[shell]));
        }

        // What is radiated is taken along its tangent at the old temperature.
        let emission = EMISSIVITY * STEFAN_BOLTZMANN * plant.radiator_area;
        let radiated = emission * (old[SHELLS].powi(4) - SURROUNDINGS.powi(4));
        let inertia = RADIATOR_CAPACITY / seconds + 4.0 * emission * old[SHELLS].powi(3);
        let waste = 1.0 - efficiency;
        self.kelvin[SHELLS] =
            (inertia * old[SHELLS] + waste * inflow - radiated) / (inertia + waste * stiffness);
        for shell in (0..SHELLS).rev() {
            self.kelvin[shell] = base[shell] + share[shell] * self.kelvin[shell + 1];
        }
        (efficiency * (inflow - stiffness * self.radiator())).max(0.0)
    }
}

impl Plant<'_> {
    /// Kilowatts per kelvin, from the middle of a shell to that of the next, or to the radiator.
    fn conductance(&self, shell: usize, kelvin: f64) -> f64 {
        match shell + 1 {
            SHELLS => CONVERTER_CONDUCTANCE,
            // The face between them is this many of a shell's thicknesses from the axis.
            radius => {
                2.0 * PI * radius as f64 * CORE_LENGTH * self.conductivity.evaluate(kelvin).max(0.0)
            }
        }
    }
}

/// The best that a thermoelectric converter can do between two temperatures.
fn efficiency(hot: f64, cold: f64) -> f64 {
    let (root, ratio) = ((1.0 + MERIT).sqrt(), (cold / hot).min(1.0));
    (1.0 - ratio) * (root - 1.0) / (root + ratio)
}
