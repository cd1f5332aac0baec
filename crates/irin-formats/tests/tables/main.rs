//! Files as people save and type them: each gives its clean twin's table, or a message that names the cause.

mod advice;
mod cells;
mod columns;
mod extra_rows;
mod files;
mod for_a_model;
mod layouts;
mod limits;
mod packed;
mod properties;
mod values;
mod workbooks;

use std::path::Path;

use irin::{Column, Definition, Learner, Value};
use irin_formats::{Cases, ReadOptions, Result, Training, read_cases, read_training};

const IRIS: &str = include_str!("../../../../examples/iris.csv");
const PENGUINS: &str = include_str!("../../../../examples/penguins.csv");

fn input(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables/inputs").join(name)).unwrap()
}

/// A model of this table in which some rule uses every attribute.
fn model_of(table: impl AsRef<[u8]>) -> Definition {
    let read = read(table);
    let learner = irin::learn::Published::default().epochs(1).check().unwrap();
    read.remember_in(learner.fit(&read.data).unwrap()).unwrap().into_definition()
}

fn cases_with(contents: impl AsRef<[u8]>, options: &ReadOptions, model: &Definition) -> Result<Cases> {
    saved(contents, |path| read_cases(path, options, model))
}

fn values(column: &Column<'_>) -> Vec<Value> {
    (0..column.len()).map(|row| column.value(row)).collect()
}

/// The cells of a table's first attribute.
#[track_caller]
fn first_column(contents: impl AsRef<[u8]>) -> Vec<Value> {
    values(&read(contents).data.table().columns()[0])
}

fn word(name: &str) -> Value {
    Value::Category(name.into())
}

/// Saves the contents under a name that says nothing of their format, and uses the file.
fn saved<T>(contents: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    read(file.path())
}

fn read_with(contents: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Training> {
    saved(contents, |path| read_training(path, options))
}

#[track_caller]
fn read(contents: impl AsRef<[u8]>) -> Training {
    read_with(contents, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, parts: &[&str]) {
    match read_with(contents, &ReadOptions::default()) {
        Ok(read) => panic!("it was read:\n{}", read.summary),
        Err(error) => assert_mentions(error, parts),
    }
}

/// The table with each line rewritten. The header is line 0.
fn each_line(table: &str, rewrite: impl Fn(usize, &str) -> String) -> String {
    table.lines().enumerate().map(|(number, line)| rewrite(number, line) + "\n").collect()
}

/// Iris with one more column in front.
fn iris_with(name: &str, cell: impl Fn(usize) -> String) -> String {
    each_line(IRIS, |row, line| format!("{},{line}", if row == 0 { name.into() } else { cell(row) }))
}
