//! Follows the tutorials word for word, and tries the commands, code and links of every page.

mod page;

use std::path::Path;

use crate::kit::checkout;
use crate::support::running::Running;
use crate::support::{Folder, Output, repository};
use page::{Block, Page};

/// The pages that begin in an empty folder.
const FOLLOWED: [&str; 4] =
    ["docs/tutorial.md", "docs/plugin-tutorial.md", "docs/testing.md", "docs/from-csharp.md"];

/// Writes each file and types each command. A `text` block has lines of the last command's output.
fn follow(path: &str) -> Folder {
    let (folder, mut said, mut watching) = (Folder::new(""), String::new(), None);
    for block @ Block { language, text, place } in &Page::read(path).blocks {
        match (&**language, block.file()) {
            (_, Some(file)) => folder.write(file, text),
            ("sh", _) => {
                assert_eq!(block.commands().count(), text.lines().count(), "{place}");
                for (line, words) in block.commands() {
                    let mut command = folder.command("");
                    command.args(words);
                    watching = None;
                    if line.contains("--watch") {
                        watching.insert(Running::start(command)).until("watching");
                    } else {
                        let output = Output::of(&mut command);
                        let output = if line.ends_with("# fails") {
                            output.exits(1)
                        } else {
                            output.clean()
                        };
                        said = output.stdout + &output.stderr;
                    }
                }
            }
            ("text", _) => {
                for line in text.lines() {
                    watching.iter_mut().for_each(|running| said = running.until(line));
                    assert!(said.contains(line), "{place}: no `{line}` in:\n{said}");
                }
            }
            _ => assert_eq!(
                language, "csharp",
                "{place}: a reader would not know what to do with it"
            ),
        }
    }
    folder
}

#[test]
fn the_lua_tutorial_works() {
    let folder = follow(FOLLOWED[0]);
    folder.run("explain part capsule").clean().shows(&["CosyHeater"]);
}

#[test]
fn the_plugin_tutorial_works() {
    assert!(follow(FOLLOWED[1]).path("spin-0.1.0.zip").is_file());
}

#[test]
fn the_page_on_testing_works() {
    follow(FOLLOWED[2]).run("test").clean().shows(&["4 passed"]);
}

#[test]
fn the_port_from_csharp_works() {
    let folder = follow(FOLLOWED[3]);
    folder.add(
        "--- mods/leaks/leaky.cfg\n@PART[tank400] { MODULE { name = ModuleLeak } }
--- mods/leaks/tests/leak.lua
test('it leaks until it is sealed', function()
  local ship = launch { part = {{ name = 'tank400' }} }
  wait(10) ship.root:module('ModuleLeak'):press('Seal') wait(10)
  assert_near(ship:amount('LiquidFuel'), 179)
end)",
    );
    folder.run("test").clean();
}

/// One that would not end, or that needs what only the reader has, is held against the options alone.
#[test]
fn the_commands_of_the_other_pages_run_in_a_checkout() {
    let (folder, mut failures) = (checkout(), Vec::new());
    folder.run("build").exits(0);
    let pages = Page::all().into_iter().filter(|page| !FOLLOWED.contains(&&*page.path));
    for block in pages.flat_map(|page| page.blocks) {
        for (line, words) in block.commands() {
            let is_endless = words.iter().any(|word| ["--watch", "serve"].contains(&&**word));
            let mut output = Output::of(folder.command("").args(&words).arg("--help"));
            if output.status == Some(0) && !is_endless {
                let names_a_mod = words
                    .iter()
                    .any(|word| word.starts_with("mods/") || word.starts_with("examples/"));
                let real = Output::of(folder.command("").args(&words));
                let is_the_readers = ["error: there is no ", "error: unknown "]
                    .iter()
                    .any(|it| real.stderr.starts_with(it));
                output = if is_the_readers && !names_a_mod { output } else { real };
            }
            if output.status != Some(0) {
                failures.push(format!("{}: {line}\n{}", block.place, output.stderr));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_lua_and_toml_of_every_page_load() {
    let lua = mlua::Lua::new();
    for Block { language, text, place } in Page::all().into_iter().flat_map(|page| page.blocks) {
        if language == "toml" {
            crossfeed_config::parse_toml(&crossfeed_config::Source::new(place, text)).unwrap();
        } else if language == "lua" {
            lua.load(&text).set_name(&place).into_function().unwrap();
            if text.contains("part_module")
                && text.lines().last().is_some_and(|last| last.starts_with("return "))
            {
                let output = Folder::new(&format!("--- mods/m/modules/M.lua\n{text}"))
                    .run("check --deny-warnings");
                assert_eq!(output.status, Some(0), "{place}\n{}", output.stderr);
            }
        }
    }
}

#[test]
fn the_flight_plans_of_every_page_fly() {
    let (folder, mut flown) = (checkout(), 0);
    for block in Page::all().into_iter().flat_map(|page| page.blocks) {
        let has = |words: &[&str]| words.iter().any(|word| block.text.contains(word));
        if block.language == "lua" && has(&["wait", "launch", "edit("]) && !has(&["test(", "self"])
        {
            folder.write("plan.lua", &block.text);
            let output = folder.run("run examples/vessels/hopper.toml --script plan.lua");
            assert_eq!(output.status, Some(0), "{}\n{}", block.place, output.stderr);
            flown += 1;
        }
    }
    assert!(flown > 0);
}

#[test]
fn the_manual_has_every_command_and_option() {
    let (folder, pages) = (Folder::new(""), Page::all());
    let commands = Page::read("docs/commands.md").prose;
    let (mut unread, mut missing) = (vec![String::new()], Vec::new());
    while let Some(command) = unread.pop() {
        let help = folder.run(&format!("{command} --help")).clean().stdout;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names =
            listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
        unread.extend(names.map(|name| format!("{command} {name}").trim().to_owned()));
        missing.extend(Some(command).filter(|command| !commands.contains(&format!("`{command}"))));
        let options = help
            .lines()
            .filter_map(|line| line.split_whitespace().take(2).find(|it| it.starts_with("--")));
        let is_missing = |option: &&str| {
            *option != "--version" && pages.iter().all(|page| !page.prose.contains(option))
        };
        missing.extend(options.filter(is_missing).map(String::from));
    }
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links().into_iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = Path::new(&page.path);
            let target = if file.is_empty() { own.into() } else { own.with_file_name(file) };
            let target = target.to_str().unwrap();
            if !repository(target).exists()
                || !(anchor.is_empty() || Page::read(target).has_anchor(anchor))
            {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
