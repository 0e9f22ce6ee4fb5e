//! Flow modes, the two sides of a request, and the directions of tanks.

/// Which tanks a request reaches, and in what order. The game has eight names for these four.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FlowMode {
    /// The part's own tank.
    #[default]
    NoFlow,
    /// The whole vessel, all at once.
    AllVessel,
    /// The whole vessel, highest priority first.
    StagePriority,
    /// The crossfeed set, highest priority first.
    Crossfeed,
}

impl FlowMode {
    pub const NAMES: [(&str, FlowMode); 8] = [
        ("NO_FLOW", FlowMode::NoFlow),
        ("ALL_VESSEL", FlowMode::AllVessel),
        ("ALL_VESSEL_BALANCE", FlowMode::AllVessel),
        ("STAGE_PRIORITY_FLOW", FlowMode::StagePriority),
        ("STAGE_PRIORITY_FLOW_BALANCE", FlowMode::StagePriority),
        ("STACK_PRIORITY_SEARCH", FlowMode::Crossfeed),
        ("STAGE_STACK_FLOW", FlowMode::Crossfeed),
        ("STAGE_STACK_FLOW_BALANCE", FlowMode::Crossfeed),
    ];

    /// The first of its names.
    pub fn name(self) -> &'static str {
        FlowMode::NAMES.iter().find(|(_, mode)| *mode == self).map_or("", |(name, _)| name)
    }
}

/// Whether units leave the tanks or enter them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Pull,
    Push,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Pull, Side::Push];

    #[inline]
    pub(crate) fn opposite(self) -> Side {
        if self == Side::Pull { Side::Push } else { Side::Pull }
    }

    /// The sign of the change in a tank's amount.
    #[inline]
    pub(crate) fn sign(self) -> f64 {
        if self == Side::Pull { -1.0 } else { 1.0 }
    }
}

/// Which requests a tank answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    #[default]
    Both,
    In,
    Out,
    None,
}

impl Direction {
    pub const NAMES: [(&str, Direction); 4] = [
        ("Both", Direction::Both),
        ("In", Direction::In),
        ("Out", Direction::Out),
        ("None", Direction::None),
    ];

    pub fn name(self) -> &'static str {
        Direction::NAMES[self as usize].0
    }

    #[inline]
    pub fn allows(self, side: Side) -> bool {
        matches!(
            (self, side),
            (Direction::Both, _) | (Direction::In, Side::Push) | (Direction::Out, Side::Pull)
        )
    }
}
