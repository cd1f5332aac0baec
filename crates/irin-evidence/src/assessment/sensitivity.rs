//! How far each weight can move, by itself, before the winner changes.

use rayon::prelude::*;
use serde::Serialize;

use super::Assessment;
use super::pass::Pass;
use crate::trace::descending;

/// The work that [`Assessment::sensitivity`] may take, in members combined times grades.
const MOST_WORK: usize = 1_000_000_000;
/// The same for the part of it that every result holds.
pub(super) const BRIEF_WORK: usize = 5_000_000;
/// The steps in which a weight's whole range is searched, as the work allows.
const STEPS: [usize; 2] = [20, 100];
const BISECTIONS: usize = 40;
/// A share of 1 would need an infinite weight, so the search stops here.
const GREATEST_SHARE: f64 = 1.0 - 1e-6;

/// The weights at which the winner changes. Each weight moves alone, and what is unknown stays unknown.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sensitivity {
    /// The winner. There is none, and there are no `weights`, with one alternative or a tie for first.
    pub best: Option<String>,
    /// Each criterion that shares its group with others, those nearest to a change first.
    pub weights: Vec<WeightRange>,
    /// The number of lighter criteria that were not tried, in a large assessment.
    pub omitted: usize,
    /// The steps in which each range was searched. A change that is undone within one step can be missed.
    pub steps: usize,
}

/// The nearest changes of winner as one weight falls and rises.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WeightRange {
    /// The criterion's name.
    pub criterion: String,
    /// Its weight as written.
    pub weight: f64,
    /// Its weight as used, from 0 to 1.
    pub share: f64,
    /// The change below that weight, if one was found.
    pub lower: Option<Switch>,
    /// The change above it, if one was found.
    pub upper: Option<Switch>,
}

/// A weight at which another alternative passes the winner.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Switch {
    /// The weight as it would be written, with the others unchanged.
    pub weight: f64,
    /// The weight as used, from 0 to 1.
    pub share: f64,
    /// The alternative that wins beyond it.
    pub winner: String,
}

impl WeightRange {
    /// The shares between which the winner holds.
    pub fn shares(&self) -> [f64; 2] {
        [(&self.lower, 0.0), (&self.upper, 1.0)]
            .map(|(switch, end)| switch.as_ref().map_or(end, |it| it.share))
    }

    fn margin(&self) -> f64 {
        self.lower
            .iter()
            .chain(&self.upper)
            .map(|it| (it.share - self.share).abs())
            .fold(f64::INFINITY, f64::min)
    }
}

impl Assessment {
    /// How far each weight can move before the winner changes.
    pub fn sensitivity(&self) -> Sensitivity {
        self.sensitivity_within(MOST_WORK)
    }

    pub(super) fn sensitivity_within(&self, work: usize) -> Sensitivity {
        let (tree, utilities) = (&self.tree, self.passes.iter().map(|pass| self.mean_utility(pass)));
        let (&[leader], 2..) = (&self.scale.leaders(&utilities.collect::<Vec<_>>())[..], self.passes.len())
        else {
            return Sensitivity { best: None, weights: Vec::new(), omitted: 0, steps: 0 };
        };
        let mut criteria = descending(&self.passes[0].overall_influences(tree)[..tree.root()]);
        criteria.retain(|&criterion| tree.children[tree.parents[criterion]].len() > 1);
        let step_work = |&criterion: &usize| {
            let members: usize = tree.ancestors(criterion).map(|group| tree.children[group].len()).sum();
            // Each alternative's numbers are also copied once for the whole search.
            (members + tree.nodes() / STEPS[1]) * self.scale.grades() * self.passes.len()
        };
        let steps = (work / criteria.iter().map(step_work).sum::<usize>().max(1)).clamp(STEPS[0], STEPS[1]);
        let spent = criteria.iter().scan(0, |spent, criterion| {
            *spent += steps * step_work(criterion);
            Some(*spent)
        });
        let tried = spent.take_while(|&spent| spent <= work).count();

        let range = |&criterion: &usize| Search::new(self, criterion, leader).range(steps);
        let mut weights: Vec<WeightRange> = criteria[..tried].par_iter().map(range).collect();
        weights.sort_by(|left, right| left.margin().total_cmp(&right.margin()));
        Sensitivity { best: Some(self.name_of(leader)), weights, omitted: criteria.len() - tried, steps }
    }
}

/// The search along one criterion's weight.
struct Search<'a> {
    assessment: &'a Assessment,
    criterion: usize,
    leader: usize,
    passes: Vec<Pass>,
    /// The sum of the other weights in its group, if the weights are normalised.
    others: Option<f64>,
}

impl<'a> Search<'a> {
    fn new(assessment: &'a Assessment, criterion: usize, leader: usize) -> Self {
        let Assessment { definition, tree, passes, .. } = assessment;
        let siblings = tree.children[tree.parents[criterion]].iter().filter(|&&other| other != criterion);
        let others =
            definition.normalise_weights.then(|| siblings.map(|&it| definition.criteria[it].weight).sum());
        Self { assessment, criterion, leader, passes: passes.clone(), others }
    }

    fn range(mut self, steps: usize) -> WeightRange {
        let own = &self.assessment.definition.criteria[self.criterion];
        let share = self.passes[0].piece(self.criterion).weight;
        let greatest = if self.others.is_some() { GREATEST_SHARE } else { 1.0 };
        let grid = (0..=steps).map(|step| (step as f64 / steps as f64).min(greatest));
        let lower = self.first_switch(share, grid.clone().rev().filter(|&point| point < share));
        let upper = self.first_switch(share, grid.filter(|&point| point > share));
        WeightRange { criterion: own.name.clone(), weight: own.weight, share, lower, upper }
    }

    fn weight(&self, share: f64) -> f64 {
        self.others.map_or(share, |others| others * share / (1.0 - share))
    }

    /// Those of the `rivals` that are ahead of the leader at this share, the highest first.
    fn ahead(&mut self, share: f64, rivals: &[usize]) -> Vec<usize> {
        let (assessment, weight) = (self.assessment, self.weight(share));
        let mut utility = |alternative: usize| {
            let pass = &mut self.passes[alternative];
            pass.given_weights[self.criterion] = weight;
            pass.combine_above(&assessment.tree, self.criterion)
                .map_or(f64::NAN, |()| assessment.mean_utility(pass))
        };
        let level = utility(self.leader) + assessment.scale.tie;
        let mut found: Vec<_> =
            rivals.iter().map(|&it| (it, utility(it))).filter(|it| it.1 > level).collect();
        found.sort_by(|left, right| right.1.total_cmp(&left.1));
        found.into_iter().map(|(rival, _)| rival).collect()
    }

    /// Walks from the share `inside` along `points`, and narrows down the first step that loses the lead.
    fn first_switch(&mut self, mut inside: f64, points: impl Iterator<Item = f64>) -> Option<Switch> {
        let all: Vec<usize> = (0..self.passes.len()).filter(|&it| it != self.leader).collect();
        for mut outside in points {
            let mut rivals = self.ahead(outside, &all);
            if rivals.is_empty() {
                inside = outside;
                continue;
            }
            for _ in 0..BISECTIONS {
                let middle = inside.midpoint(outside);
                match self.ahead(middle, &rivals) {
                    none if none.is_empty() => inside = middle,
                    some => (outside, rivals) = (middle, some),
                }
            }
            let winner = self.assessment.name_of(rivals[0]);
            return Some(Switch { weight: self.weight(outside), share: outside, winner });
        }
        None
    }
}
