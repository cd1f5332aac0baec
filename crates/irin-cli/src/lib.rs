//! The `irin` command, as a library, so that the Python package can ship it too.
//!
//! [`run`] parses the arguments, runs one command from `commands`, and returns the exit code. Results go
//! to standard output and everything else to standard error.

mod assessment_file;
pub mod commands;
mod costs;
pub mod data;
pub mod failure;
pub mod knowledge;
mod learning;
mod models;
mod numeric_predictions;
pub mod output;
mod point_records;
mod predictions;
pub mod progress;
mod query;
mod splitting;
mod subject;

use std::ffi::OsString;

use clap::Parser;

use commands::Command;
use failure::{Failure, Result};
use output::{Format, Output};

/// Learn readable rules from small, imprecise, incomplete data, and decide with them.
#[derive(Debug, Parser)]
#[command(name = "irin", bin_name = "irin", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// How to print results [default: table]
    #[arg(long, global = true, value_enum, help_heading = "General")]
    format: Option<Format>,

    /// The number of threads, which never changes a result [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

/// Runs the command line `arguments`, of which the first is the program's name, and returns the exit code.
pub fn run<A: Into<OsString> + Clone>(arguments: impl IntoIterator<Item = A>) -> u8 {
    failure::exit_code(Cli::try_parse_from(arguments).map_err(Failure::Arguments).and_then(execute))
}

fn execute(cli: Cli) -> Result {
    // A pool of our own leaves the global one alone, which matters inside another program.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .build()
        .map_err(|error| Failure::new(format!("cannot start threads: {error}; try --threads 1")))?;
    pool.install(|| cli.command.run(Output::new(cli.format)))
}
