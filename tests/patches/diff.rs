//! `dump --diff`.

use crate::kit::folder;

const BASE: &str = "--- mods/base/parts.cfg
PART{;name = a;mass = 1;MODULE{ name = M;rate = 2 };};PART{ name = b };PART{ name = same }
@PART[a]:NEEDS[Fuel]{ fuel = yes }";

#[test]
fn it_shows_what_one_mod_changes_adds_and_deletes() {
    let folder = folder(&format!(
        "{BASE};--- mods/tweak/p.cfg;@PART[a]{{ @MODULE{{ @rate *= 2 }} }};!PART[b]{{}};+PART[same]{{ @name = twin }}"
    ));
    let expected = "changes PART[a]  (base/parts.cfg)\n- MODULE[M]/rate = 2\n+ MODULE[M]/rate = 4\n
adds PART[twin]  (base/parts.cfg)\n+ name = twin\n
deletes PART[b]  (base/parts.cfg)\n
1 node changed, 1 added, 1 deleted\n";
    assert_eq!(folder.run("dump --diff Tweak").clean().stdout, expected);
}

#[test]
fn it_shows_what_others_do_because_the_mod_is_there() {
    let folder = folder(BASE);
    assert!(
        folder.run("dump --diff Fuel --assume Fuel").clean().stdout.contains("\n+ fuel = yes\n")
    );
    folder.write("mods/Fuel/readme.txt", "");
    assert!(folder.run("dump --diff Fuel").clean().stdout.contains("\n+ fuel = yes\n"));
}

#[test]
fn an_unknown_mod_is_wrong_usage() {
    folder(BASE).run("dump --diff bsae").exits(2).says(&["did you mean `base`?"]);
}
