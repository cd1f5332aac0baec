//! The full answer of `irin predict`, and `irin explain` and `irin advise`.

use serde_json::json;

use crate::scratch::{Scratch, assert_mentions};

/// No rule uses the glaze.
const MODEL: &str = r#"
format = 1
target = "state"
classes = ["sound", "cracked"]
attributes.heat = { levels = { Low = 100, High = 200 }, cost = 3 }
attributes.hours.levels = { Few = 2, Many = 10 }
attributes.glaze.categories = ["matt", "gloss"]
rules.R1 = { if.heat = "Low", then = { sound = 0.9 } }
rules.R2 = { if.heat = "High", then = { cracked = 1 } }
rules.R3 = { if.hours = "Many", then = { cracked = 0.7, sound = 0.3 }, weight = 0.1 }
"#;

fn kiln() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("kiln.toml", MODEL);
    scratch.write(
        "pots.csv",
        "heat,hours,glaze\n140,2,matt\n,,matt\n1e6,2,matt\n110..120,,gloss\n120,2,lustre\n",
    );
    scratch
}

#[test]
fn predict_gives_the_full_answer_unless_asked_for_a_plain_one() {
    let scratch = kiln();
    let rows = scratch.json("predict kiln.toml pots.csv");
    let column = |name: &str| json!((0..5).map(|row| &rows[row][name]).collect::<Vec<_>>());
    assert_eq!(column("settled"), json!([true, false, false, true, false]));
    assert_eq!(
        column("flags"),
        json!([["conflict"], ["missing_input"], ["out_of_range"], ["missing_input"], ["unseen_category"]])
    );
    assert_eq!(rows[1]["possible"], json!(["sound", "cracked"]));
    assert_eq!(rows[1]["ignorance"], 1.0);
    let plain = scratch.json("predict kiln.toml pots.csv --plain");
    assert_eq!(plain[0], json!({"prediction": "sound", "probability": rows[0]["probability"]}));
}

#[test]
fn explain_gives_every_field_of_the_prediction_under_any_costs() {
    let scratch = kiln();
    for (costs, first) in
        [("", "sound"), ("--error-cost cracked=5", "cracked"), ("--error-cost sound:cracked=0.1", "cracked")]
    {
        let rows = scratch.json(&format!("predict kiln.toml pots.csv {costs}"));
        assert_eq!(rows[0]["prediction"], first);
        for row in 0..5 {
            let explanation = scratch.json(&format!("explain kiln.toml pots.csv --row {} {costs}", row + 1));
            for field in ["prediction", "probability", "belief", "ignorance", "settled", "possible", "flags"]
            {
                assert_eq!(explanation[field], rows[row][field], "{field} in row {row}");
            }
        }
    }
}

#[test]
fn an_explanation_shows_an_empty_cell_with_its_effect() {
    let text = kiln().ok("explain kiln.toml pots.csv --row 4").stdout;
    assert_mentions(
        &text,
        &["The prediction is sound", "Missing: hours.", "heat is Low", "[110, 120]", "could move"],
    );
}

#[test]
fn advice_follows_the_costs_and_the_budget() {
    let scratch = kiln();
    let plan =
        |options: &str| scratch.json(&format!("advise kiln.toml pots.csv --row 2 {options}"))["plan"].clone();
    assert_eq!(plan("--budget 3")["attributes"], json!(["heat"]));
    assert_eq!(plan("--budget 2")["attributes"], json!(["hours"]));
    assert_eq!(plan("--budget 1.5 --cost heat=1")["attributes"], json!(["heat"]));
    assert_mentions(&scratch.ok("advise kiln.toml pots.csv --row 1").stdout, &["No measurement would help"]);
}

#[test]
fn advice_on_a_table_covers_its_attributes_its_rules_and_its_imprecise_rows() {
    let scratch = kiln();
    let findings = scratch.json("advise kiln.toml pots.csv");
    assert_eq!(findings["attributes"][0]["attribute"], "heat");
    assert_eq!((&findings["advice"][0]["row"], &findings["advice"][1]["row"]), (&json!(2), &json!(4)));
    assert_eq!(scratch.ok("advise kiln.toml pots.csv --format csv").stdout.lines().count(), 5);
    assert_mentions(&scratch.ok("advise kiln.toml pots.csv").stdout, &["Measuring heat pays best", "R1"]);
}

#[test]
fn a_wrong_row_or_cost_is_refused_with_what_is_allowed() {
    let scratch = kiln();
    for row in ["", "--row 0", "--row 6"] {
        scratch.fails(&format!("explain kiln.toml pots.csv {row}"), 2, &["--row", "from 1 to 5"]);
    }
    scratch.fails("predict kiln.toml pots.csv --error-cost craked=5", 2, &["nearest is \"cracked\""]);
    scratch.fails("predict kiln.toml pots.csv --error-cost cracked=-1", 2, &["at least 0"]);
    scratch.fails("advise kiln.toml pots.csv --cost haet=1", 2, &["nearest is \"heat\""]);
    scratch.fails("advise kiln.toml pots.csv --budget -1", 2, &["budget", "at least 0"]);
}

#[test]
fn evaluate_reports_calibration_and_the_settled_rows() {
    let scratch = kiln();
    scratch.write("known.csv", "heat,hours,state\n100,2,sound\n200,2,cracked\n,2,cracked\n,2,sound\n");
    let evaluation = scratch.json("evaluate known.csv --model kiln.toml");
    assert_eq!(evaluation["settled"], json!({"share": 0.5, "accuracy": 1.0, "unsettled_accuracy": 0.5}));
    let text = scratch.ok("evaluate known.csv --model kiln.toml").stdout;
    assert_mentions(&text, &["risk of cracked", "accuracy if settled", "net benefit"]);
}
