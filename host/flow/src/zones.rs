//! Divides a vessel into zones, within which fuel crosses every joint, joined by one-way links.

use crate::network::{Link, Part, PartId};

#[derive(Clone)]
pub(crate) struct Zones {
    /// By zone: the zones that feed it through a link.
    feeders: Vec<Vec<u32>>,
}

impl Zones {
    /// Sets the zone of each member.
    pub fn new<'a>(
        parts: &mut Vec<Part>,
        members: &[PartId],
        links: impl Iterator<Item = &'a Link>,
    ) -> Zones {
        const UNSET: u32 = u32::MAX;
        members.iter().for_each(|&part| parts[part].zone = UNSET);
        let (mut count, mut path) = (0, Vec::new());
        for &member in members {
            let mut top = member;
            while parts[top].zone == UNSET {
                let open = |&up: &PartId| parts[top].crossfeed && parts[up].crossfeed;
                match parts[top].parent.filter(|_| parts[top].joint_open).filter(open) {
                    Some(parent) => path.push(std::mem::replace(&mut top, parent)),
                    None => (parts[top].zone, count) = (count, count + 1),
                }
            }
            let zone = parts[top].zone;
            path.drain(..).for_each(|part| parts[part].zone = zone);
        }
        let mut feeders = vec![Vec::new(); count as usize];
        for link in links {
            feeders[parts[link.to].zone as usize].push(parts[link.from].zone);
        }
        Zones { feeders }
    }

    pub fn count(&self) -> usize {
        self.feeders.len()
    }

    /// The zones that a request from `zone` reaches, itself first.
    pub fn reach(&self, zone: u32) -> Vec<u32> {
        let mut found = vec![zone];
        let mut seen = rustc_hash::FxHashSet::from_iter([zone]);
        let mut next = 0;
        while let Some(&zone) = found.get(next) {
            found.extend(self.feeders[zone as usize].iter().filter(|&&feeder| seen.insert(feeder)));
            next += 1;
        }
        found
    }
}
