//! Gives fields their values, from config nodes and from code.

use crossfeed_config::{Diagnostic, Diagnostics, Entry, Node};
use crossfeed_sdk::{Curve, CurveKey, Value};

use super::{Field, Kind};
use crate::format::EXTRAS;
use crate::{Catalog, names};

/// Where a node came from, which decides how strictly it is read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Origin {
    Config,
    /// Written by hand in a vessel file.
    Hand,
    /// Written by the game, perhaps under other limits.
    Save,
}

pub(crate) struct Reading<'a> {
    pub catalog: &'a Catalog,
    pub origin: Origin,
    pub diagnostics: &'a mut Diagnostics,
}

impl Reading<'_> {
    /// The value that the node gives each field, if any. Every problem is reported.
    pub fn fields(&mut self, fields: &[Field], node: &Node) -> Vec<Option<Value>> {
        if self.origin != Origin::Save {
            let known: Vec<&str> = fields.iter().map(|field| &*field.name).collect();
            let misspelt = node.misspelt_keys(&[&known[..], &["name"]].concat());
            self.diagnostics.extend(misspelt);
        }
        let read = |field| {
            self.field(field, node).unwrap_or_else(|error| {
                self.diagnostics.push(error);
                None
            })
        };
        fields.iter().map(read).collect()
    }

    fn field(&mut self, field: &Field, node: &Node) -> Result<Option<Value>, Diagnostic> {
        let value = match &field.kind {
            _ if field.computed => return Ok(None),
            Kind::Nodes(..) if self.notes(node, "empty", field) => Some(Value::List([].into())),
            _ if self.notes(node, "empty", field) && field.default.is_nil() => Some(Value::Nil),
            Kind::Curve => node.child(&field.name).map(|node| read_curve(node)).transpose()?,
            Kind::Nodes(kind, fields) => {
                let records: Vec<_> =
                    node.children_of(kind).map(|n| self.record(fields, n)).collect();
                (!records.is_empty()).then(|| Value::list(records))
            }
            _ if self.notes(node, "beyond", field) => {
                node.read(&field.name, |entry| field.parse(entry, self.catalog))?
            }
            _ => node.read(&field.name, |entry| self.scalar(field, entry))?,
        };
        if value.is_none() && field.required && self.origin == Origin::Config {
            let name = if let Kind::Nodes(kind, _) = &field.kind { kind } else { &field.name };
            return Err(
                Diagnostic::error(format!("this {} has no `{name}`", node.kind())).at(node.span())
            );
        }
        Ok(value)
    }

    /// Whether the host noted this of a field when it saved the node.
    fn notes(&self, node: &Node, note: &str, field: &Field) -> bool {
        let extras = node.child(EXTRAS).filter(|_| self.origin == Origin::Save);
        extras.is_some_and(|extras| {
            extras.entries_of(note).any(|entry| entry.value() == &*field.name)
        })
    }

    fn record(&mut self, fields: &[Field], node: &Node) -> Value {
        let given = fields.iter().zip(self.fields(fields, node));
        let values =
            given.map(|(field, value)| (&*field.name, value.unwrap_or(field.default.clone())));
        Value::record(values.filter(|(_, value)| !value.is_nil()))
    }

    fn scalar(&mut self, field: &Field, entry: &Entry) -> Result<Value, Diagnostic> {
        let mut value = field.parse(entry, self.catalog)?;
        if let Some(number) = value.as_finite().filter(|_| self.origin == Origin::Save)
            && field.clamp(number) != number
        {
            value = field.clamp(number).into();
            let message = format!("`{}` is out of its range, and becomes {value}", field.name);
            self.diagnostics.push(Diagnostic::warning(message).at(entry.span()));
        }
        field.accept(&value, Some(self.catalog)).map_err(|error| error.at(entry.span()))
    }
}

pub(crate) fn read_curve(node: &Node) -> Result<Value, Diagnostic> {
    let key = |entry: &Entry| {
        curve_key(&entry.numbers()?).ok_or_else(|| entry.not_a("`x y` or `x y in out`"))
    };
    Ok(Curve::new(node.entries_of("key").map(key).collect::<Result<_, _>>()?).into())
}

/// The game ignores a third number that has no fourth.
fn curve_key(numbers: &[f64]) -> Option<CurveKey> {
    match *numbers {
        [x, y] | [x, y, _] => Some(CurveKey { x, y, slopes: None }),
        [x, y, into, out, ..] => Some(CurveKey { x, y, slopes: Some((into, out)) }),
        _ => None,
    }
}

impl Field {
    /// A line's value in this field's own form, whatever the range.
    pub(crate) fn parse(&self, entry: &Entry, catalog: &Catalog) -> Result<Value, Diagnostic> {
        let value = match self.kind {
            Kind::Number => entry.number()?.into(),
            Kind::Integer => entry.integer()?.into(),
            Kind::Boolean => entry.boolean()?.into(),
            Kind::Vector | Kind::Colour => Value::list(entry.numbers()?),
            _ => entry.value().into(),
        };
        self.typed(&value, Some(catalog)).map_err(|error| error.at(entry.span()))
    }

