//! A number's errors on unseen rows: their quantiles, and what makes them larger or smaller.
//!
//! The mean size of the errors is a log-linear model. Its few terms are chosen forward by their score statistic.

use super::cases::Cases;
use super::features::{Literal, Shape};
use super::matrix::{Cholesky, Matrix, dot};
use super::search::OUTLIER;
use super::target::Numbers;
use super::vector::Vector;
use super::whole::Units;
use crate::base::{Condition, ERROR_LEVELS, NoiseFactor, NoiseSource, Quantity};
use crate::learn::rounding::{to_power, to_two_digits};

const MOST_FACTORS: usize = 2;
/// What a factor must gain, in nats. One on an input also pays the logarithm of the number on offer.
const PRICE: f64 = 2.0;
const NEWTON_STEPS: usize = 6;
/// The prior variance of a factor's logarithm.
const PRIOR_VARIANCE: f64 = 2.0;

/// A row by its place, with its weight and its score.
pub type Scored = (usize, f64, f32);

/// The rows left out, with their errors as scores.
#[derive(Default)]
struct Residuals {
    rows: Vec<u32>,
    weights: Vec<f64>,
    totals: Vec<f64>,
    errors: Vec<f64>,
}

impl Residuals {
    /// A censored row's error is drawn from the logistic noise, within what is known of it.
    fn new(numbers: &Numbers, scored: &[Scored], noise: f64) -> Self {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let error = |(at, (row, _, score)): (usize, (usize, f64, f32))| {
            let [lower, upper] = [numbers.lower[row], numbers.upper[row]].map(|end| f64::from(end - score));
            if lower == upper {
                return lower;
            }
            let [from, to] = [lower, upper].map(|end| 1.0 / (1.0 + (-end / noise).exp()));
            let share =
                (from + (to - from) * ((at as f64 + 0.5) * GOLDEN_RATIO).fract()).clamp(1e-9, 1.0 - 1e-9);
            (noise * (share / (1.0 - share)).ln()).clamp(lower, upper)
        };
        Self {
            rows: scored.iter().copied().map(|(row, ..)| row as u32).collect(),
            weights: scored.iter().copied().map(|(_, weight, _)| weight).collect(),
            totals: scored.iter().copied().map(|(.., score)| numbers.total(score)).collect(),
            errors: scored.iter().copied().enumerate().map(error).collect(),
        }
    }
}

/// The quantity with its errors and noise factors. `noise` is the scale of the logistic noise, as a score.
pub fn with_errors(
    cases: &Cases,
    numbers: &Numbers,
    scored: &[Scored],
    noise: f64,
    units: Units,
) -> Quantity {
    let mut residuals = Residuals::new(numbers, scored, noise);
    if residuals.rows.is_empty() {
        return numbers.quantity.clone();
    }
    let mut factors = Vec::new();
    for (source, matches, coefficient) in choose_factors(cases, &residuals, OUTLIER * noise, units) {
        let times = to_two_digits(coefficient.exp());
        for (at, error) in residuals.errors.iter_mut().enumerate() {
            *error /= times.powf(matches[at].into());
        }
        factors.push(NoiseFactor { source, times });
    }
    Quantity { errors: in_points(numbers, &residuals), noise: factors, ..numbers.quantity.clone() }
}

/// The errors of these rows, where the noise factors are known: `stretch` gives their product for a row.
pub fn errors_given_factors(
    numbers: &Numbers,
    scored: &[Scored],
    noise: f64,
    stretch: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let mut residuals = Residuals::new(numbers, scored, noise);
    residuals.errors.iter_mut().zip(scored).for_each(|(error, &(row, ..))| *error /= stretch(row));
    in_points(numbers, &residuals)
}

/// The errors' quantiles, to about three digits of their spread.
fn in_points(numbers: &Numbers, residuals: &Residuals) -> Vec<f64> {
    rounded(quantiles(residuals).map(|error| error * numbers.unit), numbers.unit * 1e-6)
}

/// The [`Quantity::errors`] that some weighted errors in points give. There must be at least one.
pub(crate) fn error_quantiles(errors: Vec<f64>, weights: Vec<f64>) -> Vec<f64> {
    let largest = errors.iter().fold(f64::MIN_POSITIVE, |largest, error| error.abs().max(largest));
    rounded(quantiles(&Residuals { errors, weights, ..Residuals::default() }), largest * 1e-6)
}

