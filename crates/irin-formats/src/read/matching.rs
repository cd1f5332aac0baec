//! Matching a file's columns to a model's attributes.

use std::collections::BTreeSet;
use std::path::Path;

use irin::base::{Attribute, Domain};
use irin::{Column, Definition, Table};
use rayon::prelude::*;

use super::column::{Cells, is_declared_missing};
use super::header::positional_name;
use super::heading::{Block, Heading, NameIndex};
use super::options::Memory;
use super::percent::{self, Figures};
use super::rows::{Expected, Rows};
use super::scale::{self, Scale};
use super::spelling::Vocabulary;
use super::{ReadOptions, Unseen};
use crate::arrow::Kind;
use crate::cell;
use crate::{Error, Position, Result};

/// Where one attribute's cells are, and how to read them.
#[derive(Debug)]
struct Input {
    name: String,
    column: usize,
    /// The column of upper ends, if `column` has only the lower.
    upper: Option<usize>,
    is_numeric: bool,
    is_used: bool,
    scale: Scale,
}

/// The part that each of a file's columns plays for a model.
#[derive(Debug)]
pub(super) struct Matching {
    inputs: Vec<Input>,
    pub(super) target: Option<usize>,
    /// The columns that mean nothing to the model.
    pub(super) carried: Vec<usize>,
    pub(super) expected: Expected,
}

impl Matching {
    /// Opens a table for a model.
    pub(super) fn open(path: &Path, options: &ReadOptions, model: &Definition) -> Result<(Self, Rows)> {
        let mut memory = Memory::from_entries(&model.reading)
            .map_err(|it| Error::content(crate::display_name(path), it))?;
        memory.intervals.splice(..0, options.intervals.iter().cloned());
        memory.keep_case |= options.keep_case;
        let target = options.target.as_ref().unwrap_or(&model.target);
        let attributes = || model.attributes.iter().map(|attribute| &attribute.name);
        let ends = memory.intervals.iter().flat_map(|pair| [&pair.lower, &pair.upper]);
        let names = attributes().chain([target]).cloned().chain(ends.cloned()).collect();
        let levels = model.attributes.iter().flat_map(Attribute::level_names);
        let words: BTreeSet<&str> =
            levels.chain(model.classes.iter().map(|class| class.name.as_str())).collect();
        let words = Vocabulary::new(words, memory.keep_case);
        let expected = Expected { memory, names, words };
        let (mut rows, memory) = (Rows::open(path, options, &expected)?, &expected.memory);
        let columns = attributes().enumerate().filter(|&(at, _)| model.part_of(at).is_none());
        let usual: Vec<String> = columns.map(|(_, name)| name).chain([&model.target]).cloned().collect();
        name_by_position(
            &mut rows.heading,
            if memory.columns.is_empty() { &usual } else { &memory.columns },
            model,
        )?;

        let heading = &rows.heading;
        let index = NameIndex::new(&heading.names);
        // A column that has one attribute's exact name cannot stand in for another's.
        let own: std::collections::HashSet<&String> = usual.iter().collect();
        let find = |name: &String| {
            index.find(name).filter(|&it| heading.names[it] == *name || !own.contains(&heading.names[it]))
        };
        let require = |name: &String| find(name).ok_or_else(|| heading.no_column(name));
        let (mut inputs, mut remarks) = (Vec::new(), Vec::new());
        for (attribute, is_used) in model.attributes.iter().zip(model.needed_columns()) {
            let name = attribute.name.clone();
            let columns = match memory.intervals.iter().find(|pair| pair.name == name) {
                Some(pair)
                    if find(&name).is_none() || (find(&pair.lower).and(find(&pair.upper)).is_some()) =>
                {
                    require(&pair.lower).and_then(|lower| Ok((lower, Some(require(&pair.upper)?)))).map(Some)
                }
                _ if is_used => require(&name).map(|column| Some((column, None))),
                _ => Ok(find(&name).map(|column| (column, None))),
            };
            let Some((column, upper)) = (if is_used { columns? } else { columns.unwrap_or(None) }) else {
                continue;
            };
            let mut scale = memory.scale(attribute);
            let is_numeric = matches!(attribute.domain, Domain::Numeric { .. });
            if is_numeric {
                match settle_scale(&rows, column, attribute, &mut scale, options) {
                    Ok(own) => remarks.extend(own.into_iter().filter(|_| is_used)),
                    Err(error) if is_used => return Err(error),
                    Err(_) => continue,
                }
            }
            inputs.push(Input { name, column, upper, is_numeric, is_used, scale });
        }
        let target = if options.target.is_some() { Some(require(target)?) } else { find(target) };
        let mut is_taken = vec![false; heading.names.len()];
        let taken = inputs.iter().flat_map(|input| [Some(input.column), input.upper]).chain([target]);
        taken.flatten().for_each(|column| is_taken[column] = true);
        let is_carried = |&column: &usize| {
            !(is_taken[column] || (heading.declared[column].is_unnamed && rows.starts_empty(column)))
        };
        let carried: Vec<usize> = (0..is_taken.len()).filter(is_carried).collect();
        rows.keep_empty = carried.is_empty() && target.is_none();
        rows.heading.remarks.extend(remarks);
        Ok((Self { inputs, target, carried, expected }, rows))
    }

    /// For each of the model's attributes that the file has, its name, its column and any column of upper ends.
    pub(super) fn places(&self) -> impl Iterator<Item = (&str, usize, Option<usize>)> {
        self.inputs.iter().map(|input| (input.name.as_str(), input.column, input.upper))
    }

