//! The grades' intercepts, which are fitted between visits to their score.
//!
//! A steeper score needs intercepts that bend more, so they are fitted together with the score's overall scale.

use super::Search;
use crate::learn::compact::cases::Cases;
use crate::learn::compact::loss::{Loss, Targets};
use crate::learn::compact::matrix::{Cholesky, Matrix, dot};
use crate::learn::compact::vector::Vector;

/// Keeps the intercept of a grade with no rows finite.
const RIDGE: f64 = 1e-3;
const MOST_STEPS: usize = 12;
/// The fit ends when a step gains less than this, in nats.
const TOLERANCE: f64 = 0.01;
/// The score is worth another visit if the intercepts gained this much.
const WORTH_A_VISIT: f64 = 0.3;

/// The rows' grades, with the intercepts that give each its share.
pub(super) fn first_targets(cases: &Cases, weights: &Vector, count: usize) -> Targets {
    let mut totals = vec![0.01; count];
    (0..cases.len()).for_each(|row| totals[cases.rows[row].label as usize] += f64::from(weights[row]));
    Targets::Grades {
        grades: Vector::from_fn(cases.len(), |row| cases.rows[row].label as f32),
        intercepts: totals.iter().map(|total| total.ln()).collect(),
    }
}

/// Each grade's probability, at this score.
pub fn grade_probabilities(intercepts: &[f64], score: f64, probabilities: &mut [f64]) {
    let exponent = |grade: usize| intercepts[grade] + grade as f64 * score;
    let greatest = (0..intercepts.len()).map(exponent).fold(f64::MIN, f64::max);
    probabilities.iter_mut().enumerate().for_each(|(grade, it)| *it = (exponent(grade) - greatest).exp());
    let total: f64 = probabilities.iter().sum();
    probabilities.iter_mut().for_each(|it| *it /= total);
}

/// The problem of finding the intercepts, followed by the factor on a score. Its loss holds the first guess.
pub struct Intercepts<'a> {
    pub loss: Loss<'a>,
    pub scores: &'a Vector,
    /// The penalty at a factor of 1, times 2. With none, the factor stays 1.
    pub ridge: Option<f64>,
    /// The intercepts' prior: their mean, and the ridge on their distance from it.
    pub prior: (&'a [f64], f64),
}

