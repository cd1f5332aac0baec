//! Nothing that a user has is lost to a write.

use crate::scratch::{Scratch, assert_mentions};

fn with_model() -> (Scratch, String) {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv -o model.toml");
    let model = scratch.read("model.toml");
    (scratch, model)
}

#[test]
fn no_command_overwrites_its_input_under_any_name() {
    let (scratch, model) = with_model();
    let iris = scratch.read("examples/iris.csv");
    std::fs::hard_link(scratch.path("examples/iris.csv"), scratch.path("link.csv")).unwrap();
    for output in ["examples/iris.csv", "examples/../examples/iris.csv", "link.csv"] {
        scratch.fails(&format!("train examples/iris.csv --force -o {output}"), 1, &["own input"]);
        scratch.fails(&format!("predict model.toml examples/iris.csv -o {output}"), 1, &["own input"]);
    }
    scratch.fails("predict model.toml examples/iris.csv --format csv -o model.toml", 1, &["own input"]);
    assert_eq!((scratch.read("examples/iris.csv"), scratch.read("model.toml")), (iris, model));
}

#[test]
fn training_replaces_an_experts_work_only_when_forced() {
    let (scratch, model) = with_model();
    scratch.ok("train examples/penguins.csv -o model.toml");
    for (line, work) in
        [("locked = true", "locked"), ("note = \"checked\"", "notes"), ("# checked", "comments")]
    {
        let edited = model.replacen("[rules.R1]\n", &format!("[rules.R1]\n{line}\n"), 1);
        scratch.write("model.toml", &edited);
        scratch.fails("train examples/iris.csv -o model.toml", 1, &[work, "--force"]);
        assert_eq!(scratch.read("model.toml"), edited);
    }
    scratch.write("notes.txt", "Call the lab");
    scratch.fails("train examples/iris.csv -o notes.txt", 1, &["not a readable model"]);
    scratch.ok("train examples/iris.csv -o model.toml --force");
    assert_eq!(scratch.read("model.toml"), model);
}

