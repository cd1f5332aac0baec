//! A fresh folder with a copy of `examples/`, and the binary running in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const BINARY: &str = env!("CARGO_BIN_EXE_irin");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A model of the penguins that release 0.1.0 learned, with absolute activation. It must never change.
pub const ABSOLUTE: &str = include_str!("../fixtures/absolute.toml");

/// A file or folder of the public data sets.
pub fn shared(name: &str) -> PathBuf {
    repository().join("../shared/data").join(name)
}

pub struct Scratch(tempfile::TempDir);

/// What one run printed, and its exit code.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        copy_folder(&repository().join("examples"), &scratch.path("examples"));
        scratch
    }

    /// The same with the files of `assessments/` beside the tests.
    pub fn with_assessments() -> Self {
        let scratch = Self::new();
        copy_folder(&repository().join("crates/irin-cli/tests/cli/assessments"), &scratch.path("given"));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with these arguments, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a line of `sh`, with `irin` on the path.
    pub fn shell(&self, line: &str) -> Run {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(BINARY).parent().map(PathBuf::from).into_iter();
        let path = std::env::join_paths(folders.chain(std::env::split_paths(&inherited))).unwrap();
        Command::new("sh")
            .args(["-c", line])
            .env("PATH", path)
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(0), "irin {arguments}\n{}", run.stderr);
        run
    }

    /// Runs a command that must succeed, with `--format json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json")).stdout).unwrap()
    }

    /// Runs a command that must end with this exit code, and a message with all of these parts.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, parts: &[&str]) {
        let run = self.run(arguments);
        assert_eq!(run.code, Some(code), "irin {arguments}\n{}", run.stderr);
        assert_mentions(&run.stderr, parts);
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
