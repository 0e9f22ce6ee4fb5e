//! The operations that a module can ask of the host.
// Generated from the table of operations. `UPDATE_DOCS=1 cargo test` writes it anew.
#![allow(non_snake_case, rustdoc::broken_intra_doc_links)]

use crate::host::{handle, perform, request};
use crate::{Result, Value};

handle! {
    /// A handle of the kind `world`.
    World
}

impl World {
    /// Seconds since the run began, or as its save counts them.
    #[inline] #[track_caller]
    pub fn time(self) -> Result<f64> { perform!("world.time", Value::from(self)) }

    /// The air's pressure, in atmospheres.
    #[inline] #[track_caller]
    pub fn pressure(self) -> Result<f64> { perform!("world.pressure", Value::from(self)) }

    /// The air's density, relative to sea level. Until it is set, it is 0.92 times the pressure.
    #[inline] #[track_caller]
    pub fn density(self) -> Result<f64> { perform!("world.density", Value::from(self)) }

    /// The speed through the air, as a Mach number.
    #[inline] #[track_caller]
    pub fn mach(self) -> Result<f64> { perform!("world.mach", Value::from(self)) }

    /// Sunlight, as a fraction of that at home.
    #[inline] #[track_caller]
    pub fn sunlight(self) -> Result<f64> { perform!("world.sunlight", Value::from(self)) }

    /// `editor` while that is open, and else `flight`.
    #[inline] #[track_caller]
    pub fn scene(self) -> Result<String> { perform!("world.scene", Value::from(self)) }

    /// Every top-level node of a type in the patched database, in order.
    #[inline] #[track_caller]
    pub fn configs(self, kind: &str) -> Result<Vec<Node>> { perform!("world:configs", Value::from(self), kind) }

    /// The first of those with this `name`, or nil.
    #[inline] #[track_caller]
    pub fn config(self, kind: &str, name: &str) -> Result<Option<Node>> { perform!("world:config", Value::from(self), kind, name) }

    /// Makes a curve from a list of keys, each `{x, y}` or `{x, y, in, out}`. It has `evaluate(x)`.
    #[inline] #[track_caller]
    pub fn curve(self, keys: impl Into<Value>) -> Result<Value> { perform!("world:curve", Value::from(self), keys.into()) }

    /// The tonnes that one unit of a resource weighs.
    #[inline] #[track_caller]
    pub fn density_of(self, resource: &str) -> Result<f64> { perform!("world:density_of", Value::from(self), resource) }

    /// The funds that one unit of a resource costs.
    #[inline] #[track_caller]
    pub fn cost_of(self, resource: &str) -> Result<f64> { perform!("world:cost_of", Value::from(self), resource) }

    /// Writes to the log, at the level `debug`, `info`, `warn` or `error`.
    #[inline] #[track_caller]
    pub fn log(self, level: &str, message: &str) -> Result<()> { perform!("world:log", Value::from(self), level, message) }

    /// Sends a copy of the data to all that have subscribed, once the outermost hook returns.
    #[inline] #[track_caller]
    pub fn publish(self, event: &str, data: impl Into<Value>) -> Result<()> { perform!("world:publish", Value::from(self), event, data.into()) }

    /// The vessel that was launched or chosen last, or the one in the editor.
    #[inline] #[track_caller]
    pub fn active_vessel(self) -> Result<Option<Vessel>> { perform!("world.active_vessel", Value::from(self)) }

    /// Every vessel in flight, loaded or not, oldest first.
    #[inline] #[track_caller]
    pub fn vessels(self) -> Result<Vec<Vessel>> { perform!("world.vessels", Value::from(self)) }

    /// The first vessel of this name. It is an error if there is none.
    #[inline] #[track_caller]
    pub fn vessel(self, name: &str) -> Result<Vessel> { perform!("world:vessel", Value::from(self), name) }
}

handle! {
    /// A handle of the kind `vessel`.
    Vessel
}

impl Vessel {
    /// The name from its file. What a stage drops has ` Debris` added.
    #[inline] #[track_caller]
    pub fn name(self) -> Result<String> { perform!("vessel.name", Value::from(self)) }

    /// Sets `name`.
    #[inline] #[track_caller]
    pub fn set_name(self, value: &str) -> Result<()> { perform!("vessel.name=", Value::from(self), value) }

    /// False in the editor, and for the holder of a prefab.
    #[inline] #[track_caller]
    pub fn in_flight(self) -> Result<bool> { perform!("vessel.in_flight", Value::from(self)) }

    /// Whether it is in the editor.
    #[inline] #[track_caller]
    pub fn in_editor(self) -> Result<bool> { perform!("vessel.in_editor", Value::from(self)) }

    /// From 0 to 1. A dropped stage keeps the throttle that it had.
    #[inline] #[track_caller]
    pub fn throttle(self) -> Result<f64> { perform!("vessel.throttle", Value::from(self)) }

