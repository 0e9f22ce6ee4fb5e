//! A page's calls into the table of operations that scripts use.

use crossfeed_config::Diagnostic;
use crossfeed_runtime::{from_json, to_json};
use crossfeed_sdk::Value;
use crossfeed_sim::Host;
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Deserialize)]
pub(crate) struct Call {
    /// As the reference writes it: `vessel:stage`, or `vessel.throttle`, which a second argument sets.
    op: String,
    /// The first is its subject.
    args: Vec<Json>,
}

impl Call {
    pub fn perform(&self, host: &Host) -> Result<Json, Diagnostic> {
        let is_setting = self.op.contains('.') && self.args.len() > 1;
        let name = format!("{}{}", self.op, if is_setting { "=" } else { "" });
        let args: Vec<Value> = self.args.iter().map(from_json).collect();
        Ok(to_json(&host.operate(&name, &args)?))
    }
}
