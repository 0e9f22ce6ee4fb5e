//! Reads whole entries, from a person at a terminal or from a pipe.

use std::io::{BufRead, BufReader, IsTerminal, stdin, stdout};
use std::path::PathBuf;
use std::rc::Rc;

use crossfeed_config::Diagnostic;
use crossfeed_runtime::Prompt;
use filedescriptor::FileDescriptor;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, CompletionType, Config, Context, Editor};

const HISTORY: &str = ".crossfeed_history";
const HISTORY_LENGTH: usize = 1000;

pub enum Input {
    Terminal(Box<Editor<Assistant, FileHistory>>),
    Pipe(BufReader<FileDescriptor>, Rc<Prompt>),
}

pub struct Assistant(Rc<Prompt>);

impl Input {
    pub fn open(prompt: Rc<Prompt>) -> Result<Input, Diagnostic> {
        if !stdin().is_terminal() {
            // Nothing is read ahead, so the process that follows a crash gets every later line.
            let pipe = FileDescriptor::dup(&stdin()).map_err(cannot_read)?;
            return Ok(Input::Pipe(BufReader::with_capacity(1, pipe), prompt));
        }
        let config = Config::builder().max_history_size(HISTORY_LENGTH).map_err(cannot_read)?;
        let config = config.completion_type(CompletionType::List);
        let config = config.behavior(if stdout().is_terminal() {
            Behavior::Stdio
        } else {
            Behavior::PreferTerm
        });
        let mut editor = Editor::with_config(config.build()).map_err(cannot_read)?;
        editor.set_helper(Some(Assistant(prompt)));
        // At first there is none.
        history_path().into_iter().for_each(|path| _ = editor.load_history(&path));
        Ok(Input::Terminal(Box::new(editor)))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Input::Terminal(_))
    }

    /// `None` at the end.
    pub fn read(&mut self) -> Result<Option<String>, Diagnostic> {
        match self {
            Input::Terminal(editor) => match editor.readline("> ") {
                Ok(entry) if ["exit", "quit"].contains(&entry.trim()) => Ok(None),
                Ok(entry) => {
                    _ = editor.add_history_entry(&entry);
                    // A home that cannot be written to costs only the history.
                    history_path().into_iter().for_each(|path| _ = editor.append_history(&path));
                    Ok(Some(entry))
                }
                Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
                Err(ReadlineError::Eof) => Ok(None),
                Err(error) => Err(cannot_read(error)),
            },
            Input::Pipe(pipe, prompt) => {
                let mut bytes = Vec::new();
                let text = |bytes: &[u8]| {
                    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
                };
                while pipe.read_until(b'\n', &mut bytes).map_err(cannot_read)? > 0
                    && prompt.wants_more(&text(&bytes))
                {}
                Ok((!bytes.is_empty()).then(|| text(&bytes).trim_end().to_owned()))
            }
        }
    }
}

fn history_path() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(HISTORY))
}

fn cannot_read(error: impl std::fmt::Display) -> Diagnostic {
    format!("cannot read the input: {error}").into()
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..cursor]))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(match self.0.wants_more(context.input()) {
            true => ValidationResult::Incomplete,
            false => ValidationResult::Valid(None),
        })
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Assistant {}

impl rustyline::Helper for Assistant {}
