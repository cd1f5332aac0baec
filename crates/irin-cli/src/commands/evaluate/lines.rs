//! Overall scores, as the rows of a table.

use irin::evaluate::{Estimate, Spread};
use irin::wording::measured;
use irin_formats::write::aligned_text;

/// One overall score.
pub(super) struct Line {
    pub name: &'static str,
    /// How it is averaged over the classes, if it is.
    pub average: &'static str,
    pub value: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub baseline: Option<f64>,
    pub spread: Option<Spread>,
    /// Whether it is in the outcome's units, and so of any size.
    pub is_in_units: bool,
}

impl Line {
    pub fn plain(name: &'static str, value: Option<f64>) -> Self {
        Self { name, average: "", value, interval: None, baseline: None, spread: None, is_in_units: false }
    }

    pub fn of(name: &'static str, estimate: Option<Estimate>) -> Self {
        Self { interval: estimate.map(Estimate::interval), ..Self::plain(name, estimate.map(|it| it.value)) }
    }

    pub fn in_units(self) -> Self {
        Self { is_in_units: true, ..self }
    }

    /// One of its numbers, to three places or, if the score is in units and is small or large, to three digits of it.
    fn show(&self, number: f64) -> String {
        match self.value {
            Some(value) if self.is_in_units && value > 0.0 && !(0.1..1000.0).contains(&value) => {
                measured(number, value)
            }
            _ => rounded(number),
        }
    }
}

pub(super) fn rounded(score: f64) -> String {
    format!("{:.3}", (score * 1000.0).round() / 1000.0 + 0.0)
}

/// The header and a row for each score, in full, for a spreadsheet.
pub(super) fn csv_cells(lines: &[Line], has_folds: bool) -> (Vec<&'static str>, Vec<Vec<String>>) {
    let show = |number: Option<f64>| number.map(|it| it.to_string()).unwrap_or_default();
    let row = |line: &Line| {
        let mut row = vec![line.name.into(), show(line.value)];
        if has_folds {
            row.extend(
                line.spread.map_or([None; 3], |it| [it.deviation, it.least, it.most].map(Some)).map(show),
            );
        }
        row.extend([line.interval.map(|it| it.0), line.interval.map(|it| it.1), line.baseline].map(show));
        row
    };
    let folds: &[&str] = if has_folds { &["fold deviation", "least", "most"] } else { &[] };
    ([&["score", "value"], folds, &["lower", "upper", "baseline"]].concat(), lines.iter().map(row).collect())
}

/// A table of scores, without the columns that none of them has.
pub(super) fn overall(lines: impl Iterator<Item = Line>) -> String {
    let row = |line: Line| {
        let name = match line.average {
            "" => line.name.into(),
            average => format!("{} ({average})", line.name),
        };
        let show = |number: Option<f64>| number.map(|it| line.show(it)).unwrap_or_default();
        let interval =
            line.interval.map(|(lower, upper)| format!("{} to {}", line.show(lower), line.show(upper)));
        let deviation = line.spread.map(|it| it.deviation);
        [name, show(line.value), interval.unwrap_or_default(), show(line.baseline), show(deviation)]
    };
    let rows: Vec<[String; 5]> = lines.filter(|line| line.value.is_some()).map(row).collect();
    let width = (3..5).rfind(|&column| rows.iter().any(|row| !row[column].is_empty())).unwrap_or(2) + 1;
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row[..width].to_vec()).collect();
    aligned_text(&["score", "value", "95% interval", "baseline", "fold deviation"][..width], &rows)
}