/// A limit on file size kills the process in the middle of its write or, if the signal is ignored, fails
/// the write as a full disk does.
#[cfg(unix)]
#[test]
fn a_kill_while_saving_or_a_full_disk_leaves_the_old_model_whole() {
    let (scratch, model) = with_model();
    let save = "ulimit -c 0; ulimit -f 1; exec irin train examples/penguins.csv -o model.toml";
    let full = scratch.shell(&format!("trap '' XFSZ; {save}"));
    assert_eq!(full.code, Some(1));
    assert!(full.stderr.contains("cannot write model.toml"), "{}", full.stderr);
    assert_eq!(scratch.path(".").read_dir().unwrap().count(), 2, "a temporary file was left");
    assert_eq!(scratch.read("model.toml"), model);

    assert_eq!(scratch.shell(save).code, None);
    assert_eq!(scratch.read("model.toml"), model);
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (scratch, _) = with_model();
    std::fs::set_permissions(scratch.path("model.toml"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("model.toml", scratch.path("current.toml")).unwrap();
    scratch.ok("train examples/penguins.csv -o current.toml");
    assert!(scratch.read("model.toml").contains("Gentoo"));
    assert_eq!(scratch.path("model.toml").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn exporting_replaces_a_table_only_when_forced() {
    let (scratch, _) = with_model();
    let iris = scratch.read("examples/iris.csv");
    scratch.fails("export model.toml -o examples/iris.csv", 1, &["exists", "--force"]);
    assert_eq!(scratch.read("examples/iris.csv"), iris);
    scratch.ok("export model.toml -o examples/iris.csv --force");
    assert!(scratch.read("examples/iris.csv").starts_with("rule,"));
}

#[test]
fn results_never_replace_a_model() {
    let (scratch, model) = with_model();
    scratch.ok("export model.toml -o rules.csv");
    scratch.write("other.toml", &model);
    scratch.write("bare", &model);
    for command in [
        "predict model.toml examples/iris.csv --format csv -o other.toml",
        "predict model.toml examples/iris.csv -o rules.csv",
        "chain model.toml examples/iris.csv -o bare",
        "report model.toml -o bare",
        "sweep examples/suppliers.toml --x ignorance:audit --y weight:quality -o rules.csv",
    ] {
        scratch.fails(command, 1, &["holds a model"]);
    }
    for _ in 0..2 {
        scratch.ok("predict model.toml examples/iris.csv -o answers.csv");
    }
}

#[test]
fn a_model_file_is_never_named_as_onnx() {
    let (scratch, _) = with_model();
    scratch.fails("train examples/iris.csv -o model.onnx", 2, &["irin export"]);
    scratch.fails("edit model.toml R1 --lock -o model.onnx", 2, &["irin export"]);
    assert!(!scratch.path("model.onnx").exists());
}

#[test]
fn twenty_edits_at_once_all_survive() {
    let scratch = Scratch::new();
    let rules: String =
        (0..20).map(|rule| format!("rules.R{rule} = {{ if.x = \"Low\", then = {{ a = 1 }} }}\n")).collect();
    let frame = "format = 1\nclasses = [\"a\", \"b\"]\nattributes.x.levels = { Low = 0, High = 1 }";
    scratch.write("model.toml", format!("{frame}\n{rules}"));
    std::thread::scope(|threads| {
        for rule in 0..20 {
            let scratch = &scratch;
            threads.spawn(move || scratch.ok(&format!("edit model.toml R{rule} --lock --note seen{rule}")));
        }
    });
    let saved = irin::RuleBase::from_toml(&scratch.read("model.toml")).unwrap();
    let notes: Vec<_> = saved.rules.iter().filter(|rule| rule.locked).map(|rule| rule.note.clone()).collect();
    assert_eq!(notes, (0..20).map(|rule| format!("seen{rule}")).collect::<Vec<_>>());
    assert_eq!(scratch.path(".").read_dir().unwrap().count(), 2, "a lock file was left");
}

/// Opening the pipe for writing returns once the command has opened it, which is after its first checks.
#[cfg(unix)]
#[test]
fn an_edit_made_while_another_command_runs_is_not_replaced() {
    let (scratch, model) = with_model();
    scratch.ok("export model.toml -o rules.csv");
    for (command, input) in [
        ("train pipe -o model.toml", "examples/penguins.csv"),
        ("train pipe --from model.toml -o model.toml", "examples/iris.csv"),
        ("import pipe -o model.toml", "rules.csv"),
    ] {
        scratch.write("model.toml", &model);
        let run = scratch.shell(&format!(
            "rm -f pipe; mkfifo pipe; irin {command} & \
             {{ irin edit model.toml R1 --lock >/dev/null; cp model.toml edited; cat {input}; }} >pipe; wait $!"
        ));
        assert_eq!(run.code, Some(1), "{command}: {}", run.stderr);
        assert_mentions(&run.stderr, &["has changed it in the meantime", "nothing was saved"]);
        assert!(scratch.read("model.toml") == scratch.read("edited") && scratch.read("edited") != model);
    }
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_written_to_and_never_replaced() {
    let (scratch, model) = with_model();
    let answers = scratch.ok("predict model.toml examples/iris.csv").stdout;
    for redirection in ["/dev/stdout >>log", "/dev/fd/3 3>>log"] {
        scratch.write("log", "earlier\n");
        scratch.shell(&format!("irin predict model.toml examples/iris.csv -o {redirection}"));
        assert!(scratch.read("log") == format!("earlier\n{answers}"), "{redirection}");
    }
    let rules = scratch.ok("train examples/iris.csv").stdout;
    scratch.shell("{ echo earlier; irin train examples/iris.csv -o /dev/stdout; } >log");
    assert_eq!(scratch.read("log"), format!("earlier\n{model}{rules}"));
}

#[cfg(unix)]
#[test]
fn saving_through_a_dangling_link_makes_the_file_that_it_names() {
    let (scratch, model) = with_model();
    std::os::unix::fs::symlink("examples/next.toml", scratch.path("current.toml")).unwrap();
    scratch.ok("train examples/iris.csv -o current.toml");
    let mode = |name| scratch.path(name).metadata().unwrap().permissions();
    assert!(scratch.path("current.toml").is_symlink() && mode("examples/next.toml") == mode("model.toml"));
    assert_eq!(scratch.read("examples/next.toml"), model);
}
