//! Pairs MODULE nodes with the modules of a part.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crossfeed_config::Node;

use crate::Class;
use crate::schema::Origin;
use crate::world::{Module, module_id};

/// By name.
pub type Classes = BTreeMap<Rc<str>, Rc<dyn Class>>;

/// The class of this name, or that had it once.
pub fn class_named<'a>(classes: &'a Classes, name: &str) -> Option<&'a Rc<dyn Class>> {
    let had_it =
        |class: &&Rc<dyn Class>| class.schema().aliases.iter().any(|alias| &**alias == name);
    classes.get(name).or_else(|| classes.values().find(had_it))
}

/// For each module, the place of its node: by name and id, then the nth of its name. Where one
/// module extends the other, or was renamed, that does for the same name once nothing better is left.
pub(super) fn match_nodes(
    classes: &Classes,
    modules: &[&Module],
    nodes: &[Arc<Node>],
    origin: Origin,
) -> Vec<Option<usize>> {
    let (mut matched, mut is_taken) = (vec![None; modules.len()], vec![false; nodes.len()]);
    for (by_id, by_name) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut first_free = 0;
        for (slot, module) in matched.iter_mut().zip(modules) {
            if slot.is_some() || by_id && module_id(&module.config).is_none() {
                continue;
            }
            first_free += is_taken[first_free..].iter().take_while(|&&taken| taken).count();
            let fits = |&place: &usize| {
                let name = nodes[place].value("name").unwrap_or_default();
                let is_kin = || {
                    module.schema.as_ref().is_some_and(|schema| schema.is_a(name))
                        || classes.get(name).is_some_and(|class| class.schema().is_a(&module.name))
                };
                let id_fits = || match module_id(&nodes[place]).zip(module_id(&module.config)) {
                    Some((saved, own)) if saved == own => true,
                    // The game's modules may be renumbered under a save, but a typo should be caught.
                    Some(_) if origin == Origin::Hand => false,
                    _ => !by_id,
                };
                (if by_name { name == &*module.name } else { is_kin() }) && id_fits()
            };
            *slot = (first_free..nodes.len()).filter(|&place| !is_taken[place]).find(fits);
            slot.iter().for_each(|&place| is_taken[place] = true);
        }
    }
    matched
}

/// Whether a node has the id of another module, whose mod may come back for it.
pub(super) fn is_anothers(node: &Node, module: &Module) -> bool {
    module_id(node).zip(module_id(&module.config)).is_some_and(|(saved, own)| saved != own)
}

/// The nodes that `matched` has no place for, or only one with a module of another id.
pub(super) fn unmatched(
    modules: &[&Module],
    nodes: &[Arc<Node>],
    matched: &[Option<usize>],
) -> Vec<Arc<Node>> {
    let mut takers = vec![None; nodes.len()];
    for (place, &module) in matched.iter().zip(modules) {
        place.iter().for_each(|&place| takers[place] = Some(module));
    }
    let is_left = |&(place, node): &(usize, &Arc<Node>)| {
        takers[place].is_none_or(|module| is_anothers(node, module))
    };
    let left = nodes.iter().enumerate().filter(is_left);
    left.map(|(_, node)| node.clone()).collect()
}
