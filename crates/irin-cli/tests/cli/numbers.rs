//! Targets that are numbers.

use serde_json::Value;

use crate::scratch::{Scratch, assert_mentions};

/// Its answers can be worked by hand. The errors are those of a logistic distribution with a scale of 2.
fn by_hand() -> String {
    let errors = irin::base::ERROR_LEVELS.map(|share| 2.0 * (share / (1.0 - share)).ln());
    format!(
        r#"format = 2
target = "strength"
activation = "points"
[outcome]
kind = "number"
never_below = 0
errors = {errors:?}
[attributes.cement]
[attributes.water]
[attributes.curing]
categories = ["dry", "moist"]
[rules.start]
then = {{ strength = 30 }}
[rules.rich]
if.cement = {{ from = 200, fully_from = 400 }}
then = {{ strength = 40 }}
[rules.wet]
if.water = {{ from = 150, fully_from = 250 }}
then = {{ strength = -10 }}
[rules.parched]
if.curing = "dry"
if.water = {{ fully_to = 150, to = 250 }}
then = {{ strength = -50 }}
"#
    )
}

fn with_model() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("m.toml", by_hand());
    scratch.write(
        "cases.csv",
        "cement,water,curing\n300,200,moist\n250 to 350,190 to 210,moist\n200,150,dry\n300,200,steam\n",
    );
    scratch
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-6, "{value} is not {expected}");
}

/// A table of 120 rows, whose target `y` is made from each row's number.
fn table(target: impl Fn(usize) -> String) -> String {
    let rows = (0..120).map(|row| format!("{},{}\n", (row * 37 % 120) as f64 / 7.0, target(row * 37 % 120)));
    std::iter::once("x,y\n".to_string()).chain(rows).collect()
}

#[test]
fn the_kind_of_a_target_is_guessed_and_can_be_forced() {
    let scratch = Scratch::new();
    let read = |contents: String, options: &str| {
        scratch.write("t.csv", contents);
        scratch.ok(&format!("train t.csv {options}")).stderr
    };
    assert_mentions(&read(table(|row| format!("{}.5", row / 4)), ""), &["numbers from 0.5 to 29.5"]);
    assert_mentions(&read(table(|row| format!("{}", row * row / 300)), ""), &["numbers from 0 to 47"]);
    assert_mentions(&read(table(|row| format!("{row}.5 MPa")), ""), &["numbers from 0.5", "in MPa"]);

    let few = || table(|row| (row / 40 + 1).to_string());
    assert_mentions(
        &read(few(), ""),
        &["1 (40), 2 (40), 3 (40)", "--numeric \"y\"", "--ordered \"y=1,2,3\""],
    );
    assert_mentions(&read(few(), "--numeric y"), &["numbers from 1 to 3"]);
    assert!(!read(few(), "--categorical y").contains("--numeric"));
    // Many codes that are equally common, and bands, name classes.
    assert_mentions(&read(table(|row| (row / 4).to_string()), "--max-rules 3"), &["0 (4), 1 (4)"]);
    assert_mentions(
        &read(table(|row| if row < 60 { "<=50" } else { ">50" }.into()), ""),
        &["<=50 (60), >50 (60)"],
    );

    scratch.write("t.csv", table(|row| if row == 37 { "broken".into() } else { format!("{row}.5") }));
    scratch.fails("train t.csv", 1, &["line 3", "\"broken\"", "--missing"]);
    assert_mentions(&scratch.ok("train t.csv --missing broken").stderr, &["1 row with no label"]);
}

#[test]
fn limits_and_intervals_in_the_target_are_learned_as_what_they_are() {
    let scratch = Scratch::new();
    // y is 7x, but is seen only from 40 to 100.
    scratch.write(
        "t.csv",
        table(|row| match row {
            ..40 => "<40".into(),
            60..70 => "60 to 70".into(),
            101.. => ">100".into(),
            _ => format!("{}", row as f64 + (row % 3) as f64 - 1.0),
        }),
    );
    assert_mentions(
        &scratch.ok("train t.csv -o m.toml").stderr,
        &["from under 40 to over 100, of which 69 known only as a limit or an interval"],
    );
    scratch.write("new.csv", "x\n1\n10\n17\n");
    let answers = scratch.json("predict m.toml new.csv");
    let [low, middle, high] = [0, 1, 2].map(|row| answers[row]["prediction"].as_f64().unwrap());
    assert!(low < 38.0 && (middle - 70.0).abs() < 3.0 && high > 102.0, "{low} {middle} {high}");

    let scores = scratch.json("evaluate t.csv");
    assert_eq!(scores["censored"]["rows"], 69);
    assert!(
        scores["censored"]["exact"]["mean_squared_error"].as_f64() > scores["mean_squared_error"].as_f64()
    );
    assert_mentions(
        &scratch.ok("evaluate t.csv").stdout,
        &["In 69 rows", "the true errors are at least those above"],
    );
}

