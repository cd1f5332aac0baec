//! One alternative's beliefs on their way up the tree, and the derivatives on their way down.

use super::tree::Tree;
use super::{Definition, Error, Fault, Judgement, Place};
use crate::state::Piece;
use crate::trace::{contribution, feasible_slope};
use crate::{Combined, Evidence};

/// The numbers that one alternative's result depends on, and that result at every node.
#[derive(Debug, Clone)]
pub(super) struct Pass {
    pub given_weights: Vec<f64>,
    pub reliabilities: Vec<Option<f64>>,
    normalise: bool,
    /// The weights as they are used.
    weights: Vec<f64>,
    /// For each node, its beliefs and then its ignorance.
    shares: Vec<f64>,
    grades: usize,
}

/// The derivatives of the root's ignorance by one criterion's numbers.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effect {
    pub d_weight: f64,
    pub d_reliability: Option<f64>,
    pub d_ignorance: f64,
    pub contribution: f64,
    pub slope: f64,
}

/// A group whose members have no combination.
#[derive(Debug)]
pub(super) struct Failure {
    group: usize,
    error: crate::Error,
}

/// One group's members, laid out for [`Evidence`].
#[derive(Default)]
struct Members {
    beliefs: Vec<f64>,
    weights: Vec<f64>,
    reliabilities: Vec<f64>,
}

impl Members {
    fn gather(&mut self, pass: &Pass, members: &[usize]) -> crate::Result<Evidence<'_>> {
        self.beliefs.clear();
        self.weights.clear();
        self.reliabilities.clear();
        for piece in members.iter().map(|&member| pass.piece(member)) {
            self.beliefs.extend_from_slice(piece.beliefs);
            self.weights.push(piece.weight);
            self.reliabilities.push(piece.reliability);
        }
        Evidence::new(&self.beliefs, &self.weights, Some(&self.reliabilities))
    }
}

impl Pass {
    /// The leaves' beliefs, not yet combined.
    pub fn new(definition: &Definition, tree: &Tree, alternative: usize) -> Self {
        let (criteria, grades, nodes) = (&definition.criteria, definition.grades.len(), tree.nodes());
        let mut pass = Self {
            given_weights: vec![0.0; nodes],
            reliabilities: vec![None; nodes],
            normalise: definition.normalise_weights,
            weights: vec![0.0; nodes],
            shares: vec![0.0; nodes * (grades + 1)],
            grades,
        };
        for (node, criterion) in criteria.iter().enumerate() {
            (pass.given_weights[node], pass.reliabilities[node]) = (criterion.weight, criterion.reliability);
        }
        for leaf in tree.leaves() {
            let criterion = &criteria[tree.criterion(leaf)];
            let judgement = tree.judgement(definition, alternative, leaf);
            judgement.unwrap_or(&Judgement::Unknown).write_shares(criterion, pass.shares_mut(leaf));
            // An opinion that was not given keeps weight 0, and so changes nothing.
            if leaf > tree.root() && judgement.is_some() {
                pass.given_weights[leaf] = 1.0;
                pass.reliabilities[leaf] =
                    tree.expert(leaf).and_then(|it| definition.experts[it].reliability_for(&criterion.name));
            }
        }
        pass
    }

    pub fn shares(&self, node: usize) -> &[f64] {
        &self.shares[node * (self.grades + 1)..][..=self.grades]
    }

    pub fn shares_mut(&mut self, node: usize) -> &mut [f64] {
        &mut self.shares[node * (self.grades + 1)..][..=self.grades]
    }

    pub fn combined(&self, node: usize) -> Combined {
        Combined {
            beliefs: self.shares(node)[..self.grades].to_vec(),
            ignorance: self.shares(node)[self.grades],
        }
    }

