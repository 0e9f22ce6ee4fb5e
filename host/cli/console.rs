//! Writes logs, traces and diagnostics to standard error, and results to standard output.

use std::io::{self, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use crossfeed_config::Diagnostic;
use crossfeed_sim::Trace;
use crossterm::terminal::{Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{cursor, queue};

pub const WRONG_USAGE: u8 = 2;

/// Of a longer line in a message or a quoted file, only so many bytes are shown.
const MAX_LINE: usize = 5000;

/// Whether there are lines below the cursor that the next output must wipe.
static FOOTER: AtomicBool = AtomicBool::new(false);

pub fn has_footer() -> bool {
    FOOTER.load(Relaxed)
}

/// Shows lines below all output, in the place of any that were there, until more is written.
pub fn set_footer(lines: &[String]) {
    let mut frame = Vec::new();
    _ = queue!(frame, cursor::Hide, DisableLineWrap);
    for line in lines {
        _ = queue!(
            frame,
            crossterm::style::Print(line),
            Clear(ClearType::UntilNewLine),
            crossterm::style::Print("\r\n")
        );
    }
    _ = queue!(frame, Clear(ClearType::FromCursorDown), EnableLineWrap);
    _ = match u16::try_from(lines.len()) {
        Ok(height @ 1..) => queue!(frame, cursor::MoveUp(height)),
        _ => queue!(frame, cursor::Show),
    };
    _ = io::stderr().write_all(&frame);
    FOOTER.store(!lines.is_empty(), Relaxed);
}

fn wipe_footer() {
    if has_footer() {
        set_footer(&[]);
    }
}

static LISTENER: OnceLock<fn(&log::Record)> = OnceLock::new();

/// Gives each record that is logged from now on to `listener` as well.
pub fn also_log_to(listener: fn(&log::Record)) {
    LISTENER.get_or_init(|| listener);
}

pub fn start_logging() {
    let filter = env_logger::Env::new().filter_or("CROSSFEED_LOG", "info");
    let format = |out: &mut env_logger::fmt::Formatter, record: &log::Record| {
        LISTENER.get().inspect(|listener| listener(record));
        wipe_footer();
        writeln!(
            out,
            "{}: {}",
            record.level().as_str().to_lowercase(),
            printable(&record.args().to_string())
        )
    };
    // The file watcher remarks on every folder that is deleted under it.
    env_logger::Builder::from_env(filter)
        .filter_module("notify", log::LevelFilter::Warn)
        .format(format)
        .init();
}

/// Text from a mod, with whatever would steer a terminal spelt out.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !"\n\t".contains(character) {
            true => safe.extend(character.escape_default()),
            false => safe.push(character),
        }
    }
    safe
}

pub fn trace(call: Trace) {
    let time = call.time.map_or("prefab".into(), |time| format!("{time:.2}"));
    let indent = "  ".repeat(call.depth);
    let line = format!("trace {time:>8} {indent}{} {} {}\n", call.part, call.module, call.hook);
    wipe_footer();
    // With nowhere to complain to, a closed standard error is let be.
    _ = io::stderr().write_all(printable(&line).as_bytes());
}

/// Prints diagnostics, and remembers what they mean for the exit status.
pub struct Console {
    deny_warnings: bool,
    failed: bool,
}

impl Console {
    pub fn new(deny_warnings: bool) -> Console {
        Console { deny_warnings, failed: false }
    }

    pub fn show(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.note(diagnostic.is_error(), !diagnostic.is_error());
            wipe_footer();
            _ = writeln!(anstream::stderr(), "{}\n", render(&diagnostic));
        }
    }

    /// Shows the error that ends a command early, and gives the status to exit with.
    pub fn fail(&mut self, error: Diagnostic) -> ExitCode {
        self.show([error]);
        ExitCode::FAILURE
    }

    /// As `fail`, where the command itself is wrong.
    pub fn refuse(&mut self, error: Diagnostic) -> ExitCode {
        self.show([error]);
        ExitCode::from(WRONG_USAGE)
    }

    /// Counts errors and warnings towards the exit status, without showing them.
    pub fn note(&mut self, has_errors: bool, has_warnings: bool) {
        self.failed |= has_errors || has_warnings && self.deny_warnings;
    }

    /// Writes the result. A reader that has seen enough and closed the pipe is no failure.
    pub fn print(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let mut out = io::BufWriter::new(io::stdout().lock());
        let error = write(&mut out).and_then(|()| out.flush()).err();
        let error = error.filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        self.show(error.map(|error| format!("cannot write the result: {error}").into()));
    }

    /// Writes a result that may hold text from mods.
    pub fn print_text(&mut self, text: &str) {
        self.print(|out| out.write_all(printable(text).as_bytes()));
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.failed))
    }
}

fn render(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(abridged(&diagnostic.message)));
    let mut hints = diagnostic.hints.clone();
    if let Some(span) = diagnostic.span.as_ref().filter(|span| span.known_line().is_none()) {
        // A plugin has no text to quote.
        group = group.element(Origin::path(printable(span.file())));
    } else if let Some(span) = &diagnostic.span {
        let (line, marked) = around_mark(span.excerpt());
        hints.extend(look_alike_hint(line).filter(|_| diagnostic.is_error()));
        // The renderer spells out only ASCII's controls. The others are two bytes long, as this is.
        let line = line.replace(|c: char| c.is_control() && !c.is_ascii(), "·");
        let snippet = Snippet::source(line).path(printable(span.file())).line_start(span.line());
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
    }
    let hints = hints.iter().map(|hint| Level::HELP.message(abridged(hint)));
    Renderer::styled().render(&[group.elements(hints)])
}

/// A message that quotes a huge value loses the middle of it.
fn abridged(text: &str) -> String {
    let cut = |line: &str| {
        if line.len() <= MAX_LINE {
            return printable(line);
        }
        let head = &line[..line.floor_char_boundary(MAX_LINE / 10)];
        let tail = &line[line.ceil_char_boundary(line.len() - MAX_LINE / 10)..];
        printable(&format!("{head}…{tail}"))
    };
    text.split('\n').map(cut).collect::<Vec<_>>().join("\n")
}

/// The renderer shows little of a long line, but takes 30 times its size in memory.
fn around_mark((line, marked): (&str, Range<usize>)) -> (&str, Range<usize>) {
    let start = line.floor_char_boundary(marked.start.saturating_sub(MAX_LINE / 2));
    let end = line.floor_char_boundary(start + MAX_LINE);
    (&line[start..end], marked.start - start..marked.end.min(end) - start)
}

/// Names a character that web pages and word processors put in place of a plain one.
fn look_alike_hint(line: &str) -> Option<String> {
    line.chars().find_map(|character| {
        let name = match character {
            '\u{a0}' | '\u{202f}' => "a no-break space",
            '\u{200b}' | '\u{feff}' => "an invisible character",
            '‘' | '’' | '“' | '”' => "a curly quote",
            '−' | '–' => "a dash that is no minus sign",
            _ => return None,
        };
        Some(format!("this line holds {name}, U+{:04X}; was it pasted?", u32::from(character)))
    })
}
