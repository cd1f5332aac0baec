//! The column of outcomes.

use irin::table::Categories;
use irin::{Column, Definition, Target};

use super::column::{Cells, Scale};
use super::kind::merge_remark;
use super::rows::{Block, Heading, Origin};
use super::spelling::{self, Vocabulary};
use crate::{Error, Result, cell};

/// More distinct numbers than this may be measurements and not the names of classes.
const FEW_CLASSES: usize = 10;

/// The rows that have a label, and where they came from.
pub(super) fn labelled_rows(
    heading: &Heading,
    blocks: &[Block],
    column: usize,
    known: &Vocabulary,
) -> Result<(Vec<usize>, Origin)> {
    let labels = Cells { heading, blocks, column }.words(known);
    let places =
        blocks.iter().flat_map(|block| (0..block.grid.rows()).map(|row| block.grid.line(row))).enumerate();
    let places: Vec<_> = places.filter(|&(row, _)| labels.codes[row] != Categories::MISSING).collect();
    if places.is_empty() {
        let name = &heading.names[column];
        return Err(Error::content(
            &heading.file,
            format!("the target {name:?} is empty; name another with --target"),
        ));
    }
    Ok((places.iter().map(|&(row, _)| row).collect(), Origin::new(heading, places)))
}

fn pick(words: Categories, rows: &[usize]) -> Categories {
    Categories { codes: rows.iter().map(|&row| words.codes[row]).collect(), names: words.names }
}

/// The classes of the given rows, sorted. `is_declared` is true if the user has called them categories.
pub(super) fn classes(
    cells: Cells<'_>,
    rows: &[usize],
    keep_case: bool,
    is_declared: bool,
) -> Result<(Target, Option<String>)> {
    let mut labels = pick(cells.words(&Vocabulary::default()), rows);
    let refuse = |problem: String| Error::content(&cells.heading.file, problem);
    let number = |name: &str| cell::number(name, cells.heading.decimal).ok();
    let remark = merge_remark(cells.name(), &spelling::merge(&mut labels, keep_case));
    let numbers = labels.names.iter().filter_map(|name| number(name)).collect::<Vec<_>>();
    let (name, distinct) = (cells.name(), labels.names.len());
    let mostly_single = 2 * distinct > rows.len();
    let fractional = numbers.iter().any(|number| number.fract() != 0.0);
    if !is_declared && numbers.len() > FEW_CLASSES && (fractional || mostly_single) {
        return Err(refuse(format!(
            "the target {name:?} holds {distinct} distinct numbers, which are measurements and not classes; \
             name another column with --target, or group the values into classes"
        )));
    }
    irin::limits::check(&format!("classes in {name:?}"), distinct, irin::limits::CLASSES)
        .map_err(|error| refuse(format!("{error}; name the target with --target")))?;
    if !is_declared && distinct > 2 * FEW_CLASSES && 10 * distinct > 9 * rows.len() {
        return Err(refuse(format!(
            "the target {name:?} differs in nearly every row, so it does not hold classes; \
             name another with --target"
        )));
    }
    if numbers.len() == distinct {
        spelling::merge_by(&mut labels, |name| number(name).map_or_else(String::new, |it| it.to_string()));
    }
    let mut sorted = labels.names.clone();
    sorted.sort();
    if numbers.len() == distinct {
        sorted.sort_by(|a, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
    }
    Ok((in_order(labels, Vocabulary::new(sorted.iter().map(String::as_str), true)), remark))
}

/// The outcomes of the given rows in a model's terms: numbers if its classes have utilities and the cells
/// are not their names, and otherwise its classes followed by any new ones.
pub(super) fn for_model(
    cells: Cells<'_>,
    rows: &[usize],
    model: &Definition,
    known: Vocabulary,
    keep_case: bool,
) -> Result<Target> {
    let mut labels = pick(cells.words(&known), rows);
    let is_new_number =
        |name: &String| known.find(name).is_none() && cell::number(name, cells.heading.decimal).is_ok();
    if model.utilities().is_some() && labels.names.iter().any(is_new_number) {
        return match cells.numbers(&Scale::default())? {
            Column::Numbers(numbers) => {
                Ok(Target::Numbers(rows.iter().map(|&row| numbers.get(row)).collect()))
            }
            _ => Err(Error::content(
                &cells.heading.file,
                format!("the target {:?} must hold exact numbers", cells.name()),
            )),
        };
    }
    labels.names.iter_mut().for_each(|name| *name = known.spell(name));
    let has_twins = known
        .names()
        .iter()
        .enumerate()
        .any(|(at, name)| known.names()[..at].iter().any(|other| other.eq_ignore_ascii_case(name)));
    spelling::merge(&mut labels, keep_case || has_twins);
    Ok(in_order(labels, known))
}

/// The labels with the `first` names first, in that order.
fn in_order(mut labels: Categories, first: Vocabulary) -> Target {
    let mut names = first.names().to_vec();
    let position = |name: &String| {
        first.position(name).unwrap_or_else(|| {
            names.push(name.clone());
            names.len() - 1
        }) as u32
    };
    let recode: Vec<u32> = labels.names.iter().map(position).collect();
    spelling::apply(&mut labels.codes, &recode);
    Target::Classes(Categories { names, codes: labels.codes })
}
