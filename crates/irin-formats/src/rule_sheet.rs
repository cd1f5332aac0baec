//! A rule base as an Excel workbook or a CSV file, laid out by [`irin::model_file::sheet`].

use std::path::Path;

use irin::model_file::sheet::{Cell, Row, declaration_rows, from_rows, rule_rows};
use irin::wording::exact;
use irin::{Definition, ModelFile, RuleBase};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use crate::export::{self, Refusal};
use crate::write::csv_text;
use crate::{Error, Grid, Layout, Result, cell, display_name};

/// The worksheet that holds all but the rules, where moving and deleting the rules' columns cannot harm it.
const DECLARATIONS: &str = "Declarations";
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
pub fn write(base: &RuleBase, path: &Path) -> Result<()> {
    if !export::Format::of(path).is_some_and(export::Format::is_sheet) {
        return Err(Error::content(path.display(), "the name of a sheet of rules must end in .xlsx or .csv"));
    }
    export::write(base, path)
}

/// The rules, the declarations and the calculator, each on a worksheet.
pub(crate) fn workbook(base: &RuleBase) -> Result<Vec<u8>, Refusal> {
    let build = || {
        let mut workbook = Workbook::new();
        fill(workbook.add_worksheet().set_name("Rules")?.set_freeze_panes(1, 1)?, &rule_rows(base))?;
        fill(workbook.add_worksheet().set_name(DECLARATIONS)?, &declaration_rows(base))?;
        export::add_calculator(&mut workbook, base)?;
        workbook.save_to_buffer()
    };
    build().map_err(|error| Refusal(format!("the rules do not fit a worksheet ({error}); write a .csv file")))
}

fn fill(sheet: &mut Worksheet, rows: &[Vec<Cell>]) -> Result<(), XlsxError> {
    let bold = Format::new().set_bold();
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
    sheet.set_autofit_max_width(WIDEST_COLUMN).autofit();
    Ok(())
}

pub(crate) fn csv(base: &Definition) -> String {
    let rows = [rule_rows(base), vec![Vec::new()], declaration_rows(base)].concat();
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
    let second = Layout { sheet: Some(DECLARATIONS.into()), ..Layout::default() };
    let declarations = has_extension(path, "xlsx").then(|| Grid::read(path, &second).ok()).flatten();
    // The second worksheet's rows are numbered on from the first's, which tells a message where it belongs.
    let last = grid.rows().checked_sub(1).map_or(1, |row| grid.line(row));
    let rows: Vec<_> = rows(&grid, 0).chain(declarations.iter().flat_map(|grid| rows(grid, last))).collect();
    let (name, decimal) = (display_name(path), grid.decimal());
    let value = |text: &str| cell::parse(text, decimal).map_err(|error| error.to_string());
    from_rows(&rows, frame, &value).map_err(|error| match error {
        irin::Error::ModelFile { line, problem } if line > last => {
            Error::on_line(format!("{name}, sheet {DECLARATIONS}"), line - last, problem)
        }
        irin::Error::ModelFile { line, problem } => Error::on_line(name, line, problem),
        other => Error::content(name, other),
    })
}

fn rows(grid: &Grid, lines_before: usize) -> impl Iterator<Item = Row<'_>> {
    (0..grid.rows())
        .map(move |row| Row { line: lines_before + grid.line(row), cells: grid.row(row).collect() })
}
