//! Excel 97 to 2003 workbooks. The records and their fields are those of Microsoft's MS-XLS.

use std::collections::HashMap;
use std::io::{Read, Seek, SeekFrom};

use calamine::{Reader, Xls};

use super::{Attempt, Layout, NumberFormat, Position, Sheet, SheetBuilder, choose_sheet, push_range, word};
use crate::limits;

const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000a;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00bd;
const XF: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const RK: u16 = 0x027e;
const FORMAT: u16 = 0x041e;

pub(super) fn read(name: &str, mut file: impl Read + Seek, layout: &Layout) -> Attempt<Sheet> {
    let size = usize::try_from(file.seek(SeekFrom::End(0))?).unwrap_or(usize::MAX);
    limits::check_bytes(name, "the workbook", size, limits::UNPACKED_BYTES)?;
    file.rewind()?;
    let mut workbook = Xls::new(&mut file)?;
    let choice = choose_sheet(name, workbook.sheets_metadata(), layout)?;
    let mut sheet = SheetBuilder::new(name, workbook.merge_cells_by_sheet_name(&choice.name)?);
    let range = workbook.worksheet_range(&choice.name)?;
    drop(workbook);

    let mut container = cfb::CompoundFile::open(file)?;
    // Excel 95 and earlier call the stream "Book".
    let path = if container.exists("Workbook") { "Workbook" } else { "Book" };
    let mut stream = Vec::new();
    container.open_stream(path)?.take(size as u64).read_to_end(&mut stream)?;
    let formats = number_formats(&stream, choice.position, path == "Workbook");
    push_range(&mut sheet, &range, |position| formats.get(&position).copied().unwrap_or_default())?;
    sheet.finish(choice)
}

/// Each record's type and body, up to the end of the substream that starts here.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (word(stream, 0)?, word(stream, 2)?);
        let record = stream.split_off(..4 + usize::from(length))?;
        (kind != EOF).then(|| (kind, &record[4..]))
    })
}

/// The format of each number in the sheet with this position, where it is not the default.
fn number_formats(stream: &[u8], sheet: usize, is_unicode: bool) -> HashMap<Position, NumberFormat> {
    let mut by_id = NumberFormat::built_in();
    let (mut styles, mut offsets) = (Vec::new(), Vec::new());
    for (kind, body) in records(stream) {
        match kind {
            FORMAT => by_id.extend(format_record(body, is_unicode)),
            XF => styles.push(word(body, 2)),
            BOUND_SHEET => offsets.push(body.first_chunk().map(|&bytes| u32::from_le_bytes(bytes))),
            _ => {}
        }
    }
    let cells = offsets.get(sheet).and_then(|offset| stream.get((*offset)? as usize..)).unwrap_or_default();
    let mut formats = HashMap::new();
    for (kind, body) in records(cells) {
        // Each of these starts with a row, a column and a style. In a run, a style starts every six bytes.
        let count = match kind {
            NUMBER | RK | FORMULA => 1,
            MUL_RK => body.len().saturating_sub(6) / 6,
            _ => 0,
        };
        formats.extend((0..count).filter_map(|at| {
            let position = (u32::from(word(body, 0)?), u32::from(word(body, 2)?) + at as u32);
            let id = styles.get(usize::from(word(body, 4 + 6 * at)?))?.as_ref()?;
            Some((position, *by_id.get(id).filter(|&&format| format != NumberFormat::default())?))
        }));
    }
    formats
}

/// A format's id and meaning. Only its ASCII matters, so the code page does not.
fn format_record(body: &[u8], is_unicode: bool) -> Option<(u16, NumberFormat)> {
    let text = body.get(if is_unicode { 5 } else { 3 }..)?;
    let code: String = if is_unicode && body[4] & 1 == 1 {
        encoding_rs::UTF_16LE.decode_without_bom_handling(text).0.into()
    } else {
        text.iter().copied().map(char::from).collect()
    };
    Some((word(body, 0)?, NumberFormat::parse(&code)))
}
