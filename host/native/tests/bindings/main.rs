//! Generates the SDK's Rust API and C header from the table of operations, and checks that the
//! files in the repository are what it generates. `UPDATE_DOCS=1` writes them anew.

mod c;
mod rust;

use std::path::{Path, PathBuf};

use crossfeed_sdk::HandleKind;
use crossfeed_sim::ops::{self, Form, Operation, Phase, Type};

fn sdk(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sdk").join(path)
}

fn assert_fresh(path: &str, generated: String) {
    let current = std::fs::read_to_string(sdk(path)).unwrap_or_default().replace("\r\n", "\n");
    if current != generated {
        let fix = "UPDATE_DOCS=1 cargo test -p crossfeed-native --test bindings";
        assert!(std::env::var_os("UPDATE_DOCS").is_some(), "sdk/{path} is stale: run `{fix}`");
        std::fs::write(sdk(path), generated).unwrap();
    }
}

#[test]
fn the_rust_api_is_fresh() {
    assert_fresh("src/api.rs", rust::api());
}

#[test]
fn the_c_header_is_fresh() {
    assert_fresh("include/crossfeed.h", c::header());
}

/// The operations on a kind of handle that a module may use.
fn operations(kind: HandleKind) -> impl Iterator<Item = &'static Operation> {
    ops::all()
        .iter()
        .filter(move |op| op.subject == kind && !matches!(op.phase, Phase::Script | Phase::Editor))
}

fn function_name(op: &Operation) -> String {
    format!("{}{}", if op.form == Form::Set { "set_" } else { "" }, op.name)
}

fn doc(op: &Operation) -> String {
    match op.doc.trim() {
        "" => format!("Sets `{}`.", op.name),
        doc => doc.into(),
    }
}

fn is_request(op: &Operation) -> bool {
    op.title() == "part:request"
}

fn handle_kind(of: Type) -> Option<HandleKind> {
    HandleKind::ALL.into_iter().find(|kind| kind.name() == of.name)
}
