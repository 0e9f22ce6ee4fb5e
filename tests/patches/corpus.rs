//! ModuleManager's own results on real and made-up mods, which are not in the repository.
//!
//! Run them with `CROSSFEED_CORPUS=DIR cargo test --test patches -- --ignored`.

use std::io::Read;
use std::path::PathBuf;

use crate::kit::tally;
use crate::support::{Folder, Output, corpus};

fn run(words: &str, folders: &[PathBuf]) -> Output {
    let here = Folder::new("");
    let mut command = here.command(words);
    folders.iter().for_each(|folder| _ = command.arg("--mods").arg(folder));
    Output::of(&mut command)
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn every_case_gives_the_originals_result_and_counts() {
    let cases: Vec<_> =
        corpus("patch-cases").read_dir().unwrap().map(|e| e.unwrap().path()).collect();
    assert!(cases.len() >= 85);
    for case in cases {
        let expected = |name| std::fs::read_to_string(case.join(name)).unwrap();
        let output = run("dump --no-starter", &[case.join("mods")]);
        assert_eq!(output.stdout, expected("expected.cache"), "{case:?}");
        let (errors, warnings) = tally(&output);
        let counts = format!("errors={errors} warnings={warnings}");
        assert_eq!(counts, expected("expected.txt").trim(), "{case:?}\n{}", output.stderr);
        output.exits(i32::from(errors > 0));
    }
}

#[test]
#[ignore = "needs CROSSFEED_CORPUS"]
fn real_installs_give_the_originals_cache() {
    for name in ["community", "overhaul"] {
        let packed = std::fs::File::open(corpus(&format!("expected/{name}.cache.gz"))).unwrap();
        let mut expected = String::new();
        flate2::read::GzDecoder::new(packed).read_to_string(&mut expected).unwrap();
        let output = run("dump --no-starter", &[corpus("mods/stock"), corpus("mods").join(name)]);
        for (number, (ours, theirs)) in output.stdout.lines().zip(expected.lines()).enumerate() {
            assert_eq!(ours, theirs, "{name}, line {}", number + 1);
        }
        assert_eq!(output.stdout.lines().count(), expected.lines().count());
    }
}
