//! What patches did to a part, narrowed to one key if need be, in the shape that `--json` prints.

use crossfeed_config::patch::{Change, Effect, Event, History, Outcome};
use crossfeed_config::{Node, Span};
use serde::Serialize;

#[derive(Serialize)]
pub struct Explanation<'a> {
    pub name: &'a str,
    pub key: Option<&'a str>,
    /// Of several parts with one name, the first is used.
    pub definitions: Vec<Definition>,
}

#[derive(Serialize)]
pub struct Definition {
    /// That of the original, for a copy.
    pub name: String,
    #[serde(rename = "mod")]
    pub owner: String,
    #[serde(flatten)]
    pub place: Place,
    /// The key's values before any patch.
    pub original: Vec<Value>,
    pub patches: Vec<Patch>,
    pub not_applied: Vec<Patch>,
    pub exists: bool,
    /// The key's values after all patches.
    pub result: Vec<Value>,
}

#[derive(Serialize)]
pub struct Patch {
    pub header: String,
    pub pass: Option<String>,
    #[serde(flatten)]
    pub place: Place,
    /// edited, copied, deleted or skipped.
    pub outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    pub changes: Vec<Line>,
}

#[derive(Serialize)]
pub struct Line {
    /// With the nodes that lead to it.
    pub key: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// What happened, if it was not to a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Serialize)]
pub struct Value {
    pub key: String,
    pub value: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Serialize, Default)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl From<Option<Span>> for Place {
    fn from(span: Option<Span>) -> Place {
        span.map(|span| Place { file: span.file().into(), line: span.line() }).unwrap_or_default()
    }
}

impl Definition {
    pub fn of(history: &History, key: Option<&str>) -> Definition {
        let values = |node: &Node| {
            let all = values_in(node, "").into_iter();
            all.filter(|value| key.is_some_and(|key| is_key(&value.key, key))).collect()
        };
        let patches = history.events.iter().filter_map(|event| Patch::of(event, key));
        let (not_applied, patches) = patches.partition(|patch| patch.outcome == "skipped");
        Definition {
            name: history.definition.value("name").unwrap_or("a part").into(),
            owner: history.owner.clone(),
            place: history.definition.span().into(),
            original: values(&history.definition),
            patches,
            not_applied,
            exists: history.result.is_some(),
            result: history.result.as_deref().map(values).unwrap_or_default(),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.exists
            && self.original.is_empty()
            && self.not_applied.is_empty()
            && self.patches.iter().all(|patch| patch.changes.is_empty())
    }
}

impl Patch {
    /// `None` if it has no bearing on the key.
    fn of(event: &Event, key: Option<&str>) -> Option<Patch> {
        let changes: Vec<Line> =
            event.changes.iter().flat_map(|change| lines_of(change, key)).collect();
        let mentions = |key| {
            values_in(&event.patch, "").iter().any(|value| has_word(&value.key, last_step(key)))
        };
        let (outcome, detail, matters) = match &event.outcome {
            Outcome::Edited => ("edited", None, key.is_none() || !changes.is_empty()),
            Outcome::Copied(original) => {
                ("copied", Some(format!("makes a copy of {original}")), true)
            }
            Outcome::Deleted => ("deleted", Some("deletes the part".into()), true),
            Outcome::Skipped(reason) => ("skipped", Some(reason.clone()), key.is_none_or(mentions)),
        };
        let (header, place) = (event.patch.kind().into(), event.patch.span().into());
        matters.then(|| Patch { header, pass: event.pass.clone(), place, outcome, detail, changes })
    }
}

/// With a key, a node that comes or goes is told as its values of that key.
fn lines_of(change: &Change, wanted: Option<&str>) -> Vec<Line> {
    let Change { path, effect, span } = change;
    let line = |key, old, new, note| Line { key, old, new, note, place: span.clone().into() };
    let note = |key, text: String| vec![line(key, None, None, Some(text))];
    let inside = |node: &Node| values_in(node, &format!("{path}{}/", node.label())).into_iter();
    let mut lines = match (effect, wanted) {
        (Effect::Value { key, old, new }, _) => {
            vec![line(format!("{path}{key}"), old.clone(), new.clone(), None)]
        }
        (Effect::Added(node), None) => note(format!("{path}{}", node.label()), "added".into()),
        (Effect::Removed(node), None) => note(format!("{path}{}", node.label()), "deleted".into()),
        (Effect::Added(node), _) => inside(node)
            .map(|value| {
                // A copied or pasted value was written elsewhere, but it is this line that adds it.
                let is_own = span.as_ref().is_some_and(|span| {
                    span.file() == value.place.file && span.line() <= value.place.line
                });
                let added = line(value.key, None, Some(value.value), None);
                if is_own { Line { place: value.place, ..added } } else { added }
            })
            .collect(),
        (Effect::Removed(node), _) => {
            inside(node).map(|value| line(value.key, Some(value.value), None, None)).collect()
        }
        (Effect::Renamed(kind), _) => {
            note(path.trim_end_matches('/').into(), format!("renamed to {kind}"))
        }
        (Effect::Skipped(reason), _) => {
            let written = span
                .as_ref()
                .map(|span| &span.source.text()[span.range.clone()])
                .unwrap_or_default();
            let written = written.split('=').next().unwrap_or_default().trim_end();
            let matters = wanted.is_none_or(|key| has_word(written, last_step(key)));
            return if matters {
                note(format!("{path}{written}"), format!("skipped: {reason}"))
            } else {
                vec![]
            };
        }
    };
    lines.retain(|line| wanted.is_none_or(|key| is_key(&line.key, key)));
    lines
}

pub fn values_in(node: &Node, path: &str) -> Vec<Value> {
    let own = node.entries.iter().map(|entry| Value {
        key: format!("{path}{}", entry.key()),
        value: entry.value().into(),
        place: entry.span().into(),
    });
    let inner = node
        .children
        .iter()
        .flat_map(|child| values_in(child, &format!("{path}{}/", child.label())));
    own.chain(inner).collect()
}

/// Whether a path ends in the steps that are wanted. A node may be given by type, by name or by both.
fn is_key(path: &str, wanted: &str) -> bool {
    let mut steps = path.rsplit('/');
    wanted.rsplit('/').all(|wanted| {
        let agrees =
            |step: &str| step == wanted || step.split(['[', ']']).any(|piece| piece == wanted);
        steps.next().is_some_and(agrees)
    })
}

pub fn last_step(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a patch's line, with all its signs, is about this key.
fn has_word(line: &str, key: &str) -> bool {
    let is_edge = |c: Option<char>| !c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let line = last_step(line.trim_end_matches([' ', '/']));
    line.match_indices(key).any(|(at, _)| {
        is_edge(line[..at].chars().next_back()) && is_edge(line[at + key.len()..].chars().next())
    })
}
