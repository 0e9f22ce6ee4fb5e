//! Parts, the joints and links between them, and the vessels that they make up.

use slotmap::SlotMap;

use crate::plan::Plan;
use crate::process::Process;
use crate::stock::Stock;
use crate::tank::Placed;
use crate::zones::Zones;
use crate::{FlowMode, ProcessId, TankId, dense_id};

dense_id!(ResourceId, Resource);
dense_id!(PartId, Part);
dense_id!(VesselId, Vessel);
slotmap::new_key_type! { pub struct LinkId; }

#[derive(Clone, Copy, Debug)]
pub struct Resource {
    /// Tonnes per unit.
    pub density: f64,
    pub mode: FlowMode,
}

/// The turn in which a part that stays is dropped.
pub(crate) const NEVER: u32 = u32::MAX;

#[derive(Clone)]
pub struct Part {
    pub(crate) vessel: VesselId,
    /// Valid while the vessel has its zones.
    pub(crate) zone: u32,
    pub(crate) parent: Option<PartId>,
    /// False if a node of the joint to the parent blocks fuel.
    pub(crate) joint_open: bool,
    pub(crate) crossfeed: bool,
    pub(crate) priority: i32,
    /// The vessel's `turn` in which it is dropped.
    pub(crate) leaves_in: u32,
    pub(crate) dry_mass: f64,
    pub(crate) tanks: Vec<(ResourceId, TankId)>,
}

#[derive(Clone)]
pub(crate) struct Link {
    pub from: PartId,
    pub to: PartId,
}

#[derive(Clone, Default)]
pub struct Vessel {
    pub(crate) parts: Vec<PartId>,
    pub(crate) links: Vec<LinkId>,
    pub(crate) processes: Vec<ProcessId>,
    /// By resource.
    pub(crate) stocks: Vec<Option<Box<Stock>>>,
    pub(crate) zones: Option<Zones>,
    pub(crate) plan: Option<Box<Plan>>,
    /// The stagings that a rehearsal has been through. In flight it is 0.
    pub(crate) turn: u32,
    /// Whether any amount has changed since the plan was last checked.
    pub(crate) touched: bool,
    pub(crate) plans_made: u64,
    pub(crate) dry_mass: Option<f64>,
    pub(crate) delta_v: f64,
}

impl Part {
    /// Its parent, if fuel crosses the joint between them.
    #[inline]
    pub(crate) fn open_parent(&self, parts: &[Part]) -> Option<PartId> {
        self.parent.filter(|&parent| self.joint_open && self.crossfeed && parts[parent].crossfeed)
    }
}

impl Vessel {
    /// Has the rates worked out anew, for the same processes and zones.
    pub(crate) fn replan(&mut self) {
        self.plan.iter_mut().for_each(|plan| (plan.holds, plan.steady) = (false, false));
    }

    #[inline]
    pub(crate) fn stock_mut(&mut self, resource: ResourceId) -> &mut Stock {
        if self.stocks.len() <= resource.index() {
            self.stocks.resize(resource.index() + 1, None);
        }
        self.stocks[resource.index()].get_or_insert_default()
    }

    #[inline]
    pub(crate) fn stock(&self, resource: ResourceId) -> Option<&Stock> {
        self.stocks.get(resource.index())?.as_deref()
    }
}

/// Everything that fuel flows through. Ids stay valid when vessels come apart.
#[derive(Clone, Default)]
pub struct Network {
    pub(crate) resources: Vec<Resource>,
    pub(crate) parts: Vec<Part>,
    pub(crate) tanks: Vec<Placed>,
    pub(crate) vessels: Vec<Vessel>,
    pub(crate) processes: SlotMap<ProcessId, Process>,
    pub(crate) links: SlotMap<LinkId, Link>,
}

impl Network {
    pub fn add_resource(&mut self, resource: Resource) -> ResourceId {
        self.resources.push(resource);
        ResourceId(self.resources.len() as u32 - 1)
    }

    pub fn resource(&self, id: ResourceId) -> Resource {
        self.resources[id]
    }

    pub fn add_vessel(&mut self) -> VesselId {
        self.vessels.push(Vessel::default());
        VesselId(self.vessels.len() as u32 - 1)
    }

    /// Adds a massless part with crossfeed, joined to nothing.
    pub fn add_part(&mut self, vessel: VesselId) -> PartId {
        self.rezone(vessel);
        let id = PartId(self.parts.len() as u32);
        self.parts.push(Part {
            vessel,
            zone: 0,
            parent: None,
            joint_open: true,
            crossfeed: true,
            priority: 0,
            leaves_in: NEVER,
            dry_mass: 0.0,
            tanks: vec![],
        });
        self.vessels[vessel].parts.push(id);
        id
    }

    /// Joins two parts of one vessel. Joints must not form a cycle.
    pub fn attach(&mut self, part: PartId, parent: PartId, joint_open: bool) {
        self.rezone(self.vessel_of(part));
        self.parts[part].parent = Some(parent);
        self.parts[part].joint_open = joint_open;
    }

    pub fn parts_of(&self, vessel: VesselId) -> &[PartId] {
        &self.vessels[vessel].parts
    }