    /// Sets `throttle`.
    #[inline] #[track_caller]
    pub fn set_throttle(self, value: f64) -> Result<()> { perform!("vessel.throttle=", Value::from(self), Value::from(value)) }

    /// Tonnes, with all that its tanks hold.
    #[inline] #[track_caller]
    pub fn mass(self) -> Result<f64> { perform!("vessel.mass", Value::from(self)) }

    /// Funds, with all that its tanks hold.
    #[inline] #[track_caller]
    pub fn cost(self) -> Result<f64> { perform!("vessel.cost", Value::from(self)) }

    /// Kilonewtons, of all its engines together.
    #[inline] #[track_caller]
    pub fn thrust(self) -> Result<f64> { perform!("vessel.thrust", Value::from(self)) }

    /// Metres per second, since it became a vessel.
    #[inline] #[track_caller]
    pub fn delta_v_spent(self) -> Result<f64> { perform!("vessel.delta_v_spent", Value::from(self)) }

    /// The stage that fires next, or nil if none is left.
    #[inline] #[track_caller]
    pub fn next_stage(self) -> Result<Option<i64>> { perform!("vessel.next_stage", Value::from(self)) }

    /// The part that has no parent. Only an empty editor has none.
    #[inline] #[track_caller]
    pub fn root(self) -> Result<Option<Part>> { perform!("vessel.root", Value::from(self)) }

    /// Its parts, in the order of its file.
    #[inline] #[track_caller]
    pub fn parts(self) -> Result<Vec<Part>> { perform!("vessel.parts", Value::from(self)) }

    /// The part with this id. It is an error if there is none.
    #[inline] #[track_caller]
    pub fn part(self, id: &str) -> Result<Part> { perform!("vessel:part", Value::from(self), id) }

    /// The part with this id, or nil.
    #[inline] #[track_caller]
    pub fn find_part(self, id: &str) -> Result<Option<Part>> { perform!("vessel:find_part", Value::from(self), id) }

    /// What all its tanks of a resource hold, locked ones too.
    #[inline] #[track_caller]
    pub fn amount(self, resource: &str) -> Result<f64> { perform!("vessel:amount", Value::from(self), resource) }

    /// What all its tanks of a resource can hold.
    #[inline] #[track_caller]
    pub fn capacity(self, resource: &str) -> Result<f64> { perform!("vessel:capacity", Value::from(self), resource) }

    /// Fires the next stage. From a hook, that happens when the outermost hook returns.
    #[inline] #[track_caller]
    pub fn stage(self) -> Result<()> { perform!("vessel:stage", Value::from(self)) }

    /// The stages that have yet to burn, as `stages --json` lists them. Without a pressure, the world's applies.
    #[inline] #[track_caller]
    pub fn stages(self) -> Result<Value> { perform!("vessel:stages", Value::from(self)) }

    /// The stages that have yet to burn, as `stages --json` lists them. Without a pressure, the world's applies.
    #[inline] #[track_caller]
    pub fn stages_with(self, pressure: f64) -> Result<Value> { perform!("vessel:stages", Value::from(self), Value::from(pressure)) }

    /// Whether an action group is on. It is `Gear`, `Light`, `RCS`, `SAS`, `Brakes`, `Abort`, or a custom one's number, from 1 to 10.
    #[inline] #[track_caller]
    pub fn group(self, group: impl Into<Value>) -> Result<bool> { perform!("vessel:group", Value::from(self), group.into()) }

    /// Turns an action group on or off, and calls its actions.
    #[inline] #[track_caller]
    pub fn set_group(self, group: impl Into<Value>, on: bool) -> Result<()> { perform!("vessel:set_group", Value::from(self), group.into(), Value::from(on)) }

    /// Presses an action group's key.
    #[inline] #[track_caller]
    pub fn toggle_group(self, group: impl Into<Value>) -> Result<()> { perform!("vessel:toggle_group", Value::from(self), group.into()) }

    /// `pitch`, `yaw`, `roll`, `x`, `y` and `z`, each from -1 to 1. Setting it changes those that are given.
    #[inline] #[track_caller]
    pub fn controls(self) -> Result<Value> { perform!("vessel.controls", Value::from(self)) }

    /// Sets `controls`.
    #[inline] #[track_caller]
    pub fn set_controls(self, value: impl Into<Value>) -> Result<()> { perform!("vessel.controls=", Value::from(self), value.into()) }

    /// `ORBITING` until it is set, `PRELAUNCH`, `LANDED`, `SPLASHED`, `FLYING`, `SUB_ORBITAL`, `ESCAPING` or `DOCKED`.
    #[inline] #[track_caller]
    pub fn situation(self) -> Result<String> { perform!("vessel.situation", Value::from(self)) }

    /// How many are aboard.
    #[inline] #[track_caller]
    pub fn crew(self) -> Result<i64> { perform!("vessel.crew", Value::from(self)) }

    /// False while it is unloaded.
    #[inline] #[track_caller]
    pub fn loaded(self) -> Result<bool> { perform!("vessel.loaded", Value::from(self)) }
}

