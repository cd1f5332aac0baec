//! From cells to a checked base.
//!
//! The cells are put into the words of a model file, so that both are read and checked by the same code.

use std::collections::HashSet;

use super::{SECTIONS, decode};
use crate::model_file::node::Lines;
use crate::model_file::syntax::{key, list, string, structure};
use crate::model_file::write::{self, Order};
use crate::model_file::{FORMAT, ModelFile};
use crate::wording::exact;
use crate::{Definition, Error, Result, Value};

const HEADINGS: &str = "rule, if ATTRIBUTE, then CLASS, interval CLASS, at least CLASS, at most CLASS, weight, \
                        reliability, locked, note, rows, precision and order";

/// One row of a sheet that is not empty.
#[derive(Debug, Clone)]
pub struct Row<'c> {
    /// Its number in the sheet, from 1.
    pub line: usize,
    /// Its cells, trimmed.
    pub cells: Vec<&'c str>,
}

impl Row<'_> {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    fn fault(&self, problem: impl Into<String>) -> Error {
        Error::ModelFile { line: self.line, problem: problem.into() }
    }

    fn section(&self) -> Option<usize> {
        SECTIONS.iter().position(|(title, _)| self.cell(0).eq_ignore_ascii_case(title))
    }

    fn check_width(&self, width: usize) -> Result<()> {
        match self.cells.iter().skip(width).find(|cell| !cell.is_empty()) {
            Some(stray) => Err(self.fault(format!("{stray:?} stands in a column with no heading"))),
            None => Ok(()),
        }
    }
}

/// Reads the rows of a sheet. `value` reads a cell that should hold a number or an interval.
///
/// A sheet that holds only rules takes its classes, attributes and settings from `frame`.
///
/// # Errors
/// [`Error::ModelFile`], whose line is the row at fault, or [`Error::Limit`].
pub fn from_rows(
    rows: &[Row<'_>],
    frame: Option<&Definition>,
    value: &dyn Fn(&str) -> Result<Value, String>,
) -> Result<ModelFile> {
    let whole = |problem: &str| Error::ModelFile {
        line: rows.first().map_or(1, |row| row.line),
        problem: problem.into(),
    };
    let is_header = |row: &Row<'_>| {
        row.cells.len() > 1 && ["rule", "id"].iter().any(|it| row.cell(0).eq_ignore_ascii_case(it))
    };
    let start = rows.iter().position(is_header);
    let start = start
        .ok_or_else(|| whole("this is not a sheet of rules: no row of headings starts with \"rule\""))?;
    let mut blocks = rows[start..].chunk_by(|_, next| next.section().is_none());

    let mut draft =
        Draft { text: String::new(), sources: Vec::new(), taken: HashSet::new(), lists: Vec::new(), value };
    draft.rules(blocks.next().unwrap_or_default())?;
    let sections: Vec<_> = blocks.collect();
    match frame {
        _ if !sections.is_empty() => draft.sections(&sections, &rows[start])?,
        Some(frame) => {
            draft.text +=
                &write::model_file(&Definition { rules: Vec::new(), ..frame.clone() }, Order::RulesFirst)
        }
        None => {
            return Err(whole(
                "the sheet has rules but no [classes] and [attributes]; import it with a model that declares them",
            ));
        }
    }
    draft.finish(rows[start].line)
}

/// A model file in the making, with a whole path on each line.
struct Draft<'v> {
    text: String,
    /// Where each statement starts in `text`, and the row that it came from.
    sources: Vec<(usize, usize)>,
    taken: HashSet<String>,
    /// Lists of names that are still growing: the path, its first row, and the names.
    lists: Vec<(String, usize, Vec<String>)>,
    value: &'v dyn Fn(&str) -> Result<Value, String>,
}

/// What a column of the rules holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Condition,
    Figure,
    Flag,
    Text,
    Order,
}

/// The path within a rule that a column fills, and what it holds.
fn column(heading: &str) -> Option<(String, Kind)> {
    let named = |prefix: &str| {
        let (start, rest) = heading.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| key(&decode(rest.trim_start())))
    };
    let prefixed = [
        named("if ").map(|name| (format!("if.{name}"), Kind::Condition)),
        named("then ").map(|name| (format!("then.{name}"), Kind::Figure)),
        named("interval ").map(|name| (format!("interval.{name}"), Kind::Figure)),
        named("at least ").map(|name| (format!("constraints.{name}.at_least"), Kind::Figure)),
        named("at most ").map(|name| (format!("constraints.{name}.at_most"), Kind::Figure)),
    ];
    let word = heading.to_lowercase();
    prefixed.into_iter().flatten().next().or(match word.as_str() {
        "weight" | "reliability" => Some((word, Kind::Figure)),
        "rows" | "precision" => Some((format!("support.{word}"), Kind::Figure)),
        "locked" => Some((word, Kind::Flag)),
        "note" => Some((word, Kind::Text)),
        "order" => Some((word, Kind::Order)),
        _ => None,
    })
}

