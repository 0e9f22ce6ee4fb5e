//! The layout of `ModuleManager.ConfigCache`.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Config, Patched};
use crate::write::write_node;

/// Nodes are laid out on all cores, but only so many at a time, to keep the text's memory small.
const CHUNK: usize = 64;
const CHUNKS_AT_ONCE: usize = 16;

impl Patched {
    pub fn write_cache(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "patchedNodeCount = {}", self.applications)?;
        let mut texts = vec![String::new(); CHUNKS_AT_ONCE];
        for batch in self.configs.chunks(CHUNK * CHUNKS_AT_ONCE) {
            texts.iter_mut().for_each(String::clear);
            batch.par_chunks(CHUNK).zip(&mut texts).for_each(|(chunk, text)| lay_out(chunk, text));
            texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
        }
        Ok(())
    }
}

fn lay_out(configs: &[Config], text: &mut String) {
    let mut indent = String::from("\t");
    for config in configs {
        text.extend(["UrlConfig\n{\n\tparentUrl = ", &config.file.url, "\n"]);
        write_node(&config.node, &mut indent, text);
        text.push_str("}\n");
    }
}
