//! A workbook's cell is what it shows.

use irin::Value;
use irin_formats::{Grid, Layout, Percent, ReadOptions};
use rust_xlsxwriter::{Format, Formula, Workbook, Worksheet};

use crate::packed::fill;
use crate::{
    IRIS, assert_mentions, assert_refused, cases_with, first_column, input, model_of, read, read_with, word,
};

fn workbook(write: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    write(workbook.add_worksheet());
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_percentage_is_what_its_csv_file_says() {
    let (text, sheet) = (input("percent.csv"), input("percent.xlsx"));
    assert!(read(&sheet).data == read(&text).data);
    assert_eq!(
        cases_with(&sheet, &ReadOptions::default(), &model_of(&text)).unwrap().table,
        *read(&text).data.table()
    );
    let evidence = Grid::from_bytes("sheet", sheet, &Layout::default()).unwrap();
    assert_eq!(evidence.cell(3, 0), "0.29");
}

#[test]
fn a_format_adds_zeros_and_signs_and_takes_no_digit_away() {
    for (code, number, expected) in [
        ("0%", 0.0714, Value::Number(7.14)),
        ("[Red]0.0%;-0.0%", 0.07, Value::Number(7.0)),
        ("0\"%\"", 71.0, Value::Number(71.0)),
        ("0\\%", 71.0, Value::Number(71.0)),
        ("\"$\"#,##0.00", 1234.567, Value::Number(1234.567)),
        ("00.0E+00", 5.0, Value::Number(5.0)),
        ("00000", 2134.0, word("02134")),
    ] {
        let bytes = workbook(|sheet| {
            fill(sheet, "x,y\n,a\n,b", 0, 0);
            (1..3).for_each(|row| {
                _ = sheet.write_with_format(row, 0, number, &Format::new().set_num_format(code))
            });
        });
        assert_eq!(first_column(bytes)[0], expected, "{code}");
    }
}

#[test]
fn a_merged_cell_is_in_each_of_its_rows() {
    let sites = first_column(input("merged.xlsx"));
    assert!(
        sites.len() == 32
            && sites.chunks(8).all(|run| run[0] != Value::Missing && run.iter().all(|it| *it == run[0]))
    );

    let bytes = workbook(|sheet| {
        sheet.merge_range(0, 0, 0, 2, "Survey", &Format::new()).unwrap();
        sheet.merge_range(2, 0, 3, 1, "", &Format::new()).unwrap();
        fill(sheet, "least,most,y\n5,,a\n,9,b\n1,2,a", 1, 0);
    });
    assert_eq!(read(bytes).data, read("least,most,y\n5,5,a\n5,5,b\n1,2,a\n").data);
}

#[test]
fn every_kind_of_workbook_gives_the_table() {
    let (clean, model) = (read(input("wells.csv")).data, model_of(input("wells.csv")));
    let options = ReadOptions {
        layout: Layout { sheet: Some("Wells".into()), ..Layout::default() },
        ..ReadOptions::default()
    };
    for name in ["wells.xlsx", "wells.xls", "wells.ods"] {
        let bytes = input(name);
        assert_eq!(read_with(&bytes, &options).unwrap().data, clean, "{name}");
        assert_refused(&bytes, &["\"Cover\"", "--sheet"]);
        assert_refused(&bytes[..bytes.len() / 2], &["not a readable workbook"]);
    }
    assert_eq!(read_with(input("wells_percent.xlsb"), &options).unwrap().data, clean);
    // This one has the bare fractions.
    assert_mentions(
        cases_with(input("wells.xlsb"), &options, &model).unwrap_err(),
        &["0.07% or 7%", "--percent"],
    );
    let fractions = ReadOptions { percent: Some(Percent::Fraction), ..options };
    assert_eq!(cases_with(input("wells.xlsb"), &fractions, &model).unwrap().table, *clean.table());
}

#[test]
fn a_formula_with_no_result_is_refused_and_one_with_a_result_is_data() {
    let with = |result: fn(u32) -> Option<String>| {
        workbook(|sheet| {
            fill(sheet, "x,y\n,a\n,b\n,a", 0, 0);
            for row in 1..4 {
                let formula = result(row).into_iter().fold(Formula::new("=ROW()-2"), Formula::set_result);
                sheet.write_formula(row, 0, formula).unwrap();
            }
        })
    };
    assert_refused(with(|_| None), &["line 2 (row 1), column \"x\"", "never calculated"]);
    assert_eq!(first_column(with(|row| Some((row - 1).to_string()))), [0.0, 1.0, 2.0].map(Value::Number));
}

#[test]
fn a_table_may_start_anywhere() {
    let rows = IRIS.split_once('\n').unwrap().1;
    let cases = crate::each_line(rows, |_, line| line.rsplit_once(',').unwrap().0.into());
    for (top, left) in [(1, 1), (0, 3)] {
        for table in [IRIS, rows] {
            assert!(read(workbook(|sheet| fill(sheet, table, top, left))).data == read(table).data);
        }
        let found = cases_with(
            workbook(|sheet| fill(sheet, &cases, top, left)),
            &ReadOptions::default(),
            &model_of(IRIS),
        );
        assert!(found.unwrap().table == *read(IRIS).data.table());
    }
    assert!(
        read(format!(",,,,,\n{}", crate::each_line(rows, |_, line| format!(",{line}")))).data
            == read(rows).data
    );
}

#[test]
fn a_stray_cell_is_named_by_its_address() {
    assert_refused(input("stray.xlsx"), &["the cell D140 holds \".\""]);
}

#[test]
fn a_binary_workbook_with_a_damaged_record_is_read_or_refused() {
    use std::io::{Cursor, Read, Write};

    let mut archive = zip::ZipArchive::new(Cursor::new(input("wells_percent.xlsb"))).unwrap();
    let part = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes)
    };
    let parts: Vec<_> = (0..9).map(part).collect();
    let mut refusals = 0;
    for (damaged, bytes) in parts.iter().filter(|(name, _)| name.ends_with(".bin")) {
        for at in (0..bytes.len()).step_by(7) {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let stored =
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            for (name, mut bytes) in parts.clone() {
                bytes.iter_mut().skip(at).take(usize::from(name == *damaged)).for_each(|byte| *byte = !*byte);
                zip.start_file(name, stored).unwrap();
                zip.write_all(&bytes).unwrap();
            }
            let bytes = zip.finish().unwrap().into_inner();
            refusals += usize::from(Grid::from_bytes("wells.xlsb", bytes, &Layout::default()).is_err());
        }
    }
    assert!(refusals > 0);
}
