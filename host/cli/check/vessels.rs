//! Launches a vessel, and looks for what would keep its modules from working.

use std::path::Path;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::Session;
use crossfeed_sdk::Hook;

/// The findings go to the host's diagnostics.
pub fn check(session: &Session, path: &Path) {
    if !session.open(path) {
        return;
    }
    let (host, classes) = (&session.host, session.host.classes());
    let report = host.report();
    let parts = report.vessels.first().into_iter().flat_map(|vessel| &vessel.parts);
    for part in parts.filter(|part| part.stage.is_none()) {
        let schemas =
            part.modules.iter().filter_map(|module| Some(classes.get(&module.name)?.schema()));
        host.diagnose(schemas.filter(|schema| schema.has(Hook::OnFixedUpdate)).map(|schema| {
            let (module, file) = (&schema.name, path.display());
            let message = format!("`on_fixed_update` of `{module}` will not run: `{}` in {file} is never staged", part.name);
            let hint = "give the part a stage or call `part:activate()`, or use `fixed_update`, which always runs";
            Diagnostic::warning(message).at(schema.span.clone()).hint(hint.to_owned())
        }));
    }
    host.leave_scene();
}
