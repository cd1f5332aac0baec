//! A worksheet's cells, in the order in which they are stored, as grids of text.

use std::collections::{BTreeMap, HashMap};

use calamine::{Data, Dimensions, ExcelDateTime};

use super::{Attempt, Choice, NumberFormat, Position};
use crate::grid::{Grid, Stored};
use crate::limits;

const GRID_BYTES: usize = 1 << 20;
/// The last grid has at least this many rows, so that notes below a table can be compared with the table.
const LAST_ROWS: usize = 100;

/// A worksheet's cells.
pub(in crate::grid) struct Sheet {
    pub(in crate::grid) grids: Vec<Grid>,
    /// Its name, if the workbook has others.
    pub(in crate::grid) name: Option<String>,
    /// Whether any cell that is stored as a number has a fraction.
    pub(in crate::grid) has_fractions: bool,
}

type Shown = (String, Stored);

pub(super) struct SheetBuilder<'n> {
    file: &'n str,
    /// The last cell of each merged area, by its first.
    merged: HashMap<Position, Position>,
    /// The merged areas that reach the open row, by their first column: each one's last cell and content.
    spanning: BTreeMap<u32, (Position, Shown)>,
    /// The open row, and its cells by column.
    row: (u32, Vec<(u32, Shown)>),
    row_bytes: usize,
    grids: Vec<Grid>,
    grid: Grid,
    held_bytes: usize,
    has_fractions: bool,
}

impl<'n> SheetBuilder<'n> {
    pub(super) fn new(file: &'n str, merged: Vec<Dimensions>) -> Self {
        Self {
            file,
            merged: merged.into_iter().map(|area| (area.start, area.end)).collect(),
            spanning: BTreeMap::new(),
            row: (0, Vec::new()),
            row_bytes: 0,
            grids: Vec::new(),
            grid: Grid::default(),
            held_bytes: 0,
            has_fractions: false,
        }
    }

    pub(super) fn push(&mut self, position: Position, value: &Data, format: NumberFormat) -> Attempt<()> {
        let (row, column) = position;
        let Some(shown) = show(value, format) else { return Ok(()) };
        let is_behind = self.row.1.last().is_some_and(|(last, _)| position <= (self.row.0, *last));
        if is_behind || column as usize >= irin::limits::COLUMNS {
            return Err("its cells are out of order".into());
        }
        if row != self.row.0 {
            self.end_row()?;
            self.row.0 = row;
            self.spanning.retain(|_, (last, _)| last.0 >= row);
        }
        self.has_fractions |= shown.1 == Stored::Number && shown.0.contains('.');
        self.row_bytes += shown.0.len();
        limits::check_bytes(self.file, "a row", self.row_bytes, limits::ROW_BYTES)?;
        // A merged area may hide values that its other cells had before.
        let area = self.spanning.range(..=column).next_back();
        if area.is_some_and(|(_, (last, _))| last.1 >= column) {
            return Ok(());
        }
        if let Some(&last) = self.merged.get(&position) {
            self.spanning.insert(column, (last, shown.clone()));
        }
        self.row.1.push((column, shown));
        Ok(())
    }

    /// A merged cell stands in each of its rows. It stands in each of its columns only in a row with a number
    /// in it, as any other row is more likely to be a title or a note.
    fn end_row(&mut self) -> Attempt<()> {
        let (row, mut cells) = (self.row.0, std::mem::take(&mut self.row.1));
        if cells.is_empty() {
            return Ok(());
        }
        let mut shown = cells.iter().map(|it| &it.1).chain(self.spanning.values().map(|it| &it.1));
        let has_number = shown.any(|(_, stored)| *stored == Stored::Number);
        for (&first, (last, shown)) in &self.spanning {
            let last = if has_number { last.1.min(irin::limits::COLUMNS as u32 - 1) } else { first };
            self.row_bytes += (first..=last).count() * (shown.0.len() + size_of::<(u32, Shown)>());
            limits::check_bytes(self.file, "a row", self.row_bytes, limits::ROW_BYTES)?;
            cells.extend((first..=last).map(|column| (column, shown.clone())));
        }
        cells.sort_by_key(|(column, _)| *column);
        cells.dedup_by_key(|(column, _)| *column);
        let mut free = 0;
        for (column, (text, stored)) in cells {
            (free..column).for_each(|_| self.grid.end_cell());
            self.grid.push_stored(&text, stored);
            free = column + 1;
        }
        self.grid.end_row(row as usize + 1);
        self.row_bytes = 0;
        let bytes = self.held_bytes + self.grid.bytes();
        if self.grid.bytes() > GRID_BYTES && self.grid.rows() >= LAST_ROWS {
            self.held_bytes = bytes;
            self.grid.text.shrink_to_fit();
            self.grid.ends.shrink_to_fit();
            self.grids.push(std::mem::take(&mut self.grid));
        }
        Ok(limits::check_bytes(self.file, "the unpacked sheet", bytes, limits::UNPACKED_BYTES)?)
    }

    pub(super) fn finish(mut self, choice: Choice) -> Attempt<Sheet> {
        self.end_row()?;
        let Self { mut grids, grid, has_fractions, .. } = self;
        match grids.last_mut().filter(|_| grid.rows() < LAST_ROWS) {
            None => grids.push(grid),
            Some(last) => (0..grid.rows()).for_each(|row| {
                grid.row(row).enumerate().for_each(|(at, text)| last.push_stored(text, grid.stored(row, at)));
                last.end_row(grid.line(row));
            }),
        }
        Ok(Sheet { grids, name: choice.has_others.then_some(choice.name), has_fractions })
    }
}

fn show(value: &Data, format: NumberFormat) -> Option<Shown> {
    Some(match value {
        Data::Empty => return None,
        Data::Int(number) => (format.show(*number as f64), Stored::Number),
        Data::Float(number) if format.is_flag => return show(&Data::Bool(*number != 0.0), format),
        Data::Float(number) => (format.show(*number), Stored::Number),
        Data::Bool(truth) => (if *truth { "TRUE" } else { "FALSE" }.into(), Stored::Flag),
        Data::String(words) => (words.clone(), Stored::Bare),
        Data::Error(error) => (error.to_string(), Stored::Bare),
        Data::DateTimeIso(moment) => (moment.replace('T', " "), Stored::Moment),
        // `PT09H30M00S` is 09:30:00.
        Data::DurationIso(time) => {
            (time.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":"), Stored::Moment)
        }
        Data::DateTime(moment) if !(0.0..3e6).contains(&moment.as_f64()) => {
            (moment.as_f64().to_string(), Stored::Number)
        }
        Data::DateTime(moment) => (show_moment(moment), Stored::Moment),
    })
}

fn show_moment(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let day = format!("{year}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => day,
        (.., 0) => format!("{day} {hour:02}:{minute:02}:{second:02}"),
        _ => format!("{day} {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
