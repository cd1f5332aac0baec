//! Values that could be merged, lost or mistyped.

use irin::Value;
use irin_formats::{Percent, ReadOptions};

use crate::{
    IRIS, assert_mentions, assert_refused, cases_with, first_column, input, iris_with, model_of, read,
    read_with, values, word,
};

fn cycling(cells: &[&str]) -> String {
    iris_with("extra", |row| cells[(row - 1) % cells.len()].into())
}

fn below(limit: f64) -> Value {
    Value::Interval(f64::NEG_INFINITY, limit)
}

#[test]
fn classes_that_are_one_number_may_be_two_codes() {
    assert_eq!(read(input("labels.csv")).data.labels().unwrap().names, ["1.1", "1.10", "1.2"]);
    let model = model_of(input("labels.csv"));
    let again = crate::saved(input("labels.csv"), |path| {
        irin_formats::read_labelled(path, &ReadOptions::default(), &model)
    });
    assert!(again.unwrap().data == read(input("labels.csv")).data);
}

#[test]
fn a_quoted_na_is_a_word_and_an_option_settles_a_bare_one() {
    let quoted = String::from_utf8(input("na_category.csv")).unwrap();
    assert_eq!(first_column(&quoted)[..2], [word("NA"), word("EU")]);
    let bare = quoted.replace('"', "");
    assert_eq!(first_column(&bare)[0], Value::Missing);
    assert_mentions(read(&bare).summary, &["in region", "--not-missing NA"]);
    let literal = ReadOptions { not_missing: vec!["NA".into()], ..ReadOptions::default() };
    assert!(read_with(&bare, &literal).unwrap().data == read(&quoted).data);
    assert_eq!(
        cases_with(&bare, &ReadOptions::default(), &model_of(&quoted)).unwrap().table,
        *read(&quoted).data.table()
    );

    let all_quoted =
        |table: &str| crate::each_line(table, |_, it| format!("\"{}\"", it.replace(',', "\",\"")));
    assert_eq!(first_column(all_quoted(&cycling(&["NA", "male", "female"])))[0], Value::Missing);
    assert_eq!(first_column(all_quoted(&bare))[0], word("NA"));
}

#[test]
fn a_non_detect_is_below_the_least_reading() {
    let table = String::from_utf8(input("nd.csv")).unwrap();
    for mark in ["ND", "n.d.", "BDL", "<LOD", "< LOQ", "Not detected"] {
        assert!(read(table.replace("ND", mark)).data == read(table.replace("ND", "<1.2")).data, "{mark}");
    }
    assert_mentions(read(&table).summary, &["\"ND\" is read as below 1.2", "--missing \"ND\""]);
    let missing = ReadOptions { missing: vec!["ND".into()], ..ReadOptions::default() };
    assert_eq!(read_with(&table, &missing).unwrap().data.table().columns()[0].value(0), Value::Missing);

    let new = cases_with("lead\nBDL\n30\n", &ReadOptions::default(), &model_of(&table)).unwrap();
    assert_eq!(new.table.columns()[0].value(0), below(1.2));
    assert_mentions(new.remarks.join(""), &["below 1.2"]);

    assert_eq!(first_column(cycling(&["ND", "0", "<0.5", "2.5"]))[0], below(0.5));
    assert_eq!(
        first_column(iris_with("lead", |row| if row == 1 { "ND".into() } else { format!("{row}.5 mg/L") }))
            [0],
        below(2.5)
    );
    assert_refused(table.replace("9.5", "9.5.1"), &["\"9.5.1\""]);
    assert_refused(table.replace("9.5", "-9.5"), &["\"ND\" is not a number"]);
    for words in [&["ND", "SD", "NY"][..], &["ND", "1", "2", "3"]] {
        assert_eq!(first_column(cycling(words))[0], word("ND"));
    }
}

#[test]
fn tickets_are_identifiers() {
    let found = read(input("ticket.csv"));
    assert_eq!(found.data.table().names(), ["age"]);
    assert_mentions(found.summary, &["ticket (identifiers)"]);
}

