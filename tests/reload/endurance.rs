//! A thousand reloads, and many relaunches.

use crate::compile::plugin_path;
use crate::plugins::{library, native_rig};
use crate::watched::*;

#[cfg(target_os = "linux")]
fn measurable(folder: crate::support::Folder, words: &str) -> Watched {
    let mut command = folder.command(words);
    // So that the process measured is the one that works, and grows in steps of less than 2 MB.
    command.env("CROSSFEED_UNSUPERVISED", "1").env("MIMALLOC_ALLOW_THP", "0");
    Watched::spawn(command, folder)
}

#[cfg(target_os = "linux")]
fn kilobytes(run: &Watched) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", run.child.id())).unwrap();
    status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_vessel_that_is_gone_keeps_nothing_of_its_file() {
    let folder = rig();
    let part = format!("part = rig_1\nnote = {}\nMODULE {{ name = Meter }}", "x".repeat(500_000));
    folder.write("fat.craft", format!("ship = Fat\nPART\n{{\n{part}\n}}"));
    folder.write(
        "plan.lua",
        "for _ = 1, 200 do launch('fat.craft'):remove() end print('done') wait(1e6)",
    );
    let mut run = measurable(folder, &format!("{WATCH} --script plan.lua"));
    run.until("done");
    assert!(kilobytes(&run) < 50_000, "{} kB, where the files had 100,000", kilobytes(&run));
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_reloads_of_lua_and_configs_leave_memory_flat() {
    let folder = rig();
    let holds = "function M:start()
  self.hoard = { ('x'):rep(50000) }
  self.work = self.part:process { outputs = { Ore = 1e-9 } }
  self:every(1, function() end)
end";
    folder.write(METER, edited(&folder, METER, &[("-- methods", holds)]));
    let mut run = measurable(folder, WATCH);
    run.until("ticked");
    let mut kilobytes_after = |reloads: usize| -> usize {
        for [old, new] in [["1", "2"], ["2", "1"]].iter().cycle().take(reloads / 2) {
            run.edit(METER, &[(&format!("'v{old}"), &format!("'v{new}"))]);
            run.edit(CONFIG, &[(&format!("mass = {old}"), &format!("mass = {new}"))]);
        }
        kilobytes(&run)
    };
    let (early, late) = (kilobytes_after(100), kilobytes_after(1000));
    assert!(late < early + 1000, "{early} kB grew to {late} kB");
    assert_counted_every_tick(&run.finish().exits(0).json());
}

#[test]
fn a_thousand_reloads_of_a_plugin_leave_the_host_alive_and_the_state_whole() {
    let versions = ["even", "odd"].map(|word| (word, library("Meter", word, "")));
    let mut run = Watched::start(native_rig());
    for (word, library) in versions.iter().cycle().take(1000) {
        save(&run.folder, &plugin_path("m"), library);
        run.until(&format!("a: {word}"));
    }
    let report = run.finish().exits(0).json();
    assert_counted_every_tick(&report);
    assert_eq!(meter(&report)["total"], meter(&report)["ticks"]);
}
