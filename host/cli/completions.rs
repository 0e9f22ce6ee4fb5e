//! `crossfeed completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::console::Console;

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crossfeed completions bash > ~/.local/share/bash-completion/completions/crossfeed
  crossfeed completions zsh > ~/.zfunc/_crossfeed
  crossfeed completions fish > ~/.config/fish/completions/crossfeed.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<ExitCode, ExitCode> {
    let (mut console, mut script) = (Console::new(false), Vec::new());
    clap_complete::generate(args.shell, &mut crate::Command::command(), "crossfeed", &mut script);
    console.print(|out| out.write_all(&script));
    Ok(console.exit_code())
}
