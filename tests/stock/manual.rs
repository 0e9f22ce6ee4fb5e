//! The manual says what the program does.

use crate::support::{Folder, Output, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn every_stock_module_is_listed_as_simulated_or_inert() {
    let page = read("docs/stock.md");
    let (simulated, inert) = page.split_once("## Inert").unwrap();
    for entry in std::fs::read_dir(repository("mods/stock/modules")).unwrap() {
        let name = format!("`{}`", entry.unwrap().path().file_stem().unwrap().display());
        assert!(simulated.contains(&name), "{name}");
    }
    let manifest = read("mods/stock/mod.toml");
    for name in manifest.split_once("[inert]").unwrap().1.split('"').skip(1).step_by(2) {
        assert!(inert.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn the_analyses_print_what_the_manual_shows() {
    let (page, folder) = (read("docs/analysis.md"), Folder::new(""));
    let examples: Vec<_> = page.split("```console\n$ crossfeed ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let (words, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
        let in_place = |word: &str| if word.contains('/') { repository(word) } else { word.into() };
        let output = Output::of(folder.command("").args(words.split(' ').map(in_place)));
        assert_eq!(output.clean().stdout, shown);
    }
}
