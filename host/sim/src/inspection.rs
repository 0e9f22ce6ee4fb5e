//! Looks over a vessel at its launch, for what is allowed but will not work.

use crossfeed_config::{Diagnostic, Diagnostics, Span};
use crossfeed_flow::{PartId, ProcessId, Side};
use crossfeed_sdk::Hook;

use crate::{Blueprint, Host, World};

impl Host {
    /// Launches a vessel. What is amiss with it goes to the diagnostics, as warnings.
    pub fn inspect(&self, blueprint: &Blueprint) -> Result<(), Diagnostic> {
        let vessel = self.launch(blueprint)?;
        let (mut world, mut warnings) = (self.world_mut(), Diagnostics::new());
        for plan in blueprint.parts.iter().filter(|plan| plan.mirrors.is_none()) {
            let Some(&part) = world.vessel(vessel).parts_by_id.get(&plan.id) else { continue };
            let found = world.idle_hooks(part).into_iter().chain(world.unfed_engine(part));
            warnings.extend(found.map(|warning| warning.at(plan.span.clone())));
        }
        drop(world);
        self.diagnose(warnings);
        Ok(())
    }
}

impl World {
    fn idle_hooks(&self, part: PartId) -> Diagnostics {
        let part = self.part(part);
        let schemas = || part.modules.iter().filter_map(|&id| self.module(id).schema.as_ref());
        let mut sources = schemas().filter_map(|schema| schema.span.as_ref());
        let may_activate = |span: &Span| span.source.text().contains(":activate(");
        if part.stage.is_some() || part.activated || sources.any(may_activate) {
            return vec![];
        }
        let warnings = schemas().filter(|schema| schema.has(Hook::OnFixedUpdate)).map(|schema| {
            let (id, module) = (&part.id, &schema.name);
            let message = format!("`{id}` is never staged, so `on_fixed_update` of `{module}` will not run in flight");
            let file = schema.span.as_ref().map_or("the module", |span| span.file());
            let hint = format!("give the part a stage, or in {file} call `part:activate()` or use `fixed_update`, which always runs");
            Diagnostic::warning(message).hint(hint)
        });
        warnings.collect()
    }

    /// One mode that can burn is enough.
    fn unfed_engine(&mut self, part: PartId) -> Option<Diagnostic> {
        let processes = self.part(part).modules.iter().flat_map(|&id| &self.module(id).processes);
        let engines: Vec<_> =
            processes.copied().filter(|&id| self.drives[id].thrust > 0.0).collect();
        let warnings: Option<Diagnostics> =
            engines.into_iter().map(|id| self.unfed(part, id)).collect();
        warnings?.into_iter().next()
    }

    fn unfed(&mut self, part: PartId, engine: ProcessId) -> Option<Diagnostic> {
        let streams = self.flow.recipe(engine).streams.clone();
        streams.into_iter().filter(|it| it.side == Side::Pull && it.rate > 0.0).find_map(|input| {
            let is_dry = self.flow.reachable(part, input.resource, input.side, input.mode) == 0.0;
            let reason = is_dry.then(|| self.explain_shortage(part, input, false))??;
            let (id, fuel) = (&self.part(part).id, self.catalog.resource_name(input.resource));
            let warning =
                Diagnostic::warning(format!("the engine `{id}` has no path to its `{fuel}`"));
            Some(
                warning
                    .hint(reason)
                    .hint(format!("`crossfeed explain flow VESSEL {id} {fuel}` lists every tank")),
            )
        })
    }
}
