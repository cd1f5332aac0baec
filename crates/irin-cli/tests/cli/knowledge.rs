//! Knowledge about columns, and rules that are stated by their effect or their rate.

use crate::scratch::{Scratch, assert_mentions};

const DECLARED: &str = "--ordered stage=none,mild,severe --rising stage=died --monotone age=died:rising \
                        --possible age=0..120 --spread temperature";

/// A folder with `clinic.csv`, in which about one in six dies, and `model.toml`.
fn clinic() -> Scratch {
    let patient = |row: usize| {
        let (age, stage, swing, bilirubin) = (20 + row * 37 % 71, row % 3, row * 5 % 7, row * 3 % 13);
        let risk = 1.0 / (1.0 + (7.0 - 0.04 * age as f64 - 0.7 * stage as f64 - 0.5 * swing as f64).exp());
        let outcome = if (row as f64 * 0.618_034).fract() < risk { "died" } else { "alive" };
        let (stage, low) = (["none", "mild", "severe"][stage], 30 + row % 11);
        format!("{age},{stage},{low}..{},{bilirubin},{outcome}\n", low + swing)
    };
    let scratch = Scratch::new();
    let rows: String = (0..700).map(patient).collect();
    scratch.write("clinic.csv", format!("age,stage,temperature,bilirubin,outcome\n{rows}"));
    scratch.ok(&format!("train clinic.csv -o model.toml {DECLARED}"));
    scratch
}

#[test]
fn knowledge_survives_retraining_growing_and_a_sheet() {
    let scratch = clinic();
    scratch.ok("train clinic.csv --from model.toml -o retrained.toml");
    scratch.ok("train clinic.csv --from retrained.toml --grow -o grown.toml");
    scratch.ok("export grown.toml -o rules.xlsx");
    scratch.ok("import rules.xlsx -o imported.toml");
    let lines =
        ["none < mild < severe", "died never falls", "can only be from 0 to 120", "width of temperature"];
    assert_mentions(&scratch.ok("rules imported.toml").stdout, &lines);
    assert_mentions(&scratch.ok("diff grown.toml imported.toml").stdout, &["Nothing changed"]);
}

#[test]
fn every_command_reads_a_spread_from_its_one_column() {
    let scratch = clinic();
    scratch.write(
        "cases.csv",
        "age,stage,temperature,bilirubin\n70,mild,35..36,1\n70,mild,33..39,1\n70,mild,,1\n",
    );
    let answers = scratch.json("predict model.toml cases.csv");
    let risk = |row: usize| answers[row]["probability"]["died"].as_f64().unwrap();
    assert!(risk(1) > 3.0 * risk(0), "{answers}");
    assert_mentions(&scratch.ok("explain model.toml cases.csv --row 2").stdout, &["width of temperature"]);
    assert_mentions(&scratch.ok("advise model.toml cases.csv --row 3").stdout, &["temperature"]);
    scratch.ok("report model.toml clinic.csv -o report.html");
    scratch.ok("evaluate clinic.csv --model model.toml");
    scratch.ok("diff model.toml model.toml clinic.csv");
    scratch.write("short.csv", "age,stage,bilirubin\n70,mild,1\n");
    scratch.fails("predict model.toml short.csv", 1, &["\"temperature\""]);
}

#[test]
fn what_goes_against_the_knowledge_is_refused_and_nothing_is_saved() {
    let scratch = clinic();
    let before = scratch.read("model.toml");
    scratch.write("cases.csv", "age,stage,temperature,bilirubin\n700,mild,35..36,1\n");
    scratch.fails("predict model.toml cases.csv", 1, &["cases.csv", "\"age\"", "700 is not possible"]);
    scratch.fails(
        "edit model.toml new --add --if stage=severe --points -99",
        1,
        &["may only rise", "\"new\""],
    );
    scratch.fails("edit model.toml --falling age=died", 1, &["may only fall"]);
    scratch.fails("edit model.toml --possible age=many", 2, &["0..120"]);
    scratch.fails("edit model.toml --lock --forget age=trend", 2, &["RULE"]);
    scratch.fails("train clinic.csv --rising age", 2, &["with a class"]);
    scratch.fails("train clinic.csv --method published --spread temperature", 2, &["--spread belongs to"]);
    assert_eq!(scratch.read("model.toml"), before);
    let lifted = scratch.ok("edit model.toml new --add --if stage=severe --points -99 --forget stage=trend");
    assert_mentions(&lifted.stdout, &["trend removed"]);
}

#[test]
fn an_edit_takes_an_effect_or_a_rate_and_says_what_it_does() {
    let scratch = clinic();
    let edit = |change: &str| {
        let run = scratch.shell(&format!(
            "irin edit model.toml high --add --if 'bilirubin=at least 10' -o new.toml --force {change}"
        ));
        assert_eq!(run.code, Some(0), "{}", run.stderr);
        run
    };
    assert_mentions(
        &edit("--effect 'doubles the odds'").stdout,
        &["died +10 points", "In a case that matches high"],
    );
    assert_mentions(&edit("--rate 40%").stderr, &["for now"]);
    let solved: serde_json::Value =
        serde_json::from_str(&edit("--rate died=40% --table clinic.csv --format json").stdout).unwrap();
    assert!((solved["impacts"][0]["new"].as_f64().unwrap() - 0.4).abs() < 0.01, "{solved}");

    assert_mentions(
        &edit("--belief died=0.4 --belief alive=0.6").stderr,
        &["LOWERS the probability of died"],
    );
    let compared = scratch.ok("diff model.toml new.toml clinic.csv").stdout;
    assert_mentions(&compared, &["Against its own words", "high says 40% died, but it lowers"]);
}