handle! {
    /// A handle of the kind `part`.
    Part
}

impl Part {
    /// Its id in the vessel's file. A prefab's is its name.
    #[inline] #[track_caller]
    pub fn id(self) -> Result<String> { perform!("part.id", Value::from(self)) }

    /// The `name` in its config.
    #[inline] #[track_caller]
    pub fn name(self) -> Result<String> { perform!("part.name", Value::from(self)) }

    /// The `title` in its config, or else its name.
    #[inline] #[track_caller]
    pub fn title(self) -> Result<String> { perform!("part.title", Value::from(self)) }

    /// Its PART node.
    #[inline] #[track_caller]
    pub fn config(self) -> Result<Node> { perform!("part.config", Value::from(self)) }

    /// The vessel that it is on now.
    #[inline] #[track_caller]
    pub fn vessel(self) -> Result<Vessel> { perform!("part.vessel", Value::from(self)) }

    /// The part that it hangs on, or nil for the root.
    #[inline] #[track_caller]
    pub fn parent(self) -> Result<Option<Part>> { perform!("part.parent", Value::from(self)) }

    /// The parts that hang on it.
    #[inline] #[track_caller]
    pub fn children(self) -> Result<Vec<Part>> { perform!("part.children", Value::from(self)) }

    /// The parts on its vessel that symmetry made alike.
    #[inline] #[track_caller]
    pub fn counterparts(self) -> Result<Vec<Part>> { perform!("part.counterparts", Value::from(self)) }

    /// The part at the far end of a duct or a strut, until the two separate.
    #[inline] #[track_caller]
    pub fn target(self) -> Result<Option<Part>> { perform!("part.target", Value::from(self)) }

    /// The stage in which it is activated, or nil.
    #[inline] #[track_caller]
    pub fn stage(self) -> Result<Option<i64>> { perform!("part.stage", Value::from(self)) }

    /// Sets `stage`.
    #[inline] #[track_caller]
    pub fn set_stage(self, value: Option<i64>) -> Result<()> { perform!("part.stage=", Value::from(self), Value::from(value)) }

    /// Whether its stage has fired, or `activate` was called.
    #[inline] #[track_caller]
    pub fn activated(self) -> Result<bool> { perform!("part.activated", Value::from(self)) }

    /// Its flow priority, with the offset.
    #[inline] #[track_caller]
    pub fn priority(self) -> Result<i64> { perform!("part.priority", Value::from(self)) }

    /// The player's addition to its priority.
    #[inline] #[track_caller]
    pub fn priority_offset(self) -> Result<i64> { perform!("part.priority_offset", Value::from(self)) }

    /// Sets `priority_offset`.
    #[inline] #[track_caller]
    pub fn set_priority_offset(self, value: i64) -> Result<()> { perform!("part.priority_offset=", Value::from(self), Value::from(value)) }

    /// Whether fuel crosses its joints.
    #[inline] #[track_caller]
    pub fn crossfeed(self) -> Result<bool> { perform!("part.crossfeed", Value::from(self)) }

    /// Sets `crossfeed`.
    #[inline] #[track_caller]
    pub fn set_crossfeed(self, value: bool) -> Result<()> { perform!("part.crossfeed=", Value::from(self), Value::from(value)) }

    /// Tonnes, with modifiers and all that its tanks hold.
    #[inline] #[track_caller]
    pub fn mass(self) -> Result<f64> { perform!("part.mass", Value::from(self)) }

    /// The `mass` in its config.
    #[inline] #[track_caller]
    pub fn base_mass(self) -> Result<f64> { perform!("part.base_mass", Value::from(self)) }

    /// Funds, with modifiers and all that its tanks hold.
    #[inline] #[track_caller]
    pub fn cost(self) -> Result<f64> { perform!("part.cost", Value::from(self)) }

    /// Its own tanks.
    #[inline] #[track_caller]
    pub fn tanks(self) -> Result<Vec<Tank>> { perform!("part.tanks", Value::from(self)) }

    /// Its own tank of a resource, or nil.
    #[inline] #[track_caller]
    pub fn tank(self, resource: &str) -> Result<Option<Tank>> { perform!("part:tank", Value::from(self), resource) }

    /// Takes (positive) or gives (negative), and returns what moved, with the same sign. Without a flow mode, the resource's own applies.
    #[inline] #[track_caller]
    pub fn request(self, resource: &str, amount: f64) -> Result<f64> { request(self, resource, amount, None) }

    /// Takes (positive) or gives (negative), and returns what moved, with the same sign. Without a flow mode, the resource's own applies.
    #[inline] #[track_caller]
    pub fn request_with(self, resource: &str, amount: f64, mode: &str) -> Result<f64> { request(self, resource, amount, Some(mode)) }

    /// Hands the host a standing recipe. See [Processes](flow.md#processes).
    #[inline] #[track_caller]
    pub fn process(self, recipe: impl Into<Value>) -> Result<Process> { perform!("part:process", Value::from(self), recipe.into()) }

