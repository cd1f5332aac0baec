//! Edits, comparison, sheets and stated effects, where the outcome is a number or a grade.

use irin::diff::{Effect, Report};
use irin::edit::STEP;
use irin::learn::{Compact, Fact, Trend};
use irin::table::Categories;
use irin::{Dataset, Learner, ModelFile, RuleBase, Target, Value};
use rand::{RngExt, SeedableRng};

use crate::clinic::*;

const OLD: [(&str, &str); 1] = [("age", "at least 80")];

fn learned(outcome: impl Fn(Vec<f64>) -> Target) -> (RuleBase, Dataset<'static>) {
    let ((table, log_odds), rng) = (patients(1, 600), &mut Rng::seed_from_u64(2));
    let target = outcome(log_odds.iter().map(|it| it + 2.0 + rng.random_range(-1.5..1.5)).collect());
    let data = Dataset::new(table, "outcome", target).unwrap();
    let data = if data.labels().is_ok() { data.ordered().unwrap() } else { data };
    let knowledge = know([("age", Fact::Trend(None, Trend::Rising))]);
    (Compact::default().knowledge(knowledge).check().unwrap().fit(&data).unwrap(), data)
}

/// A number whose whole range is a few hundredths.
fn small_number() -> (RuleBase, Dataset<'static>) {
    learned(|scores| Target::Numbers(scores.iter().map(|score| score / 100.0).collect()))
}

fn grades() -> (RuleBase, Dataset<'static>) {
    learned(|scores| {
        let codes = scores.iter().map(|&score| u32::from(score > -1.0) + u32::from(score > 1.0)).collect();
        Target::Classes(Categories { names: ["well", "ill", "died"].map(String::from).into(), codes })
    })
}

fn mean_of_the_old(data: &Dataset<'_>, answers: impl Iterator<Item = f64>) -> f64 {
    let is_old =
        |&(row, _): &(usize, f64)| matches!(data.table().columns()[0].value(row), Value::Number(80.0..));
    let own: Vec<f64> = answers.enumerate().filter(is_old).map(|it| it.1).collect();
    own.iter().sum::<f64>() / own.len() as f64
}

#[test]
fn an_effect_on_a_number_is_in_its_units() {
    let (base, data) = small_number();
    let with = |words| base.edit().add_points("old", OLD, []).effect("old", "outcome", words).apply();
    let new = with("adds 0.004").unwrap();
    let [before, after] =
        [&base, &new].map(|it| mean_of_the_old(&data, it.estimates(data.table()).unwrap().into_iter()));
    assert!((after - before - 0.004).abs() < 1e-12);
    // About one in seven is that old, so a value that is not known gains a like share.
    let gained = new.not_known_points(0)[0].value - base.not_known_points(0)[0].value;
    assert!((0.0003..0.0009).contains(&gained), "{gained}");
    assert_refused(with("doubles the odds"), "adds 5");
    assert_refused(with("subtracts 1"), "the outcome may only rise");
    assert_refused(new.edit().belief("old", "outcome", 0.5).apply(), "takes no beliefs");

    let report = Report::with_effect(&base, &new, Some(Effect::on_data(&base, &new, &data).unwrap()));
    let (impact, moved) = (&report.impacts[0], report.effect.as_ref().unwrap().estimates.unwrap());
    assert!(
        (impact.old - before).abs() < 1e-12
            && (impact.new - after).abs() < 1e-12
            && impact.measure == "estimate"
    );
    assert!(Some(moved.rows as f64) == impact.rows && (moved.largest - 0.004).abs() < 1e-12);
}

#[test]
fn an_effect_on_a_number_that_multiplies_is_a_factor() {
    let text = r#"
        format = 2
        target = "cost"
        activation = "points"
        outcome = { kind = "number", scale = "doubling" }
        attributes.age = {}
        rules.start.then.cost = 30
        rules.old = { if.age = "at least 0", then.cost = "adds 25%" }
    "#;
    let estimate = RuleBase::from_toml(text).unwrap().estimates(&patients(1, 1).0).unwrap()[0];
    assert!((estimate - 10.0).abs() < 0.01);
    assert_refused(RuleBase::from_toml(&text.replace("25%", "2")), "this model multiplies");
}

#[test]
fn a_stated_average_and_a_stated_share_of_grades_are_met() {
    let (base, data) = small_number();
    let edit = base.edit().add_points("old", OLD, []).rate("old", "outcome", 0.05);
    let new = edit.apply_against(Some(data.table())).unwrap().0;
    assert!((mean_of_the_old(&data, new.estimates(data.table()).unwrap().into_iter()) - 0.05).abs() < 1e-4);

    let (base, data) = grades();
    for (grade, rate, grades) in [("died", 0.8, 2..3), ("ill", 0.97, 1..3), ("well", 0.03, 0..1)] {
        let edit = base.edit().add_points("old", OLD, []).rate("old", grade, rate);
        let all = edit.apply_against(Some(data.table())).unwrap().0.probabilities(data.table()).unwrap();
        let share = mean_of_the_old(&data, all.chunks(3).map(|row| row[grades.clone()].iter().sum()));
        assert!((share - rate).abs() < 0.01, "{grade} {share}");
    }
}

#[test]
fn a_rule_of_grades_is_edited_by_its_step() {
    let base = grades().0;
    let new = base.edit().add_points("old", OLD, []).effect("old", STEP, "doubles the odds").apply().unwrap();
    let steps =
        |base: &RuleBase| base.rules.last().unwrap().points.iter().map(|it| it.value).collect::<Vec<_>>();
    assert_eq!(steps(&new), [0.0, 10.0, 20.0]);
    let limited =
        new.edit().constrain_points("old", STEP, 12.0, None).points_interval("old", STEP, 12.0, 15.0);
    let limited = limited.not_known("age", [(STEP, 3.0)]).apply().unwrap();
    assert_eq!(steps(&limited), [0.0, 12.0, 24.0]);
    assert!(limited.to_string().contains("the step must be at least +12"));
    assert_eq!(RuleBase::from_toml(&limited.to_toml()).unwrap(), limited);
    assert_eq!(through_a_sheet(&limited), limited);
    assert_refused(new.edit().points("old", "died", 5.0).apply(), "one figure, the step");
    assert_refused(new.edit().points("start", STEP, 5.0).apply(), "grade by grade");
}

#[test]
fn both_come_back_from_a_sheet_and_follow_changes_in_the_file() {
    for ((base, _), key, points) in [(small_number(), "outcome", 0.5), (grades(), STEP, 90.0)] {
        assert_eq!(through_a_sheet(&base), base);
        let added = format!("[rules.old]\nif.age = \"at least 80\"\nthen.{key} = {points}\n");
        let file = ModelFile::parse(&(base.to_toml() + &added)).unwrap();
        assert_eq!(file.base, base.edit().add_points("old", OLD, [(key, points)]).apply().unwrap());
        assert_eq!(file.notices.len(), 1);
    }
}

#[test]
fn data_contradicts_a_wrong_rule_of_either() {
    for ((base, data), key, points) in [(small_number(), "outcome", -0.05), (grades(), STEP, -40.0)] {
        let wrong =
            base.edit().add_points("wrong", [("bilirubin", "at least 10")], [(key, points)]).apply().unwrap();
        assert_eq!(Effect::on_data(&base, &wrong, &data).unwrap().contradicted[0].rule, "wrong");
        assert!(Effect::on_data(&base, &base, &data).unwrap().contradicted.is_empty());
    }
}
