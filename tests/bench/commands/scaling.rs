//! Each command on an input, and on one ten times as large.

use crate::support::Folder;
use crate::{best_ms, inputs};

fn compare(heading: &str, sizes: [usize; 2], folders: &[Folder; 2], commands: &[(&str, &str)]) {
    println!("{heading:<36} {:>9} {:>9} {:>7}", sizes[0], sizes[1], "ratio");
    for (title, words) in commands {
        let [small, large] = folders.each_ref().map(|folder| best_ms(folder, words, 3));
        println!("{title:<36} {small:>9.1} {large:>9.1} {:>6.1}×", large / small);
    }
}

/// A vessel `v.toml` of tanks, processes and ticking modules.
pub fn station(parts: usize) -> Folder {
    let folder = inputs::mods(1);
    let names = ["cell0", "tank100", "battery100", "solarTile", "beacon", "girder", "fuelCell"];
    folder.write("v.toml", inputs::vessel(parts, &names.map(String::from)));
    folder
}

pub fn by_parts() {
    let sizes = [2000, 20_000];
    let folders = sizes.map(station);
    for folder in &folders {
        folder.add(
            "--- stage.lua\nship.throttle = 1 for _ = 1, 6 do ship:stage() wait() end
--- copy.lua\nedit('v.toml'):part('core'):copy(nil, 'top')",
        );
    }
    let commands = [
        ("Load", "run v.toml --for 0"),
        ("Load, and report in JSON", "run v.toml --for 0 --json"),
        ("Fire six stages", "run v.toml --script stage.lua --for 0.2"),
        ("Fly 5 s, with a sheet and a chart", "run v.toml --for 5 --csv v.csv --plot v.svg"),
        ("Copy it all in the editor", "run v.toml --script copy.lua --for 0.02"),
        ("Save as a game", "run v.toml --for 0 --save v.sfs"),
        ("Save as a craft", "run v.toml --for 0 --save v.craft"),
        ("Save as TOML", "run v.toml --for 0 --save w.toml"),
        ("Open the game", "run v.sfs --for 0"),
        ("Open the craft", "run v.craft --for 0"),
        ("stages", "stages v.toml"),
        ("explain flow", "explain flow v.toml engine LiquidFuel"),
        ("check", "check v.toml"),
    ];
    compare("In ms, by parts", sizes, &folders, &commands);
}

pub fn by_mods() {
    let sizes = [200, 2000];
    let commands = [
        ("Fly the demo", "run"),
        ("check", "check"),
        ("dump", "dump"),
        ("explain part", "explain part cell7"),
        ("list mods", "list mods"),
        ("test, with one for each mod", "test"),
    ];
    compare("In ms, by mods", sizes, &sizes.map(inputs::mods), &commands);
}
