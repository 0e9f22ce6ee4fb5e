//! Writes the API reference.

use crossfeed_sdk::HandleKind;

use super::{Form, Operation, Phase, all};

const PREFACE: &str = "# API reference

<!-- Generated from the table of operations. `UPDATE_DOCS=1 cargo test` writes it anew. -->

Modules and scripts reach the host through handles: a module starts from `self.part`, `self.vessel`
and the global `world`, and a script from `ship` and `world`. `?` marks what may be nil.
";

/// The reference, in Markdown.
pub fn reference() -> String {
    let mut text = PREFACE.to_owned();
    for kind in HandleKind::ALL {
        text += &format!("\n## {}\n\n| Member | Type | Meaning |\n|---|---|---|\n", kind.name());
        text.extend(all().iter().filter(|op| op.subject == kind && op.form != Form::Set).map(row));
    }
    text
}

fn row(op: &Operation) -> String {
    let is_setter = |other: &&Operation| {
        (other.subject, other.name, other.form) == (op.subject, op.name, Form::Set)
    };
    let note = match (all().iter().find(is_setter).map(|setter| setter.phase), op.phase) {
        (Some(Phase::Script), _) => " A script can set it.",
        (Some(Phase::Flight), _) => " It can be set in flight.",
        (Some(Phase::Editor), _) => " A script can set it in the editor.",
        (Some(_), _) => " It can be set.",
        (None, Phase::Always) => "",
        (None, Phase::Module) => " Modules only.",
        (None, Phase::Flight) => " In flight only.",
        (None, Phase::Scene) => " Not while parts are loading.",
        (None, Phase::Editor) => " Scripts only, in the editor.",
        (None, Phase::Script) => " Scripts only.",
    };
    let params: Vec<String> =
        op.params.iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
    let call =
        if op.form == Form::Method { format!("({})", params.join(", ")) } else { String::new() };
    let returns = if op.returns.name == "nil" { String::new() } else { op.returns.to_string() };
    format!("| `{}{call}` | {returns} | {}{note} |\n", op.title(), op.doc.trim())
}
