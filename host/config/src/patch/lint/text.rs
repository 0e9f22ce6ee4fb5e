//! Mistakes that show in a file's own text, whatever else is installed.

use crate::parse::discarded_text;
use crate::patch::syntax::{
    ChildAction, Has, Header, Line, LineAction, PREFIXES, Subject, lost_text, split_at_clause,
};
use crate::{Diagnostic, Diagnostics, Entry, Node, Span};

/// Plain nodes of other types may hold operators, to be pasted later.
const NEVER_TEMPLATES: [&str; 2] = ["PART", "RESOURCE_DEFINITION"];

pub fn lint(root: &Node) -> Diagnostics {
    let mut lints = Lints(Diagnostics::new());
    root.span()
        .iter()
        .flat_map(|span| discarded_text(&span.source))
        .for_each(|span| lints.discarded(span));
    if let Some(entry) = root.entries.iter().find(|entry| is_instruction(entry.key())) {
        lints.warn(
            entry.span(),
            "this line is outside any node, so it is ignored",
            "is there a `}` too many above?",
        );
    }
    for node in &root.children {
        let Some(header) = Header::parse(node, &mut Diagnostics::new()) else { continue };
        lints.cut_header(node);
        match header.action {
            Some(_) => {
                header.has.iter().for_each(|has| lints.has(has, node));
                lints.body(node);
            }
            None if NEVER_TEMPLATES.contains(&header.kind) => lints.plain(node),
            None => {}
        }
    }
    lints.0
}

struct Lints(Diagnostics);

impl Lints {
    fn warn(&mut self, span: Option<Span>, message: impl Into<String>, hint: impl Into<String>) {
        self.0.push(Diagnostic::warning(message).at(span).hint(hint.into()));
    }

    fn discarded(&mut self, span: Span) {
        let text = &span.source.text()[span.range.clone()];
        let (message, hint) = match text.as_bytes() {
            b"}" => ("this `}` closes nothing", "remove it, or add the `{` that is missing above"),
            [.., b'='] => {
                ("an empty value right before `}` is lost", "put the `}` on a line of its own")
            }
            [b'!' | b'-', ..] if is_instruction(text) => (
                "this deletes nothing",
                "to delete a value add `= delete`, and to delete a node add `{}`",
            ),
            _ if !text.contains(char::is_alphanumeric) => return,
            _ => ("this text is ignored", "a value needs `=`, a node `{ }`, and a comment `//`"),
        };
        self.warn(Some(span), message, hint);
    }

    fn cut_header(&mut self, node: &Node) {
        let holds_syntax =
            |lost: &Span| lost.source.text()[lost.range.clone()].contains(['[', ':']);
        if let Some(lost) = lost_text(node).filter(holds_syntax) {
            self.warn(
                Some(lost),
                "a space ends a node's header, so this is ignored",
                "remove the space",
            );
        }
    }

    fn plain(&mut self, top: &Node) {
        let mut first = None;
        top.walk(&mut |node| {
            let keys =
                node.entries.iter().filter(|entry| is_instruction(entry.key())).map(Entry::span);
            let kinds = node
                .children
                .iter()
                .filter(|child| is_instruction(child.kind()))
                .map(|child| child.span());
            first = first.take().or(keys.chain(kinds).next());
        });
        if let Some(span) = first {
            let hint = format!("only a patch such as `@{}` runs its contents", top.label());
            self.warn(span, "an operator has no effect in a plain node", hint);
        }
    }

    fn body(&mut self, node: &Node) {
        node.entries.iter().for_each(|entry| self.line(entry));
        for child in &node.children {
            let mut bare = child.emptied();
            bare.set_kind(&without_needs(child.kind()));
            let Ok(action) = ChildAction::parse(&bare) else { continue };
            self.cut_header(child);
            self.child(&action, &bare);
            if !matches!(action, ChildAction::Delete(_) | ChildAction::Paste { .. }) {
                self.body(child);
            }
        }
    }

