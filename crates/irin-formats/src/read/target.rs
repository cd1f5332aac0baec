//! The column of outcomes.

use irin::Definition;
use irin::table::Categories;

use super::ReadOptions;
use super::column::Cells;
use super::heading::{Block, Heading, Origin};
use super::kind::merge_remark;
use super::outcomes::{self, FEW_CLASSES, Outcomes};
use super::spelling::{self, Vocabulary};
use crate::arrow::Kind;
use crate::{Error, Result, cell};

/// What the options call the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Called {
    Nothing,
    Categorical,
    Numeric,
}

/// The rows that have a label, and where they came from. The others are emptied, so that what they hold can
/// neither be refused nor change what a column is taken for. `is_guess` is true if nothing named the target.
pub(super) fn labelled_rows(
    heading: &Heading,
    blocks: &mut [Block],
    column: usize,
    known: &Vocabulary,
    options: &ReadOptions,
    is_guess: bool,
) -> Result<(Vec<usize>, Origin)> {
    let cells = Cells { heading, blocks, column };
    let labels = cells.words(known);
    cells.check_words(&labels)?;
    let places =
        blocks.iter().flat_map(|block| (0..block.part.rows()).map(|row| block.part.line(row))).enumerate();
    let places: Vec<_> = places.filter(|&(row, _)| labels.codes[row] != Categories::MISSING).collect();
    if places.is_empty() {
        let problem = format!("the target {:?} is empty; name another with --target", cells.name());
        return Err(Error::content(&heading.file, problem));
    }
    if 2 * places.len() < labels.codes.len() && !options.drop_unlabelled {
        return Err(mostly_unlabelled(cells, &labels, is_guess));
    }
    for block in blocks {
        let Some(grid) = block.part.grid_mut() else { continue };
        let is_unlabelled = |row: &usize| labels.codes[block.first_row + row] == Categories::MISSING;
        (0..grid.rows()).filter(is_unlabelled).for_each(|row| grid.clear_row(row));
    }
    Ok((places.iter().map(|&(row, _)| row).collect(), Origin::new(heading, places)))
}

fn mostly_unlabelled(cells: Cells<'_>, labels: &Categories, is_guess: bool) -> Error {
    let unlabelled =
        || cells.texts().enumerate().filter(|&(row, _)| labels.codes[row] == Categories::MISSING);
    let (count, (first, mark)) = (unlabelled().count(), unlabelled().next().unwrap_or_default());
    let beside = Cells { column: cells.column.saturating_sub(1), ..cells };
    let short = beside
        .texts()
        .zip(&labels.codes)
        .filter(|&(text, &code)| text.is_empty() && code == Categories::MISSING);
    let cause = if !mark.is_empty() {
        format!("If {0} is a class, give --not-missing {0}", cell::quote(mark))
    } else if cells.heading.has_lines && 2 * short.count() > count {
        "They end early, so they may have another delimiter, or not belong to the table".into()
    } else if is_guess {
        "It was taken for the target because it is the last column; if it is not, name the target with --target".into()
    } else if labels.names.len() == 1 {
        format!(
            "If an empty cell means the opposite of {}, write that class in it",
            cell::quote(&labels.names[0])
        )
    } else {
        "If a label is written only on the first row of its group, fill it down".into()
    };
    let problem = format!("{count} of the {} rows have no label, as here", labels.codes.len());
    cells
        .fault(first, problem)
        .advising(cause)
        .advising("To use the labelled rows alone, give --drop-unlabelled")
}

fn pick(words: Categories, rows: &[usize]) -> Categories {
    Categories { codes: rows.iter().map(|&row| words.codes[row]).collect(), names: words.names }
}

/// The outcomes of the given rows, and what a person should know of how they were read. `start` is a model that is to
/// grow from them.
pub(super) fn outcomes(
    cells: Cells<'_>,
    rows: &[usize],
    options: &ReadOptions,
    called: Called,
    start: Option<&Definition>,
) -> Result<(Outcomes, Vec<String>)> {
    if called == Called::Numeric {
        return outcomes::numbers(cells, rows, options);
    }
    let is_open = called == Called::Nothing && start.is_none_or(|start| !start.has_grades());
    let typed = outcomes::typed_order(cells).filter(|_| is_open);
    if let Some(order) = outcomes::given_order(cells, options).or(typed.as_deref()) {
        return Ok((grades(cells, rows, order, options.keep_case)?, Vec::new()));
    }
    if let Some(start) = start {
        return for_model(cells, rows, start, options);
    }
    let labels = pick(cells.words(&Vocabulary::default()), rows);
    if called == Called::Nothing && outcomes::are_measurements(cells, &labels) {
        let or_classes = |error: Error| {
            error.advising(format!("If it holds classes, give --categorical {:?}", cells.name()))
        };
        return outcomes::numbers(cells, rows, options).map_err(or_classes);
    }
    let is_declared = called == Called::Categorical || cells.declared().kind == Kind::Categories;
    let (labels, merged) = classes(cells, labels, options.keep_case, is_declared)?;
    let others = outcomes::other_readings(cells, &labels).filter(|_| !is_declared);
    Ok((Outcomes::Classes(labels), merged.into_iter().chain(others).collect()))
}

