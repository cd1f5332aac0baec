//! The scores of predictions of numbers, as a table.

use irin::evaluate::NumericEvaluation;

/// The header, and a row for each score.
pub(super) fn cells(
    all: &NumericEvaluation,
    show: fn(f64) -> String,
) -> (Vec<&'static str>, Vec<Vec<String>>) {
    let mut rows: Vec<Vec<String>> =
        all.scores.named().map(|(name, score)| vec![name.into(), show(score)]).into();
    let Some(spread) = all.spread else { return (vec!["score", "value"], rows) };
    for (row, (_, spread)) in rows.iter_mut().zip(spread.named()) {
        row.extend([spread.deviation, spread.least, spread.most].map(show));
    }
    (vec!["score", "value", "fold deviation", "least", "most"], rows)
}