    /// The cells of the attribute at this position among the [`places`](Self::places).
    pub(super) fn column(
        &self,
        place: usize,
        heading: &Heading,
        blocks: &[Block],
    ) -> Result<Column<'static>> {
        let (input, cells) = (&self.inputs[place], |column| Cells { heading, blocks, column });
        input.read(cells(input.column), input.upper.map(cells))
    }

    /// Stops reading the attributes that no rule uses.
    pub(super) fn skip_unused(&mut self) {
        self.inputs.retain(|input| input.is_used);
    }

    /// For each categorical attribute that a rule uses, the cells of a table that the model has never seen.
    pub(super) fn unseen(&self, table: &Table<'_>) -> Vec<(String, Unseen)> {
        let inputs = self.inputs.iter().filter(|input| input.is_used && !input.is_numeric);
        let find = |input: &Input| {
            Unseen::find(table.column(&input.name).ok()?, |name| input.scale.levels.has(name))
        };
        inputs.filter_map(|input| Some((input.name.clone(), find(input)?))).collect()
    }

    /// The model's attributes in these blocks. One that no rule uses is left out if it cannot be read.
    pub(super) fn table(&self, heading: &Heading, blocks: &[Block]) -> Result<Table<'static>> {
        let read = |place: usize| self.column(place, heading, blocks);
        // A lone block is small, and is usually one of several that already have a thread each.
        let at_once = if blocks.len() == 1 { usize::MAX } else { 1 };
        let results: Vec<_> =
            (0..self.inputs.len()).into_par_iter().with_min_len(at_once).map(read).collect();
        let mut columns = Vec::with_capacity(self.inputs.len());
        for (input, result) in self.inputs.iter().zip(results) {
            match result {
                Ok(column) => columns.push((input.name.as_str(), column)),
                Err(error) if input.is_used => return Err(error),
                Err(_) => {}
            }
        }
        if columns.is_empty() {
            return Ok(Table::without_columns(Cells { heading, blocks, column: 0 }.rows()));
        }
        Table::new(columns).map_err(|error| Error::content(&heading.file, error))
    }
}

impl Input {
    fn read(&self, cells: Cells<'_>, upper: Option<Cells<'_>>) -> Result<Column<'static>> {
        let known = &self.scale.levels;
        match upper {
            Some(upper) => cells.paired_with(upper, &self.scale),
            None if self.is_numeric => cells.numbers(&self.scale),
            None if let Some(beliefs) = cells.typed_beliefs(known) => Ok(beliefs),
            None => {
                let mut words = cells.words(known);
                words.names.iter_mut().for_each(|name| *name = known.spell(name));
                cells.categories(words, known)
            }
        }
    }
}

/// Fits a numeric attribute's scale to the way that a column's first rows are written, and says what was guessed.
fn settle_scale(
    rows: &Rows,
    column: usize,
    attribute: &Attribute,
    scale: &mut Scale,
    options: &ReadOptions,
) -> Result<Vec<String>> {
    let heading = &rows.heading;
    let has_text = heading.declared[column].kind == Kind::Text || heading.has_lines;
    let Some(part) = rows.first_parts().first().filter(|_| has_text || scale.unit.is_some()) else {
        return Ok(Vec::new());
    };
    let texts = || {
        let texts = (0..part.rows().min(Figures::SAMPLE_ROWS)).map(|row| part.cell(row, column));
        texts.map(|text| if is_declared_missing(text, &heading.missing) { "" } else { text })
    };
    let has_percentages = scale.unit.is_some() || texts().any(|text| text.ends_with('%'));
    let figures = Figures::of(texts().filter(|_| has_percentages), heading.decimal);
    let percent = figures.settle(scale, options.percent, attribute).map_err(|(row, doubt)| {
        let (line, column) = (heading.has_lines.then(|| part.line(row)), Some(heading.names[column].clone()));
        let position = Position { line, row: line.is_none().then_some(row + 1), column };
        Error::at(&heading.file, position, format!("{doubt}; {}", percent::REMEDY))
    })?;
    let non_detect = texts().find(|text| cell::is_non_detect(text) && scale.levels.find(text).is_none());
    let limit = non_detect
        .zip(scale.detection_limit)
        .map(|(text, it)| scale::non_detect_remark(&attribute.name, text, it));
    Ok(percent.into_iter().chain(limit).collect())
}

/// Where the file or the model's own table had no header, gives the columns the names that they had in
/// training, with or without the target.
fn name_by_position(heading: &mut Heading, trained: &[String], model: &Definition) -> Result<()> {
    let is_positional =
        |names: &[String]| names.iter().enumerate().all(|(at, name)| *name == positional_name(at));
    let uses_those_names = heading.names.iter().any(|name| trained.contains(name));
    if heading.has_header && (!is_positional(trained) || uses_those_names) {
        return Ok(());
    }
    let width = heading.names.len();
    let names = trained.iter().filter(|&name| width == trained.len() || *name != model.target);
    let names: Vec<String> = names.cloned().collect();
    if names.len() != width {
        let problem = format!(
            "without headers to match, it must have the {} columns of the training table in their order, \
             with or without the target, but it has {width}",
            trained.len()
        );
        return Err(Error::content(&heading.file, problem));
    }
    if heading.has_header {
        heading.remarks.push("the training table had no header, so columns go by position".into());
    }
    heading.names = names;
    Ok(())
}
