//! Office Open XML workbooks.

use std::collections::HashSet;
use std::io::{BufReader, Read, Seek};

use calamine::{Data, DataRef, Reader, Xlsx};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::{Attempt, Layout, NumberFormat, Position, Sheet, SheetBuilder, choose_sheet};
use crate::cell::UNCALCULATED;

pub(super) fn read(name: &str, mut archive: ZipArchive<impl Read + Seek>, layout: &Layout) -> Attempt<Sheet> {
    let awaits_calculation = awaits_calculation(&mut archive).unwrap_or(false);
    let mut workbook = Xlsx::new(archive.into_inner())?;
    let choice = choose_sheet(name, workbook.sheets_metadata(), layout)?;
    let mut sheet = SheetBuilder::new(name, workbook.merge_cells_by_sheet_name(&choice.name)?);
    let uncalculated = uncalculated(&mut workbook, &choice.name, awaits_calculation)?;

    let mut cells = workbook.worksheet_cells_reader(&choice.name)?;
    let codes = cells.styles().iter().map(|style| style.number_format.as_ref().map(|it| &it.format_code));
    let formats: Vec<_> = codes.map(|code| NumberFormat::parse(code.map_or("", String::as_str))).collect();
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let value = match uncalculated.contains(&cell.get_position()) {
            true => Data::String(UNCALCULATED.into()),
            false => cell.get_value().clone().into(),
        };
        sheet.push(cell.get_position(), &value, formats.get(style).copied().unwrap_or_default())?;
    }
    sheet.finish(choice)
}

/// Whether the workbook asks to be calculated when it is opened, as those written by libraries do.
fn awaits_calculation(archive: &mut ZipArchive<impl Read + Seek>) -> Attempt<bool> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("xl/workbook.xml")?));
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) if element.local_name().as_ref() == "calcPr" => {
                return Ok(
                    element.try_get_attribute("fullCalcOnLoad")?.and_then(|it| it.as_bool()) == Some(true)
                );
            }
            Event::Eof => return Ok(false),
            _ => buffer.clear(),
        }
    }
}

/// The formulas that have no result. openpyxl stores none. XlsxWriter stores 0 unless it is given one, so in a
/// workbook that awaits calculation a column of formulas that are all 0 has none either.
fn uncalculated(
    workbook: &mut Xlsx<impl Read + Seek>,
    sheet: &str,
    awaits_calculation: bool,
) -> Attempt<HashSet<Position>> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let (mut found, mut zeros) = (HashSet::new(), Vec::new());
    let mut calculated_columns = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        match cell.value {
            _ if cell.formula.is_none() => {}
            DataRef::Empty => _ = found.insert(cell.pos),
            DataRef::Float(0.0) if awaits_calculation => zeros.push(cell.pos),
            DataRef::DateTime(moment) if awaits_calculation && moment.as_f64() == 0.0 => zeros.push(cell.pos),
            _ => _ = calculated_columns.insert(cell.pos.1),
        }
    }
    found.extend(zeros.into_iter().filter(|(_, column)| !calculated_columns.contains(column)));
    Ok(found)
}
