//! Short ways to write configs and what becomes of them. In both, `;` ends a line.

use crate::support::{Folder, Output};

pub fn folder(files: &str) -> Folder {
    Folder::new(&files.replace(';', "\n"))
}

/// Dumps a mod `m` whose one config is `text`.
pub fn dump(text: &str) -> Output {
    folder(&format!("--- mods/m/a.cfg\n{text}")).run("dump --no-starter")
}

/// The nodes of a dump, on one line: `A{x=1;B{}}`.
pub fn nodes(output: &Output) -> String {
    let lines = output.stdout.lines().filter(|line| line.starts_with('\t'));
    let lines = lines.map(|line| line.trim_start_matches('\t'));
    let short = |line: &str| match line.split_once(" = ") {
        Some(("parentUrl", _)) => String::new(),
        Some((key, value)) => format!("{key}={value};"),
        None => line.to_owned(),
    };
    lines.map(short).collect::<String>().replace(";}", "}")
}

/// The errors and warnings that `dump` counted.
pub fn tally(output: &Output) -> (usize, usize) {
    let Some(line) = output.stderr.lines().find(|line| line.starts_with("patched with ")) else {
        return (0, 0);
    };
    let mut numbers = line.split(' ').filter_map(|word| word.replace(',', "").parse().ok());
    (numbers.next().unwrap(), numbers.next().unwrap())
}

/// The config gives these nodes, with so many errors.
#[track_caller]
pub fn gives(text: &str, expected: &str, errors: usize) {
    let output = dump(text);
    assert_eq!(
        (&*nodes(&output), tally(&output).0),
        (expected, errors),
        "{text}\n{}",
        output.stderr
    );
    output.exits(i32::from(errors > 0));
}

/// For each row: a patch with that body turns a node that holds `before` into that, with so many errors.
#[track_caller]
pub fn edits(before: &str, rows: &[(&str, &str, usize)]) {
    for (body, after, errors) in rows {
        gives(&format!("N{{;{before};}};@N{{;{body};}}"), &format!("N{{{after}}}"), *errors);
    }
}
