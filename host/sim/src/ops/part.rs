//! Operations on a part: its place, its tanks and modules, and what a module declares of it.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_flow::{LinkId, PartId, ProcessId, TankId, VesselId};
use crossfeed_sdk::Value;

use super::types::{Resource, refuse};
use super::{operations, recipe};
use crate::blueprint::rank;
use crate::host::Change;
use crate::world::{Cut, Module, NodeId};
use crate::{Host, ModuleId, World, names};

/// How many processes one module may hold, and how many links.
const MAX_HELD: usize = 1000;

operations! {
    /// Its id in the vessel's file. A prefab's is its name.
    Always Get id(world: World, part: PartId) -> Rc<str> { world.part(part).id.clone() }

    /// The `name` in its config.
    Always Get name(world: World, part: PartId) -> Rc<str> { world.part(part).def.name.clone() }

    /// The `title` in its config, or else its name.
    Always Get title(world: World, part: PartId) -> &str { world.part(part).def.title() }

    /// Its PART node.
    Always Get config(world: World, part: PartId) -> NodeId {
        world.nodes.config(&world.parts[part.index()].def.node)
    }

    /// The vessel that it is on now.
    Always Get vessel(world: World, part: PartId) -> VesselId { world.flow.vessel_of(part) }

    /// The part that it hangs on, or nil for the root.
    Always Get parent(world: World, part: PartId) -> Option<PartId> { world.flow.parent(part) }

    /// The parts that hang on it.
    Always Get children(world: World, part: PartId) -> Vec<PartId> { world.part(part).children.clone() }

    /// The parts on its vessel that symmetry made alike.
    Always Get counterparts(world: World, part: PartId) -> Vec<PartId> { world.counterparts(part) }

    /// The part at the far end of a duct or a strut, until the two separate.
    Always Get target(world: World, part: PartId) -> Option<PartId> { world.part(part).target }

    /// The stage in which it is activated, or nil.
    Always Get stage(world: World, part: PartId) -> Option<i64> { world.part(part).stage.map(i64::from) }
    Scene Set stage(world: World, part: PartId, value: Option<i64>) -> () {
        if value.is_some_and(|stage| stage < 0) {
            return Err(refuse("a stage's number must be 0 or more"));
        }
        world.parts[part.index()].stage = value.map(rank).transpose()?;
        world.restage(part)
    }

    /// Whether its stage has fired, or `activate` was called.
    Always Get activated(world: World, part: PartId) -> bool { world.part(part).activated }

    /// Its flow priority, with the offset.
    Always Get priority(world: World, part: PartId) -> i64 {
        world.staging(world.flow.vessel_of(part));
        world.flow.priority(part).into()
    }

    /// The player's addition to its priority.
    Always Get priority_offset(world: World, part: PartId) -> i64 { world.part(part).priority_offset.into() }
    Always Set priority_offset(world: World, part: PartId, value: i64) -> () {
        world.parts[part.index()].priority_offset = rank(value)?;
        world.restage(part)
    }

    /// Whether fuel crosses its joints.
    Always Get crossfeed(world: World, part: PartId) -> bool { world.flow.crossfeed(part) }
    Always Set crossfeed(world: World, part: PartId, value: bool) -> () {
        world.part_mut(part).given_crossfeed = world.caller.is_none().then_some(value);
        world.flow.set_crossfeed(part, value)
    }

    /// Tonnes, with modifiers and all that its tanks hold.
    Always Get mass(world: World, part: PartId) -> f64 { world.part_mass(part) }

    /// The `mass` in its config.
    Always Get base_mass(world: World, part: PartId) -> f64 { world.part(part).def.mass }

    /// Funds, with modifiers and all that its tanks hold.
    Always Get cost(world: World, part: PartId) -> f64 { world.part_cost(part) }

    /// Its own tanks.
    Always Get tanks(world: World, part: PartId) -> Vec<TankId> { world.flow.tanks_on(part).collect() }

    /// Its own tank of a resource, or nil.
    Always Method tank(world: World, part: PartId, resource: Resource) -> Option<TankId> {
        world.flow.tank_on(part, resource.id(world)?)
    }

    /// Takes (positive) or gives (negative), and returns what moved, with the same sign.
    /// Without a flow mode, the resource's own applies.
    Always Method request(world: World, part: PartId, resource: Resource, amount: f64, mode: Option<&str>) -> f64 {
        let (resource, mode) = (resource.id(world)?, mode.map(names::flow_mode).transpose()?);
        world.request(part, resource, amount, mode).map_err(refuse)?
    }

    /// Hands the host a standing recipe. See [Processes](flow.md#processes).
    Always Method process(world: World, part: PartId, recipe: Value) -> ProcessId {
        check_held(world, "processes", |module| module.processes.len())?;
        let (recipe, drive) = recipe::read(world, part, &recipe)?;
        world.add_process(part, recipe, drive).map_err(refuse)?
    }

    /// Lets `target` reach whatever this part reaches, as a fuel duct does. The link ends when
    /// the two separate.
    Always Method link(world: World, part: PartId, target: PartId) -> LinkId {
        if let Some(caller) = world.caller.filter(|&caller| world.module(caller).links.len() == MAX_HELD) {
            world.modules[caller.index()].links.retain(|&link| world.flow.has_link(link));
        }
        check_held(world, "links", |module| module.links.len())?;
        let link = world.flow.link(part, target).ok_or_else(|| refuse("the parts are on different vessels"))?;
        world.caller.into_iter().for_each(|caller| world.module_mut(caller).links.push(link));
        link
    }

    /// Its first module of this name, `moduleID` or `engineID`, or that extends a module of this
    /// name, or nil. One that has stopped is chosen last.
    Always Method module(world: World, part: PartId, name: &str) -> Option<ModuleId> {
        world.modules_named(part, name).next()
    }

    /// All that `module` would choose from, in config order. With no name, all but the inert.
    Always Method modules(world: World, part: PartId, name: Option<&str>) -> Vec<ModuleId> {
        let all = world.part(part).modules.iter().copied().filter(|&id| world.module(id).schema.is_some());
        name.map_or_else(|| all.collect(), |name| world.modules_named(part, name).collect())
    }

    /// Does to it what its stage would.
    Flight Method activate(host: Host, part: PartId) -> () { host.change(Change::Activate(part)) }

    /// Cuts the joint at a node, or with no node all its joints. `srf` is its own surface joint.
    Flight Method separate(host: Host, part: PartId, node: Option<&str>) -> () {
        warn_of_missing_node(host, part, node);
        host.change(Change::Separate(part, Cut::at(node)))
    }

    /// Declares that activating the part does what `separate` does. Priorities follow from this.
    Module Method separate_on_stage(host: Host, part: PartId, node: Option<&str>) -> () {
        warn_of_missing_node(host, part, node);
        let world = &mut *host.world_mut();
        world.caller = host.caller();
        caller_on(world, part)?.cut = Some(Cut::at(node));
        world.restage(part)
    }

    /// Sets the tonnes that the calling module adds to its part.
    Module Method set_mass_modifier(world: World, part: PartId, tonnes: f64) -> () {
        caller_on(world, part)?.modifiers.mass = Some(tonnes);
        world.reweigh(part)
    }

    /// Declares that the calling module sets its mass modifier to 0 when the part is activated, so
    /// that `stages` can follow.
    Module Method shed_on_stage(world: World, part: PartId) -> () { caller_on(world, part)?.sheds = true }

    /// Sets the funds that the calling module adds to its part.
    Module Method set_cost_modifier(world: World, part: PartId, funds: f64) -> () {
        caller_on(world, part)?.modifiers.cost = Some(funds)
    }
}

