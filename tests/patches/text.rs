//! ConfigNode text, oddities included.

use crate::kit::{dump, gives, nodes};
use crate::support::Folder;

#[test]
fn values_end_at_a_line_end_a_comment_or_a_brace() {
    gives(
        "A{ url = http://host;k =  \"q\" ;sum = 1=2;;= v;none =;last = 9 }",
        "A{url=http:;k=\"q\";sum=1=2;=v;none=;last=9}",
        0,
    );
    gives("A{ lost = }", "A{}", 0);
    gives("A{;path = a/b/ // why;}", "A{path=a/b}", 0);
    gives("A{;\u{2003}k\u{a0}=\u{3000}é ü\u{2003};}", "A{k=é ü}", 0);
}

#[test]
fn a_brace_opens_the_pending_type() {
    gives("noise;A (big one){ B c{} }", "A{B{}}", 0);
    gives("A {} {}", "A{}A{}", 0);
    gives("A{;B;k = 1;{};stray }", "A{k=1;{}}", 0);
}

#[test]
fn values_come_before_children_and_repeats_are_kept() {
    gives("A{;k = 1;B{};j = 2;k = 3;B{};}", "A{k=1;j=2;k=3;B{}B{}}", 0);
}

#[test]
fn unbalanced_braces_load_as_in_the_game_with_a_warning() {
    let output = dump("A{};};B{}").exits(0).says(&["closes nothing", "a.cfg:2"]);
    assert_eq!(nodes(&output), "A{}");
    let output = dump("A{;B{;k = 1").exits(0).says(&["before this B is closed", "a.cfg:2"]);
    assert_eq!(nodes(&output), "A{B{k=1}}");
}

#[test]
fn the_dump_is_laid_out_as_the_cache() {
    let output = dump("A{;k = x\\ty\\nz;B{}};@A{ n = 1 }").clean();
    let node = "\tA\n\t{\n\t\tk = x\\ty\\nz\n\t\tn = 1\n\t\tB\n\t\t{\n\t\t}\n\t}\n";
    assert_eq!(
        output.stdout,
        format!("patchedNodeCount = 1\nUrlConfig\n{{\n\tparentUrl = m/a.cfg\n{node}}}\n")
    );
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_result() {
    let text = "A\n{\n\tk = é\n}\n@A:HAS[#k[é]]\n{\n\t@k ^= :$:!:\n}\n";
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let forms: [Vec<u8>; 6] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n").into(),
        format!("\u{feff}{}", text.trim_end()).into(),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::new("");
    for form in forms {
        folder.write("mods/m/a.cfg", form);
        assert_eq!(nodes(&folder.run("dump --no-starter").clean()), "A{k=é!}");
    }
    folder.write("mods/m/a.cfg", b"A{ k = \xe9t\xe9 }");
    assert_eq!(nodes(&folder.run("dump --no-starter").clean()), "A{k=\u{fffd}t\u{fffd}}");
}
