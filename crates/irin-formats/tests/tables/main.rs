//! Files as people save and type them: each gives its clean twin's table, or a message that names the cause.

mod cells;
mod columns;
mod files;
mod for_a_model;
mod limits;
mod packed;
mod properties;

use std::path::Path;

use irin_formats::{ReadOptions, Result, Training, read_training};

const IRIS: &str = include_str!("../../../../examples/iris.csv");
const PENGUINS: &str = include_str!("../../../../examples/penguins.csv");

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
