//! Which libraries load, and under which names.

use std::env::consts::DLL_SUFFIX;

use crossfeed_runtime::{Options, Session, Sources};

use crate::compile::{add_c, plugin_path};
use crate::kit::*;
use crate::support::{Folder, module};

#[track_caller]
fn assert_refused(folder: &Folder, reason: &str) {
    let output = folder.run(FLY).says(&[&plugin_path("wild"), "cannot load", reason]);
    assert_eq!(module(&assert_finished(output), "a", "Wild")["status"], "inert");
}

#[test]
fn a_library_cut_short_anywhere_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    for folder in [in_rust("", ""), in_c("", "")] {
        let whole = std::fs::read(folder.path(&plugin_path("wild"))).unwrap();
        let cuts = [0, 1, 64, whole.len() - 1].into_iter();
        for length in cuts.chain((0..12).map(|_| random.usize(..whole.len()))) {
            folder.write(&plugin_path("wild"), &whole[..length]);
            assert_refused(&folder, "truncated, half-written or not a library");
        }
    }
}

#[test]
fn a_library_whose_end_is_yet_to_be_written_is_refused() {
    let folder = in_rust("", "");
    let whole = std::fs::read(folder.path(&plugin_path("wild"))).unwrap();
    for written in [0, 4096, whole.len() / 2, whole.len() * 9 / 10] {
        let mut bytes = whole.clone();
        bytes[written..].fill(0);
        folder.write(&plugin_path("wild"), bytes);
        assert_refused(&folder, "half-written");
    }
}

#[test]
fn a_library_for_another_version_of_the_abi_is_refused() {
    let folder = in_c("", "-Dcrossfeed_plugin_v1=crossfeed_plugin_v2 -DIN_CONSTRUCTOR=abort()");
    assert_refused(&folder, "built for version 2 of the plugin ABI, and this host has version 1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_for_another_processor_is_refused_unless_one_for_this_is_beside_it() {
    let folder = in_c("", "");
    let whole = std::fs::read(folder.path(&plugin_path("wild"))).unwrap();
    let mut foreign = whole.clone();
    // The ELF header's machine: PowerPC, 64 bits.
    foreign[18] = 21;
    folder.write(&plugin_path("wild"), foreign);
    assert_refused(&folder, "built for another platform: Elf on PowerPc64");
    folder.write("mods/wild/plugins/here/wild.so", whole);
    folder.run(FLY).clean();
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_that_needs_a_missing_one_is_refused() {
    let folder = in_c("", "-Wl,--no-as-needed -lm");
    let mut bytes = std::fs::read(folder.path(&plugin_path("wild"))).unwrap();
    let at = bytes.windows(7).position(|name| name == b"libm.so").unwrap();
    bytes[at + 3] = b'_';
    folder.write(&plugin_path("wild"), bytes);
    assert_refused(&folder, "the system refused it: lib_.so");
}

#[test]
fn a_library_without_the_entry_never_runs() {
    let folder = in_c("", "");
    let source =
        "#include <stdlib.h>\n__attribute__((constructor)) static void run(void) { abort(); }";
    add_c(&folder, "helper", source, "");
    folder.run(FLY).exits(0).says(&["is not loaded: it is not a Crossfeed plugin"]);

    // What the game's mods bring with them is passed over in silence.
    let library = std::fs::read(folder.path(&plugin_path("helper"))).unwrap();
    std::fs::remove_dir_all(folder.path("mods/helper")).unwrap();
    folder.write(&format!("mods/game/Plugins/helper{DLL_SUFFIX}"), library);
    let other = if cfg!(target_vendor = "apple") { "so" } else { "dylib" };
    folder.write(&format!("mods/wild/plugins/wild.{other}"), "another system's");
    folder.run(FLY).clean();
}

#[test]
fn no_native_loads_nothing() {
    let output = in_c("", "-DIN_CONSTRUCTOR=abort()").run(&format!("{FLY} --no-native")).exits(0);
    assert_eq!(module(&output.json(), "a", "Wild")["status"], "inert");
}

#[test]
fn a_name_defined_twice_is_an_error_that_names_both_files() {
    for lua in ["mods/wild/modules/Wild.lua", "mods/a/modules/Wild.lua", "mods/z/modules/Wild.lua"]
    {
        let folder = in_c("", "");
        folder.write(lua, "return part_module { fields = { deed = '' } }");
        assert_finished(folder.run(FLY).says(&["defined twice", lua, &plugin_path("wild")]));
    }
    let folder = in_rust("", "");
    add_c(&folder, "zoo", WILD_C, "");
    let files = [plugin_path("wild"), plugin_path("zoo")];
    assert_finished(folder.run(FLY).says(&["defined twice", &files[0], &files[1]]));
}

#[test]
fn a_plugins_module_replaces_a_bundled_one() {
    let folder = Folder::new("--- v.toml\npart = [{ id = 'a', name = 'decoupler' }]");
    add_c(&folder, "wild", WILD_C, "-DNAME=\"ModuleDecouple\"");
    let report = folder.run(FLY).exits(0).json();
    assert_eq!(module(&report, "a", "ModuleDecouple")["fields"]["ticks"], 50);
}

#[test]
fn a_module_that_is_badly_declared_cannot_load() {
    for (more, message) in [
        ("CF_ENTRY(\"versoin\",2)", "did you mean `version`?"),
        ("CF_ENTRY(\"events\",CF_MAP(CF_ENTRY(\"Poke\",cf_list(0,0))))", "did you mean `poke`?"),
    ] {
        let output = in_c("", &format!("-DMORE={more}")).run(FLY);
        assert_finished(output.says(&["Wild of mod `wild` cannot load", "wild.c:", message]));
    }
    in_c("", "-DMETHOD=\"OnStart\"").run(FLY).exits(0).says(&["did you mean `on_start`?"]);
    in_c("", "-DMETHOD=\"ticks\"").run(FLY).exits(1).says(&["both a field and a method"]);
}

#[test]
fn a_thousand_loads_leave_the_host_alive_and_each_runs_the_code_that_is_there_now() {
    let folder = in_rust("", "");
    add_c(&folder, "spare", WILD_C, "");
    let [rust, c] =
        ["wild", "spare"].map(|it| std::fs::read(folder.path(&plugin_path(it))).unwrap());
    std::fs::remove_dir_all(folder.path("mods/spare")).unwrap();
    // The other mods would only slow this down.
    folder.add("--- mods/stock/mod.toml\n--- mods/starter/mod.toml");
    std::fs::remove_dir_all(folder.path("mods/sound")).unwrap();
    folder.add("--- mods/wild/rig.cfg\nPART { name = rig\n MODULE { name = Wild } }");
    folder.write("v.toml", "part = [{ id = 'a', name = 'rig' }]");
    for round in 0..1010 {
        let is_rust = round % 101 != 0;
        folder.write(&plugin_path("wild"), if is_rust { &rust } else { &c });
        let sources = Sources { folders: vec![folder.path("mods")], ..Sources::default() };
        let session = Session::load(Options { sources, ..Options::default() });
        assert!(session.open(&folder.path("v.toml")), "{:?}", session.host.take_diagnostics());
        let report = serde_json::to_value(session.host.report()).unwrap();
        assert_eq!(module(&report, "a", "Wild")["fields"].get("gauge").is_some(), is_rust);
    }
}
