//! What all commands share: exit codes, streams, threads and safe text.

use std::process::Stdio;

use crate::scratch::{Scratch, assert_mentions};

#[test]
fn exit_codes_tell_bad_input_from_bad_options() {
    let scratch = Scratch::new();
    assert_mentions(&scratch.ok("--help").stdout, &["train", "predict", "evaluate", "rules"]);
    scratch.fails("train absent.csv", 1, &["cannot read absent.csv"]);
    scratch.fails("train examples", 1, &["examples: a folder is read as the Parquet parts"]);
    scratch.fails("rules examples/iris.csv", 1, &["examples/iris.csv"]);
    scratch.fails("train examples/iris.csv --nonsense", 2, &["--nonsense"]);
    scratch.fails("train examples/iris.csv --max-rules 0", 2, &["0"]);
    scratch.fails("train examples/iris.csv --threads 0", 2, &["--threads"]);
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert_mentions(
            &Scratch::new().ok(&format!("completions {shell}")).stdout,
            &["predict", "max-rules"],
        );
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv -o iris.toml");
    for arguments in ["rules iris.toml", "predict iris.toml examples/iris.csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = scratch.command(arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((run.status.code(), &run.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}

#[test]
fn users_text_never_reaches_a_terminal_as_an_escape() {
    let scratch = Scratch::new();
    let iris = scratch.read("examples/iris.csv");
    scratch.write(
        "odd.csv",
        iris.replace("setosa", "se\u{1b}[2J\u{9b}tosa").replace("petal_w", "\u{1b}]0;\u{202e}w"),
    );
    for format in ["table", "csv", "json"] {
        for arguments in
            ["train odd.csv -o odd.toml", "predict odd.toml odd.csv", "evaluate odd.csv --model odd.toml"]
        {
            let run = scratch.ok(&format!("{arguments} --format {format}"));
            assert!(
                !(run.stdout + &run.stderr).contains(['\u{1b}', '\u{9b}', '\u{202e}']),
                "{arguments} as {format}"
            );
        }
    }
    assert_eq!(scratch.json("predict odd.toml odd.csv")[0]["prediction"], "se\u{1b}[2J\u{9b}tosa");
}
