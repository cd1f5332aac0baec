//! A rule base as an Excel workbook or a CSV file, laid out by [`irin::model_file::sheet`].

use std::path::Path;

use irin::model_file::sheet::{Cell, Row, from_rows, to_rows};
use irin::wording::exact;
use irin::{Definition, ModelFile};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::write::csv_text;
use crate::{Error, Grid, Layout, Result, cell, display_name, write_file};

/// The widest that a column is made to fit its text, in pixels.
const WIDEST_COLUMN: u32 = 360;

/// Whether a file's name says that it is a spreadsheet, and not a model file.
pub fn is_sheet(path: &Path) -> bool {
    ["xlsx", "csv", "tsv"].iter().any(|extension| has_extension(path, extension))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Writes a base as a workbook if the name ends in `.xlsx`, and as CSV if it ends in `.csv`.
///
/// # Errors
/// Any other name, a base too large for a worksheet, and a file that cannot be written.
pub fn write(base: &Definition, path: &Path) -> Result<()> {
    let refuse = |problem: String| Error::content(path.display(), problem);
    let rows = to_rows(base);
    if has_extension(path, "xlsx") {
        let too_large =
            |error| refuse(format!("the rules do not fit a worksheet ({error}); write a .csv file"));
        write_file(path, workbook(&rows).map_err(too_large)?)
    } else if has_extension(path, "csv") {
        write_file(path, csv(&rows))
    } else {
        Err(refuse("the name of a sheet of rules must end in .xlsx or .csv".into()))
    }
}

fn workbook(rows: &[Vec<Cell>]) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, bold) = (Workbook::new(), Format::new().set_bold());
    let sheet = workbook.add_worksheet().set_name("Rules")?;
    for (cells, row) in rows.iter().zip(0..) {
        for (cell, column) in cells.iter().zip(0..=u16::MAX) {
            match cell {
                Cell::Empty => continue,
                Cell::Text(text) => sheet.write_string(row, column, text)?,
                Cell::Heading(text) => sheet.write_string_with_format(row, column, text, &bold)?,
                Cell::Number(number) => sheet.write_number(row, column, *number)?,
            };
        }
    }
    sheet.set_freeze_panes(1, 1)?.set_autofit_max_width(WIDEST_COLUMN).autofit();
    workbook.save_to_buffer()
}

fn csv(rows: &[Vec<Cell>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let text = |cell: Option<&Cell>| match cell {
        Some(Cell::Text(text) | Cell::Heading(text)) => text.clone(),
        Some(Cell::Number(number)) => exact(*number),
        Some(Cell::Empty) | None => String::new(),
    };
    let csv = csv_text(rows.iter().map(|row| (0..width).map(move |column| text(row.get(column)))));
    // Without a byte order mark, Excel reads UTF-8 as the system's own code page.
    if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") }
}

/// Reads a sheet of rules. One that holds only rules takes its classes and attributes from `frame`.
///
/// # Errors
/// A file that cannot be read as a table, or a mistake in it, with its row and what is allowed.
pub fn read(path: &Path, layout: &Layout, frame: Option<&Definition>) -> Result<ModelFile> {
    let grid = Grid::read(path, layout)?;
    let rows: Vec<_> =
        (0..grid.rows()).map(|row| Row { line: grid.line(row), cells: grid.row(row).collect() }).collect();
    let decimal = grid.decimal();
    let value = |text: &str| cell::parse(text, decimal).map_err(|error| error.to_string());
    from_rows(&rows, frame, &value).map_err(|error| match error {
        irin::Error::ModelFile { line, problem } => Error::on_line(display_name(path), line, problem),
        other => Error::content(display_name(path), other),
    })
}
