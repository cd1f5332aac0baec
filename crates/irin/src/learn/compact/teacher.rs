//! A committee that is more accurate than any page of rules, for the page to imitate.
//!
//! Its members are of four kinds, which err in different ways. Each is trained without one fold of the
//! rows, and the folds left out decide how much each kind counts and how confident the committee should be.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::{Level, dispatch};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;

use super::cases::Cases;
use super::draft::Draft;
use super::forest::Forest;
use super::kernel::KernelMachine;
use super::objective::Objective;
use super::odds::Odds;
use super::plan::Plan;
use super::prices::Prices;
use super::sample::{Batch, Sample};
use super::search::search;
use super::strip::{BATCH, Strip, normalise};
use super::temper::Temper;
use super::vote::{Ballots, Vote};
use crate::{Monitor, Result};

const FOLDS: usize = 5;
/// Raises the committee's confidence, so that the rules spend their length on the borders between classes.
const EMPHASIS: f32 = 1.45;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Many soft rules, which lean on every useful attribute.
    Broad,
    /// Only the rules that chance cannot explain, for noisy or wide tables.
    Sceptic,
    Forest,
    Kernel,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Broad, Self::Sceptic, Self::Forest, Self::Kernel];

    /// The sceptic must earn its say on the held-out rows. The others start with an equal one.
    fn prior(self) -> f32 {
        if self == Self::Sceptic { 0.25 } else { 2.0 }
    }
}

/// What every member learns from.
struct Lesson<'a> {
    cases: &'a Cases,
    plan: &'a Plan,
    objective: Objective<'a>,
}

enum Member {
    Rules(Vec<Draft>),
    Forest(Forest),
    Kernel(KernelMachine),
}

impl Member {
    fn train(
        kind: Kind,
        lesson: &Lesson<'_>,
        mut rows: Vec<usize>,
        rng: &mut ChaCha8Rng,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let Lesson { cases, plan, .. } = *lesson;
        let (prices, hidden) = match kind {
            Kind::Broad => (Prices::broad(cases), 0.15),
            Kind::Sceptic => (Prices::SCEPTICAL, 0.03),
            Kind::Forest => {
                return Forest::grow(cases, &mut rows, rng, monitor).map(Self::Forest);
            }
            Kind::Kernel => return Ok(Self::Kernel(KernelMachine::fit(cases, &mut rows, rng))),
        };
        let sample = Sample::new(cases, &rows, plan.member_batches, rng, |batch, rng| {
            batch.assign_bins(&cases.axes);
            batch.hide(&cases.axes, hidden, rng);
        });
        search(&Objective { prices, ..lesson.objective }, &sample, plan.member_effort, rng, monitor)
            .map(Self::Rules)
    }

    /// Row after row, each class's probability for these training rows.
    fn opinions(&self, lesson: &Lesson<'_>, rows: &[usize], rng: &mut ChaCha8Rng) -> Vec<f32> {
        let mut opinions = Vec::new();
        for rows in rows.chunks(BATCH) {
            let mut batch = Batch::of(lesson.cases, rows, rng);
            batch.assign_bins(&lesson.cases.axes);
            let strips = self.predict(&lesson.objective, &batch);
            opinions.extend((0..rows.len()).flat_map(|place| strips.iter().map(move |strip| strip.0[place])));
        }
        opinions
    }

    fn predict(&self, objective: &Objective<'_>, batch: &Batch) -> Vec<Strip> {
        match self {
            Self::Rules(rules) => probabilities(objective, rules, batch),
            Self::Forest(forest) => forest.predict(batch),
            Self::Kernel(machine) => machine.predict(batch),
        }
    }
}

/// Each class's probability under these rules.
fn probabilities(objective: &Objective<'_>, rules: &[Draft], batch: &Batch) -> Vec<Strip> {
    let (mut odds, mut damped) = (Odds::new(batch.targets.len()), vec![Strip::ZERO; rules.len()]);
    dispatch!(Level::new(), simd => {
        odds.combine(simd, objective, rules, batch, &mut damped);
        odds.into_probabilities(simd)
    })
}

