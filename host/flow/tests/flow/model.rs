//! A plain solver that works everything out afresh, tank by tank: the reference.

use crossfeed_flow::*;

#[derive(Clone, Debug)]
pub struct Part {
    pub parent: Option<usize>,
    pub joint_open: bool,
    pub crossfeed: bool,
    pub priority: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub parts: Vec<Part>,
    pub tanks: Vec<(usize, Tank)>,
    pub ducts: Vec<(usize, usize)>,
    pub processes: Vec<(usize, Recipe)>,
}

impl Model {
    pub fn root(&self, part: usize) -> usize {
        self.parts[part].parent.map_or(part, |parent| self.root(parent))
    }

    fn feeds(&self, from: usize, to: usize) -> bool {
        let joined = |a: usize, b| self.parts[a].parent == Some(b) && self.parts[a].joint_open;
        let crossfeed = self.parts[from].crossfeed && self.parts[to].crossfeed;
        (crossfeed && (joined(from, to) || joined(to, from))) || self.ducts.contains(&(from, to))
    }

    fn reach(&self, asker: usize, mode: FlowMode) -> Vec<usize> {
        let aboard = (0..self.parts.len()).filter(|&part| self.root(part) == self.root(asker));
        let mut found = vec![asker];
        match mode {
            FlowMode::NoFlow => {}
            FlowMode::AllVessel | FlowMode::StagePriority => found = aboard.collect(),
            FlowMode::Crossfeed => {
                while let Some(more) = aboard.clone().find(|part| {
                    !found.contains(part) && found.iter().any(|&to| self.feeds(*part, to))
                }) {
                    found.push(more);
                }
            }
        }
        found
    }

    /// The tanks that a request may use, in the order of their turns.
    fn tiers(
        &self,
        asker: usize,
        resource: ResourceId,
        side: Side,
        mode: FlowMode,
    ) -> Vec<Vec<usize>> {
        let reach = self.reach(asker, mode);
        let own_way = if side == Side::Pull { Direction::Out } else { Direction::In };
        let mut usable: Vec<usize> = (0..self.tanks.len()).collect();
        usable.retain(|&index| {
            let (part, tank) = self.tanks[index];
            let open = !tank.locked && [Direction::Both, own_way].contains(&tank.direction);
            open && tank.resource == resource && reach.contains(&part)
        });
        let rank = |&tank: &usize| match mode {
            FlowMode::AllVessel => 0,
            _ => -self.parts[self.tanks[tank].0].priority,
        };
        usable.sort_by_key(rank);
        usable.chunk_by(|a, b| rank(a) == rank(b)).map(Vec::from).collect()
    }

    /// What each tank could serve.
    fn supplies(&self, side: Side) -> Vec<f64> {
        let supply = |t: &Tank| if side == Side::Pull { t.amount } else { t.capacity - t.amount };
        self.tanks.iter().map(|(_, tank)| supply(tank)).collect()
    }

    fn apply(&mut self, side: Side, before: &[f64], after: &[f64]) {
        let sign = if side == Side::Pull { -1.0 } else { 1.0 };
        for (index, (_, tank)) in self.tanks.iter_mut().enumerate() {
            let amount = tank.amount + sign * (before[index] - after[index]);
            tank.amount = amount.clamp(0.0, tank.capacity);
        }
    }

    pub fn request(
        &mut self,
        asker: usize,
        resource: ResourceId,
        amount: f64,
        mode: FlowMode,
    ) -> f64 {
        let side = if amount > 0.0 { Side::Pull } else { Side::Push };
        let before = self.supplies(side);
        let mut after = before.clone();
        let moved = take(&mut after, &self.tiers(asker, resource, side, mode), amount.abs());
        self.apply(side, &before, &after);
        moved.copysign(amount)
    }

    /// Runs the processes in tiny steps. Within a step they take turns at slivers of their recipes,
    /// from half of the stock and the room that there was when it began. With all of it, the
    /// delay of one step can set rivals swinging, however small the steps.
    pub fn run(&mut self, seconds: f64, steps: usize, slivers: usize) {
        let sliver = seconds / (steps * slivers) as f64;
        let routes = |(part, recipe): &(usize, Recipe)| {
            let route = |s: &Stream| (*s, self.tiers(*part, s.resource, s.side, s.mode));
            recipe.streams.iter().map(route).collect()
        };
        let mut processes: Vec<Vec<(Stream, Vec<Vec<usize>>)>> =
            self.processes.iter().map(routes).collect();
        for _ in 0..steps {
            let half = |side| self.supplies(side).iter().map(|it| it / 2.0).collect::<Vec<_>>();
            let before = Side::BOTH.map(half);
            let mut left = before.clone();
            // Half of the supply is left at a step's start, so half of the reserve stands for it.
            let kept = |s: &Stream, t: usize| s.reserve * self.tanks[t].1.capacity / 2.0;
            processes.rotate_left(1);
            for streams in (0..slivers).flat_map(|_| &processes) {
                let affordable = streams.iter().filter(|(s, _)| !s.dump).map(|(s, tiers)| {
                    let spare =
                        tiers.iter().flatten().map(|&t| left[s.side as usize][t] - kept(s, t));
                    spare.sum::<f64>().max(0.0) / s.rate
                });
                let time = affordable.fold(sliver, f64::min);
                for (stream, tiers) in streams {
                    take(&mut left[stream.side as usize], tiers, stream.rate * time);
                }
            }
            for side in Side::BOTH {
                self.apply(side, &before[side as usize], &left[side as usize]);
            }
        }
    }
}

/// Takes equal units from each tank of a tier that has any, tier after tier.
fn take(supplies: &mut [f64], tiers: &[Vec<usize>], units: f64) -> f64 {
    let mut left = units;
    for tier in tiers {
        while left > units * 1e-14 + 1e-30 {
            let able = tier.iter().filter(|&&tank| supplies[tank] > 0.0).count();
            if able == 0 {
                break;
            }
            let share = left / able as f64;
            for &tank in tier {
                let taken = share.min(supplies[tank]);
                supplies[tank] -= taken;
                left -= taken;
            }
        }
    }
    units - left
}
