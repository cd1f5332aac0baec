//! `irin edit`, `diff`, `export`, `import` and `chain`.

use serde_json::json;

use crate::scratch::{ABSOLUTE, Scratch, assert_mentions};

const MODEL: &str = r#"format = 1
target = "grade"
classes = ["good", "=1+2"]

# From the standard.
[rules.strong]
if.strength = { from = 30 }
then = { good = 0.6, "=1+2" = 0.4 }  # a guess

[rules."@weak"]
if.strength = { to = 29 }
if."größe" = ["-small", "large, very"]
then = { "=1+2" = 1 }
note = "+44 for queries"

[attributes.strength]

[attributes."größe"]
categories = ["-small", "large, very"]
"#;

const CASES: &str = "strength,größe,grade\n10,-small,=1+2\n50,-small,\n40,-small,good\n";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("model.toml", MODEL);
    scratch.write("cases.csv", CASES);
    scratch
}

#[test]
fn the_papers_intervention_outlasts_retraining() {
    let scratch = Scratch::new();
    scratch.ok("train examples/iris.csv --method published --max-rules 9 -o learned.toml");
    assert!(scratch.json("rules learned.toml")[4]["lower"]["versicolor"].as_f64().unwrap() < 0.8);
    scratch.ok("edit learned.toml R5 --at-least versicolor=0.8 --lock --note Agreed. -o corrected.toml");
    scratch
        .write("corrected.toml", scratch.read("corrected.toml").replace("[rules.R5]", "# Why?\n[rules.R5]"));
    scratch.ok("train examples/iris.csv --from corrected.toml -o retrained.toml");

    let rule = &scratch.json("rules retrained.toml")[4];
    assert_eq!((&rule["lower"]["versicolor"], &rule["note"]), (&json!(0.8), &json!("Agreed.")));
    assert_mentions(&scratch.read("retrained.toml"), &["# Why?\n[rules.R5]"]);
    let report = scratch.json("diff corrected.toml retrained.toml examples/iris.csv");
    let changes = report["changes"].as_array().unwrap();
    assert!(!changes.is_empty() && changes.iter().all(|change| change["name"] != "R5"));
    assert!(report["scores"]["new"]["accuracy"].as_f64().unwrap() > 0.9);
}

#[test]
fn an_edit_is_saved_in_place_with_the_comments() {
    let scratch = scratch();
    let run = scratch.ok("edit model.toml strong --at-least good=0.8 --if strength=>=35 --lock");
    assert_mentions(&run.stdout, &["at least 30 → at least 35", "good must be at least 0.8", "lock added"]);
    let edited = "# From the standard.\n[rules.strong]\nif.strength = { from = 35 }\n\
                  then = { good = 0.8, \"=1+2\" = 0.2 }  # a guess\nconstraints = { good = { at_least = 0.8 } }\nlocked = true\n";
    assert_mentions(&scratch.read("model.toml"), &[edited]);

    scratch.ok("edit model.toml other --add --belief good=0.3 --belief =1+2=0.5 -o more.toml");
    assert_eq!(scratch.json("rules more.toml")[2]["belief"], json!({"good": 0.3, "=1+2": 0.5}));
    scratch.ok("edit more.toml other --remove");
    assert_eq!(scratch.read("more.toml"), scratch.read("model.toml"));
}

#[test]
fn a_refused_edit_leaves_the_file_alone() {
    let scratch = scratch();
    scratch.fails("edit model.toml feeble", 1, &["model.toml", "\"feeble\" is not the id of a rule"]);
    scratch.fails("edit model.toml strong --lock --belief good=80", 1, &["from 0 to 1, not 80"]);
    scratch.fails("edit model.toml strong --belief good", 2, &["good=0.8"]);
    scratch.fails("edit examples/pipeline.toml R1 --lock -o model.toml", 1, &["it holds notes", "--force"]);
    scratch.fails("edit model.toml strong --remove --lock", 2, &["--remove"]);
    assert_eq!(scratch.read("model.toml"), MODEL);
}

#[test]
fn a_constraint_typed_into_the_file_takes_effect_with_a_note() {
    let scratch = scratch();
    scratch.write("new.toml", MODEL.replace("# a guess", "\nconstraints.good.at_most = 0.1"));
    let run = scratch.ok("diff model.toml new.toml");
    assert_mentions(&run.stderr, &["new.toml: line 9", "to meet its constraints"]);
    assert_mentions(&run.stdout, &["good 0.6, =1+2 0.4 → =1+2 0.9, good 0.1"]);
}

#[test]
fn diff_numbers_rows_as_the_file_does_with_or_without_outcomes() {
    let scratch = scratch();
    scratch.ok("edit model.toml strong --belief good=0.1 -o new.toml");
    let report = scratch.json("diff model.toml new.toml cases.csv");
    assert_eq!(
        (&report["scores"]["old"]["accuracy"], &report["scores"]["new"]["accuracy"]),
        (&json!(1.0), &json!(0.5))
    );
    assert_eq!((&report["flips"][0]["row"], &report["flips"][0]["actual"]), (&json!(3), &json!("good")));

    scratch.write("new.csv", "strength,größe\n50,-small\n");
    let run = scratch.ok("diff model.toml new.toml new.csv");
    assert_mentions(&run.stdout, &["changed on 1 of 1 row", "No row reaches 1 rule: @weak"]);
    assert_mentions(
        &scratch.ok("diff model.toml new.toml new.csv --format csv").stdout,
        &["row,1,decision,good,'=1+2"],
    );
}

