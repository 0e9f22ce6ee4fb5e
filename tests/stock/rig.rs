//! Vessels and flight plans in a line or two.

use crate::support::{Folder, Output};

const HELPERS: &str = r#"
function near(actual, expected, tolerance)
  if not (math.abs(actual - expected) <= (tolerance or 1e-9) * math.max(1, math.abs(expected))) then
    error(actual .. " is not " .. expected, 2)
  end
end
function mod(id, name) return ship:part(id):module(name) end
function used(resource, seconds)
  local before = ship:amount(resource)
  wait(seconds)
  return before - ship:amount(resource)
end
"#;

/// Each line is `id name parent`, and then lines of TOML with `;` before each.
pub fn vessel(lines: &str) -> String {
    let part = |line: &str| {
        let (head, more) = line.split_once(';').unwrap_or((line, ""));
        let keys = ["id", "name", "parent", "attach"].iter().zip(head.split_whitespace());
        let keys: String = keys.map(|(key, value)| format!("{key} = \"{value}\"\n")).collect();
        format!("[[part]]\n{keys}{}\n", more.replace(';', "\n"))
    };
    lines.lines().filter(|line| !line.trim().is_empty()).map(part).collect()
}

/// A folder with `ship.toml`, and parts of its own. In those, `;` ends a line.
pub fn hangar(parts: &str, lines: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("mods/test/parts.cfg", parts.replace(';', "\n"));
    folder.write("ship.toml", vessel(lines));
    folder
}

pub fn plan(folder: &Folder, script: &str) {
    folder.write(
        "plan.lua",
        format!("local near, mod, used {}\n{script}", HELPERS.replace('\n', " ")),
    );
}

/// Flies a plan, which checks what it sees with `assert` and `near`.
#[track_caller]
pub fn fly(folder: &Folder, options: &str, script: &str) -> Output {
    plan(folder, &format!("{script}\nprint('done')"));
    let output = folder.run(&format!("run ship.toml --script plan.lua {options}")).clean();
    assert_eq!(output.printed().last(), Some(&"done"));
    output
}

#[track_caller]
pub fn check(lines: &str, script: &str) {
    fly(&hangar("", lines), "", script);
}
