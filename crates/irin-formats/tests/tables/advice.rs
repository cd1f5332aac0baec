//! The options that a message suggests lead to the right table, and none is suggested that would spoil it.

use irin::Value;
use irin_formats::ReadOptions;

use crate::{IRIS, assert_mentions, iris_with, read, read_with, word};

fn refusal(table: impl AsRef<[u8]>) -> String {
    read_with(table, &ReadOptions::default()).unwrap_err().to_string()
}

/// The quoted value that follows an option in a message.
fn suggested(message: &str, option: &str) -> Vec<String> {
    vec![message.split_once(option).unwrap().1.split('"').nth(1).unwrap().into()]
}

#[test]
fn categories_are_suggested_only_for_a_few_values() {
    let grades = iris_with("grade", |row| if row == 5 { "2b".into() } else { (row % 3).to_string() });
    let options =
        ReadOptions { categorical: suggested(&refusal(&grades), "--categorical"), ..ReadOptions::default() };
    assert_eq!(read_with(grades, &options).unwrap().data.table().columns()[0].value(4), word("2b"));
    assert!(!refusal(IRIS.replacen("4.7", "lost", 1)).contains("--categorical"));
}

#[test]
fn a_number_in_another_unit_is_not_called_missing() {
    let lengths = iris_with("stem", |row| format!("{}.5 {}", row % 30, if row == 5 { "mm" } else { "cm" }));
    for (table, advice) in
        [(lengths, "convert it from mm"), (IRIS.replacen("4.7", "4.7 cm", 1), "take that off")]
    {
        assert_mentions(refusal(&table), &[advice]);
        assert!(!refusal(&table).contains("--"));
    }
}

#[test]
fn a_column_that_was_left_out_can_be_kept_as_suggested() {
    let table = "n,empty,y\n1,,a\n2,,a\n3,,b\n4,,b\n5,,b\n";
    let options = ReadOptions { numeric: suggested(&refusal(table), "--numeric"), ..ReadOptions::default() };
    assert_eq!(read_with(table, &options).unwrap().data.table().columns()[0].value(2), Value::Number(3.0));
    assert!(!refusal("day,y\n2024-05-01,a\n2024-05-02,b\n").contains("--"));
}

#[test]
fn a_suggested_interval_has_a_name_that_is_free() {
    for header in ["min,max,x", "t_min,t_max,t"] {
        let table = format!("{header},y\n1,2.5,2,a\n3,4.5,4,b\n");
        let pair = suggested(&read(&table).summary.to_string(), "--interval")[0].parse().unwrap();
        let paired = read_with(table, &ReadOptions { intervals: vec![pair], ..ReadOptions::default() });
        assert_eq!(paired.unwrap().data.table().columns()[0].value(0), Value::Interval(1.0, 2.5));
    }
}
