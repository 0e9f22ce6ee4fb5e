//! The files that a script names. Whoever embeds the host decides what a path means.

use std::rc::Rc;

use crossfeed_config::{Diagnostic, Diagnostics};
use crossfeed_flow::VesselId;
use crossfeed_sdk::Value;

use super::Host;
use crate::{Blueprint, Catalog, Game};

pub trait Files {
    fn vessel(&self, host: &Host, path: &str) -> Result<Blueprint, Diagnostic>;

    fn game(&self, host: &Host, path: &str) -> Result<Game, Diagnostic>;

    /// Writes one vessel, or with none the whole world.
    fn save(&self, host: &Host, path: &str, vessel: Option<VesselId>) -> Result<(), Diagnostic>;

    /// May change a vessel that the script has named or described, before it is built.
    fn prepare(&self, _vessel: &mut Blueprint) {}
}

impl Host {
    pub fn set_files(&self, files: Rc<dyn Files>) {
        self.files.replace(Some(files));
    }

    pub(crate) fn files(&self) -> Result<Rc<dyn Files>, Diagnostic> {
        self.files.borrow().clone().ok_or_else(|| "this host has no files".into())
    }

    /// What a script gives for a vessel: a file's path, or a table in the shape of a vessel file.
    pub(crate) fn blueprint_of(&self, given: &Value) -> Result<Blueprint, Diagnostic> {
        let mut blueprint = match given {
            Value::Text(path) => self.files()?.vessel(self, path),
            Value::Map(_) => {
                let file = Blueprint::node_from_table("vessel", given)?;
                self.read_blueprint(|catalog, problems| {
                    Blueprint::by_hand(&file, "Vessel", catalog, problems)
                })
            }
            _ => Err(format!("a vessel is a file's path or a table, not {given}").into()),
        }?;
        self.files.borrow().iter().for_each(|files| files.prepare(&mut blueprint));
        Ok(blueprint)
    }

    /// The error is the last of the reader's problems. Any others go to the diagnostics.
    pub fn read_blueprint(
        &self,
        read: impl FnOnce(&mut Catalog, &mut Diagnostics) -> Option<Blueprint>,
    ) -> Result<Blueprint, Diagnostic> {
        let mut problems = Diagnostics::new();
        let blueprint = read(&mut self.world_mut().catalog, &mut problems);
        let blueprint =
            blueprint.ok_or_else(|| problems.pop().unwrap_or("this vessel cannot be read".into()));
        self.diagnose(problems);
        blueprint
    }
}
