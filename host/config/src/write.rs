//! Writes nodes in the game's layout.

use std::fmt;

use crate::Node;

/// A node's contents, without its own type and braces: the text of a file that holds them.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        write_contents(self, &mut String::new(), &mut text);
        f.write_str(&text)
    }
}

/// Writes a node with its type and braces.
pub(crate) fn write_node(node: &Node, indent: &mut String, out: &mut String) {
    out.extend([indent, node.kind(), "\n", indent, "{\n"]);
    indent.push('\t');
    write_contents(node, indent, out);
    indent.pop();
    out.extend([indent, "}\n"]);
}

fn write_contents(node: &Node, indent: &mut String, out: &mut String) {
    for entry in &node.entries {
        out.push_str(indent);
        out.push_str(entry.key());
        out.push_str(" = ");
        write_value(entry.value(), out);
        out.push('\n');
    }
    node.children.iter().for_each(|child| write_node(child, indent, out));
}

pub(crate) fn write_value(value: &str, out: &mut String) {
    match memchr::memchr2(b'\n', b'\t', value.as_bytes()) {
        None => out.push_str(value),
        Some(_) => out.push_str(&value.replace('\n', "\\n").replace('\t', "\\t")),
    }
}
