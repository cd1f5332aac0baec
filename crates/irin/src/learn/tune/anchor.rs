//! The price of moving away from the starting values, which keeps a rule as it was where data is thin.

use super::parameters::Parameters;
use super::space::WEIGHT_STRIDE;
use crate::base::{Activation, Definition};

/// About what one row adds to the log loss when its log odds move by 1 from their best value.
const LOG_LOSS_CURVATURE: f64 = 0.15;

/// How firmly a base is held to where it starts. The default does not hold it at all.
#[derive(Debug, Clone, Default)]
pub(crate) struct Anchor {
    /// How many rows each rule's starting values count as.
    pub caution: f64,
    /// For each rule, the rows that it was learned from and that are not among the new ones.
    pub earlier: Vec<f64>,
}

impl Anchor {
    /// The price of `values`, in rows. Adds its slopes to `slopes`.
    pub(super) fn price(
        &self,
        base: &Definition,
        start: &Parameters,
        values: &Parameters,
        slopes: &mut Parameters,
    ) -> f64 {
        if self.caution == 0.0 {
            return 0.0;
        }
        let mut price = 0.0;
        for rule in 0..base.rules.len() {
            price += match base.activation {
                Activation::Normalised => self.price_of_distance(rule, start, values, slopes),
                Activation::Absolute | Activation::Points => self.price_of_odds(rule, start, values, slopes),
            };
        }
        // An attribute's weight belongs to every rule, so every rule holds it.
        let rows = self.earlier.iter().map(|earlier| self.caution + earlier).sum();
        for ((slope, value), start) in
            slopes.exponents.iter_mut().zip(&values.exponents).zip(&start.exponents)
        {
            price += spring(rows, value - start, slope);
        }
        price
    }

    /// The squared distance of a rule's beliefs, and of the logarithm of its weight.
    fn price_of_distance(
        &self,
        rule: usize,
        start: &Parameters,
        values: &Parameters,
        slopes: &mut Parameters,
    ) -> f64 {
        let rows = self.caution + self.earlier[rule];
        let beliefs = values
            .run(rule)
            .map(|at| spring(rows, values.beliefs[at] - start.beliefs[at], &mut slopes.beliefs[at]));
        let moved = values.weights[rule] - start.weights[rule];
        beliefs.sum::<f64>() + spring(rows * WEIGHT_STRIDE.powi(2), moved, &mut slopes.weights[rule])
    }

    /// The distance of what an absolute rule adds to each class's log odds. Beliefs would be a poor
    /// measure, as a heavy rule makes much of a slight one.
    fn price_of_odds(
        &self,
        rule: usize,
        start: &Parameters,
        values: &Parameters,
        slopes: &mut Parameters,
    ) -> f64 {
        let stiffness = self.caution + LOG_LOSS_CURVATURE * self.earlier[rule];
        let (odds, first_odds) = (values.weights[rule].exp_m1(), start.weights[rule].exp_m1());
        let mut price = 0.0;
        for at in values.run(rule) {
            let belief = values.beliefs[at];
            let gain = (odds * belief).ln_1p();
            // A class that the rule does not name must pay its way in, so that the rule stays short.
            let fee = if start.beliefs[at] == 0.0 { self.caution } else { 0.0 };
            let stretch = gain - (first_odds * start.beliefs[at]).ln_1p();
            // Like a row's log loss, this grows as a square at first and then only in proportion.
            let length = (1.0 + stretch * stretch).sqrt();
            price += fee * gain + 2.0 * stiffness * (length - 1.0);
            let slope = (fee + 2.0 * stiffness * stretch / length) / (1.0 + odds * belief);
            slopes.beliefs[at] += slope * odds;
            slopes.weights[rule] += slope * belief * (1.0 + odds);
        }
        price
    }
}

/// `stiffness` times the square of `stretch`. Adds its slope to `slope`.
fn spring(stiffness: f64, stretch: f64, slope: &mut f64) -> f64 {
    *slope += 2.0 * stiffness * stretch;
    stiffness * stretch * stretch
}
