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

#[test]
fn the_declarations_and_sparse_rows_of_arff() {
    let long = format!(
        "@relation r\n{}@attribute x real\n@data\n",
        format!("% {}\n", "x".repeat(1000)).repeat(17_000)
    );
    assert_refused(long, &["before @data", "16 MB"]);
    let sparse =
        format!("@relation r\n@attribute x {{{}}}\n@data\n{}", "x".repeat(1 << 20), "{}\n".repeat(300));
    assert_refused(sparse, &["sparse rows", "256 MB"]);
}

#[test]
fn the_repeated_cells_of_an_ods_workbook() {
    use std::io::Write;

    let repeated = |rows: usize, text: &str| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
        write!(
            archive,
            "<table:table><table:table-row table:number-rows-repeated='{rows}'><table:table-cell \
             office:value-type='string' table:number-columns-repeated='1000'>{text}</table:table-cell>"
        )
        .unwrap();
        archive.finish().unwrap().into_inner()
    };
    assert_refused(repeated(10_001, "a"), &["too many cells in an .ods workbook", ".xlsx"]);
    assert_refused(repeated(1000, &"a".repeat(1000)), &["unpacked workbook", "512 MB"]);
}