    pub fn piece(&self, criterion: usize) -> Piece<'_> {
        let weight = self.weights[criterion];
        Piece::from_shares(self.shares(criterion), weight, self.reliabilities[criterion].unwrap_or(weight))
    }

    /// Combines every group, from the lowest up to the root.
    pub fn combine(&mut self, tree: &Tree) -> Result<(), Failure> {
        self.combine_groups(tree, tree.groups.iter().rev().copied())
    }

    /// Combines again after a change to one node.
    pub fn combine_above(&mut self, tree: &Tree, node: usize) -> Result<(), Failure> {
        self.combine_groups(tree, tree.ancestors(node))
    }

    fn combine_groups(&mut self, tree: &Tree, groups: impl Iterator<Item = usize>) -> Result<(), Failure> {
        let (mut members, grades) = (Members::default(), self.grades);
        for group in groups {
            let children = &tree.children[group];
            let sum: f64 = children.iter().map(|&child| self.given_weights[child]).sum();
            let divisor = if (self.normalise || tree.has_opinions(group)) && sum > 0.0 { sum } else { 1.0 };
            children.iter().for_each(|&child| self.weights[child] = self.given_weights[child] / divisor);
            let evidence = members.gather(self, children);
            let shares = self.shares_mut(group);
            let ignorance = evidence.and_then(|evidence| evidence.combine_into(&mut shares[..grades]));
            shares[grades] = ignorance.map_err(|error| Failure { group, error })?;
        }
        Ok(())
    }

    /// Each member's weight as a share of its group's, once reliabilities are counted in.
    pub fn influences(&self, tree: &Tree, group: usize) -> impl Iterator<Item = (usize, f64)> {
        let effective = |&member: &usize| {
            let Piece { weight, reliability, .. } = self.piece(member);
            weight / (1.0 - reliability + weight)
        };
        let sum: f64 = tree.children[group].iter().map(effective).sum();
        tree.children[group].iter().map(move |member| (*member, effective(member) / sum))
    }

    /// For each node, the product of the [`influences`](Self::influences) on its way to the root.
    pub fn overall_influences(&self, tree: &Tree) -> Vec<f64> {
        let mut overall = vec![1.0; tree.nodes()];
        for &group in &tree.groups {
            self.influences(tree, group).for_each(|(member, share)| overall[member] = overall[group] * share);
        }
        overall
    }

    /// Each node's effect on the root's ignorance, once [`combine`](Self::combine) has succeeded.
    pub fn effects(&self, tree: &Tree) -> Vec<Effect> {
        self.differentiate(tree, &vec![0.0; self.grades], 1.0).0
    }

    /// Each node's effect on a linear function of the root's beliefs and ignorance, and that function's
    /// derivatives by each node's beliefs.
    pub fn differentiate(&self, tree: &Tree, by_root: &[f64], by_ignorance: f64) -> (Vec<Effect>, Vec<f64>) {
        let (mut members, grades) = (Members::default(), self.grades);
        let mut effects = vec![Effect::default(); tree.nodes()];
        let mut by_beliefs = vec![0.0; effects.len() * grades];
        by_beliefs[tree.root() * grades..][..grades].copy_from_slice(by_root);
        effects[tree.root()].d_ignorance = by_ignorance;
        for &group in &tree.groups {
            let children = &tree.children[group];
            let gradient =
                members.gather(self, children).expect("these members have combined").differentiate(
                    &self.combined(group),
                    &by_beliefs[group * grades..][..grades],
                    effects[group].d_ignorance,
                    |_, _| {},
                );
            let by_reliabilities = gradient.d_reliability.unwrap_or_default();
            for (index, (&child, d_beliefs)) in
                children.iter().zip(gradient.d_beliefs.chunks_exact(grades)).enumerate()
            {
                by_beliefs[child * grades..][..grades].copy_from_slice(d_beliefs);
                let (d_weight, d_reliability) = match self.reliabilities[child] {
                    Some(_) => (gradient.d_weight[index], Some(by_reliabilities[index])),
                    None => (gradient.d_weight[index] + by_reliabilities[index], None),
                };
                let d_ignorance = gradient.d_ignorance[index];
                effects[child] = Effect {
                    d_weight,
                    d_reliability,
                    d_ignorance,
                    contribution: contribution(d_weight, d_reliability, d_ignorance),
                    slope: feasible_slope(self.piece(child), d_beliefs, d_ignorance),
                };
            }
        }
        (effects, by_beliefs)
    }
}

impl Failure {
    /// The failure in the assessment's own names.
    pub fn explain(self, definition: &Definition, tree: &Tree, alternative: usize) -> Error {
        let members = &tree.children[self.group];
        let group = definition
            .criteria
            .get(self.group)
            .map_or("at the top".into(), |group| format!("under {:?}", group.name));
        match self.error {
            crate::Error::TotalConflict { .. } if tree.has_opinions(self.group) => Error::new(
                Fault::TotalConflict,
                "total conflict: experts with reliability 1 rule out every grade; lower their reliability",
            )
            .of(definition.judgement_name(alternative, self.group))
            .at(Place::Judgement { alternative, criterion: self.group }),
            crate::Error::TotalConflict { piece } => {
                let criterion = members[piece];
                let problem = format!(
                    "total conflict with the criteria before it {group}: fully reliable evidence rules out every grade"
                );
                Error::new(Fault::TotalConflict, problem)
                    .of(definition.judgement_name(alternative, criterion))
                    .at(Place::Judgement { alternative, criterion })
            }
            crate::Error::UndefinedWeight { piece } => Error::new(
                Fault::Weight,
                "weight 0 with reliability 1 has no meaning; raise one or lower the other",
            )
            .of(format_args!("criterion {:?}", definition.criteria[members[piece]].name))
            .at(Place::Criterion(members[piece], "weight")),
            crate::Error::NoEvidence { .. } => {
                let first = &definition.criteria[members[0]].name;
                let problem =
                    format!("every weight {group} is 0, from {first:?} on, so there is nothing to combine");
                Error::new(Fault::NoEvidence, problem).at(Place::Criterion(members[0], "weight"))
            }
            other => {
                Error::new(Fault::Belief, other.to_string()).of(group).at(Place::Alternative(alternative))
            }
        }
    }
}
