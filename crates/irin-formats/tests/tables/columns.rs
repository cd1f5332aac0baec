//! Which columns are attributes, and of what kind.

use irin::{Column, Value};
use irin_formats::ReadOptions;

use crate::{IRIS, assert_mentions, assert_refused, each_line, iris_with, read, read_with};

/// Makes a row's cell from its number.
type Cell = fn(usize) -> String;

fn cycling(cells: &[&str]) -> String {
    iris_with("extra", |row| cells[(row - 1) % cells.len()].into())
}

fn categories(text: &str, options: &ReadOptions) -> Vec<String> {
    match &read_with(text, options).unwrap().data.table().columns()[0] {
        Column::Categories(categories) => categories.names.clone(),
        other => panic!("not categories: {:?}", other.value(0)),
    }
}

#[test]
fn identifiers_are_left_out_and_the_summary_says_so() {
    let columns: [(&str, Cell); 23] = [
        ("", |row| (row * 7919 % 10_007).to_string()),
        ("", |row| (row % 7).to_string()),
        ("__index_level_0__", |row| (row % 7).to_string()),
        ("Nummer", |row| (104_000 + row * 37 + row % 11).to_string()),
        ("clock_time", |row| (1_700_000_000 + row * row * 977).to_string()),
        ("day", |row| (20_240_101 + row / 28 * 100 + row % 28).to_string()),
        ("clock", |row| format!("1:{:02}", row % 12 * 5)),
        ("sample_no", |row| (row * 7919 % 10_007).to_string()),
        ("tube_no", |row| (row * 3).to_string()),
        ("card_number", |row| (50_000_000 + row * 7919 % 10_007).to_string()),
        ("entry", |row| (row + 19).to_string()),
        ("age_rank", |row| row.to_string()),
        ("n", |row| row.to_string()),
        ("", |row| (row - 1).to_string()),
        ("shuffled", |row| (row * 7 % 150).to_string()),
        ("filtered", |row| (row * 9 + row % 4).to_string()),
        ("restarting", |row| ((row - 1) % 50).to_string()),
        ("PlantID", |row| (row * 7919 % 10_007).to_string()),
        ("tag", |row| format!("P-{row}")),
        ("patient_id", |row| format!("{}-{}", 900 - row, row)),
        ("seen", |row| format!("2024-05-{:02}", row % 9 + 1)),
        ("month", |row| format!("2024-{:02}", row % 9 + 1)),
        ("when", |row| format!("{} May 2024", row % 9 + 1)),
    ];
    for (name, cell) in columns {
        let found = read(iris_with(name, cell));
        assert!(found.data == read(IRIS).data, "{name}");
        assert_mentions(found.summary, &["Left out", name]);
    }
}

#[test]
fn measurements_that_resemble_identifiers_are_kept() {
    let columns: [(&str, Cell); 13] = [
        ("mileage", |row| (row * 1201 + row * row % 977).to_string()),
        ("Laufleistung", |row| (200_000 - row * 1201 - row * row % 977).to_string()),
        ("cycles", |row| (row * 500).to_string()),
        ("starts", |row| (row * 21 + row * row % 17).to_string()),
        ("titre", |row| format!("1:{}", [20, 40, 160][row % 3])),
        ("diluted", |row| ["<1:20", "1:20", "1:40", "1:40"][row % 4].into()),
        ("cell_number", |row| (row * 7919 % 10_007).to_string()),
        ("platelet_no", |row| (150_000 + row * 7919 % 10_007 * 30).to_string()),
        ("age", |row| (row + 19).to_string()),
        ("price", |row| (row * 7919 % 10_007).to_string()),
        ("sorted", |row| format!("{row}.5")),
        ("site_id", |row| (row % 3).to_string()),
        ("acid", |row| (row % 40 * 3).to_string()),
    ];
    for (name, cell) in columns {
        assert_eq!(read(iris_with(name, cell)).data.table().names()[0], name);
    }
}

#[test]
fn options_override_each_guess() {
    let names = |name: &str| vec![name.to_string()];
    let options = ReadOptions {
        target: Some("Species".into()),
        numeric: names("n"),
        categorical: names("petal_width"),
        ignore: names("sepal_length,sepal_width"),
        ..ReadOptions::default()
    };
    let found = read_with(iris_with("n", |row| row.to_string()), &options).unwrap().data;
    assert_eq!(found.table().names(), ["n", "petal_length", "petal_width"]);
    assert_eq!(found.table().columns()[2].value(0), Value::Category("0.2".into()));
    let clash =
        ReadOptions { ignore: names("species"), target: Some("species".into()), ..ReadOptions::default() };
    assert_mentions(read_with(IRIS, &clash).unwrap_err(), &["two different roles"]);
}

