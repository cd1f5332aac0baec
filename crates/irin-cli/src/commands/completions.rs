//! `irin completions`.

use clap::CommandFactory;

use crate::failure::Result;
use crate::output::Output;

/// Print a script that teaches a shell to complete irin's commands and options
#[derive(Debug, clap::Args)]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, output: Output) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "irin", &mut script);
        output.text(String::from_utf8_lossy(&script))
    }
}