#[test]
fn diff_needs_the_columns_of_both_models() {
    let scratch = scratch();
    scratch.ok("edit model.toml @weak --remove -o new.toml");
    scratch.write("few.csv", "strength,grade\n50,good\n");
    scratch.fails("diff model.toml new.toml few.csv", 1, &["größe"]);
}

#[test]
fn a_trip_through_a_spreadsheet_changes_nothing() {
    let scratch = scratch();
    scratch.ok("train examples/penguins.csv -o compact.toml");
    scratch.ok("train examples/penguins.csv --method published --epochs 5 -o published.toml");
    scratch.write("absolute.toml", ABSOLUTE);
    let penguins = "examples/penguins.csv";
    for (name, data) in
        [("model", "cases.csv"), ("compact", penguins), ("published", penguins), ("absolute", penguins)]
    {
        for sheet in ["rules.xlsx", "rules.csv"] {
            let (model, original) = (format!("{name}.toml"), scratch.read(&format!("{name}.toml")));
            scratch.ok(&format!("export {model} -o {sheet} --force"));
            let predict = |model: &str| scratch.ok(&format!("predict {model} {data}")).stdout;
            assert_eq!(predict(sheet), predict(&model));
            assert_eq!(scratch.ok(&format!("import {sheet} -o {model}")).stdout, "Nothing changed.\n");
            assert_eq!(scratch.read(&model), original);
        }
    }
}

#[test]
fn no_cell_of_an_exported_csv_file_starts_a_formula() {
    let scratch = scratch();
    scratch.ok("export model.toml -o rules.csv");
    assert_mentions(&scratch.read("rules.csv"), &["\n'=1+2,", "\n'@weak,", ",'+44 for queries", ",'-small,"]);
}

#[test]
fn an_experts_own_sheet_is_read_with_decimal_commas() {
    let scratch = scratch();
    scratch.write("own.csv", "Rules, second draft\n\nRule;Strength;Good;Weight\nA;at least 12.5;0,75;0,5\n");
    scratch.fails("import own.csv -o new.toml", 1, &["own.csv", "no [classes]"]);
    scratch.ok("import own.csv --from model.toml -o new.toml");
    assert_mentions(&scratch.read("new.toml"), &["{ from = 12.5 }\nthen = { good = 0.75 }\nweight = 0.5"]);
    scratch.write("own.csv", "rule,good\nA,0.5\nB,lots\n");
    scratch.fails("import own.csv -o new.toml", 1, &["own.csv, line 3", "\"lots\" is not a number"]);
}

#[test]
fn utilities_are_predicted_and_scored() {
    let scratch = scratch();
    scratch.write("leaks.csv", "flow_diff,pressure_diff,leak_size\n-10,-0.005,7\nNL,{NL: 0.5},6.5\n");
    let answers = scratch.json("predict examples/pipeline.toml leaks.csv");
    for (field, expected) in [("utility", 7.0), ("utility_lower", 6.0), ("utility_upper", 8.0)] {
        assert!((answers[1][field].as_f64().unwrap() - expected).abs() < 1e-12, "{answers}");
    }
    let error = &scratch.json("evaluate leaks.csv --model examples/pipeline.toml")["mean_squared_error"];
    assert!((error.as_f64().unwrap() - (0.16 + 0.25) / 2.0).abs() < 1e-12);
}

/// The scores are those of Yang, Liu, Wang, Sii and Wang (2006).
#[test]
fn a_chain_gives_every_stage() {
    let models =
        ["x9", "x8", "x6", "x4", "x2"].map(|name| format!("examples/graphite/{name}.toml")).join(" ");
    let rows = Scratch::new().json(&format!("chain {models} examples/graphite/cases.csv"));
    let figures = [&rows[0]["X9_utility"], &rows[1]["X9_utility"], &rows[1]["X6_ignorance"]];
    for (got, expected) in figures.into_iter().zip([0.6071, 0.2576, 0.0856]) {
        assert!((got.as_f64().unwrap() - expected).abs() < 1e-4);
    }
    assert_eq!(rows[1]["case"], "incomplete");
}

#[test]
fn two_conditions_on_one_attribute_are_refused_with_the_words_for_both() {
    let scratch = Scratch::new();
    scratch.ok("train examples/penguins.csv -o birds.toml");
    let (before, add) = (scratch.read("birds.toml"), "irin edit birds.toml new --add --belief Gentoo=1");
    let twice =
        scratch.shell(&format!("{add} --if 'body_mass_g=at least 4000' --if 'body_mass_g=at most 5000'"));
    assert_eq!((twice.code, scratch.read("birds.toml")), (Some(2), before));
    assert_mentions(&twice.stderr, &["twice", "body_mass_g=from 18 to 65", "a or b"]);
    let once =
        scratch.shell(&format!("{add} --if 'body_mass_g=from 4000 to 5000' --if 'island=Dream or Biscoe'"));
    assert_eq!(once.code, Some(0), "{}", once.stderr);
}
