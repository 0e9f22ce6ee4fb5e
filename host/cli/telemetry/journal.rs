//! Keeps the readings of a watched run where the process that follows a crash will find them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use crossfeed_runtime::{from_json, to_json};
use crossfeed_sdk::Value;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::column::Column;

const FILE: &str = "telemetry.jsonl";

/// The vessel at one moment.
#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub time: f64,
    #[serde(serialize_with = "write_cells", deserialize_with = "read_cells")]
    pub values: Vec<Value>,
    pub stages: Vec<i32>,
    /// The vessel's name, if it has just been launched.
    pub title: Option<String>,
}

/// A line of the file: the columns that are new, and a reading.
pub type Line = (Vec<Column>, Reading);

pub struct Journal {
    file: File,
    columns_kept: usize,
}

impl Journal {
    /// Also returns the lines that are there, but for those from `now` on, which will be flown again.
    pub fn open(folder: &Path, now: f64) -> io::Result<(Journal, Vec<Line>)> {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).open(folder.join(FILE))?;
        let (mut lines, mut length, mut kept) = (Vec::new(), 0, (0, 0));
        // A crash may have cut the last line short.
        for text in BufReader::new(&file).lines().map_while(Result::ok) {
            let Ok((columns, reading)) = serde_json::from_str::<Line>(&text) else { break };
            length += text.len() as u64 + 1;
            kept = if reading.time < now { (lines.len() + 1, length) } else { kept };
            lines.push((columns, reading));
        }
        lines.truncate(kept.0);
        file.set_len(kept.1)?;
        let columns_kept = lines.iter().map(|(columns, _)| columns.len()).sum();
        Ok((Journal { file, columns_kept }, lines))
    }

    pub fn add(&mut self, reading: &Reading, columns: &[Column]) -> io::Result<()> {
        let known = std::mem::replace(&mut self.columns_kept, columns.len());
        let text = serde_json::to_string(&(&columns[known..], reading))?;
        self.file.write_all((text + "\n").as_bytes())
    }
}

fn write_cells<S: Serializer>(values: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(to_json))
}

fn read_cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.iter().map(from_json).collect())
}
