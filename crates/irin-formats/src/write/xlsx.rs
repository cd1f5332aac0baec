//! Results as a workbook, in which text is always stored as text.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::records::Cell;

/// A worksheet's rows, less the header.
const MOST_ROWS: usize = 1_048_575;

pub(super) struct Sheet {
    workbook: Workbook,
    rows: usize,
}

impl Sheet {
    pub(super) fn new(headings: &[String]) -> io::Result<Self> {
        let mut workbook = Workbook::new();
        let mut start = || {
            let sheet = workbook.add_worksheet().set_freeze_panes(1, 0)?;
            for (name, column) in headings.iter().zip(0..) {
                sheet.set_column_width(column, (name.chars().count() as f64 + 2.0).clamp(12.0, 50.0))?;
                sheet.write_string_with_format(0, column, name, &Format::new().set_bold())?;
            }
            Ok::<_, XlsxError>(())
        };
        start().map_err(io::Error::other)?;
        Ok(Self { workbook, rows: 0 })
    }

    pub(super) fn append(&mut self, rows: Vec<Vec<Cell>>) -> io::Result<()> {
        if self.rows + rows.len() > MOST_ROWS {
            return Err(io::Error::other(format!(
                "a worksheet holds only {MOST_ROWS} rows; write CSV or Parquet"
            )));
        }
        let sheet = self.workbook.worksheet_from_index(0).map_err(io::Error::other)?;
        for cells in rows {
            self.rows += 1;
            let row = self.rows as u32;
            for (cell, column) in cells.into_iter().zip(0..) {
                let written = match cell {
                    Cell::Empty => continue,
                    Cell::Whole(number) => sheet.write_number(row, column, number as f64),
                    Cell::Number(number) => sheet.write_number(row, column, number),
                    Cell::Flag(flag) => sheet.write_boolean(row, column, flag),
                    Cell::Text(text) => sheet.write_string(row, column, text),
                };
                written.map_err(io::Error::other)?;
            }
        }
        Ok(())
    }

    pub(super) fn save(mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.workbook.save_to_buffer().map_err(io::Error::other)?)
    }
}
