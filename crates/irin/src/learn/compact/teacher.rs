//! A committee that is more accurate than any page of rules, for the page to imitate.
//!
//! Its members are of three kinds, which err in different ways. Each is trained without one fold of the
//! rows, and the folds left out decide how much each kind counts and how confident the committee should be.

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
use super::sample::{Batch, Sample};
use super::search::search;
use super::strip::{BATCH, Strip};
use super::vote::{Ballots, Vote};
use crate::{Monitor, Result};

const KINDS: usize = 3;

enum Member {
    Rules(Vec<Draft>),
    Forest(Forest),
    Kernel(KernelMachine),
}

impl Member {
    fn predict(&self, objective: &Objective<'_>, batch: &Batch) -> Vec<Strip> {
        match self {
            Self::Rules(rules) => probabilities(objective, rules, batch),
            Self::Forest(forest) => forest.predict(batch),
            Self::Kernel(machine) => machine.predict(batch),
        }
    }
}

/// Each class's probability under these rules.
pub fn probabilities(objective: &Objective<'_>, rules: &[Draft], batch: &Batch) -> Vec<Strip> {
    let (mut odds, mut damped) = (Odds::new(batch.targets.len()), vec![Strip::ZERO; rules.len()]);
    dispatch!(Level::new(), simd => {
        odds.combine(simd, objective, rules, batch, &mut damped);
        odds.into_probabilities(simd)
    })
}

pub struct Teacher<'a> {
    objective: Objective<'a>,
    /// For each kind, one member for each fold.
    members: Vec<Vec<Member>>,
    pub vote: Vote,
}

impl<'a> Teacher<'a> {
    pub fn train(
        cases: &Cases,
        plan: &Plan,
        objective: Objective<'a>,
        rng: &mut ChaCha8Rng,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let folds = (5).min(cases.len());
        let mut order: Vec<usize> = (0..cases.len()).collect();
        order.shuffle(rng);
        order.sort_by_key(|&row| cases.labels[row]);
        let split = |fold: usize, held_out: bool| -> Vec<usize> {
            let chosen = order.iter().enumerate().filter(|(place, _)| (place % folds == fold) == held_out);
            chosen.map(|(_, &row)| row).collect()
        };
        let columns = cases.columns();
        let jobs: Vec<(usize, usize, u64)> = (0..KINDS)
            .flat_map(|kind| (0..folds).map(move |fold| (kind, fold)))
            .map(|(kind, fold)| (kind, fold, rng.random()))
            .collect();
        let finished = std::sync::atomic::AtomicUsize::new(0);
        let done = || finished.load(std::sync::atomic::Ordering::Relaxed) as f64 / jobs.len() as f64;
        let trained: Vec<(Member, Vec<f32>)> = (jobs.par_iter().with_max_len(1))
            .map(|&(kind, fold, seed)| {
                let (mut rows, rng) = (split(fold, false), &mut ChaCha8Rng::seed_from_u64(seed));
                let monitor: &dyn Monitor = &|_| monitor.progress(done());
                let member = match kind {
                    0 => {
                        let sample = Sample::new(cases, &rows, plan.member_batches, rng, |batch, rng| {
                            batch.assign_bins(&cases.axes);
                            batch.hide(&cases.axes, 0.15, rng);
                        });
                        Member::Rules(search(&objective, &sample, plan.member_effort, rng, monitor)?)
                    }
                    1 => Member::Forest(Forest::grow(
                        cases,
                        &columns,
                        &mut rows,
                        plan.trees / folds,
                        rng,
                        monitor,
                    )?),
                    _ => {
                        rows.shuffle(rng);
                        Member::Kernel(KernelMachine::fit(cases, &rows[..rows.len().min(plan.centres)], rng))
                    }
                };
                let mut held_out = Vec::new();
                for rows in split(fold, true).chunks(BATCH) {
                    let mut batch = Batch::of(cases, rows, rng);
                    batch.assign_bins(&cases.axes);
                    let strips = member.predict(&objective, &batch);
                    held_out.extend(
                        (0..rows.len()).flat_map(|place| strips.iter().map(move |strip| strip.0[place])),
                    );
                }
                finished.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                Ok((member, held_out))
            })
            .collect::<Result<_>>()?;

        let mut members: Vec<Vec<Member>> = (0..KINDS).map(|_| Vec::new()).collect();
        let mut opinions = vec![Vec::new(); KINDS];
        for ((member, held_out), &(kind, ..)) in trained.into_iter().zip(&jobs) {
            members[kind].push(member);
            opinions[kind].extend(held_out);
        }
        let rows = (0..folds).flat_map(|fold| split(fold, true)).collect();
        Ok(Self { objective, members, vote: Vote::fit(&Ballots { cases, rows, opinions }) })
    }

    /// The committee's probability for each class. The batch's bins must be up to date.
    pub fn predict(&self, batch: &Batch) -> Vec<Strip> {
        let mut sums = vec![Strip::ZERO; batch.targets.len()];
        for (members, &weight) in
            self.members.iter().zip(&self.vote.weights).filter(|(_, weight)| **weight > 0.0)
        {
            for member in members {
                for (sum, own) in sums.iter_mut().zip(member.predict(&self.objective, batch)) {
                    for (sum, own) in sum.0.iter_mut().zip(own.0) {
                        *sum += own * weight / members.len() as f32;
                    }
                }
            }
        }
        dispatch!(Level::new(), simd => super::strip::normalise(simd, &mut sums, self.vote.power * 1.0));
        sums
    }
}
