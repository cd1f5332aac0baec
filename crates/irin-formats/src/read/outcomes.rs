//! What kind of outcome a target column holds: classes, ordered grades or numbers.

use std::collections::HashSet;

use irin::table::Categories;
use irin::{Dataset, Table, Target, Value};

use super::ReadOptions;
use super::column::Cells;
use super::heading::NameIndex;
use super::kind::{self, Found};
use super::scale::unit_of;
use super::spelling::counts;
use crate::arrow::Kind;
use crate::{Result, cell};

/// More distinct numbers than this may be measurements and not the names of classes.
pub(super) const FEW_CLASSES: usize = 10;
/// Whole numbers that recur are classes up to this many, and beyond it only if they are about equally common.
const MOST_CODES: usize = 25;
/// In a table too small for [`FEW_CLASSES`], this many fractions that hardly recur are measurements.
const FEWEST_MEASUREMENTS: usize = 5;
/// A note spells out the option for at most this many grades.
const MOST_LISTED: usize = 7;

/// The outcomes of a table's labelled rows.
pub(super) enum Outcomes {
    Classes(Categories),
    /// Named from the lowest to the highest.
    Grades(Categories),
    /// The least and the most that each could be.
    Numbers(Vec<(f64, f64)>),
}

impl Outcomes {
    pub(super) fn dataset(self, table: Table<'static>, name: &str) -> irin::Result<Dataset<'static>> {
        match self {
            Self::Classes(labels) => Dataset::new(table, name, Target::Classes(labels)),
            Self::Grades(labels) => Dataset::new(table, name, Target::Classes(labels))?.ordered(),
            Self::Numbers(ends) => Dataset::with_outcome_ends(table, name, ends),
        }
    }
}

/// Whether a column with these words in its labelled rows plainly holds measurements.
pub(super) fn are_measurements(cells: Cells<'_>, labels: &Categories) -> bool {
    match cells.declared().kind {
        Kind::Categories => return false,
        Kind::Intervals => return labels.names.len() > FEW_CLASSES,
        _ => {}
    }
    let (mut measured, mut fractional, mut units) = (0, false, HashSet::new());
    for name in &labels.names {
        let unit = unit_of(name);
        let figure =
            unit.map_or(name.as_str(), |unit| name.trim_start_matches(unit).trim_end_matches(unit).trim());
        let Ok(value @ (Value::Number(_) | Value::Interval(..))) =
            cell::measurement(figure, cells.heading.decimal)
        else {
            continue;
        };
        measured += 1;
        fractional |= matches!(value, Value::Number(number) if number.fract() != 0.0);
        units.extend(unit);
    }
    let (distinct, counts) = (labels.names.len(), counts(labels));
    let mostly_single = 2 * distinct > labels.codes.len();
    let are_even = counts.iter().max() <= counts.iter().min().map(|least| 3 * least).as_ref();
    let is_varied = match measured {
        ..FEWEST_MEASUREMENTS => false,
        FEWEST_MEASUREMENTS..=FEW_CLASSES => fractional && mostly_single,
        _ => fractional || mostly_single || (measured > MOST_CODES && !are_even),
    };
    // A few words among many numbers are slips, which reading the numbers then points out.
    is_varied && units.len() <= 1 && 3 * measured > 2 * distinct
}

/// The numbers and intervals of the given rows, and what was guessed in reading them.
pub(super) fn numbers(
    cells: Cells<'_>,
    rows: &[usize],
    options: &ReadOptions,
) -> Result<(Outcomes, Vec<String>)> {
    let Found::Attribute { column, remarks, .. } = kind::numeric(cells, options)? else {
        return Err(cells.fault(rows[0], "the target must hold numbers"));
    };
    let ends = |&row: &usize| match column.value(row) {
        Value::Number(number) => Ok((number, number)),
        Value::Interval(lower, upper) => Ok((lower, upper)),
        _ => {
            let text = cell::quote(cells.texts().nth(row).unwrap_or_default());
            let problem =
                format!("{text} is not a number or an interval; if it means missing, give it to --missing");
            Err(cells.fault(row, problem))
        }
    };
    Ok((Outcomes::Numbers(rows.iter().map(ends).collect::<Result<_>>()?), remarks))
}

/// The order of the column's grades that the options give.
pub(super) fn given_order<'o>(cells: Cells<'_>, options: &'o ReadOptions) -> Option<&'o [String]> {
    let index = NameIndex::new(&cells.heading.names);
    let own = options.ordered.iter().find(|(name, _)| index.find(name) == Some(cells.column));
    own.map(|(_, order)| &order[..])
}

/// The order that the column's own type gives, unless it has too many categories to be grades.
pub(super) fn typed_order(cells: Cells<'_>) -> Option<Vec<String>> {
    let order = cells.blocks.first()?.part.typed(cells.column)?.order();
    order.filter(|order| (2..=irin::limits::GRADES).contains(&order.len()))
}

/// Says how else to read classes that are all numbers.
pub(super) fn other_readings(cells: Cells<'_>, labels: &Categories) -> Option<String> {
    let (name, names) = (cells.name(), &labels.names);
    let is_number = |name: &String| cell::number(name, cells.heading.decimal).is_ok();
    (names.len() > 2 && names.iter().all(is_number)).then(|| {
        let listed = match names.len() {
            ..=MOST_LISTED => names.join(","),
            _ => format!("{},{},...", names[0], names[1]),
        };
        let order = format!("{name}={listed}");
        format!("{name} is read as classes; for a number give --numeric {name:?}, and for grades --ordered {order:?}")
    })
}
