//! The air and the sunlight, which are inputs to the simulation.

/// The launch pad's relative air density, for each atmosphere of its pressure.
const DENSITY_PER_ATMOSPHERE: f64 = 0.91 / 0.9885;

#[derive(Clone, Copy)]
pub(crate) struct Environment {
    pub pressure: f64,
    /// Unless set, it follows the pressure.
    pub density: Option<f64>,
    pub mach: f64,
    pub sunlight: f64,
}

impl Default for Environment {
    fn default() -> Environment {
        Environment { pressure: 0.0, density: None, mach: 0.0, sunlight: 1.0 }
    }
}

impl Environment {
    pub fn with(self, [pressure, sunlight]: [Option<f64>; 2]) -> Environment {
        Environment {
            pressure: pressure.unwrap_or(self.pressure),
            sunlight: sunlight.unwrap_or(self.sunlight),
            ..self
        }
    }

    pub fn density(&self) -> f64 {
        self.density.unwrap_or(self.pressure * DENSITY_PER_ATMOSPHERE)
    }
}
