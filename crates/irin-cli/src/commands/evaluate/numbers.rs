//! The scores of predictions of numbers, as a table.

use irin::evaluate::NumericEvaluation;
use irin::wording::{count, coverage, measured, percent};

use super::lines::{Line, csv_cells, overall};

/// The errors, and then R² and the prediction intervals' scores.
fn lines(all: &NumericEvaluation) -> Vec<Line> {
    let [values, baselines] = [all.scores, all.baseline].map(|scores| scores.named());
    let error = |at: usize| Line {
        interval: Some(all.intervals.scores.named()[at].1),
        baseline: Some(baselines[at].1),
        spread: all.spread.map(|spread| spread.named()[at].1),
        ..Line::plain(values[at].0, Some(values[at].1)).in_units()
    };
    let mut lines: Vec<Line> = (0..values.len()).map(error).collect();
    lines.push(Line { interval: all.intervals.r2, baseline: Some(0.0), ..Line::plain("R²", all.r2) });
    lines.extend(all.prediction_intervals.iter().flat_map(|it| {
        [
            Line { baseline: Some(it.stated), ..Line::of("interval coverage", Some(it.coverage)) },
            Line {
                baseline: Some(it.baseline_width),
                ..Line::of("interval width", Some(it.width)).in_units()
            },
        ]
    }));
    lines
}

/// The header and a row for each score, in full, for a spreadsheet.
pub(super) fn cells(all: &NumericEvaluation) -> (Vec<&'static str>, Vec<Vec<String>>) {
    csv_cells(&lines(all), all.spread.is_some())
}

/// The table and what it means, for a terminal.
pub(super) fn text(all: &NumericEvaluation) -> String {
    let mut text = overall(lines(all).into_iter());
    text += "The baseline reads no attribute: it guesses the mean";
    text += &match all.prediction_intervals {
        Some(it) => format!(
            ", with one interval for all.\nThe prediction intervals are meant to hold {} of outcomes.\n",
            coverage(it.stated)
        ),
        None => ".\n".into(),
    };
    let Some(censored) = all.censored else { return text };
    text += &format!(
        "\nIn {}, the outcome is known only as a limit or an interval. An estimate inside it counts as no\n\
         error, so the true errors are at least those above.\n",
        count(censored.rows, "row")
    );
    text.extend(censored.exact.map(|exact| {
        let error = exact.root_mean_squared_error;
        format!("On the exact outcomes alone, the root mean squared error is {}.\n", measured(error, error))
    }));
    text.extend(censored.least_coverage.map(|least| {
        format!(
            "Coverage counts any overlap. The outcome must lie inside its interval in {} of rows.\n",
            percent(least)
        )
    }));
    text
}
