//! The sections of a sheet that declare its classes, attributes and settings.

use std::collections::HashMap;

use super::draft::Draft;
use super::{Row, SECTIONS, WEIGHT, decode};
use crate::Result;
use crate::model_file::syntax::{key, list, string, structure};
use crate::model_file::{FORMAT, records};

/// The title and the headings of the section that a row opens, if it opens one.
pub(super) fn opened_by(row: &Row<'_>) -> Option<(&'static str, &'static [&'static str])> {
    SECTIONS.into_iter().find(|(title, _)| row.cells.iter().any(|cell| cell.eq_ignore_ascii_case(title)))
}

/// Adds the sections in `rows`, the first of which opens one, to the draft.
pub(super) fn read(draft: &mut Draft<'_>, rows: &[Row<'_>]) -> Result<()> {
    let mut reader = Reader { draft, lists: HashMap::new(), format: false };
    let gives_points =
        rows.iter().any(|row| ["activation", "points"].iter().all(|it| row.cells.contains(it)));
    for section in rows.chunk_by(|_, next| opened_by(next).is_none()) {
        let ([_, header, body @ ..], Some((title, headings))) = (section, opened_by(&section[0])) else {
            continue;
        };
        // All must be there: deleting a column of the rules above can take one of these with it.
        let column = |heading: &&str| {
            let found = header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading));
            let found = found.or((gives_points && *heading == WEIGHT).then_some(usize::MAX));
            found.ok_or_else(|| header.fault(format!("{title} needs the headings {}", headings.join(", "))))
        };
        let columns = headings.iter().map(column).collect::<Result<Vec<_>>>()?;
        for row in body {
            row.check_headed(header)?;
            let cells: Vec<&str> = columns.iter().map(|&column| row.cell(column)).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                reader.row(title, headings, &Row { line: row.line, cells })?;
            }
        }
    }
    let mut lists: Vec<_> = reader.lists.into_iter().filter_map(|(path, list)| Some((list?, path))).collect();
    lists.sort();
    for ((line, names), path) in lists {
        reader.draft.push(line, &path, &list(names));
    }
    if !reader.format {
        reader.draft.push(rows[0].line, "format", &FORMAT.to_string());
    }
    Ok(())
}

struct Reader<'r, 'v> {
    draft: &'r mut Draft<'v>,
    /// For each path that holds names: their first row and the names, or `None` if they have numbers.
    lists: HashMap<String, Option<(usize, Vec<String>)>>,
    format: bool,
}

impl Reader<'_, '_> {
    /// One row, with its cells in the order of `headings`.
    fn row(&mut self, title: &str, headings: &[&str], row: &Row<'_>) -> Result<()> {
        let attribute = format!("attributes.{}", key(&decode(row.cell(0))));
        match title {
            "[classes]" => self.member(row, "classes", headings, 0),
            "[levels]" if row.cell(2).is_empty() => Err(row.fault("a level needs a value")),
            "[levels]" => self.member(row, &format!("{attribute}.levels"), headings, 1),
            "[categories]" => self.member(row, &format!("{attribute}.categories"), headings, 1),
            "[attributes]" => self.attribute(row, &attribute, headings),
            "[terms]" => self.term(row, &attribute),
            "[knowledge]" => self.knowledge(row, &attribute),
            "[not known]" => self.not_known(row, &attribute),
            "[gaps]" => self.gaps(row, &attribute),
            "[shares]" => self.figure(row, &format!("shares.{}", key(&decode(row.cell(0)))), "share", 1),
            _ => self.setting(row),
        }
    }

    /// A name in the column `at` with, perhaps, its number in the next.
    fn member(&mut self, row: &Row<'_>, path: &str, headings: &[&str], at: usize) -> Result<()> {
        let (name, number) = (decode(row.cell(at)), row.cell(at + 1));
        match self
            .lists
            .entry(path.into())
            .or_insert_with(|| number.is_empty().then(|| (row.line, Vec::new())))
        {
            Some((_, names)) if number.is_empty() => {
                names.push(string(&name));
                Ok(())
            }
            None if !number.is_empty() => {
                self.figure(row, &format!("{path}.{}", key(&name)), headings[at + 1], at + 1)
            }
            _ => Err(row.fault(format!("give every {} a {}, or give none", headings[at], headings[at + 1]))),
        }
    }

