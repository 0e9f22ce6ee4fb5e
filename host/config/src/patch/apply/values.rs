//! Runs value lines.

use std::borrow::Cow;

use super::{Editor, Failure, insert_among};
use crate::patch::limits::{check_value, entry_bytes};
use crate::patch::syntax::{Index, Line, LineAction, Operator, Pattern, Piece};
use crate::patch::{Effect, number};
use crate::{Entry, Span};

impl Editor {
    pub(super) fn run_line(&mut self, line: &Line) -> Result<(), Failure> {
        let key = line.entry.key();
        let is_plain_append = matches!(line.action, LineAction::Append) && line.index.is_none();
        self.budget
            .spend(2 + if is_plain_append { 0 } else { self.current().entries.len() / 4 })?;
        if let Some((misses, node)) = self.misses.as_mut().zip(self.frames.last()) {
            misses.note_line(line, node);
        }
        match &line.action {
            LineAction::Append => self.evaluate(line).and_then(|new| self.append(new, line.index)),
            LineAction::Edit | LineAction::Copy => self.edit_values(line),
            LineAction::Delete => {
                self.delete_values(line);
                Ok(())
            }
            LineAction::Replace => {
                let new = self.evaluate(line)?;
                self.budget.grow(entry_bytes(&new))?;
                let mut old = None;
                for (at, entry) in
                    self.remove_values(|entry| entry.has_key(key)).into_iter().enumerate()
                {
                    match at {
                        0 => old = Some(entry),
                        _ => self.note(|| value_change(Some(&entry), None, new.span())),
                    }
                }
                self.note(|| value_change(old.as_ref(), Some(&new), new.span()));
                self.current_mut().entries.push(new);
                Ok(())
            }
            LineAction::Create => {
                let new = self.evaluate(line)?;
                if self.current().entry(key).is_some() { Ok(()) } else { self.append(new, None) }
            }
            LineAction::Rename if self.frames.len() == 1 => {
                Err("a top-level node cannot be renamed".to_owned().into())
            }
            LineAction::Rename => {
                self.note(|| (Effect::Renamed(line.entry.value().into()), line.entry.span()));
                self.current_mut().set_kind(line.entry.value());
                Ok(())
            }
            LineAction::Fail(errors) => errors
                .iter()
                .try_for_each(|error| self.recover(error.clone().into(), line.entry.span())),
            LineAction::Assign(_) | LineAction::Nothing => Ok(()),
        }
    }

    fn append(&mut self, new: Entry, index: Option<Index>) -> Result<(), Failure> {
        self.budget.grow(entry_bytes(&new))?;
        self.note(|| value_change(None, Some(&new), new.span()));
        let entries = &mut self.current_mut().entries;
        let Some(index) = index else {
            entries.push(new);
            return Ok(());
        };
        let position = if let Index::At(position) = index { position as i64 } else { 0 };
        insert_among(entries, new.clone(), Some(position), |entry| entry.has_key(new.key()));
        Ok(())
    }

    fn edit_values(&mut self, line: &Line) -> Result<(), Failure> {
        let (mut from, end) = (0, self.current().entries.len());
        let mut skip = if let Some(Index::At(index)) = line.index { index } else { 0 };
        while let Some(at) = self.place_of(line.entry.key(), from, skip).filter(|&at| at < end) {
            let given = self.evaluate(line)?;
            let old = self.current().entries[at].clone();
            match self.combine(line, old.value(), given) {
                Err(failure) => self.recover(failure, line.entry.span())?,
                Ok(new) if matches!(line.action, LineAction::Copy) => self.append(new, None)?,
                Ok(new) => {
                    self.budget.grow(entry_bytes(&new).saturating_sub(entry_bytes(&old)))?;
                    self.note(|| value_change(Some(&old), Some(&new), new.span()));
                    self.current_mut().entries[at] = new;
                }
            }
            if line.index != Some(Index::All) {
                break;
            }
            (from, skip) = (at + 1, 0);
        }
        Ok(())
    }

