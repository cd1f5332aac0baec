//! ARFF, the format of Weka and OpenML: attributes with declared types, and then dense or sparse rows.

use std::borrow::Cow;

use super::Grid;
use super::delimited::UNCLOSED;
use super::split::{lines, numbered_lines};
use super::syntax::LineError;
use crate::arrow::Kind;
use crate::cell::quote;
use crate::limits;

fn starts_with_keyword(line: &[u8], keyword: &str) -> bool {
    line.trim_ascii().split_at_checked(keyword.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(keyword.as_bytes()) && rest.first().is_none_or(u8::is_ascii_whitespace)
    })
}

fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [] | [b'%', ..])
}

/// Whether a file that starts so is ARFF.
pub(super) fn is_arff(start: &[u8]) -> bool {
    lines(start).find(|line| !is_comment(line)).is_some_and(|line| starts_with_keyword(line, "@relation"))
}

/// Where the `@data` line ends.
pub(super) fn declarations_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    lines(text).find_map(|line| {
        length += line.len();
        starts_with_keyword(line, "@data").then_some(length)
    })
}

struct Attribute {
    name: String,
    kind: Kind,
    /// What a sparse row means by leaving it out: zero, or the first of its categories.
    default: String,
}

pub(super) struct Attributes(Vec<Attribute>);

impl Attributes {
    /// Reads the lines up to `@data`.
    pub(super) fn parse(text: &str) -> Result<Self, LineError> {
        let mut attributes = Vec::new();
        for (line, text) in numbered_lines(text, 1).filter(|(_, text)| !is_comment(text.as_bytes())) {
            let is = |keyword| starts_with_keyword(text.as_bytes(), keyword);
            let problem = if is("@attribute") {
                let declaration = &text.trim_start()["@attribute".len()..];
                attributes.push(Attribute::parse(declaration).map_err(|problem| (line, problem))?);
                irin::limits::check("columns", attributes.len(), irin::limits::COLUMNS)
                    .err()
                    .map(|it| it.to_string())
            } else if is("@data") {
                attributes.is_empty().then(|| "there is no @attribute line before @data".into())
            } else {
                // KEEL adds lines such as @inputs, which change nothing.
                (!text.trim_start().starts_with('@')).then(|| format!("{} is not a declaration", quote(text)))
            };
            problem.map_or(Ok(()), |problem| Err((line, problem)))?;
        }
        Ok(Self(attributes))
    }

    pub(super) fn columns(&self) -> Vec<(String, Kind)> {
        self.0.iter().map(|attribute| (attribute.name.clone(), attribute.kind)).collect()
    }

    /// Splits whole lines of data, of which the first is `line`.
    pub(super) fn split(&self, text: &str, line: usize) -> Result<Grid, LineError> {
        let mut grid = Grid::default();
        for (line, text) in numbered_lines(text, line).filter(|(_, text)| !is_comment(text.as_bytes())) {
            let cells = match text.trim().strip_prefix('{') {
                Some(entries) => self.sparse_row(entries),
                None => self.dense_row(text),
            };
            cells.map_err(|problem| (line, problem))?.iter().for_each(|cell| grid.push_cell(cell));
            grid.end_row(line);
            if grid.bytes() > limits::FILLED_BYTES {
                let what = "the table that a megabyte of these sparse rows fills out to";
                return Err((line, limits::too_large(what, limits::FILLED_BYTES)));
            }
        }
        Ok(grid)
    }

    fn dense_row<'t>(&self, text: &'t str) -> Result<Vec<Cow<'t, str>>, String> {
        let (mut tokens, mut cells) = (Tokens(text), Vec::new());
        while let Some(cell) = tokens.value()? {
            cells.push(cell);
        }
        tokens.end()?;
        let (found, declared) = (cells.len(), self.0.len());
        if found != declared {
            return Err(format!(
                "this row has {found} values, but {declared} attributes are declared; a value with a space or a \
                 comma in it needs quotation marks, and a missing one is written ?"
            ));
        }
        Ok(cells)
    }

    fn sparse_row<'t>(&'t self, entries: &'t str) -> Result<Vec<Cow<'t, str>>, String> {
        let mut cells: Vec<_> = self.0.iter().map(|it| Cow::from(it.default.as_str())).collect();
        let mut tokens = Tokens(entries);
        while let Some(position) = tokens.value()? {
            let cell = position.parse().ok().and_then(|position: usize| cells.get_mut(position));
            let unknown = || format!("{} is not the position of an attribute, from 0", quote(&position));
            *cell.ok_or_else(unknown)? = tokens.value()?.ok_or("a position has no value after it")?;
        }
        let after = tokens.0.strip_prefix('}').ok_or("a sparse row must end with }")?;
        Tokens(after).end().map(|()| cells)
    }
}

impl Attribute {
    fn parse(declaration: &str) -> Result<Self, String> {
        let mut tokens = Tokens(declaration);
        let name = tokens.value()?.ok_or("this attribute has no name")?.into_owned();
        let (kind, default) = match tokens.0.trim_start().strip_prefix('{') {
            Some(categories) => (Kind::Categories, Tokens(categories).value()?.unwrap_or_default()),
            None => {
                let word = tokens.value()?.unwrap_or_default().to_lowercase();
                match word.split('[').next().unwrap_or_default() {
                    "numeric" | "real" | "integer" => (Kind::Numbers, "0".into()),
                    "string" => (Kind::Text, "".into()),
                    "date" => (Kind::Times, "".into()),
                    _ => {
                        return Err(format!(
                            "the type {} is not read; the types are numeric, string, date and {{a, b}}",
                            quote(&word)
                        ));
                    }
                }
            }
        };
        Ok(Self { name, kind, default: default.into() })
    }
}

/// The rest of a line.
struct Tokens<'t>(&'t str);

impl<'t> Tokens<'t> {
    fn is_separator(letter: char) -> bool {
        letter == ',' || letter.is_ascii_whitespace()
    }

    /// The next value, which is empty if it is missing. There is none at a brace or a comment.
    fn value(&mut self) -> Result<Option<Cow<'t, str>>, String> {
        self.0 = self.0.trim_start_matches(Self::is_separator);
        let mut letters = self.0.chars();
        let Some(mark @ ('\'' | '"')) = letters.next() else {
            let length = self.0.find(|it| Self::is_separator(it) || "{}%".contains(it));
            let (value, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
            self.0 = rest;
            return Ok((!value.is_empty()).then(|| if value == "?" { "" } else { value }.into()));
        };
        let mut value = String::new();
        loop {
            match letters.next().ok_or(UNCLOSED)? {
                '\\' => value.push(match letters.next().ok_or(UNCLOSED)? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    other => other,
                }),
                letter if letter == mark => break,
                letter => value.push(letter),
            }
        }
        self.0 = letters.as_str();
        Ok(Some(value.into()))
    }

    fn end(self) -> Result<(), String> {
        match self.0.trim_start_matches(Self::is_separator) {
            rest if is_comment(rest.as_bytes()) => Ok(()),
            rest if rest.starts_with('{') => {
                Err(format!("rows' weights, such as {}, are not read", quote(rest)))
            }
            rest => Err(format!("{} is left over at the end of the row", quote(rest))),
        }
    }
}
