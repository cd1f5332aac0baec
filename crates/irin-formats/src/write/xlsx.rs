//! Results as a workbook, in which text is always stored as text.

use std::io::{self, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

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
                    Cell::Figure(text) if let Some((number, format)) = figure(&text) => match format {
                        Some(code) => sheet.write_number_with_format(
                            row,
                            column,
                            number,
                            &Format::new().set_num_format(code),
                        ),
                        None => sheet.write_number(row, column, number),
                    },
                    Cell::Moment(text) if let Some((moment, code)) = moment(&text) => {
                        // A date that does not fit its column shows as ####.
                        sheet.set_column_width(column, 20).map_err(io::Error::other)?;
                        sheet.write_datetime_with_format(
                            row,
                            column,
                            moment,
                            &Format::new().set_num_format(code),
                        )
                    }
                    Cell::Text(text) | Cell::Figure(text) | Cell::Moment(text) => {
                        sheet.write_string(row, column, text)
                    }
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

/// The number that a figure spells, and the format that shows it so unless the default does. A whole number of
/// more than 15 digits has none, as a worksheet would round it.
fn figure(text: &str) -> Option<(f64, Option<String>)> {
    let (digits, sign) = text.strip_suffix('%').map_or((text, ""), |digits| (digits, "%"));
    let number: f64 = digits.parse().ok().filter(|number: &f64| number.is_finite())?;
    let unsigned = digits.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    let has_zeros =
        (whole.len() > 1 && whole.starts_with('0')) || (fraction.len() > 2 && fraction.ends_with('0'));
    // The default would show a long whole number as 1.2E+11.
    let needs_format = (has_zeros || !sign.is_empty() || whole.len() > 11) && !digits.contains('e');
    let code = needs_format.then(|| {
        let zeros = if whole.starts_with('0') { whole.len() } else { 1 };
        "0".repeat(zeros) + &fraction.replace(|it| it != '.', "0") + sign
    });
    let number = if sign.is_empty() { number } else { crate::cell::shifted(number, -2) };
    (whole.len() <= 15).then_some((number, code))
}

/// A moment and its format, if a worksheet can hold it.
fn moment(text: &str) -> Option<(ExcelDateTime, &'static str)> {
    let code = match (text.contains('-'), text.contains(':')) {
        (true, true) => "yyyy-mm-dd hh:mm:ss",
        (true, false) => "yyyy-mm-dd",
        _ => "[hh]:mm:ss",
    };
    Some((ExcelDateTime::parse_from_str(text).ok()?, code))
}
