//! What a check prints, and its exit status.

use crate::problems;
use crate::support::{Folder, repository};

#[test]
fn one_pass_shows_every_problem_with_its_line() {
    let folder = Folder::new(
        "--- mods/m/p.cfg
PART {
name = a
mass = 1,5
cots = 3
RESOURCE { name = LiquidFeul }
MODULE { name = ModuleEnignes }
MODULE {
name = ModuleLight
blinkMaxx = 1
useResources = yes
}
}",
    );
    let output = folder.run("check").exits(1).says(&[
        "mass = 1,5",
        "p.cfg:3",
        "`cost`?",
        "`LiquidFuel`?",
        "`ModuleEngines`?",
        "`blinkMax`?",
        "useResources = yes",
    ]);
    assert!(output.stdout.contains("3 errors, 3 warnings"), "{}", output.stdout);
}

#[test]
fn three_broken_mods_of_sixty_are_all_named() {
    let folder = Folder::new("");
    for n in 0..60 {
        let module = format!(
            "--- mods/m{n}/modules/M{n}.lua\nreturn part_module {{ fields = {{ rate = 1 }} }}"
        );
        folder.add(&format!(
            "{module}\n--- mods/m{n}/p.cfg\nPART {{\nname = p{n}\nMODULE {{ name = M{n} }}\n}}"
        ));
    }
    folder.run("check --deny-warnings").clean();
    folder.add(
        "--- mods/m7/modules/M7.lua\nreturn part_module {\n--- mods/m31/mod.toml\nversion = 'new'",
    );
    folder.add("--- mods/m58/q.cfg\n@PART[p58] { @MODULE { rate = fast } }");
    let output =
        folder.run("check").exits(1).says(&["m7/modules/M7.lua", "m31/mod.toml:1", "m58/q.cfg:1"]);
    assert!(output.stdout.contains("3 errors, 0 warnings"), "{}", output.stdout);

    folder.run("check --mod m8").clean();
    assert_eq!(problems(&folder, "--mod M31").len(), 1);
    folder.run("check --mod m58").exits(1);
    folder.run("check --mod m588").exits(2).says(&["did you mean `m58`?"]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::new("--- mods/m/p.cfg\n@PART[tank400] { @mas = 1 }");
    folder.run("check").exits(0).says(&["@mas = 1"]);
    let report = folder.run("check --json --deny-warnings").exits(1).json();
    assert_eq!([&report["errors"], &report["warnings"]], [0, 1]);
    assert_eq!(report["diagnostics"][0]["mod"], "m");
}

#[test]
fn a_large_install_gets_a_summary() {
    let part = |n: usize| {
        format!(
            "PART {{\nname = p{n}\ncots = 1\nMODULE {{ name = Sharp{} }}\n}}\n",
            "X".repeat(n % 30)
        )
    };
    let folder = Folder::new("--- mods/small/p.cfg\n@PART[tank400] { @mas = 1 }");
    folder.write("mods/big/p.cfg", (0..300).map(part).collect::<String>());
    let output = folder.run("check").exits(0).says(&["299 more like it", "small/p.cfg:1"]);
    assert!(output.stderr.lines().count() + output.stdout.lines().count() < 40, "{output:?}");
    assert!(
        output.stdout.contains("big: Sharp, SharpX,") && output.stdout.contains("and 10 more"),
        "{}",
        output.stdout
    );
    assert_eq!(folder.run("check --all").stderr.matches("warning: ").count(), 331);
    assert_eq!(problems(&folder, "").len(), 331);
    folder.run("check --deny-warnings").exits(1);
}

#[test]
fn the_bundled_and_showcase_mods_have_no_problems() {
    let folder = Folder::new("");
    let mut command = folder.command("check --json --no-native --mods");
    let report = crate::support::Output::of(command.arg(repository("mods"))).json();
    // The showcase plugin is not loaded.
    let others =
        report["diagnostics"].as_array().unwrap().iter().filter(|it| it["mod"] != "reactor");
    assert_eq!(others.collect::<Vec<_>>(), [&serde_json::Value::Null; 0]);
    assert!(report["vessels"].as_u64().unwrap() >= 5);
}
