//! Stops the one instance whose code failed, and says who it was.

use std::rc::Rc;

use crossfeed_config::Diagnostic;
use serde::Serialize;

use super::Host;
use crate::{Happening, ModuleId, Status};

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    #[serde(skip)]
    pub(super) id: ModuleId,
    #[serde(rename = "mod")]
    pub owner: Rc<str>,
    pub module: Rc<str>,
    /// The part's id, or for a prefab its name.
    pub part: Rc<str>,
    pub hook: String,
    pub time: f64,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Fault {
    /// How a message about it begins.
    pub fn heading(&self) -> String {
        format!("{} of mod `{}` failed in {}", self.module, self.owner, self.hook)
    }
}

impl Host {
    pub fn faults(&self) -> Vec<Fault> {
        self.faults.borrow().clone()
    }

    /// The faults of the modules that are still there.
    pub fn standing_faults(&self) -> Vec<Fault> {
        let stands = |fault: &&Fault| self.world().holds(crate::Handled::handle(fault.id));
        self.faults.borrow().iter().filter(stands).cloned().collect()
    }

    pub(super) fn fault(&self, id: ModuleId, hook: &str, error: Diagnostic) {
        if self.live(id).map_or(self.world().module(id).status != Status::Running, |live| {
            !live.running.replace(false)
        }) {
            return;
        }
        self.schedule.take();
        let mut world = self.world_mut();
        world.stop_module(id);
        let module = world.module(id);
        let Some(schema) = module.schema.clone() else { return };
        let part = world.part(module.part).id.clone();
        let in_scene = world.home(module.part).scene().is_some();
        let Diagnostic { message, span, hints, .. } = error.at(schema.span.clone());
        let caller =
            self.caller().map(|caller| format!("it was called by {}", world.module(caller).name));
        let fault = Fault {
            id,
            owner: schema.owner.clone(),
            module: schema.name.clone(),
            part,
            hook: hook.into(),
            time: world.time,
            file: span.as_ref().map(|span| span.file().into()),
            line: span.as_ref().and_then(|span| span.known_line()),
            message: [vec![message.clone()], hints.clone()].concat().join("; "),
        };
        let Fault { module: name, part, .. } = &fault;

        // A thousand copies of a part fail alike. All are listed, but one message is enough.
        if self.said_errors.borrow_mut().insert(format!("{name} {hook} {span:?} {message}")) {
            let place = if in_scene { "on part" } else { "while loading part" };
            let error =
                Diagnostic::error(format!("{}, {place} `{part}`: {message}", fault.heading()));
            self.diagnose([Diagnostic { hints, ..error }.at(span).hint(caller)]);
        }
        if in_scene {
            world.record(Happening::Faulted { module: name.to_string(), part: part.to_string() });
        }
        self.faults.borrow_mut().push(fault);
    }
}
