//! The end of the log, for pages to read.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

const MAX_LINES: usize = 500;
const MAX_LINE_BYTES: usize = 8000;

#[derive(Clone, Serialize)]
pub(crate) struct Line {
    /// From 1.
    number: u64,
    /// A level of the log, or `input` or `answer` for the prompt.
    kind: String,
    text: String,
}

static LINES: Mutex<VecDeque<Line>> = Mutex::new(VecDeque::new());

fn lines() -> MutexGuard<'static, VecDeque<Line>> {
    LINES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shows a record of the log on the page too.
pub fn hear(record: &log::Record) {
    write(&record.level().as_str().to_lowercase(), record.args().to_string());
}

pub(crate) fn write(kind: &str, mut text: String) {
    if text.len() > MAX_LINE_BYTES {
        text = format!("{}…", &text[..text.floor_char_boundary(MAX_LINE_BYTES)]);
    }
    let mut lines = lines();
    let number = lines.back().map_or(1, |last| last.number + 1);
    if lines.len() == MAX_LINES {
        lines.pop_front();
    }
    lines.push_back(Line { number, kind: kind.into(), text });
}

pub(crate) fn after(number: u64) -> Vec<Line> {
    lines().iter().filter(|line| line.number > number).cloned().collect()
}
