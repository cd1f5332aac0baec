//! Stepwise regression on the second-order expansion: among the present terms and a pool of proposals, it adds,
//! removes or exchanges whichever gains most after prices.

use foldhash::HashSet;

use super::Change;
use super::expansion::Expansion;
use super::trends::Trends;
use super::visit::LEAST_GAIN;
use crate::learn::compact::features::Literal;
use crate::learn::compact::matrix::{Cholesky, Matrix};
use crate::learn::compact::model::{Conjunction, conjunction};
use crate::learn::compact::prices::{OVER_LIMIT, Prices};
use crate::learn::compact::vector::Panel;

/// A run ends at an addition that gains less than this share of its first, since new proposals might do better.
const PACE: f64 = 0.4;

/// A term that leaves, and one that enters.
pub type Exchange = (Option<Conjunction>, Option<Conjunction>);
/// The same, by their places in the pool.
type Step = (Option<usize>, Option<usize>);

pub struct Stepwise<'a> {
    expansion: &'a Expansion<'a>,
    /// The price of each coefficient.
    price: f64,
    trends: Trends<'a>,
    refused: &'a HashSet<Exchange>,
    /// The present terms, and then the proposals.
    pool: Vec<Conjunction>,
    entered: Vec<bool>,
    /// The Hessian, swept on the entered terms.
    matrix: Matrix,
    /// The coefficient of each entered term, and the gradient of each other.
    right: Vec<f64>,
}

impl<'a> Stepwise<'a> {
    pub fn new(
        expansion: &'a Expansion<'a>,
        prices: &Prices<'_>,
        mut proposals: Vec<Conjunction>,
        price: f64,
        trends: Trends<'a>,
        refused: &'a HashSet<Exchange>,
    ) -> Self {
        let (score, sample, kernels) = (&expansion.score, &expansion.sample, expansion.cases.kernels);
        let mut pool: Vec<Conjunction> = score.terms.iter().map(|term| term.conjunction.clone()).collect();
        let mut seen: HashSet<Conjunction> = pool.iter().cloned().collect();
        proposals.retain(|it| seen.insert(it.clone()));
        let (present, columns) = (pool.len(), expansion.map(&proposals, |it| expansion.matches(it)));
        pool.append(&mut proposals);

        let (ridges, panels) = (prices.ridges(pool.iter()), Panel::of(&columns));
        let penalties = ridges.times(&score.coefficients);
        let gradients = columns
            .iter()
            .zip(&penalties[present..])
            .map(|(it, penalty)| kernels.dot(it, &sample.gradient) - penalty);
        let right: Vec<f64> = score.coefficients.iter().copied().chain(gradients).collect();
        let weighted: Vec<_> =
            columns.into_iter().map(|it| kernels.multiply(it, &sample.curvature)).collect();
        let mut matrix = sample.hessian.bordered(kernels, &sample.panels, &panels, &weighted);
        ridges.add_to(&mut matrix, present);
        let mut unused = vec![0.0; right.len()];
        (0..present).for_each(|at| matrix.sweep(kernels, &mut unused, at, false));
        let entered = (0..pool.len()).map(|at| at < present).collect();
        Self { expansion, price, trends, refused, pool, entered, matrix, right }
    }

    /// Each step, with the whole change so far. The expansion is trusted until it has promised `most_gain`.
    pub fn run(mut self, prices: &mut Prices<'_>, most_gain: f64) -> Vec<(Exchange, Change)> {
        let present = self.expansion.score.terms.len();
        let (mut path, mut total, mut first) = (Vec::new(), 0.0, None);
        while path.len() < 8 + present / 2 && total < most_gain {
            let Some((gain, (out, into))) = self.best_step(prices) else { break };
            if out.is_none() && gain < PACE * *first.get_or_insert(gain) {
                break;
            }
            self.take(prices, (out, into));
            total += gain;
            path.push((self.exchange((out, into)), self.change(total)));
        }
        for ((out, into), _) in path.iter().rev() {
            prices.exchange(into.as_ref().as_slice(), out.as_ref().as_slice());
        }
        if let Some((gain, terms)) = path.is_empty().then(|| self.best_interaction(prices)).flatten() {
            terms.iter().for_each(|&at| self.sweep(at));
            path.push((self.exchange((None, Some(terms[0]))), self.change(gain)));
        }
        path
    }

    fn take(&mut self, prices: &mut Prices<'_>, (out, into): Step) {
        prices.exchange(self.named(out).as_slice(), self.named(into).as_slice());
        [out, into].into_iter().flatten().for_each(|at| self.sweep(at));
    }

