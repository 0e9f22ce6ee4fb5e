//! `crossfeed build`.

use crossfeed_runtime::Sources;
use crossfeed_runtime::classes::NativeCrate;

use crate::compile::{build_command, manifest, plugin_path};
use crate::support::{Folder, Output, module};

fn source(answer: &str) -> String {
    format!(
        "#![forbid(unsafe_code)]
use crossfeed_sdk::prelude::*;
#[derive(Default, Fields)]
struct Answer {{ #[field(persistent)] value: i64 }}
impl PartModule for Answer {{
    fn start(&mut self, _: &mut Part) -> Result<()> {{ self.value = {answer}; Ok(()) }}
}}
export_modules!(Answer);"
    )
}

fn unbuilt(name: &str) -> Folder {
    Folder::new(&format!(
        "--- mods/{name}/native/Cargo.toml\n{}
--- mods/{name}/native/src/lib.rs\n{}
--- mods/{name}/part.cfg\nPART {{ name = box\n MODULE {{ name = Answer }} }}
--- v.toml\npart = [{{ id = 'a', name = 'box' }}]",
        manifest(name),
        source("42")
    ))
}

fn build(folder: &Folder, words: &str) -> Output {
    Output::of(&mut build_command(folder, words))
}

fn answer(folder: &Folder) -> serde_json::Value {
    module(&folder.run("run v.toml --json").clean().json(), "a", "Answer")["fields"]["value"]
        .clone()
}

#[test]
fn it_builds_what_has_changed_and_a_failure_leaves_the_last_plugin() {
    let folder = unbuilt("answer");
    folder.run("run v.toml").exits(0).says(&["mod `answer` is not built: run `crossfeed build`"]);
    assert!(build(&folder, "").clean().stdout.ends_with(": built\n"));
    assert_eq!(answer(&folder), 42);
    assert!(build(&folder, "").clean().stdout.ends_with(": up to date\n"));

    folder.write("mods/answer/native/src/lib.rs", source("\"text\""));
    build(&folder, "").exits(1).says(&["mismatched types", "mod `answer` cannot be built"]);
    assert_eq!(answer(&folder), 42);
}

#[test]
fn no_native_builds_nothing() {
    let folder = unbuilt("never");
    build(&folder, "--no-native").clean();
    assert!(!folder.path(&plugin_path("never")).exists());
}

#[test]
fn what_keeps_a_crate_from_being_built_is_named() {
    let folder = unbuilt("plain");
    build(&folder, "--mod plan").exits(1).says(&["did you mean `plain`?"]);
    Output::of(build_command(&folder, "").env("PATH", ""))
        .exits(1)
        .says(&["`cargo` does not start"]);
    folder.write("mods/plain/native/Cargo.toml", "package.name = 'plain'\n[workspace]");
    folder.write("mods/plain/native/src/lib.rs", "");
    build(&folder, "").exits(1).says(&["crate-type = [\"cdylib\"]"]);
}

#[test]
fn a_build_on_another_thread_returns_the_compilers_errors() {
    let folder = unbuilt("broken");
    folder.write("mods/broken/native/Cargo.toml", "package.name = 'broken'\n[workspace]");
    folder.write("mods/broken/native/src/lib.rs", "\nconst N: u8 = \"text\";");
    let sources = Sources { folders: vec![folder.path("mods")], ..Sources::default() };
    let [found] = NativeCrate::find_all(&sources, &mut Vec::new()).try_into().unwrap();
    let error = std::thread::spawn(move || found.build_quietly()).join().unwrap().unwrap_err();
    assert!(
        ["mismatched types", "lib.rs:2"].iter().all(|it| error.message.contains(it)),
        "{error}"
    );
}
