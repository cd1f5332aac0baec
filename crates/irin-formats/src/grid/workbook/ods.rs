//! OpenDocument spreadsheets. The elements and attributes are those of ODF 1.3, part 3, section 9.1.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Seek};

use calamine::{Dimensions, Ods, Reader};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Attempt, Layout, NumberFormat, Position, Sheet, SheetBuilder, choose_sheet, push_range};
use crate::{Error, limits};

pub(super) fn read(name: &str, mut archive: ZipArchive<impl Read + Seek>, layout: &Layout) -> Attempt<Sheet> {
    // calamine fills out every sheet's repeated cells as it opens the file, so they are counted first.
    let mut outlines = outlines(name, BufReader::new(archive.by_name("content.xml")?))?;
    let mut workbook = Ods::new(archive.into_inner())?;
    let choice = choose_sheet(name, workbook.sheets_metadata(), layout)?;
    let Outline { merged, formats, .. } =
        outlines.get_mut(choice.position).map(std::mem::take).unwrap_or_default();
    let mut sheet = SheetBuilder::new(name, merged);
    let range = workbook.worksheet_range(&choice.name)?;
    push_range(&mut sheet, &range, |position| formats.get(&position).copied().unwrap_or_default())?;
    sheet.finish(choice)
}

/// What calamine does not say of one sheet.
#[derive(Default)]
struct Outline {
    merged: Vec<Dimensions>,
    /// The format of each number, where it is not the default.
    formats: HashMap<Position, NumberFormat>,
    /// The rows and columns up to the last filled ones.
    size: (u32, u32),
}

/// A cell with a value, and the copies of it that follow to the right and below.
struct Run {
    first: Position,
    size: (u32, u32),
    is_percent: bool,
    /// Its last piece of text, which for a number is the whole of what it shows.
    shown: String,
}

fn count(element: &BytesStart<'_>, name: &str) -> Attempt<u32> {
    Ok(element.try_get_attribute(name)?.map_or(Ok(1), |count| count.value.parse())?)
}

fn outlines(name: &str, content: impl BufRead) -> Attempt<Vec<Outline>> {
    let mut xml = quick_xml::Reader::from_reader(content);
    xml.config_mut().expand_empty_elements = true;
    let (mut buffer, mut outlines, mut outline) = (Vec::new(), Vec::new(), Outline::default());
    let (mut next, mut rows, mut earlier_cells, mut earlier_bytes): (Position, u32, usize, usize) =
        Default::default();
    // The cell whose content is being read, and where it starts in the file.
    let mut open: Option<(Run, u64)> = None;
    loop {
        buffer.clear();
        let at = xml.buffer_position();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(element) => match element.name().as_ref() {
                "table:table-row" => rows = count(&element, "table:number-rows-repeated")?,
                "table:table-cell" | "table:covered-table-cell" => {
                    let columns = count(&element, "table:number-columns-repeated")?;
                    let spans = ["table:number-rows-spanned", "table:number-columns-spanned"];
                    let span = (count(&element, spans[0])?, count(&element, spans[1])?);
                    if span.0 > 1 || span.1 > 1 {
                        let last = |first: u32, span: u32| first.saturating_add(span.max(1) - 1);
                        outline
                            .merged
                            .push(Dimensions::new(next, (last(next.0, span.0), last(next.1, span.1))));
                    }
                    let is_filled = |key: &str| key.starts_with("office:") || key == "table:formula";
                    if element.attributes().flatten().any(|it| is_filled(it.key.as_ref())) {
                        let kind = element.try_get_attribute("office:value-type")?;
                        let is_percent = kind.is_some_and(|kind| kind.value == "percentage");
                        open = Some((
                            Run { first: next, size: (rows, columns), is_percent, shown: String::new() },
                            at,
                        ));
                    }
                    next.1 = next.1.saturating_add(columns);
                }
                _ => {}
            },
            Event::End(element) => match element.name().as_ref() {
                "table:table-cell" | "table:covered-table-cell" => {
                    let Some((run, start)) = open.take() else { continue };
                    outline.reach(&run);
                    let cells = earlier_cells.saturating_add(area(outline.size));
                    irin::limits::check("cells in an .ods workbook", cells, limits::ODS_CELLS)
                        .map_err(|error| Error::content(name, format!("{error}; save it as .xlsx or CSV")))?;
                    let copies = area(run.size).saturating_sub(1);
                    earlier_bytes =
                        earlier_bytes.saturating_add(copies.saturating_mul((at - start) as usize));
                    limits::check_bytes(
                        name,
                        "the unpacked workbook",
                        earlier_bytes,
                        limits::UNPACKED_BYTES,
                    )?;
                    outline.record(&run);
                }
                "table:table-row" => next = (next.0.saturating_add(rows), 0),
                "table:table" => {
                    earlier_cells += area(outline.size);
                    outlines.push(std::mem::take(&mut outline));
                    next = (0, 0);
                }
                _ => {}
            },
            Event::Text(text)
                if let Some((run, _)) = &mut open
                    && !text.trim().is_empty() =>
            {
                run.shown = text.to_string()
            }
            Event::Eof => return Ok(outlines),
            _ => {}
        }
    }
}

fn area((rows, columns): (u32, u32)) -> usize {
    (rows as usize).saturating_mul(columns as usize)
}

impl Outline {
    fn reach(&mut self, Run { first, size, .. }: &Run) {
        let end = (first.0.saturating_add(size.0), first.1.saturating_add(size.1));
        self.size = (self.size.0.max(end.0), self.size.1.max(end.1));
    }

    fn record(&mut self, run @ &Run { first, size, .. }: &Run) {
        let format = NumberFormat::showing(&run.shown, run.is_percent);
        for at in (0..area(size) as u32).take_while(|_| format != NumberFormat::default()) {
            self.formats.insert((first.0 + at / size.1, first.1 + at % size.1), format);
        }
    }
}
