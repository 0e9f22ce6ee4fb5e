//! The description as annotations for the Lua language server.

use crossfeed_sdk::HandleKind;
use fancy_regex::Regex;

use super::description::{GLOBALS, SHAPES, members};

const PREFACE: &str = "---@meta
-- Crossfeed's API, for the Lua language server. It is generated, and never run.
";

pub fn file() -> String {
    let kinds = HandleKind::ALL.map(HandleKind::name);
    let classes = kinds.into_iter().chain(SHAPES.map(|shape| shape.class)).collect::<Vec<_>>();
    // A name before a colon is a parameter, and one before a quote a string.
    let class = Regex::new(&format!(r"\b({})\b(?!\??:|\x22)", classes.join("|"))).unwrap();
    let link = Regex::new(r" See \[.*?\]\(.*?\)\.|\[(.*?)\]\(.*?\)").unwrap();
    let comment = |doc: &str| format!("---{}\n", link.replace_all(doc, "$1"));
    let qualified = |kind: &str| class.replace_all(kind, "crossfeed.$1").into_owned();
    let field = |name: &str, kind: &str, doc: &str| {
        let optional = kind.strip_suffix('?').filter(|_| !kind.starts_with("fun("));
        let mark = if optional.is_some() || kind == "any" { "?" } else { "" };
        format!("{}---@field {name}{mark} {}\n", comment(doc), qualified(optional.unwrap_or(kind)))
    };

    let mut text = PREFACE.to_owned();
    for (name, kind, doc) in GLOBALS.iter().flat_map(|group| group.rows) {
        text += &format!("\n{}---@type {}\n{name} = nil\n", comment(doc), qualified(kind));
    }
    for shape in SHAPES {
        let parents =
            if shape.class == "class" { ": crossfeed.module, crossfeed.hooks" } else { "" };
        text +=
            &format!("\n{}---@class crossfeed.{}{parents}\n", comment(shape.about), shape.class);
        text.extend(shape.rows.iter().map(|(name, kind, doc)| field(name, kind, doc)));
    }
    for kind in HandleKind::ALL {
        text += &format!("\n---@class crossfeed.{}\n", kind.name());
        text.extend(members(kind).iter().map(|(name, kind, doc)| field(name, kind, doc)));
        if kind == HandleKind::Module {
            text += "---Its fields, methods and custom data.\n---@field [string] any\n";
        }
    }
    text
}
