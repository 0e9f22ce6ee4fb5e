//! Files as people and their systems save them give the same result as clean ones.

use crate::support::{Folder, Output};

const FILES: [(&str, &str); 6] = [
    ("mods/Fusée 火箭/mod.toml", "name = 'fusée'\nversion = '1.0.0'\n"),
    ("mods/Fusée 火箭/lib/débit.lua", "-- Débit\nreturn [[\nune\nligne]]\n"),
    (
        "mods/Fusée 火箭/modules/Écope.lua",
        "local M = part_module { fields = { rate = 1, on = false, note = '', mode = { type = 'flow_mode' } } }
function M:start() self.note = self.note .. require('fusée.débit') end
function M:fixed_update(dt) if self.on then self.part:request('Ore', self.rate * dt, self.mode) end end
return M\n",
    ),
    (
        "mods/Fusée 火箭/pièces/écope.cfg",
        "// Écope\nPART\n{\n\tname = écope\n\tmass = 1.5\n\tMODULE\n\t{\n\t\tname = Écope\n\t\tnote = Привет\n\
         \t\ton = true\n\t\tmode = ALL_VESSEL\n\t}\n}\n",
    ),
    ("mods/Fusée 火箭/patch.cfg", "@PART[écope]\n{\n\t@MODULE[Écope]\n\t{\n\t\t%rate = 3\n\t}\n}\n"),
    (
        "v.toml",
        "name = 'Ñandú'\n[[part]]\nname = 'oreTank300'\nresources.Ore = 100\n\
         [[part]]\nname = 'écope'\nparent = 'oreTank300'\n",
    ),
];

fn saved(name: impl Fn(&str) -> String, bytes: impl Fn(&str) -> Vec<u8>) -> Folder {
    let folder = Folder::new("");
    FILES.iter().for_each(|(path, text)| folder.write(&name(path), bytes(text)));
    folder
}

fn clean() -> Folder {
    saved(str::to_owned, |text| text.into())
}

fn results(folder: &Folder) -> [String; 2] {
    ["run v.toml --for 1 --json", "check v.toml"].map(|words| folder.run(words).clean().stdout)
}

#[test]
fn the_clean_files_use_all_that_they_hold() {
    let report = clean().run("run v.toml --for 1 --json").clean().json();
    let fields = &crate::support::module(&report, "écope", "Écope")["fields"];
    assert_eq!(fields["note"], "Приветune\nligne");
    crate::support::assert_near(crate::kit::amount(&report, "oreTank300", "Ore"), 97.0, 1e-9);
}

#[test]
fn no_encoding_line_end_or_letter_case_changes_the_result() {
    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(order).collect()
    }
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.trim_end().into(),
        |text| text.replace('\t', "    ").replace("}\n", "} \t\n\n").into(),
        |text| text.replace("on = true", "on = TRUE").replace("ALL_VESSEL", "all_Vessel").into(),
    ];
    let expected = results(&clean());
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(results(&saved(str::to_owned, way)), expected, "way {index}");
    }
}

#[test]
fn no_systems_spelling_of_names_changes_the_result() {
    let ways: [fn(&str) -> String; 3] = [
        |path| path.replace(".cfg", ".CFG").replace(".lua", ".Lua"),
        |path| path.replace("modules", "Modules").replace("lib", "LIB").replace("mod.", "Mod."),
        |path| path.replace('é', "e\u{301}").replace('É', "E\u{301}"),
    ];
    let expected = results(&clean());
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(results(&saved(way, |text| text.into())), expected, "way {index}");
    }
}

#[test]
fn what_editors_and_archivers_leave_behind_is_passed_over() {
    let folder = clean();
    for (path, text) in &FILES[..5] {
        let (above, name) = path.rsplit_once('/').unwrap();
        for litter in ["@~", "@.bak", "@.orig", "#@#", ".@.swp", ".#@"] {
            folder.write(&format!("{above}/{}", litter.replace('@', name)), text);
        }
        folder.write(&format!("{above}/._{name}"), [0, 5, 22, 7, 0, 2]);
        folder.write(&format!("{}/._{name}", above.replace("mods/", "mods/__MACOSX/")), [0, 5]);
    }
    assert_eq!(results(&folder), results(&clean()));
}

