//! The commands, one in each file.

mod advise;
mod assess;
mod chain;
mod completions;
mod diff;
mod edit;
mod evaluate;
mod explain;
mod export;
mod import;
mod predict;
mod report;
mod rules;
mod serve;
mod sweep;
mod train;

use crate::failure::Result;
use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Train(train::Train),
    Predict(predict::Predict),
    Explain(explain::Explain),
    Advise(advise::Advise),
    Evaluate(evaluate::Evaluate),
    Rules(rules::Rules),
    Edit(edit::Edit),
    Diff(diff::Diff),
    Chain(chain::Chain),
    Report(report::Report),
    Serve(serve::Serve),
    Export(export::Export),
    Import(import::Import),
    Assess(assess::Assess),
    Sweep(sweep::Sweep),
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn run(self, output: Output) -> Result {
        match self {
            Self::Train(command) => command.run(output),
            Self::Predict(command) => command.run(output),
            Self::Explain(command) => command.run(output),
            Self::Advise(command) => command.run(output),
            Self::Evaluate(command) => command.run(output),
            Self::Rules(command) => command.run(output),
            Self::Edit(command) => command.run(output),
            Self::Diff(command) => command.run(output),
            Self::Chain(command) => command.run(output),
            Self::Report(command) => command.run(),
            Self::Serve(command) => command.run(output),
            Self::Export(command) => command.run(output),
            Self::Import(command) => command.run(output),
            Self::Assess(command) => command.run(output),
            Self::Sweep(command) => command.run(output),
            Self::Completions(command) => command.run(output),
        }
    }
}
