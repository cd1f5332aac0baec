//! An attribute as the search sees it: a few bins, and for numbers a scale that follows the data.

use std::array::from_fn;

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::base::{Attribute, Domain};
use crate::infer::{Input, Inputs};

/// The shares of the rows below each knot. They crowd into the tails, where values spread out.
const KNOT_SHARES: [f64; 17] =
    [0.0, 0.02, 0.06, 0.12, 0.19, 0.26, 0.34, 0.42, 0.5, 0.58, 0.66, 0.74, 0.81, 0.88, 0.94, 0.98, 1.0];
/// A bin's number is one byte, and the last is for missing cells. Rarer categories share one bin.
const MOST_BINS: usize = 255;
/// Scaled values stay within this, so that products of them fit in single precision.
const FARTHEST: f64 = 1e9;

#[derive(Debug, Clone)]
pub struct Axis {
    /// Each bin's share of the known cells. Missing cells go in one more bin.
    pub shares: Vec<f32>,
    pub kind: AxisKind,
}

#[derive(Debug, Clone)]
pub enum AxisKind {
    Numeric(Scale),
    /// The bin of each category.
    Categorical(Vec<u8>),
}

/// Maps a number in the user's units to a *value* of moderate size, and a value to a *position* among knots.
///
/// Ramps are straight in values, but their ends move by position. So one learning rate suits any
/// distribution, however heavy its tails, and no end can leave the observed range.
#[derive(Debug, Clone, Default)]
pub struct Scale {
    centre: f64,
    unit: f64,
    /// Rising values, one for each bin.
    pub knots: Vec<f32>,
    /// The attribute's quantiles as values, over which a missing cell's match is averaged.
    pub quantiles: Vec<f32>,
    /// The same, a vector at a time, each with its share.
    pub summary: Vec<([f32; 16], [f32; 16])>,
    /// The power of ten to which the numbers were recorded.
    pub resolution: i32,
}

impl Scale {
    pub fn value(&self, number: f64) -> f32 {
        (number / self.unit - self.centre / self.unit).clamp(-FARTHEST, FARTHEST) as f32
    }

    pub fn number(&self, value: f32) -> f64 {
        f64::from(value) * self.unit + self.centre
    }

    /// The last position.
    pub fn end(&self) -> f32 {
        self.knots.len().saturating_sub(1) as f32
    }

    /// The value at a position, and how fast it changes there.
    #[inline]
    pub fn at(&self, position: f32) -> (f32, f32) {
        let below = (position as usize).min(self.knots.len() - 2);
        let gap = self.knots[below + 1] - self.knots[below];
        (self.knots[below] + (position - below as f32) * gap, gap)
    }

    pub fn position(&self, value: f32) -> f32 {
        if self.knots.len() < 2 {
            return 0.0;
        }
        let below = self.knots[1..self.knots.len() - 1].iter().filter(|&&knot| knot <= value).count();
        below as f32
            + ((value - self.knots[below]) / (self.knots[below + 1] - self.knots[below])).clamp(0.0, 1.0)
    }

    fn new(mut numbers: Vec<f64>, quantiles: &[f64]) -> Self {
        numbers.sort_unstable_by(f64::total_cmp);
        // A value that fills many rows, such as zero, counts as a few, which leaves knots for the others.
        let most_copies = numbers.len().div_ceil(KNOT_SHARES.len());
        let runs = || numbers.chunk_by(|a, b| a == b);
        let mut knots: Vec<f64> = if runs().count() <= KNOT_SHARES.len() {
            runs().map(|run| run[0]).collect()
        } else {
            let thinned: Vec<f64> = runs().flat_map(|run| run.iter().take(most_copies)).copied().collect();
            KNOT_SHARES
                .iter()
                .map(|share| thinned[(share * (thinned.len() - 1) as f64).round() as usize])
                .collect()
        };
        knots.dedup();
        let Some(last) = knots.len().checked_sub(1) else { return Self { unit: 1.0, ..Self::default() } };
        let unit = knots[last - last / 4] / 2.0 - knots[last / 4] / 2.0;
        let unit = if unit.is_normal() { unit } else { 1.0 };
        let resolution = crate::learn::rounding::resolution(&knots);
        let mut scale = Self { centre: knots[last / 2], unit, resolution, ..Self::default() };
        scale.knots = knots.iter().map(|&knot| scale.value(knot)).collect();
        scale.knots.dedup();
        scale.quantiles = quantiles.iter().map(|&quantile| scale.value(quantile)).collect();
        let share = 1.0 / quantiles.len() as f32;
        let padded = |run: &[f32]| {
            (
                from_fn(|lane| run[lane % run.len()]),
                from_fn(|lane| if lane < run.len() { share } else { 0.0 }),
            )
        };
        scale.summary = scale.quantiles.chunks(16).map(padded).collect();
        scale
    }
}

impl Axis {
    /// The axis of the attribute at `position`, from the given rows.
    pub fn new(attribute: &Attribute, position: usize, inputs: &Inputs<'_>, rows: &[usize]) -> Self {
        match &attribute.domain {
            Domain::Numeric { quantiles, .. } => {
                let mut numbers = Vec::with_capacity(rows.len());
                for &row in rows {
                    match inputs.get(row, position) {
                        Input::Number(number) => numbers.push(number),
                        Input::Interval(lower, upper) => {
                            numbers.extend(<[f64; 2]>::from(attribute.close_interval(lower, upper)));
                        }
                        _ => {}
                    }
                }
                let scale = Scale::new(numbers, quantiles);
                let mut shares = vec![0.0; scale.knots.len()];
                for &quantile in scale.quantiles.iter().filter(|_| !scale.knots.is_empty()) {
                    shares[(scale.position(quantile) + 0.5) as usize] += 1.0 / quantiles.len() as f32;
                }
                Self { shares, kind: AxisKind::Numeric(scale) }
            }
            Domain::Categorical { shares: counts, .. } => {
                let mut by_count: Vec<usize> = (0..counts.len()).collect();
                by_count.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
                let (mut bins, mut shares) = (vec![0; counts.len()], vec![0.0; counts.len().min(MOST_BINS)]);
                let total: f64 = counts.iter().sum();
                for (rank, category) in by_count.into_iter().enumerate() {
                    let bin = rank.min(MOST_BINS - 1);
                    bins[category] = bin as u8;
                    shares[bin] += (counts[category] / total) as f32;
                }
                Self { shares, kind: AxisKind::Categorical(bins) }
            }
        }
    }

    pub fn scale(&self) -> Option<&Scale> {
        match &self.kind {
            AxisKind::Numeric(scale) => Some(scale),
            AxisKind::Categorical(_) => None,
        }
    }

    /// A value from the training distribution, or 0 if no value was seen.
    pub fn draw(&self, rng: &mut ChaCha8Rng) -> f32 {
        if let Some(scale) = self.scale() {
            return scale.quantiles.choose(rng).copied().unwrap_or(0.0);
        }
        let mut left = rng.random::<f32>();
        let bin = self.shares.iter().position(|share| {
            left -= share;
            left < 0.0
        });
        bin.unwrap_or(0) as f32
    }

    pub fn missing_bin(&self) -> u8 {
        self.shares.len() as u8
    }

    /// The bin of a value. A categorical attribute's values are its bins, and NaN is missing.
    pub fn bin(&self, value: f32) -> u8 {
        match &self.kind {
            _ if value.is_nan() => self.missing_bin(),
            AxisKind::Numeric(scale) => (scale.position(value) + 0.5) as u8,
            AxisKind::Categorical(_) => value as u8,
        }
    }
}
