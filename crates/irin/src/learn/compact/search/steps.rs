//! Narrow ramps as sharp thresholds, which are easier to read and to work by hand.

use std::collections::BTreeSet;

use super::Search;
use crate::learn::compact::features::{Literal, Shape};
use crate::learn::compact::model::{Score, Term};

/// A ramp is narrow if it spans at most this share of its attribute's range, and holds at most this share of the rows.
const NARROW: (f64, f64) = (0.03, 0.03);
/// The most log loss, in nats, that a sharp threshold may cost.
const MOST_LOSS: f64 = 1.5;

impl Search<'_> {
    /// No search may follow this, since the scans know nothing of steps.
    pub(super) fn sharpen(&mut self) {
        let literals = self.scores.iter().flat_map(|score| &score.terms).flat_map(|term| &term.conjunction);
        for ramp in literals.cloned().collect::<BTreeSet<Literal>>() {
            let feature = &self.problem.cases.features[ramp.attribute];
            let (&Shape::Ramp(from, to), Some((least, most))) = (&ramp.shape, feature.attribute.span())
            else {
                continue;
            };
            let (low, high) = (feature.knots[from], feature.knots[to]);
            let step = |knot: usize| Literal { shape: Shape::Step(knot), ..ramp.clone() };
            let whole_numbers = high.number - low.number == 1.0 && low.number.fract() == 0.0;
            let narrow = high.number - low.number <= NARROW.0 * (most - least);
            // A two-valued attribute reads better as a ramp, and an interval would match a step differently.
            if !(narrow || whole_numbers)
                || (low.number, high.number) == (least, most)
                || feature.has_intervals()
            {
                continue;
            }
            if !feature.has_values_between(from, to) {
                self.replace_literal(&ramp, &step(if ramp.negated { from } else { to }));
            } else if narrow && high.rank - low.rank <= NARROW.1 {
                let before = self.scores.clone();
                let mut best =
                    (self.log_loss(self.weights) + MOST_LOSS + self.prices.knot(ramp.attribute, to), None);
                for knot in from..=to {
                    self.replace_literal(&ramp, &step(knot));
                    let cost = self.log_loss(self.weights) + self.prices.knot(ramp.attribute, knot);
                    best = if cost < best.0 { (cost, Some(knot)) } else { best };
                    self.scores.clone_from(&before);
                }
                best.1.into_iter().for_each(|knot| self.replace_literal(&ramp, &step(knot)));
            }
        }
    }

    /// Leaves a term as it is where its score already has the result.
    fn replace_literal(&mut self, old: &Literal, new: &Literal) {
        let cases = self.problem.cases;
        let replace_in = |score: &mut Score| {
            for at in 0..score.terms.len() {
                let literals = score.terms[at].conjunction.iter();
                let literals: Vec<Literal> =
                    literals.map(|it| if it == old { new } else { it }.clone()).collect();
                if !score.has(&literals) {
                    cases.kernels.add_scaled(
                        &mut score.values,
                        -score.coefficients[at],
                        score.terms[at].as_ref(),
                    );
                    score.terms[at] = Term::new(cases, literals);
                    cases.kernels.add_scaled(
                        &mut score.values,
                        score.coefficients[at],
                        score.terms[at].as_ref(),
                    );
                }
            }
        };
        self.scores.iter_mut().for_each(replace_in);
    }
}
