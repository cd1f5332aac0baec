//! From combined beliefs to utilities, a ranking, sources of ignorance, and plans.

use rayon::prelude::*;

use super::pass::Pass;
use super::{
    AlternativeOutcome, Assessment, CriterionOutcome, Error, Fault, Investigation, Outcome, Overlap, Result,
    Source, Step, Utility,
};
use crate::bounds::extent;
use crate::budget::{self, Objective};
use crate::network::Network;
use crate::others::dot;
use crate::trace::descending;

/// Utilities closer than this share of their whole range are equal.
const TIE: f64 = 1e-12;

impl Assessment {
    /// Scores and ranks the alternatives, and traces each one's ignorance to the leaves.
    pub fn evaluate(&self) -> Outcome {
        let mut alternatives: Vec<_> =
            (0..self.passes.len()).into_par_iter().map(|index| self.score(index)).collect();
        alternatives.sort_by(|left, right| right.utility.mean.total_cmp(&left.utility.mean));

        let (worst, best) = extent(&self.definition.utilities());
        let tie = TIE * (best - worst).max(best.abs());
        let utilities: Vec<Utility> = alternatives.iter().map(|alternative| alternative.utility).collect();
        let mut overlaps = Vec::new();
        for (ahead, utility) in utilities.iter().enumerate() {
            alternatives[ahead].rank = 1 + utilities.partition_point(|other| other.mean > utility.mean + tie);
            let rivals =
                (ahead + 1..utilities.len()).filter(|&rival| utilities[rival].ceiling > utility.floor + tie);
            let rival =
                rivals.min_by(|&left, &right| utilities[right].ceiling.total_cmp(&utilities[left].ceiling));
            overlaps.extend(rival.map(|behind| Overlap { ahead, behind }));
        }
        let (title, grades) = (self.definition.title.clone(), self.definition.grades.clone());
        Outcome { title, grades, alternatives, settled: overlaps.is_empty(), overlaps }
    }

    /// Chooses the leaves to complete, over all the alternatives, that leave the least mean ignorance at a total
    /// cost within `budget`.
    ///
    /// # Errors
    /// A budget that is negative or not a number.
    pub fn plan(&self, budget: f64) -> Result<Investigation> {
        let mut network = Network::new(self.definition.grades.len());
        self.passes.iter().for_each(|pass| self.add_to(&mut network, pass));
        let leaves: Vec<_> = self.tree.leaves().map(|leaf| &self.definition.criteria[leaf]).collect();
        let costs =
            leaves.iter().map(|leaf| leaf.cost.unwrap_or(1.0)).collect::<Vec<_>>().repeat(self.passes.len());
        let plan = budget::plan(&mut network, &costs, budget)
            .map_err(|error| Error::new(Fault::Value, error.to_string()))?;
        let step = |&item: &usize| Step {
            alternative: self.definition.alternatives[item / leaves.len()].name.clone(),
            criterion: leaves[item % leaves.len()].name.clone(),
            cost: costs[item],
        };
        let count = self.passes.len() as f64;
        Ok(Investigation {
            budget,
            steps: plan.chosen.iter().map(step).collect(),
            cost: plan.cost,
            before: plan.before / count,
            after: plan.after / count,
            exact: plan.exact,
        })
    }

    fn score(&self, alternative: usize) -> AlternativeOutcome {
        let pass = &self.passes[alternative];
        let overall = pass.combined(self.tree.root());
        let utilities = self.definition.utilities();
        let (worst, best) = extent(&utilities);
        let known = dot(&overall.beliefs, &utilities);
        let (mut least, mut greatest) = (known + overall.ignorance * worst, known + overall.ignorance * best);
        let bounds = self.bound(alternative).map(|(bounds, [lower, upper])| {
            (least, greatest) = (least.min(lower), greatest.max(upper));
            bounds
        });
        let utility = Utility {
            least,
            mean: self.mean_utility(pass),
            greatest,
            floor: self.resolved_utility(pass, worst).map_or(least, |utility| utility.min(least)),
            ceiling: self.resolved_utility(pass, best).map_or(greatest, |utility| utility.max(greatest)),
        };
        let criterion = |&(node, depth): &(usize, usize)| {
            let piece = pass.piece(node);
            CriterionOutcome {
                name: self.definition.criteria[node].name.clone(),
                depth,
                leaf: self.tree.is_leaf(node),
                weight: piece.weight,
                beliefs: piece.beliefs.to_vec(),
                ignorance: piece.ignorance,
            }
        };
        AlternativeOutcome {
            name: self.definition.alternatives[alternative].name.clone(),
            rank: 1,
            beliefs: overall.beliefs,
            ignorance: overall.ignorance,
            utility,
            bounds,
            criteria: self.tree.outline.iter().map(criterion).collect(),
            sources: self.sources(pass),
        }
    }

    pub(super) fn mean_utility(&self, pass: &Pass) -> f64 {
        let utilities = self.definition.utilities();
        let (worst, best) = extent(&utilities);
        let shares = pass.shares(self.tree.root());
        dot(shares, &utilities) + shares[utilities.len()] * worst.midpoint(best)
    }

    /// The utility if every leaf's ignorance went to the grade worth `utility`, unless that is total conflict.
    fn resolved_utility(&self, pass: &Pass, utility: f64) -> Option<f64> {
        let grades = &self.definition.grades;
        let grade = grades.iter().position(|grade| grade.utility == utility)?;
        let mut pass = pass.clone();
        for leaf in self.tree.leaves() {
            let shares = pass.shares_mut(leaf);
            shares[grade] += std::mem::take(&mut shares[grades.len()]);
        }
        pass.combine(&self.tree).ok().map(|()| self.mean_utility(&pass))
    }

    fn sources(&self, pass: &Pass) -> Vec<Source> {
        let mut network = Network::new(self.definition.grades.len());
        self.add_to(&mut network, pass);
        let (effects, before) = (pass.effects(&self.tree), network.loss());
        let leaves: Vec<usize> = self.tree.leaves().collect();
        let drop = |item| {
            if !network.matters(item) {
                return 0.0;
            }
            network.toggle(item);
            let after = network.loss();
            network.toggle(item);
            if after.is_finite() { before - after } else { 0.0 }
        };
        let drops: Vec<f64> = (0..leaves.len()).map(drop).collect();
        let source = |item: usize| {
            let (leaf, effect) = (leaves[item], effects[leaves[item]]);
            Source {
                criterion: self.definition.criteria[leaf].name.clone(),
                ignorance: pass.piece(leaf).ignorance,
                drop: drops[item],
                slope: effect.slope,
                contribution: effect.contribution,
                d_weight: effect.d_weight,
                d_reliability: effect.d_reliability,
                d_ignorance: effect.d_ignorance,
            }
        };
        descending(&drops).into_iter().map(source).collect()
    }

    /// Adds one alternative's tree, with its leaves in the order of the outline.
    fn add_to(&self, network: &mut Network, pass: &Pass) {
        let mut nodes = vec![0; self.tree.root()];
        self.tree.leaves().for_each(|leaf| nodes[leaf] = network.leaf(pass.piece(leaf)));
        for &group in self.tree.groups.iter().rev() {
            let members = self.tree.children[group].iter().map(|&member| nodes[member]).collect();
            if group == self.tree.root() {
                network.root(members);
            } else {
                nodes[group] =
                    network.group(members, pass.piece(group).weight, pass.piece(group).reliability);
            }
        }
    }
}