    /// Lets `target` reach whatever this part reaches, as a fuel duct does. The link ends when the two separate.
    #[inline] #[track_caller]
    pub fn link(self, target: Part) -> Result<Link> { perform!("part:link", Value::from(self), Value::from(target)) }

    /// Its first module of this name, `moduleID` or `engineID`, or that extends a module of this name, or nil. One that has stopped is chosen last.
    #[inline] #[track_caller]
    pub fn module(self, name: &str) -> Result<Option<Module>> { perform!("part:module", Value::from(self), name) }

    /// All that `module` would choose from, in config order. With no name, all but the inert.
    #[inline] #[track_caller]
    pub fn modules(self) -> Result<Vec<Module>> { perform!("part:modules", Value::from(self)) }

    /// All that `module` would choose from, in config order. With no name, all but the inert.
    #[inline] #[track_caller]
    pub fn modules_with(self, name: &str) -> Result<Vec<Module>> { perform!("part:modules", Value::from(self), name) }

    /// Does to it what its stage would.
    #[inline] #[track_caller]
    pub fn activate(self) -> Result<()> { perform!("part:activate", Value::from(self)) }

    /// Cuts the joint at a node, or with no node all its joints. `srf` is its own surface joint.
    #[inline] #[track_caller]
    pub fn separate(self) -> Result<()> { perform!("part:separate", Value::from(self)) }

    /// Cuts the joint at a node, or with no node all its joints. `srf` is its own surface joint.
    #[inline] #[track_caller]
    pub fn separate_with(self, node: &str) -> Result<()> { perform!("part:separate", Value::from(self), node) }

    /// Declares that activating the part does what `separate` does. Priorities follow from this.
    #[inline] #[track_caller]
    pub fn separate_on_stage(self) -> Result<()> { perform!("part:separate_on_stage", Value::from(self)) }

    /// Declares that activating the part does what `separate` does. Priorities follow from this.
    #[inline] #[track_caller]
    pub fn separate_on_stage_with(self, node: &str) -> Result<()> { perform!("part:separate_on_stage", Value::from(self), node) }

    /// Sets the tonnes that the calling module adds to its part.
    #[inline] #[track_caller]
    pub fn set_mass_modifier(self, tonnes: f64) -> Result<()> { perform!("part:set_mass_modifier", Value::from(self), Value::from(tonnes)) }

    /// Declares that the calling module sets its mass modifier to 0 when the part is activated, so that `stages` can follow.
    #[inline] #[track_caller]
    pub fn shed_on_stage(self) -> Result<()> { perform!("part:shed_on_stage", Value::from(self)) }

    /// Sets the funds that the calling module adds to its part.
    #[inline] #[track_caller]
    pub fn set_cost_modifier(self, funds: f64) -> Result<()> { perform!("part:set_cost_modifier", Value::from(self), Value::from(funds)) }

    /// Gives it a tank, empty unless an amount is given. One that it has of that resource is replaced.
    #[inline] #[track_caller]
    pub fn add_tank(self, resource: &str, capacity: f64) -> Result<Tank> { perform!("part:add_tank", Value::from(self), resource, Value::from(capacity)) }

    /// Gives it a tank, empty unless an amount is given. One that it has of that resource is replaced.
    #[inline] #[track_caller]
    pub fn add_tank_with(self, resource: &str, capacity: f64, amount: f64) -> Result<Tank> { perform!("part:add_tank", Value::from(self), resource, Value::from(capacity), Value::from(amount)) }

    /// What a request could take.
    #[inline] #[track_caller]
    pub fn reachable(self, resource: &str) -> Result<f64> { perform!("part:reachable", Value::from(self), resource) }

    /// What a request could take.
    #[inline] #[track_caller]
    pub fn reachable_with(self, resource: &str, mode: &str) -> Result<f64> { perform!("part:reachable", Value::from(self), resource, mode) }

    /// What a request could give.
    #[inline] #[track_caller]
    pub fn room(self, resource: &str) -> Result<f64> { perform!("part:room", Value::from(self), resource) }

    /// What a request could give.
    #[inline] #[track_caller]
    pub fn room_with(self, resource: &str, mode: &str) -> Result<f64> { perform!("part:room", Value::from(self), resource, mode) }

    /// Takes `inputs` and gives `outputs`, in units, all or nothing, and says which. Entries are as in a process, with `amount` for `rate`. The room must be there beforehand.
    #[inline] #[track_caller]
    pub fn convert(self, recipe: impl Into<Value>) -> Result<bool> { perform!("part:convert", Value::from(self), recipe.into()) }

    /// The `CrewCapacity` in its config.
    #[inline] #[track_caller]
    pub fn crew_capacity(self) -> Result<i64> { perform!("part.crew_capacity", Value::from(self)) }

    /// How many are in it. Unless its file says otherwise, every seat is taken.
    #[inline] #[track_caller]
    pub fn crew(self) -> Result<i64> { perform!("part.crew", Value::from(self)) }

