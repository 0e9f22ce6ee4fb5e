//! `crossfeed serve`.

use std::process::ExitCode;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<ExitCode, ExitCode> {
    eprintln!("error: this command is not written yet");
    Err(ExitCode::FAILURE)
}
