//! The price of using each attribute at all, from what it says of the outcome by itself.
//!
//! An attribute that plainly goes with the outcome is free, so correlated ones can share the work. The others
//! cost more the fewer attributes matter. If the table as a whole shows nothing, each costs what the best of so
//! many would gain by chance.

use super::Search;
use super::conditions::visit_new_rules;
use super::expansion::Expansion;
use crate::learn::compact::features::Shape;
use crate::learn::compact::prices::Prices;

impl Search<'_> {
    pub(super) fn admit(&mut self) {
        let (features, constants) = (&self.problem.cases.features, self.problem.constants);
        let attributes: Vec<usize> =
            (0..features.len()).filter(|&it| features[it].varies() || features[it].has_gaps).collect();
        // For each, the logarithm of the Bayes factor for its best rule, as a mean over the classes.
        let mut by_score: Vec<Vec<f64>> = vec![Vec::new(); attributes.len()];
        self.visit_losses(&vec![true; self.scores.len()], |search, at, loss| {
            let trial = search.begin(at, loss);
            let expansion = search.expand(&search.scores[at], &trial);
            let best =
                expansion.map(&attributes, |&attribute| evidence(&expansion, &search.prices, attribute));
            by_score.iter_mut().zip(best).for_each(|(all, own)| all.push(own));
        });
        let evidence: Vec<f64> = by_score.iter().map(|it| log_mean_exp(it).min(50.0)).collect();

        // The share of attributes that matter is taken to be a half, a quarter and so on, each as likely.
        let shares: Vec<f64> =
            (1..=attributes.len().max(2).ilog2() + 1).map(|it| 0.5_f64.powi(it as i32)).collect();
        let likelihood = |share: &f64| evidence.iter().map(|it| (share * it.exp_m1()).ln_1p()).sum::<f64>();
        let likelihoods: Vec<f64> = shares.iter().map(likelihood).collect();
        let overall = log_mean_exp(&likelihoods);
        let posterior = likelihoods.iter().map(|it| (it - overall).exp() / shares.len() as f64);
        let share: f64 = posterior.zip(&shares).map(|(posterior, share)| posterior * share).sum();
        let prior = ((1.0 - share) / share).ln();
        for (&attribute, evidence) in attributes.iter().zip(&evidence) {
            self.prices.admission[attribute] = if overall > constants.gate {
                (prior + constants.admission) / (1.0 + (evidence - prior - constants.x1).exp())
            } else {
                (attributes.len() as f64).ln() + constants.x5
            };
        }
        let mut order: Vec<usize> = (0..attributes.len()).collect();
        order.sort_by(|&a, &b| evidence[b].total_cmp(&evidence[a]));
        self.ranking = order.into_iter().map(|at| attributes[at]).collect();
    }
}

/// The logarithm of the Bayes factor for one rule on this attribute against none, by Laplace's method.
fn evidence(expansion: &Expansion<'_>, prices: &Prices<'_>, attribute: usize) -> f64 {
    let feature = &expansion.cases.features[attribute];
    let (mut factors, mut ramps, mut all_ramps) = (Vec::new(), Vec::new(), 0.0);
    let set_ridge = prices.ridge * prices.stiffness(attribute, &Shape::Gap);
    visit_new_rules(expansion, prices, attribute, |literal, gain, price| {
        let factor = |ridge: f64| gain.nats - (gain.curvature / ridge).max(1.0).ln() / 2.0;
        match feature.is_numeric().then(|| literal().shape) {
            Some(shape @ Shape::Ramp(from, to)) => {
                let prior =
                    -f64::from(feature.knots[from].depth + feature.knots[to].depth) * std::f64::consts::LN_2;
                ramps.push(prior + factor(prices.ridge * prices.stiffness(attribute, &shape)));
                all_ramps += prior.exp();
            }
            // A set's price is about its share of the prior among sets of its size.
            _ => factors.push(
                factor(set_ridge)
                    - price / prices.constants.set
                    - (feature.categories() as f64 / 2.0).max(1.0).ln(),
            ),
        }
    });
    factors.extend(ramps.iter().map(|ramp| ramp - all_ramps.ln()));
    log_mean_exp(&factors) + (factors.len() as f64).ln()
}

fn log_mean_exp(numbers: &[f64]) -> f64 {
    let largest = numbers.iter().copied().fold(f64::MIN, f64::max);
    largest + (numbers.iter().map(|it| (it - largest).exp()).sum::<f64>() / numbers.len() as f64).ln()
}
