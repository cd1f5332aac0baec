//! The commands on a base that gives points.

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_mentions, repository};

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    std::fs::copy(repository().join("crates/irin/tests/model/format_2.toml"), scratch.path("model.toml"))
        .unwrap();
    scratch.write(
        "cases.csv",
        "glucose,body mass,smoker,relative,age,insulin\n130,45,current,0,40,90\n,22,never,1,,\n",
    );
    scratch
}

fn record(scratch: &Scratch, condition: &str) -> Value {
    let records = scratch.json("rules model.toml");
    records.as_array().unwrap().iter().find(|it| it["conditions"][0] == condition).unwrap().clone()
}

#[test]
fn rules_gives_a_record_for_each_line_of_the_page() {
    let scratch = scratch();
    let expected = json!({
        "id": "R1", "conditions": ["glucose rising from 80 to 180"],
        "points": {"positive": 55.0}, "lower": {"positive": 46.0}, "upper": {"positive": 64.0},
        "found": 10, "refits": 10, "support": 312.0, "precision": 0.52, "locked": false, "note": "",
    });
    assert_eq!(record(&scratch, "glucose rising from 80 to 180"), expected);
    let gap = record(&scratch, "insulin not known");
    assert_eq!(
        (&gap["id"], &gap["points"]["positive"], &gap["support"]),
        (&json!(null), &json!(-7.0), &json!(374.0))
    );
    let csv = scratch.ok("rules model.toml --format csv").stdout;
    assert!(
        csv.starts_with("id,if,points_positive,lower_positive,upper_positive,found,refits,support,"),
        "{csv}"
    );
    assert_mentions(&csv, &["\nstart,always,-62,-62,-62,,,768,", "\n,glucose not known,24,24,24,"]);
    assert_eq!(csv.lines().count(), 1 + 7 + 5);
}

#[test]
fn the_points_of_an_explanation_add_up_to_the_prediction() {
    let scratch = scratch();
    let answers = scratch.json("predict model.toml cases.csv");
    for row in 0..2 {
        let csv = scratch.ok(&format!("explain model.toml cases.csv --row {} --format csv", row + 1)).stdout;
        assert!(csv.starts_with(
            "rule,conditions,match,points_positive,probability_negative,probability_positive\n"
        ));
        let total: f64 =
            csv.lines().skip(1).map(|line| line.rsplit(',').nth(2).unwrap().parse::<f64>().unwrap()).sum();
        let probability = answers[row]["probability"]["positive"].as_f64().unwrap();
        assert!((1.0 / (1.0 + (-total / 10.0).exp2()) - probability).abs() < 1e-12);
    }
    for command in [
        "predict model.toml cases.csv",
        "explain model.toml cases.csv --row 2",
        "advise model.toml cases.csv",
    ] {
        let text = scratch.ok(&format!("{command} --format table")).stdout;
        assert!(!["ignorance", "belief", "weight"].iter().any(|word| text.contains(word)), "{text}");
    }
}

#[test]
fn points_are_edited_with_or_without_their_class() {
    let scratch = scratch();
    let run = scratch.ok("edit model.toml R4 --points -18");
    assert_mentions(
        &run.stdout,
        &["positive -18 points", "attribute smoker", "positive -6 points → positive -14 points"],
    );
    scratch.ok("edit model.toml north --add --if site=north --points negative=4 --at-most-points 0");
    assert_eq!(record(&scratch, "site is north")["points"], json!({"positive": -4.0}));
    scratch.fails("edit model.toml north --points 4", 1, &["at most 0 points", "change that constraint"]);
    scratch.ok("edit model.toml north --points 4 --at-most-points inf");
    scratch.ok("edit model.toml glucose --not-known -2.5");
    assert_eq!(record(&scratch, "glucose not known")["points"], json!({"positive": -2.5}));
}

#[test]
fn a_belief_and_a_weight_become_points_with_a_note() {
    let run = scratch().ok("edit model.toml north --add --if site=north --belief positive=1 --weight 0.75");
    assert_mentions(&run.stderr, &["note: ", "\"north\" now reads: positive +20 points"]);
}

#[test]
fn points_that_make_no_sense_are_refused() {
    let scratch = scratch();
    let before = scratch.read("model.toml");
    scratch.fails("edit model.toml R1 --points lots", 2, &["good=12"]);
    scratch.fails("edit model.toml R1 --points 5 --belief positive=0.9", 2, &["--belief"]);
    scratch.fails("edit model.toml R1 --points 5 --weight 0.9", 2, &["--weight"]);
    scratch.fails("edit model.toml new --add", 2, &["--points"]);
    scratch.fails("edit model.toml glucose --not-known 5 --lock", 2, &["--not-known"]);
    scratch.fails("edit model.toml R1 --not-known 5", 1, &["not a declared attribute"]);
    scratch.fails("edit examples/pipeline.toml R1 --points 5", 1, &["give beliefs and not points"]);
    assert_eq!(scratch.read("model.toml"), before);
    scratch.write(
        "three.toml",
        "format = 2\nclasses = ['a', 'b', 'c']\nactivation = 'points'\nrules.start.then.a = 3",
    );
    scratch.fails("edit three.toml start --points 5", 1, &["with 3 classes, say which"]);
}

#[test]
fn a_sheet_of_points_comes_back_whole_and_its_edits_are_followed() {
    let scratch = scratch();
    let original = scratch.read("model.toml");
    for sheet in ["rules.xlsx", "rules.csv"] {
        scratch.ok(&format!("export model.toml -o {sheet}"));
        scratch.ok(&format!("import {sheet} -o back.toml --force"));
        let back = scratch.read("back.toml");
        assert_eq!(
            back.split_inclusive('\n').filter(|it| !it.starts_with("as_saved")).collect::<String>(),
            original
        );
    }
    let sheet = scratch.read("rules.csv");
    assert!(!sheet.contains("weight"), "{sheet}");
    scratch.write("rules.csv", sheet.replacen(",55,", ",5,", 1));
    let run = scratch.ok("import rules.csv -o model.toml");
    assert!(!run.stderr.contains("interval"), "{}", run.stderr);
    scratch.ok("edit back.toml R1 --points 5");
    assert_eq!(scratch.read("model.toml"), scratch.read("back.toml"));
}
