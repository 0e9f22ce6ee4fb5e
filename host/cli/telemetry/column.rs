//! What is recorded, and what a cell can hold of it.

use std::rc::Rc;

use crossfeed_sdk::Value;
use crossfeed_sim::analysis::Probe;
use serde::{Deserialize, Serialize};

/// About what a spreadsheet's cell holds.
pub const MAX_CELL_BYTES: usize = 32_000;

/// One quantity over time.
#[derive(Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// The title of its panel in the chart, and its name there if others share the panel.
    pub panel: String,
    pub line: Rc<str>,
    pub kind: Kind,
    pub was_cut: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Vital,
    /// It keeps its value until the next reading, and does not move steadily towards it.
    SteppedVital,
    Resource,
    /// A field that was asked for by name.
    Chosen,
}

impl Column {
    pub fn new(name: &str, panel: &str, kind: Kind) -> Column {
        Column { name: name.into(), panel: panel.into(), line: name.into(), kind, was_cut: false }
    }

    /// A field's value as a cell can hold it: a number, a boolean, nil, or text of a bounded length.
    pub fn fit(&mut self, value: Value) -> Value {
        let text: Rc<str> = match value {
            Value::Text(text) => text,
            Value::List(items) => joined(items.iter()).into(),
            Value::Map(entries) => joined(entries.iter().map(|entry| &entry.1)).into(),
            Value::Bytes(_) => value.to_string().into(),
            other => return other,
        };
        if text.len() <= MAX_CELL_BYTES {
            return text.into();
        }
        self.was_cut = true;
        format!("{}…", &text[..text.floor_char_boundary(MAX_CELL_BYTES)]).into()
    }

    pub fn of_probe(Probe { part, module_name, field, .. }: &Probe) -> Column {
        let title = format!("{module_name}.{}", field.name);
        let units = field.units.as_ref().map(|units| format!(" ({units})")).unwrap_or_default();
        let column = Column::new(&format!("{part}.{title}"), &(title + &units), Kind::Chosen);
        Column { line: part.clone(), ..column }
    }
}

fn joined<'a>(items: impl Iterator<Item = &'a Value>) -> String {
    items.map(Value::to_string).collect::<Vec<_>>().join(" ")
}
