//! What the reader understood of a table, in a few lines.

use std::fmt;

use irin::table::Categories;
use irin::wording::{count, number, printable};
use irin::{Column, Dataset, Target, Value};

use super::spelling::counts;

/// Longer lists end with a count of the rest.
const LISTED: usize = 8;

/// What was understood of a table. It displays as a few lines for a person to check.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Summary {
    title: String,
    lines: Vec<(&'static str, String)>,
    /// Each column that is not learned from, with the reason.
    pub left_out: Vec<(String, String)>,
    /// Every guess that a person should know of. Only the first few are displayed.
    pub remarks: Vec<String>,
}

impl Summary {
    pub(super) fn new(
        file: &str,
        data: &Dataset<'_>,
        target_is_last: bool,
        unlabelled: usize,
        left_out: &[(String, &str)],
        remarks: Vec<String>,
    ) -> Self {
        let table = data.table();
        let (mut numeric, mut categorical, mut cells) = (Vec::new(), Vec::new(), [0; 3]);
        for (name, column) in table.names().iter().zip(table.columns()) {
            let (categories, own) = survey(column);
            cells.iter_mut().zip(own).for_each(|(total, own)| *total += own);
            match categories {
                0 => numeric.push(name.clone()),
                _ => categorical.push(format!("{name} ({categories})")),
            }
        }
        let cells = ["missing cell", "interval cell", "belief cell"].into_iter().zip(cells);
        let cells = cells.filter(|(_, total)| *total > 0).map(|(kind, total)| count(total, kind));
        let rows = (unlabelled > 0).then(|| format!("{} with no label", count(unlabelled, "row")));
        let named = left_out.iter().map(|(name, reason)| format!("{name} ({reason})"));

        let mut lines = vec![
            ("Target", target(data, target_is_last)),
            ("Numeric", list(numeric)),
            ("Categorical", list(categorical)),
            ("Imprecise", list(cells.collect())),
            ("Left out", list(rows.into_iter().chain(named).collect())),
        ];
        let hidden = remarks.len().saturating_sub(LISTED);
        let notes =
            remarks.iter().take(LISTED).cloned().chain((hidden > 0).then(|| format!("and {hidden} more")));
        lines.extend(notes.chain(unpaired(table.names())).map(|remark| ("Note", remark)));
        lines.retain(|(_, text)| !text.is_empty());
        let title =
            format!("{file}: {}, {}", count(data.rows(), "row"), count(table.names().len(), "attribute"));
        let left_out = left_out.iter().map(|(name, reason)| (name.clone(), reason.to_string())).collect();
        Self { title, lines, left_out, remarks }
    }

    /// Adds a line above the notes.
    pub(super) fn add(&mut self, label: &'static str, text: String) {
        self.lines.insert(self.lines.partition_point(|line| line.0 != "Note"), (label, text));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Read {}", printable(&self.title))?;
        self.lines.iter().try_for_each(|(label, text)| writeln!(out, "  {label:<13}{}", printable(text)))
    }
}

fn target(data: &Dataset<'_>, is_last: bool) -> String {
    let outcomes = match data.target() {
        Target::Numbers(numbers) => {
            let rows = || (0..data.rows()).map(|row| data.outcome_ends(row));
            let [least, most] =
                [f64::min, f64::max].map(|end| numbers.iter().copied().reduce(end).unwrap_or_default());
            let end = |word: &str, end: f64, open: (f64, f64)| {
                format!("{}{}", if rows().any(|it| it == open) { word } else { "" }, number(end))
            };
            let (least, most) =
                (end("under ", least, (f64::NEG_INFINITY, least)), end("over ", most, (most, f64::INFINITY)));
            let intervals = rows().filter(|it| it.0 < it.1).count();
            let inexact = format!(", of which {intervals} known only as a limit or an interval");
            format!("numbers from {least} to {most}{}", if intervals > 0 { &inexact } else { "" })
        }
        Target::Classes(labels) => {
            let each = labels.names.iter().zip(counts(labels)).map(|(name, rows)| format!("{name} ({rows})"));
            format!(
                "{}{}",
                if data.is_ordered() { "grades, from the lowest: " } else { "" },
                list(each.collect())
            )
        }
    };
    format!("{}{}: {outcomes}", data.target_name(), if is_last { " (the last column)" } else { "" })
}

/// A column's number of categories, and its missing, interval and belief cells.
fn survey(column: &Column<'_>) -> (usize, [usize; 3]) {
    if let Column::Categories(Categories { names, codes }) = column {
        return (names.len(), [codes.iter().filter(|&&code| code == Categories::MISSING).count(), 0, 0]);
    }
    let (mut names, mut cells, mut has_numbers) = (std::collections::HashSet::new(), [0; 3], false);
    for row in 0..column.len() {
        match column.value(row) {
            Value::Missing => cells[0] += 1,
            Value::Number(_) => has_numbers = true,
            Value::Interval(..) => cells[1] += 1,
            Value::Category(name) => names.extend([name]),
            Value::Belief(degrees) => {
                cells[2] += 1;
                names.extend(degrees.into_iter().map(|(name, _)| name));
            }
        }
    }
    (if has_numbers { 0 } else { names.len() }, cells)
}

fn list(mut items: Vec<String>) -> String {
    if items.len() > LISTED + 1 {
        let rest = items.split_off(LISTED).len();
        return format!("{} and {rest} more", items.join(", "));
    }
    items.join(", ")
}

/// Points out neighbouring columns that look like the two ends of one interval.
fn unpaired(names: &[String]) -> Option<String> {
    let endings = [("min", "max"), ("low", "high"), ("lower", "upper"), ("lo", "hi")];
    names.iter().zip(&names[1.min(names.len())..]).find_map(|(lower, upper)| {
        let stem = endings.iter().find_map(|(first, second)| {
            lower.strip_suffix(first).filter(|&stem| upper.strip_suffix(second) == Some(stem))
        })?;
        let name = match stem.trim_end_matches(['_', ' ', '.']) {
            name if name.is_empty() || names.iter().any(|other| other == name) => format!("{stem}range"),
            name => name.into(),
        };
        let option = format!("{name}={lower},{upper}");
        Some(format!("if {lower} and {upper} are one interval, give --interval {option:?}"))
    })
}
