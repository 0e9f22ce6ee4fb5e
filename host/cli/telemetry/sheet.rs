//! The CSV file. Rows wait in a temporary file, since a later one may bring a new column.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use crossfeed_config::Diagnostic;
use crossfeed_sdk::Value;
use csv::{ReaderBuilder, Writer, WriterBuilder};

use super::column::Column;

const MAX_MEGABYTES: usize = 1000;

pub struct Sheet {
    rows: Writer<File>,
    /// An instant gets one row, with the state at its end, so the last row is held back.
    last: Option<Row>,
    failure: Option<csv::Error>,
    bytes: usize,
    /// The time of the last row, once there is no room for more.
    filled_at: Option<f64>,
}

struct Row {
    time: f64,
    values: Vec<Value>,
    stages: Vec<i32>,
}

impl Sheet {
    pub fn new() -> io::Result<Sheet> {
        let rows = WriterBuilder::new().flexible(true).from_writer(tempfile::tempfile()?);
        Ok(Sheet { rows, last: None, failure: None, bytes: 0, filled_at: None })
    }

    pub fn is_full(&self) -> bool {
        self.filled_at.is_some()
    }

    /// The error for a table that ends before the flight does.
    pub fn shortfall(&self, path: &Path) -> Option<Diagnostic> {
        let (path, time) = (path.display(), self.filled_at?);
        let message = format!("{path} ends at {time} s, where it reached {MAX_MEGABYTES} MB");
        Some(Diagnostic::error(message).hint("raise --every, or record fewer fields".to_owned()))
    }

    pub fn add(&mut self, time: f64, values: Vec<Value>, stages: impl Iterator<Item = i32>) {
        // Ticks of 0.02 s do not add up to round numbers.
        let time = if time < 1e6 { (time * 1e9).round() / 1e9 } else { time };
        let earlier = self.last.take_if(|row| row.time == time).map(|row| row.stages);
        let previous = self.last.as_ref().map(|row| row.time);
        self.flush();
        self.filled_at = self.filled_at.or(previous.filter(|_| self.bytes > MAX_MEGABYTES << 20));
        let stages = earlier.into_iter().flatten().chain(stages).collect();
        self.last = (!self.is_full()).then_some(Row { time, values, stages });
    }

    pub fn write(mut self, file: &mut File, columns: &[Column]) -> csv::Result<()> {
        self.flush();
        self.failure.map_or(Ok(()), Err)?;
        let mut rows = self.rows.into_inner().map_err(|error| error.into_error())?;
        rows.rewind()?;
        let mut out = Writer::from_writer(file);
        let names = columns.iter().map(|column| as_text(&column.name));
        out.write_record(["time".into()].into_iter().chain(names).chain(["event".into()]))?;
        for row in
            ReaderBuilder::new().has_headers(false).flexible(true).from_reader(rows).records()
        {
            let row = row?;
            // Only resources come late, and until then the vessel had none.
            let values = row.iter().skip(1).chain(std::iter::repeat("0")).take(columns.len() + 1);
            out.write_record(values.chain([&row[0]]))?;
        }
        Ok(out.flush()?)
    }

    fn flush(&mut self) {
        let Some(Row { time, values, stages }) = self.last.take() else { return };
        let events: Vec<_> = stages.iter().map(|stage| format!("stage {stage}")).collect();
        let cells =
            [events.join("; "), time.to_string()].into_iter().chain(values.iter().map(cell));
        let cells = cells.inspect(|cell| self.bytes += cell.len() + 1);
        self.failure = self.failure.take().or(self.rows.write_record(cells).err());
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Nil => String::new(),
        Value::Text(text) => as_text(text),
        other => other.to_string(),
    }
}

/// Keeps a spreadsheet from taking text for a formula.
fn as_text(text: &str) -> String {
    let is_risky =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_risky { format!("'{text}") } else { text.into() }
}
