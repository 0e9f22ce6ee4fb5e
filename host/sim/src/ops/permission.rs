//! Who may ask for an operation, and whom else it reaches.

use crossfeed_flow::TankId;
use crossfeed_sdk::{Handle, HandleKind, Value};

use super::{Form, Operation, Phase};
use crate::{Handled, Host, ModuleId};

/// What a script sets in the editor on a part, a tank or a module, it sets on the counterparts too.
const MIRRORED: [&str; 14] = [
    "stage",
    "priority_offset",
    "crossfeed",
    "crew",
    "amount",
    "capacity",
    "locked",
    "direction",
    "isEnabled",
    "stagingEnabled",
    "set_groups",
    "set_field",
    "add_tank",
    "remove",
];

impl Host {
    /// Why an operation may not be performed now, on this subject.
    pub(super) fn refusal(&self, op: &Operation, subject: Option<Handle>) -> Option<&'static str> {
        let world = self.world();
        let has_started = self
            .caller()
            .map_or(self.in_script(), |id| world.home(world.module(id).part).scene().is_some());
        let vessel = subject.and_then(|it| world.vessel_behind(it)).filter(|vessel| !vessel.gone);
        Some(match op.phase {
            Phase::Module if self.caller().is_none() => "only a module can do this",
            Phase::Scene | Phase::Flight if !has_started => {
                "this cannot be done while parts are loading; wait for on_start"
            }
            Phase::Flight if vessel.is_some_and(|vessel| !vessel.in_flight) => {
                "this can be done only in flight"
            }
            Phase::Flight if vessel.is_some_and(|vessel| !vessel.is_flown()) => {
                "this cannot be done while the vessel is unloaded"
            }
            Phase::Script | Phase::Editor if !self.in_script() => "only a script can do this",
            Phase::Editor if vessel.is_some_and(|vessel| !vessel.in_editor) => {
                "this can be done only in the editor"
            }
            _ => return None,
        })
    }

    /// The counterparts of an operation's subject, if it is a player's tweak in the editor.
    pub(super) fn mirrors_of(&self, op: &Operation, args: &[Value]) -> Vec<Value> {
        let world = self.world();
        let is_setting = op.form != Form::Get && MIRRORED.contains(&op.name);
        let Some(&Value::Handle(subject)) = args.first().filter(|_| is_setting) else {
            return vec![];
        };
        let Some(part) = world.part_behind(subject).filter(|&part| world.home(part).in_editor)
        else {
            return vec![];
        };
        let is_tweakable = |module: ModuleId| {
            let field = world.module(module).schema.as_ref().zip(args.get(1)?.as_text());
            Some(field.and_then(|(schema, name)| schema.field(name))?.tweakable)
        };
        let mirror = |other| match subject.kind {
            HandleKind::Tank => world
                .flow
                .tank_on(other, world.flow.tank(TankId::from_id(subject.id)).resource)
                .map(Handled::handle),
            HandleKind::Module => {
                let module = Some(ModuleId::from_id(subject.id));
                let module = module.filter(|&module| {
                    op.name != "set_field" || is_tweakable(module) == Some(true)
                })?;
                world.module_like(module, other).map(Handled::handle)
            }
            _ => Some(other.handle()),
        };
        world.counterparts(part).into_iter().filter_map(mirror).map(Value::from).collect()
    }
}
