//! Why a command failed, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::output::note;

/// The result of a command, or of a step in one.
pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command stopped early.
#[derive(Debug)]
pub enum Failure {
    /// The input cannot be used, or a file cannot be read or written.
    Input(String),
    /// The options make no sense together, or one is out of range.
    Usage(String),
    /// The arguments did not parse, or asked for help.
    Arguments(clap::Error),
    /// Whatever was reading our output has had enough, as `head` does.
    ClosedPipe,
}

impl Failure {
    /// A failure of the input, with this message.
    pub fn new(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A failure of the input that names the file at fault.
    pub fn in_file(path: &Path, problem: impl Display) -> Self {
        Self::new(format!("{}: {problem}", path.display()))
    }

    /// A misuse of options, with this message.
    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }
}

impl From<irin::Error> for Failure {
    fn from(error: irin::Error) -> Self {
        match error {
            irin::Error::Setting { .. } => Self::usage(error),
            _ => Self::new(error),
        }
    }
}

impl From<irin_formats::Error> for Failure {
    fn from(error: irin_formats::Error) -> Self {
        match error {
            irin_formats::Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe => {
                Self::ClosedPipe
            }
            _ => Self::new(error),
        }
    }
}

/// Reports a failure, if there was one, and gives the exit code.
pub(crate) fn exit_code(result: Result) -> u8 {
    let (message, code) = match result {
        Ok(()) | Err(Failure::ClosedPipe) => return 0,
        Err(Failure::Arguments(error)) => {
            // If even this cannot be printed, the exit code is all that is left to say.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
        Err(Failure::Input(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    note(format!("error: {message}"));
    code
}
