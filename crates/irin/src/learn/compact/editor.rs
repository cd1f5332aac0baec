//! The changes of structure that gradient descent cannot make: adding and cutting rules and clauses.

use fearless_simd::Simd;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::draft::{Clause, Draft, Ramp, Shape};
use super::objective::Objective;
use super::proposal::{Stakes, propose};
use super::strip::BATCH;
use super::vacancy::Vacancy;

/// A rule's rows must favour its leading class by these odds over all rows, or it would read as false.
const LEAST_LIFT: f32 = 1.25;
/// The same, for each of its lesser beliefs.
const LEAST_LESSER_LIFT: f32 = 0.3;
/// A belief with less than this share of the leading one's strength is not worth reading.
const SLIGHT: f32 = 0.05;
/// The best so many proposals are tried exactly.
const FINALISTS: usize = 2;
const FIRST_EVIDENCE: f32 = 0.7;
/// The share of new rules that start from a random clause.
const BLIND_STARTS: f64 = 0.6;
/// The share of the price of its length that a class's only rule pays, since a reader expects to find one.
const SOLE_RULE_FEE: f32 = 0.1;

pub struct Editor<'a, S: Simd> {
    vacancy: Vacancy<'a, S>,
    objective: &'a Objective<'a>,
    rng: &'a mut ChaCha8Rng,
    stakes: Vec<Stakes>,
    /// The share of the price of length that is charged in this round.
    toll: f32,
}

/// A rule on trial, with its change in the loss.
type Trial = (Draft, f32);

impl<'a, S: Simd> Editor<'a, S> {
    pub fn new(vacancy: Vacancy<'a, S>, rng: &'a mut ChaCha8Rng, toll: f32) -> Self {
        Self { objective: vacancy.objective, vacancy, rng, stakes: Vec::new(), toll }
    }

    fn charged(&self, (rule, change): &Trial, share: f32) -> f32 {
        change + share * self.toll * self.objective.length(rule)
    }

    fn trial(&mut self, mut rule: Draft, refits: usize) -> Trial {
        let change = self.vacancy.try_rule(&mut rule, refits);
        // Forgoing its gain, a rule that reads as false survives only by being changed into one that does not.
        let lift = || self.vacancy.lift(self.vacancy.simd, rule.leading_class(), rule.coverage);
        let change =
            if !self.objective.for_reading || lift() >= LEAST_LIFT { change } else { change.max(0.0) + 1e-3 };
        (rule, change)
    }

    /// Drops the rules that are worth least while there are too many, and a class's only rule last.
    pub fn trim(&mut self, rules: &mut Vec<Draft>) {
        if rules.len() <= self.objective.max_rules {
            return;
        }
        let mut worths: Vec<f32> = rules.iter().map(|rule| self.vacancy.worth(rule)).collect();
        while rules.len() > self.objective.max_rules {
            let leaders: Vec<usize> = rules.iter().map(Draft::leading_class).collect();
            let is_sole =
                |index: usize| leaders[1..].iter().filter(|&&class| class == leaders[index]).count() == 1;
            let order =
                |&a: &usize, &b: &usize| is_sole(a).cmp(&is_sole(b)).then(worths[a].total_cmp(&worths[b]));
            let Some(weakest) = (1..rules.len()).min_by(order) else { return };
            worths.remove(weakest);
            self.vacancy.shift(self.vacancy.simd, &rules.remove(weakest), false);
        }
    }

