//! From combined beliefs to utilities, a ranking, the decision, and the sources of ignorance.

use rayon::prelude::*;

use super::sensitivity::BRIEF_WORK;
use super::{
    AlternativeOutcome, Analysis, Assessment, CriterionOutcome, Decision, OpinionOutcome, Outcome, Overlap,
    Prospect, Source, Utility,
};
use crate::budget::Objective;
use crate::network::Network;
use crate::others::dot;
use crate::trace::descending;

/// The challengers that are given a witness.
const MOST_CHALLENGERS: usize = 8;

impl Analysis<'_> {
    /// Ranks the alternatives, and says whether the winner could change and what to investigate.
    pub fn outcome(&self) -> Outcome {
        let (assessment, possibilities) = (self.assessment, self.possibilities());
        let chances = self.chances();
        let order = descending(&self.profiles.iter().map(|profile| profile.utility).collect::<Vec<_>>());
        let score = |&alternative: &usize| {
            let is_leader = self.leaders.contains(&alternative);
            let prospect = if is_leader { Prospect::Best } else { possibilities[alternative] };
            self.score(alternative, prospect, chances[alternative])
        };
        let mut alternatives: Vec<_> = order.par_iter().map(score).collect();

        let tie = assessment.scale.tie;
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

        let mut rivals: Vec<usize> =
            order.into_iter().filter(|&it| possibilities[it] == Prospect::Could).collect();
        rivals.sort_by(|&left, &right| chances[right].total_cmp(&chances[left]));
        rivals.truncate(MOST_CHALLENGERS);
        let decision = self.decision(&rivals);
        Outcome {
            title: assessment.definition.title.clone(),
            grades: assessment.definition.grades.clone(),
            alternatives,
            settled: decision.settled && overlaps.is_empty(),
            decision,
            overlaps,
            conflicts: assessment.conflicts(),
            experts: assessment.without_each_expert(&self.leaders),
            sensitivity: assessment.sensitivity_within(BRIEF_WORK),
        }
    }

    fn chances(&self) -> Vec<f64> {
        let mut chances = vec![0.0; self.profiles.len()];
        match self.simulation() {
            Some(simulation) => {
                simulation.contenders.iter().for_each(|it| chances[it.alternative] = it.chance)
            }
            None => self.leaders.iter().for_each(|&leader| chances[leader] = 1.0 / self.leaders.len() as f64),
        }
        chances
    }

    fn decision(&self, rivals: &[usize]) -> Decision {
        let simulation = self.simulation();
        Decision {
            best: self.leaders.iter().map(|&leader| self.assessment.name_of(leader)).collect(),
            settled: simulation.is_none(),
            challengers: rivals.par_iter().filter_map(|&rival| self.challenger(rival)).collect(),
            questions: self.questions(),
            unknowns: self.profiles.iter().map(|profile| profile.unknowns.len()).sum(),
            expected_loss: simulation.map_or(0.0, |simulation| simulation.present_score().loss),
            draws: simulation.map(|simulation| simulation.draws),
        }
    }

    fn score(&self, alternative: usize, prospect: Prospect, chance: f64) -> AlternativeOutcome {
        let (assessment, scale) = (self.assessment, &self.assessment.scale);
        let overall = assessment.passes[alternative].combined(assessment.tree.root());
        let known = dot(&overall.beliefs, &scale.utilities);
        let [mut least, mut greatest] = [scale.worst, scale.best].map(|end| known + overall.ignorance * end);
        let bounds = assessment.bound(alternative).map(|(bounds, [lower, upper])| {
            (least, greatest) = (least.min(lower), greatest.max(upper));
            bounds
        });
        let [floor, ceiling] = self.range(alternative);
        let utility = Utility {
            least,
            mean: self.profiles[alternative].utility,
            greatest,
            floor: floor.bound,
            ceiling: ceiling.bound,
            slack: (floor.reached - floor.bound).max(ceiling.bound - ceiling.reached).max(0.0),
        };
        AlternativeOutcome {
            name: assessment.name_of(alternative),
            rank: 1,
            prospect,
            chance,
            beliefs: overall.beliefs,
            ignorance: overall.ignorance,
            utility,
            bounds,
            criteria: assessment.criteria(alternative),
            sources: assessment.sources(alternative),
        }
    }
}

impl Assessment {
    fn criteria(&self, alternative: usize) -> Vec<CriterionOutcome> {
        let (tree, pass) = (&self.tree, &self.passes[alternative]);
        let opinion = |&leaf: &usize| {
            let piece = Some(pass.piece(leaf)).filter(|piece| piece.weight > 0.0)?;
            let (expert, beliefs) = (self.expert_of(leaf)?, piece.beliefs.to_vec());
            Some(OpinionOutcome {
                expert,
                reliability: piece.reliability,
                beliefs,
                ignorance: piece.ignorance,
            })
        };
        let criterion = |&(node, depth): &(usize, usize)| {
            let piece = pass.piece(node);
            CriterionOutcome {
                name: self.definition.criteria[node].name.clone(),
                depth,
                leaf: tree.is_leaf(node) || tree.has_opinions(node),
                weight: piece.weight,
                beliefs: piece.beliefs.to_vec(),
                ignorance: piece.ignorance,
                opinions: tree.children[node].iter().filter_map(opinion).collect(),
            }
        };
        tree.outline.iter().map(criterion).collect()
    }

    fn sources(&self, alternative: usize) -> Vec<Source> {
        let (pass, mut network) = (&self.passes[alternative], Network::new(self.scale.grades()));
        let leaves = self.add_to(&mut network, alternative);
        let (effects, before) = (pass.effects(&self.tree), network.loss());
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
                criterion: self.criterion_of(leaf).name.clone(),
                expert: self.expert_of(leaf),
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

    /// Adds one alternative's tree, and returns the leaves that are the network's new items.
    pub(super) fn add_to(&self, network: &mut Network, alternative: usize) -> Vec<usize> {
        let (pass, mut nodes) = (&self.passes[alternative], vec![None; self.tree.nodes()]);
        let leaves: Vec<usize> = self.leaves(alternative).map(|(leaf, _)| leaf).collect();
        leaves.iter().for_each(|&leaf| nodes[leaf] = Some(network.leaf(pass.piece(leaf))));
        for &group in self.tree.groups.iter().rev() {
            let members = self.tree.children[group].iter().filter_map(|&member| nodes[member]).collect();
            if group == self.tree.root() {
                network.root(members);
            } else {
                let piece = pass.piece(group);
                nodes[group] = Some(network.group(members, piece.weight, piece.reliability));
            }
        }
        leaves
    }
}
