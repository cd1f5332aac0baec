//! One worksheet of an `.xlsx`, `.xls`, `.xlsb` or `.ods` workbook, as it shows its cells.
//!
//! calamine reads the values. What it leaves out of a format, such as which cells are percentages, is read in
//! that format's own module.

mod number_format;
mod ods;
mod sheet;
mod xls;
mod xlsb;
mod xlsx;

use std::error::Error as StdError;
use std::io::{self, Read, Seek};

use calamine::{Data, Range, SheetType, SheetVisible};

use self::number_format::NumberFormat;
pub(super) use self::sheet::Sheet;
use self::sheet::SheetBuilder;
use super::Layout;
use crate::{Error, Result, limits};

/// A row and a column, from 0.
type Position = (u32, u32);

/// A refusal in our own words, or a library's reason why a workbook cannot be read.
type Attempt<T> = std::result::Result<T, Box<dyn StdError>>;

/// A cell's address, such as `D140`, from its row counted from 1 and its column counted from 0.
pub(crate) fn address(line: usize, column: usize) -> String {
    let letters =
        rust_xlsxwriter::utility::column_number_to_name(column.min(usize::from(u16::MAX - 1)) as u16);
    format!("{letters}{line}")
}

pub(super) fn read(name: &str, file: impl Read + Seek, layout: &Layout) -> Result<Sheet> {
    read_any(name, file, layout).map_err(|reason| match reason.downcast::<Error>() {
        Ok(refusal) => *refusal,
        Err(reason) => Error::content(
            name,
            format!(
                "this is not a readable workbook ({reason}); save it again as .xlsx or CSV, with no password"
            ),
        ),
    })
}

fn read_any(name: &str, mut file: impl Read + Seek, layout: &Layout) -> Attempt<Sheet> {
    let mut signature = [0; 2];
    file.rewind()?;
    file.read_exact(&mut signature)?;
    if signature != *b"PK" {
        return xls::read(name, file, layout);
    }
    let mut archive = zip::ZipArchive::new(file)?;
    check_unpacked_size(name, &mut archive)?;
    let has = |part| archive.index_for_name(part).is_some();
    if has("content.xml") {
        ods::read(name, archive, layout)
    } else if has("xl/workbook.bin") {
        xlsb::read(name, archive, layout)
    } else if has("[Content_Types].xml") {
        xlsx::read(name, archive, layout)
    } else {
        Err(Error::content(name, "this is a zip archive and not a workbook; unpack it").into())
    }
}

/// The sizes that an archive declares may be false, so they are also measured.
fn check_unpacked_size(name: &str, archive: &mut zip::ZipArchive<impl Read + Seek>) -> Attempt<()> {
    let check = |size| limits::check_bytes(name, "the unpacked workbook", size, limits::UNPACKED_BYTES);
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        check(usize::try_from(part.size()).unwrap_or(usize::MAX).saturating_add(total))?;
        total += io::copy(&mut part.take(limits::UNPACKED_BYTES as u64 + 1), &mut io::sink())? as usize;
        check(total)?;
    }
    Ok(())
}

/// The sheet to read.
struct Choice {
    name: String,
    /// From 0, among all of the workbook's sheets.
    position: usize,
    has_others: bool,
}

fn choose_sheet(name: &str, sheets: &[calamine::Sheet], layout: &Layout) -> Result<Choice> {
    let find = |wanted: &String| {
        let by_name = sheets.iter().position(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
        by_name.or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < sheets.len()))
    };
    let is_shown =
        |sheet: &calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    let position = match &layout.sheet {
        Some(wanted) => find(wanted).ok_or_else(|| {
            let names: Vec<&String> = sheets.iter().map(|sheet| &sheet.name).collect();
            Error::content(name, format!("there is no sheet {wanted:?}; the sheets are {names:?}"))
        }),
        None => (layout.earlier.as_ref().and_then(|earlier| find(earlier.sheet.as_ref()?)))
            .or_else(|| sheets.iter().position(is_shown))
            .ok_or_else(|| Error::content(name, "the workbook shows no worksheet")),
    }?;
    Ok(Choice { name: sheets[position].name.clone(), position, has_others: sheets.len() > 1 })
}

/// Adds the cells of a sheet that calamine holds whole.
fn push_range(
    sheet: &mut SheetBuilder<'_>,
    range: &Range<Data>,
    format: impl Fn(Position) -> NumberFormat,
) -> Attempt<()> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().try_for_each(|(row, column, value)| {
        let position = (top + row as u32, left + column as u32);
        sheet.push(position, value, format(position))
    })
}

/// Two bytes of a binary record, as a number.
fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
