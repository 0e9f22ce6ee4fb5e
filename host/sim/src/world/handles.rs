//! The handles by which modules know the things of the world.

use crossfeed_flow::{LinkId, PartId, ProcessId, TankId, VesselId};
use crossfeed_sdk::{Handle, HandleKind};
use slotmap::{Key, KeyData};

use super::{CallbackId, ModuleId, NodeId, Vessel, World};

/// An id that modules know by a handle.
pub trait Handled: Copy {
    const KIND: HandleKind;

    fn handle(self) -> Handle;

    fn from_id(id: u64) -> Self;
}

#[derive(Clone, Copy)]
pub(crate) struct TheWorld;

#[derive(Clone, Copy)]
pub(crate) struct Timer(pub CallbackId);

#[derive(Clone, Copy)]
pub(crate) struct Subscription(pub CallbackId);

/// A process that may have been removed.
#[derive(Clone, Copy)]
pub(crate) struct AnyProcess(pub ProcessId);

macro_rules! handled {
    ($($type:ty: $kind:ident, $to:expr, $from:expr;)*) => {$(
        impl Handled for $type {
            const KIND: HandleKind = HandleKind::$kind;

            #[inline]
            fn handle(self) -> Handle {
                let to: fn($type) -> u64 = $to;
                Handle { kind: Self::KIND, id: to(self) }
            }

            #[inline]
            fn from_id(id: u64) -> $type {
                let from: fn(u64) -> $type = $from;
                from(id)
            }
        }
    )*};
}

handled! {
    TheWorld: World, |_| 0, |_| TheWorld;
    VesselId: Vessel, |id| id.0.into(), |id| VesselId(id as u32);
    PartId: Part, |id| id.0.into(), |id| PartId(id as u32);
    TankId: Tank, |id| id.0.into(), |id| TankId(id as u32);
    ModuleId: Module, |id| id.0.into(), |id| ModuleId(id as u32);
    NodeId: Node, |id| id.data().as_ffi(), |id| KeyData::from_ffi(id).into();
    Timer: Timer, |id| id.0.data().as_ffi(), |id| Timer(KeyData::from_ffi(id).into());
    Subscription: Subscription, |id| id.0.data().as_ffi(), |id| Subscription(KeyData::from_ffi(id).into());
    ProcessId: Process, |id| id.data().as_ffi(), |id| KeyData::from_ffi(id).into();
    AnyProcess: Process, |id| id.0.handle().id, |id| AnyProcess(ProcessId::from_id(id));
    LinkId: Link, |id| id.data().as_ffi(), |id| KeyData::from_ffi(id).into();
}

impl World {
    /// Whether the handle still names something.
    #[inline(always)]
    pub fn holds(&self, handle: Handle) -> bool {
        let key = KeyData::from_ffi(handle.id);
        match handle.kind {
            HandleKind::World => true,
            HandleKind::Node => self.nodes.holds(key.into()),
            HandleKind::Process => self.drives.contains_key(key.into()),
            HandleKind::Link => self.flow.has_link(key.into()),
            HandleKind::Timer | HandleKind::Subscription => {
                self.callbacks.get(key.into()).is_some()
            }
            _ => self.vessel_behind(handle).is_some_and(|vessel| !vessel.gone),
        }
    }

    /// The vessel that a handle names, or that holds the part, tank or module that it names.
    #[inline(always)]
    pub(crate) fn vessel_behind(&self, handle: Handle) -> Option<&Vessel> {
        match handle.kind {
            HandleKind::Vessel => self.vessels.get(usize::try_from(handle.id).ok()?),
            _ => self.part_behind(handle).map(|part| self.home(part)),
        }
    }

    #[inline(always)]
    pub(crate) fn part_behind(&self, Handle { kind, id }: Handle) -> Option<PartId> {
        let id = u32::try_from(id).ok()?;
        match kind {
            HandleKind::Part => ((id as usize) < self.parts.len()).then_some(PartId(id)),
            HandleKind::Tank => {
                self.flow.has_tank(TankId(id)).then(|| self.flow.part_of_tank(TankId(id)))
            }
            HandleKind::Module => self.modules.get(id as usize).map(|module| module.part),
            _ => None,
        }
    }
}
