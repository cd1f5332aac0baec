//! The last fit of the coefficients, once the terms are chosen.

use super::Search;
use crate::learn::compact::hidden::Hidden;
use crate::learn::compact::loss::{Loss, Offsets, Targets};
use crate::learn::compact::matrix::dot;
use crate::learn::compact::model::Score;
use crate::learn::compact::newton::Regression;
use crate::learn::compact::target::Target;
use crate::learn::compact::vector::Vector;

/// Passes that bring several scores into agreement.
const PASSES: usize = 3;
/// The fewest rows with hidden cells.
const HIDDEN_ROWS: usize = 2047;

impl Search<'_> {
    pub fn fit_coefficients(&mut self) {
        self.sharpen();
        self.fit_with_hidden_cells();
        self.rescale();
    }

    fn passes(&self) -> usize {
        if self.scores.len() > 1 { PASSES } else { 1 }
    }

    /// Fits to the rows together with copies that have cells hidden. That discourages large effects that cancel
    /// each other, which would mislead once one of them is not known.
    fn fit_with_hidden_cells(&mut self) {
        let (cases, kernels) = (self.problem.cases, self.problem.cases.kernels);
        let hidden = Hidden::new(cases, self.weights, &self.scores, HIDDEN_ROWS);
        let weights = self
            .weights
            .followed_by(&kernels.combine(&[&hidden.weights], &[self.problem.constants.hidden_weight]));
        let columns = |score: &Score| -> Vec<Vector> {
            score
                .terms
                .iter()
                .zip(hidden.columns(score))
                .map(|(term, more)| term.as_ref().followed_by(&more))
                .collect()
        };
        let given: Vec<Vector> =
            self.given.iter().map(|it| it.values.followed_by(&it.values.take(&hidden.rows))).collect();
        let with_given = |mut values: Vector, at: usize, sign: f64| {
            given.get(at).into_iter().for_each(|given| kernels.add_scaled(&mut values, sign, given));
            values
        };
        let whole = |(at, score): (usize, &Score)| {
            with_given(kernels.combine(&columns(score), &score.coefficients), at, 1.0)
        };
        let mut values: Vec<Vector> = self.scores.iter().enumerate().map(whole).collect();
        for _ in 0..self.passes() {
            let mut offsets = Offsets::new(kernels, &values.iter().collect::<Vec<_>>());
            for (at, values) in values.iter_mut().enumerate() {
                let (targets, score) = (self.targets_of(at).extended(&hidden.rows), &mut self.scores[at]);
                let loss = Loss {
                    kernels,
                    targets,
                    weights: &weights,
                    offsets: with_given(offsets.next(), at, -1.0),
                };
                let regression = Regression {
                    loss: &loss,
                    columns: &columns(score),
                    ridges: &self.prices.ridges_on(&score.terms),
                };
                let mut fit = regression.solve(score.coefficients.clone());
                for (term, coefficient) in score.terms.iter().zip(&mut fit.coefficients) {
                    *coefficient *= f64::from(self.problem.trends(at).allow(&term.conjunction, *coefficient));
                }
                score.values = kernels.combine(&score.terms, &fit.coefficients);
                (score.coefficients, *values) = (fit.coefficients, with_given(fit.scores, at, 1.0));
                offsets.advance(values);
            }
        }
    }

    /// Scales each score as a whole to the real rows, under a weaker ridge. The one that shared it among its terms
    /// would leave the probabilities too timid.
    pub fn rescale(&mut self) {
        let share = self.stiffening().powf(-self.problem.constants.loosening);
        let (fitted, mut scales) = (self.scores.clone(), vec![1.0; self.scores.len()]);
        let least_squares = self.least_squares();
        for _ in 0..self.passes() {
            self.for_each_score(|search, at, loss| {
                let other = least_squares.as_ref().map(|(targets, weights)| Loss {
                    targets: targets.clone(),
                    weights,
                    ..loss.clone()
                });
                let loss = other.as_ref().unwrap_or(loss);
                let Score { terms, mut coefficients, .. } = fitted[at].clone();
                coefficients[0] = 0.0;
                let ridges = search.prices.ridges_on(&terms);
                let ridges =
                    vec![ridges.diagonal[0], share * dot(&ridges.times(&coefficients), &coefficients) + 1e-9];
                let columns = [terms[0].as_ref(), &loss.kernels.combine(&terms, &coefficients)];
                let regression = Regression { loss, columns: &columns, ridges: &ridges.into() };
                let fit = regression.solve(vec![search.scores[at].coefficients[0], scales[at]]);
                scales[at] = fit.coefficients[1].max(0.0);
                coefficients.iter_mut().for_each(|it| *it *= scales[at]);
                coefficients[0] = fit.coefficients[0];
                search.scores[at] =
                    Score { values: loss.kernels.combine(&terms, &coefficients), terms, coefficients };
            });
        }
        match self.problem.target {
            Target::Classes => {}
            Target::Grades(_) => drop(self.update_intercepts(Some(share))),
            Target::Numbers(numbers) => self.aim_at_mean(numbers),
        }
    }

    /// The summed log loss on rows with these weights.
    pub fn log_loss(&mut self, weights: &Vector) -> f64 {
        let (mut total, several) = (0.0, self.scores.len() > 1);
        self.for_each_score(|search, at, loss| {
            // Among several scores, each row counts once: with that of its own class.
            let own = match &loss.targets {
                Targets::Shares(shares) if several => loss.kernels.multiply(weights.clone(), shares),
                _ => weights.clone(),
            };
            total += Loss { weights: &own, ..loss.clone() }.at(&search.scores[at].values).value;
        });
        total
    }
}
