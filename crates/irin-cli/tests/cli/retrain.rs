//! `--from`, and the published method on real data.

use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, assert_mentions, shared};

fn rule(scratch: &Scratch, model: &str, id: &str) -> Value {
    let rules = scratch.json(&format!("rules {model}"));
    let rules = rules.get("rules").unwrap_or(&rules).as_array().unwrap();
    rules.iter().find(|rule| rule["id"] == id).unwrap().clone()
}

#[test]
fn an_experts_work_survives_retraining() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv --method published -o iris.toml");
    scratch.ok("edit iris.toml R1 --belief setosa=0.7 --note checked --lock");
    scratch.ok("edit iris.toml R2 --at-least virginica=0.8");
    let edited = scratch.read("iris.toml").replace("[rules.R3]", "# Ask the botanist.\n[rules.R3]");
    scratch.write("iris.toml", &edited);

    // The second run replaces the first's file, which holds nothing that the starting model lacks.
    for _ in 0..2 {
        let run = scratch.ok("train examples/iris.csv --from iris.toml -o new.toml");
        assert_mentions(&run.stderr, &["Accuracy on the training rows", "before", "after"]);
    }
    assert_eq!(scratch.read("iris.toml"), edited);
    assert_eq!(rule(&scratch, "new.toml", "R1"), rule(&scratch, "iris.toml", "R1"));
    assert!(rule(&scratch, "new.toml", "R2")["lower"]["virginica"].as_f64().unwrap() >= 0.8);
    assert_mentions(&scratch.read("new.toml"), &["# Ask the botanist.\n[rules.R3]"]);

    scratch.ok("edit new.toml R4 --note newer");
    scratch.fails("train examples/iris.csv --from iris.toml -o new.toml", 1, &["notes", "--force"]);
    scratch.ok("train examples/iris.csv --from new.toml -o new.toml");
    assert_eq!(rule(&scratch, "new.toml", "R4")["note"], "newer");
}

#[test]
fn options_and_classes_that_the_model_cannot_take_are_refused() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv --method published --epochs 0 -o iris.toml");
    for option in ["--method compact", "--max-rules 3", "--levels 5", "--ignore sepal_width"] {
        scratch.fails(&format!("train examples/iris.csv --from iris.toml {option}"), 2, &["--from"]);
    }
    scratch.fails("train examples/iris.csv --caution 1", 2, &["--caution needs --from"]);
    scratch.write("new.csv", scratch.read("examples/iris.csv").replacen("setosa", "sibirica", 1));
    scratch.fails("train new.csv --from iris.toml", 1, &["new.csv", "no class \"sibirica\""]);
}

#[test]
fn cross_validation_from_a_model_warns_where_it_has_seen_the_rows() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv --method published -o iris.toml");
    assert_mentions(
        &scratch.ok("evaluate examples/iris.csv --from iris.toml --epochs 5").stderr,
        &["flatters"],
    );
}

#[test]
#[ignore = "it needs the public data sets in ../shared/data"]
fn a_quarter_of_the_pipeline_readings_cuts_the_error_on_the_rest_fivefold() {
    let readings = shared("pipeline_leak.csv");
    let readings = fs::read_to_string(readings).unwrap();
    let scratch = Scratch::new();
    scratch.write("leaks.csv", readings);
    let error = |how: &str| {
        scratch.json(&format!("evaluate leaks.csv {how}"))["mean_squared_error"].as_f64().unwrap()
    };
    let before = error("--model examples/pipeline.toml");
    let after = error("--from examples/pipeline.toml --folds 4 --inverse");
    assert!(after < before / 5.0, "{before} {after}");
}

#[test]
#[ignore = "it needs the public data sets in ../shared/data"]
fn the_published_method_learns_from_real_interval_data() {
    for (name, commonest) in
        [("cars", 0.3), ("china_temp", 0.26), ("fish", 0.34), ("fungi", 0.44), ("water_flow", 0.71)]
    {
        let table = shared(&format!("interval/{name}.csv"));
        let table = fs::read_to_string(table).unwrap();
        let scratch = Scratch::new();
        scratch.write("data.csv", table);
        scratch.ok("train data.csv --method published --epochs 60 -o model.toml");
        let accuracy = scratch.json("evaluate data.csv --model model.toml")["accuracy"].as_f64().unwrap();
        assert!(accuracy > commonest + 0.1, "{name}: {accuracy}");
    }
}
