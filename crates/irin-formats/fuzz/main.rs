//! Coverage-guided fuzzing of the parsers. `fuzz/run` builds this, and names the parser in `FUZZ_PARSER`.
#![no_main]

use std::sync::LazyLock;

use irin::{Column, RuleBase, Table};
use irin_evidence::assessment::Document;
use irin_formats::cell::{self, Decimal};
use irin_formats::{Grid, Layout, ReadOptions};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
    Ok("cells") => cells,
    Ok("table") => table,
    Ok("model") => model,
    Ok("assessment") => assessment,
    _ => panic!("FUZZ_PARSER must be cells, table, model or assessment"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

/// Whatever is accepted is a valid cell.
fn cells(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for decimal in [Decimal::Unknown, Decimal::Point, Decimal::Comma] {
        if let Ok(value) = cell::parse(&text, decimal) {
            Table::new([("x", Column::Values(vec![value]))]).unwrap();
        }
    }
}

/// Any text is a table with rows, or an error.
fn table(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(read) = irin_formats::read_training(file.path(), &ReadOptions::default()) {
        assert!(read.data.rows() > 0);
    }
}

/// Whatever is accepted can be printed, and survives saving.
fn model(bytes: &[u8]) {
    if let Ok(base) = RuleBase::from_toml(&String::from_utf8_lossy(bytes)) {
        assert!(!base.to_string().is_empty());
        assert_eq!(RuleBase::from_toml(&base.to_toml()), Ok(base));
    }
}

/// Whatever is accepted, as TOML or as a table, survives saving, and is evaluated or refused.
fn assessment(bytes: &[u8]) {
    let as_table = || {
        let grid = Grid::from_bytes("table", bytes.into(), &Layout::default()).ok()?;
        irin_formats::assessment_from_grid("table", &grid, &ReadOptions::default()).ok()
    };
    let as_document = Document::parse(String::from_utf8_lossy(bytes)).map(Document::into_assessment);
    if let Some(assessment) = as_document.ok().or_else(as_table) {
        Document::parse(assessment.to_toml()).unwrap();
        let _ = assessment.evaluate();
    }
}