    fn line(&mut self, entry: &Entry) {
        if Line::is_literal(entry) && !entry.value().contains('$') {
            return;
        }
        let line = Line::parse(&Entry::new(&without_needs(entry.key()), entry.value(), None));
        let (key, span) = (line.entry.key(), entry.span());
        let edits = match line.action {
            LineAction::Edit | LineAction::Copy => true,
            LineAction::Append | LineAction::Replace | LineAction::Create | LineAction::Delete => {
                false
            }
            LineAction::Assign(assignment) => {
                if assignment.is_inert() {
                    self.warn(
                        span,
                        "a `*` line cannot use `^=` or an element, so it does nothing",
                        "edit that node with a patch of its own",
                    );
                }
                return;
            }
            _ => return,
        };
        let deletes = matches!(line.action, LineAction::Delete);
        let glued = key
            .strip_suffix(['+', '-', '*', '/', '!', '^'])
            .filter(|_| !deletes && line.operator.is_none());
        if let Some(name) = glued {
            let sign = &key[name.len()..];
            self.warn(
                span,
                format!("the operator `{sign}=` is taken for part of the key"),
                format!("put a space before it: `@{name} {sign}= ...`"),
            );
        } else if !edits && line.operator.is_some() {
            self.warn(
                span,
                "this line's operator is ignored",
                format!("only an edit or a copy has one, as in `@{key} *= 2`"),
            );
        } else if !edits && line.element.is_some() {
            self.warn(
                span,
                "this line's `[element]` is ignored",
                format!("only an edit or a copy has one, as in `@{key}[0] = 2`"),
            );
        } else if line.has_leftovers {
            self.warn(
                span,
                format!("only `{key}` is read of this key"),
                "a key holds letters, digits, spaces and `_&-.?*#+/^!()`",
            );
        } else if line.has_wildcards() && (edits || deletes && line.index.is_some()) {
            self.warn(
                span,
                "wildcards in this key match nothing",
                "they work only in a deletion with no index",
            );
        } else if key.contains(",-") {
            self.warn(
                span,
                "a value's index cannot be negative, so this is taken for part of the key",
                "count from 0",
            );
        } else if !deletes && lacks_hash(entry.value()) {
            self.warn(span, "this value's variable is not replaced", "start the value with `#`");
        }
    }

    fn child(&mut self, action: &ChildAction, node: &Node) {
        let (text, span) = (node.kind(), node.span());
        let head = split_at_clause(text, "HAS").map_or(text, |(head, _)| head);
        let name = head.split_once('[').and_then(|(_, rest)| rest.split(']').next());
        let has_pass = ["BEFORE", "FOR", "AFTER", "LAST"]
            .iter()
            .any(|pass| split_at_clause(head, pass).is_some())
            || [":FIRST", ":FINAL"].iter().any(|pass| head.to_ascii_uppercase().ends_with(pass));
        action.selector().iter().for_each(|selector| self.has(&selector.has, node));
        match action {
            ChildAction::Paste { .. } => {}
            ChildAction::Nothing => self.warn(
                span,
                format!("`{}` does nothing on a node", &text[..1]),
                "use `@`, `+`, `!`, `%`, `&` or `#`",
            ),
            _ if has_pass => self.warn(
                span,
                "a pass on an inner node spoils its header",
                "move the pass to the top-level patch",
            ),
            ChildAction::Insert { .. } if text.contains('[') => {
                self.warn(
                    span,
                    format!("this adds a node of the type `{text}`, brackets and all"),
                    "put `@` before it to edit, or `%` to edit or create",
                );
            }
            _ if name.is_some_and(|name| name.contains(['|', ','])) => {
                self.warn(
                    span,
                    "an inner selector takes one name, not a list",
                    "write a node for each name, or use a wildcard",
                );
            }
            ChildAction::EditOrCreate(selector) if selector.takes_all => {
                self.warn(
                    span,
                    "with `,*` or `:HAS`, `%` always adds a node and edits none",
                    "use `@` to edit, and `&` to add what is missing",
                );
            }
            _ => {}
        }
    }

    fn has(&mut self, has: &Has, node: &Node) {
        for term in &has.terms {
            let own = split_at_clause(&term.text, "HAS").map_or(&*term.text, |(own, _)| own);
            if matches!(term.subject, Subject::Unknown) {
                self.warn(
                    node.span(),
                    format!("the `:HAS` term `{own}` never holds"),
                    "start it with `@` or `!` for a node, `#` or `~` for a value",
                );
            } else if own.contains('|') {
                self.warn(
                    node.span(),
                    format!("`|` does not mean \"or\" in the `:HAS` term `{own}`"),
                    "write a patch for each case",
                );
            } else if let Subject::Child { kind, .. } = &term.subject
                && kind.text().starts_with('#')
            {
                self.warn(
                    node.span(),
                    format!("the `:HAS` term `{own}` tests for a node"),
                    "write `~key` for a value that is absent",
                );
            }
            self.has(&term.nested, node);
        }
    }
}

/// Whether it starts as a line or a selector of a patch does. A `#` or `*` more often marks a remark.
fn is_instruction(text: &str) -> bool {
    let rest = text.strip_prefix(PREFIXES).filter(|_| !text.starts_with(['#', '*']));
    rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

fn without_needs(text: &str) -> String {
    let clause = split_at_clause(text, "NEEDS")
        .and_then(|(before, rest)| Some([before, rest.split_once(']')?.1]));
    clause.map_or_else(|| text.to_owned(), |pieces| pieces.concat())
}

/// Whether the whole value is `$path$`.
fn lacks_hash(value: &str) -> bool {
    let path = value.strip_prefix('$').and_then(|rest| rest.strip_suffix('$'));
    path.is_some_and(|path| !path.is_empty() && !path.contains(' '))
}
