//! Runs flight plans that check things for themselves, and compares reports.

use crate::kit::{hangar, module_file, rig_file};
use crate::support::{Folder, Output, repository};

/// What every plan here may call. It goes on the plan's first line, so that lines keep their numbers.
const CHECKS: &str = "
    local function is(actual, expected)
      local near = type(expected) == 'number' and math.type(actual)
        and math.abs(actual - expected) <= 1e-9 * math.max(1, math.abs(expected))
      if actual ~= expected and not near then error(tostring(actual) .. ' is not ' .. tostring(expected), 2) end
    end
    local function refused(text, act, ...)
      local ok, message = pcall(act, ...)
      if ok or not message:find(text, 1, true) then error('not refused with `' .. text .. '`: ' .. tostring(message), 2) end
    end
    local function set(subject, key, value) subject[key] = value end
    local function names(list, key)
      local words = {}
      for index, item in ipairs(list) do words[index] = key and tostring(item[key]) or item end
      return table.concat(words, ' ')
    end
    local function ids(parts) return names(parts, 'id') end ";

const END: &str = "the plan has ended";

/// Runs a plan to its end. `words` has the vessel, and any options.
#[track_caller]
pub fn follow(folder: &Folder, words: &str, plan: &str) -> Output {
    folder.write("plan.lua", format!("{}{plan}\nprint('{END}')", CHECKS.replace('\n', " ")));
    let output = folder.run(&format!("run {words} --script plan.lua --json"));
    // A plan's `pcall` would hide it.
    assert!(!output.stderr.contains("panicked"), "{}", output.stderr);
    output.says(&[END])
}

/// Flies `v.toml` by a plan, with no error or warning.
#[track_caller]
pub fn passes(folder: &Folder, plan: &str) -> Output {
    follow(folder, "v.toml", plan).clean()
}

/// What modules and the plan printed.
pub fn said(output: &Output) -> Vec<&str> {
    output.printed().into_iter().filter(|&line| line != END).collect()
}

/// A vessel whose parts named `rig` have the module `Test`, whose class is `M`.
pub fn rigged(rows: &str, fields: &str, body: &str) -> Folder {
    hangar(rows, &(rig_file(&["Test"]) + &module_file("test", "Test", fields, body)))
}

/// Adds the showcase mods that need no compiler.
pub fn with_showcase(folder: Folder) -> Folder {
    for entry in std::fs::read_dir(repository("mods")).unwrap().map(Result::unwrap) {
        if entry.path().join("modules").exists() && entry.file_name() != "stock" {
            copy(&folder, &format!("mods/{}", entry.file_name().display()));
        }
    }
    folder
}

/// Copies a file or a folder of the repository to the same path in `folder`.
fn copy(folder: &Folder, path: &str) {
    match std::fs::read_dir(repository(path)) {
        Ok(entries) => entries.for_each(|entry| {
            copy(folder, &format!("{path}/{}", entry.unwrap().file_name().display()))
        }),
        Err(_) => folder.write(path, std::fs::read(repository(path)).unwrap()),
    }
}
