//! Seeded property tests of the parsers: cells, tables, the model file and assessments.

use irin::{Column, RuleBase, Table, Value};
use irin_evidence::assessment::Document;
use irin_formats::cell::{Decimal, parse};
use irin_formats::{Grid, Layout, ReadOptions};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::read_with;

const MODEL: &str = include_str!("../../../irin/tests/model/format_1.toml");
const ASSESSMENT: &str = include_str!("../../../../examples/motorcycle.toml");

/// Pieces of the syntax of cells, tables and TOML.
const PIECES: &[&str] = &[
    "0", "1", "12", "345", "1e308", "1e-320", "-", "–", "+", ".", ",", ";", "..", "[", "]", "(", "{", "}",
    ":", "=", "<", "≥", "±", "%", " to ", " ", "\"", "\n", "\r", "\t", "inf", "nan", "NA", "e", "a", "é",
    "#", "true", "[]", "{}",
];

fn jumble(most: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

/// A document with a few of its words replaced, by one another or by scraps of syntax.
fn damaged(document: &'static str) -> impl Strategy<Value = String> {
    let words: Vec<&str> = document.split_inclusive([' ', '\n']).collect();
    let replacement =
        prop_oneof![select(words.clone()).prop_map(String::from), jumble(3).prop_map(|it| it + " ")];
    vec((any::<Index>(), replacement), 1..3).prop_map(move |changes| {
        let mut words = words.clone();
        changes.iter().for_each(|(at, word)| *at.get_mut(&mut words) = word);
        words.concat()
    })
}

fn finite() -> impl Strategy<Value = f64> {
    prop_oneof![prop::num::f64::NORMAL, (-99_999..99_999).prop_map(|it| f64::from(it) / 1000.0)]
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_short_number_is_what_the_standard_library_makes_of_it(text in "-?[0-9]{0,5}[.]?[0-9]{1,5}") {
        let Ok(Value::Number(number)) = parse(&text, Decimal::Point) else { panic!("{text}") };
        prop_assert_eq!(number.to_bits(), text.parse::<f64>().unwrap().to_bits());
    }

    #[test]
    fn any_cell_is_a_valid_value_or_an_error(
        text in jumble(9),
        decimal in select(&[Decimal::Unknown, Decimal::Point, Decimal::Comma][..]),
    ) {
        if let Ok(value) = parse(&text, decimal) {
            prop_assert!(Table::new([("x", Column::Values(vec![value]))]).is_ok());
        }
    }

    #[test]
    fn a_single_precision_number_is_the_decimal_that_it_prints_as(
        number in prop_oneof![any::<f32>(), -1e8_f32..1e8, -1e-3_f32..1e-3, finite().prop_map(|it| it as f32)],
    ) {
        let (widened, printed) = (irin_formats::arrow::widen(number), number.to_string());
        // Two decimals of one length may be equally near.
        prop_assert_eq!((widened as f32, widened.to_string().len()), (number, printed.len()));
    }

    #[test]
    fn a_written_interval_is_read_back_exactly(
        a in finite(),
        b in finite(),
        form in select(&["[L; U]", "[L, U]", "L..U", "L to U", "L – U", "L-U"][..]),
    ) {
        let (lower, upper) = (a.min(b), a.max(b));
        let [least, most] = [lower, upper].map(|end| format!("{end:?}"));
        let text = form.replace('L', &least).replace('U', &most);
        prop_assert_eq!(parse(&text, Decimal::Point), Ok(Value::between(lower, upper)));
        let text = form.replace('L', &least.replace('.', ",")).replace('U', &most.replace('.', ","));
        prop_assert_eq!(parse(&text, Decimal::Comma), Ok(Value::between(lower, upper)));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn quoted_cells_are_read_back_on_their_lines(rows in vec(vec(jumble(5), 1..4), 1..5)) {
        let quoted = |cell: &String| format!("\"<{}>\"", cell.replace('"', "\"\""));
        let line = |row: &Vec<String>| row.iter().map(quoted).collect::<Vec<_>>().join(",") + "\n";
        let lines: Vec<String> = rows.iter().map(line).collect();
        let layout = Layout { delimiter: Some(b','), ..Layout::default() };
        let grid = Grid::from_bytes("rows", lines.concat().into(), &layout).unwrap();
        prop_assert_eq!(grid.rows(), rows.len());
        for (number, row) in rows.iter().enumerate() {
            prop_assert!(grid.row(number).eq(row.iter().map(|cell| ["<", cell, ">"].concat())));
            let before = lines[..number].concat().replace("\r\n", "\n");
            prop_assert_eq!(grid.line(number), 1 + before.matches(['\r', '\n']).count());
        }
    }

    /// A quotation mark anywhere in a block hands all of it to the CSV library.
    #[test]
    fn the_vector_splitter_agrees_with_the_csv_library(text in "[a1 ,,\n\ré]{0,200}") {
        let rows = |first: &str| {
            let layout = Layout { delimiter: Some(b','), ..Layout::default() };
            let grid = Grid::from_bytes("rows", format!("{first}\n{text}").into(), &layout).unwrap();
            let cells = |row| grid.row(row).collect::<Vec<_>>().join("|");
            (0..grid.rows()).map(|row| (grid.line(row), cells(row))).collect::<Vec<_>>()
        };
        prop_assert_eq!(rows("x"), rows("\"x\""));
    }

    #[test]
    fn any_text_is_a_table_with_rows_or_an_error(
        start in select(&["", "a,b\n", "a;b;c\n1;2;x\n", "a b\n1 2\n3 4\n5 6\n", "a\tb\nc\td\n", "@relation r\n@attribute a real\n@attribute b {a}\n@data\n"][..]),
        text in jumble(40),
    ) {
        if let Ok(read) = read_with(format!("{start}{text}"), &ReadOptions::default()) {
            prop_assert!(read.data.rows() > 0);
        }
    }

    #[test]
    fn a_damaged_model_is_refused_or_survives_saving(text in damaged(MODEL)) {
        if let Ok(base) = RuleBase::from_toml(&text) {
            prop_assert_eq!(RuleBase::from_toml(&base.to_toml()), Ok(base));
        }
    }

    #[test]
    fn a_damaged_assessment_is_refused_or_survives_saving(text in damaged(ASSESSMENT)) {
        if let Ok(document) = Document::parse(&text) {
            let saved = document.assessment().to_toml();
            prop_assert_eq!(Document::parse(&saved).unwrap().assessment().to_toml(), saved);
        }
    }
}
