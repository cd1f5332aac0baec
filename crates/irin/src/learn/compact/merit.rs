//! Which of several searches of all the rows to go on with.
//!
//! For a number they differ in its scale. Each scale's estimates are judged in the outcome's own units, by a normal likelihood whose spread is the best of a
//! few powers of the estimate. So a scale is chosen for the shape of the mean, and not for that of the noise.
//!
//! For several classes they differ in their prices. The usual ones let many weak rules share the work, which suits most real
//! tables. Where a few strong rules are the whole truth, a search at higher prices fits clearly better with far fewer.

use super::search::Search;

const POWERS: [f64; 3] = [0.0, 0.5, 1.0];
/// An error counts as at most this many times the median one, which is about 6 standard deviations.
const OUTLIER: f64 = 9.0;
/// In the spread, an estimate counts as at least this share of their mean.
const LEAST_ESTIMATE: f64 = 0.1;
/// The nats by which one coefficient flatters a fit whose rules were chosen on the same rows.
const OPTIMISM: f64 = 3.0;

/// A search's log likelihood, less what it must win by.
pub fn merit(search: &mut Search<'_>) -> f64 {
    let Some(numbers) = search.problem.target.numbers() else {
        let constants = search.problem.constants;
        let margin =
            constants.sparse_margin * f64::from(constants.coefficient >= constants.sparse_coefficient);
        return -search.log_loss(search.weights) - margin * search.problem.cases.total_weight();
    };
    let (cases, scores) = (search.problem.cases, search.whole_score(0));
    let (shift, total) =
        (numbers.shift_to_mean(&scores, search.weights, search.noise()) as f32, cases.total_weight());
    let estimates: Vec<f64> = (0..cases.len()).map(|row| numbers.estimate(scores[row] + shift)).collect();
    let mean = |of: &dyn Fn(usize) -> f64| {
        (0..cases.len()).map(|row| cases.rows[row].weight * of(row)).sum::<f64>() / total
    };
    let usual = mean(&|row| estimates[row].abs()).max(f64::MIN_POSITIVE);
    let logs: Vec<f64> = estimates.iter().map(|it| (it / usual).max(LEAST_ESTIMATE).ln()).collect();
    let likelihood = |power: f64| {
        let size = |row: usize| {
            (numbers.nearest(row, estimates[row]) - estimates[row]).abs() / usual / (power * logs[row]).exp()
        };
        let sizes: Vec<f64> = (0..cases.len()).map(size).collect();
        let mut missed: Vec<f64> = sizes.iter().copied().filter(|&size| size > 0.0).collect();
        let middle = missed.len() / 2;
        let cap = if missed.is_empty() {
            0.0
        } else {
            OUTLIER * *missed.select_nth_unstable_by(middle, f64::total_cmp).1
        };
        -total
            * (mean(&|row| sizes[row].min(cap).powi(2)).max(1e-20).ln() / 2.0
                + usual.ln()
                + power * mean(&|row| logs[row]))
    };
    POWERS.map(likelihood).into_iter().fold(f64::MIN, f64::max) - OPTIMISM * search.determined()
}
