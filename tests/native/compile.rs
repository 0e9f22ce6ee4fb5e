//! Builds the plugins of tests and benchmarks, and puts them in a folder's mods.
#![allow(dead_code)]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::support::{Folder, Output, repository};

/// Sources and their target folder stay here from run to run, so that little is compiled twice.
fn scratch(path: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("plugins").join(path)
}

pub fn manifest(name: &str) -> String {
    format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[lib]\ncrate-type = ['cdylib']\n\
         [dependencies]\ncrossfeed-sdk.path = '{}'\n[workspace]\n",
        repository("sdk").display()
    )
}

pub fn shared_target() -> PathBuf {
    scratch("target")
}

/// `crossfeed build`, with the target folder that all tests share.
pub fn build_command(folder: &Folder, words: &str) -> Command {
    let mut command = folder.command(&format!("build {words}"));
    command.env("CARGO_TARGET_DIR", shared_target());
    command
}

/// The path of a plugin within a folder.
pub fn plugin_path(owner: &str) -> String {
    format!("mods/{owner}/plugins/{DLL_PREFIX}{owner}{DLL_SUFFIX}")
}

/// Gives the folder a mod `name`, with these files in `native/src`, and the plugin that they make.
pub fn add_rust(folder: &Folder, name: &str, sources: &[(&str, &str)]) {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _turn = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
    let files = sources.iter().map(|(file, text)| (format!("src/{file}"), text.to_string()));
    for (file, text) in files.chain([("Cargo.toml".into(), manifest(name))]) {
        let file = format!("mods/{name}/native/{file}");
        if std::fs::read_to_string(scratch(&file)).ok().as_ref() != Some(&text) {
            std::fs::create_dir_all(scratch(&file).parent().unwrap()).unwrap();
            std::fs::write(scratch(&file), &text).unwrap();
        }
        folder.write(&file, text);
    }
    let mut build = build_command(folder, &format!("--mod {name}"));
    Output::of(build.current_dir(scratch(""))).clean();
    folder.write(&plugin_path(name), std::fs::read(scratch(&plugin_path(name))).unwrap());
}

/// Gives the folder a mod `name`, with this source and the plugin that it makes.
pub fn add_c(folder: &Folder, name: &str, source: &str, flags: &str) {
    add_c_with_header(folder, name, source, flags, "sdk/include");
}

pub fn add_c_with_header(folder: &Folder, name: &str, source: &str, flags: &str, headers: &str) {
    folder.write(&format!("mods/{name}/{name}.c"), source);
    folder.write(&plugin_path(name), "");
    let mut cc = Command::new("cc");
    cc.current_dir(folder.path(&format!("mods/{name}"))).arg("-I").arg(repository(headers));
    cc.args(
        "-std=c11 -Wall -Wextra -Wpedantic -Werror -Wno-unused-parameter -shared -fPIC".split(' '),
    );
    cc.args(flags.split_whitespace()).arg("-o").arg(folder.path(&plugin_path(name)));
    Output::of(cc.arg(format!("{name}.c"))).exits(0);
}
