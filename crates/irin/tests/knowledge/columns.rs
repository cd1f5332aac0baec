//! Knowledge about columns, in learning, in files and in edits.

use irin::base::Possible;
use irin::evaluate::score;
use irin::learn::{Fact, Knowledge, Trend};
use irin::{Column, Dataset, RuleBase, Table, Target};

use crate::clinic::*;

#[test]
fn trends_hold_where_the_data_would_break_them() {
    let data = clinic(1, 2000);
    let (free, held) = (learn(know([]), &data).unwrap(), learn(everything(), &data).unwrap());
    for column in ["age", "stage"] {
        assert!(greatest_fall(column, |it| risks(&free, it)) > 0.05, "{column}");
        assert!(greatest_fall(column, |it| risks(&held, it)) < 1e-12, "{column}");
        assert!(held.mentioned().any(|(_, it)| it.name == column), "{column}");
    }
}

#[test]
fn ordered_categories_are_never_grouped_across_a_gap() {
    let data = clinic(2, 2000);
    let (free, held) = (learn(know([]), &data).unwrap(), learn(know([("stage", ordered())]), &data).unwrap());
    assert!(skips_a_stage(&free) && !skips_a_stage(&held));
    // With no trend, cuts can still follow the risk up and down.
    assert!(greatest_fall("stage", |it| risks(&held, it)) > 0.05);
    assert_refused(
        held.edit().add_points("odd", [("stage", "mild or severe")], []).apply(),
        "skip \"moderate\"",
    );
}

#[test]
fn numbers_can_be_declared_as_ordered_categories() {
    let stage: Vec<f64> = (0..90).map(|row| f64::from(row % 3 + 1)).collect();
    let labels = Target::classes(stage.iter().map(|&it| if it == 1.0 { "died" } else { "alive" }));
    let data =
        Dataset::new(Table::new([("grade", Column::numbers(stage))]).unwrap(), "outcome", labels).unwrap();
    let base = learn(know([("grade", Fact::Ordered(["4", "3", "2", "1"].map(String::from).into()))]), &data)
        .unwrap();
    assert_eq!(base.attributes[0].level_names(), ["4", "3", "2", "1"]);
    assert_eq!(score(&base, &data).unwrap().scores.accuracy, 1.0);
}

#[test]
fn terms_take_the_place_of_the_learners_thresholds() {
    let terms = [("age", term("middle-aged", "from 50 to 64")), ("age", term("old", "rising from 40 to 90"))];
    let base = learn(know(terms), &clinic(3, 2000)).unwrap();
    let conditions = base.rules.iter().flat_map(|rule| &rule.conditions).filter(|it| it.attribute == 0);
    let mut used: Vec<_> = conditions.map(|it| base.attributes[0].term_for(&it.test)).collect();
    used.sort();
    used.dedup();
    assert_eq!(used, [Some("middle-aged"), Some("old")]);
}

#[test]
fn terms_of_two_attributes_join_in_one_rule() {
    let table = patients(4, 600).0;
    let number = |column: usize, row| {
        if let irin::Value::Number(it) = table.columns()[column].value(row) { it } else { 0.0 }
    };
    let just_one = (0..600)
        .map(|row| if (number(0, row) >= 55.0) != (number(1, row) >= 6.0) { "died" } else { "alive" });
    let data = Dataset::new(table.clone(), "outcome", Target::classes(just_one)).unwrap();
    let base = learn(
        know([("age", term("old", "at least 55")), ("bilirubin", term("raised", "at least 6"))]),
        &data,
    )
    .unwrap();
    let premises: Vec<String> = base.rules.iter().map(|rule| irin::wording::premise(&base, rule)).collect();
    assert!(premises.iter().any(|it| it.contains("old") && it.contains("raised")), "{premises:?}");
}

#[test]
fn a_spread_is_used_by_its_width_and_leaves_no_doubt() {
    let (data, unseen) = (clinic(5, 1500), clinic(6, 3000));
    let plain = learn(know([]), &data).unwrap();
    let spread = learn(Knowledge { all_spreads: true, ..Knowledge::default() }, &data).unwrap();
    assert!(spread.mentioned().any(|(_, it)| it.name == "width of temperature"));
    let [before, after] = [&plain, &spread].map(|base| score(base, &unseen).unwrap().scores.log_loss);
    assert!(after < before - 0.015, "{before} {after}");
    assert_refused(
        spread.edit().add_points("hot", [("temperature", "at least 39")], []).apply(),
        "one of its parts",
    );
}

#[test]
fn the_parts_of_a_spread_are_exact_numbers() {
    let base = RuleBase::from_toml(
        r#"
        format = 2
        classes = ["alive", "died"]
        activation = "points"
        attributes.t.spread = true
        rules.cold = { if."least t" = "at most 35", then.died = 10 }
        rules.hot = { if."greatest t" = "at least 40", then.died = 20 }
        rules.swing = { if."width of t" = "rising from 0 to 10", if."middle of t" = "at least 38", then.died = 40 }
        "#,
    )
    .unwrap();
    let table =
        Table::new([("t", Column::intervals(vec![35.0, 37.0, 36.0], vec![39.0, 42.0, 36.0]))]).unwrap();
    for (risk, points) in risks(&base, &table).into_iter().zip([10.0_f64, 40.0, 0.0]) {
        assert!((risk - 1.0 / (1.0 + (-points / 10.0).exp2())).abs() < 1e-12);
    }
}

