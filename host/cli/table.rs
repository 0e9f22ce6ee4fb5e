//! Lays out results for a terminal.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::console::Console;
use crate::units::grouped;

/// Longer lists lose their middle.
const MAX_ROWS: usize = 60;
/// A wider cell sticks out, and does not widen every other row.
const MAX_WIDTH: usize = 200;

/// Prints a command's result, for a person or as JSON.
pub fn print_result(console: &mut Console, json: bool, result: &(impl Display + Serialize)) {
    if !json {
        return console.print_text(&result.to_string());
    }
    console.print(|out| {
        // JSON must escape only ASCII's controls, but a terminal obeys these too.
        let (text, mut from) = (serde_json::to_string_pretty(result)?, 0);
        for (at, control) in text.match_indices(|c| ('\u{7f}'..='\u{9f}').contains(&c)) {
            write!(out, "{}", &text[from..at])?;
            control.chars().try_for_each(|c| write!(out, "\\u{:04x}", u32::from(c)))?;
            from = at + control.len();
        }
        writeln!(out, "{}", &text[from..])
    });
}

pub fn write_table<const N: usize>(
    f: &mut Formatter,
    heading: [&str; N],
    to_right: [bool; N],
    mut rows: Vec<[String; N]>,
) -> fmt::Result {
    if rows.len() > MAX_ROWS {
        let mut gap: [String; N] = std::array::from_fn(|_| String::new());
        gap[N - 1] = format!("… {} more …", grouped((rows.len() - MAX_ROWS) as f64, 0));
        rows.splice(MAX_ROWS / 2..rows.len() - MAX_ROWS / 2, [gap]);
    }
    write_whole_table(f, heading, to_right, rows)
}

pub fn write_whole_table<const N: usize>(
    f: &mut Formatter,
    heading: [&str; N],
    to_right: [bool; N],
    mut rows: Vec<[String; N]>,
) -> fmt::Result {
    rows.insert(0, heading.map(String::from));
    for cell in rows.iter_mut().flatten().filter(|cell| cell.contains(['\n', '\t'])) {
        *cell = cell.replace('\n', "\\n").replace('\t', " ");
    }
    let widths: [usize; N] = std::array::from_fn(|i| {
        let widths = rows.iter().map(|row| row[i].width());
        widths.filter(|&width| width <= MAX_WIDTH).fold(0, usize::max)
    });
    for row in &rows {
        let mut line = String::new();
        for ((cell, width), to_right) in row.iter().zip(widths).zip(to_right) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line +=
                &if to_right { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") };
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    Ok(())
}

/// As much of a description as fits a cell.
pub fn first_line(text: Option<&str>) -> String {
    text.and_then(|text| text.trim().lines().next()).unwrap_or_default().into()
}
