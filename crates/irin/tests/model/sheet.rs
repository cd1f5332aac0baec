use irin::model_file::sheet::{Cell, Row, declaration_rows, from_rows, rule_rows};
use irin::{Definition, ModelFile, Value, wording};

use crate::{clinic, random};

fn read(cells: &[Vec<String>], frame: Option<&Definition>) -> irin::Result<ModelFile> {
    let rows = cells.iter().zip(1..).filter(|(row, _)| !row.is_empty());
    let rows: Vec<_> =
        rows.map(|(row, line)| Row { line, cells: row.iter().map(|cell| cell.trim()).collect() }).collect();
    from_rows(&rows, frame, &|text| Ok(text.parse().map_or(Value::Missing, Value::Number)))
}

fn written(base: &Definition) -> Vec<Vec<String>> {
    let text = |cell| match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) | Cell::Heading(text) => text,
        Cell::Number(number) => wording::exact(number),
    };
    rule_rows(base)
        .into_iter()
        .chain(declaration_rows(base))
        .map(|row| row.into_iter().map(text).collect())
        .collect()
}

fn typed(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| line.split('|').map(Into::into).collect()).collect()
}

#[test]
fn a_trip_through_cells_changes_nothing() {
    for seed in 0..500 {
        let base = random::base(seed);
        let cells = written(&base);
        let file = read(&cells, None).unwrap_or_else(|error| panic!("{error}\n{cells:?}"));
        assert_eq!((file.base, file.notices), (base, vec![]));
    }
}

#[test]
fn a_sheet_of_rules_alone_takes_the_rest_from_a_model() {
    let cells = typed(
        "Draft rules\nIF GLUCOSE|Id|smoker|High|Weight|Locked|Who\n>= 140|A|former, current|0.9|0.5|x|me\n||||||a remark alone",
    );
    let ModelFile { base, notices, .. } = read(&cells, Some(&clinic())).unwrap();
    assert_eq!(notices[0].to_string(), "line 2: the column \"Who\" is not read");
    let words = "A  IF   glucose is at least 140\n   AND  smoker is former or current\n   THEN high 0.9, unknown 0.1\n   weight 0.5; locked";
    assert_eq!(wording::rule(&base, &base.rules[0]), words);
    assert_eq!((base.rules.len(), &base.attributes), (1, &clinic().attributes));
    assert!(read(&cells, None).unwrap_err().to_string().contains("no [classes]"));
}

#[test]
fn a_mistake_is_shown_with_its_row() {
    let mistakes = [
        ("0.82", "heavy", "under \"weight\", \"heavy\" is not a number"),
        ("0.82", "1", "the weight must be below 1"),
        ("0.8", "80", "a number from 0 to 1"),
        ("R2", "R1", "rules.R1 is given twice"),
        ("R2", "", "needs an id"),
        ("never or former", "never or formr", "\"formr\" is not a category"),
        ("yes", "perhaps", "yes or no"),
        ("weight", "wieght", "the nearest is \"weight\""),
        ("if glucose", "if sugar", "\"sugar\" is not a declared attribute"),
        ("utility", "", "[classes] needs the headings class, utility"),
        ("90", "", "give every category a share"),
        ("12.5", "-1", "the cost must be above 0"),
        ("absolute", "relative", "\"normalised\", \"absolute\" or \"points\""),
    ];
    for (right, wrong, message) in mistakes {
        let mut cells = written(&clinic());
        let row = cells.iter().position(|row| row.contains(&right.into())).unwrap();
        *cells[row].iter_mut().find(|cell| *cell == right).unwrap() = wrong.into();
        let refusal = read(&cells, None).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("line {}: ", row + 1)) && refusal.contains(message),
            "{refusal}"
        );
    }
}