impl Intercepts<'_> {
    fn objective(&mut self, parameters: &[f64]) -> f64 {
        let (own, factor) = (&parameters[..parameters.len() - 1], parameters[parameters.len() - 1]);
        if let Targets::Grades { intercepts, .. } = &mut self.loss.targets {
            intercepts.copy_from_slice(own);
        }
        let distance: f64 = own.iter().zip(self.prior.0).map(|(own, mean)| (own - mean).powi(2)).sum();
        let penalty = self.prior.1 * distance + self.ridge.unwrap_or(0.0) * factor * factor;
        self.loss.at(&self.loss.kernels.combine(&[self.scores], &[factor])).value + penalty / 2.0
    }

    /// How fast the objective falls as each parameter rises, and its factorised Hessian.
    fn derivatives(&self, grades: &Vector, parameters: &[f64]) -> (Vec<f64>, Cholesky) {
        let count = parameters.len() - 1;
        let (mut gradient, mut hessian) = (vec![0.0; count + 1], Matrix::zeros(count + 1));
        let mut probabilities = vec![0.0; count];
        for row in (0..grades.len()).filter(|&row| self.loss.weights[row] > 0.0) {
            let weight = f64::from(self.loss.weights[row]);
            let whole = parameters[count] * f64::from(self.scores[row]) - f64::from(self.loss.offsets[row]);
            let score = if self.ridge.is_some() { f64::from(self.scores[row]) } else { 0.0 };
            grade_probabilities(&parameters[..count], whole, &mut probabilities);
            let mean: f64 = probabilities.iter().enumerate().map(|(grade, it)| grade as f64 * it).sum();
            gradient[grades[row] as usize] += weight;
            gradient[count] += weight * score * (f64::from(grades[row]) - mean);
            for (grade, probability) in probabilities.iter().enumerate() {
                let (share, lever) = (weight * probability, score * (grade as f64 - mean));
                gradient[grade] -= share;
                hessian[grade][..count]
                    .iter_mut()
                    .zip(&probabilities)
                    .for_each(|(it, other)| *it -= share * other);
                hessian[grade][grade] += share;
                hessian[grade][count] += share * lever;
                hessian[count][grade] += share * lever;
                hessian[count][count] += share * lever * lever;
            }
        }
        for at in 0..=count {
            let (mean, ridge) =
                if at < count { (self.prior.0[at], self.prior.1) } else { (0.0, self.ridge.unwrap_or(0.0)) };
            gradient[at] -= ridge * (parameters[at] - mean);
            hessian[at][at] += ridge + 1e-6;
        }
        (gradient, Cholesky::new(self.loss.kernels, &hessian))
    }

    /// The variance of the factor at the first guess, with the intercepts free to make up for it.
    pub fn factor_variance(&self) -> f64 {
        let Targets::Grades { grades, intercepts } = &self.loss.targets else { return 0.0 };
        self.derivatives(grades, &[intercepts, &[1.0][..]].concat()).1.variances()[intercepts.len()]
    }

    /// The best intercepts and factor, and how far the objective fell.
    pub fn solve(mut self) -> (Vec<f64>, f64, f64) {
        let Targets::Grades { grades, intercepts } = self.loss.targets.clone() else {
            return (Vec::new(), 1.0, 0.0);
        };
        let mut parameters: Vec<f64> = intercepts.into_iter().chain([1.0]).collect();
        let first = self.objective(&parameters);
        let mut least = first;
        for _ in 0..MOST_STEPS {
            let (gradient, hessian) = self.derivatives(&grades, &parameters);
            let (step, before) = (hessian.solve(&gradient), least);
            for halvings in 0..10 {
                let moved =
                    parameters.iter().zip(&step).map(|(it, step)| it + step / f64::from(1 << halvings));
                let moved: Vec<f64> = moved.collect();
                let objective = self.objective(&moved);
                // A negative factor would turn declared trends round.
                if objective < least && moved[moved.len() - 1] > 0.0 {
                    (parameters, least) = (moved, objective);
                    break;
                }
            }
            if before - least < TOLERANCE {
                break;
            }
        }
        let factor = parameters.pop().unwrap_or(1.0);
        (parameters, factor, first - least)
    }
}

impl Search<'_> {
    /// Fits the intercepts, and with `ridge_share` also the score's scale, under that share of its ridge. Tells whether
    /// that changed much.
    pub fn update_intercepts(&mut self, ridge_share: Option<f64>) -> bool {
        let mut gain = 0.0;
        self.for_each_score(|search, at, loss| {
            let score = &mut search.scores[at];
            let ridges = search.prices.ridges_on(&score.terms);
            let ridge =
                ridge_share.map(|share| share * dot(&ridges.times(&score.coefficients), &score.coefficients));
            let prior = (&vec![0.0; search.problem.cases.labels][..], RIDGE);
            let (fitted, factor, fall) =
                Intercepts { loss: loss.clone(), scores: &score.values, ridge, prior }.solve();
            score.coefficients.iter_mut().for_each(|it| *it *= factor);
            score.values = loss.kernels.combine(&[&score.values], &[factor]);
            if let Some(Targets::Grades { intercepts, .. }) = &mut search.targets {
                *intercepts = fitted;
            }
            gain = fall;
        });
        gain > WORTH_A_VISIT
    }

    /// The grades' intercepts, or none for any other target.
    pub fn intercepts(&self) -> &[f64] {
        if let Some(Targets::Grades { intercepts, .. }) = &self.targets { intercepts } else { &[] }
    }
}
