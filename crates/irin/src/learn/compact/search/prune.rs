//! Cutting a page down to a given number of rules.

use std::collections::BTreeMap;

use super::Search;
use super::visit::Visit;
use crate::learn::compact::model::Conjunction;

impl Search<'_> {
    /// Removes the rules that do least for their price, a few at a time, until at most `most` are left.
    pub(super) fn prune(&mut self, most: usize) {
        while self.prices.rules() > most {
            // The Wald statistic, summed over the classes.
            let mut gains = BTreeMap::<Conjunction, f64>::new();
            self.for_each_score(|search, at, loss| {
                let expansion = Visit::begin(search, at, loss).expand();
                let (score, variances) = (&expansion.score, expansion.sample.factor.variances());
                for ((term, coefficient), variance) in
                    score.terms.iter().zip(&score.coefficients).zip(variances).skip(1)
                {
                    *gains.entry(term.conjunction.clone()).or_default() +=
                        coefficient * coefficient / (2.0 * variance);
                }
            });
            let mut gains: Vec<_> =
                gains.into_iter().map(|(it, gain)| (gain + self.prices.quote(&[&it], &[]), it)).collect();
            gains.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, conjunction) in gains.iter().take(gains.len().saturating_sub(most).div_ceil(4)) {
                for score in &mut self.scores {
                    if let Some(at) = score.position(conjunction) {
                        score.remove(self.problem.cases, at, self.weights);
                        self.prices.remove(conjunction);
                    }
                }
            }
        }
        self.prices.most_rules = most;
    }
}
