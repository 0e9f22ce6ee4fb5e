//! The description as a page of the manual.

use crossfeed_sdk::HandleKind;

use super::description::{GLOBALS, SHAPES, members};

const PREFACE: &str = "# API reference

<!-- Generated. `UPDATE_DOCS=1 cargo test --test tools reference` writes it anew. -->

Modules and scripts reach the host through handles. A module starts from `self`, which has all that a
[module](#module) has, and a script from `ship` and `world`. `?` marks what may be nil.
[Plugins](plugins.md) have the same operations, and `crossfeed new` gives your editor
[these types](tutorial.md#your-editor).
";
const HEAD: &str = "| Name | Type | Meaning |\n|---|---|---|\n";

pub fn page() -> String {
    let mut text = PREFACE.to_owned();
    for group in GLOBALS.iter().chain(&SHAPES) {
        text += &format!("\n## {}\n\n{}\n\n{HEAD}", group.title, group.about);
        text.extend(group.rows.iter().map(|(name, kind, doc)| row("", name, kind, doc)));
    }
    for kind in HandleKind::ALL {
        text += &format!("\n## {}\n\n{HEAD}", kind.name());
        text.extend(members(kind).iter().map(|(name, of, doc)| row(kind.name(), name, of, doc)));
    }
    text
}

/// A function is shown as it is called, with the type of its result.
fn row(subject: &str, name: &str, kind: &str, doc: &str) -> String {
    let (call, kind) = match kind.strip_prefix("fun(").and_then(|rest| rest.rsplit_once(')')) {
        Some((params, result)) => {
            let own =
                params.strip_prefix("self: ").map(|it| it.split_once(", ").unwrap_or_default().1);
            (format!("({})", own.unwrap_or(params)), result.trim_start_matches(": "))
        }
        None => (String::new(), kind),
    };
    let joint = if subject.is_empty() {
        ""
    } else if call.is_empty() {
        "."
    } else {
        ":"
    };
    let kind = if kind.is_empty() { String::new() } else { format!("`{kind}`") };
    let cells = [format!("`{subject}{joint}{name}{call}`"), kind, doc.into()];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}
