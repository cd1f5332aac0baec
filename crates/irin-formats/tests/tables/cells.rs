//! One cell's text as a value.

use irin::Value;
use irin_formats::cell::{Decimal, Fault, number, parse};

const OPEN: f64 = f64::INFINITY;

#[track_caller]
fn assert_all(texts: &[&str], expected: &Value) {
    for decimal in [Decimal::Unknown, Decimal::Point, Decimal::Comma] {
        for text in texts {
            assert_eq!(parse(text, decimal).as_ref(), Ok(expected), "{text} with {decimal:?}");
        }
    }
}

#[test]
fn missing_cells() {
    assert_all(&["", " ", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "?", "#N/A"], &Value::Missing);
}

#[test]
fn numbers() {
    assert_all(&["-3", "−3", " -3.0 ", "-3,0", "-0.3e1"], &Value::Number(-3.0));
    assert_all(&["1e-3", "1E-03", "0.001", "0,001", ".001", "+1,0e-3"], &Value::Number(0.001));
    assert_all(&["1,234.5", "1.234,5", "1 234,5", "1\u{a0}234.5", "1'234.5"], &Value::Number(1234.5));
    assert_all(&["1,234,567", "1.234.567"], &Value::Number(1_234_567.0));
}

#[test]
fn only_the_decimal_mark_settles_three_digits() {
    let both = |decimal| ["1,234", "1.234"].map(|text| number(text, decimal).map_err(|error| error.fault));
    assert_eq!(both(Decimal::Point), [Ok(1234.0), Ok(1.234)]);
    assert_eq!(both(Decimal::Comma), [Ok(1.234), Ok(1234.0)]);
    assert_eq!(both(Decimal::Unknown), [Err(Fault::Ambiguous), Ok(1.234)]);
}

#[test]
fn intervals() {
    let spellings =
        ["[1.2, 3.4]", "[1.2,3.4]", "[1,2; 3,4]", "[1,2, 3,4]", "(1.2, 3.4]", "[1.2 - 3.4]", "1.2..3.4"];
    assert_all(&spellings, &Value::Interval(1.2, 3.4));
    assert_all(&["1.2-3.4", "1.2 – 3.4", "1,2-3,4", "1.2 to 3.4", "2.3 ± 1.1"], &Value::Interval(1.2, 3.4));
    assert_all(&["5 ± 0.2", "5+/-0.2", "5 +- 0,2", "5 ± 4%"], &Value::Interval(4.8, 5.2));
    assert_all(
        &["-3--1", "-3 - -1", "[-3,-1]", "-3..-1", "−3 – −1", "-30e-1--10e-1"],
        &Value::Interval(-3.0, -1.0),
    );
    assert_all(&["[1,5]", "1-5", "1..5"], &Value::Interval(1.0, 5.0));
    assert_all(&["1990-2000"], &Value::Interval(1990.0, 2000.0));
    assert_all(&["[2, 2]", "2 ± 0"], &Value::Number(2.0));
}

#[test]
fn pairs_and_dicts_as_python_prints_them() {
    assert_all(
        &["(1.2, 3.4)", "[1.2 3.4]", "(np.float64(1.2), np.float64(3.4))"],
        &Value::Interval(1.2, 3.4),
    );
    assert_all(&["(None, 2)", "(nan, 2.0)", "[np.float64(nan), 2]"], &Value::Interval(-OPEN, 2.0));
    assert_all(&["{'a': 0.5, 'b': None}", "{'a': np.float64(0.5)}"], &Value::Belief(vec![("a".into(), 0.5)]));
}

#[test]
fn detection_limits() {
    assert_all(&["<0.05", "< 0,05", "<=0.05", "≤0.05", "[-inf, 0.05]"], &Value::Interval(-OPEN, 0.05));
    assert_all(&["≥100", ">100", ">= 100", "[100, inf)", "[100, ]"], &Value::Interval(100.0, OPEN));
}

#[test]
fn beliefs() {
    let expected = Value::Belief(vec![("High".into(), 0.6), ("Medium".into(), 0.3)]);
    let spellings = ["{High: 0.6, Medium: 0.3}", "{High:0,6; Medium:0,3}", "{High: 0,6, Medium: 0,3}"];
    assert_all(&spellings, &expected);
    assert_all(&["{'High': 0.6, \"Medium\": 0.3}", "{High = 60%, Medium = 30%}"], &expected);
    assert_all(&["{1:0,2:1}"], &Value::Belief(vec![("1".into(), 0.0), ("2".into(), 1.0)]));
}

#[test]
fn words_and_dates_are_not_numbers() {
    for text in
        ["None", "Na", "2024-05", "2024-05-01", "1-2-2024", "A-1", "1.2.3", "<LOD", "(none)", "1,2,3", "-"]
    {
        assert_all(&[text], &Value::Category(text.into()));
    }
}

#[test]
fn faults() {
    let cases = [
        (Fault::Reversed, &["[5, 1]", "5-1", "5 ± -1", "[1,-5]"][..]),
        (Fault::Infinite, &["inf", "-Infinity", "1e999", "[inf, inf]", ">inf", "1e308 ± 1e308"]),
        (Fault::BrokenInterval, &["[1, 2", "[1]", "[1, 2, 3]", "[1, b]"]),
        (Fault::BrokenBelief, &["{High}", "{High: 1", "{High: much}", "{a: 0.1, a: 0.2}"]),
        (Fault::SpreadsheetError, &["#REF!", "#DIV/0!", "#NAME?", "#¡VALOR!", "Err:502", "#####"]),
        (Fault::ImpossibleBelief, &["{a: 0.8, b: 0.8}", "{a: -0.1}"]),
    ];
    for (fault, texts) in cases {
        for text in texts {
            assert_eq!(parse(text, Decimal::Point).map_err(|error| error.fault), Err(fault), "{text}");
        }
    }
}
