//! The results so far, kept where the next worker finds them if a test takes this one down.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::supervisor;

/// One step: a test, or the loading that comes before each.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// The place of its file in the suite, and of the test in the file.
    pub place: (usize, Option<usize>),
    pub owner: String,
    pub file: String,
    pub name: String,
    pub line: Option<usize>,
    pub shuffle: Option<u64>,
    pub seconds: f64,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub has_ended: bool,
}

pub struct Journal {
    /// The steps that have ended.
    pub records: Vec<Record>,
    /// The step in which the worker before this one crashed, and what it did.
    pub crashed: Option<(Record, String)>,
    file: Option<File>,
}

fn path() -> Option<PathBuf> {
    Some(supervisor::code_options().supervision?.folder.join("tests.jsonl"))
}

/// Whether an earlier worker of this command has come as far as the tests.
pub fn has_begun() -> bool {
    path().is_some_and(|path| path.exists())
}

impl Record {
    pub fn is_test(&self) -> bool {
        self.place.1.is_some()
    }
}

impl Journal {
    pub fn open() -> io::Result<Journal> {
        let Some(path) = supervisor::resume_from().and(path()) else {
            return Ok(Journal { records: vec![], crashed: None, file: None });
        };
        let file = File::options().read(true).append(true).create(true).open(path)?;
        let lines = serde_json::Deserializer::from_reader(io::BufReader::new(&file)).into_iter();
        let mut records = lines.collect::<Result<Vec<Record>, _>>()?;
        let crash = supervisor::code_options().supervision.and_then(|it| it.pardon());
        let crashed = records.pop_if(|last| !last.has_ended).zip(crash.map(ToString::to_string));
        records.retain(|record| record.has_ended);
        Ok(Journal { records, crashed, file: Some(file) })
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.records.extend(record.has_ended.then(|| record.clone()));
        let line = serde_json::to_vec(record)?;
        self.file.as_mut().map_or(Ok(()), |file| file.write_all(&line))
    }
}
