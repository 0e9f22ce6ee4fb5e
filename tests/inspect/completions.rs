//! `completions`.

use crate::support::Folder;

#[test]
fn every_shells_script_knows_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new("").run(&format!("completions {shell}")).clean().stdout;
        assert!(
            ["repl", "stages", "deny-warnings"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_with_it() {
    let folder = Folder::new("");
    folder.write("script", folder.run("completions bash").clean().stdout);
    let typed = "source ./script; COMP_WORDS=(crossfeed run --pro); COMP_CWORD=2
        _crossfeed crossfeed --pro run; echo \"${COMPREPLY[@]}\"";
    let mut bash = std::process::Command::new("bash");
    let output = crate::support::Output::of(bash.args(["-c", typed]).current_dir(folder.path("")));
    assert_eq!(output.clean().stdout, "--profile\n");
}