    /// Sets `crew`.
    #[inline] #[track_caller]
    pub fn set_crew(self, value: i64) -> Result<()> { perform!("part.crew=", Value::from(self), Value::from(value)) }

    /// Joins it to a part of another vessel. The active vessel lives on, or else its own.
    #[inline] #[track_caller]
    pub fn dock(self, other: Part) -> Result<()> { perform!("part:dock", Value::from(self), Value::from(other)) }

    /// The part that it is docked to, or nil.
    #[inline] #[track_caller]
    pub fn docked_to(self) -> Result<Option<Part>> { perform!("part.docked_to", Value::from(self)) }

    /// Cuts the joint that `dock` made. What leaves has the name and the root that it came with.
    #[inline] #[track_caller]
    pub fn undock(self) -> Result<()> { perform!("part:undock", Value::from(self)) }

    /// Destroys it, with what it holds. What hung on it becomes debris.
    #[inline] #[track_caller]
    pub fn explode(self) -> Result<()> { perform!("part:explode", Value::from(self)) }

    /// How many of it and its counterparts hang on its parent.
    #[inline] #[track_caller]
    pub fn symmetry(self) -> Result<i64> { perform!("part.symmetry", Value::from(self)) }
}

handle! {
    /// A handle of the kind `tank`.
    Tank
}

impl Tank {
    /// The name of what it holds.
    #[inline] #[track_caller]
    pub fn resource(self) -> Result<String> { perform!("tank.resource", Value::from(self)) }

    /// The part that it is in.
    #[inline] #[track_caller]
    pub fn part(self) -> Result<Part> { perform!("tank.part", Value::from(self)) }

    /// Units. What is set is held between 0 and the capacity, and no lock prevents it.
    #[inline] #[track_caller]
    pub fn amount(self) -> Result<f64> { perform!("tank.amount", Value::from(self)) }

    /// Sets `amount`.
    #[inline] #[track_caller]
    pub fn set_amount(self, amount: f64) -> Result<()> { perform!("tank.amount=", Value::from(self), Value::from(amount)) }

    /// Units. What no longer fits is lost.
    #[inline] #[track_caller]
    pub fn capacity(self) -> Result<f64> { perform!("tank.capacity", Value::from(self)) }

    /// Sets `capacity`.
    #[inline] #[track_caller]
    pub fn set_capacity(self, capacity: f64) -> Result<()> { perform!("tank.capacity=", Value::from(self), Value::from(capacity)) }

    /// A locked tank is out of reach in every flow mode.
    #[inline] #[track_caller]
    pub fn locked(self) -> Result<bool> { perform!("tank.locked", Value::from(self)) }

    /// Sets `locked`.
    #[inline] #[track_caller]
    pub fn set_locked(self, locked: bool) -> Result<()> { perform!("tank.locked=", Value::from(self), Value::from(locked)) }

    /// `Both`, `In` for pushes only, `Out` for pulls only, or `None`.
    #[inline] #[track_caller]
    pub fn direction(self) -> Result<String> { perform!("tank.direction", Value::from(self)) }

    /// Sets `direction`.
    #[inline] #[track_caller]
    pub fn set_direction(self, name: &str) -> Result<()> { perform!("tank.direction=", Value::from(self), name) }

    /// Takes it off its part, with what it holds.
    #[inline] #[track_caller]
    pub fn remove(self) -> Result<()> { perform!("tank:remove", Value::from(self)) }

    /// Moves up to so many units, or all that fit, to a tank on the same vessel, whatever the flow mode. Returns what moved, which is nothing if either is locked.
    #[inline] #[track_caller]
    pub fn transfer(self, to: Tank) -> Result<f64> { perform!("tank:transfer", Value::from(self), Value::from(to)) }

    /// Moves up to so many units, or all that fit, to a tank on the same vessel, whatever the flow mode. Returns what moved, which is nothing if either is locked.
    #[inline] #[track_caller]
    pub fn transfer_with(self, to: Tank, amount: f64) -> Result<f64> { perform!("tank:transfer", Value::from(self), Value::from(to), Value::from(amount)) }
}

handle! {
    /// A handle of the kind `module`.
    Module
}

impl Module {
    /// The name in its MODULE node.
    #[inline] #[track_caller]
    pub fn name(self) -> Result<String> { perform!("module.name", Value::from(self)) }

    /// The part that it is on.
    #[inline] #[track_caller]
    pub fn part(self) -> Result<Part> { perform!("module.part", Value::from(self)) }

    /// The vessel that it is on.
    #[inline] #[track_caller]
    pub fn vessel(self) -> Result<Vessel> { perform!("module.vessel", Value::from(self)) }

    /// `running`, or `faulted` once it has stopped.
    #[inline] #[track_caller]
    pub fn run_status(self) -> Result<String> { perform!("module.run_status", Value::from(self)) }

