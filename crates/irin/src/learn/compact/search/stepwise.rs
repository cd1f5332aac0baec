//! Stepwise regression on the second-order expansion: among the present terms and a pool of proposals, it adds,
//! removes or exchanges whichever gains most after prices.

use foldhash::HashSet;

use super::expansion::Expansion;
use super::trends::Trends;
use super::{Change, Trial};
use crate::learn::compact::matrix::Matrix;
use crate::learn::compact::model::Conjunction;
use crate::learn::compact::prices::Prices;
use crate::learn::compact::vector::Panel;

/// A term that leaves, and one that enters, by their places in the pool.
type Step = (Option<usize>, Option<usize>);

/// Steps that the true objective has refused.
pub type Refused = HashSet<(Option<Conjunction>, Option<Conjunction>)>;

pub struct Stepwise<'a> {
    expansion: &'a Expansion<'a>,
    /// The present terms, and then the proposals.
    pool: Vec<Conjunction>,
    entered: Vec<bool>,
    matrix: Matrix,
    /// The coefficient of each entered term, and the gradient of each other.
    right: Vec<f64>,
}

impl<'a> Stepwise<'a> {
    pub fn new(expansion: &'a Expansion<'a>, prices: &Prices<'_>, mut proposals: Vec<Conjunction>) -> Self {
        let (score, sample, kernels) = (expansion.score, &expansion.sample, expansion.cases.kernels);
        let mut pool: Vec<Conjunction> = score.terms.iter().map(|term| term.conjunction.clone()).collect();
        let mut seen: HashSet<Conjunction> = pool.iter().cloned().collect();
        proposals.retain(|it| seen.insert(it.clone()));

        let columns = expansion.map(&proposals, |it| expansion.matches(it));
        let (panels, present) = (Panel::of(&columns), pool.len());
        let mut right = score.coefficients.clone();
        right.extend(columns.iter().map(|it| kernels.dot(it, &sample.gradient)));
        let weighted: Vec<_> =
            columns.into_iter().map(|it| kernels.multiply(it, &sample.curvature)).collect();
        let mut matrix = sample.hessian.bordered(kernels, &sample.panels, &panels, &weighted);
        let ridges = prices.ridges(pool.iter().chain(&proposals));
        ridges.add_to(&mut matrix, present);
        right
            .iter_mut()
            .zip(ridges.times(&score.coefficients))
            .skip(present)
            .for_each(|(it, penalty)| *it -= penalty);
        let mut unused = vec![0.0; right.len()];
        (0..present).for_each(|at| matrix.sweep(kernels, &mut unused, at, false));
        pool.append(&mut proposals);
        Self { expansion, entered: (0..pool.len()).map(|at| at < present).collect(), pool, matrix, right }
    }

    /// The models after each step of a run. It ends once the expansion can no longer be trusted, or the steps gain
    /// so little that new proposals might do better.
    pub fn run(
        mut self,
        prices: &mut Prices<'_>,
        trial: &Trial<'_>,
        trends: Trends<'_>,
        refused: &Refused,
    ) -> Vec<(Change, Step2)> {
        let (present, kernels) = (self.expansion.score.terms.len(), self.expansion.cases.kernels);
        let (mut path, mut total, mut first) = (Vec::new(), 0.0, None);
        while path.len() < 8 + present / 2 && total < trial.fit.loss.value / 2.0 {
            let Some((gain, (out, into))) = self.best_step(prices, trial.coefficient_price, trends, refused)
            else {
                break;
            };
            if out.is_none() && gain < prices.constants.pace * *first.get_or_insert(gain) {
                break;
            }
            prices.exchange(self.named(out).as_slice(), self.named(into).as_slice());
            for at in [out, into].into_iter().flatten() {
                self.matrix.sweep(kernels, &mut self.right, at, self.entered[at]);
                self.entered[at] ^= true;
            }
            total += gain;
            // Every coefficient moves, so the change removes all the terms and adds those that remain.
            let added = (0..self.pool.len()).filter(|&at| self.entered[at]);
            let added = added.map(|at| (self.pool[at].clone(), self.right[at])).collect();
            let step = (self.named(out).cloned(), self.named(into).cloned());
            path.push((Change { removed: (0..present).collect(), added, gain: total }, step));
        }
        for (_, (out, into)) in path.iter().rev() {
            prices.exchange(into.as_ref().as_slice(), out.as_ref().as_slice());
        }
        path
    }

    fn named(&self, at: Option<usize>) -> Option<&Conjunction> {
        at.map(|at| &self.pool[at])
    }

    fn best_step(
        &self,
        prices: &mut Prices<'_>,
        coefficient_price: f64,
        trends: Trends<'_>,
        refused: &Refused,
    ) -> Option<(f64, Step)> {
        /// Steps that gain less than this, in nats, are not worth a refit.
        const LEAST_GAIN: f64 = 0.02;
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            (1..self.pool.len()).partition(|&at| self.entered[at]);
        let mut quote =
            |(out, into): Step| prices.quote(self.named(out).as_slice(), self.named(into).as_slice());
        let refunds: Vec<f64> = inside.iter().map(|&at| -quote((Some(at), None))).collect();
        let costs: Vec<f64> = outside.iter().map(|&at| quote((None, Some(at)))).collect();

        let mut best = (LEAST_GAIN, None);
        // `at_most` bounds the gain, which spares working out the price of most exchanges.
        let mut consider = |step: Step, at_most: f64, gain: &mut dyn FnMut() -> f64| {
            if at_most > best.0
                && !refused.contains(&(self.named(step.0).cloned(), self.named(step.1).cloned()))
            {
                let gain = gain();
                if gain > best.0 {
                    best = (gain, Some(step));
                }
            }
        };
        for (&into, cost) in outside.iter().zip(&costs) {
            let gain = self.right[into].powi(2) / (2.0 * self.matrix[into][into]) - cost - coefficient_price;
            if trends.allow(&self.pool[into], self.right[into]) {
                consider((None, Some(into)), gain, &mut || gain);
            }
        }
        for (&out, refund) in inside.iter().zip(refunds) {
            let (variance, coefficient) = (-self.matrix[out][out], self.right[out]);
            let loss = coefficient * coefficient / (2.0 * variance);
            let gain = refund + coefficient_price - loss;
            consider((Some(out), None), gain, &mut || gain);
            for (&into, cost) in outside.iter().zip(&costs) {
                let link = self.matrix[out][into];
                let gradient = self.right[into] + link * coefficient / variance;
                let gain =
                    gradient * gradient / (2.0 * (self.matrix[into][into] + link * link / variance)) - loss;
                let step = (Some(out), Some(into));
                // At the limit on rules, an addition's price says nothing of an exchange's.
                let at_most = gain + refund - cost % OVER_LIMIT;
                if trends.allow(&self.pool[into], gradient) {
                    consider(step, at_most, &mut || gain - quote(step));
                }
            }
        }
        best.1.map(|step| (best.0, step))
    }
}

pub type Step2 = (Option<Conjunction>, Option<Conjunction>);
const OVER_LIMIT: f64 = 1e9;