    /// A value from code, in this field's own form. Resources are checked if there is a catalog.
    pub(crate) fn accept(
        &self,
        value: &Value,
        catalog: Option<&Catalog>,
    ) -> Result<Value, Diagnostic> {
        let value = self.typed(value, catalog)?;
        match (value.as_finite().filter(|&number| self.clamp(number) != number), self.min, self.max)
        {
            (None, ..) => Ok(value),
            (_, Some(min), Some(max)) => Err(self.not_a(&format!("from {min} to {max}"), &value)),
            (_, Some(min), None) => Err(self.not_a(&format!("{min} or more"), &value)),
            (_, None, max) => Err(self.not_a(&format!("{} or less", max.unwrap_or(0.0)), &value)),
        }
    }

    /// As `accept`, without the range, which binds players and configs but not the module itself.
    pub(crate) fn typed(
        &self,
        value: &Value,
        catalog: Option<&Catalog>,
    ) -> Result<Value, Diagnostic> {
        let text = || value.as_text().ok_or_else(|| self.not_a("a string", value));
        let (typed, wanted) = match &self.kind {
            _ if value.is_nil() && self.default.is_nil() => return Ok(Value::Nil),
            Kind::Number => (value.as_finite().map(Value::from), "a finite number"),
            Kind::Integer => (value.as_integer().map(Value::from), "a whole number"),
            Kind::Boolean => (value.as_bool().map(Value::from), "true or false"),
            Kind::Text => return text().map(|_| value.clone()),
            Kind::FlowMode => {
                return names::flow_mode(text()?).and(Ok(text()?.to_ascii_uppercase().into()));
            }
            Kind::Resource => {
                let name = text()?;
                return catalog
                    .map(|catalog| catalog.resource(name))
                    .transpose()
                    .map(|_| value.clone());
            }
            Kind::Choice(choices) => {
                let table: Vec<_> = choices.iter().map(|choice| (&**choice, choice)).collect();
                return Ok(names::find(&self.name, text()?, &table)?.clone().into());
            }
            Kind::Vector => (components(value, &["x", "y", "z"]), "three numbers"),
            Kind::Colour => (components(value, &["r", "g", "b", "a"]), "three or four numbers"),
            Kind::Curve => (curve_from(value), "a curve, or a list of keys"),
            Kind::Nodes(_, fields) => {
                let records = value.as_list().ok_or_else(|| self.not_a("a list", value))?;
                let checked =
                    records.iter().map(|record| self.typed_record(fields, record, catalog));
                return Ok(Value::list(checked.collect::<Result<Vec<_>, _>>()?));
            }
        };
        typed.ok_or_else(|| self.not_a(wanted, value))
    }

    /// Checks the declared keys of a record. Others are the module's own business.
    fn typed_record(
        &self,
        fields: &[Field],
        record: &Value,
        catalog: Option<&Catalog>,
    ) -> Result<Value, Diagnostic> {
        let mut entries =
            record.as_map().ok_or_else(|| self.not_a("a list of tables", record))?.to_vec();
        for field in fields {
            let value = field.typed(record.get(&field.name).unwrap_or(&field.default), catalog)?;
            entries.retain(|(key, _)| key.as_text() != Some(&field.name));
            entries.extend((!value.is_nil()).then(|| (field.name.clone().into(), value)));
        }
        Ok(Value::Map(entries.into()))
    }

    pub(crate) fn clamp(&self, number: f64) -> f64 {
        number.clamp(self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX))
    }

    fn not_a(&self, wanted: &str, value: &Value) -> Diagnostic {
        format!("`{}` must be {wanted}, not {value}", self.name).into()
    }
}

/// Takes a list or a record of three numbers. A fourth component is 1 unless given.
fn components(value: &Value, names: &[&'static str]) -> Option<Value> {
    let list = value.as_list().filter(|list| list.len() <= names.len());
    let component = |(index, &name): (usize, &&'static str)| {
        let given = list.map_or(value.get(name), |list| list.get(index));
        Some((name, given.map_or((index == 3).then_some(1.0), Value::as_finite)?.into()))
    };
    names.iter().enumerate().map(component).collect::<Option<Vec<_>>>().map(Value::record)
}

/// Takes a curve, a list of keys, or a number for a constant.
pub(crate) fn curve_from(value: &Value) -> Option<Value> {
    let key = |key: &Value| {
        curve_key(&key.as_list()?.iter().map(Value::as_finite).collect::<Option<Vec<_>>>()?)
    };
    let keys = match value {
        Value::Curve(_) => return Some(value.clone()),
        Value::List(keys) => keys.iter().map(key).collect::<Option<_>>()?,
        _ => vec![curve_key(&[0.0, value.as_finite()?])?],
    };
    Some(Curve::new(keys).into())
}