pub struct Teacher<'a> {
    objective: Objective<'a>,
    /// For each kind, one member for each fold.
    members: Vec<Member>,
    /// For each training row, the fold that holds it out.
    fold_of: Vec<u8>,
    vote: Vote,
}

impl<'a> Teacher<'a> {
    pub fn train(
        cases: &Cases,
        plan: &Plan,
        objective: Objective<'a>,
        rng: &mut ChaCha8Rng,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let folds = FOLDS.min(cases.len());
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.shuffle(rng);
        order.sort_by_key(|&row| cases.labels[row]);
        let split = |fold: usize, held_out: bool| -> Vec<usize> {
            let chosen = order.iter().enumerate().filter(|(place, _)| (place % folds == fold) == held_out);
            chosen.map(|(_, &row)| row).collect()
        };
        let lesson = Lesson { cases, plan, objective };
        let seeds: Vec<u64> = (0..Kind::ALL.len() * folds).map(|_| rng.random()).collect();
        let finished = AtomicUsize::new(0);
        let monitor: &dyn Monitor = &|_| monitor.progress(finished.load(Relaxed) as f64 / seeds.len() as f64);
        let trained = seeds.par_iter().enumerate().with_max_len(1).map(|(job, &seed)| {
            let (kind, fold, rng) =
                (Kind::ALL[job / folds], job % folds, &mut ChaCha8Rng::seed_from_u64(seed));
            let member = Member::train(kind, &lesson, split(fold, false), rng, monitor)?;
            let opinions = member.opinions(&lesson, &split(fold, true), rng);
            finished.fetch_add(1, Relaxed);
            Ok((member, opinions))
        });
        let (members, opinions): (Vec<Member>, Vec<Vec<f32>>) = trained.collect::<Result<_>>()?;
        let vote = Vote::fit(&Ballots {
            cases,
            rows: (0..folds).flat_map(|fold| split(fold, true)).collect(),
            opinions: opinions.chunks(folds).map(<[_]>::concat).collect(),
            priors: Kind::ALL.map(Kind::prior).to_vec(),
        });
        let mut fold_of = vec![0; cases.len()];
        for (place, &row) in order.iter().enumerate() {
            fold_of[row] = (place % folds) as u8;
        }
        Ok(Self { objective, members, fold_of, vote })
    }

    /// What the held-out rows show of the problem.
    pub fn temper(&self, cases: &Cases) -> Temper {
        let Vote { weights, power, loss } = &self.vote;
        Temper {
            ease: (cases.entropy() / loss.max(1e-6)).clamp(1.0, 12.0),
            noise: ((1.25 - power) / 0.3).clamp(0.0, 1.0),
            locality: ((weights[Kind::Forest as usize] * power - 0.5) / 0.35).clamp(0.0, 1.0),
        }
    }

    /// The committee's probability for each class. The batch's bins must be up to date.
    ///
    /// A share `unbiased` of the say on each row goes to the members that never saw the row that it began as.
    pub fn predict(&self, batch: &Batch, unbiased: f32) -> Vec<Strip> {
        let mut sums = vec![Strip::ZERO; batch.targets.len()];
        for (members, &weight) in self
            .members
            .chunks(self.members.len() / Kind::ALL.len())
            .zip(&self.vote.weights)
            .filter(|(_, weight)| **weight > 0.0)
        {
            for (fold, member) in members.iter().enumerate() {
                let common = weight * (1.0 - unbiased) / members.len() as f32;
                let held_out = |&row: &usize| usize::from(self.fold_of[row]) == fold;
                let says: Vec<f32> = batch
                    .origins
                    .iter()
                    .map(|row| if held_out(row) { common + weight * unbiased } else { common })
                    .collect();
                for (sum, own) in sums.iter_mut().zip(member.predict(&self.objective, batch)) {
                    for ((sum, own), say) in sum.0.iter_mut().zip(own.0).zip(&says) {
                        *sum += own * say;
                    }
                }
            }
        }
        dispatch!(Level::new(), simd => normalise(simd, &mut sums, self.vote.power * EMPHASIS));
        sums
    }
}
