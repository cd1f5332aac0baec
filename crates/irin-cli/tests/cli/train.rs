//! `irin train`, `rules` and `evaluate`.

use crate::scratch::{Scratch, assert_mentions, shared};

#[test]
fn one_command_prints_what_was_read_the_rules_and_their_accuracy() {
    let run = Scratch::new().ok("train examples/penguins.csv --evaluate");
    assert_mentions(
        &run.stderr,
        &["344 rows", "species (the last column)", "island (3)", "19 missing cells"],
    );
    assert_mentions(
        &run.stdout,
        &["start", "rising from", "not known", "Gentoo", "Cross-validated accuracy: 9"],
    );
}

#[test]
fn a_saved_model_prints_the_same_rules_at_any_thread_count() {
    let scratch = Scratch::new();
    let trained = scratch.ok("train examples/penguins.csv -o one.toml --threads 1");
    scratch.ok("train examples/penguins.csv -o three.toml --threads 3");
    assert_eq!(scratch.read("one.toml"), scratch.read("three.toml"));
    assert_eq!(scratch.ok("rules one.toml").stdout, trained.stdout);
    let rules = scratch.json("rules one.toml");
    assert!(rules[0]["points"]["Adelie"].is_number());
    assert_eq!(
        scratch.ok("rules one.toml --format csv").stdout.lines().count(),
        rules.as_array().unwrap().len() + 1
    );
}

#[test]
fn a_models_score_is_the_share_of_its_predictions_that_are_right() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv --max-rules 3 -o iris.toml");
    let (iris, answers) =
        (scratch.read("examples/iris.csv"), scratch.json("predict iris.toml examples/iris.csv"));
    let pairs = iris.lines().skip(1).zip(answers.as_array().unwrap());
    let right = pairs.filter(|(line, answer)| line.ends_with(answer["prediction"].as_str().unwrap())).count();
    assert_eq!(
        scratch.json("evaluate examples/iris.csv --model iris.toml")["accuracy"],
        right as f64 / 150.0
    );
}

#[test]
fn cross_validation_tests_every_row_as_often_as_it_should() {
    let scratch = Scratch::new();
    for (options, tests) in [("--folds 3 --repeats 2", 300), ("--folds 3 --inverse", 300), ("--folds 2", 150)]
    {
        let result = scratch.json(&format!("evaluate examples/iris.csv {options}"));
        let confusion: Vec<Vec<usize>> = serde_json::from_value(result["confusion"].clone()).unwrap();
        assert_eq!(confusion.concat().iter().sum::<usize>(), tests);
        assert!(result["accuracy"].as_f64().unwrap() > 0.85);
    }
}

#[test]
fn scoring_rows_that_lack_a_class_keeps_every_class_in_the_trained_order() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv -o iris.toml");
    let iris = scratch.read("examples/iris.csv").to_uppercase();
    scratch.write(
        "two.csv",
        iris.lines().filter(|line| !line.ends_with("SETOSA")).collect::<Vec<_>>().join("\n"),
    );
    let result = scratch.json("evaluate two.csv --model iris.toml");
    let names: Vec<_> = result["classes"].as_array().unwrap().iter().map(|class| &class["name"]).collect();
    assert_eq!(names, ["setosa", "versicolor", "virginica"]);
    assert_eq!(result["classes"][0]["rows"], 0);
}

#[test]
fn a_class_with_one_row_is_kept() {
    let scratch = Scratch::new();
    scratch.write("rare.csv", scratch.read("examples/iris.csv") + "9,9,9,9,giant\n");
    scratch.ok("train rare.csv -o rare.toml");
    assert!(scratch.json("predict rare.toml rare.csv")[150]["probability"]["giant"].is_number());
}

#[test]
fn one_attribute_is_enough_to_beat_the_majority() {
    let scratch = Scratch::new();
    let result =
        scratch.json("evaluate examples/iris.csv --ignore sepal_length,sepal_width --ignore petal_length");
    assert!(result["accuracy"].as_f64().unwrap() > 0.85);
}

#[test]
fn bad_input_names_the_file_row_and_column_and_saves_nothing() {
    let scratch = Scratch::new();
    scratch.write("typo.csv", scratch.read("examples/iris.csv").replacen("4.7,3.2", "4.7,3.2.1", 1));
    scratch.fails(
        "train typo.csv -o typo.toml",
        1,
        &["typo.csv, line 4 (row 3), column \"sepal_width\"", "3.2.1"],
    );
    assert!(!scratch.path("typo.toml").exists());
    scratch.fails("train examples/iris.csv --target specie", 1, &["the nearest is \"species\""]);
}

#[test]
#[ignore = "it needs the public data sets in ../shared/data"]
fn it_trains_on_real_tables_of_intervals() {
    let folder = shared("interval");
    let scratch = Scratch::new();
    for file in folder.read_dir().unwrap() {
        std::fs::copy(file.unwrap().path(), scratch.path("set.csv")).unwrap();
        assert_mentions(&scratch.ok("train set.csv --max-rules 8").stderr, &["interval cells"]);
        std::fs::remove_file(scratch.path("set.csv")).unwrap();
    }
}

#[test]
fn detail_sets_the_length_and_positive_the_class_of_the_points() {
    let scratch = Scratch::new();
    let lines = |detail: &str| {
        let records = scratch.json(&format!("train examples/penguins.csv --detail {detail}"));
        records.as_array().unwrap().len()
    };
    assert!(lines("short") < lines("full"));

    scratch.write("two.csv", scratch.read("examples/penguins.csv").replace("Gentoo", "Adelie"));
    let start = |options: &str| scratch.json(&format!("train two.csv {options}"))[0]["points"].clone();
    assert!(start("")["Chinstrap"].is_number(), "the rarer class");
    assert!(start("--positive Adelie")["Adelie"].is_number());
    scratch.fails("train two.csv --positive Emperor", 2, &["positive", "Emperor"]);
}

#[test]
fn a_target_with_one_class_is_refused_by_name() {
    let scratch = Scratch::new();
    let iris = scratch.read("examples/iris.csv").replace('\n', ",seen\n");
    scratch.write("remarks.csv", iris.replacen("seen", "Remarks", 1));
    for command in ["train remarks.csv -o one.toml", "evaluate remarks.csv"] {
        scratch.fails(command, 1, &["remarks.csv", "\"Remarks\" holds only \"seen\"", "--target"]);
    }
    assert!(!scratch.path("one.toml").exists());
}

#[test]
fn an_option_of_the_other_method_is_refused_by_name() {
    let scratch = Scratch::new();
    for (options, message) in [
        ("--levels 5", "--levels belongs to --method published"),
        ("--error-target 1", "--error-target belongs to --method published"),
        ("--method published --detail short", "--detail belongs to --method compact"),
        ("--method published --rising petal_width=virginica", "--rising or --falling belongs"),
        ("--detail long", "short, standard, full"),
    ] {
        scratch.fails(&format!("train examples/iris.csv {options}"), 2, &[message]);
    }
}
