//! The `irin` command.

fn main() -> std::process::ExitCode {
    irin_cli::run(std::env::args_os()).into()
}