    /// Takes out each rule in turn, and puts back its best variant if that pays its way.
    pub fn revise_all(&mut self, rules: &mut Vec<Draft>, growing: bool) {
        let simd = self.vacancy.simd;
        for index in (1..rules.len()).rev() {
            let rule = rules.remove(index);
            self.vacancy.shift(simd, &rule, false);
            if !rule.is_heard() {
                continue;
            }
            let rule = self.without_asides(rule);
            self.vacancy.open_for(simd, &rule);
            let mut best = self.trial(rule, 0);
            best = self.regroup(best);
            best = self.shorten(best);
            if self.charged(&best, fee(rules, best.0.leading_class())) >= 0.0 {
                continue;
            }
            if growing {
                self.vacancy.set_match(simd, &best.0.clauses);
                // One condition too many lets the next round choose which to give up.
                let longer = self.lengthen(&best.0, self.objective.max_conditions + 1);
                let share = self.objective.prices.deposit;
                best = longer
                    .filter(|longer| self.charged(longer, share) < self.charged(&best, share))
                    .unwrap_or(best);
            }
            self.vacancy.shift(simd, &best.0, true);
            rules.insert(index, best.0);
        }
    }

    /// Drops, from the rule last matched, the lesser beliefs that are slight or that its rows speak against.
    fn without_asides(&self, mut rule: Draft) -> Draft {
        let leader = rule.leading_class();
        let least = (SLIGHT * rule.evidence[leader].ln_1p()).exp_m1();
        for (class, evidence) in rule
            .evidence
            .iter_mut()
            .enumerate()
            .filter(|(class, evidence)| *class != leader && **evidence > 0.0)
        {
            if *evidence < least
                || (self.objective.for_reading
                    && self.vacancy.lift(self.vacancy.simd, class, rule.coverage) < LEAST_LESSER_LIFT)
            {
                *evidence = 0.0;
            }
        }
        rule
    }

    /// Drops the clause that earns least, for as long as it does not pay its way or the rule is too long.
    fn shorten(&mut self, mut best: Trial) -> Trial {
        while best.0.clauses.len() > 1 {
            let variants: Vec<Trial> = (0..best.0.clauses.len())
                .map(|index| {
                    let mut shorter = best.0.clone();
                    shorter.clauses.remove(index);
                    self.trial(shorter, 1)
                })
                .collect();
            let shorter =
                variants.into_iter().min_by(|a, b| self.charged(a, 1.0).total_cmp(&self.charged(b, 1.0)));
            let too_long = |trial: &Trial| trial.0.conditions() > self.objective.max_conditions;
            match shorter {
                Some(shorter)
                    if too_long(&best) || self.charged(&shorter, 1.0) < self.charged(&best, 1.0) =>
                {
                    best = shorter
                }
                _ => break,
            }
        }
        best
    }

    /// Chooses each set of categories afresh, since descent cannot move them.
    fn regroup(&mut self, mut best: Trial) -> Trial {
        let simd = self.vacancy.simd;
        for index in 0..best.0.clauses.len() {
            if best.0.clauses[index].shape.rises().is_some() {
                continue;
            }
            let mut other = best.0.clone();
            let attribute = other.clauses.remove(index).attribute;
            self.vacancy.set_match(simd, &other.clauses);
            self.vacancy.stakes(simd, &other, &mut self.stakes);
            let proposal = propose(
                self.vacancy.simd,
                self.objective,
                &other,
                &self.vacancy.batches,
                &self.stakes,
                |at| at == attribute,
            )
            .pop();
            if let Some(proposal) = proposal.filter(|proposal| proposal.clause != best.0.clauses[index]) {
                other.clauses.insert(index, proposal.clause);
                let other = self.trial(other, 1);
                if other.1 < best.1 {
                    best = other;
                }
            }
        }
        best
    }

