//! Vessels: where each is, and how they come apart and together.

use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::{Diagnostic, Node};
use crossfeed_flow::{PartId, VesselId};
use rustc_hash::FxHashMap;

use super::{World, staging};
use crate::Scene;
use crate::blueprint::{Berth, Cockpit, Joint};

#[derive(Clone)]
pub(crate) struct Vessel {
    pub name: Rc<str>,
    /// Only in flight do requests move anything and processes run. A prefab's holder is in no scene.
    pub in_flight: bool,
    pub in_editor: bool,
    /// Whether it has been destroyed, or has docked to another. No handle reaches its parts.
    pub gone: bool,
    /// When it lost its instances, if it is unloaded.
    pub unloaded_at: Option<f64>,
    pub throttle: f64,
    pub cockpit: Cockpit,
    /// The stages below this number have yet to fire.
    pub last_fired: i32,
    /// `None` when a stage, a decoupler or the part tree has changed since it was worked out.
    pub staging: Option<staging::Staging>,
    /// The flow's plan when its processes were last reported on.
    pub reported_plan: u64,
    pub parts_by_id: FxHashMap<Rc<str>, PartId>,
    /// The craft or the VESSEL node that it was read from.
    pub saved: Option<Arc<Node>>,
}

impl Vessel {
    pub fn scene(&self) -> Option<Scene> {
        self.in_flight.then_some(Scene::Flight).or(self.in_editor.then_some(Scene::Editor))
    }

    pub fn place_name(&self) -> &'static str {
        if self.unloaded_at.is_some() {
            "unloaded"
        } else {
            self.scene().map_or("prefab", Scene::name)
        }
    }

    /// Whether it is in flight, with its modules.
    pub fn is_flown(&self) -> bool {
        self.in_flight && self.unloaded_at.is_none()
    }
}

impl World {
    pub(crate) fn vessel_mut(&mut self, id: VesselId) -> &mut Vessel {
        &mut self.vessels[id.index()]
    }

    /// The vessel that a part is on.
    #[inline]
    pub(crate) fn home(&self, part: PartId) -> &Vessel {
        self.vessel(self.flow.vessel_of(part))
    }

    /// The vessel in the editor, and those in flight.
    pub(crate) fn present(&self) -> impl Iterator<Item = VesselId> {
        self.editing.iter().chain(&self.flying).copied()
    }

    pub(crate) fn add_vessel(&mut self, name: Rc<str>, scene: Option<Scene>) -> VesselId {
        self.adopt_new_resources();
        let id = self.flow.add_vessel();
        self.push_vessel(id, name, scene);
        id
    }

    /// Reading a craft, or a reload, can add resources to the catalog.
    pub(crate) fn adopt_new_resources(&mut self) {
        for resource in self.catalog.resources().skip(self.resource_count) {
            self.resource_count = self.flow.add_resource(resource).index() + 1;
        }
    }

    fn push_vessel(&mut self, id: VesselId, name: Rc<str>, scene: Option<Scene>) -> &mut Vessel {
        let in_flight = scene == Some(Scene::Flight);
        self.flying.extend(in_flight.then_some(id));
        self.vessels.push(Vessel {
            name,
            in_flight,
            in_editor: scene == Some(Scene::Editor),
            gone: false,
            unloaded_at: None,
            throttle: 0.0,
            cockpit: Cockpit::default(),
            last_fired: i32::MAX,
            staging: None,
            reported_plan: 0,
            parts_by_id: FxHashMap::default(),
            saved: None,
        });
        self.vessel_mut(id)
    }

    /// Cuts parts of one vessel from their parents, and returns the vessels that they become.
    pub(crate) fn separate(&mut self, vessel: VesselId, roots: &[PartId]) -> Vec<VesselId> {
        let mut parents: Vec<PartId> =
            roots.iter().filter_map(|&root| self.flow.parent(root)).collect();
        let made = self.flow.separate(vessel, roots);
        parents.sort_unstable();
        parents.dedup();
        for parent in parents {
            self.parts[parent.index()].children.retain(|&child| self.flow.parent(child).is_some());
        }
        roots.iter().for_each(|&root| self.parts[root.index()].joint = Joint::default());
        let mut parts_by_id = std::mem::take(&mut self.vessel_mut(vessel).parts_by_id);
        let old = self.vessel(vessel).clone();
        let name: Rc<str> = format!("{} Debris", old.name.trim_end_matches(" Debris")).into();
        for &debris in &made {
            let parts = self.flow.parts_of(debris).iter();
            let moved =
                parts.filter_map(|&part| parts_by_id.remove_entry(&self.part(part).id)).collect();
            let new = self.push_vessel(debris, name.clone(), old.scene());
            (new.throttle, new.last_fired, new.cockpit) =
                (old.throttle, old.last_fired, old.cockpit);
            new.parts_by_id = moved;
        }
        for &part in made.iter().chain([&vessel]).flat_map(|&each| self.flow.parts_of(each)) {
            let is_apart =
                |target: &mut PartId| self.flow.vessel_of(*target) != self.flow.vessel_of(part);
            self.parts[part.index()].target.take_if(is_apart);
        }
        let vessel = self.vessel_mut(vessel);
        (vessel.parts_by_id, vessel.staging) = (parts_by_id, None);
        made
    }

