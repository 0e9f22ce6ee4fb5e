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
    /// Only the journal fills these in.
    pub new_columns: Vec<Column>,
}

pub struct Journal {
    file: File,
    columns_kept: usize,
}

impl Journal {
    /// Also returns the readings that are there, but for those from `now` on, which will be flown again.
    pub fn open(folder: &Path, now: f64) -> io::Result<(Journal, Vec<Reading>)> {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).open(folder.join(FILE))?;
        let (mut readings, mut length, mut kept) = (Vec::new(), 0, (0, 0));
        // A crash may have cut the last line short.
        for line in BufReader::new(&file).lines().map_while(Result::ok) {
            let Ok(reading) = serde_json::from_str::<Reading>(&line) else { break };
            length += line.len() as u64 + 1;
            kept = if reading.time < now { (readings.len() + 1, length) } else { kept };
            readings.push(reading);
        }
        readings.truncate(kept.0);
        file.set_len(kept.1)?;
        let columns_kept = readings.iter().map(|reading| reading.new_columns.len()).sum();
        Ok((Journal { file, columns_kept }, readings))
    }

    pub fn add(&mut self, reading: &mut Reading, columns: &[Column]) -> io::Result<()> {
        let known = std::mem::replace(&mut self.columns_kept, columns.len());
        reading.new_columns = columns[known..].to_vec();
        self.file.write_all((serde_json::to_string(reading)? + "\n").as_bytes())
    }
}

fn write_cells<S: Serializer>(values: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(to_json))
}

fn read_cells<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Value>, D::Error> {
    Ok(Vec::deserialize(deserializer)?.iter().map(from_json).collect())
}