#[test]
fn predictions_are_those_worked_by_hand() {
    let scratch = with_model();
    let answers = scratch.json("predict m.toml cases.csv --coverage 0.8 --limit 47");
    let half = 2.0 * 9_f64.ln();
    for (field, expected) in [
        ("prediction", 45.0),
        ("lower", 45.0),
        ("interval_lower", 45.0 - half),
        ("interval_upper", 45.0 + half),
        ("chance_above", 1.0 / (1.0 + 1_f64.exp())),
    ] {
        assert_near(&answers[0][field], expected);
    }
    for (field, expected) in [("prediction", 45.0), ("lower", 34.0), ("upper", 56.0)] {
        assert_near(&answers[1][field], expected);
    }
    assert!(answers[1]["interval_upper"].as_f64() > answers[0]["interval_upper"].as_f64());
    assert_near(&answers[2]["prediction"], 0.0);
    assert_eq!(answers[3]["unfamiliar"], serde_json::json!(["curing"]));

    let header = |options: &str| {
        scratch.ok(&format!("predict m.toml cases.csv {options}")).stdout.lines().next().unwrap().to_string()
    };
    assert_eq!(header(""), "prediction,lower,upper,interval_lower,interval_upper,flags,unfamiliar");
    assert_eq!(header("--plain"), "prediction");
    assert_eq!(header("--plain --limit 3"), "prediction,chance_above");
}