    /// While false, it gets no ticks, ignores its stage, and its processes rest.
    #[inline] #[track_caller]
    pub fn isEnabled(self) -> Result<bool> { perform!("module.isEnabled", Value::from(self)) }

    /// Sets `isEnabled`.
    #[inline] #[track_caller]
    pub fn set_isEnabled(self, value: bool) -> Result<()> { perform!("module.isEnabled=", Value::from(self), Value::from(value)) }

    /// While false, it ignores its stage.
    #[inline] #[track_caller]
    pub fn stagingEnabled(self) -> Result<bool> { perform!("module.stagingEnabled", Value::from(self)) }

    /// Sets `stagingEnabled`.
    #[inline] #[track_caller]
    pub fn set_stagingEnabled(self, value: bool) -> Result<()> { perform!("module.stagingEnabled=", Value::from(self), Value::from(value)) }

    /// Its MODULE node.
    #[inline] #[track_caller]
    pub fn config_node(self) -> Result<Node> { perform!("module.config_node", Value::from(self)) }

    /// The text that its `get_info` returned, or nil.
    #[inline] #[track_caller]
    pub fn info_text(self) -> Result<Option<String>> { perform!("module.info_text", Value::from(self)) }

    /// The same module on each of its part's counterparts.
    #[inline] #[track_caller]
    pub fn counterparts(self) -> Result<Vec<Module>> { perform!("module.counterparts", Value::from(self)) }

    /// A copy of a field or of custom data. Lua writes `module.key`.
    #[inline] #[track_caller]
    pub fn get_field(self, key: &str) -> Result<Value> { perform!("module:get_field", Value::from(self), key) }

    /// Sets a field, checked against its type and range, or custom data. Lua writes `module.key = value`.
    #[inline] #[track_caller]
    pub fn set_field(self, key: &str, value: impl Into<Value>) -> Result<()> { perform!("module:set_field", Value::from(self), key, value.into()) }

    /// Whether it has a method or an event of this name.
    #[inline] #[track_caller]
    pub fn has_method(self, name: &str) -> Result<bool> { perform!("module:has_method", Value::from(self), name) }

    /// Calls a method or an event with a list of arguments, and returns its first result. If the module has stopped, or stops now, that is nil. Lua writes `module:name(...)`.
    #[inline] #[track_caller]
    pub fn call_method(self, name: &str) -> Result<Value> { perform!("module:call_method", Value::from(self), name) }

    /// Calls a method or an event with a list of arguments, and returns its first result. If the module has stopped, or stops now, that is nil. Lua writes `module:name(...)`.
    #[inline] #[track_caller]
    pub fn call_method_with(self, name: &str, arguments: impl Into<Value>) -> Result<Value> { perform!("module:call_method", Value::from(self), name, arguments.into()) }

    /// Sets a tweakable as a player would: only if it is shown, to the nearest step, and on counterparts too.
    #[inline] #[track_caller]
    pub fn tweak(self, field: &str, value: impl Into<Value>) -> Result<()> { perform!("module:tweak", Value::from(self), field, value.into()) }

    /// Calls an event as a player would: only if it is shown.
    #[inline] #[track_caller]
    pub fn press(self, event: &str) -> Result<()> { perform!("module:press", Value::from(self), event) }

    /// By name, each field, event and action as a player sees it now: `kind`, `label` and `visible`, and for a field `type`, `tweakable`, `min`, `max`, `step`, `choices` and `units`.
    #[inline] #[track_caller]
    pub fn get_ui(self) -> Result<Value> { perform!("module:get_ui", Value::from(self)) }

    /// Changes any of `label`, `visible`, `min`, `max`, `step` and `choices` for a field, or the first two for an event.
    #[inline] #[track_caller]
    pub fn set_ui(self, name: &str, changes: impl Into<Value>) -> Result<()> { perform!("module:set_ui", Value::from(self), name, changes.into()) }

    /// The groups that one of its actions is in.
    #[inline] #[track_caller]
    pub fn get_groups(self, action: &str) -> Result<Vec<String>> { perform!("module:get_groups", Value::from(self), action) }

    /// Puts one of its actions in a group, or a list of them, and in no other.
    #[inline] #[track_caller]
    pub fn set_groups(self, action: &str, groups: impl Into<Value>) -> Result<()> { perform!("module:set_groups", Value::from(self), action, groups.into()) }

    /// Calls one of its own methods, or in Lua a function, so many seconds from now, with the timer.
    #[inline] #[track_caller]
    pub fn after(self, seconds: f64, method: &str) -> Result<Timer> { perform!("module:after", Value::from(self), Value::from(seconds), method) }

    /// As `after`, again and again. The period is at least 0.001 s.
    #[inline] #[track_caller]
    pub fn every(self, seconds: f64, method: &str) -> Result<Timer> { perform!("module:every", Value::from(self), Value::from(seconds), method) }

