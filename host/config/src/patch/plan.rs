//! Sorts the top-level nodes into plain ones, patches in the order that they run, and the dropped.

use std::sync::Arc;

use rayon::prelude::*;

use super::needs::Installed;
use super::syntax::{Header, Pass};
use super::{Config, ConfigFile, Install, passes};
use crate::localise::MAX_ADDED_MEGABYTES;
use crate::{Diagnostic, Diagnostics, Node};

pub struct Plan<'a> {
    pub install: &'a Install,
    pub installed: Installed<'a>,
    pub plain: Vec<Config>,
    pub patches: Vec<Patch<'a>>,
    /// Patches and plain nodes, each with the clause that is unmet.
    pub dropped: Vec<(Patch<'a>, Unmet<'a>)>,
    pub diagnostics: Diagnostics,
}

pub struct Patch<'a> {
    pub file: &'a ConfigFile,
    pub header: Header<'a>,
    /// As it is written.
    pub node: &'a Arc<Node>,
    /// With its `:NEEDS` resolved, if it has any inside.
    pub resolved: Option<Arc<Node>>,
}

#[derive(Clone, Copy)]
pub enum Unmet<'a> {
    Needs(&'a str),
    Pass(Pass<'a>),
}

impl std::fmt::Display for Unmet<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Unmet::Needs(condition) => write!(f, "`:NEEDS[{condition}]` is unmet"),
            Unmet::Pass(pass) => write!(f, "`{pass}` names a mod that is not installed"),
        }
    }
}

/// One file's share of a plan.
#[derive(Default)]
struct Share<'a> {
    plain: Vec<Config>,
    patches: Vec<Patch<'a>>,
    dropped: Vec<(Patch<'a>, Unmet<'a>)>,
    diagnostics: Diagnostics,
}

impl<'a> Plan<'a> {
    pub fn new(install: &'a Install) -> Plan<'a> {
        let installed = Installed::new(install);
        let shares: Vec<Share> =
            install.files.par_iter().map(|file| Share::of(file, install, &installed)).collect();
        let mut all = Share::default();
        all.patches.reserve(shares.iter().map(|share| share.patches.len()).sum());
        for share in shares {
            all.plain.extend(share.plain);
            all.patches.extend(share.patches);
            all.dropped.extend(share.dropped);
            all.diagnostics.extend(share.diagnostics);
        }
        let Share { plain, mut patches, dropped, diagnostics } = all;
        passes::sort(&mut patches, |patch| patch.header.pass);
        Plan { install, installed, plain, patches, dropped, diagnostics }
    }
}

impl<'a> Share<'a> {
    fn of(file: &'a Arc<ConfigFile>, install: &Install, installed: &Installed) -> Share<'a> {
        let mut share = Share::default();
        if install.dictionary.swells(&file.root) {
            let message = format!(
                "this file's localisation tags stand for over {MAX_ADDED_MEGABYTES} MB, so none of it is read"
            );
            let start = file.root.children.first().and_then(|node| node.span());
            share.diagnostics.push(Diagnostic::error(message).at(start));
            return share;
        }
        for node in &file.root.children {
            if node.kind().is_empty() {
                let warning = Diagnostic::warning("this node has no type, so it is ignored");
                share.diagnostics.push(warning.at(node.span()));
                continue;
            }
            let Some(header) = Header::parse(node, &mut share.diagnostics) else { continue };
            let mut patch = Patch { file, header, node, resolved: None };
            if let Some(unmet) = first_unmet(&patch.header, installed) {
                share.dropped.push((patch, unmet));
                continue;
            }
            match installed.resolve(node) {
                Ok(resolved) => patch.resolved = resolved.map(Arc::new),
                Err(errors) => {
                    share.diagnostics.extend(errors);
                    continue;
                }
            }
            if patch.header.action.is_some() {
                share.patches.push(patch);
                continue;
            }
            let mut node = patch.localised(install);
            if node.kind() != patch.header.kind {
                Arc::make_mut(&mut node).set_kind(patch.header.kind);
            }
            share.plain.push(Config { file: file.clone(), node });
        }
        share
    }
}

impl Patch<'_> {
    /// The node as it takes effect.
    pub fn localised(&self, install: &Install) -> Arc<Node> {
        let node = self.resolved.as_ref().unwrap_or(self.node);
        install.dictionary.localised(node).map_or_else(|| node.clone(), Arc::new)
    }
}

fn first_unmet<'a>(header: &Header<'a>, installed: &Installed) -> Option<Unmet<'a>> {
    let needs = header.needs.and_then(|needs| installed.first_unmet(needs));
    let pass = || {
        header.pass.filter(|pass| matches!(pass, Pass::Mod(name, _) if !installed.has_mod(name)))
    };
    needs.map(Unmet::Needs).or_else(|| pass().map(Unmet::Pass))
}