    fn sweep(&mut self, at: usize) {
        self.matrix.sweep(self.expansion.cases.kernels, &mut self.right, at, self.entered[at]);
        self.entered[at] ^= true;
    }

    /// Every coefficient moves, so the change removes all the present terms and adds those that are entered.
    fn change(&self, gain: f64) -> Change {
        let entered = (0..self.pool.len()).filter(|&at| self.entered[at]);
        let added = entered.map(|at| (self.pool[at].clone(), self.right[at])).collect();
        Change { removed: (0..self.expansion.score.terms.len()).collect(), added, gain }
    }

    /// The best joint term to add together with its conditions' own terms, and their gain. An exclusive or gains
    /// little from any of the three alone.
    fn best_interaction(&self, prices: &mut Prices<'_>) -> Option<(f64, Vec<usize>)> {
        let outside = || (0..self.pool.len()).filter(|&at| !self.entered[at]);
        let allowed = |&at: &usize| {
            self.pool[at].len() == 2 && !self.refused.contains(&self.exchange((None, Some(at))))
        };
        let with_own_terms = |joint: usize| {
            let own = |it: &Literal| outside().find(|&at| self.pool[at] == conjunction([it.clone()]));
            let terms: Vec<usize> =
                [joint].into_iter().chain(self.pool[joint].iter().filter_map(own)).collect();
            let mut block = Matrix::zeros(terms.len());
            for (row, &at) in terms.iter().enumerate() {
                block[row].iter_mut().zip(&terms).for_each(|(cell, &other)| *cell = self.matrix[at][other]);
            }
            let factor = Cholesky::new(self.expansion.cases.kernels, &block);
            let gain = factor.variance(terms.iter().map(|&at| self.right[at]).collect()) / 2.0;
            let price = prices.quote(&[], &terms.iter().map(|&at| &self.pool[at]).collect::<Vec<_>>());
            (gain - price - terms.len() as f64 * self.price, terms)
        };
        let gains = outside().filter(allowed).map(with_own_terms);
        gains.filter(|it| it.0 > LEAST_GAIN).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn named(&self, at: Option<usize>) -> Option<&Conjunction> {
        at.map(|at| &self.pool[at])
    }

    fn exchange(&self, (out, into): Step) -> Exchange {
        (self.named(out).cloned(), self.named(into).cloned())
    }

    fn best_step(&self, prices: &mut Prices<'_>) -> Option<(f64, Step)> {
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            (1..self.pool.len()).partition(|&at| self.entered[at]);
        let mut quote =
            |(out, into): Step| prices.quote(self.named(out).as_slice(), self.named(into).as_slice());
        let refunds: Vec<f64> = inside.iter().map(|&at| -quote((Some(at), None))).collect();
        let costs: Vec<f64> = outside.iter().map(|&at| quote((None, Some(at)))).collect();

        let mut best = (LEAST_GAIN, None);
        // `least_price` spares working out the true price of most exchanges.
        let mut consider = |step: Step, gain: f64, least_price: f64| {
            if gain - least_price > best.0 && !self.refused.contains(&self.exchange(step)) {
                let net = gain - quote(step);
                if net > best.0 {
                    best = (net, Some(step));
                }
            }
        };
        for (&into, &cost) in outside.iter().zip(&costs) {
            if self.trends.allow(&self.pool[into], self.right[into]) {
                consider(
                    (None, Some(into)),
                    self.right[into].powi(2) / (2.0 * self.matrix[into][into]) - self.price,
                    cost,
                );
            }
        }
        for (&out, refund) in inside.iter().zip(refunds) {
            let (variance, coefficient) = (-self.matrix[out][out], self.right[out]);
            let loss = coefficient * coefficient / (2.0 * variance);
            consider((Some(out), None), self.price - loss, -refund);
            for (&into, &cost) in outside.iter().zip(&costs) {
                let link = self.matrix[out][into];
                let gradient = self.right[into] + link * coefficient / variance;
                let curvature = self.matrix[into][into] + link * link / variance;
                if self.trends.allow(&self.pool[into], gradient) {
                    // An exchange may keep within the limit on rules where an addition would not.
                    let least_price = if cost < OVER_LIMIT { cost } else { cost - OVER_LIMIT } - refund;
                    consider(
                        (Some(out), Some(into)),
                        gradient * gradient / (2.0 * curvature) - loss,
                        least_price,
                    );
                }
            }
        }
        best.1.map(|step| (best.0, step))
    }
}