fn rounded(errors: [f64; ERROR_LEVELS.len()], least_spread: f64) -> Vec<f64> {
    let spread = (errors[errors.len() - 4] - errors[3]).max(least_spread);
    errors.map(|error| to_power(error, (spread.log10().floor() as i32 - 2).max(-300))).into()
}

/// The conformal quantiles: the k-th least of n errors stands for the share k / (n + 1). Beyond the least and the
/// greatest, the tails are those of a logistic distribution with the errors' mean size.
fn quantiles(residuals: &Residuals) -> [f64; ERROR_LEVELS.len()] {
    let mut sorted: Vec<(f64, f64)> =
        residuals.errors.iter().copied().zip(residuals.weights.iter().copied()).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let total: f64 = residuals.weights.iter().sum();
    let (case, mut below) = ((total / sorted.len() as f64).max(1.0), 0.0);
    let share = |&(_, weight): &(f64, f64)| {
        below += weight;
        (below - weight / 2.0 + case / 2.0) / (total + case)
    };
    let shares: Vec<f64> = sorted.iter().map(share).collect();
    let scale = sorted.iter().map(|(error, weight)| error.abs() * weight).sum::<f64>() / total / 4_f64.ln();
    let logit = |share: f64| (share / (1.0 - share)).ln();
    ERROR_LEVELS.map(|level| {
        let after = shares.partition_point(|&share| share <= level);
        if after == 0 || after == shares.len() {
            let end = after.saturating_sub(1);
            return sorted[end].0 + scale * (logit(level) - logit(shares[end]));
        }
        let along = (level - shares[after - 1]) / (shares[after] - shares[after - 1]);
        (sorted[after - 1].0 + along * (sorted[after].0 - sorted[after - 1].0)).min(sorted[after].0)
    })
}

/// The ramps over all of the totals and over each half, and likewise for each input, with their matches.
fn candidates(
    cases: &Cases,
    residuals: &Residuals,
    sizes: &[f64],
    units: Units,
) -> Vec<(NoiseSource, Vector)> {
    let halves = |[low, middle, high]: [usize; 3]| [(low, high), (low, middle), (middle, high)];
    let (mut all, count) = (Vec::new(), residuals.rows.len());
    let mut totals = residuals.totals.clone();
    totals.sort_unstable_by(f64::total_cmp);
    let span = (totals[count - 1 - count / 50] - totals[count / 50]).max(f64::MIN_POSITIVE);
    let units = Units { power: (span.log10().floor() as i32 - 1).max(units.power), ..units };
    for (from, to) in halves([count / 50, count / 2, count - 1 - count / 50]) {
        let (from, to) = (units.round(totals[from]), units.round(totals[to]));
        let matched = |at: usize| ((residuals.totals[at] - from) / (to - from)).clamp(0.0, 1.0) as f32;
        all.extend((from < to).then(|| (NoiseSource::Total(from, to), Vector::from_fn(count, matched))));
    }
    for (attribute, feature) in cases.features.iter().enumerate() {
        let mut literals = Vec::new();
        if feature.is_numeric() {
            let shallow: Vec<usize> =
                (0..feature.knots.len()).filter(|&at| feature.knots[at].depth <= 1).collect();
            let ramps = match shallow[..] {
                [low, middle, high] => halves([low, middle, high]).into(),
                [low, .., high] => vec![(low, high)],
                _ => Vec::new(),
            };
            literals
                .extend(ramps.into_iter().map(|(from, to)| Literal::new(attribute, Shape::Ramp(from, to))));
        } else if !feature.attribute.ordered && (2..=12).contains(&feature.categories()) {
            // The categories whose errors are larger than usual.
            let mut excess = vec![0.0; feature.categories() + 1];
            for (at, &row) in residuals.rows.iter().enumerate() {
                excess[usize::from(feature.cells.bins[row as usize])] +=
                    residuals.weights[at] * (sizes[at] - 1.0);
            }
            let members: Vec<u32> =
                (0..feature.categories() as u32).filter(|&it| excess[it as usize] > 0.0).collect();
            let some = (1..feature.categories()).contains(&members.len());
            literals.extend(some.then(|| Literal::set(attribute, members, feature.categories())));
        }
        for literal in literals {
            let source =
                feature.test(&literal).map(|test| NoiseSource::Input(Condition::new(attribute, test)));
            all.extend(source.map(|source| (source, cases.matches(&[literal]).take(&residuals.rows))));
        }
    }
    all
}

