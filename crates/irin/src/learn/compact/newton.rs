//! Ridge logistic regression on given columns, by Newton's method.

use super::kernels::Kernels;
use super::loss::{Derivatives, Loss};
use super::matrix::{Cholesky, Matrix, dot};
use super::ridge::Ridge;
use super::vector::{Panel, Vector};

/// A fit ends when its next step would gain less than this, in nats.
const TOLERANCE: f64 = 0.005;
const MOST_STEPS: usize = 40;
/// Rows whose gradient and curvature sum to less than this are sampled in proportion to that sum.
const SAMPLED_BELOW: f32 = 0.05;

/// The rows that matter to a second-order expansion of the loss. Those that are already well explained are
/// represented by a systematic sample.
pub struct Sample {
    pub rows: Vec<u32>,
    pub gradient: Vector,
    pub curvature: Vector,
    /// The regression's columns in those rows.
    pub columns: Vec<Vector>,
    pub panels: Vec<Panel>,
    /// With the ridge.
    pub hessian: Matrix,
    pub factor: Cholesky,
}

impl Sample {
    pub fn new(kernels: Kernels, at: &Derivatives, columns: &[impl AsRef<Vector>], ridges: &Ridge) -> Self {
        let chance = |row: usize| ((at.gradient[row].abs() + at.curvature[row]) / SAMPLED_BELOW).min(1.0);
        let (mut rows, mut count, mut due) = (vec![0; at.gradient.len() + 1], 0, 0.5);
        for row in 0..at.gradient.len() {
            due += chance(row);
            let taken = due >= 1.0;
            rows[count] = row as u32;
            count += usize::from(taken);
            due -= f32::from(taken);
        }
        rows.truncate(count);
        let scaled = |numbers: &Vector| {
            Vector::from_fn(count, |at| numbers[rows[at] as usize] / chance(rows[at] as usize))
        };
        let (gradient, curvature) = (scaled(&at.gradient), scaled(&at.curvature));
        let columns: Vec<Vector> = columns.iter().map(|column| column.as_ref().take(&rows)).collect();
        let weighted: Vec<Vector> =
            columns.iter().map(|it| kernels.multiply(it.clone(), &curvature)).collect();
        let panels = Panel::of(&columns);
        let mut hessian = Matrix::zeros(0).bordered(kernels, &[], &panels, &weighted);
        ridges.add_to(&mut hessian, 0);
        let factor = Cholesky::new(kernels, &hessian);
        Self { rows, gradient, curvature, columns, panels, hessian, factor }
    }
}

/// A regression at some coefficients.
#[derive(Debug, Clone)]
pub struct Fit {
    pub coefficients: Vec<f64>,
    pub scores: Vector,
    pub loss: Derivatives,
    /// The loss plus the ridge penalty.
    pub objective: f64,
}

/// The problem of minimising a loss plus half of each ridge times its squared coefficient.
pub struct Regression<'a, C> {
    pub loss: &'a Loss<'a>,
    pub columns: &'a [C],
    pub ridges: &'a Ridge,
}

impl<C: AsRef<Vector>> Regression<'_, C> {
    pub fn at(&self, coefficients: Vec<f64>) -> Fit {
        let scores = self.loss.kernels.combine(self.columns, &coefficients);
        let loss = self.loss.at(&scores);
        let penalty: f64 = dot(&self.ridges.times(&coefficients), &coefficients);
        Fit { objective: loss.value + penalty / 2.0, coefficients, scores, loss }
    }

    /// How fast the objective falls as each coefficient rises.
    pub fn gradient(&self, fit: &Fit) -> Vec<f64> {
        let each = self.columns.iter().zip(self.ridges.times(&fit.coefficients));
        each.map(|(column, penalty)| self.loss.kernels.dot(column.as_ref(), &fit.loss.gradient) - penalty)
            .collect()
    }

    pub fn sample(&self, fit: &Fit) -> Sample {
        Sample::new(self.loss.kernels, &fit.loss, self.columns, self.ridges)
    }

    /// The best fit, from these coefficients.
    pub fn solve(&self, start: Vec<f64>) -> Fit {
        let mut fit = self.at(start);
        let mut factor = self.sample(&fit).factor;
        for _ in 0..MOST_STEPS {
            let gradient = self.gradient(&fit);
            let step = factor.solve(&gradient);
            let expected = dot(&step, &gradient) / 2.0;
            let moved = |length: f64| {
                self.at(fit.coefficients.iter().zip(&step).map(|(it, step)| it + length * step).collect())
            };
            if expected < TOLERANCE.max(1e-7 * fit.objective) {
                return if expected > 1e-6 { moved(1.0) } else { fit };
            }
            // No step moves a log odds by more than a few units at first, as curvature says little that far off.
            let longest = step.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
            let lengths = (0..12).map(|halvings| (8.0 / longest).min(1.0) / f64::from(1 << halvings));
            let Some(next) = lengths.map(moved).find(|next| next.objective < fit.objective) else { break };
            let as_expected = ((fit.objective - next.objective) / expected - 1.0).abs() < 0.25;
            fit = next;
            if !as_expected {
                factor = self.sample(&fit).factor;
            }
        }
        fit
    }
}
