//! Logistic regression with a Gaussian kernel, as the teacher that sees smooth trends across many attributes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::sample::Batch;
use super::strip::{BATCH, Strip, VECTORS, exp, normalise, zero};

/// Training costs the square of the rows, so it takes at most this many.
const MOST_CENTRES: usize = 512;
/// The kernel is exp(-this times the mean squared distance over standardised attributes).
const INVERSE_WIDTH: f32 = 0.5;
/// The prior variance of a class's log odds.
const PRIOR_VARIANCE: f32 = 10.0;

/// How one attribute counts towards the distance between rows.
#[derive(Debug, Clone, Copy)]
enum Metric {
    /// Values are clamped to `least..=most` and multiplied by `stretch`.
    Numeric { least: f32, most: f32, stretch: f32 },
    /// The squared distance between unequal categories.
    Categorical(f32),
}

impl Metric {
    #[inline(always)]
    fn place(self, value: f32) -> f32 {
        match self {
            Self::Numeric { least, most, stretch } => value.clamp(least, most) * stretch,
            Self::Categorical(_) => value,
        }
    }
}

pub struct KernelMachine {
    metrics: Vec<Metric>,
    /// Row after row, where each training row lies.
    centres: Vec<f32>,
    /// For each training row, its coefficient for each class.
    coefficients: Vec<f32>,
    classes: usize,
}

impl KernelMachine {
    pub fn fit(cases: &Cases, rows: &mut [usize], rng: &mut ChaCha8Rng) -> Self {
        rows.shuffle(rng);
        let rows = &rows[..rows.len().min(MOST_CENTRES)];
        let metrics: Vec<Metric> = (cases.axes.iter())
            .map(|axis| {
                let weight = INVERSE_WIDTH / cases.axes.len() as f32;
                let Some(scale) = axis.scale() else {
                    let unequal = 1.0 - axis.shares.iter().map(|share| share * share).sum::<f32>();
                    return Metric::Categorical(2.0 * weight / unequal.max(0.3));
                };
                let values = if scale.quantiles.first() == scale.quantiles.last() {
                    &scale.knots
                } else {
                    &scale.quantiles
                };
                let mean = values.iter().sum::<f32>() / values.len().max(1) as f32;
                let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f32>()
                    / values.len().max(1) as f32;
                let reach = 4.0 * variance.sqrt();
                let stretch = if variance > 0.0 { (weight / variance).sqrt() } else { 0.0 };
                Metric::Numeric { least: mean - reach, most: mean + reach, stretch }
            })
            .collect();
        let batches: Vec<Batch> = rows.chunks(BATCH).map(|rows| Batch::of(cases, rows, rng)).collect();
        let mut centres = Vec::new();
        for row in 0..rows.len() {
            let values = batches[row / BATCH].values.iter().map(|values| values.0[row % BATCH]);
            centres.extend(metrics.iter().zip(values).map(|(metric, value)| metric.place(value)));
        }
        let coefficients = vec![0.0; rows.len() * cases.classes];
        let mut machine = Self { metrics, centres, coefficients, classes: cases.classes };
        dispatch!(Level::new(), simd => machine.solve(simd, &batches));
        machine
    }

    /// The kernel between each row of a batch and each centre.
    #[simd]
    fn kernels<S: Simd>(&self, simd: S, batch: &Batch) -> Vec<Strip> {
        let places: Vec<Strip> = self
            .metrics
            .iter()
            .zip(&batch.values)
            .map(|(metric, values)| Strip(values.0.map(|value| metric.place(value))))
            .collect();
        let mut kernels = vec![Strip::ZERO; self.centres.len() / self.metrics.len()];
        for (centre, kernel) in self.centres.chunks_exact(self.metrics.len()).zip(&mut kernels) {
            let mut distances = [zero(simd); VECTORS];
            for ((metric, places), &centre) in self.metrics.iter().zip(&places).zip(centre) {
                if let Metric::Categorical(apart) = *metric {
                    for (v, distance) in distances.iter_mut().enumerate() {
                        *distance = places.get(simd, v).simd_eq(centre).select(*distance, *distance + apart);
                    }
                } else {
                    for (v, distance) in distances.iter_mut().enumerate() {
                        let gap = places.get(simd, v) - centre;
                        *distance = gap.mul_add(gap, *distance);
                    }
                }
            }
            for (v, distance) in distances.into_iter().enumerate() {
                kernel.set(v, exp(-distance.min(30.0)));
            }
        }
        kernels
    }

    #[simd]
    fn probabilities<S: Simd>(&self, simd: S, kernels: &[Strip], out: &mut [Strip]) {
        for (class, out) in out.iter_mut().enumerate() {
            let mut scores = [zero(simd); VECTORS];
            for (kernel, coefficients) in kernels.iter().zip(self.coefficients.chunks_exact(self.classes)) {
                for (v, score) in scores.iter_mut().enumerate() {
                    *score = kernel.get(simd, v).mul_add(coefficients[class], *score);
                }
            }
            for (v, score) in scores.into_iter().enumerate() {
                out.set(v, exp(score.max(-40.0).min(40.0)));
            }
        }
        normalise(simd, out, 1.0);
    }

    /// Nesterov's method towards coefficients that equal the residuals times the prior variance.
    #[simd]
    fn solve<S: Simd>(&mut self, simd: S, batches: &[Batch]) {
        let kernels: Vec<Vec<Strip>> = batches.iter().map(|batch| self.kernels(simd, batch)).collect();
        let row_sum = |centre: usize| {
            kernels
                .iter()
                .zip(batches)
                .map(|(kernels, batch)| kernels[centre].dot(simd, &batch.weights))
                .sum::<f32>()
        };
        let greatest = (0..kernels[0].len()).map(row_sum).fold(0.0, f32::max) * BATCH as f32;
        let condition = 1.0 + 0.5 * PRIOR_VARIANCE * greatest;
        let momentum = (condition.sqrt() - 1.0) / (condition.sqrt() + 1.0);
        let mut previous = self.coefficients.clone();
        let mut probabilities = vec![vec![Strip::ZERO; self.classes]; batches.len()];
        for _ in 0..(3.0 * condition.sqrt()).min(300.0) as usize {
            for (kernels, out) in kernels.iter().zip(&mut probabilities) {
                self.probabilities(simd, kernels, out);
            }
            let rows =
                self.coefficients.chunks_exact_mut(self.classes).zip(previous.chunks_exact_mut(self.classes));
            for (row, (ahead, previous)) in rows.enumerate() {
                let (batch, place) = (&batches[row / BATCH], row % BATCH);
                for (class, (ahead, previous)) in ahead.iter_mut().zip(previous).enumerate() {
                    let residual = batch.targets[class].0[place]
                        - batch.weights.0[place] * probabilities[row / BATCH][class].0[place];
                    let next = *ahead + (PRIOR_VARIANCE * BATCH as f32 * residual - *ahead) / condition;
                    (*ahead, *previous) = (next + momentum * (next - *previous), next);
                }
            }
        }
        self.coefficients = previous;
    }

    pub fn predict(&self, batch: &Batch) -> Vec<Strip> {
        let mut out = vec![Strip::ZERO; self.classes];
        dispatch!(Level::new(), simd => self.probabilities(simd, &self.kernels(simd, batch), &mut out));
        out
    }
}