#[test]
fn a_spread_can_be_declared_and_named_in_edits() {
    let spread = know([("bilirubin", Fact::Spread), ("bilirubin", term("raised", "at least 2"))]);
    let base = bands().edit().declare(&spread).not_known("least bilirubin", [("died", 3.0)]).apply().unwrap();
    let edit = base.edit().declare(&know([("bilirubin", term("high", "at least 10"))]));
    assert!(edit.add_points("peak", [("greatest bilirubin", "high")], [("died", 5.0)]).apply().is_ok());
}

#[test]
fn an_impossible_cell_is_an_error_in_training_and_in_use() {
    let adult = Fact::Possible(Possible { at_least: 25.0, at_most: 120.0 });
    assert_refused(learn(know([("age", adult.clone())]), &clinic(7, 200)), "can only be from 25 to 120");
    let base = learn(everything(), &clinic(7, 500)).unwrap();
    let table = patients(8, 2).0;
    let with_ages = |ages: Column<'static>| {
        let columns = table.names().iter().zip([ages].into_iter().chain(table.columns()[1..].to_vec()));
        base.probabilities(&Table::new(columns).unwrap())
    };
    assert_refused(
        with_ages(Column::numbers(vec![120.0, 650.0])),
        "row 2, column \"age\": 650 is not possible",
    );
    assert_refused(with_ages(Column::intervals(vec![-1.0, 5.0], vec![3.0, 6.0])), "row 1");
    assert!(with_ages(Column::intervals(vec![80.0, f64::NAN], vec![f64::INFINITY, f64::NAN])).is_ok());
    assert_refused(base.edit().declare(&know([("age", adult)])).apply(), "include 20");
}

#[test]
fn knowledge_is_saved_printed_and_handed_on() {
    let data = clinic(9, 500);
    let base = learn(everything(), &data).unwrap();
    assert_eq!(RuleBase::from_toml(&base.to_toml()).unwrap(), base);
    assert_eq!(through_a_sheet(&base).attributes, base.attributes);
    assert_eq!(learn(Knowledge::of(&base), &data).unwrap(), base);
    let page = base.to_string();
    for line in [
        "as it rises, the probability of died never falls",
        "can only be from 0 to 120",
        "in the order none < mild < moderate < severe < critical",
        "has the term raised (rising from 2 to 10)",
        "a spread, used by its least, greatest, middle and width",
    ] {
        assert!(page.contains(line), "{line:?} is not in {page}");
    }
}

#[test]
fn facts_that_cannot_hold_are_refused() {
    let data = clinic(10, 60);
    let falling = Fact::Trend(Some("died".into()), Trend::Falling);
    for (knowledge, part) in [
        (know([("stage", rising())]), "categories that are ordered"),
        (know([("age", rising()), ("age", falling)]), "declared once"),
        (know([("age", Fact::Trend(None, Trend::Rising))]), "with a class"),
        (know([("stage", Fact::Ordered(vec!["none".into(), "mild".into()]))]), "leaves out \"critical\""),
        (know([("stage", Fact::Spread)]), "only numbers"),
        (know([("agee", rising())]), "the nearest is \"age\""),
        (know([("age", term("old", "getting on"))]), "the term \"old\" of \"age\""),
    ] {
        assert_refused(learn(knowledge, &data), part);
    }
}

pub const BANDS: &str = r#"
format = 2
target = "outcome"
classes = ["alive", "died"]
positive = "died"
activation = "points"
rules.start.then.died = -30
rules.middle = { if.age = "from 50 to 64.5", then.died = 5 }
rules.old = { if.age = "at least 64.5", then.died = 0 }
rules.older = { if.age = "rising from 70 to 90", then.died = 20 }
attributes.age = {}
attributes.bilirubin = {}
"#;

pub fn bands() -> RuleBase {
    // The middle band hands over to the next along one slope, so together they rise.
    let edit = RuleBase::from_toml(BANDS).unwrap().edit();
    let edit = edit.condition("middle", "age", "between 45 and 68, fully from 50 to 62");
    let edit = edit.condition("old", "age", "rising from 62 to 68").points("old", "died", 10.0);
    edit.declare(&know([("age", rising())])).apply().unwrap()
}

#[test]
fn an_edit_is_refused_just_when_the_rules_together_break_a_trend() {
    let base = bands();
    assert!(base.edit().points("middle", "died", 10.0).apply().is_ok());
    assert_refused(
        base.edit().points("middle", "died", 11.0).apply(),
        "rule \"middle\" could lower that from 62 to 68",
    );
    assert_refused(base.edit().remove("old").apply(), "may only rise");
    let joint = |points| {
        let conditions = [("age", "rising from 70 to 90"), ("bilirubin", "at least 5")];
        base.edit().add_points("both", conditions, [("died", points)]).apply()
    };
    assert!(joint(-20.0).is_ok());
    assert_refused(joint(-21.0), "\"both\"");
    assert!(base.edit().forget("age", "trend").remove("old").apply().is_ok());
    // Two sharp sides that meet both match at that one value.
    let meeting = RuleBase::from_toml(BANDS).unwrap().edit().points("old", "died", 10.0);
    assert_refused(meeting.declare(&know([("age", rising())])).apply(), "at 64.5");
}