    /// Calls one of its own methods, or in Lua a function, with the data of each event of this name. See [Events](modules.md#events-and-messages).
    #[inline] #[track_caller]
    pub fn subscribe(self, event: &str, method: &str) -> Result<Subscription> { perform!("module:subscribe", Value::from(self), event, method) }
}

handle! {
    /// A handle of the kind `process`.
    Process
}

impl Process {
    /// The part that it draws and delivers from.
    #[inline] #[track_caller]
    pub fn part(self) -> Result<Part> { perform!("process.part", Value::from(self)) }

    /// Scales all its rates and its thrust. It may exceed 1.
    #[inline] #[track_caller]
    pub fn level(self) -> Result<f64> { perform!("process.level", Value::from(self)) }

    /// Sets `level`.
    #[inline] #[track_caller]
    pub fn set_level(self, value: f64) -> Result<()> { perform!("process.level=", Value::from(self), Value::from(value)) }

    /// Whether it is switched on.
    #[inline] #[track_caller]
    pub fn running(self) -> Result<bool> { perform!("process.running", Value::from(self)) }

    /// Sets `running`.
    #[inline] #[track_caller]
    pub fn set_running(self, value: bool) -> Result<()> { perform!("process.running=", Value::from(self), Value::from(value)) }

    /// Its response to the throttle, as in the recipe.
    #[inline] #[track_caller]
    pub fn throttle(self) -> Result<Value> { perform!("process.throttle", Value::from(self)) }

    /// Sets `throttle`.
    #[inline] #[track_caller]
    pub fn set_throttle(self, value: impl Into<Value>) -> Result<()> { perform!("process.throttle=", Value::from(self), value.into()) }

    /// What the throttle scales its level by now, which with a `lag` takes time to follow.
    #[inline] #[track_caller]
    pub fn response(self) -> Result<f64> { perform!("process.response", Value::from(self)) }

    /// The fraction of its level that the supply allows. It is 0 while the process rests.
    #[inline] #[track_caller]
    pub fn achieved(self) -> Result<f64> { perform!("process.achieved", Value::from(self)) }

    /// Whether it has fallen below `min_achieved`, or lacks the air that it breathes.
    #[inline] #[track_caller]
    pub fn stalled(self) -> Result<bool> { perform!("process.stalled", Value::from(self)) }

    /// The multiple of its rates at which it really runs, with the throttle, its curves and the supply.
    #[inline] #[track_caller]
    pub fn pace(self) -> Result<f64> { perform!("process.pace", Value::from(self)) }

    /// The process that its module turns to when this one flames out. Setting it changes nothing in flight: it lets `stages` follow.
    #[inline] #[track_caller]
    pub fn fallback(self) -> Result<Option<Process>> { perform!("process.fallback", Value::from(self)) }

    /// Sets `fallback`.
    #[inline] #[track_caller]
    pub fn set_fallback(self, value: Option<Process>) -> Result<()> { perform!("process.fallback=", Value::from(self), Value::from(value)) }

    /// The kilonewtons that it gives now.
    #[inline] #[track_caller]
    pub fn thrust(self) -> Result<f64> { perform!("process.thrust", Value::from(self)) }

    /// The rate of each input, by resource. Setting it takes what a recipe does.
    #[inline] #[track_caller]
    pub fn inputs(self) -> Result<Value> { perform!("process.inputs", Value::from(self)) }

    /// Sets `inputs`.
    #[inline] #[track_caller]
    pub fn set_inputs(self, value: impl Into<Value>) -> Result<()> { perform!("process.inputs=", Value::from(self), value.into()) }

    /// The rate of each output, by resource. Setting it takes what a recipe does.
    #[inline] #[track_caller]
    pub fn outputs(self) -> Result<Value> { perform!("process.outputs", Value::from(self)) }

    /// Sets `outputs`.
    #[inline] #[track_caller]
    pub fn set_outputs(self, value: impl Into<Value>) -> Result<()> { perform!("process.outputs=", Value::from(self), value.into()) }

    /// Sets the rate of one input. Lua also writes `process.inputs.Ore = rate`.
    #[inline] #[track_caller]
    pub fn set_input(self, resource: &str, rate: f64) -> Result<()> { perform!("process:set_input", Value::from(self), resource, Value::from(rate)) }

    /// Sets the rate of one output. Lua also writes `process.outputs.Ore = rate`.
    #[inline] #[track_caller]
    pub fn set_output(self, resource: &str, rate: f64) -> Result<()> { perform!("process:set_output", Value::from(self), resource, Value::from(rate)) }

    /// Ends it for good.
    #[inline] #[track_caller]
    pub fn remove(self) -> Result<()> { perform!("process:remove", Value::from(self)) }
}

handle! {
    /// A handle of the kind `link`.
    Link
}

impl Link {
    /// False once it has been removed, or its parts have separated.
    #[inline] #[track_caller]
    pub fn exists(self) -> Result<bool> { perform!("link.exists", Value::from(self)) }

    /// Ends it for good.
    #[inline] #[track_caller]
    pub fn remove(self) -> Result<()> { perform!("link:remove", Value::from(self)) }
}

