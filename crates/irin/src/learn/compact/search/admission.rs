//! The price of using each attribute at all, from what it says of the outcome by itself.
//!
//! An attribute that plainly goes with the outcome is free, so correlated ones can share the work. The others
//! cost more the fewer attributes matter. If the table as a whole shows nothing, each costs more than the best of
//! so many would gain by chance.

use std::f64::consts::LN_2;

use super::Search;
use super::conditions::visit_new_rules;
use super::expansion::Expansion;
use super::visit::Visit;
use crate::learn::compact::features::Shape;
use crate::learn::compact::prices::Prices;

/// The size at which the price of an idle attribute starts to grow.
const SMALL_SIZE: f64 = 20.0;

impl Search<'_> {
    /// Prices the attributes, and ranks them.
    pub(super) fn admit(&mut self) {
        let (features, constants) = (&self.problem.cases.features, self.problem.constants);
        let attributes: Vec<usize> = (0..features.len()).filter(|&it| features[it].varies()).collect();
        let mut by_score: Vec<Vec<f64>> = vec![Vec::new(); attributes.len()];
        self.for_each_score(|search, at, loss| {
            let expansion = Visit::begin(search, at, loss).expand();
            let factors = expansion.map(&attributes, |&it| log_bayes_factor(&expansion, &search.prices, it));
            by_score.iter_mut().zip(factors).for_each(|(all, own)| all.push(own));
        });
        let evidence: Vec<f64> = by_score.iter().map(|factors| log_mean_exp(factors)).collect();

        // The odds that an attribute matters are taken to be 1, a half, a quarter and so on, each as likely.
        let halvings = 0..=attributes.len().max(2).ilog2();
        let shares: Vec<f64> = halvings.map(|halvings| 1.0 / f64::from(1 + (1 << halvings))).collect();
        let likelihood =
            |share: &f64| evidence.iter().map(|it| (share * it.min(50.0).exp_m1()).ln_1p()).sum::<f64>();
        let likelihoods: Vec<f64> = shares.iter().map(likelihood).collect();
        let overall = log_mean_exp(&likelihoods);
        let posterior = likelihoods.iter().map(|it| (it - overall).exp() / shares.len() as f64);
        let share: f64 = posterior.zip(&shares).map(|(posterior, share)| posterior * share).sum();

        let idle = ((1.0 - share) / share).ln();
        let growth = (self.size() * self.scores.len() as f64 / SMALL_SIZE).ln_1p();
        let price = (idle + constants.admission + constants.admission_growth * growth).max(0.0);
        for (&attribute, evidence) in attributes.iter().zip(&evidence) {
            self.prices.admission[attribute] = if overall > constants.significance {
                price / (1.0 + (evidence - idle + constants.leniency).exp())
            } else {
                (attributes.len() as f64).ln() + constants.noise_admission
            };
        }
        let mut order: Vec<usize> = (0..attributes.len()).collect();
        order.sort_by(|&a, &b| evidence[b].total_cmp(&evidence[a]));
        self.ranking = order.into_iter().map(|at| attributes[at]).collect();
    }
}

/// For one rule on this attribute against none, by Laplace's method.
fn log_bayes_factor(expansion: &Expansion<'_>, prices: &Prices<'_>, attribute: usize) -> f64 {
    let feature = &expansion.cases.features[attribute];
    // Each rule's factor times its prior. The ramps' priors are scaled to sum to 1 afterwards.
    let (mut factors, mut ramps, mut all_ramps) = (Vec::new(), Vec::new(), 0.0);
    visit_new_rules(expansion, prices, attribute, |literal, gain, price| {
        let factor = |shape: &Shape| {
            gain.nats
                - (gain.curvature / (prices.ridge * prices.stiffness(attribute, shape))).max(1.0).ln() / 2.0
        };
        match feature.is_numeric().then(|| literal().shape) {
            Some(shape @ Shape::Ramp(from, to)) => {
                let prior = -f64::from(feature.knots[from].depth + feature.knots[to].depth) * LN_2;
                ramps.push(prior + factor(&shape));
                all_ramps += prior.exp();
            }
            _ => {
                // A set's price stands for its prior among the sets of its size.
                let sizes = (feature.categories() as f64 / 2.0).max(1.0);
                factors.push(factor(&Shape::Gap) - price / prices.constants.set - sizes.ln());
            }
        }
    });
    factors.extend(ramps.iter().map(|ramp| ramp - all_ramps.ln()));
    log_mean_exp(&factors) + (factors.len() as f64).ln()
}

fn log_mean_exp(numbers: &[f64]) -> f64 {
    let largest = numbers.iter().copied().fold(f64::MIN, f64::max);
    largest + (numbers.iter().map(|it| (it - largest).exp()).sum::<f64>() / numbers.len() as f64).ln()
}
