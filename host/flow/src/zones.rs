//! Divides a vessel into zones, within which fuel crosses every joint, joined by one-way links.

use crate::lists::Chains;
use crate::network::{Link, Part, PartId};

#[derive(Clone)]
pub(crate) struct Zones {
    /// By zone: the zones that feed it through a link.
    feeders: Chains,
    /// The result of the last search, and by zone whether it is in there.
    found: Vec<u32>,
    seen: Vec<bool>,
}

impl Zones {
    /// Sets the zone of each member.
    pub fn new<'a>(
        parts: &mut [Part],
        members: &[PartId],
        links: impl Iterator<Item = &'a Link>,
    ) -> Zones {
        const UNSET: u32 = u32::MAX;
        members.iter().for_each(|&part| parts[part].zone = UNSET);
        let (mut count, mut path) = (0, Vec::new());
        for &member in members {
            let mut top = member;
            while parts[top].zone == UNSET {
                match parts[top].open_parent(parts) {
                    Some(parent) => path.push(std::mem::replace(&mut top, parent)),
                    None => (parts[top].zone, count) = (count, count + 1),
                }
            }
            let zone = parts[top].zone;
            path.drain(..).for_each(|part| parts[part].zone = zone);
        }
        let (found, seen) = (Vec::with_capacity(count as usize), vec![false; count as usize]);
        let mut zones = Zones { feeders: Chains::default(), found, seen };
        zones.relink(parts, links);
        zones
    }

    pub fn relink<'a>(&mut self, parts: &[Part], links: impl Iterator<Item = &'a Link>) {
        let zone = |part: PartId| parts[part].zone as usize;
        self.feeders.refill(self.count(), links.map(|link| (zone(link.to), zone(link.from))));
    }

    pub fn count(&self) -> usize {
        self.seen.len()
    }

    /// The zones that a request from `zone` reaches, itself first.
    pub fn reach(&mut self, zone: u32) -> &[u32] {
        let Zones { feeders, found, seen } = self;
        found.drain(..).for_each(|zone| seen[zone as usize] = false);
        found.push(zone);
        seen[zone as usize] = true;
        let mut next = 0;
        while let Some(&zone) = found.get(next) {
            for feeder in feeders.of(zone as usize) {
                if !std::mem::replace(&mut seen[feeder], true) {
                    found.push(feeder as u32);
                }
            }
            next += 1;
        }
        found
    }
}
