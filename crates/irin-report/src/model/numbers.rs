//! How a model's estimates compare with known numbers.

use irin::evaluate::{self, NumericEvaluation};
use irin::wording::{count, percent, significant};
use irin::{Dataset, Result, RuleBase};

use super::score;
use crate::draw;
use crate::html::Html;
use crate::report::KeyFigure;
use crate::table::{Holds, Table, cells};
use crate::words::{capitalised, fixed, span};

/// The chief score, and all that is shown of the errors.
pub(super) fn of(base: &RuleBase, data: &Dataset<'_>, actual: &[f64]) -> Result<(KeyFigure, Html)> {
    let evaluation = evaluate::score_numbers(base, data)?;
    let NumericEvaluation { scores, baseline, intervals, .. } = &evaluation;
    let (show, ends) =
        (|error| significant(error, 3), |(lower, upper)| span(significant(lower, 3), significant(upper, 3)));
    let (error, guessed) = (show(scores.root_mean_squared_error), show(baseline.root_mean_squared_error));
    let interval = ends(intervals.scores.root_mean_squared_error);
    let verdict = format!(
        "Its root mean squared error on {} is {error} (95% interval {interval}), against {guessed} for always guessing their mean.",
        count(evaluation.rows, "row")
    );
    let is_unclear = intervals.scores.root_mean_squared_error.1 >= baseline.root_mean_squared_error;
    let verdict = Html::from(verdict)
        + is_unclear.then_some(" That is not clearly better than the guess.")
        + coverage(&evaluation);

    let named = scores.named().into_iter().zip(intervals.scores.named()).zip(baseline.named()).skip(1);
    let errors = named.map(|(((name, own), interval), guess)| {
        cells![capitalised(name), show(own), ends(interval.1), show(guess.1)]
    });
    let r2 = evaluation.r2.map(|r2| {
        cells![
            "R²",
            fixed(r2, 2),
            intervals.r2.map(|(lower, upper)| span(fixed(lower, 2), fixed(upper, 2))),
            "0"
        ]
    });
    let table =
        Table::new("Score").class("errors").columns(Holds::Number, ["Model", "95% interval", "Guess"]);
    let censored = evaluation.censored.map(|censored| {
        Html::aside(format!(
            "The outcome is only an interval in {}. An estimate inside one counts as exact, so these errors are the \
             least that the true ones could be. The plot leaves those rows out.",
            count(censored.rows, "row")
        ))
    });
    let estimates = base.expected_utilities(data.table())?;
    let exact = (0..data.rows()).filter(|&row| data.outcome_ends(row).0 == data.outcome_ends(row).1);
    let (predicted, actual): (Vec<f64>, Vec<f64>) =
        exact.map(|row| (estimates[row].expected, actual[row])).unzip();
    let parts = Html::part("Errors", table.rows(errors.chain(r2)) + censored)
        + Html::part("Predicted against actual", draw::scatter(&predicted, &actual).into());
    let figure = KeyFigure::new("RMSE on this table", error, score::beside_baseline(&interval, &guessed));
    Ok((figure, Html::tag("p", "verdict", verdict) + Html::tag("div", "columns", parts)))
}

/// Whether the prediction intervals can be taken at face value.
fn coverage(evaluation: &NumericEvaluation) -> Option<String> {
    let intervals = evaluation.prediction_intervals?;
    Some(format!(
        " Its {} prediction intervals hold {} of the outcomes ({}), and are {} wide on average.",
        percent(intervals.stated),
        percent(intervals.coverage.value),
        span(percent(intervals.coverage.lower), percent(intervals.coverage.upper)),
        significant(intervals.width.value, 3)
    ))
}
