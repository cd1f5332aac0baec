//! A tree of complete beliefs, in logarithms.
//!
//! With no ignorance left, a group's mass on a grade is the product over its members of 1 + odds × belief,
//! less 1, where a member's odds are its weight over 1 less its reliability. The logarithm of one such factor
//! is the member's **log**. A fully reliable member's factor is its belief alone, and no 1 is then taken off.

use std::ops::Range;

use crate::assessment::pass::Pass;
use crate::assessment::tree::Tree;
use crate::assessment::unknown::Unknown;
use crate::others::dot;

/// A number for each node and grade.
#[derive(Clone)]
pub(super) struct Table {
    cells: Vec<f64>,
    grades: usize,
}

impl std::ops::Index<usize> for Table {
    type Output = [f64];

    #[inline]
    fn index(&self, node: usize) -> &[f64] {
        &self.cells[node * self.grades..][..self.grades]
    }
}

impl std::ops::IndexMut<usize> for Table {
    #[inline]
    fn index_mut(&mut self, node: usize) -> &mut [f64] {
        &mut self.cells[node * self.grades..][..self.grades]
    }
}

/// The tree's numbers at one point, or at one end of their intervals.
#[derive(Clone)]
pub(super) struct Layer {
    /// Each member's logs.
    pub logs: Table,
    /// For each group, its members' logs summed.
    pub sums: Table,
    /// Each group's beliefs.
    pub beliefs: Table,
}

/// What a leaf's logs can be.
pub(super) struct Leaf {
    pub node: usize,
    /// Its positions in [`Logs::changes`].
    pub vertices: Range<usize>,
    /// Whether the present branch holds it at its vertex.
    pub fixed: bool,
}

pub(super) struct Logs<'a> {
    pub tree: &'a Tree,
    pub odds: Vec<f64>,
    /// For each group, whether it has a fully reliable member.
    has_reliable: Vec<bool>,
    pub leaves: Vec<Leaf>,
    /// Each node's position in `leaves`, if it is an unknown.
    pub positions: Vec<Option<usize>>,
    /// For each vertex, two grades and their logs. The leaf's other logs are then at their least.
    changes: Vec<[(usize, f64); 2]>,
    /// The least and the greatest logs of each leaf while it is free.
    pub free: [Table; 2],
    pub point: Layer,
    /// The least and the greatest numbers in the present branch.
    pub ends: [Layer; 2],
    /// The least and the greatest total mass of each group in the present branch.
    pub totals: Vec<[f64; 2]>,
}

/// A member's odds. One that has all the weight passes its beliefs on at any odds, so it is given 1.
pub(super) fn odds(tree: &Tree, pass: &Pass, node: usize) -> f64 {
    let piece = pass.piece(node);
    let odds = piece.weight / (1.0 - piece.reliability);
    let mut siblings = tree.children[tree.parents[node]].iter().filter(|&&other| other != node);
    if piece.weight > 0.0 && siblings.all(|&other| pass.piece(other).weight == 0.0) { 1.0 } else { odds }
}

pub(super) fn log(odds: f64, belief: f64) -> f64 {
    if odds.is_finite() { (odds * belief).ln_1p() } else { belief.ln() }
}

/// The derivative of [`log`] by the belief.
pub(super) fn log_slope(odds: f64, belief: f64) -> f64 {
    1.0 / (1.0 / odds + belief)
}

/// Turns one group's summed logs into masses, scaled so that the greatest is 1.
#[derive(Clone, Copy)]
pub(super) struct Masses {
    greatest: f64,
    /// What the masses are divided by, where 1 is taken off the products.
    divisor: Option<f64>,
}

impl Masses {
    pub fn at(self, sum: f64) -> f64 {
        (sum - self.greatest).exp() * self.divisor.map_or(1.0, |divisor| -(-sum).exp_m1() / divisor)
    }

    /// The derivative of the mass by the sum.
    pub fn slope(self, sum: f64) -> f64 {
        (sum - self.greatest).exp() / self.divisor.unwrap_or(1.0)
    }
}

impl Layer {
    pub fn add_up(&mut self, tree: &Tree, group: usize) {
        let sums = &mut self.sums[group];
        sums.fill(0.0);
        for &member in &tree.children[group] {
            sums.iter_mut().zip(&self.logs[member]).for_each(|(sum, log)| *sum += log);
        }
    }

    /// Sets a group's logs from its beliefs.
    pub fn take_logs(&mut self, group: usize, odds: f64) {
        self.logs[group]
            .iter_mut()
            .zip(&self.beliefs[group])
            .for_each(|(it, &belief)| *it = log(odds, belief));
    }
}

