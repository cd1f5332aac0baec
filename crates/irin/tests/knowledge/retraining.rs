//! Retraining keeps trends, and keeps each rule to what it says.

use irin::evaluate::score;
use irin::learn::Retrain;
use irin::{Column, Dataset, Learner, RuleBase, Table, Target};

use crate::clinic::*;
use crate::columns::bands;

#[test]
fn a_trend_outlasts_data_that_says_the_opposite() {
    let base = learn(everything(), &clinic(1, 600)).unwrap();
    let (opposite, free) = (outcomes(2, 2000, -1.0), base.edit().forget("age", "trend").apply().unwrap());
    let [held, free] = [&base, &free].map(|it| Retrain::from(it).check().unwrap().fit(&opposite).unwrap());
    assert!(greatest_fall("age", |it| risks(&free, it)) > 0.2);
    assert!(greatest_fall("age", |it| risks(&held, it)) < 1e-12);
    assert!(held.rules.iter().all(|rule| rule.constraints.is_empty() && !rule.locked));
}

#[test]
fn rules_that_keep_a_trend_only_together_still_learn() {
    let (base, data) = (bands(), clinic(3, 2000));
    let trained = Retrain::from(&base).overrule(true).check().unwrap().fit(&data).unwrap();
    assert!(greatest_fall("age", |it| risks(&trained, it)) < 1e-12);
    let [before, after] = [&base, &trained].map(|it| score(it, &data).unwrap().scores.log_loss);
    assert!(after < before - 0.005, "{before} {after}");
    assert_ne!(trained.rules[1].points[1].value, base.rules[1].points[1].value);
}

const MIXES: &str = r#"
format = 1
classes = ["weak", "normal", "strong"]
attributes.cement.levels = { Low = 150, Medium = 300, High = 500 }
rules.lean = { if.cement = "Low", then = { weak = 0.6, normal = 0.4 } }
rules.rich = { if.cement = "High", then = { strong = 1 } }
"#;

#[test]
fn a_rule_gains_no_class_that_it_does_not_name_unless_overruled() {
    let labels = Target::classes((0..40).map(|row| if row % 2 == 0 { "strong" } else { "normal" }));
    let table = Table::new([("cement", Column::numbers(vec![150.0; 40]))]).unwrap();
    let (base, data) = (RuleBase::from_toml(MIXES).unwrap(), Dataset::new(table, "grade", labels).unwrap());
    let lean = |overrule| {
        Retrain::from(&base).overrule(overrule).check().unwrap().fit(&data).unwrap().rules[0].clone()
    };
    let (kept, overruled) = (lean(false), lean(true));
    assert!(kept.belief[2] == 0.0 && kept.belief[1] > 0.6 && kept.constraints.is_empty(), "{kept:?}");
    assert!(overruled.belief[2] > 0.3);

    // A full grid is a table to be filled in, and what it gains is reported.
    let grid = base.edit().add("usual", [("cement", "Medium")], [("normal", 1.0)], 1.0).apply().unwrap();
    let notices = irin::diff::overruled(&grid, &Retrain::from(&grid).check().unwrap().fit(&data).unwrap());
    assert!(
        notices.len() == 1 && notices[0].contains("belief in strong, which it did not name"),
        "{notices:?}"
    );
}

#[test]
fn points_set_by_hand_are_not_reversed_unless_overruled() {
    let data = clinic(4, 2000);
    let edit = bands().edit().add_points("wrong", [("bilirubin", "at least 6")], [("died", -10.0)]);
    let base = edit.apply().unwrap();
    let points = |overrule| {
        Retrain::from(&base).overrule(overrule).check().unwrap().fit(&data).unwrap().rules[4].points[1].value
    };
    assert!(points(false) == 0.0 && points(true) > 3.0);
}

#[test]
fn a_trend_that_the_start_cannot_keep_is_refused() {
    let falling = || irin::learn::Fact::Trend(Some("strong".into()), irin::learn::Trend::Falling);
    let beliefs = Retrain::from(RuleBase::from_toml(MIXES).unwrap()).knowledge(know([("cement", falling())]));
    assert_refused(beliefs.check(), "only rules that give points");
    let free = learn(know([]), &clinic(1, 2000)).unwrap();
    assert_refused(Retrain::from(free).knowledge(know([("age", rising())])).check(), "may only rise");
}