    #[inline]
    pub fn vessel_of(&self, part: PartId) -> VesselId {
        self.parts[part].vessel
    }

    pub fn parent(&self, part: PartId) -> Option<PartId> {
        self.parts[part].parent
    }

    pub fn crossfeed(&self, part: PartId) -> bool {
        self.parts[part].crossfeed
    }

    pub fn set_crossfeed(&mut self, part: PartId, crossfeed: bool) {
        if std::mem::replace(&mut self.parts[part].crossfeed, crossfeed) != crossfeed {
            self.rezone(self.vessel_of(part));
        }
    }

    /// Whether fuel crosses the joint between a part and its parent.
    pub fn is_open(&self, part: PartId) -> bool {
        self.parts[part].open_parent(&self.parts).is_some()
    }

    pub fn priority(&self, part: PartId) -> i32 {
        self.parts[part].priority
    }

    pub fn set_priority(&mut self, part: PartId, priority: i32) {
        if std::mem::replace(&mut self.parts[part].priority, priority) != priority {
            self.unpool_tanks_of(part);
        }
    }

    /// Marks a part as about to be dropped. See [`Network::thrust_needs_leaving_parts`].
    pub fn set_leaving(&mut self, part: PartId, leaving: bool) {
        let turn = if leaving { 0 } else { NEVER };
        if std::mem::replace(&mut self.parts[part].leaves_in, turn) != turn {
            self.unpool_tanks_of(part);
        }
    }

    pub fn is_leaving(&self, part: PartId) -> bool {
        self.parts[part].leaves_in == 0
    }

    pub fn part_dry_mass(&self, part: PartId) -> f64 {
        self.parts[part].dry_mass
    }

    pub fn set_dry_mass(&mut self, part: PartId, mass: f64) {
        let part = &mut self.parts[part];
        let change = mass - std::mem::replace(&mut part.dry_mass, mass);
        self.vessels[part.vessel].dry_mass.iter_mut().for_each(|total| *total += change);
    }

    pub fn dry_mass(&mut self, vessel: VesselId) -> f64 {
        let Vessel { dry_mass, parts, .. } = &mut self.vessels[vessel];
        *dry_mass.get_or_insert_with(|| parts.iter().map(|&part| self.parts[part].dry_mass).sum())
    }

    /// Lets `to` reach whatever `from` reaches. `None` if they are on different vessels.
    pub fn link(&mut self, from: PartId, to: PartId) -> Option<LinkId> {
        let vessel = Some(self.vessel_of(from)).filter(|&vessel| vessel == self.vessel_of(to))?;
        self.rezone(vessel);
        let id = self.links.insert(Link { from, to });
        self.vessels[vessel].links.push(id);
        Some(id)
    }

    /// Each link, with the parts that it runs from and to.
    pub fn links_of(&self, vessel: VesselId) -> impl Iterator<Item = (LinkId, PartId, PartId)> {
        self.vessels[vessel].links.iter().map(|&id| (id, self.links[id].from, self.links[id].to))
    }

    pub fn has_link(&self, id: LinkId) -> bool {
        self.links.contains_key(id)
    }

    pub fn unlink(&mut self, id: LinkId) {
        if let Some(link) = self.links.remove(id) {
            let vessel = self.vessel_of(link.from);
            self.rezone(vessel);
            self.vessels[vessel].links.retain(|&other| other != id);
        }
    }

    pub(crate) fn ensure_zones(&mut self, vessel: VesselId) {
        let Vessel { zones, parts, links, .. } = &mut self.vessels[vessel];
        let links = links.iter().map(|&id| &self.links[id]);
        zones.get_or_insert_with(|| Zones::new(&mut self.parts, parts, links));
    }

    pub(crate) fn pooled(&mut self, vessel: VesselId, resource: ResourceId) -> &mut Stock {
        if !self.vessels[vessel].stock_mut(resource).pooled {
            self.ensure_zones(vessel);
            let Vessel { zones, stocks, .. } = &mut self.vessels[vessel];
            if let (Some(stock), Some(zones)) = (&mut stocks[resource.index()], zones) {
                stock.pool(&self.parts, &mut self.tanks, zones);
            }
        }
        self.vessels[vessel].stock_mut(resource)
    }

    pub(crate) fn unpool(&mut self, vessel: VesselId, resource: ResourceId) {
        self.vessels[vessel].replan();
        self.vessels[vessel].stock_mut(resource).unpool(&mut self.tanks);
    }

    fn unpool_tanks_of(&mut self, part: PartId) {
        for index in 0..self.parts[part].tanks.len() {
            self.unpool(self.vessel_of(part), self.parts[part].tanks[index].0);
        }
    }

    /// Forgets all that was worked out from the vessel's shape.
    pub(crate) fn rezone(&mut self, vessel: VesselId) {
        let vessel = &mut self.vessels[vessel];
        vessel.plan = None;
        if vessel.zones.take().is_some() {
            vessel.stocks.iter_mut().flatten().for_each(|stock| stock.unpool(&mut self.tanks));
        }
    }
}