#[test]
fn codes_that_look_like_numbers_are_categories_unless_called_numeric() {
    let tables = [
        (cycling(&["02134", "10001", "00501"]), "02134"),
        (cycling(&["94110", "10001", "60614"]), "94110"),
        (cycling(&["038.9", "250.01", "401.9"]), "038.9"),
        (cycling(&["3.10", "3.9", "3.1", "3.11"]), "3.10"),
        (cycling(&["7", "12", "3"]).replacen("extra", "WardCode", 1), "7"),
    ];
    for (table, first) in tables {
        assert_eq!(first_column(&table)[0], word(first));
        assert_mentions(read(&table).summary, &["read as categories (see --numeric)"]);
        let options =
            ReadOptions { numeric: vec![table.split(',').next().unwrap().into()], ..ReadOptions::default() };
        assert_eq!(
            read_with(&table, &options).unwrap().data.table().columns()[0].value(0),
            Value::Number(first.parse().unwrap())
        );
    }
    for numbers in [
        &["45000", "52500", "61000"][..],
        &["2019", "2021", "2024"],
        &["1.10", "1.1", "2.75"],
        &["0", "0.5", "10"],
    ] {
        assert_eq!(first_column(cycling(numbers))[0], Value::Number(numbers[0].parse().unwrap()));
    }
}

#[test]
fn a_spreadsheets_error_is_never_data() {
    let tables = [
        IRIS.replacen("setosa", "#REF!", 3),
        cycling(&["a", "b", "#REF!"]),
        cycling(&["1", "2", "#REF!"]),
        cycling(&["#REF!"]),
    ];
    for table in &tables {
        assert_refused(table, &["line ", "\"#REF!\" is a spreadsheet's error", "--missing"]);
        let found =
            read_with(table, &ReadOptions { missing: vec!["#REF!".into()], ..ReadOptions::default() });
        assert!(!format!("{:?}", found.unwrap().data).contains("#REF!"));
    }
    let refusal = cases_with(&tables[1], &ReadOptions::default(), &model_of(cycling(&["a", "b"])));
    assert_mentions(refusal.unwrap_err(), &["line 4", "spreadsheet's error"]);
}

#[test]
fn a_percentage_is_put_on_the_models_scale_or_asked_about() {
    let model =
        |cells: [&str; 3]| model_of(format!("ef,y\n{},a\n{},a\n{},b\n", cells[0], cells[1], cells[2]));
    let read = |cells: &str, model, percent| {
        let cases =
            cases_with(format!("ef\n{cells}\n"), &ReadOptions { percent, ..ReadOptions::default() }, model);
        cases.map(|it| values(&it.table.columns()[0])[0].clone()).map_err(|it| it.to_string())
    };
    let (signed, whole) = (model(["20%", "45%", "80%"]), model(["0", "45", "80"]));
    let (fractions, small) = (model(["0", "0.45", "0.8"]), model(["2%", "4%", "9%"]));
    for (cells, model, number) in [
        ("71", &signed, 71.0),
        ("71%", &whole, 71.0),
        ("7%\n71%", &fractions, 0.07),
        ("0.5", &small, 0.5),
        ("0.5%", &signed, 0.5),
    ] {
        assert_eq!(read(cells, model, None), Ok(Value::Number(number)), "{cells}");
    }
    for (cells, model, numbers) in [("0.07", &signed, [0.07, 7.0]), ("0.5%", &fractions, [0.5, 0.005])] {
        assert_mentions(read(cells, model, None).unwrap_err(), &["line 2", "could be", "--percent fraction"]);
        let settled = [Percent::Whole, Percent::Fraction].map(|form| read(cells, model, Some(form)).unwrap());
        assert_eq!(settled, numbers.map(Value::Number));
    }

    let mixed = cycling(&["0.29", "71%", "40%"]);
    assert_refused(&mixed, &["line 2", "0.29% or 29%", "--percent"]);
    let settled =
        read_with(mixed, &ReadOptions { percent: Some(Percent::Fraction), ..ReadOptions::default() });
    assert_eq!(settled.unwrap().data.table().columns()[0].value(0), Value::Number(29.0));
}

#[test]
fn a_structure_that_was_written_as_text_is_an_interval() {
    let cells = ["\"{'lower': 1.5, 'upper': 2.0}\"", "\"{'lower': NULL, 'upper': 0.5}\"", "3"];
    assert_eq!(
        first_column(cycling(&cells))[..3],
        [Value::Interval(1.5, 2.0), below(0.5), Value::Number(3.0)]
    );
    let sides = first_column(cycling(&["\"{left: 0.3, right: 0.7}\"", "left", "right"]));
    assert_eq!(sides[0], Value::Belief(vec![("left".into(), 0.3), ("right".into(), 0.7)]));
}