    /// Takes a vessel out of the world, with any parts that it has left.
    pub(crate) fn discard(&mut self, id: VesselId) {
        self.flow.clear_work(id).into_iter().for_each(|process| self.remove_process(process));
        self.modules_on(id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|module| self.end_work_of(module));
        self.flow.parts_of(id).to_vec().into_iter().for_each(|part| self.hollow_out(part));
        let vessel = self.vessel_mut(id);
        (vessel.gone, vessel.in_flight, vessel.in_editor) = (true, false, false);
        (vessel.parts_by_id, vessel.saved) = Default::default();
        self.flying.retain(|&other| other != id);
        self.active.take_if(|active| *active == id);
        self.editing.take_if(|editing| *editing == id);
    }

    /// Frees all that a part which is gone holds, but for the names that its faults are listed under.
    fn hollow_out(&mut self, id: PartId) {
        for module in self.part(id).modules.clone() {
            self.close_saved_node(module);
            let module = self.module_mut(module);
            (module.saved, module.ui, module.groups, module.info) = Default::default();
        }
        let part = self.part_mut(id);
        (part.saved, part.orphans, part.joint) = Default::default();
    }

    /// Takes parts of one vessel out of the world, with all that hangs on them.
    pub(crate) fn discard_parts(&mut self, vessel: VesselId, roots: &[PartId]) {
        let mut leaving = self.separate(vessel, roots);
        if roots.contains(&self.root(vessel)) {
            leaving.push(self.add_vessel("".into(), None));
            self.flow.merge(leaving[leaving.len() - 1], vessel);
            self.vessel_mut(vessel).parts_by_id.clear();
        }
        leaving.into_iter().for_each(|each| self.discard(each));
    }

    /// A part has one docked joint at most.
    pub(crate) fn can_dock(&self, part: PartId, other: PartId) -> bool {
        [part, other].into_iter().all(|each| self.docked_joint(each).is_none())
    }

    /// Joins the vessel of `guest` to that of `port`, which lives on.
    pub(crate) fn dock(&mut self, port: PartId, guest: PartId) {
        let [vessel, joining] = [port, guest].map(|part| self.flow.vessel_of(part));
        let roots = [joining, vessel].map(|each| self.root(each));
        let [own_node, parent_node] = [guest, port]
            .map(|part| self.free_nodes(part).min_by_key(|&node| node != "top").map(Rc::from));
        self.reroot(guest);
        for part in self.flow.parts_of(joining).to_vec() {
            let id = self.free_id(vessel, &self.part(part).id);
            self.vessel_mut(vessel).parts_by_id.insert(id.clone(), part);
            self.parts[part.index()].id = id;
        }
        let berth = |(vessel, root): (VesselId, PartId)| Berth {
            name: self.vessel(vessel).name.clone(),
            root: Some(self.part(root).id.clone()),
        };
        let docking = Some([(joining, roots[0]), (vessel, roots[1])].map(berth).into());
        self.flow.merge(vessel, joining);
        self.attach(guest, port, Joint { own_node, parent_node, docking });
        let last_fired = self.vessel(joining).last_fired;
        self.discard(joining);
        let merged = self.vessel_mut(vessel);
        (merged.last_fired, merged.reported_plan) = (merged.last_fired.max(last_fired), 0);
        self.drive_all(vessel);
    }

    /// The part that hangs on this one, or this one itself, if docking made the joint above it.
    pub(crate) fn docked_joint(&self, part: PartId) -> Option<PartId> {
        let mut below = [part].into_iter().chain(self.part(part).children.iter().copied());
        below.find(|&child| self.part(child).joint.docking.is_some())
    }

    /// Cuts a joint that docking made. What leaves has the name and the root that it had.
    pub(crate) fn undock(&mut self, guest: PartId) -> VesselId {
        let berth = self.part(guest).joint.docking.as_ref().map(|sides| sides[0].clone());
        self.separate(self.flow.vessel_of(guest), &[guest]);
        let departed = self.flow.vessel_of(guest);
        if let Some(Berth { name, root }) = berth {
            let root = root.and_then(|id| self.vessel(departed).parts_by_id.get(&id).copied());
            self.reroot(root.unwrap_or(guest));
            self.vessel_mut(departed).name = name;
        }
        departed
    }

    pub(crate) fn vessel_named(&self, name: &str) -> Result<VesselId, Diagnostic> {
        let found = self.present().find(|&vessel| &*self.vessel(vessel).name == name);
        let names = self.present().map(|vessel| &*self.vessel(vessel).name);
        found.ok_or_else(|| crossfeed_config::unknown("vessel", name, names))
    }
}
