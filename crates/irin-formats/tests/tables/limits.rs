//! Input past a stated limit.

use irin::limits::{CATEGORIES, CLASSES, COLUMNS};
use irin_evidence::assessment;
use irin_formats::limits::{ROW_BYTES, UNPACKED_BYTES};

use crate::{assert_mentions, assert_refused, read};

fn table(rows: usize, row: impl Fn(usize) -> String) -> String {
    "x,y\n".to_string() + &(0..rows).map(|number| row(number) + "\n").collect::<String>()
}

fn header(columns: usize) -> String {
    (0..columns).map(|column| format!("c{column}")).collect::<Vec<_>>().join(",") + "\n"
}

#[test]
fn columns() {
    assert_refused(header(COLUMNS + 1), &["too many columns", "20000"]);
    assert_refused(header(COLUMNS) + &"1\n".repeat(1000), &["far fewer cells"]);
}

#[test]
fn classes() {
    let with = |classes: usize| table(2 * classes, |row| format!("0.5,class {}", row / 2));
    assert_eq!(read(with(CLASSES)).data.labels().unwrap().names.len(), CLASSES);
    assert_refused(with(CLASSES + 1), &["too many classes", "1000"]);
}

#[test]
fn categories() {
    let text = table(2 * CATEGORIES + 2, |row| format!("kind {},a", row / 2));
    assert_refused(text, &["too many categories in \"x\"", "--ignore"]);
}

#[test]
fn the_length_of_a_row() {
    assert_refused(format!("x,y\n{}", "1".repeat(ROW_BYTES + (1 << 20))), &["line 2", "16 MB"]);
}

#[test]
fn the_unpacked_size_of_a_workbook() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet();
    let mut bytes = workbook.save_to_buffer().unwrap();
    // The size of a part lies 24 bytes into its entry in the archive's directory.
    let entry = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&(UNPACKED_BYTES as u32 + 1).to_le_bytes());
    assert_refused(bytes, &["unpacked workbook", "512 MB"]);
}

/// The texts are not TOML, so only a refusal that comes before parsing names the limit.
#[test]
fn rules_and_criteria_are_counted_before_their_file_is_parsed() {
    let rules: String = (0..=irin::limits::RULES).map(|rule| format!("[rules.R{rule}]\n?\n")).collect();
    assert_mentions(irin::RuleBase::from_toml(&rules).unwrap_err(), &["too many rules"]);
    let criteria: String = (0..=assessment::limits::CRITERIA).map(|it| format!("c{it} = ?\n")).collect();
    let refusal = assessment::Document::parse(format!("[criteria]\n{criteria}")).unwrap_err();
    assert_mentions(refusal, &["too many criteria"]);
}