    /// The rule last tried, with the best clause that could be added.
    fn lengthen(&mut self, rule: &Draft, most_conditions: usize) -> Option<Trial> {
        self.vacancy.stakes(self.vacancy.simd, rule, &mut self.stakes);
        let has_room = rule.conditions() < most_conditions;
        let proposals =
            propose(self.vacancy.simd, self.objective, rule, &self.vacancy.batches, &self.stakes, |at| {
                has_room || rule.mentions(at)
            });
        let trials = proposals.into_iter().take(FINALISTS).map(|proposal| {
            let mut longer = rule.clone();
            longer.clauses.push(proposal.clause);
            longer.order_sides();
            longer.scale_evidence(proposal.strength.clamp(0.3, 3.0));
            self.trial(longer, 1)
        });
        trials.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Grows new rules, each for the class of a row that the present ones serve badly.
    pub fn add_rules(&mut self, rules: &mut Vec<Draft>, attempts: usize) {
        let simd = self.vacancy.simd;
        let unspoken: Vec<usize> =
            (0..rules[0].evidence.len()).filter(|&class| fee(rules, class) < 1.0).collect();
        for attempt in 0..attempts {
            // A few too many let the next round choose which to give up.
            if rules.len() > self.objective.max_rules + self.objective.max_rules / 10 {
                return;
            }
            let (batch, row, class) = self.badly_served();
            let (class, is_first) = unspoken.get(attempt).map_or((class, false), |&class| (class, true));
            let mut rule =
                Draft { clauses: Vec::new(), evidence: vec![0.0; rules[0].evidence.len()], coverage: 1.0 };
            rule.evidence[class] = FIRST_EVIDENCE;
            // A start that ignores the gain finds what no single condition shows, such as an exclusive or.
            if !is_first && self.rng.random_bool(BLIND_STARTS) {
                rule.clauses.extend(self.clause_around(batch, row, class));
            }
            self.vacancy.open_for(simd, &rule);
            let mut best = self.trial(rule, 0);
            let share = self.objective.prices.deposit;
            for _ in 0..=self.objective.max_conditions {
                self.vacancy.set_match(simd, &best.0.clauses);
                let Some(longer) = self.lengthen(&best.0, self.objective.max_conditions) else { break };
                if !best.0.clauses.is_empty() && self.charged(&longer, share) >= self.charged(&best, share) {
                    break;
                }
                best = longer;
            }
            if !best.0.clauses.is_empty() && self.charged(&best, share * fee(rules, class)) < 0.0 {
                self.vacancy.shift(simd, &best.0, true);
                rules.push(best.0);
            }
        }
    }

    /// Of a few random rows, the batch, row and class whose probability falls furthest short.
    fn badly_served(&mut self) -> (usize, usize, usize) {
        let (mut worst, mut shortfall) = ((0, 0, 0), f32::NEG_INFINITY);
        for _ in 0..16 {
            let (batch, row) =
                (self.rng.random_range(0..self.vacancy.batches.len()), self.rng.random_range(0..BATCH));
            let (odds, rows) = (&self.vacancy.odds[batch], self.vacancy.batches[batch]);
            for (class, targets) in rows.targets.iter().enumerate() {
                let probability = (odds.products[class].0[row] + odds.offset.0[row]) / odds.total.0[row];
                let own = targets.0[row] - probability * rows.weights.0[row];
                if own > shortfall {
                    (worst, shortfall) = ((batch, row, class), own);
                }
            }
        }
        worst
    }

    /// A clause on a random attribute that holds for the given row.
    fn clause_around(&mut self, batch: usize, row: usize, class: usize) -> Option<Clause> {
        let attribute = self.rng.random_range(0..self.objective.axes.len());
        let axis = &self.objective.axes[attribute];
        let bin = usize::from(self.vacancy.batches[batch].bins[attribute][row]);
        if bin >= axis.shares.len() || axis.shares.len() < 2 {
            return None;
        }
        let Some(scale) = axis.scale() else {
            return Some(Clause { attribute, shape: Shape::set(axis, |other| other == bin) });
        };
        let (full, reach) = (bin as f32, (scale.end() / 4.0).max(1.0));
        let rises = full > scale.end() / 2.0;
        let ramp =
            Ramp { foot: if rises { full - reach } else { full + reach }.clamp(0.0, scale.end()), full };
        self.objective
            .permits_ramp(attribute, rises, class)
            .then_some(Clause { attribute, shape: Shape::Ramp(ramp) })
    }
}

/// The share of the price of its length that a rule for this class must earn.
fn fee(others: &[Draft], class: usize) -> f32 {
    if others[1..].iter().any(|rule| rule.leading_class() == class) { 1.0 } else { SOLE_RULE_FEE }
}
