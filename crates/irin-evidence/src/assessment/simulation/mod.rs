//! Draws of the unknowns, for each alternative's chance of being best and the loss from choosing wrongly.
//!
//! A **contender** is an alternative that is not proved unable to win. Its **true utility** in a draw has all
//! its unknowns resolved. Its **estimate** has only the investigated ones resolved, and is what would decide
//! the rank if those findings were entered. The **loss** is the best true utility less that of the choice.

mod combine;
mod sample;

use rayon::prelude::*;

use self::sample::Design;
use super::unknown::Unknown;
use super::{Analysis, Draws};
use crate::bounds::extent;
use crate::budget::LOSS_TOLERANCE;

const MOST_DRAWS: usize = 10_000;
const LEAST_DRAWS: usize = 400;
/// Up to this many possible cases are each taken once, instead of drawn at random.
const MOST_CASES: usize = 20_000;
/// The work that the true utilities may take, in draws times nodes times grades.
const MOST_WORK: usize = 60_000_000;
/// Where that work allows too few draws, this many are first taken to find the close contenders.
const PILOT_DRAWS: usize = 16;
/// A contender this many standard deviations behind another in the pilot is given a chance of 0.
const FAR_BEHIND: f64 = 4.0;
/// A gain of this many standard errors is not put down to the draws. Many plans are compared, so it is high.
const CLEAR_GAIN: f64 = 3.0;

pub(super) struct Simulation {
    pub draws: Draws,
    pub contenders: Vec<Contender>,
    /// Whether no contender was left out after the pilot.
    pub is_whole: bool,
    /// The best true utility in each draw.
    best: Vec<f64>,
    tie: f64,
}

pub(super) struct Contender {
    pub alternative: usize,
    pub chance: f64,
    /// Its estimate with nothing investigated, in each draw.
    pub present: Vec<f64>,
    truths: Vec<f64>,
    design: Design,
    /// Each draw that ends in total conflict, and the one that replaces it.
    replacements: Vec<(usize, usize)>,
}

/// How well one does by choosing the greatest estimate. A tie is broken at random.
#[derive(Debug, Clone)]
pub(super) struct Score {
    pub loss: f64,
    /// The chance that the choice is truly the best.
    pub right: f64,
    /// The loss in each draw.
    losses: Vec<f64>,
}

impl Simulation {
    pub fn new(analysis: &Analysis, mut alternatives: Vec<usize>) -> Self {
        let (assessment, all) = (analysis.assessment, alternatives.len());
        let unknowns = |alternative: usize| &analysis.profiles[alternative].unknowns;
        let affordable = |alternatives: &[usize]| {
            let nodes =
                |&it: &usize| 1 + unknowns(it).len() + unknowns(it).len().min(assessment.tree.groups.len());
            MOST_WORK / (alternatives.iter().map(nodes).sum::<usize>() * assessment.scale.grades())
        };
        if affordable(&alternatives) < LEAST_DRAWS {
            alternatives = close_contenders(analysis, &alternatives);
        }
        let most = affordable(&alternatives).max(LEAST_DRAWS);
        let cases = alternatives.iter().flat_map(|&it| unknowns(it)).try_fold(1_usize, |cases, unknown| {
            Some(cases * unknown.vertices())
                .filter(|&cases| unknown.is_discrete() && cases <= MOST_CASES.min(most))
        });
        let count = cases.unwrap_or(most.min(MOST_DRAWS) / 100 * 100);

        let (mut stride, mut designs) = (1, Vec::new());
        for &alternative in &alternatives {
            let next = |unknown: &Unknown| {
                stride *= unknown.vertices();
                stride / unknown.vertices()
            };
            let strides = cases.map(|_| unknowns(alternative).iter().map(next).collect());
            designs.push((alternative, Design { count, seed: analysis.seed, strides }));
        }
        let contenders = designs
            .into_par_iter()
            .map(|(alternative, design)| Contender::new(analysis, alternative, design));
        let mut contenders: Vec<Contender> = contenders.collect();

        let tie = assessment.scale.tie;
        let best = greatest(contenders.iter().map(|it| &it.truths[..]), count);
        let mut winners = vec![0.0; count];
        for contender in &contenders {
            (0..count)
                .for_each(|draw| winners[draw] += f64::from(contender.truths[draw] >= best[draw] - tie));
        }
        for contender in &mut contenders {
            let won = (0..count).filter(|&draw| contender.truths[draw] >= best[draw] - tie);
            contender.chance = won.fold(0.0, |sum, draw| sum + 1.0 / winners[draw]) / count as f64;
        }
        let exhaustive = cases.is_some() && contenders.iter().all(|it| it.replacements.is_empty());
        let is_whole = contenders.len() == all;
        let draws = Draws { count, seed: analysis.seed, exhaustive: exhaustive && is_whole };
        Self { draws, contenders, is_whole, best, tie }
    }

