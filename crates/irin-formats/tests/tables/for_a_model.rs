//! Reading a table in a model's terms.

use irin::base::{Attribute, Class, Condition, Rule, Test};
use irin::{Definition, Target, Value};
use irin_formats::{Cases, ReadOptions, Result, read_cases, read_labelled};

use crate::{assert_mentions, saved};

fn model() -> Definition {
    let conditions = vec![Condition::new(0, Test::Level(0)), Condition::new(1, Test::Categories(vec![0]))];
    Definition {
        target: "risk".into(),
        classes: ["low", "high"].map(Class::named).into(),
        attributes: vec![
            Attribute::with_levels("body_mass", [("Light", 50.0), ("Heavy", 90.0)]),
            Attribute::with_categories("group", ["Smoker", "AA", "Aa", "1"]),
            Attribute::with_levels("unused", []),
        ],
        rules: vec![Rule::new("R1", conditions, vec![1.0, 0.0], 1.0)],
        ..Definition::default()
    }
}

fn cases(text: &str) -> Result<Cases> {
    saved(text, |path| read_cases(path, &ReadOptions::default(), &model()))
}

fn column(cases: &Cases, name: &str) -> Vec<Value> {
    (0..cases.table.rows()).map(|row| cases.table.column(name).unwrap().value(row)).collect()
}

#[test]
fn cells_take_the_models_spelling_and_unseen_ones_keep_their_own() {
    let found = cases("GROUP,Body Mass\nsmoker,heavy\naa,{light: 0.5}\n1.0,60\nnew,<40\n").unwrap();
    assert_eq!(
        column(&found, "group"),
        ["Smoker", "aa", "1", "new"].map(|name| Value::Category(name.into()))
    );
    let mass =
        [Value::Category("Heavy".into()), Value::Belief(vec![("Light".into(), 0.5)]), Value::Number(60.0)];
    assert_eq!(column(&found, "body_mass")[..3], mass);
}

#[test]
fn only_a_column_that_a_rule_uses_must_be_readable() {
    assert!(cases("body_mass,group,unused\n60,AA,oops\n").is_ok());
    let error = cases("body_mass,group\n60,AA\nstout,AA\n").unwrap_err();
    assert_mentions(error, &["line 3 (row 2)", "\"stout\"", "Heavy"]);
}

#[test]
fn other_columns_are_carried_and_the_target_is_not() {
    let found = cases("Results\nname,body_mass,group,risk\nAda,60,AA,low\n").unwrap();
    assert_eq!(
        (found.carried, found.labels),
        (vec![("name".into(), vec!["Ada".into()])], Some(vec!["low".into()]))
    );
}

#[test]
fn an_empty_row_is_a_case_only_where_nothing_else_could_be_in_it() {
    for (text, rows) in [("body_mass,group\n,\n\n60,AA\n", 2), ("body_mass,group,risk\n,,\n60,AA,low\n", 1)] {
        let found = cases(text).unwrap();
        assert_eq!(found.table.rows(), rows);
        assert_mentions(found.remarks.join("\n"), &["every cell empty"]);
    }
}

#[test]
fn with_no_header_the_columns_must_be_those_of_training() {
    assert_eq!(column(&cases("60,AA,1\n").unwrap(), "body_mass"), [Value::Number(60.0)]);
    assert_mentions(cases("60,AA\n70,AA\n").unwrap_err(), &["4 columns", "it has 2"]);
}

#[test]
fn the_models_classes_come_first_and_utilities_allow_numbers() {
    let target = |text: &str, model: &Definition| {
        saved(text, |path| read_labelled(path, &ReadOptions::default(), model)).unwrap().data.target().clone()
    };
    let Target::Classes(labels) = target("body_mass,group,risk\n1,AA,dire\n1,AA,\n1,AA,HIGH\n", &model())
    else {
        panic!()
    };
    assert_eq!((labels.names, labels.codes), (["low", "high", "dire"].map(String::from).into(), vec![2, 1]));
    let mut graded = model();
    graded.classes.iter_mut().for_each(|class| class.utility = Some(1.0));
    assert_eq!(target("body_mass,group,risk\n1,AA,0.25\n", &graded), Target::Numbers(vec![0.25]));
}
