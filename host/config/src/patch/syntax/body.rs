//! What stands between a patch's braces.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use super::{Line, PREFIXES, Path, Selector, check_brackets};
use crate::patch::limits::Size;
use crate::{Diagnostic, Node};

/// Its lines and children stand in the same places as the node's.
pub struct Body {
    pub node: Arc<Node>,
    /// An assignment can rewrite a line of its own patch.
    pub lines: RefCell<Vec<Line>>,
    pub children: Vec<Child>,
}

pub struct Child {
    pub action: ChildAction,
    pub node: Arc<Node>,
    /// Set if the child adds just what it says, so that all its targets can share its node.
    pub literal_size: Cell<Option<Size>>,
    body: OnceCell<Body>,
}

pub enum ChildAction {
    /// `type_length` leaves out the `,position`.
    Insert {
        type_length: usize,
        position: Option<i32>,
    },
    Edit(Selector),
    Copy(Selector),
    Delete(Selector),
    EditOrCreate(Selector),
    Create(Selector),
    Paste {
        path: Path,
        position: Option<i32>,
    },
    Nothing,
    Fail(Box<Diagnostic>),
}

impl Body {
    pub fn parse(node: &Arc<Node>) -> Body {
        Body {
            node: node.clone(),
            lines: RefCell::new(node.entries.iter().map(Line::parse).collect()),
            children: node.children.iter().map(Child::parse).collect(),
        }
    }
}

impl Child {
    fn parse(node: &Arc<Node>) -> Child {
        let action = ChildAction::parse(node);
        Child {
            action: action.unwrap_or_else(|error| ChildAction::Fail(Box::new(error))),
            node: node.clone(),
            literal_size: Cell::new(is_literal(node).then(|| Size::of(node))),
            body: OnceCell::new(),
        }
    }

    /// Read when first needed, since most selectors of a large install never match.
    pub fn body(&self) -> &Body {
        self.body.get_or_init(|| Body::parse(&self.node))
    }
}

impl ChildAction {
    pub fn parse(node: &Node) -> Result<ChildAction, Diagnostic> {
        check_brackets(node)?;
        let (prefix, text) = node.kind().split_at(usize::from(node.kind().starts_with(PREFIXES)));
        let position = |(before, number): (&str, &str)| Some((before.len(), number.parse().ok()?));
        Ok(match prefix {
            "@" => ChildAction::Edit(Selector::parse(text)?),
            "+" | "$" => ChildAction::Copy(Selector::parse(text)?),
            "!" | "-" => ChildAction::Delete(Selector::parse(text)?),
            "%" => ChildAction::EditOrCreate(Selector::parse(text)?),
            "&" => ChildAction::Create(Selector::parse(text)?),
            "#" => ChildAction::Paste {
                path: Path::to_node(text)?,
                position: text.rsplit_once(',').and_then(position).map(|(_, position)| position),
            },
            "|" | "*" => ChildAction::Nothing,
            _ => {
                let (type_length, position) = text.split_once(',').and_then(position).unzip();
                ChildAction::Insert { type_length: type_length.unwrap_or(text.len()), position }
            }
        })
    }

    pub fn selector(&self) -> Option<&Selector> {
        match self {
            ChildAction::Edit(selector)
            | ChildAction::Copy(selector)
            | ChildAction::Delete(selector)
            | ChildAction::EditOrCreate(selector)
            | ChildAction::Create(selector) => Some(selector),
            _ => None,
        }
    }
}

fn is_literal(node: &Node) -> bool {
    node.kind().bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && node.entries.iter().all(Line::is_literal)
        && node.children.iter().all(|child| is_literal(child))
}
