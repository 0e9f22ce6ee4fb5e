//! Reads TOML as nodes, so that one set of checks serves both kinds of file.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, Entry, Node, Source};

/// The reader takes up to 60 bytes of memory for each byte, and 700 for each table or value.
const MAX_MEGABYTES: usize = 12;
const MAX_MARKS: usize = 1_000_000;

/// What a text has too much of to be read as TOML, if anything.
pub fn toml_excess(text: &str) -> Option<String> {
    if text.len() > MAX_MEGABYTES << 20 {
        return Some(format!("{MAX_MEGABYTES} MB"));
    }
    // Each table and each value needs one of these.
    let marks = text.bytes().filter(|byte| b"=,.[{".contains(byte)).count();
    (marks > MAX_MARKS).then(|| format!("{MAX_MARKS} of the marks `=,.[{{`"))
}

/// Tables become children. A list of numbers becomes one value, and any other list repeats its key.
pub fn parse_toml(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    if let Some(most) = toml_excess(source.text()) {
        let message = format!("a TOML file may have at most {most}");
        return Err(Diagnostic::error(message).at(source.whole()));
    }
    let table = DeTable::parse(source.text()).map_err(|error| {
        let depth = error.message().contains("recursion").then(|| "TOML may nest 80 deep".into());
        let span = source.span(error.span().unwrap_or(0..0));
        Diagnostic::error(error.message()).at(span).hint(depth)
    })?;
    Ok(to_node(source, Node::new("file", Some(source.span(0..0))), table.get_ref()))
}

fn to_node(source: &Arc<Source>, mut node: Node, table: &DeTable) -> Node {
    for (key, value) in table {
        add(source, &mut node, key.get_ref(), value);
    }
    node
}

fn add(source: &Arc<Source>, node: &mut Node, key: &str, value: &Spanned<DeValue>) {
    let span = Some(source.span(value.span()));
    let text = match value.get_ref() {
        DeValue::Table(table) => {
            return node.children.push(Arc::new(to_node(source, Node::new(key, span), table)));
        }
        DeValue::Array(items) => {
            match items.iter().map(|item| number(item.get_ref())).collect::<Option<Vec<_>>>() {
                Some(numbers) if !numbers.is_empty() => numbers.join(", "),
                _ => return items.iter().for_each(|item| add(source, node, key, item)),
            }
        }
        DeValue::String(text) => text.to_string(),
        other => number(other).unwrap_or_else(|| source.text()[value.span()].to_owned()),
    };
    node.entries.push(Entry::new(key, &text, span));
}

fn number(value: &DeValue) -> Option<String> {
    match value {
        DeValue::Integer(integer) => {
            i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n.to_string())
        }
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        _ => None,
    }
}