    /// The place of a value of the current node, after `skip` others of its key.
    fn place_of(&self, key: &str, from: usize, skip: usize) -> Option<usize> {
        let entries = self.current().entries.iter().enumerate().skip(from);
        entries.filter(|(_, entry)| entry.has_key(key)).nth(skip).map(|(at, _)| at)
    }

    fn delete_values(&mut self, line: &Line) {
        let key = line.entry.key();
        let removed = match line.index {
            Some(Index::At(index)) => Vec::from_iter(
                self.place_of(key, 0, index).map(|at| self.current_mut().entries.remove(at)),
            ),
            None if line.has_wildcards() => {
                let pattern = Pattern::new(key);
                self.remove_values(|entry| pattern.matches(entry.key()))
            }
            _ => self.remove_values(|entry| entry.has_key(key)),
        };
        for old in removed {
            self.note(|| value_change(Some(&old), None, line.entry.span()));
        }
    }

    /// Returns what it removes only while changes are recorded.
    fn remove_values(&mut self, is_doomed: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let is_wanted = self.journal.is_some();
        let removed = self.current_mut().entries.extract_if(.., |entry| is_doomed(entry));
        removed.filter(|_| is_wanted).collect()
    }

    /// The line with its variables replaced.
    fn evaluate(&mut self, line: &Line) -> Result<Entry, Failure> {
        let Some(template) = &line.template else { return Ok(line.entry.clone()) };
        let mut value = String::new();
        for piece in template.as_ref().map_err(String::clone)? {
            match piece {
                Piece::Text(text) => value.push_str(text),
                Piece::Variable(path, key) => self.read_variable(path, key, &mut value)?,
            }
            check_value(value.len())?;
        }
        self.budget.spend(value.len() / 16)?;
        Ok(line.entry.with_value(&value))
    }

    /// What an edit makes of the old value.
    fn combine(&mut self, line: &Line, old: &str, given: Entry) -> Result<Entry, Failure> {
        let Some((index, separator)) = line.element else {
            return Ok(match line.operator {
                Some(_) => given.with_value(&self.operate(line.operator, old, &given)?),
                None => given,
            });
        };
        let pieces: Vec<&str> = old.split(separator).filter(|piece| !piece.is_empty()).collect();
        let first = if let Index::At(at) = index { at } else { 0 };
        if first >= pieces.len() {
            return Err(format!("`{} = {old}` has no element {first}", given.key()).into());
        }
        let mut value = String::new();
        for (at, piece) in pieces.into_iter().enumerate() {
            let is_picked = index == Index::All || at == first;
            value.extend((at > 0).then_some(separator));
            value +=
                &if is_picked { self.operate(line.operator, piece, &given)? } else { piece.into() };
            check_value(value.len())?;
        }
        self.budget.spend(old.len() / 16)?;
        Ok(given.with_value(&value))
    }

    fn operate<'a>(
        &mut self,
        operator: Option<Operator>,
        old: &str,
        given: &'a Entry,
    ) -> Result<Cow<'a, str>, Failure> {
        self.budget.spend(20)?;
        Ok(match operator {
            None => given.value().into(),
            Some(Operator::Regex) => {
                self.regexes.replace(old, given.value(), &mut self.budget)?.into()
            }
            Some(Operator::Arithmetic(operate)) => {
                let not_a_number = |text: &str| {
                    format!("cannot do arithmetic on `{}`: `{text}` is not a number", given.key())
                };
                let read = |text| number::parse(text).ok_or_else(|| not_a_number(text));
                number::print(operate(read(old)?, read(given.value())?)).into()
            }
        })
    }
}

pub(super) fn value_change(
    old: Option<&Entry>,
    new: Option<&Entry>,
    span: Option<Span>,
) -> (Effect, Option<Span>) {
    let key = old.or(new).map(Entry::key).unwrap_or_default().to_owned();
    let value = |entry: Option<&Entry>| entry.map(|entry| entry.value().to_owned());
    (Effect::Value { key, old: value(old), new: value(new) }, span)
}
