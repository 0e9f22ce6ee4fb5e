//! What is learnt by loading all mods once, so that no test has to.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics, Node};
use crossfeed_sdk::Handle;
use crossfeed_sim::{Class, Classes, Inert, Instance, Outcome, Schema, Snapshot, class_named};

use crate::Session;

pub(super) struct Survey {
    /// A stand-in for each class.
    pub classes: Classes,
    pub inert: BTreeMap<String, Inert>,
    /// The messages and the places of the problems that have been reported.
    known: BTreeSet<String>,
}

/// A class whose code has not been loaded.
struct Dormant(Rc<Schema>);

impl Survey {
    pub fn of(session: &Session, problems: &Diagnostics) -> Survey {
        let mut classes = session.host.classes();
        classes.values_mut().for_each(|class| *class = Rc::new(Dormant(class.schema().clone())));
        let inert = session.host.world().catalog().inert.clone();
        Survey { classes, inert, known: problems.iter().flat_map(marks).collect() }
    }

    /// The mods whose modules a part has.
    pub fn owners<'a>(&'a self, part: &'a Node) -> impl Iterator<Item = &'a Rc<str>> {
        let names = part.children_of("MODULE").filter_map(|module| module.value("name"));
        names.filter_map(|name| Some(&class_named(&self.classes, name)?.schema().owner))
    }

    /// A problem of many parts is told of the first that loads, so it may come again in other words
    /// or at another place.
    pub fn is_news(&self, problem: &Diagnostic) -> bool {
        !marks(problem).any(|mark| self.known.contains(&mark))
    }
}

fn marks(problem: &Diagnostic) -> impl Iterator<Item = String> {
    problem.span.iter().map(ToString::to_string).chain([problem.message.clone()])
}

impl Class for Dormant {
    fn schema(&self) -> &Rc<Schema> {
        &self.0
    }

    fn instantiate(&self, _: Handle, _: Handle, _: &Snapshot) -> Outcome<Box<dyn Instance>> {
        Err(Box::new("its code loaded before the tests, but does not now".into()))
    }
}
