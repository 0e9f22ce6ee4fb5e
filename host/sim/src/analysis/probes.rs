//! What telemetry reads while a vessel flies.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::VesselId;

use crate::{Field, ModuleId, World};

pub struct Vitals {
    pub mass: f64,
    pub thrust: f64,
    pub delta_v_spent: f64,
    pub resources: Vec<(Rc<str>, f64)>,
}

/// A field of one module, to be read with `Host::read_field`.
#[derive(Clone)]
pub struct Probe {
    pub part: Rc<str>,
    /// The module's name, with `#2` and so on for later ones of its part.
    pub module_name: String,
    pub module: ModuleId,
    pub field: Field,
}

impl World {
    pub fn vitals(&mut self, vessel: VesselId) -> Vitals {
        let held: Vec<_> = self.flow.resources_on(vessel).collect();
        let amount = |id| (self.catalog.resource_name(id), self.flow.total(vessel, id).0);
        Vitals {
            resources: held.into_iter().map(amount).collect(),
            mass: self.flow.mass(vessel),
            thrust: self.thrust(vessel),
            delta_v_spent: self.flow.delta_v_spent(vessel),
        }
    }

    /// A number that changes whenever the rates of the vessel's processes may have.
    pub fn rates_version(&mut self, vessel: VesselId) -> u64 {
        self.staging(vessel);
        self.flow.settle(vessel)
    }

    /// The fields that `MODULE.FIELD` or `PART.MODULE.FIELD` names on a vessel.
    pub fn probes(&self, vessel: VesselId, path: &str) -> Result<Vec<Probe>, Diagnostic> {
        // The id of a craft's part has dots of its own.
        let mut pieces = path.rsplitn(3, '.');
        let (Some(field), Some(name)) = (pieces.next(), pieces.next()) else {
            return Err(format!("`{path}` is neither MODULE.FIELD nor PART.MODULE.FIELD").into());
        };
        let parts = match pieces.next() {
            Some(part) => vec![self.part_called(vessel, part)?],
            None => self.flow.parts_of(vessel).to_vec(),
        };
        let mut probes = Vec::new();
        for &part in &parts {
            for (index, module) in self.modules_named(part, name).enumerate() {
                let fields = self.module(module).schema.iter().flat_map(|schema| &schema.fields);
                let fields = fields.filter(|it| it.is_plain());
                let missing = || unknown("field", field, fields.clone().map(|it| &*it.name));
                probes.push(Probe {
                    part: self.part(part).id.clone(),
                    module_name: if index == 0 {
                        name.into()
                    } else {
                        format!("{name}#{}", index + 1)
                    },
                    module,
                    field: fields
                        .clone()
                        .find(|it| &*it.name == field)
                        .ok_or_else(missing)?
                        .clone(),
                });
            }
        }
        if probes.is_empty() {
            let modules = parts.iter().flat_map(|&part| &self.part(part).modules);
            let running = modules.map(|&id| self.module(id)).filter(|it| it.schema.is_some());
            return Err(unknown("module", name, running.map(|module| &*module.name)));
        }
        Ok(probes)
    }
}
