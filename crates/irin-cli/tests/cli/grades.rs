//! Targets that are ordered grades.

use crate::scratch::{Scratch, assert_mentions};

const ORDER: &str = "--ordered rating=none,fair,good,best";

/// The rating rises with `a` and falls with `b`. Its names are not in the order of the alphabet.
fn rated() -> Scratch {
    let row = |row: usize| {
        let (a, b) = (row * 37 % 100, row * 53 % 47);
        let grade = (a + 47 - b + row * 17 % 23) / 43;
        format!("{a},{b},{}\n", ["none", "fair", if row == 1 { "GOOD" } else { "good" }, "best"][grade])
    };
    let scratch = Scratch::new();
    scratch.write("t.csv", "a,b,rating\n".to_string() + &(0..300).map(row).collect::<String>());
    scratch
}

#[test]
fn an_ordered_target_is_learned_and_explained_with_one_figure_a_rule() {
    let scratch = rated();
    let run = scratch.ok(&format!("train t.csv {ORDER} -o m.toml"));
    assert_mentions(&run.stderr, &["grades, from the lowest: none ("]);
    assert_mentions(&scratch.read("m.toml"), &[r#"["none", "fair", "good", "best"]"#, "step ="]);

    let rules = scratch.json("rules m.toml");
    let names = |rule: usize| rules[rule]["points"].as_object().unwrap().len();
    assert_eq!((&rules[0]["id"], names(0), names(1)), (&"start".into(), 4, 1));
    assert!(rules[1]["points"]["step"].as_f64().unwrap() != 0.0 && rules[1]["precision"].is_null());

    scratch.write("case.csv", "a,b\n95,3\n");
    let text = scratch.ok("explain m.toml case.csv").stdout;
    assert_mentions(
        &text,
        &["The prediction is best", "for a higher grade is a (95)", "the odds of each grade"],
    );
    let header = text.lines().find(|line| line.starts_with("rule ")).unwrap();
    assert!(
        header.split_whitespace().eq(["rule", "condition", "value", "match", "points", "adds"]),
        "{header}"
    );

    let records = scratch.ok("explain m.toml case.csv --format csv").stdout;
    let sum: f64 =
        records.lines().skip(1).map(|line| line.rsplit(',').nth(4).unwrap().parse::<f64>().unwrap()).sum();
    let steps = scratch.json("explain m.toml case.csv")["points"]["steps"].as_f64().unwrap();
    assert!((sum - steps).abs() < 1e-9 && steps != 0.0, "{sum} {steps}");
}

#[test]
fn the_error_in_steps_agrees_with_the_confusion_matrix() {
    let scratch = rated();
    scratch.ok(&format!("train t.csv {ORDER} -o m.toml"));
    for options in [ORDER, "--model m.toml", "--from m.toml", &format!("--from m.toml {ORDER}")] {
        let scores = scratch.json(&format!("evaluate t.csv {options}"));
        let cells = (0..4_usize).flat_map(|actual| (0..4).map(move |decided| (actual, decided)));
        let steps: f64 =
            cells.map(|(a, b)| a.abs_diff(b) as f64 * scores["confusion"][a][b].as_f64().unwrap()).sum();
        let error = scores["steps"]["mean_error"]["value"].as_f64().unwrap();
        assert!((error - steps / 300.0).abs() < 1e-12 && error > 0.0, "{options}");
        assert!(error < scores["steps"]["baseline_mean_error"].as_f64().unwrap() / 2.0, "{options}");
    }
    assert!(scratch.json("evaluate t.csv").get("steps").is_none());
    scratch.fails("train t.csv --from m.toml --ordered rating=best,good,fair,none", 2, &["add --grow"]);
}

#[test]
fn a_grade_that_is_not_listed_is_refused_with_its_place() {
    rated().fails(
        "train t.csv --ordered rating=none,fair,good",
        1,
        &["line ", "\"best\" is not among the grades"],
    );
}