#[test]
fn two_columns_make_one_interval() {
    let text = "t_min,t_max,y\n1,2.5,a\n3,,b\n4,4,a\n";
    assert_mentions(read(text).summary, &["--interval \"t=t_min,t_max\""]);
    let options = ReadOptions { intervals: vec!["t=t_min,t_max".parse().unwrap()], ..ReadOptions::default() };
    let (paired, typed) = (read_with(text, &options).unwrap().data, read("t,y\n1..2.5,a\n>3,b\n4,a\n").data);
    assert!(
        (0..3).all(|row| paired.table().columns()[0].value(row) == typed.table().columns()[0].value(row))
    );
    assert_mentions(
        read_with(text.replace("4,4", "5,4"), &options).unwrap_err(),
        &["line 4", "t_min", "t_max"],
    );
}

#[test]
fn one_bad_cell_never_turns_numbers_into_categories() {
    for cell in ["\"[5, 1]\"", "inf", "1.2.3", "4.7x", "lost", "#DIV/0!", "2024-05"] {
        assert_refused(IRIS.replacen("4.7", cell, 1), &["line 4 (row 3), column \"sepal_length\""]);
        assert_refused(format!("x,y\n1,a\n{cell},b\n1,a\n"), &["row 2", "\"x\""]);
    }
    let mostly_pending =
        iris_with("lead", |row| if row % 3 > 0 { "pending".into() } else { format!("0.{row}") });
    assert_refused(&mostly_pending, &["\"pending\"", "--missing"]);
    let options = ReadOptions { missing: vec!["pending".into()], ..ReadOptions::default() };
    assert_mentions(read_with(mostly_pending, &options).unwrap().summary, &["100 missing cells"]);
}

#[test]
fn codes_that_mix_numbers_and_words_are_categories_and_the_summary_says_so() {
    let text = cycling(&["1", "2", "3+"]);
    assert_eq!(categories(&text, &ReadOptions::default()), ["1", "2", "3+"]);
    assert_mentions(read(text).summary, &["mixes numbers with words"]);
}

#[test]
fn none_is_a_category_among_words_and_missing_among_numbers() {
    assert_eq!(categories(&cycling(&["None", "Mild", "NA"]), &ReadOptions::default()), ["None", "Mild"]);
    assert_eq!(read(cycling(&["None", "1.5"])).data.table().columns()[0].value(0), Value::Missing);
}

#[test]
fn one_unit_throughout_a_column_is_set_aside() {
    for (before, after) in [("", "%"), ("$", ""), ("", " cm")] {
        let text = each_line(IRIS, |row, it| {
            if row == 0 { it.into() } else { before.to_string() + &it.replacen(',', &format!("{after},"), 1) }
        });
        assert!(read(&text).data == read(IRIS).data, "{before}{after}");
        assert_refused(text + "51 mm,3,1,0.2,setosa\n", &["row 151", "51 mm"]);
    }
}

#[test]
fn spellings_merge_and_genotypes_do_not() {
    let (usual, keep) = (ReadOptions::default(), ReadOptions { keep_case: true, ..ReadOptions::default() });
    let answers = cycling(&["yes", "Yes", "YES ", "Yes", "No", "NO", "No"]);
    assert_eq!(categories(&answers, &usual), ["Yes", "No"]);
    assert_mentions(read(&answers).summary, &["merged", "\"YES\""]);
    assert_eq!(categories(&answers, &keep).len(), 5);
    assert_eq!(categories(&cycling(&["café", "cafe\u{301}", "café."]), &usual), ["café"]);
    for genotypes in [["AA", "Aa", "aa"], ["AABB", "AaBb", "aabb"], ["A/A", "A/a", "a/a"]] {
        assert_eq!(categories(&cycling(&genotypes), &usual), genotypes);
    }
    let classes = read(IRIS.replacen("setosa", "SETOSA", 2));
    assert!(classes.data == read(IRIS).data);
    assert_mentions(classes.summary, &["\"SETOSA\" into \"setosa\""]);
}

#[test]
fn a_belief_cell_keeps_what_it_leaves_unknown() {
    let found = read(cycling(&["\"{high: 0.6, Medium: 0.3}\"", "High", "Medium"]));
    let expected = Value::Belief(vec![("High".into(), 0.6), ("Medium".into(), 0.3)]);
    assert_eq!(found.data.table().columns()[0].value(0), expected);
    assert_mentions(found.summary, &["extra (2)", "50 belief cells"]);
}

#[test]
fn rows_with_no_label_are_left_out_and_counted() {
    let found = read(format!("{IRIS}5,3,1,0.2,\n5,3,1,0.2,?\n"));
    assert!(found.data == read(IRIS).data);
    assert_mentions(found.summary, &["2 rows with no label"]);
}

#[test]
fn a_target_must_be_classes_or_numbers() {
    let rows = |label: Cell| {
        (0..50).fold("x,y\n".to_string(), |text, row| format!("{text}{},{}\n", row % 7, label(row)))
    };
    let numbers = read(rows(|row| if row == 1 { "<0.5".into() } else { format!("{row}.25") })).data;
    assert_eq!([1, 2].map(|row| numbers.outcome_ends(row)), [(f64::NEG_INFINITY, 0.5), (2.25, 2.25)]);
    assert_refused(rows(|row| format!("name {row}")), &["does not hold classes"]);
    let grades = read(rows(|row| ["10", "2", "2", "2.0"][row % 4].into()));
    assert_eq!(grades.data.labels().unwrap().names, ["2", "10"]);
}
