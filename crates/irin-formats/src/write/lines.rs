//! Records as lines of CSV or JSON. Whatever recurs is escaped once for the batch.

use std::io::Write;

use super::records::{Cell, Records, Values, join};
use super::text::{json_safe, push_cell};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// With this delimiter.
    Delimited(u8),
    Json,
}

impl Syntax {
    fn push_text(self, out: &mut Vec<u8>, text: &str) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b' ' | b'.' | b'-');
        match self {
            // Most carried cells are plain, and need none of the searches for what to escape.
            Self::Delimited(_) if text.bytes().all(is_plain) && !text.starts_with([' ', '-']) => {
                out.extend_from_slice(text.as_bytes());
            }
            Self::Delimited(_) => push_cell(out, text),
            Self::Json if text.bytes().all(is_plain) => {
                out.push(b'"');
                out.extend_from_slice(text.as_bytes());
                out.push(b'"');
            }
            Self::Json => {
                out.extend_from_slice(json_safe(&serde_json::Value::from(text).to_string()).as_bytes())
            }
        }
    }

    fn push_typed(self, out: &mut Vec<u8>, cell: Cell) {
        let is_bare = match &cell {
            Cell::Empty if self == Self::Json => return out.extend_from_slice(b"null"),
            // JSON has no number such as 007 or 71%.
            Cell::Figure(text) => text.parse::<serde_json::Number>().is_ok(),
            Cell::Moment(_) | Cell::Text(_) => false,
            _ => true,
        };
        let text = cell.into_text();
        if is_bare { out.extend_from_slice(text.as_bytes()) } else { self.push_text(out, &text) }
    }

    fn text(self, text: &str) -> Vec<u8> {
        let mut out = Vec::new();
        self.push_text(&mut out, text);
        out
    }

    fn list(self, list: &[&str]) -> Vec<u8> {
        match self {
            Self::Delimited(_) => self.text(&join(list)),
            Self::Json => json_safe(&serde_json::Value::from(list).to_string()).as_bytes().into(),
        }
    }

    /// What goes before each column's cell, and then what ends the row.
    fn punctuation(self, records: &Records<'_>) -> Vec<Vec<u8>> {
        if let Self::Delimited(delimiter) = self {
            let between = records.fields.iter().skip(1).map(|_| vec![delimiter]);
            return [Vec::new()].into_iter().chain(between).chain([b"\n".into()]).collect();
        }
        let mut open = None;
        let mut all = Vec::new();
        for field in &records.fields {
            let mut own: Vec<u8> = match open {
                _ if all.is_empty() => b",\n{".into(),
                Some(_) if field.group != open => b"},".into(),
                _ => b",".into(),
            };
            if let Some(group) = field.group.filter(|_| field.group != open) {
                own.extend(self.text(group).iter().chain(b":{"));
            }
            own.extend(self.text(&field.name).iter().chain(b":"));
            open = field.group;
            all.push(own);
        }
        all.push(if open.is_some() { b"}}".into() } else { b"}".into() });
        all
    }

    pub(super) fn header(self, headings: &[String]) -> Vec<u8> {
        let Self::Delimited(delimiter) = self else { return b"[".into() };
        let mut line = headings.iter().map(|name| self.text(name)).collect::<Vec<_>>().join(&delimiter);
        line.push(b'\n');
        line
    }

    /// In JSON each row starts with a comma, which the writer drops from the very first.
    pub(super) fn rows(self, records: &Records<'_>) -> Vec<u8> {
        let punctuation = self.punctuation(records);
        let recurring = records.fields.iter().map(|field| match &field.values {
            Values::Names { names, .. } => names.iter().map(|name| self.text(name)).collect(),
            Values::Lists { lists, .. } => lists.iter().map(|list| self.list(list)).collect(),
            _ => Vec::new(),
        });
        let recurring: Vec<Vec<Vec<u8>>> = recurring.collect();
        let row_bytes: usize = punctuation.iter().map(|marks| marks.len() + 16).sum();
        let mut out = Vec::with_capacity(records.rows * row_bytes);
        let mut digits = zmij::Buffer::new();
        for row in 0..records.rows {
            for ((field, before), recurring) in records.fields.iter().zip(&punctuation).zip(&recurring) {
                push_marks(&mut out, before);
                match &field.values {
                    Values::Numbers(numbers) => match numbers.get(row) {
                        number if number.is_finite() => {
                            out.extend_from_slice(digits.format_finite(number).as_bytes())
                        }
                        _ if self == Self::Json => out.extend_from_slice(b"null"),
                        _ => {}
                    },
                    Values::Names { codes, .. } | Values::Lists { codes, .. } => {
                        out.extend_from_slice(&recurring[codes[row]]);
                    }
                    Values::Text(texts) => self.push_text(&mut out, texts[row]),
                    Values::Flags(flags) => {
                        out.extend_from_slice(if flags[row] { b"true" } else { b"false" })
                    }
                    Values::Cells(_) | Values::Arrow(..) => self.push_typed(&mut out, field.values.cell(row)),
                    Values::Counting(first) => write!(out, "{}", first + row).unwrap_or_default(),
                }
            }
            push_marks(&mut out, &punctuation[records.fields.len()]);
        }
        out
    }
}

/// A lone delimiter is not worth a call to copy it.
#[inline]
fn push_marks(out: &mut Vec<u8>, marks: &[u8]) {
    match marks {
        [] => {}
        [mark] => out.push(*mark),
        _ => out.extend_from_slice(marks),
    }
}
