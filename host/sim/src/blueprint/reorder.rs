//! Lists the same vessel's parts in another order.

use super::Blueprint;

impl Blueprint {
    /// `arrange` is given the places of the parts, to put in the order in which their modules are called.
    pub fn reorder(&mut self, arrange: impl FnOnce(&mut [usize])) {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        arrange(&mut order);
        let mut moved_to = vec![0; order.len()];
        order.iter().enumerate().for_each(|(new, &old)| moved_to[old] = new);
        // A part mirrors an earlier one, so each set of counterparts needs a new leader.
        let mut sets: Vec<usize> = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            sets.push(part.mirrors.map_or(place, |earlier| sets[earlier]));
        }
        let mut leaders = vec![None; order.len()];
        let parts = order.iter().enumerate().map(|(new, &old)| {
            let mut part = self.parts[old].clone();
            part.parent = part.parent.map(|parent| moved_to[parent]);
            part.target = part.target.map(|target| moved_to[target]);
            part.mirrors = Some(*leaders[sets[old]].get_or_insert(new)).filter(|&it| it != new);
            part
        });
        self.parts = parts.collect();
    }
}
