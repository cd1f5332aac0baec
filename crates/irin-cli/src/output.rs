//! Everything that a command prints or writes goes through here, so that users' text stays text.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use irin_formats::write::{aligned_text, csv_text, json_safe, terminal_safe};
use serde::Serialize;

use crate::failure::{Failure, Result};

/// How results are printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people.
    Table,
    /// For spreadsheets.
    Csv,
    /// For programs.
    Json,
}

/// Standard output, and the format that the user asked for.
#[derive(Debug, Clone, Copy)]
pub struct Output {
    /// The value of `--format`, if it was given.
    pub requested: Option<Format>,
}

impl Output {
    pub(crate) fn new(requested: Option<Format>) -> Self {
        Self { requested }
    }

    /// The format to print in.
    pub fn format(self) -> Format {
        self.requested.unwrap_or(Format::Table)
    }

    /// Prints text, and ends its last line.
    pub fn text(self, text: impl Display) -> Result {
        let text = text.to_string();
        let ending = if text.ends_with('\n') { "" } else { "\n" };
        let mut out = io::stdout().lock();
        write!(out, "{}{ending}", terminal_safe(&text))
            .and_then(|()| out.flush())
            .map_err(|error| irin_formats::Error::writing(Path::new("standard output"), error).into())
    }

    /// Prints a value as JSON.
    pub fn json(self, value: &impl Serialize) -> Result {
        self.text(json_safe(&serde_json::to_string_pretty(value).map_err(Failure::new)?))
    }

    /// Prints rows under a header: as CSV if that is the format, and otherwise aligned for a terminal.
    pub fn rows(self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> Result {
        if self.format() == Format::Csv {
            let header: Vec<String> = header.iter().map(|name| name.as_ref().into()).collect();
            self.text(csv_text([&header].into_iter().chain(rows)))
        } else {
            self.text(aligned_text(header, rows))
        }
    }
}

/// Prints a line that is not a result, on standard error.
pub fn note(text: impl Display) {
    // A note that cannot be shown is no reason to stop the work.
    let _ = writeln!(io::stderr(), "{}", terminal_safe(text.to_string().trim_end()));
}

/// Refuses to write to `output` when it is one of the command's `inputs`, under any name. An input of `-`
/// is standard input.
pub fn protect_inputs(output: &Path, inputs: &[&Path]) -> Result {
    use same_file::Handle;

    let place = std::path::absolute(output).ok().and_then(|path| path.parent()?.canonicalize().ok());
    let holds_it = |input: &&Path| {
        input.canonicalize().is_ok_and(|it| place.as_ref().is_some_and(|place| place.starts_with(it)))
    };
    if inputs.iter().any(holds_it) {
        return Err(Failure::in_file(
            output,
            "this is inside the folder that is read; choose another name for -o",
        ));
    }
    // Opening a pipe to compare it would block, and only a regular file can be overwritten.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(written) = handle(output) else { return Ok(()) };
    let read = |path: &&Path| if *path == Path::new("-") { Handle::stdin().ok() } else { handle(path) };
    if inputs.iter().filter_map(read).any(|input| input == written) {
        return Err(Failure::in_file(output, "this is the command's own input; choose another name for -o"));
    }
    Ok(())
}

/// Refuses to write results over one of the command's `inputs`, or over any model.
pub fn protect_inputs_and_models(output: &Path, inputs: &[&Path]) -> Result {
    protect_inputs(output, inputs)?;
    if irin_formats::overwrite::holds_model(output) {
        return Err(Failure::in_file(
            output,
            "it holds a model or an assessment; choose another name for -o",
        ));
    }
    Ok(())
}
