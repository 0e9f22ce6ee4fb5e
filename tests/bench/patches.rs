//! The parser beside the `confignode` crate, and the whole `dump` process beside ModuleManager.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use confignode::ConfigNodeParser;
use crossfeed_config::{Source, parse};

use crate::{Work, corpus, race, yardstick};

fn parts(count: usize) -> String {
    let part = |n| {
        format!(
            "PART\n{{\n\tname = part{n}\n\ttitle = Tank number {n} // shown in the editor\n\tmass = 0.{n}\n\
             \tengineType = type{n}\n\tnode_stack_top = 0.0, 0.98, 0.0, 0.0, 1.0, 0.0\n\
             \tMODULE\n\t{{\n\t\tname = Module{n}\n\t\trate = 0.05\n\t}}\n\
             \tRESOURCE\n\t{{\n\t\tname = LiquidFuel\n\t\tamount = 180\n\t\tmaxAmount = 180\n\t}}\n}}\n"
        )
    };
    (0..count).map(part).collect()
}

/// For each part: patches that find it by name, by wildcard, by value and by child, and a copy.
fn patches(count: usize) -> String {
    let for_part = |n| {
        format!(
            "@PART[part{n}]:FOR[Mod{}] {{ @mass *= 2\n MODULE {{ name = Added }} }}\n\
             +PART[part{n}] {{ @name = copy{n}_big\n @RESOURCE[Liquid*] {{ @amount = #$maxAmount$ }} }}\n\
             @PART[copy{n}_*]:FINAL {{ @title ^= :$: (big): }}\n\
             @PART[*t{n}] {{ %found = by its end }}\n\
             @PART[part*]:HAS[#engineType[type{n}]] {{ %cost = #$@PART[part0]/mass$ }}\n\
             @PART:HAS[@MODULE[Module{n}]] {{ !MODULE[Added] {{}} }}\n\
             +PART[part0] {{ @name = variant{n}\n !engineType = \n !MODULE,* {{}} }}\n",
            n % 50
        )
    };
    (0..count).map(for_part).collect()
}

fn real_configs(folder: &Path) -> Vec<Arc<Source>> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let configs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "cfg"));
    configs.map(|path| Source::decode("", &std::fs::read(path).unwrap())).collect()
}

fn race_parsers(what: &str, mut sources: Vec<Arc<Source>>) {
    sources.retain(|source| ConfigNodeParser::parse(source.text()).is_ok());
    let bytes = sources.iter().map(|source| source.text().len()).sum();
    let over_all = |read: fn(&Arc<Source>)| -> Work {
        let sources = &sources;
        Box::new(move || {
            sources.iter().for_each(read);
            bytes
        })
    };
    let ours = over_all(|source| _ = black_box(parse(source, &mut vec![])));
    let theirs = over_all(|source| _ = black_box(ConfigNodeParser::parse(source.text())));
    let [ours, theirs] = race([ours, theirs]).map(|nanoseconds| 1e3 / nanoseconds);
    println!("{what:<20}{ours:>12.0}{theirs:>12.0}{:>9.1}×", ours / theirs);
}

fn dump<const N: usize>(folders: [PathBuf; N]) -> Work<'static> {
    Box::new(move || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_crossfeed"));
        command.args(["dump", "--no-starter"]).stdout(Stdio::null()).stderr(Stdio::null());
        folders.iter().for_each(|folder| _ = command.arg("--mods").arg(folder));
        assert!(command.status().unwrap().success());
        1
    })
}

pub fn run() {
    println!("{:<20}{:>12}{:>12}{:>10}", "Parsing", "MB/s", "confignode", "ratio");
    race_parsers("made-up parts", (0..500).map(|_| Source::new("", parts(20))).collect());
    if let Some(corpus) = corpus() {
        race_parsers("real configs", real_configs(&corpus.join("mods")));
        println!("\n{:<20}{:>12}{:>14}{:>8}", "The dump process", "ms", "ModuleManager", "ratio");
        for (name, seconds) in yardstick(&corpus, "patch ") {
            let [ours] = race([dump(["stock", &name].map(|name| corpus.join("mods").join(name)))]);
            let (ours, peer) = (ours / 1e6, seconds * 1e3);
            println!("{name:<20}{ours:>12.1}{peer:>12.0}{:>9.1}×", peer / ours);
        }
    }
    let folders = [1_000, 10_000].map(|count| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("all.cfg"), parts(count) + &patches(count)).unwrap();
        folder
    });
    let [small, large] = race(folders.each_ref().map(|folder| dump([folder.path().into()])));
    println!(
        "\n1,000 parts and 7,000 patches: {:.1} ms; ten times both: {:.1} ms, {:.1}×",
        small / 1e6,
        large / 1e6,
        large / small
    );
}
