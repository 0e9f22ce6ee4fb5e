//! Sets of action groups.

use std::fmt;

use crossfeed_config::{Diagnostic, unknown};
use crossfeed_sdk::Value;

const NAMES: [&str; 17] = [
    "Stage", "Gear", "Light", "RCS", "SAS", "Brakes", "Abort", "Custom01", "Custom02", "Custom03",
    "Custom04", "Custom05", "Custom06", "Custom07", "Custom08", "Custom09", "Custom10",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Groups(u32);

impl Groups {
    pub const STAGE: Groups = Groups(1);

    /// Each group, with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Groups)> {
        NAMES.into_iter().zip((0..).map(|place| Groups(1 << place)))
    }

    /// One group, by its name in any letter case, or a custom one by its number.
    pub fn named(name: &str) -> Result<Groups, Diagnostic> {
        let custom = format!("Custom{name:0>2}");
        let found = Groups::all().find(|row| row.0.eq_ignore_ascii_case(name) || row.0 == custom);
        found.map(|row| row.1).ok_or_else(|| unknown("action group", name, NAMES))
    }

    /// Names divided by commas, as the game saves them.
    pub fn parse(text: &str) -> Result<Groups, Diagnostic> {
        let is_group = |name: &&str| !name.is_empty() && !name.eq_ignore_ascii_case("None");
        let mut names = text.split(',').map(str::trim).filter(is_group);
        names.try_fold(Groups(0), |groups, name| Ok(groups.with(Groups::named(name)?, true)))
    }

    /// A name, a number, or a list of those.
    pub fn from_value(value: &Value) -> Result<Groups, Diagnostic> {
        match value {
            Value::Text(text) => Groups::parse(text),
            Value::List(items) => items.iter().try_fold(Groups(0), |groups, item| {
                Ok(groups.with(Groups::from_value(item)?, true))
            }),
            other => {
                Groups::named(&other.as_integer().map_or(other.to_string(), |n| n.to_string()))
            }
        }
    }

    pub fn with(self, other: Groups, on: bool) -> Groups {
        Groups(if on { self.0 | other.0 } else { self.0 & !other.0 })
    }

    pub fn meets(self, other: Groups) -> bool {
        self.0 & other.0 != 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Groups::all().filter(move |row| self.meets(row.1)).map(|row| row.0)
    }
}

impl fmt::Display for Groups {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.names().collect();
        if names.is_empty() { f.write_str("None") } else { f.write_str(&names.join(", ")) }
    }
}
