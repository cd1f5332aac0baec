//! Cutting a page down to a given number of rules.

use std::collections::BTreeMap;

use super::Search;
use crate::learn::compact::model::Conjunction;
use crate::learn::compact::newton::Regression;

impl Search<'_> {
    /// Removes the rules that do least for their price, a few at a time, until at most `most` are left.
    pub(super) fn prune(&mut self, most: usize) {
        while self.prices.rules() > most {
            let mut worths = BTreeMap::<Conjunction, f64>::new();
            self.visit_losses(&vec![true; self.scores.len()], |search, at, loss| {
                let fit = search.begin(at, loss).fit;
                let terms = &search.scores[at].terms;
                let sample = Regression { loss, columns: terms, ridges: &search.ridges(terms) }.sample(&fit);
                for ((term, coefficient), variance) in
                    terms.iter().zip(&fit.coefficients).zip(sample.factor.variances()).skip(1)
                {
                    *worths.entry(term.conjunction.clone()).or_default() +=
                        coefficient * coefficient / (2.0 * variance);
                }
            });
            let mut worths: Vec<_> = worths
                .into_iter()
                .map(|(it, worth)| (worth + self.prices.quote(&[&it], &[]) % 1e9, it))
                .collect();
            worths.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, conjunction) in worths.iter().take(worths.len().saturating_sub(most).div_ceil(4)) {
                for score in &mut self.scores {
                    if let Some(at) = score.terms.iter().position(|term| term.conjunction == *conjunction) {
                        score.remove(self.problem.cases, at, self.weights);
                        self.prices.remove(conjunction);
                    }
                }
            }
        }
        self.prices.most_rules = most;
    }
}