#[test]
fn an_explanation_adds_up_to_the_estimate() {
    let scratch = with_model();
    let explained = scratch.json("explain m.toml cases.csv --row 2");
    let added: Vec<_> = explained["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (it["id"].as_str().unwrap(), it["adds"].as_f64().unwrap().round()))
        .collect();
    assert_eq!(added, [("start", 30.0), ("rich", 20.0), ("wet", -5.0)]);
    assert_near(&explained["rules"][2]["total"], 45.0);
    assert_near(&explained["inputs"][0]["swing"][0], 35.0);
    assert_near(&explained["inputs"][0]["swing"][1], 55.0);

    let text = |row: usize| scratch.ok(&format!("explain m.toml cases.csv --row {row} --limit 47")).stdout;
    assert_mentions(
        &text(1),
        &["strength is 45.0.", "from 39.1 to 50.9", "above 47 is 27%", "cement (300), by 20.0"],
    );
    assert_mentions(&text(3), &["never below 0", "-20"]);
    assert_mentions(&text(4), &["Do not rely on this: a category is new to the model (curing)"]);
}

#[test]
fn advice_weighs_narrowing_against_cost_or_decides_a_limit() {
    let scratch = with_model();
    let first = |options: &str| {
        scratch.json(&format!("advise m.toml cases.csv --row 2 {options}"))["measurements"][0].clone()
    };
    let best = first("");
    assert_eq!(best["attribute"], "cement");
    // The width that is promised is the one that predict gives once the cement is known.
    scratch.write("known.csv", "cement,water,curing\n310,190 to 210,moist\n");
    let known = &scratch.json("predict m.toml known.csv")[0];
    assert_near(
        &best["width"],
        known["interval_upper"].as_f64().unwrap() - known["interval_lower"].as_f64().unwrap(),
    );
    assert_eq!(first("--cost cement=10000")["attribute"], "water");

    let near = first("--limit 50");
    // A quarter of the cement's range puts the estimate above 50.
    assert_near(&near["chance_of_change"], 0.25);
    assert_eq!(first("--limit 80")["could_change"], false);
    assert!(first("--limit 80")["gain"].as_f64().unwrap() < near["gain"].as_f64().unwrap() / 100.0);

    let plan = |budget| {
        scratch.json(&format!("advise m.toml cases.csv --row 2 --cost cement=3 --budget {budget}"))["plan"]["attributes"].clone()
    };
    assert_eq!(
        [plan(1), plan(3), plan(4)].map(|it| it.to_string()),
        [r#"["water"]"#, r#"["cement"]"#, r#"["cement","water"]"#]
    );
    assert_mentions(
        &scratch.ok("advise m.toml cases.csv --row 1").stdout,
        &["every input that the rules read is exact"],
    );
    assert_mentions(
        &scratch.ok("advise m.toml cases.csv").stdout,
        &["Over 4 rows", "an input to measure in 2 rows"],
    );
    assert_eq!(scratch.ok("advise m.toml cases.csv --format csv").stdout.lines().count(), 4);
}

#[test]
fn scores_are_those_worked_by_hand() {
    let scratch = with_model();
    // The estimates are 45, 45, 65 and 25.
    scratch.write("t.csv", "cement,water,curing,strength\n300,200,moist,48\n300,200,moist,44\n400,200,moist,58\n200,200,moist,26\n");
    let scores = scratch.json("evaluate t.csv --model m.toml");
    assert_near(&scores["mean_squared_error"], 15.0);
    assert_near(&scores["mean_absolute_error"], 3.0);
    assert_near(&scores["baseline"]["mean_squared_error"], 134.0);
    assert_near(&scores["r2"], 1.0 - 15.0 / 134.0);
    assert_near(&scores["prediction_intervals"]["coverage"]["value"], 0.75);
    assert_near(&scores["prediction_intervals"]["width"]["value"], 4.0 * 19_f64.ln());
}

#[test]
fn a_saved_score_gives_a_written_model_its_intervals() {
    let scratch = with_model();
    scratch.write(
        "m.toml",
        by_hand().lines().filter(|line| !line.starts_with("errors")).collect::<Vec<_>>().join("\n"),
    );
    assert!(scratch.json("predict m.toml cases.csv")[0].get("interval_lower").is_none());
    scratch.fails("predict m.toml cases.csv --limit 40", 1, &["does not know its errors", "--save"]);

    // The errors run evenly from -9.9 to 9.9.
    let rows = (0..199).map(|row| format!("{},200,moist,{}\n", 400 + row, 65.0 + f64::from(row - 99) / 10.0));
    scratch.write("t.csv", "cement,water,curing,strength\n".to_string() + &rows.collect::<String>());
    scratch.ok("evaluate t.csv --model m.toml --save");
    let answer = &scratch.json("predict m.toml cases.csv")[0];
    assert_near(&answer["interval_lower"], 36.0);
    assert_near(&answer["interval_upper"], 54.0);
    assert_mentions(
        &scratch.ok("rules m.toml").stdout,
        &["root mean squared error 5.7", "199 cases from another table"],
    );
}

#[test]
fn a_number_feeds_a_chain_with_its_prediction_interval() {
    let scratch = with_model();
    scratch.write(
        "verdict.toml",
        r#"format = 1
target = "verdict"
classes = ["fail", "pass"]
attributes.strength = {}
rules.weak = { if.strength = { fully_to = 42, to = 42 }, then = { fail = 1 } }
rules.strong = { if.strength = { from = 42, fully_from = 42 }, then = { pass = 1 } }
"#,
    );
    let answers = scratch.json("chain verdict.toml m.toml cases.csv");
    assert_near(&answers[0]["strength"], 45.0);
    assert_near(&answers[0]["strength_interval_upper"], 45.0 + 2.0 * 19_f64.ln());
    assert_eq!((&answers[0]["verdict"], &answers[2]["verdict"]), (&"pass".into(), &"fail".into()));
    assert!(answers[0]["verdict_belief"]["fail"].as_f64() > Some(0.01));
}

#[test]
fn options_for_the_other_kind_of_outcome_are_refused() {
    let scratch = with_model();
    scratch.ok("train examples/iris.csv -o iris.toml");
    scratch.fails("predict iris.toml examples/iris.csv --limit 3", 2, &["--limit", "predicts classes"]);
    scratch.fails(
        "explain iris.toml examples/iris.csv --coverage 0.9",
        2,
        &["--coverage", "predicts classes"],
    );
    scratch.fails("predict m.toml cases.csv --error-cost a=2", 2, &["--error-cost is for classes"]);
    scratch.fails("train examples/mixes.csv --error-cost a=2", 2, &["--error-cost is for classes"]);
    scratch.fails("predict m.toml cases.csv --coverage 90", 2, &["coverage", "below 1"]);
    scratch.fails("advise m.toml cases.csv --limit nan", 2, &["limit", "finite"]);
    scratch.fails("train examples/mixes.csv --method published", 1, &["published method learns classes"]);
}

#[test]
fn amounts_are_shown_no_more_finely_than_their_errors_warrant() {
    let shown =
        [(378_415_732.0, 1.8e8), (43.37, 13.4), (0.038_12, 0.018), (-0.004, 13.4), (1.234_56e-12, 0.0)];
    let shown = shown.map(|(amount, width)| irin::wording::measured(amount, width));
    assert_eq!(shown, ["378000000", "43.4", "0.0381", "0.0", "1.235e-12"]);
}
