//! The commands, one in each file.

mod completions;
mod evaluate;
mod predict;
mod rules;
mod train;

use crate::failure::Result;
use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Train(train::Train),
    Predict(predict::Predict),
    Evaluate(evaluate::Evaluate),
    Rules(rules::Rules),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, output: Output) -> Result {
        match self {
            Self::Train(command) => command.run(output),
            Self::Predict(command) => command.run(output),
            Self::Evaluate(command) => command.run(output),
            Self::Rules(command) => command.run(output),
            Self::Completions(command) => command.run(output),
        }
    }
}
