//! Excel's binary workbooks. The records and their fields are those of Microsoft's MS-XLSB.

use std::collections::HashMap;
use std::io::{Read, Seek};

use calamine::{Reader, Xlsb};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::{Attempt, Layout, NumberFormat, Position, Sheet, SheetBuilder, choose_sheet, word};

const ROW: usize = 0x00;
/// Cells that start with their column and their style, and those that follow the last and start with their style.
const CELLS: std::ops::RangeInclusive<usize> = 0x01..=0x0b;
const SHORT_CELLS: std::ops::RangeInclusive<usize> = 0x0c..=0x12;
const FORMAT: usize = 0x2c;
const STYLE: usize = 0x2f;
const BUNDLED_SHEET: usize = 0x9c;
const BEGIN_CELL_STYLES: usize = 0x269;

pub(super) fn read(name: &str, archive: ZipArchive<impl Read + Seek>, layout: &Layout) -> Attempt<Sheet> {
    let mut file = archive.into_inner();
    let choice = choose_sheet(name, Xlsb::new(&mut file)?.sheets_metadata(), layout)?;
    let formats = number_formats(&mut ZipArchive::new(&mut file)?, &choice.name)?;
    let mut workbook = Xlsb::new(file)?;
    let mut sheet = SheetBuilder::new(name, workbook.merge_cells_by_sheet_name(&choice.name)?);
    let mut cells = workbook.worksheet_cells_reader(&choice.name)?;
    while let Some(cell) = cells.next_cell()? {
        let format = formats.get(&cell.get_position()).copied().unwrap_or_default();
        sheet.push(cell.get_position(), &cell.get_value().clone().into(), format)?;
    }
    sheet.finish(choice)
}

fn part(archive: &mut ZipArchive<impl Read + Seek>, path: &str) -> Attempt<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Each record's type and body. Its type and its length are written seven bits to a byte.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    fn number(stream: &mut &[u8]) -> Option<usize> {
        let length = stream.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
        Some(stream.split_off(..length)?.iter().rfold(0, |high, byte| high << 7 | usize::from(byte & 0x7f)))
    }
    std::iter::from_fn(move || {
        let (kind, length) = (number(&mut stream)?, number(&mut stream)?);
        Some((kind, stream.split_off(..length)?))
    })
}

fn long_word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// The text that starts here with its length, and what follows it.
fn text(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (own, rest) = bytes.get(4..)?.split_at_checked((long_word(bytes, 0)? as usize).checked_mul(2)?)?;
    Some((encoding_rs::UTF_16LE.decode_without_bom_handling(own).0.into(), rest))
}

/// The format of each cell in the sheet with this name, where it is not the default.
fn number_formats(
    archive: &mut ZipArchive<impl Read + Seek>,
    sheet: &str,
) -> Attempt<HashMap<Position, NumberFormat>> {
    let mut formats = HashMap::new();
    if archive.index_for_name("xl/styles.bin").is_none() {
        return Ok(formats);
    }
    let styles = styles(&part(archive, "xl/styles.bin")?);
    let path = sheet_path(archive, sheet)?;
    let (mut row, mut next_column) = (0, 0);
    for (kind, body) in records(&part(archive, &path)?) {
        let (column, style) = match kind {
            ROW => {
                (row, next_column) = (long_word(body, 0).unwrap_or(row), 0);
                continue;
            }
            _ if CELLS.contains(&kind) => (long_word(body, 0).unwrap_or(next_column), long_word(body, 4)),
            _ if SHORT_CELLS.contains(&kind) => (next_column, long_word(body, 0)),
            _ => continue,
        };
        next_column = column.saturating_add(1);
        // The last byte of a style holds flags.
        let format = style.and_then(|style| styles.get((style & 0xff_ffff) as usize));
        formats.extend(format.filter(|&&it| it != NumberFormat::default()).map(|&it| ((row, column), it)));
    }
    Ok(formats)
}

/// The number format of each style that a cell can have.
fn styles(stream: &[u8]) -> Vec<NumberFormat> {
    let mut by_id = NumberFormat::built_in();
    let mut records = records(stream);
    for (_, body) in records.by_ref().take_while(|it| it.0 != BEGIN_CELL_STYLES).filter(|it| it.0 == FORMAT) {
        let code = body.get(2..).and_then(text).map(|(code, _)| NumberFormat::parse(&code));
        by_id.extend(word(body, 0).zip(code));
    }
    let format = |body| word(body, 2).and_then(|id| by_id.get(&id).copied()).unwrap_or_default();
    records.filter(|it| it.0 == STYLE).map(|(_, body)| format(body)).collect()
}

/// A sheet's name gives the id of a relationship, and that gives its part.
fn sheet_path(archive: &mut ZipArchive<impl Read + Seek>, sheet: &str) -> Attempt<String> {
    let workbook = part(archive, "xl/workbook.bin")?;
    let id = records(&workbook).filter(|it| it.0 == BUNDLED_SHEET).find_map(|(_, body)| {
        let (id, rest) = text(body.get(8..)?)?;
        (text(rest)?.0 == sheet).then_some(id)
    });
    let relationships = String::from_utf8(part(archive, "xl/_rels/workbook.bin.rels")?)?;
    let mut xml = quick_xml::Reader::from_str(&relationships);
    loop {
        let element = match xml.read_event()? {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => return Err(format!("the sheet {sheet:?} has no part").into()),
            _ => continue,
        };
        if let (Some(own), Some(target)) =
            (element.try_get_attribute("Id")?, element.try_get_attribute("Target")?)
            && Some(&*own.value) == id.as_deref()
        {
            return Ok(target
                .value
                .strip_prefix('/')
                .map_or_else(|| format!("xl/{}", target.value), Into::into));
        }
    }
}
