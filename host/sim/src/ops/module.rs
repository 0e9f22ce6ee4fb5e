//! Operations on a module: its switches, its fields and its methods.

use std::rc::Rc;

use crossfeed_flow::{PartId, VesselId};
use crossfeed_sdk::Value;

use super::operations;
use super::types::refuse;
use crate::world::NodeId;
use crate::{Member, ModuleId};

operations! {
    /// The name in its MODULE node.
    Always Get name(world: World, module: ModuleId) -> Rc<str> { world.module(module).name.clone() }

    /// The part that it is on.
    Always Get part(world: World, module: ModuleId) -> PartId { world.module(module).part }

    /// The vessel that it is on.
    Always Get vessel(world: World, module: ModuleId) -> VesselId { world.flow.vessel_of(world.module(module).part) }

    /// `running`, or `faulted` once it has stopped.
    Always Get run_status(world: World, module: ModuleId) -> &str { world.module(module).status.name() }

    /// While false, it gets no ticks, ignores its stage, and its processes rest.
    Always Get isEnabled(world: World, module: ModuleId) -> bool { world.module(module).enabled }
    Always Set isEnabled(host: Host, module: ModuleId, value: bool) -> () { host.set_enabled(module, value) }

    /// While false, it ignores its stage.
    Always Get stagingEnabled(world: World, module: ModuleId) -> bool { world.module(module).staging_enabled }
    Always Set stagingEnabled(world: World, module: ModuleId, value: bool) -> () {
        world.set_staging_enabled(module, value)
    }

    /// Its MODULE node.
    Always Get config_node(world: World, module: ModuleId) -> NodeId {
        world.nodes.config(&world.modules[module.index()].config)
    }

    /// The text that its `get_info` returned, or nil.
    Always Get info_text(world: World, module: ModuleId) -> Option<Rc<str>> { world.module(module).info.clone() }

    /// The same module on each of its part's counterparts.
    Always Get counterparts(world: World, module: ModuleId) -> Vec<ModuleId> {
        let parts = world.counterparts(world.module(module).part);
        parts.into_iter().filter_map(|part| world.module_like(module, part)).collect()
    }

    /// A copy of a field or of custom data. Lua writes `module.key`.
    Always Method get_field(host: Host, module: ModuleId, key: &str) -> Value {
        match host.member(module, key)? {
            Member::Data(value) => value,
            Member::Method => Value::Nil,
        }
    }

    /// Sets a field, checked against its type and range, or custom data. Lua writes `module.key = value`.
    Always Method set_field(host: Host, module: ModuleId, key: &str, value: Value) -> () {
        host.set_member(module, key, &value)?
    }

    /// Whether it has a method or an event of this name.
    Always Method has_method(host: Host, module: ModuleId, name: &str) -> bool {
        matches!(host.member(module, name)?, Member::Method)
    }

    /// Calls a method or an event with a list of arguments, and returns its first result. If the
    /// module has stopped, or stops now, that is nil. Lua writes `module:name(...)`.
    Always Method call_method(host: Host, module: ModuleId, name: &str, arguments: Option<Value>) -> Value {
        let arguments = arguments.as_ref().map_or(Some(vec![]), argument_list);
        host.call_member(module, name, &arguments.ok_or_else(|| refuse("the arguments must be a list"))?)?
    }
}

/// A list with a nil in it arrives as a map by place.
fn argument_list(given: &Value) -> Option<Vec<Value>> {
    let Value::Map(entries) = given else { return given.as_list().map(Vec::from) };
    let mut list = Vec::new();
    for (place, value) in entries.iter() {
        let place = place.as_integer().filter(|place| (1..=255).contains(place))? as usize;
        list.resize(list.len().max(place), Value::Nil);
        list[place - 1] = value.clone();
    }
    Some(list)
}
