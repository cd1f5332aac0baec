//! Coverage-guided fuzzing of the parsers. `fuzz/run` builds this, and names the parser in `FUZZ_PARSER`.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use irin::{Column, RuleBase, Table};
use irin_evidence::assessment::Document;
use irin_formats::cell::{self, Decimal};
use irin_formats::{Grid, Layout, ReadOptions};

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_PARSER").as_deref() {
    Ok("cells") => cells,
    Ok("table") => table,
    Ok("arff") => arff,
    Ok("spaced") => spaced,
    Ok("workbook") => workbook,
    Ok("model") => model,
    Ok("assessment") => assessment,
    _ => panic!("FUZZ_PARSER must be cells, table, arff, spaced, workbook, model or assessment"),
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
    table_with(bytes, Layout::default());
}

fn table_with(bytes: &[u8], layout: Layout) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(read) =
        irin_formats::read_training(file.path(), &ReadOptions { layout, ..ReadOptions::default() })
    {
        assert!(read.data.rows() > 0);
    }
}

fn arff(bytes: &[u8]) {
    table(&[b"@relation r\n", bytes].concat());
}

fn spaced(bytes: &[u8]) {
    table_with(bytes, Layout { delimiter: Some(b' '), ..Layout::default() });
}

/// The bytes are the part of a workbook that has a parser of our own. They are wrapped so as to reach it.
fn workbook(bytes: &[u8]) {
    let Some((kind, part)) = bytes.split_first() else { return };
    let mut file = Cursor::new(Vec::new());
    match kind % 3 {
        0 => {
            let mut archive = zip::ZipWriter::new(&mut file);
            let parts = [
                ("mimetype", &b"application/vnd.oasis.opendocument.spreadsheet"[..]),
                ("META-INF/manifest.xml", b""),
                ("content.xml", part),
            ];
            for (name, content) in parts {
                let stored = zip::write::SimpleFileOptions::default()
                    .compression_method(zip::CompressionMethod::Stored);
                archive.start_file(name, stored).unwrap();
                archive.write_all(content).unwrap();
            }
            archive.finish().unwrap();
        }
        1 => {
            let mut container = cfb::CompoundFile::create_with_version(cfb::Version::V3, &mut file).unwrap();
            container.create_stream("Workbook").unwrap().write_all(part).unwrap();
        }
        _ => {
            let mut workbook = rust_xlsxwriter::Workbook::new();
            let format = rust_xlsxwriter::Format::new().set_num_format(String::from_utf8_lossy(part));
            workbook.add_worksheet().write_with_format(0, 0, 0.715, &format).unwrap();
            workbook.save_to_writer(&mut file).unwrap();
        }
    }
    table(file.get_ref());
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
