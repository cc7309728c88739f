//! `grader completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};
use crate::cli::console;
use crate::util::error::Result;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    // Built anew without the hidden subcommands, which clap_complete would offer too.
    let full = Cli::command();
    let shown = full
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .cloned();
    let mut command = clap::Command::new("grader")
        .version(env!("CARGO_PKG_VERSION"))
        .args(full.get_arguments())
        .subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "grader", &mut script);
    console::verbatim(&String::from_utf8_lossy(&script))?;
    Ok(Status::Passed)
}
