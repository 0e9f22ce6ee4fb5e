//! Which files load, in what order, and which mods count as installed.

use crate::kit::{dump, folder, gives, nodes, tally};

#[test]
fn files_load_depth_first_and_before_their_sibling_folders() {
    let folder = folder(
        "--- mods/b/Z.cfg;Third{};--- mods/b/a/x.cfg;Fourth{};--- mods/b/y.cfg;Second{}
--- mods/A/deep/er/x.cfg;First{};--- mods/_c/x.cfg;Fifth{}
--- mods/b/PluginData/x.cfg;No{};--- mods/b/.svn/x.cfg;No{};--- mods/b/zDeprecated/x.cfg;No{}
--- mods/b/x.txt;No{}",
    );
    assert_eq!(
        nodes(&folder.run("dump --no-starter").clean()),
        "First{}Second{}Third{}Fourth{}Fifth{}"
    );
}

#[test]
fn tags_are_replaced_before_patching() {
    let output = dump(
        "A{;t = #T;u = see #T;v = #none};@A:HAS[#t[Café]]{ w = #W }
Localization{ fr{ #T = Non };en-us{;#T = Caf\\u00e9;#T = Later;#W = \\\"hi\\\";} }",
    );
    assert!(nodes(&output).starts_with("A{t=Café;u=see #T;v=#none;w=\"hi\"}"), "{}", output.stdout);
}

#[test]
fn mods_are_folders_libraries_manifests_and_fors() {
    let folder = folder(
        "--- mods/Big Mod/Plugins/Helper.dll;--- mods/x/mod.toml;name = 'named'
--- mods/x/a.cfg;@Z:FOR[Feigned]:NEEDS[Absent]{};@Z:for[Lower]{}
A{;a:NEEDS[bigmod] = 1;b:needs[HELPER] = 1;c:NEEDS[named] = 1;d:NEEDS[Feigned] = 1
e:NEEDS[ModuleManager] = 1;f:NEEDS[Lower] = 1;g:NEEDS[Big Mod/Plugins] = 1;h:NEEDS[Big Mod/plugins] = 1;}",
    );
    assert_eq!(nodes(&folder.run("dump --no-starter")), "A{a=1;b=1;c=1;d=1;e=1;g=1}");
}

#[test]
fn or_binds_tighter_than_and() {
    let rows = [
        ("m|no", true),
        ("m,no", false),
        ("m&!no", true),
        ("no&m|m", false),
        ("!m|!no", true),
        ("m, m", false),
    ];
    for (needs, holds) in rows {
        gives(&format!("A{{;k:NEEDS[{needs}] = 1;}}"), if holds { "A{k=1}" } else { "A{}" }, 0);
    }
    gives("A:NEEDS[no]{};B:NEEDS[m]{ C:NEEDS[no]{};D:NEEDS[m]{} }", "B{D{}}", 0);
    gives("A{ k = 2 };@A{ @k:NEEDS[m] *= 4 }", "A{k=8}", 0);
}

#[test]
fn a_broken_inner_needs_drops_the_whole_node() {
    gives("A{ B{ k:NEEDS[] = 1 } };C{}", "C{}", 3);
    gives("A{ k:NEEDS[m = 1 };C{}", "C{}", 2);
}

#[test]
fn an_assumed_mod_counts_as_installed() {
    let folder = folder(
        "--- mods/m/a.cfg;A{};@A:NEEDS[RealFuels]{ a = 1 };@A:AFTER[RealFuels]{ b = 1 };@A:NEEDS[Kit/Parts]{ c = 1 }",
    );
    assert_eq!(nodes(&folder.run("dump --no-starter")), "A{}");
    assert_eq!(
        nodes(&folder.run("dump --no-starter --assume realfuels --assume Kit/Parts")),
        "A{a=1;c=1;b=1}"
    );
}

#[test]
fn passes_run_in_their_order() {
    let passes = [
        ":FINAL",
        ":LAST[zz]",
        ":last[Absent]",
        ":AFTER[m]",
        ":FOR[m]",
        ":BEFORE[M]",
        ":AFTER[absent]",
        ":FOR[b]",
        "",
        ":FIRST",
    ];
    let patches = passes.iter().enumerate().map(|(at, pass)| format!("@A{pass}{{ n = {at} }};"));
    gives(&(patches.collect::<String>() + "A{}"), "A{n=9;n=8;n=7;n=5;n=4;n=3;n=2;n=1;n=0}", 0);
}

#[test]
fn passes_sort_by_name_as_dot_net_does() {
    let sorted = ["!z", "_z", "~z", "+z", "0", "9", "x", "xy", "x'y", "x-y", "XZ"];
    let patches: String =
        sorted.iter().rev().map(|name| format!("@A:LAST[{name}]{{ n = {name} }};")).collect();
    gives(&(patches + "A{}"), &format!("A{{n={}}}", sorted.join(";n=")), 0);
}

#[test]
fn an_error_names_its_line_and_loading_goes_on() {
    let output = dump("A{;name = one;k = text;};@A{;@k *= 2;j = 1;}").exits(1);
    let output = output.says(&["mods/m/a.cfg:6", "@k *= 2", "`text` is not a number", "A[one]"]);
    assert_eq!((&*nodes(&output), tally(&output)), ("A{name=one;k=text;j=1}", (1, 0)));
}

#[test]
fn a_flight_sees_the_patches_and_blames_them() {
    let folder = folder(
        "--- v.toml;part = [{ id = 'a', name = 'tank400' }];--- mods/m/a.cfg;@PART[tank400]{;@RESOURCE,*{ @amount = 0 };@mass = 7;}",
    );
    assert_eq!(folder.run("run v.toml --for 0 --json").clean().json()["vessels"][0]["mass"], 7.0);
    folder.write("mods/m/b.cfg", "@PART[tank400]\n{\n@mass *= -1\n}");
    folder
        .run("run v.toml --for 0")
        .exits(1)
        .says(&["`mass` must be 0 or more, not `-7`", "mods/m/b.cfg:3"]);
}