/// The grades of the given rows, each of which must be one of those in `order`.
fn grades(cells: Cells<'_>, rows: &[usize], order: &[String], keep_case: bool) -> Result<Outcomes> {
    let known = Vocabulary::new(order.iter().map(String::as_str), keep_case);
    let labels = pick(cells.words(&known), rows);
    let is_stray = |&code: &u32| known.position(&labels.names[code as usize]).is_none();
    if let Some(at) = labels.codes.iter().position(is_stray) {
        let label = cell::quote(labels.get(at).unwrap_or_default());
        let problem = format!("{label} is not among the grades {order:?}");
        return Err(cells
            .fault(rows[at], problem)
            .advising("List them all, the lowest first, with --ordered"));
    }
    Ok(Outcomes::Grades(in_order(labels, known)))
}

/// The classes, sorted. `is_declared` is true if the user or the file has called them categories.
fn classes(
    cells: Cells<'_>,
    mut labels: Categories,
    keep_case: bool,
    is_declared: bool,
) -> Result<(Categories, Option<String>)> {
    let refuse = |problem: String| Error::content(&cells.heading.file, problem);
    let number = |name: &str| cell::number(name, cells.heading.decimal).ok();
    let remark = merge_remark(cells.name(), &spelling::merge(&mut labels, keep_case));
    let numbers = labels.names.iter().filter_map(|name| number(name)).collect::<Vec<_>>();
    let (name, distinct) = (cells.name(), labels.names.len());
    irin::limits::check(&format!("classes in {name:?}"), distinct, irin::limits::CLASSES)
        .map_err(|error| refuse(format!("{error}; name the target with --target")))?;
    if !is_declared && distinct > 2 * FEW_CLASSES && 10 * distinct > 9 * labels.codes.len() {
        return Err(refuse(format!(
            "the target {name:?} differs in nearly every row, so it does not hold classes; \
             name another with --target"
        )));
    }
    if numbers.len() == distinct {
        // One program's 2.0 is another's 2, but clause 1.10 is not clause 1.1.
        spelling::merge_by(&mut labels, |name| match name.split_once(['.', ',']) {
            Some((whole, _)) if number(name) == number(whole) => whole.into(),
            _ => name.replace(',', "."),
        });
    }
    let mut sorted = labels.names.clone();
    sorted.sort();
    if numbers.len() == distinct {
        sorted.sort_by(|a, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
    }
    Ok((in_order(labels, Vocabulary::new(sorted.iter().map(String::as_str), true)), remark))
}

/// A model's names for its classes.
pub(super) fn classes_of(model: &Definition, keep_case: bool) -> Vocabulary {
    let classes = model.classes.iter().filter(|_| model.quantity().is_none());
    Vocabulary::new(classes.map(|class| class.name.as_str()), keep_case)
}

/// The outcomes of the given rows in a model's terms: numbers if it predicts one, or if its classes have utilities and
/// the cells are not their names, and otherwise its classes followed by any new ones.
pub(super) fn for_model(
    cells: Cells<'_>,
    rows: &[usize],
    model: &Definition,
    options: &ReadOptions,
) -> Result<(Outcomes, Vec<String>)> {
    if model.quantity().is_some() {
        return outcomes::numbers(cells, rows, options);
    }
    let (known, keep_case) = (classes_of(model, options.keep_case), options.keep_case);
    let mut labels = pick(cells.words(&known), rows);
    let is_new = |name: &String| known.find(name).is_none();
    let is_new_number = |name: &String| is_new(name) && cell::number(name, cells.heading.decimal).is_ok();
    if (model.utilities().is_some() && labels.names.iter().any(is_new_number))
        || (labels.names.iter().all(is_new) && outcomes::are_measurements(cells, &labels))
    {
        return outcomes::numbers(cells, rows, options);
    }
    labels.names.iter_mut().for_each(|name| *name = known.spell(name));
    let has_twins = known
        .names()
        .iter()
        .enumerate()
        .any(|(at, name)| known.names()[..at].iter().any(|other| other.eq_ignore_ascii_case(name)));
    spelling::merge(&mut labels, keep_case || has_twins);
    let labels = in_order(labels, known);
    let are_grades = model.has_grades() && labels.names.len() == model.classes.len();
    Ok((if are_grades { Outcomes::Grades(labels) } else { Outcomes::Classes(labels) }, Vec::new()))
}

/// The labels with the `first` names first, in that order.
fn in_order(mut labels: Categories, first: Vocabulary) -> Categories {
    let mut names = first.names().to_vec();
    let position = |name: &String| {
        first.position(name).unwrap_or_else(|| {
            names.push(name.clone());
            names.len() - 1
        }) as u32
    };
    let recode: Vec<u32> = labels.names.iter().map(position).collect();
    spelling::apply(&mut labels.codes, &recode);
    Categories { names, codes: labels.codes }
}
