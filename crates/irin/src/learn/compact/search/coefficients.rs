//! The last fit of the coefficients, once the terms are chosen.

use super::Search;
use crate::learn::compact::hidden::Hidden;
use crate::learn::compact::loss::{Loss, Offsets};
use crate::learn::compact::matrix::dot;
use crate::learn::compact::model::Score;
use crate::learn::compact::newton::Regression;
use crate::learn::compact::vector::Vector;

/// Passes that bring several scores into agreement.
const PASSES: usize = 3;
/// The fewest rows with hidden cells.
const HIDDEN_ROWS: usize = 2047;

impl Search<'_> {
    pub fn fit_coefficients(&mut self) {
        let passes = if self.scores.len() > 1 { PASSES } else { 1 };
        self.sharpen();
        self.fit_with_hidden_cells(passes);
        self.rescale(passes);
    }

    /// Fits to the rows together with copies that have cells hidden. That discourages large effects that cancel
    /// each other, which would mislead once one of them is not known.
    fn fit_with_hidden_cells(&mut self, passes: usize) {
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
        let mut values: Vec<Vector> =
            self.scores.iter().map(|it| kernels.combine(&columns(it), &it.coefficients)).collect();
        for _ in 0..passes {
            let mut offsets = Offsets::new(kernels, &values.iter().collect::<Vec<_>>());
            for (at, (score, values)) in self.scores.iter_mut().zip(&mut values).enumerate() {
                let targets = cases.targets(cases.scored[at]);
                let targets = targets.followed_by(&targets.take(&hidden.rows));
                let loss = Loss { kernels, targets, weights: &weights, offsets: offsets.next() };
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
                (score.coefficients, *values) = (fit.coefficients, fit.scores);
                offsets.advance(values);
            }
        }
    }

    /// Scales each score as a whole to the real rows, under a weaker ridge. The one that shared it among its terms
    /// would leave the probabilities too timid.
    fn rescale(&mut self, passes: usize) {
        let share = self.stiffening().powf(-self.problem.constants.loosening);
        let (fitted, mut scales) = (self.scores.clone(), vec![1.0; self.scores.len()]);
        for _ in 0..passes {
            self.for_each_score(|search, at, loss| {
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
    }

    /// The summed log loss on rows with these weights.
    pub fn log_loss(&mut self, weights: &Vector) -> f64 {
        let (mut total, several) = (0.0, self.scores.len() > 1);
        self.for_each_score(|search, at, loss| {
            // Among several scores, each row counts once: with that of its own class.
            let own =
                if several { loss.kernels.multiply(weights.clone(), &loss.targets) } else { weights.clone() };
            total += Loss { weights: &own, ..loss.clone() }.at(&search.scores[at].values).value;
        });
        total
    }
}