handle! {
    /// A handle of the kind `node`.
    Node
}

impl Node {
    /// Its type, such as `MODULE`.
    #[inline] #[track_caller]
    pub fn kind(self) -> Result<String> { perform!("node.kind", Value::from(self)) }

    /// The keys of its values, in order, with repeats.
    #[inline] #[track_caller]
    pub fn keys(self) -> Result<Vec<String>> { perform!("node.keys", Value::from(self)) }

    /// The first value of a key, or nil.
    #[inline] #[track_caller]
    pub fn value(self, key: &str) -> Result<Option<String>> { perform!("node:value", Value::from(self), key) }

    /// The first value of a key as a number, or nil. Any other text is an error.
    #[inline] #[track_caller]
    pub fn number(self, key: &str) -> Result<Option<f64>> { perform!("node:number", Value::from(self), key) }

    /// The first value of a key as numbers divided by commas or spaces, or nil.
    #[inline] #[track_caller]
    pub fn numbers(self, key: &str) -> Result<Option<Vec<f64>>> { perform!("node:numbers", Value::from(self), key) }

    /// The first value of a key as a boolean, or nil. Any other text is an error.
    #[inline] #[track_caller]
    pub fn boolean(self, key: &str) -> Result<Option<bool>> { perform!("node:boolean", Value::from(self), key) }

    /// Every value of a key, or with no key all its values, in order.
    #[inline] #[track_caller]
    pub fn values(self) -> Result<Vec<String>> { perform!("node:values", Value::from(self)) }

    /// Every value of a key, or with no key all its values, in order.
    #[inline] #[track_caller]
    pub fn values_with(self, key: &str) -> Result<Vec<String>> { perform!("node:values", Value::from(self), key) }

    /// The curve that its `key` lines make.
    #[inline] #[track_caller]
    pub fn curve(self) -> Result<Value> { perform!("node:curve", Value::from(self)) }

    /// The first child of a type, or nil.
    #[inline] #[track_caller]
    pub fn node(self, kind: &str) -> Result<Option<Node>> { perform!("node:node", Value::from(self), kind) }

    /// Every child of a type, or with no type all children, in order.
    #[inline] #[track_caller]
    pub fn nodes(self) -> Result<Vec<Node>> { perform!("node:nodes", Value::from(self)) }

    /// Every child of a type, or with no type all children, in order.
    #[inline] #[track_caller]
    pub fn nodes_with(self, kind: &str) -> Result<Vec<Node>> { perform!("node:nodes", Value::from(self), kind) }

    /// Makes this the only value of a key: a string, a number, a boolean or a list of numbers. Nil removes the key. This and what follows are for `on_save` and `on_migrate`.
    #[inline] #[track_caller]
    pub fn set(self, key: &str, value: impl Into<Value>) -> Result<()> { perform!("node:set", Value::from(self), key, value.into()) }

    /// Adds a value after any that the key has.
    #[inline] #[track_caller]
    pub fn add(self, key: &str, value: impl Into<Value>) -> Result<()> { perform!("node:add", Value::from(self), key, value.into()) }

    /// Adds a child of a type, and returns it. It begins as a copy of `original`, if that is given.
    #[inline] #[track_caller]
    pub fn add_node(self, kind: &str) -> Result<Node> { perform!("node:add_node", Value::from(self), kind) }

    /// Adds a child of a type, and returns it. It begins as a copy of `original`, if that is given.
    #[inline] #[track_caller]
    pub fn add_node_with(self, kind: &str, original: Node) -> Result<Node> { perform!("node:add_node", Value::from(self), kind, Value::from(original)) }

    /// Removes every child of a type.
    #[inline] #[track_caller]
    pub fn remove_nodes(self, kind: &str) -> Result<()> { perform!("node:remove_nodes", Value::from(self), kind) }
}

handle! {
    /// A handle of the kind `timer`.
    Timer
}

impl Timer {
    /// False once it has rung for the last time, or is cancelled.
    #[inline] #[track_caller]
    pub fn exists(self) -> Result<bool> { perform!("timer.exists", Value::from(self)) }

    /// Seconds until it rings, or nil if it will not.
    #[inline] #[track_caller]
    pub fn remaining(self) -> Result<Option<f64>> { perform!("timer.remaining", Value::from(self)) }

    /// Ends it for good.
    #[inline] #[track_caller]
    pub fn cancel(self) -> Result<()> { perform!("timer:cancel", Value::from(self)) }
}

handle! {
    /// A handle of the kind `subscription`.
    Subscription
}

impl Subscription {
    /// False once it is cancelled.
    #[inline] #[track_caller]
    pub fn exists(self) -> Result<bool> { perform!("subscription.exists", Value::from(self)) }

    /// Ends it for good.
    #[inline] #[track_caller]
    pub fn cancel(self) -> Result<()> { perform!("subscription:cancel", Value::from(self)) }
}