#[cfg(unix)]
#[test]
fn a_linked_mod_loads_once_whatever_other_links_there_are() {
    use std::os::unix::fs::symlink;
    let folder = clean();
    std::fs::rename(folder.path("mods/Fusée 火箭"), folder.path("checkout")).unwrap();
    for (link, target) in [
        ("mods/linked", "../checkout"),
        ("mods/again", "."),
        ("checkout/lib/up", ".."),
        ("checkout/top", "../mods"),
        ("checkout/itself.cfg", "itself.cfg"),
        ("checkout/modules/Gone.lua", "nowhere"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    assert_eq!(results(&folder), results(&clean()));
}

#[test]
fn a_decimal_comma_is_named_as_the_cause() {
    let folder = saved(str::to_owned, |text| text.replace("1.5", "1,5").into());
    folder.run("run v.toml").exits(1).says(&["écope.cfg:5", "write decimals with a point"]);
}

#[test]
fn utf16_with_no_byte_order_mark_is_named_as_the_cause() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for (path, text) in FILES {
            let folder = clean();
            folder.write(path, Vec::from_iter(text.encode_utf16().flat_map(order)));
            let causes = [&format!("{path}:1"), "UTF-16 with no byte order mark"];
            folder.run("run v.toml --for 0").exits(1).says(&causes);
            folder.run("check v.toml").exits(1).says(&causes);
        }
    }
}

#[test]
fn a_table_lines_up_in_any_script() {
    let folder = Folder::new(
        "--- mods/火箭/a.cfg\nPART { name = a }\n--- mods/abcd/a.cfg\nPART { name = b }",
    );
    let list = folder.run("list mods").clean().stdout;
    let after = |name| list.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
    assert_eq!(after("火箭"), after("abcd"));
}

#[test]
fn a_flood_of_log_lines_is_cut_off_and_other_modules_are_still_heard() {
    let flood = "function M:update() print(('x'):rep(1 << 20)) end";
    let folder = crate::kit::with_module("", flood);
    folder.write("plan.lua", "wait(10) print('still heard')");
    let output = folder.run("run v.toml --script plan.lua").exits(0);
    let output = output.says(&["Test has logged 32 MB, and the rest is dropped", "still heard"]);
    assert_eq!(output.printed().len(), 31 + 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_none_and_neither_costs_the_save() {
    use std::process::Stdio;
    let folder = clean();
    let full = || std::fs::File::create("/dev/full").unwrap();
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let closed = || Stdio::from(closed.try_clone().unwrap());
    for words in ["run v.toml --save out.sfs", "stages v.toml", "check", "dump"] {
        let mut command = folder.command(words);
        Output::of(command.stdout(full())).exits(1).says(&["No space left"]);
        Output::of(command.stdout(closed())).clean();
        Output::of(command.stdout(Stdio::null()).stderr(full())).exits(0);
    }
    folder.run("run v.toml --save expected.sfs").clean();
    for (words, out) in [("--trace", closed()), ("", full().into()), ("--csv /dev/full", closed())]
    {
        std::fs::remove_file(folder.path("out.sfs")).unwrap();
        let mut command = folder.command(&format!("run v.toml --save out.sfs {words}"));
        Output::of(command.stdout(out).stderr(closed()));
        assert_eq!(folder.read("out.sfs"), folder.read("expected.sfs"), "{words}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_earlier_file() {
    let folder = Folder::new("");
    folder.run("new cosy").clean();
    let tests = "for n = 1, 20 do test(('x'):rep(2000) .. n, function() end) end";
    folder.write("mods/cosy/tests/many.lua", tests);
    for words in ["run --save out.sfs", "run --plot out.svg", "test --junit out.xml"] {
        let file = words.rsplit(' ').next().unwrap();
        folder.run(words).exits(0);
        let before = folder.read(file);
        // No file may grow past a block, as on a disk that fills.
        let mut shell = folder.limited("-f 1", words);
        Output::of(shell.env("CROSSFEED_UNSUPERVISED", "1")).exits(1).says(&["cannot write", file]);
        assert_eq!(folder.read(file), before);
    }
    folder.write("mods/cosy/tests/heater.lua", "test('it saves nothing', function() end)");
    let mut shell = folder.limited("-f 1", "pack cosy");
    let output = Output::of(shell.env("CROSSFEED_UNSUPERVISED", "1")).exits(1);
    assert!(output.stderr.starts_with("error: cannot write cosy-0.1.0.zip"), "{output:?}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 4, "nothing is left beside");
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_written_is_found_out_before_the_work() {
    for words in [
        "run --save /proc/a.sfs",
        "run --csv /proc/a",
        "run --plot /proc/a.svg",
        "test --junit /proc/a",
    ] {
        let output = Folder::new("").run(words).says(&["cannot write /proc/a"]);
        assert_eq!(output.stdout, "", "{words}");
    }
}
