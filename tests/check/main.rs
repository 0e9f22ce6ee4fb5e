//! `check`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod lua;
mod patches;
mod report;
mod vessels;

use support::Folder;

/// Each problem as `file:line: severity: message; hints`.
fn problems(folder: &Folder, words: &str) -> Vec<String> {
    let report = folder.run(&format!("check --json {words}")).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let line = |problem: &serde_json::Value| {
        let [file, severity, message] =
            ["file", "severity", "message"].map(|key| text(&problem[key]));
        let hints: String = problem["hints"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hint| format!("; {}", text(hint)))
            .collect();
        format!("{file}:{}: {severity}: {message}{hints}", problem["line"])
    };
    report["diagnostics"].as_array().unwrap().iter().map(line).collect()
}

/// The files have just one problem, whose line holds all these texts.
#[track_caller]
fn finds(files: &str, texts: &[&str]) {
    let found = problems(&Folder::new(files), "");
    let is_it = |problem: &String| texts.iter().all(|text| problem.contains(text));
    assert!(found.len() == 1 && is_it(&found[0]), "{files}\nwanted {texts:?}, found {found:#?}");
}

#[track_caller]
fn passes(files: &str) {
    assert_eq!(problems(&Folder::new(files), ""), [""; 0], "{files}");
}