impl Draft<'_> {
    fn push(&mut self, line: usize, path: &str, value: &str) {
        self.sources.push((self.text.len(), line));
        self.text.extend([path, " = ", value, "\n"]);
    }

    fn claim(&mut self, row: &Row<'_>, path: &str) -> Result<()> {
        if self.taken.insert(path.into()) { Ok(()) } else { Err(row.fault(format!("{path} is given twice"))) }
    }

    fn set(&mut self, row: &Row<'_>, path: &str, value: &str) -> Result<()> {
        self.claim(row, path).map(|()| self.push(row.line, path, value))
    }

    /// A cell that holds a number, an interval or a list of numbers.
    fn figure(&self, row: &Row<'_>, heading: &str, cell: &str) -> Result<String> {
        if structure(cell).is_some_and(|value| value.is_array()) {
            return Ok(cell.into());
        }
        match (self.value)(cell) {
            Ok(Value::Number(number)) => Ok(exact(number)),
            Ok(Value::Interval(lower, upper)) if (upper - lower).is_finite() => {
                Ok(list([lower, upper].map(exact)))
            }
            Ok(_) => Err(row.fault(format!("under {heading:?}, {cell:?} is not a number"))),
            Err(problem) => Err(row.fault(format!("under {heading:?}, {problem}"))),
        }
    }

    fn rules(&mut self, rows: &[Row<'_>]) -> Result<()> {
        let [header, rules @ ..] = rows else { return Ok(()) };
        let mut columns = Vec::new();
        for (position, heading) in header.cells.iter().enumerate().skip(1) {
            let unknown = || header.fault(format!("the heading {heading:?} is none of: {HEADINGS}"));
            if heading.is_empty() && rules.iter().all(|row| row.cell(position).is_empty()) {
                continue;
            }
            let (path, kind) = column(heading).ok_or_else(unknown)?;
            self.claim(header, &format!("the column {path}"))?;
            columns.push((position, path, kind));
        }
        for row in rules {
            row.check_width(header.cells.len())?;
            if row.cell(0).is_empty() {
                return Err(row.fault("a rule needs an id in the first column"));
            }
            let rule = format!("rules.{}", key(&decode(row.cell(0))));
            self.claim(row, &rule)?;
            let mut filled: Vec<_> =
                columns.iter().filter(|(position, ..)| !row.cell(*position).is_empty()).collect();
            reorder(&mut filled, row);
            for (position, path, kind) in &filled {
                let (heading, cell) = (header.cell(*position), row.cell(*position));
                let value = match kind {
                    Kind::Order => continue,
                    Kind::Condition if structure(cell).is_some() => cell.into(),
                    Kind::Condition | Kind::Text => string(&decode(cell)),
                    Kind::Figure => self.figure(row, heading, cell)?,
                    Kind::Flag => flag(cell)
                        .ok_or_else(|| row.fault(format!("locked must be yes or no, not {cell:?}")))?
                        .into(),
                };
                self.push(row.line, &format!("{rule}.{path}"), &value);
            }
            if !filled.iter().any(|(_, path, _)| path.starts_with("then.")) {
                self.push(row.line, &format!("{rule}.then"), "{}");
            }
        }
        Ok(())
    }

    fn sections(&mut self, sections: &[&[Row<'_>]], first: &Row<'_>) -> Result<()> {
        for rows in sections {
            let (title, headings) = SECTIONS[rows[0].section().unwrap_or_default()];
            if let Some(row) = rows.get(1).filter(|row| !row.cell(0).eq_ignore_ascii_case(headings[0])) {
                return Err(
                    row.fault(format!("{title} must be followed by the headings {}", headings.join(", ")))
                );
            }
            for row in rows.iter().skip(2) {
                row.check_width(headings.len())?;
                let attribute = format!("attributes.{}", key(&decode(row.cell(0))));
                match title {
                    "[classes]" => self.member(row, "classes", headings, 0)?,
                    "[levels]" if row.cell(2).is_empty() => return Err(row.fault("a level needs a value")),
                    "[levels]" => self.member(row, &format!("{attribute}.levels"), headings, 1)?,
                    "[categories]" => self.member(row, &format!("{attribute}.categories"), headings, 1)?,
                    "[attributes]" => self.attribute(row, &attribute, headings)?,
                    _ => self.setting(row)?,
                }
            }
        }
        if !self.taken.contains("format") {
            self.push(first.line, "format", &FORMAT.to_string());
        }
        for (path, line, names) in std::mem::take(&mut self.lists) {
            self.push(line, &path, &list(names));
        }
        Ok(())
    }

    /// A name in the column `at` with, perhaps, its number in the next.
    fn member(&mut self, row: &Row<'_>, path: &str, headings: &[&str], at: usize) -> Result<()> {
        let (name, numbered) = (decode(row.cell(at)), !row.cell(at + 1).is_empty());
        self.taken.insert(format!("{path} {numbered}"));
        if self.taken.contains(&format!("{path} {}", !numbered)) {
            return Err(row.fault(format!(
                "give every {} a {}, or give none",
                headings[at],
                headings[at + 1]
            )));
        }
        if numbered {
            let number = self.figure(row, headings[at + 1], row.cell(at + 1))?;
            return self.set(row, &format!("{path}.{}", key(&name)), &number);
        }
        match self.lists.iter_mut().rev().find(|(own, ..)| own == path) {
            Some((_, _, names)) => names.push(string(&name)),
            None => self.lists.push((path.into(), row.line, vec![string(&name)])),
        }
        Ok(())
    }

    fn attribute(&mut self, row: &Row<'_>, path: &str, headings: &[&str]) -> Result<()> {
        for (position, heading) in headings.iter().enumerate().skip(1) {
            // The weight is always stated, so that an attribute with nothing but a name is still declared.
            let cell =
                if row.cell(position).is_empty() && *heading == "weight" { "1" } else { row.cell(position) };
            if !cell.is_empty() {
                let figure = self.figure(row, heading, cell)?;
                self.set(row, &format!("{path}.{heading}"), &figure)?;
            }
        }
        Ok(())
    }

    fn setting(&mut self, row: &Row<'_>) -> Result<()> {
        let (name, cell) = (row.cell(0), row.cell(1));
        let value = if structure(cell).is_some() { cell.into() } else { string(&decode(cell)) };
        match (name, name.strip_prefix("reading ")) {
            (_, Some(option)) => self.set(row, &format!("reading.{}", key(&decode(option))), &value),
            ("format", _) => self.set(row, name, &self.figure(row, name, cell)?),
            ("target" | "activation" | "combination" | "trained_on", _) => self.set(row, name, &value),
            _ => Err(row.fault(format!(
                "{name:?} is none of the settings format, target, activation and combination"
            ))),
        }
    }

    fn finish(self, header: usize) -> Result<ModelFile> {
        let lines = Lines::of(&self.text);
        let row_of = |line: usize| {
            let after = self.sources.partition_point(|&(offset, _)| lines.at(offset) <= line);
            after.checked_sub(1).map_or(header, |statement| self.sources[statement].1)
        };
        let mut file = ModelFile::parse(&self.text).map_err(|error| match error {
            Error::ModelFile { line, problem } => Error::ModelFile { line: row_of(line), problem },
            other => other,
        })?;
        file.notices.iter_mut().for_each(|notice| notice.line = row_of(notice.line));
        Ok(file)
    }
}

fn flag(cell: &str) -> Option<&'static str> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "x" | "1" => Some("true"),
        "no" | "n" | "false" | "0" => Some("false"),
        _ => None,
    }
}

/// Puts a rule's conditions in the order that its `order` cell gives. An order that no longer fits, because
/// a condition was added or removed, is of no use and is passed over.
fn reorder(filled: &mut Vec<&(usize, String, Kind)>, row: &Row<'_>) {
    let Some((position, ..)) = filled.iter().find(|(.., kind)| *kind == Kind::Order) else { return };
    let ranks = row.cell(*position).trim_matches(['[', ']']).split(',');
    let ranks: Vec<usize> = ranks.filter_map(|rank| rank.trim().parse().ok()).collect();
    let (conditions, others): (Vec<_>, Vec<_>) =
        filled.iter().copied().partition(|(.., kind)| *kind == Kind::Condition);
    let mut sorted = ranks.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(1..=conditions.len()) {
        *filled = ranks.into_iter().map(|rank| conditions[rank - 1]).chain(others).collect();
    }
}
