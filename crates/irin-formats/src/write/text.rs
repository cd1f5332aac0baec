//! Users' text, made safe for where it is going.

use std::borrow::Cow;

use irin::wording::{Section, is_unprintable, printable};
use unicode_width::UnicodeWidthStr;

/// As [`printable`], but line feeds and tabs stay.
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    let is_layout = |letter| matches!(letter, '\n' | '\t');
    if !text.contains(|letter| is_unprintable(letter) && !is_layout(letter)) {
        return text.into();
    }
    let pieces = text.split_inclusive(is_layout).flat_map(|piece| {
        let (words, ending) = piece.split_at(piece.trim_end_matches(is_layout).len());
        [printable(words), ending.into()]
    });
    pieces.collect::<String>().into()
}

/// Whether a spreadsheet that opens a CSV file would run this cell as a formula.
fn is_formula(text: &str) -> bool {
    let start = text.trim_start_matches(' ');
    start.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && start.len() > 1
        && !start.parse().is_ok_and(f64::is_finite)
}

/// Appends one cell of a delimited file. An apostrophe keeps what looks like a formula as text.
pub(super) fn push_cell(out: &mut Vec<u8>, text: &str) {
    let guard: &[u8] = if is_formula(text) { b"'" } else { b"" };
    let text = terminal_safe(text);
    // Semicolons and tabs are quoted too, since a spreadsheet may split on them whatever we chose.
    if text.contains([',', ';', '\t', '"', '\n']) {
        out.push(b'"');
        out.extend_from_slice(guard);
        out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(guard);
        out.extend_from_slice(text.as_bytes());
    }
}

/// Rows of text as CSV, in which no cell is a formula or a terminal escape.
pub fn csv_text<C: AsRef<str>>(rows: impl IntoIterator<Item = impl IntoIterator<Item = C>>) -> String {
    let mut out = Vec::new();
    for row in rows {
        for (position, cell) in row.into_iter().enumerate() {
            if position > 0 {
                out.push(b',');
            }
            push_cell(&mut out, cell.as_ref());
        }
        out.push(b'\n');
    }
    String::from_utf8_lossy(&out).into_owned()
}

/// JSON text with the characters that a terminal would obey, and JSON leaves bare, as `\u` escapes.
pub fn json_safe(json: &str) -> Cow<'_, str> {
    let is_bare = |letter| letter >= '\u{7f}' && is_unprintable(letter);
    if !json.contains(is_bare) {
        return json.into();
    }
    let spell = |letter| if is_bare(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() };
    json.chars().map(spell).collect()
}

/// The widths and alignments of a table for a terminal.
#[derive(Debug, Clone, Default)]
pub(super) struct Alignment {
    /// For each column, its width and whether it holds numbers, which align to the right.
    columns: Vec<(usize, bool)>,
}

impl Alignment {
    /// One long cell should not push every other row off the screen.
    const WIDEST: usize = 80;

    pub(super) fn fit(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> Self {
        let is_figure = |cell: &str| cell.trim_end_matches('%').parse::<f64>().is_ok() || cell == "-";
        let columns = header.iter().enumerate().map(|(position, name)| {
            let cells = || rows.iter().filter_map(|row| row.get(position)).map(String::as_str);
            let width = cells().chain([name.as_ref()]).map(|cell| printable(cell).width()).max();
            let numeric = cells().any(is_figure) && cells().all(|cell| cell.is_empty() || is_figure(cell));
            (width.unwrap_or(0).min(Self::WIDEST), numeric)
        });
        Self { columns: columns.collect() }
    }

    pub(super) fn push_header(&self, out: &mut String, header: &[impl AsRef<str>]) {
        self.push_row(out, header);
        self.push_row(out, &self.columns.iter().map(|(width, _)| "-".repeat(*width)).collect::<Vec<_>>());
    }

    pub(super) fn push_row(&self, out: &mut String, cells: &[impl AsRef<str>]) {
        for (cell, &(width, numeric)) in cells.iter().zip(&self.columns) {
            let cell = printable(cell.as_ref());
            let padding = width.saturating_sub(cell.width());
            let before = if numeric { padding } else { 0 };
            out.extend(std::iter::repeat_n(' ', before));
            out.push_str(&cell);
            out.extend(std::iter::repeat_n(' ', padding - before + 2));
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
}

/// Rows of text as a table for a terminal, with columns of numbers aligned to the right.
pub fn aligned_text(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    let alignment = Alignment::fit(header, rows);
    let mut out = String::new();
    alignment.push_header(&mut out, header);
    rows.iter().for_each(|row| alignment.push_row(&mut out, row));
    out
}

/// The sections of an explanation or of advice, for a terminal.
pub fn sections_text(sections: &[Section]) -> String {
    let section = |section: &Section| {
        let prose: String = section.lines().map(|line| line + "\n").collect();
        if section.rows.is_empty() { prose } else { prose + &aligned_text(&section.header, &section.rows) }
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}
