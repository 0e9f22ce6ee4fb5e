//! Writes nodes in the game's layout.

use std::fmt::{self, Write};

use crate::Node;

/// A node's contents, without its own type and braces: the text of a file that holds them.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_contents(self, &mut String::new(), f)
    }
}

fn write_contents(node: &Node, indent: &mut String, f: &mut fmt::Formatter) -> fmt::Result {
    for entry in &node.entries {
        write!(f, "{indent}{} = ", entry.key())?;
        for character in entry.value().chars() {
            match character {
                '\n' => f.write_str("\\n")?,
                '\t' => f.write_str("\\t")?,
                other => f.write_char(other)?,
            }
        }
        f.write_char('\n')?;
    }
    for child in &node.children {
        write!(f, "{indent}{}\n{indent}{{\n", child.kind())?;
        indent.push('\t');
        write_contents(child, indent, f)?;
        indent.pop();
        writeln!(f, "{indent}}}")?;
    }
    Ok(())
}