    fn attribute(&mut self, row: &Row<'_>, path: &str, headings: &[&str]) -> Result<()> {
        for (position, heading) in headings.iter().enumerate().skip(1) {
            // The weight is always stated, so that an attribute with nothing but a name is still declared.
            let cell =
                if row.cell(position).is_empty() && *heading == WEIGHT { "1" } else { row.cell(position) };
            if !cell.is_empty() {
                let figure = self.draft.figure(row, heading, cell)?;
                self.draft.set(row, &format!("{path}.{heading}"), &figure)?;
            }
        }
        Ok(())
    }

    fn figure(&mut self, row: &Row<'_>, path: &str, heading: &str, column: usize) -> Result<()> {
        self.draft.set(row, path, &self.draft.figure(row, heading, row.cell(column))?)
    }

    fn term(&mut self, row: &Row<'_>, attribute: &str) -> Result<()> {
        self.draft.set(
            row,
            &format!("{attribute}.terms.{}", key(&decode(row.cell(1)))),
            &text_or_structure(row.cell(2)),
        )
    }

    fn knowledge(&mut self, row: &Row<'_>, attribute: &str) -> Result<()> {
        let trend = string(&row.cell(1).to_lowercase());
        match (row.cell(1), row.cell(2)) {
            ("", "") => {}
            (_, "") => self.draft.set(row, &format!("{attribute}.trend"), &trend)?,
            (_, class) => {
                self.draft.set(row, &format!("{attribute}.trend.{}", key(&decode(class))), &trend)?
            }
        }
        for (name, cell) in
            [("ordered", row.cell(3)), ("spread", row.cell(5))].into_iter().filter(|it| !it.1.is_empty())
        {
            let set = super::read_rules::flag(cell)
                .ok_or_else(|| row.fault(format!("{name} must be yes or no, not {cell:?}")))?;
            self.draft.set(row, &format!("{attribute}.{name}"), set)?;
        }
        match row.cell(4) {
            "" => Ok(()),
            cell => self.draft.set(row, &format!("{attribute}.possible"), &text_or_structure(cell)),
        }
    }

    fn not_known(&mut self, row: &Row<'_>, attribute: &str) -> Result<()> {
        let class = key(&decode(row.cell(1)));
        self.figure(row, &format!("{attribute}.not_known.{class}"), "points", 2)?;
        match row.cell(3) {
            "" => Ok(()),
            _ => self.figure(row, &format!("{attribute}.not_known_interval.{class}"), "interval", 3),
        }
    }

    fn gaps(&mut self, row: &Row<'_>, attribute: &str) -> Result<()> {
        self.figure(row, &format!("{attribute}.gaps.rows"), "rows", 1)?;
        match row.cell(2) {
            "" => Ok(()),
            cell => self.draft.set(row, &format!("{attribute}.gaps.found"), &self.draft.found(row, cell)?),
        }
    }

    fn setting(&mut self, row: &Row<'_>) -> Result<()> {
        let (name, cell) = (row.cell(0), row.cell(1));
        self.format |= name == "format";
        for (table, label) in records::TABLES {
            if let Some(entry) = name.strip_prefix(label).and_then(|rest| rest.strip_prefix(' ')) {
                let value = if structure(cell).is_some()
                    || cell.starts_with('"') && cell.parse::<toml_edit::Value>().is_ok()
                {
                    cell.into()
                } else {
                    self.draft.figure(row, name, cell)?
                };
                return self.draft.set(row, &format!("{table}.{}", key(&decode(entry))), &value);
            }
        }
        let value = text_or_structure(cell);
        match (name, name.strip_prefix("reading ")) {
            (_, Some(option)) => self.draft.set(row, &format!("reading.{}", key(&decode(option))), &value),
            ("format", _) => self.draft.set(row, name, &self.draft.figure(row, name, cell)?),
            ("target" | "activation" | "combination" | "positive" | "trained_on" | "earlier_tables", _) => {
                self.draft.set(row, name, &value)
            }
            _ => Err(row.fault(format!(
                "{name:?} is none of the settings format, target, activation, combination and positive"
            ))),
        }
    }
}

fn text_or_structure(cell: &str) -> String {
    if structure(cell).is_some() { cell.into() } else { string(&decode(cell)) }
}
