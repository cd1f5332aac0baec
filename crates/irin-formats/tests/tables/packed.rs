//! Workbooks and Parquet files.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float32Array, RecordBatch, StringArray, TimestampSecondArray};
use irin::Value;
use irin_formats::{Layout, ReadOptions};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use crate::{IRIS, PENGUINS, assert_mentions, assert_refused, read, read_with};

pub fn fill(sheet: &mut Worksheet, table: &str, top: u32, left: u16) {
    for (line, row) in table.lines().zip(top..) {
        for (cell, column) in line.split(',').zip(left..).filter(|(cell, _)| !cell.is_empty()) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
}

#[test]
fn the_first_sheet_or_a_named_one_gives_the_same_table() {
    let mut workbook = Workbook::new();
    let first = workbook.add_worksheet().write(0, 0, "Survey").unwrap().write(2, 0, "seen").unwrap();
    fill(first, PENGUINS, 2, 1);
    let (day, format) =
        (ExcelDateTime::from_ymd(2024, 5, 1).unwrap(), Format::new().set_num_format("dd/mm/yyyy"));
    (3..300).for_each(|row| _ = first.write_with_format(row, 0, &day, &format).unwrap());
    fill(workbook.add_worksheet().set_name("Flowers").unwrap(), IRIS, 1, 1);
    let bytes = workbook.save_to_buffer().unwrap();

    assert!(read(&bytes).data == read(PENGUINS).data);
    assert_mentions(read(&bytes).summary, &["\"Sheet1\"", "seen (dates"]);
    let sheet = |name: &str| {
        let layout = Layout { sheet: Some(name.into()), ..Layout::default() };
        read_with(&bytes, &ReadOptions { layout, ..ReadOptions::default() })
    };
    assert!(sheet("flowers").unwrap().data == read(IRIS).data && sheet("2").unwrap().data == read(IRIS).data);
    assert_mentions(sheet("Trees").unwrap_err(), &["Trees", "Flowers"]);
    assert_refused(&bytes[..bytes.len() / 2], &["not a readable workbook"]);
}

#[test]
fn decimal_commas_in_a_workbooks_text_leave_its_numbers_alone() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    fill(sheet, "x,y\n1.234,a\n,b\n,a", 0, 0);
    sheet.write(2, 0, "2,5").unwrap().write(3, 0, "2,125").unwrap();
    let found = read(workbook.save_to_buffer().unwrap()).data;
    assert_eq!(
        [0, 1, 2].map(|row| found.table().columns()[0].value(row)),
        [1.234, 2.5, 2.125].map(Value::Number)
    );
}

#[test]
fn parquet_gives_the_same_table_under_every_codec() {
    let rows: Vec<Vec<&str>> = PENGUINS.lines().map(|line| line.split(',').collect()).collect();
    let columns = rows[0].iter().enumerate().map(|(column, &name)| {
        let cells = rows[1..].iter().map(|row| Some(row[column]).filter(|cell| !cell.is_empty()));
        let array: ArrayRef = match rows[1][column].parse::<f32>() {
            Ok(_) => Arc::new(cells.map(|cell| cell?.parse::<f32>().ok()).collect::<Float32Array>()),
            Err(_) => Arc::new(cells.collect::<StringArray>()),
        };
        (name, array)
    });
    let seen: ArrayRef =
        Arc::new(TimestampSecondArray::from(vec![1_700_000_000; 344]).with_timezone("Europe/Oslo"));
    let batch = RecordBatch::try_from_iter([("seen", seen)].into_iter().chain(columns)).unwrap();
    let levelled = [
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
        Compression::BROTLI(Default::default()),
    ];
    for codec in
        [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::LZ4_RAW].into_iter().chain(levelled)
    {
        let properties = WriterProperties::builder().set_compression(codec).build();
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
        writer.write(&batch).unwrap();
        let bytes = writer.into_inner().unwrap();
        assert!(read(&bytes).data == read(PENGUINS).data, "{codec}");
        assert_refused(&bytes[..bytes.len() / 2], &["not a readable Parquet"]);
    }
}

#[test]
fn a_workbook_of_text_may_mark_thousands_with_points() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_column_matrix(0, 0, [["x", "3.750", "2,5"], ["y", "a", "b"]]).unwrap();
    assert_eq!(
        read(workbook.save_to_buffer().unwrap()).data.table().columns()[0].value(0),
        Value::Number(3750.0)
    );
}

#[test]
fn a_cover_sheet_is_named_in_the_refusal() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Survey").unwrap();
    fill(workbook.add_worksheet(), IRIS, 0, 0);
    assert_refused(workbook.save_to_buffer().unwrap(), &["\"Cover\"", "--sheet"]);
}

#[test]
fn a_pandas_index_is_neither_the_target_nor_an_attribute() {
    let texts = |cells: [&str; 2]| Arc::new(StringArray::from(cells.to_vec())) as ArrayRef;
    let columns = [("x", texts(["1.5", "2"])), ("y", texts(["a", "b"])), ("id", texts(["p", "p"]))];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let pandas = KeyValue::new("pandas".into(), r#"{"index_columns": ["id"]}"#.to_string());
    let properties = WriterProperties::builder().set_key_value_metadata(Some(vec![pandas])).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    assert_eq!(read(writer.into_inner().unwrap()).data, read("x,y\n1.5,a\n2,b\n").data);
}
