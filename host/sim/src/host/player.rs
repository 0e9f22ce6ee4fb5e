//! What a player sees of a module, and can do to it.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_sdk::Value;

use super::Host;
use crate::schema::Kind;
use crate::world::Ui;
use crate::{Field, ModuleId, Schema, Showing, World};

impl World {
    pub(crate) fn schema_of(&self, id: ModuleId) -> Result<Rc<Schema>, Diagnostic> {
        let module = self.module(id);
        module.schema.clone().ok_or_else(|| format!("{} is inert", module.name).into())
    }

    fn ui(&self, id: ModuleId, name: &str) -> Ui {
        self.module(id).ui.get(name).cloned().unwrap_or_default()
    }

    /// How a field or an event is shown now, in the scene that its module is in.
    fn showing(&self, id: ModuleId, name: &str, declared: &Showing) -> Showing {
        let (ui, module) = (self.ui(id, name), self.module(id));
        let is_its_scene =
            declared.scene.is_none_or(|scene| self.home(module.part).scene() == Some(scene));
        Showing {
            label: ui.label.unwrap_or_else(|| declared.label.clone()),
            visible: is_its_scene && module.enabled && ui.visible.unwrap_or(declared.visible),
            scene: declared.scene,
        }
    }

    /// A field with the limits that its module has given it since.
    pub(crate) fn field_now(&self, id: ModuleId, field: &Field) -> Field {
        let Ui { min, max, step, choices, .. } = self.ui(id, &field.name);
        let showing = self.showing(id, &field.name, &field.showing);
        Field {
            min: min.or(field.min),
            max: max.or(field.max),
            step: step.or(field.step),
            showing,
            kind: choices.map_or_else(|| field.kind.clone(), Kind::Choice),
            ..field.clone()
        }
    }
}

impl Host {
    /// Sets a field as a player would: only one that is shown, in its steps, and on counterparts too.
    pub(crate) fn tweak(&self, id: ModuleId, name: &str, value: &Value) -> Result<(), Diagnostic> {
        let world = self.world();
        let schema = world.schema_of(id)?;
        let tweakables =
            schema.fields.iter().filter(|field| field.tweakable).map(|field| &*field.name);
        let field = world.field_now(
            id,
            schema.field(name).ok_or_else(|| unknown("tweakable", name, tweakables))?,
        );
        if !field.tweakable || !field.showing.visible {
            let why = if field.tweakable { "is hidden now" } else { "is not tweakable" };
            return Err(format!("`{name}` {why}, so a player cannot set it").into());
        }
        let mut value = field.accept(value, Some(&world.catalog))?;
        if let Some((number, step)) = value.as_finite().zip(field.step) {
            let origin = field.min.unwrap_or(0.0);
            // Dividing by a whole number of steps to the unit gives 0.3, where multiplying would not.
            value = field.clamp(origin + ((number - origin) / step).round() / step.recip()).into();
        }
        let part = world.module(id).part;
        let others: Vec<ModuleId> = world
            .counterparts(part)
            .into_iter()
            .filter_map(|part| world.module_like(id, part))
            .collect();
        drop(world);
        [id].into_iter().chain(others).try_for_each(|module| self.set_member(module, name, &value))
    }

    /// Calls an event as a player would: only one that is shown.
    pub(crate) fn press(&self, id: ModuleId, name: &str) -> Result<(), Diagnostic> {
        let schema = self.world().schema_of(id)?;
        let event = schema
            .event(name)
            .ok_or_else(|| unknown("event", name, schema.events.iter().map(|e| &*e.name)))?;
        if !self.world().showing(id, name, &event.showing).visible {
            return Err(format!("`{name}` is hidden now, so a player cannot press it").into());
        }
        self.check_depth()?;
        self.call(id, name, &[], false);
        Ok(())
    }

    /// Describes each field, event and action of a module, as it is now.
    pub(crate) fn panel(&self, id: ModuleId) -> Result<Value, Diagnostic> {
        let schema = self.world().schema_of(id)?;
        let row = |kind: &str, showing: Showing, more: Vec<(&str, Value)>| {
            let common = [
                ("kind", kind.into()),
                ("label", showing.label.into()),
                ("visible", showing.visible.into()),
            ];
            Value::record(common.into_iter().chain(more).filter(|(_, value)| !value.is_nil()))
        };
        let fields = schema.fields.iter().map(|field| {
            let field = self.world().field_now(id, field);
            let more = vec![
                ("type", field.type_name().into()),
                ("tweakable", field.tweakable.into()),
                ("min", field.min.into()),
                ("max", field.max.into()),
                ("step", field.step.into()),
                (
                    "choices",
                    field.choices().map(|choices| Value::list(choices.iter().cloned())).into(),
                ),
                ("units", field.units.clone().into()),
            ];
            (field.name.into(), row("field", field.showing, more))
        });
        let world = self.world();
        let events = schema.events.iter().map(|event| {
            (
                event.name.clone().into(),
                row("event", world.showing(id, &event.name, &event.showing), vec![]),
            )
        });
        let actions = schema
            .actions
            .iter()
            .filter(|action| schema.event(&action.name).is_none())
            .map(|action| {
                let showing = Showing { label: action.label.clone(), visible: false, scene: None };
                (action.name.clone().into(), row("action", showing, vec![]))
            });
        Ok(Value::Map(fields.chain(events).chain(actions).collect()))
    }
}
