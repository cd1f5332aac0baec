//! One worksheet of an Excel workbook.

use std::fmt::Write;
use std::io::{self, Read, Seek};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Grid, Layout};
use crate::{Error, Result, limits};

const GRID_BYTES: usize = 1 << 20;

/// A worksheet's cells.
pub(super) struct Sheet {
    pub(super) grids: Vec<Grid>,
    /// Its name, if the workbook has others.
    pub(super) name: Option<String>,
    /// Whether any cell that is stored as a number has a fraction.
    pub(super) has_fractions: bool,
}

pub(super) fn read(name: &str, mut file: impl Read + Seek, layout: &Layout) -> Result<Sheet> {
    check_unpacked_size(name, &mut file)?;
    file.rewind().map_err(|error| Error::reading(name, error))?;
    let mut workbook = Xlsx::new(file).map_err(|error| unreadable(name, error))?;
    let sheet = choose_sheet(name, workbook.sheets_metadata(), layout)?;
    let has_others = workbook.sheets_metadata().len() > 1;
    let mut cells = workbook.worksheet_cells_reader(&sheet).map_err(|error| unreadable(name, error))?;

    let (mut grids, mut grid, mut held) = (Vec::new(), Grid::default(), 0);
    let mut has_fractions = false;
    // The row being filled, and its next free column.
    let mut next: Option<(u32, u32)> = None;
    while let Some(cell) = cells.next_cell().map_err(|error| unreadable(name, error))? {
        let (row, column) = cell.get_position();
        if *cell.get_value() == DataRef::Empty {
            continue;
        }
        if next.is_some_and(|next| (row, column) < next) || column as usize >= irin::limits::COLUMNS {
            return Err(unreadable(name, "its cells are out of order"));
        }
        if let Some((finished, _)) = next.take_if(|(open, _)| *open != row) {
            grid.end_row(finished as usize + 1);
            if grid.bytes() > GRID_BYTES {
                held += grid.bytes();
                grid.text.shrink_to_fit();
                grid.ends.shrink_to_fit();
                grids.push(std::mem::take(&mut grid));
            }
        }
        (next.map_or(0, |(_, free)| free)..column).for_each(|_| grid.end_cell());
        has_fractions |= matches!(cell.get_value(), DataRef::Float(number) if number.fract() != 0.0);
        push_value(&mut grid.text, cell.get_value());
        grid.end_cell();
        next = Some((row, column + 1));
        limits::check_bytes(name, "a row", grid.bytes(), limits::ROW_BYTES)?;
        limits::check_bytes(name, "the unpacked sheet", held + grid.bytes(), limits::UNPACKED_BYTES)?;
    }
    if let Some((row, _)) = next {
        grid.end_row(row as usize + 1);
    }
    grids.push(grid);
    Ok(Sheet { grids, name: has_others.then_some(sheet), has_fractions })
}

fn unreadable(name: &str, reason: impl std::fmt::Display) -> Error {
    Error::content(
        name,
        format!("this is not a readable .xlsx workbook ({reason}); save it again as .xlsx or CSV"),
    )
}

/// The sizes that an archive declares may be false, so they are also measured.
fn check_unpacked_size(name: &str, file: impl Read + Seek) -> Result<()> {
    let check = |size| limits::check_bytes(name, "the unpacked workbook", size, limits::UNPACKED_BYTES);
    let mut archive = zip::ZipArchive::new(file).map_err(|error| unreadable(name, error))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| unreadable(name, error))?;
        check(usize::try_from(part.size()).unwrap_or(usize::MAX).saturating_add(total))?;
        let size = io::copy(&mut part.take(limits::UNPACKED_BYTES as u64 + 1), &mut io::sink());
        total += size.map_err(|error| unreadable(name, error))? as usize;
        check(total)?;
    }
    Ok(())
}

fn choose_sheet(name: &str, sheets: &[calamine::Sheet], layout: &Layout) -> Result<String> {
    let find = |wanted: &String| {
        let by_name = sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
    };
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    };
    let chosen = match &layout.sheet {
        Some(wanted) => find(wanted).ok_or_else(|| {
            let names: Vec<&String> = sheets.iter().map(|sheet| &sheet.name).collect();
            Error::content(name, format!("there is no sheet {wanted:?}; the sheets are {names:?}"))
        }),
        None => (layout.earlier.as_ref().and_then(|earlier| find(earlier.sheet.as_ref()?)))
            .or_else(|| sheets.iter().find(is_shown))
            .ok_or_else(|| unreadable(name, "it shows no worksheet")),
    };
    chosen.map(|sheet| sheet.name.clone())
}

fn push_value(text: &mut String, value: &DataRef<'_>) {
    // Writing to a string cannot fail.
    let _ = match value {
        DataRef::Empty => Ok(()),
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::SharedString(words) => text.write_str(words),
        DataRef::String(words) | DataRef::DateTimeIso(words) | DataRef::DurationIso(words) => {
            text.write_str(words)
        }
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::DateTime(moment) if !(0.0..3e6).contains(&moment.as_f64()) => {
            write!(text, "{}", moment.as_f64())
        }
        DataRef::DateTime(moment) if moment.is_duration() || moment.as_f64() < 1.0 => {
            let seconds = (moment.as_f64() * 86_400.0).round() as u64;
            write!(text, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => write!(text, "{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    };
}
