//! Classes, grades or numbers, as what the loss needs.

use super::rows::Row;
use super::vector::Vector;
use crate::base::{Definition, NATS_PER_POINT, Outcome, Quantity, Scale};
use crate::table::middle;
use crate::{Dataset, Result};

/// The standard deviation of a number's scores, which gives pure noise the curvature of two even classes.
pub const SCORE_DEVIATION: f64 = 2.0;
/// Scaled outcomes are held within this, as farther ones pull no harder and would swamp single precision.
const FARTHEST: f64 = 200.0;
/// Stands for the open end of an interval.
pub const OPEN: f32 = 1e20;
/// Numbers are cut into this many strata of equal size, which stand in for classes when rows are dealt or sampled.
const STRATA: usize = 4;
/// The doubling scale is tried where the outcomes' ninth decile is at least this many times their first, and at most
/// this share of them is 0, which no interval on that scale can hold.
const LEAST_RATIO: f64 = 1.5;
const MOST_ZEROS: f64 = 0.02;
/// Where over this share of the outcomes are equal, as with many zeros, the others would all pass for outliers. So the
/// noise is then taken to be at least the second share of the outcome's spread, and otherwise the third.
const TIES: (f64, f64, f64) = (0.6, 0.7, 0.004);

/// What the scores are fitted to.
#[derive(Debug, Clone)]
pub enum Target {
    Classes,
    /// So many grades, which are the rows' labels.
    Grades(usize),
    Numbers(Numbers),
}

/// The rows' outcomes on one scale. A score is a total of points, less `centre` and over `unit`.
#[derive(Debug, Clone)]
pub struct Numbers {
    pub quantity: Quantity,
    pub centre: f64,
    pub unit: f64,
    /// The least standard deviation of the noise, as a score.
    pub least_noise: f64,
    /// The least and the most that each outcome could be, in its own units.
    pub ends: Vec<(f64, f64)>,
    /// The same as scores.
    pub lower: Vector,
    pub upper: Vector,
}

impl Target {
    /// The forms worth trying: one, or for some numbers one for each scale.
    pub fn candidates(base: &Definition, data: &Dataset<'_>, rows: &[Row]) -> Vec<Self> {
        let Some(quantity) = base.quantity() else { return vec![Self::of(base, data, rows)] };
        let mut values: Vec<f64> = rows.iter().map(|row| middle(data.outcome_ends(row.source))).collect();
        values.sort_unstable_by(f64::total_cmp);
        let (low, high) = (quantile(&values, 0.1), quantile(&values, 0.9));
        let doubles =
            quantity.never_below.is_some() && quantile(&values, MOST_ZEROS) > 0.0 && high > LEAST_RATIO * low;
        let scales = [Scale::Linear].into_iter().chain(doubles.then_some(Scale::Doubling));
        scales
            .map(|scale| Self::Numbers(Numbers::new(Quantity { scale, ..quantity.clone() }, data, rows)))
            .collect()
    }

    /// The form that a base already has.
    pub fn of(base: &Definition, data: &Dataset<'_>, rows: &[Row]) -> Self {
        match &base.outcome {
            Outcome::Classes => Self::Classes,
            Outcome::Grades => Self::Grades(base.classes.len()),
            Outcome::Number(quantity) => Self::Numbers(Numbers::new(quantity.clone(), data, rows)),
        }
    }

    /// The score that one point stands for.
    pub fn per_point(&self) -> f64 {
        self.numbers().map_or(NATS_PER_POINT, |numbers| 1.0 / numbers.unit)
    }

    pub fn numbers(&self) -> Option<&Numbers> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }
}

impl Numbers {
    pub fn new(quantity: Quantity, data: &Dataset<'_>, rows: &[Row]) -> Self {
        let ends: Vec<(f64, f64)> = rows.iter().map(|row| data.outcome_ends(row.source)).collect();
        // On the doubling scale a zero is an amount too small to have been recorded.
        let positive = ends.iter().flat_map(|&(lower, upper)| [lower, upper]).filter(|&end| end > 0.0);
        let unrecorded = positive.fold(f64::MAX, f64::min) / 2.0;
        let totals: Vec<(f64, f64)> = (ends.iter())
            .map(|&(lower, upper)| match quantity.scale {
                Scale::Linear => (lower, upper),
                scale => (scale.total(lower), scale.total(upper.max(unrecorded))),
            })
            .collect();
        let mut sorted: Vec<f64> = totals.iter().map(|&ends| middle(ends)).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let (centre, unit) = (quantile(&sorted, 0.5), deviation(&sorted) / SCORE_DEVIATION);
        let score = |total: f64| match total.is_finite() {
            true => ((total - centre) / unit).clamp(-FARTHEST, FARTHEST) as f32,
            false => OPEN.copysign(total as f32),
        };
        let tied =
            totals.iter().filter(|&&ends| ends == (centre, centre)).count() as f64 / totals.len() as f64;
        Self {
            least_noise: SCORE_DEVIATION * if tied > TIES.0 && tied < 1.0 { TIES.1 } else { TIES.2 },
            lower: Vector::from_fn(rows.len(), |row| score(totals[row].0)),
            upper: Vector::from_fn(rows.len(), |row| score(totals[row].1)),
            quantity,
            centre,
            unit,
            ends,
        }
    }

    /// Whether any score is only known to lie in an interval.
    pub fn is_censored(&self) -> bool {
        self.lower != self.upper
    }

    pub fn total(&self, score: f32) -> f64 {
        self.centre + self.unit * f64::from(score)
    }

    pub fn estimate(&self, score: f32) -> f64 {
        self.quantity.estimate(self.total(score))
    }

    /// The outcome that a row may have had that is nearest to an estimate.
    pub fn nearest(&self, row: usize, estimate: f64) -> f64 {
        estimate.clamp(self.ends[row].0, self.ends[row].1)
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[(share * (sorted.len() - 1) as f64).round() as usize]
}

/// A standard deviation that outliers do not move, and that is above 0 however many values tie.
fn deviation(sorted: &[f64]) -> f64 {
    /// The central 80% of a normal distribution spans this many standard deviations.
    const SPAN: f64 = 2.56;
    let centre = quantile(sorted, 0.5);
    let mut distances: Vec<f64> =
        sorted.iter().map(|it| (it - centre).abs()).filter(|&it| it > 0.0).collect();
    if distances.is_empty() {
        return if centre == 0.0 { 1.0 } else { centre.abs() };
    }
    distances.sort_unstable_by(f64::total_cmp);
    let untied = quantile(&distances, 0.5) * (distances.len() as f64 / sorted.len() as f64).sqrt();
    untied.max((quantile(sorted, 0.9) - quantile(sorted, 0.1)) / SPAN)
}

/// Each row's class or grade or, for a number, its stratum; and how many of those there are.
pub fn labels(data: &Dataset<'_>) -> Result<(Vec<u32>, usize)> {
    let crate::Target::Numbers(numbers) = data.target() else {
        return data.labels().map(|labels| (labels.codes.clone(), labels.names.len()));
    };
    let mut sorted = numbers.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let cuts: Vec<f64> = (1..STRATA).map(|at| quantile(&sorted, at as f64 / STRATA as f64)).collect();
    Ok((numbers.iter().map(|&number| cuts.partition_point(|&cut| cut < number) as u32).collect(), STRATA))
}