fn check_held(
    world: &World,
    what: &str,
    count: fn(&Module) -> usize,
) -> Result<(), Box<Diagnostic>> {
    match world.caller.is_some_and(|caller| count(world.module(caller)) >= MAX_HELD) {
        true => Err(refuse(format!(
            "a module may hold {MAX_HELD} {what}; make each once, in on_start, and keep it"
        ))),
        false => Ok(()),
    }
}

fn warn_of_missing_node(host: &Host, part: PartId, node: Option<&str>) {
    let def = host.world().part(part).def.clone();
    let known = || def.stack_nodes().chain(["srf"]);
    if let Some(node) = node.filter(|&node| known().count() > 1 && known().all(|own| own != node)) {
        let Diagnostic { hints, .. } = unknown("attach node", node, known());
        let span = host.caller().and_then(|module| host.world().module(module).config.span());
        let warning = Diagnostic::warning(format!(
            "part `{}` has no node `{node}`, so nothing is cut there",
            def.name
        ));
        host.diagnose([Diagnostic { hints, ..warning.at(span) }]);
    }
}

fn caller_on(world: &mut World, part: PartId) -> Result<&mut Module, Box<Diagnostic>> {
    let caller = world.caller.map(|caller| &mut world.modules[caller.index()]);
    caller
        .filter(|module| module.part == part)
        .ok_or_else(|| refuse("a module can do this only to its own part"))
}
