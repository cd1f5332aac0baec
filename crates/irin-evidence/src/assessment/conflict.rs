//! Where the evidence disagrees, and whether one expert decides the winner.

use rayon::prelude::*;
use serde::Serialize;

use super::{Assessment, Judgement};
use crate::trace::descending;

/// Experts conflict when they are this far apart, as a share of the scale.
const EXPERTS_APART: f64 = 0.4;
/// Criteria are expected to differ, so they conflict only when they are near opposite ends of the scale.
const CRITERIA_APART: f64 = 0.75;
/// A criterion with less than this share of its group's weight is no party to a conflict.
const LEAST_INFLUENCE: f64 = 0.2;

/// The two members of one group that disagree most on one alternative. Their combination hides this.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Conflict {
    /// The alternative's name.
    pub alternative: String,
    /// The criterion that they both bear on. There is none at the top of the tree.
    pub criterion: Option<String>,
    /// Whether they are experts. Otherwise they are criteria.
    pub between_experts: bool,
    /// The less favourable, and then the more.
    pub sides: [Side; 2],
    /// How far belief must move, at least, to turn one into the other, whatever their ignorance turns out to
    /// be. It is 1 from the worst grade to the best. An interval counts by its middle.
    pub distance: f64,
}

/// One party to a [`Conflict`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Side {
    /// The expert's or the criterion's name.
    pub name: String,
    /// Its belief in each grade.
    pub beliefs: Vec<f64>,
}

/// The result with one expert's opinions left out. What only they judged is then unknown.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WithoutExpert {
    /// The expert's name.
    pub expert: String,
    /// The best alternative then, or those that tie for it.
    pub best: Vec<String>,
    /// Its utility.
    pub utility: f64,
    /// Whether that differs from the winner with every expert.
    pub changes_winner: bool,
}

impl Assessment {
    pub(super) fn conflicts(&self) -> Vec<Conflict> {
        let rising: Vec<usize> = descending(&self.scale.utilities).into_iter().rev().collect();
        let of_alternative = |alternative| {
            let rising = &rising;
            self.tree.groups.iter().filter_map(move |&group| self.conflict(alternative, group, rising))
        };
        let mut conflicts: Vec<_> =
            (0..self.passes.len()).into_par_iter().flat_map_iter(of_alternative).collect();
        conflicts.sort_by(|left, right| {
            right.between_experts.cmp(&left.between_experts).then(right.distance.total_cmp(&left.distance))
        });
        conflicts
    }

    fn conflict(&self, alternative: usize, group: usize, rising: &[usize]) -> Option<Conflict> {
        let (pass, between_experts) = (&self.passes[alternative], self.tree.has_opinions(group));
        let (least_influence, least_distance) = if between_experts {
            (f64::MIN_POSITIVE, EXPERTS_APART)
        } else {
            (LEAST_INFLUENCE, CRITERIA_APART)
        };
        let parties =
            pass.influences(&self.tree, group).filter(|&(_, share)| share >= least_influence * (1.0 - 1e-9));
        let parties: Vec<usize> = parties.map(|(member, _)| member).collect();
        let pairs = parties
            .iter()
            .enumerate()
            .flat_map(|(at, &first)| parties[..at].iter().map(move |&it| [it, first]));
        let measured =
            pairs.map(|pair| (pair, self.distance(pair.map(|member| pass.shares(member)), rising)));
        let (mut pair, distance) = measured.max_by(|left, right| left.1.total_cmp(&right.1))?;
        if distance < least_distance - 1e-9 {
            return None;
        }
        pair.sort_by(|&left, &right| {
            self.scale.mean(pass.shares(left)).total_cmp(&self.scale.mean(pass.shares(right)))
        });
        let side = |member| Side {
            name: self.expert_of(member).unwrap_or_else(|| self.criterion_of(member).name.clone()),
            beliefs: pass.piece(member).beliefs.to_vec(),
        };
        Some(Conflict {
            alternative: self.name_of(alternative),
            criterion: self.definition.criteria.get(group).map(|criterion| criterion.name.clone()),
            between_experts,
            sides: pair.map(side),
            distance,
        })
    }

    /// The earth mover's distance between two sets of shares, less all that their ignorance could close.
    fn distance(&self, [first, second]: [&[f64]; 2], rising: &[usize]) -> f64 {
        let (utilities, grades) = (&self.scale.utilities, self.scale.grades());
        let (mut lead, mut distance) = (0.0, 0.0);
        for step in rising.windows(2) {
            lead += first[step[0]] - second[step[0]];
            let moved = f64::max(lead - second[grades], -lead - first[grades]).max(0.0);
            distance += moved * (utilities[step[1]] - utilities[step[0]]);
        }
        distance / self.scale.span()
    }

    pub(super) fn without_each_expert(&self, leaders: &[usize]) -> Vec<WithoutExpert> {
        let experts = &self.definition.experts;
        let without = |expert: usize| {
            let utilities: Vec<f64> =
                (0..self.passes.len()).map(|it| self.utility_without(it, expert)).collect();
            let best = self.scale.leaders(&utilities);
            WithoutExpert {
                expert: experts[expert].name.clone(),
                utility: utilities[best[0]],
                changes_winner: best != leaders,
                best: best.into_iter().map(|alternative| self.name_of(alternative)).collect(),
            }
        };
        if experts.len() < 2 { Vec::new() } else { (0..experts.len()).into_par_iter().map(without).collect() }
    }

    fn utility_without(&self, alternative: usize, expert: usize) -> f64 {
        let (tree, mut pass) = (&self.tree, self.passes[alternative].clone());
        for leaf in (tree.root() + 1..tree.nodes()).filter(|&leaf| tree.expert(leaf) == Some(expert)) {
            let opinions = &tree.children[tree.parents[leaf]];
            if opinions.iter().any(|&other| other != leaf && pass.given_weights[other] > 0.0) {
                (pass.given_weights[leaf], pass.reliabilities[leaf]) = (0.0, None);
            } else {
                Judgement::Unknown.write_shares(self.criterion_of(leaf), pass.shares_mut(leaf));
            }
        }
        // Without one expert, fully reliable criteria may share no grade. Nothing can then be said.
        pass.combine(tree).map_or(self.scale.middle(), |()| self.mean_utility(&pass))
    }
}
