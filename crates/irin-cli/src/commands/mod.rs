//! The commands, one in each file.

mod completions;

use crate::failure::Result;
use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, output: Output) -> Result {
        match self {
            Self::Completions(command) => command.run(output),
        }
    }
}
