//! Lays out a part's history for a person.

use std::fmt::{self, Display, Formatter};

use super::history::{Definition, Explanation, Patch, Place, Value};

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (at, definition) in self.definitions.iter().enumerate() {
            if at > 0 {
                let unused = if definition.exists { ", which is not used" } else { "" };
                writeln!(f, "\nAnother part of this name{unused}:")?;
            }
            write!(f, "{definition}")?;
            match self.key {
                _ if !definition.exists => writeln!(f, "\nIn the end there is no such part.")?,
                Some(key) if definition.result.is_empty() => {
                    writeln!(f, "\nIn the end it has no {key}.")?
                }
                Some(_) => write_section(f, "In the end", &definition.result)?,
                None if definition.patches.is_empty() => writeln!(f, "\nNo patch changes it.")?,
                None => {}
            }
        }
        Ok(())
    }
}

impl Display for Definition {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let owner =
            if self.owner.is_empty() { String::new() } else { format!(" by {}", self.owner) };
        writeln!(f, "{} is defined{owner} at {}", self.name, self.place)?;
        self.original.iter().try_for_each(|value| write!(f, "{value}"))?;
        write_section(f, "Patches, in order", &self.patches)?;
        write_section(f, "Patches that name it but were not applied", &self.not_applied)
    }
}

fn write_section(f: &mut Formatter, title: &str, items: &[impl Display]) -> fmt::Result {
    if !items.is_empty() {
        writeln!(f, "\n{title}:")?;
    }
    items.iter().try_for_each(|item| write!(f, "{item}"))
}

impl Display for Patch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let pass = self.pass.as_ref().map_or("no pass".into(), |pass| format!("pass {pass}"));
        writeln!(f, "  {}  ({pass}, {})", self.header, self.place)?;
        match &self.detail {
            Some(detail) => writeln!(f, "    {detail}")?,
            None if self.changes.is_empty() => writeln!(f, "    changes nothing")?,
            None => {}
        }
        self.changes.iter().try_for_each(|line| {
            let text = |value: &Option<String>| value.as_deref().map_or("(none)".into(), one_line);
            let change = line
                .note
                .clone()
                .unwrap_or_else(|| format!("{} → {}", text(&line.old), text(&line.new)));
            let name = line.place.file.rsplit(['/', '\\']).next().unwrap_or_default();
            writeln!(f, "    {}: {change}  ({name}:{})", line.key, line.place.line)
        })
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "  {} = {}  ({})", self.key, one_line(&self.value), self.place)
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn one_line(value: &str) -> String {
    if value.is_empty() { "(empty)".into() } else { value.replace('\n', "\\n") }
}