    /// Scores the choice by these `estimates`, which has a row for each contender.
    pub fn score(&self, estimates: &[&[f64]]) -> Score {
        let count = self.draws.count;
        let top = greatest(estimates.iter().copied(), count);
        let [mut chosen, mut losses, mut right] = [(); 3].map(|()| vec![0.0; count]);
        for (estimates, contender) in estimates.iter().zip(&self.contenders) {
            let (estimates, truths, best) =
                (&estimates[..count], &contender.truths[..count], &self.best[..count]);
            for draw in 0..count {
                let is_chosen = if estimates[draw] >= top[draw] - self.tie { 1.0 } else { 0.0 };
                let loss = best[draw] - truths[draw];
                chosen[draw] += is_chosen;
                losses[draw] += if loss > self.tie { is_chosen * loss } else { 0.0 };
                right[draw] += if loss > self.tie { 0.0 } else { is_chosen };
            }
        }
        losses.iter_mut().zip(&chosen).for_each(|(loss, chosen)| *loss /= chosen);
        let right: f64 = right.iter().zip(&chosen).map(|(right, chosen)| right / chosen).sum();
        Score { loss: losses.iter().sum::<f64>() / count as f64, right: right / count as f64, losses }
    }

    /// Scores the choice that is made now.
    pub fn present_score(&self) -> Score {
        self.score(&self.contenders.iter().map(|it| &it.present[..]).collect::<Vec<_>>())
    }
}

impl Score {
    /// Whether the loss is less than another's by more than the luck of these `draws` explains.
    pub fn is_clearly_below(&self, other: &Self, draws: Draws) -> bool {
        let gain = other.loss - self.loss;
        let squares = self.losses.iter().zip(&other.losses).map(|(own, other)| (other - own - gain).powi(2));
        let error = if draws.exhaustive { 0.0 } else { squares.sum::<f64>().sqrt() / draws.count as f64 };
        gain > CLEAR_GAIN * error + LOSS_TOLERANCE * other.loss
    }
}

impl Contender {
    fn new(analysis: &Analysis, alternative: usize, design: Design) -> Self {
        let profile = &analysis.profiles[alternative];
        let all: Vec<usize> = (0..profile.unknowns.len()).collect();
        let truths = combine::utilities(analysis, alternative, &all, &design);
        let (valid, void): (Vec<usize>, Vec<usize>) =
            (0..design.count).partition(|&draw| truths[draw].is_finite());
        let replacements =
            sample::replacements(&void, &valid, design.seed, &analysis.assessment.name_of(alternative));
        let present = vec![profile.utility; design.count];
        let mut contender =
            Self { alternative, chance: 0.0, present, truths: Vec::new(), design, replacements };
        contender.truths = contender.without_conflict(truths);
        contender
    }

    /// Its estimate in each draw, with the unknowns at these positions investigated.
    pub fn estimates(&self, analysis: &Analysis, investigated: &[usize]) -> Vec<f64> {
        self.without_conflict(combine::utilities(analysis, self.alternative, investigated, &self.design))
    }

    fn without_conflict(&self, mut utilities: Vec<f64>) -> Vec<f64> {
        self.replacements.iter().for_each(|&(void, valid)| utilities[void] = utilities[valid]);
        // If every draw ends in conflict there is nothing to replace them by.
        utilities.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = self.present[0]);
        utilities
    }
}

/// The greatest of the rows, in each of `count` columns.
fn greatest<'r>(rows: impl Iterator<Item = &'r [f64]>, count: usize) -> Vec<f64> {
    let mut top = vec![f64::NEG_INFINITY; count];
    for row in rows {
        top.iter_mut().zip(row).for_each(|(top, &value)| *top = if value > *top { value } else { *top });
    }
    top
}

/// Those that are best now, and those that a few draws do not put far behind the best on average.
fn close_contenders(analysis: &Analysis, alternatives: &[usize]) -> Vec<usize> {
    let span = analysis.assessment.scale.span();
    let moments = |&alternative: &usize| {
        let design = Design { count: PILOT_DRAWS, seed: analysis.seed, strides: None };
        let truths = Contender::new(analysis, alternative, design).truths;
        let mean = truths.iter().sum::<f64>() / PILOT_DRAWS as f64;
        let sampled =
            truths.iter().map(|it| ((it - mean) / span).powi(2)).sum::<f64>() / (PILOT_DRAWS - 1) as f64;
        // So few draws can understate the variance by chance, and the gradient cannot.
        let unknowns = &analysis.profiles[alternative].unknowns;
        let linear: f64 = unknowns.iter().map(|unknown| analysis.mean_square(alternative, unknown)).sum();
        (mean, sampled.max(linear))
    };
    let (means, variances): (Vec<f64>, Vec<f64>) = alternatives.par_iter().map(moments).unzip();
    let top = means.iter().position(|&mean| mean == extent(&means).1).unwrap_or(0);
    let is_close =
        |it: usize| (means[top] - means[it]) / span <= FAR_BEHIND * (variances[top] + variances[it]).sqrt();
    let kept = alternatives
        .iter()
        .enumerate()
        .filter(|&(it, alternative)| is_close(it) || analysis.leaders.contains(alternative));
    kept.map(|(_, &alternative)| alternative).collect()
}