fn attribute_of(source: &NoiseSource) -> Option<usize> {
    if let NoiseSource::Input(condition) = source { Some(condition.attribute) } else { None }
}

/// Each factor's source, matches and logarithm.
fn choose_factors(
    cases: &Cases,
    residuals: &Residuals,
    cap: f64,
    units: Units,
) -> Vec<(NoiseSource, Vector, f64)> {
    let (kernels, count, weights) = (cases.kernels, residuals.rows.len(), &residuals.weights);
    let total: f64 = weights.iter().sum();
    let mut sizes: Vec<f64> = residuals.errors.iter().map(|error| error.abs().min(cap)).collect();
    let mean = dot(&sizes, weights) / total;
    // Errors that small are those of rounding.
    if mean < units.step() * units.per_point {
        return Vec::new();
    }
    sizes.iter_mut().for_each(|size| *size /= mean);
    let mut offered = candidates(cases, residuals, &sizes, units);
    let input_price = PRICE + (offered.len() as f64).ln();
    let weights = Vector::from_fn(count, |at| weights[at] as f32);
    let (mut sources, mut columns, mut coefficients) =
        (Vec::new(), vec![Vector::filled(count, 1.0)], vec![0.0]);
    loop {
        // Fisher scoring for a gamma model with a log link, whose information does not depend on the fit.
        let weighted: Vec<Vector> = columns.iter().map(|it| kernels.multiply(it.clone(), &weights)).collect();
        let cross = |column: &Vector| weighted.iter().map(|it| kernels.dot(it, column)).collect::<Vec<f64>>();
        let mut information = Matrix::zeros(columns.len());
        for (at, column) in columns.iter().enumerate() {
            information[at].copy_from_slice(&cross(column));
            information[at][at] += 1.0 / PRIOR_VARIANCE;
        }
        let (factor, mut excess) = (Cholesky::new(kernels, &information), Vector::default());
        for _ in 0..NEWTON_STEPS {
            let logs = kernels.combine(&columns, &coefficients);
            excess = Vector::from_fn(count, |at| {
                (sizes[at] * (-f64::from(logs[at])).exp() - 1.0).min(20.0) as f32
            });
            let gradient: Vec<f64> =
                cross(&excess).iter().zip(&coefficients).map(|(it, own)| it - own / PRIOR_VARIANCE).collect();
            coefficients
                .iter_mut()
                .zip(factor.solve(&gradient))
                .for_each(|(it, step)| *it += step.clamp(-1.0, 1.0));
        }
        let weighted_excess = kernels.multiply(excess.clone(), &weights);
        let dispersion = (kernels.dot(&weighted_excess, &excess) / total).max(0.3);
        let gain = |(source, column): &(NoiseSource, Vector)| {
            let own = kernels.dot(&kernels.multiply(column.clone(), &weights), column);
            let new = own - factor.variance(cross(column)) + 1.0 / PRIOR_VARIANCE;
            let price = if matches!(source, NoiseSource::Total(..)) { PRICE } else { input_price };
            kernels.dot(column, &weighted_excess).powi(2) / (2.0 * dispersion * new.max(1e-9)) - price
        };
        let gains: Vec<f64> = offered.iter().map(gain).collect();
        let best = crate::infer::argmax(&gains);
        if sources.len() == MOST_FACTORS || gains.get(best).is_none_or(|&gain| gain <= 0.0) {
            let each = sources.into_iter().zip(columns.drain(1..)).zip(coefficients.drain(1..));
            return each.map(|((source, column), coefficient)| (source, column, coefficient)).collect();
        }
        let (source, column) = offered.swap_remove(best);
        // Two factors on one source would be hard to read.
        offered.retain(|(other, _)| attribute_of(other) != attribute_of(&source));
        sources.push(source);
        columns.push(column);
        coefficients.push(0.0);
    }
}