impl<'a> Logs<'a> {
    pub fn new(tree: &'a Tree, pass: &Pass, unknowns: &[Unknown]) -> Self {
        let (nodes, grades) = (tree.nodes(), pass.shares(0).len() - 1);
        let odds: Vec<f64> = (0..nodes).map(|node| odds(tree, pass, node)).collect();
        let has_reliable =
            tree.children.iter().map(|members| members.iter().any(|&it| odds[it].is_infinite()));
        let mut positions = vec![None; nodes];
        unknowns.iter().enumerate().for_each(|(position, unknown)| positions[unknown.leaf] = Some(position));

        let blank = Table { cells: vec![0.0; nodes * grades], grades };
        let mut least = blank.clone();
        for leaf in tree.leaves() {
            let belief =
                |grade| positions[leaf].map_or(pass.shares(leaf)[grade], |it| unknowns[it].base(grade));
            least[leaf].iter_mut().enumerate().for_each(|(grade, it)| *it = log(odds[leaf], belief(grade)));
        }
        let (mut most, mut changes, mut leaves) = (least.clone(), Vec::new(), Vec::new());
        for unknown in unknowns {
            let (node, first) = (unknown.leaf, changes.len());
            let logged = |(grade, belief): (usize, f64)| {
                (
                    grade,
                    if belief == unknown.base(grade) { least[node][grade] } else { log(odds[node], belief) },
                )
            };
            changes.extend((0..unknown.vertices()).map(|vertex| unknown.changes(vertex).map(logged)));
            let own: &[[(usize, f64); 2]] = &changes[first..];
            own.as_flattened()
                .iter()
                .for_each(|&(grade, log)| most[node][grade] = most[node][grade].max(log));
            // A grade that every vertex names never falls to its base.
            for (grade, _) in own[0] {
                let logs = own.iter().map(|it| it.iter().find(|it| it.0 == grade).map(|it| it.1));
                let base = least[node][grade];
                least[node][grade] = logs.map(|log| log.unwrap_or(base)).fold(f64::INFINITY, f64::min);
            }
            leaves.push(Leaf { node, vertices: first..changes.len(), fixed: false });
        }
        let layer = Layer { logs: least.clone(), sums: blank.clone(), beliefs: blank };
        Self {
            tree,
            has_reliable: has_reliable.collect(),
            odds,
            leaves,
            positions,
            changes,
            free: [least, most],
            ends: [layer.clone(), layer.clone()],
            point: layer,
            totals: vec![[0.0; 2]; nodes],
        }
    }

    /// Holds these unknowns at their vertices, and frees the rest.
    pub fn fix(&mut self, unknowns: &[usize]) {
        self.leaves.iter_mut().for_each(|leaf| leaf.fixed = false);
        unknowns.iter().for_each(|&unknown| self.leaves[unknown].fixed = true);
    }

    /// The scaling for a group whose summed logs are at most those in `layer`.
    pub fn masses(&self, group: usize, layer: &Layer) -> Masses {
        let greatest = layer.sums[group].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Masses { greatest, divisor: (!self.has_reliable[group]).then(|| -(-greatest).exp_m1()) }
    }

    /// Moves the point to these vertices, and gives the mean of `values` there, unless it is total conflict.
    pub fn place(&mut self, vertices: &[usize], values: &[f64]) -> Option<f64> {
        for (leaf, &vertex) in self.leaves.iter().zip(vertices) {
            let logs = &mut self.point.logs[leaf.node];
            logs.copy_from_slice(&self.free[0][leaf.node]);
            self.changes[leaf.vertices.start + vertex].iter().for_each(|&(grade, log)| logs[grade] = log);
        }
        for &group in self.tree.groups.iter().rev() {
            self.point.add_up(self.tree, group);
            let masses = self.masses(group, &self.point);
            let Layer { sums, beliefs, .. } = &mut self.point;
            beliefs[group].iter_mut().zip(&sums[group]).for_each(|(belief, &sum)| *belief = masses.at(sum));
            let total: f64 = beliefs[group].iter().sum();
            beliefs[group].iter_mut().for_each(|belief| *belief /= total);
            if group != self.tree.root() {
                self.point.take_logs(group, self.odds[group]);
            }
        }
        Some(dot(values, &self.point.beliefs[self.tree.root()])).filter(|mean| mean.is_finite())
    }

    /// The vertex at which a leaf's logs, less their least and times `rates`, sum to most, and that sum.
    pub fn best_vertex(&self, leaf: &Leaf, rates: &[f64]) -> (usize, f64) {
        let least = &self.free[0][leaf.node];
        let term = |(grade, log): (usize, f64)| rates[grade] * rise(least[grade], log);
        let scores =
            self.changes[leaf.vertices.clone()].iter().map(|&[first, second]| term(first) + term(second));
        scores
            .enumerate()
            .fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
    }

    /// The vertices that the gradient at the point prefers, for the unknowns that are free.
    pub fn steepest(&self, vertices: &[usize], values: &[f64]) -> Vec<usize> {
        let mut next = vertices.to_vec();
        self.follow_gradient(self.tree.root(), values, &mut next);
        next
    }

    fn follow_gradient(&self, group: usize, values: &[f64], vertices: &mut [usize]) {
        let (masses, mean) = (self.masses(group, &self.point), dot(values, &self.point.beliefs[group]));
        let rates = values
            .iter()
            .zip(&self.point.sums[group])
            .map(|(value, &sum)| (value - mean) * masses.slope(sum));
        let rates: Vec<f64> = rates.collect();
        for &member in &self.tree.children[group] {
            if !self.tree.is_leaf(member) {
                let slopes = self.point.beliefs[member].iter().map(|&it| log_slope(self.odds[member], it));
                let values = rates
                    .iter()
                    .zip(slopes)
                    .map(|(&rate, slope)| if rate == 0.0 { 0.0 } else { rate * slope });
                self.follow_gradient(member, &values.collect::<Vec<_>>(), vertices);
            } else if let Some(position) = self.positions[member].filter(|&it| !self.leaves[it].fixed) {
                let (vertex, score) = self.best_vertex(&self.leaves[position], &rates);
                if score.is_finite() {
                    vertices[position] = vertex;
                }
            }
        }
    }
}

/// How far a log lies above its least. That is 0 for a grade that is ruled out at both.
pub(super) fn rise(least: f64, log: f64) -> f64 {
    if log == least { 0.0 } else { log - least }
}
