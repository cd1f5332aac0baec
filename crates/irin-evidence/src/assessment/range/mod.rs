//! The floor and the ceiling of an alternative's utility, over every way of resolving its unknowns together.
//!
//! Giving every gap to the best grade need not give the most: a good grade that other criteria share can
//! crowd out more of the bad ones. Finding the extreme is NP-hard, so it is searched by branch and bound for a
//! fixed amount of work. The result is a guaranteed bound, and a resolution that reaches it or comes close.

mod bound;
mod logs;

use std::collections::BinaryHeap;

use self::logs::Logs;
use super::Assessment;
use super::pass::Pass;
use super::unknown::Unknown;
use crate::budget::Ranked;
use crate::trace::descending;

/// A bound this close to a value that is reached, as a share of the scale, counts as exact.
const TOLERANCE: f64 = 1e-12;
/// The work that branching may do for one end of one alternative, in nodes times grades. It is a count, so
/// that results never depend on timing.
const MOST_WORK: usize = 100_000;
/// The same for one end of all the alternatives together.
const MOST_SHARED_WORK: usize = 1_000_000;
/// Fewer branches than this for each unknown would hardly move the bound.
const LEAST_BRANCHES: usize = 1;
const MOST_ASCENT_STEPS: usize = 8;
/// Starts of the ascent beyond the first. Each favours one grade.
const MOST_RESTARTS: usize = 4;

/// One end of an alternative's range.
#[derive(Debug, Clone)]
pub(super) struct Extreme {
    /// No resolution passes this.
    pub bound: f64,
    /// The furthest utility found.
    pub reached: f64,
    /// The vertex of each unknown there. It is empty if the furthest is the utility as it stands.
    pub vertices: Vec<usize>,
}

impl Assessment {
    /// The floor and the ceiling. They also enclose the utility as it stands.
    pub(super) fn range(&self, alternative: usize, unknowns: &[Unknown]) -> [Extreme; 2] {
        let (pass, scale) = (&self.passes[alternative], &self.scale);
        let present = self.mean_utility(pass);
        let unmoved = Extreme { bound: present, reached: present, vertices: Vec::new() };
        if unknowns.is_empty() {
            return [unmoved.clone(), unmoved];
        }
        let mut logs = Logs::new(&self.tree, pass, unknowns);
        let order = self.branching_order(pass, unknowns);
        let work = MOST_WORK.min(MOST_SHARED_WORK / self.passes.len());
        let branches = work / (self.tree.nodes() * scale.grades());
        let branches = if branches < LEAST_BRANCHES * unknowns.len() { 0 } else { branches };

        [(-1.0, scale.best), (1.0, scale.worst)].map(|(sign, origin)| {
            let values: Vec<f64> =
                scale.utilities.iter().map(|it| sign * (it - origin) / scale.span()).collect();
            let mut search = Search { logs: &mut logs, values: &values, order: &order, best: None };
            search.start(unknowns);
            let bound = search.branch(unknowns, branches).map(|bound| origin + sign * scale.span() * bound);
            let found = search.best.and_then(|(_, vertices)| {
                let reached = self.resolved_utility(pass, unknowns.iter().zip(vertices.iter().copied()))?;
                Some(Extreme { bound: reached, reached, vertices })
            });
            let mut end =
                found.filter(|end| sign * (end.reached - present) >= 0.0).unwrap_or(unmoved.clone());
            if let Some(bound) = bound.filter(|bound| sign * (bound - end.reached) > 0.0) {
                end.bound = bound.clamp(scale.worst, scale.best);
            }
            end
        })
    }

    /// The utility with some unknowns at these vertices, unless that is total conflict.
    pub(super) fn resolved_utility<'u>(
        &self,
        pass: &Pass,
        vertices: impl IntoIterator<Item = (&'u Unknown<'u>, usize)>,
    ) -> Option<f64> {
        let mut pass = pass.clone();
        vertices
            .into_iter()
            .for_each(|(unknown, vertex)| unknown.write_vertex(vertex, pass.shares_mut(unknown.leaf)));
        pass.combine(&self.tree).ok().map(|()| self.mean_utility(&pass))
    }

    /// Fixing the widest and most influential unknowns first tightens the bounds soonest.
    fn branching_order(&self, pass: &Pass, unknowns: &[Unknown]) -> Vec<usize> {
        let influences = pass.overall_influences(&self.tree);
        let priority = |unknown: &Unknown| {
            let width = 1.0 - (0..self.scale.grades()).map(|grade| unknown.base(grade)).sum::<f64>();
            // Under a fully reliable member only the weakest bound applies, until its leaves are fixed.
            let mut path = [unknown.leaf].into_iter().chain(self.tree.ancestors(unknown.leaf));
            let fully_reliable = path.any(|node| logs::odds(&self.tree, pass, node).is_infinite());
            width * influences[unknown.leaf] + f64::from(fully_reliable)
        };
        descending(&unknowns.iter().map(priority).collect::<Vec<_>>())
    }
}

/// The search for the greatest mean of `values`, which run from 0 to 1.
struct Search<'s, 'a> {
    logs: &'s mut Logs<'a>,
    values: &'s [f64],
    /// The unknowns, in the order in which branches fix them.
    order: &'s [usize],
    /// The greatest mean so far, and each unknown's vertex there.
    best: Option<(f64, Vec<usize>)>,
}

impl Search<'_, '_> {
    fn reached(&self) -> f64 {
        self.best.as_ref().map_or(f64::NEG_INFINITY, |best| best.0)
    }

    /// Ascends from each grade that could lead to more than has been reached, the best grade first.
    fn start(&mut self, unknowns: &[Unknown]) {
        self.logs.fix(&[]);
        for (tried, grade) in descending(self.values).into_iter().enumerate() {
            if self.best.is_some() && (tried > MOST_RESTARTS || self.values[grade] <= self.reached()) {
                break;
            }
            let mut favoured = self.values.to_vec();
            favoured[grade] += 2.0;
            self.ascend(&mut unknowns.iter().map(|unknown| unknown.best_vertex(&favoured)).collect());
        }
    }

    /// Moves the free unknowns along the gradient while that helps, and leaves the logs at the last point.
    fn ascend(&mut self, vertices: &mut Vec<usize>) {
        let Some(mut mean) = self.logs.place(vertices, self.values) else { return };
        for _ in 0..MOST_ASCENT_STEPS {
            let next = self.logs.steepest(vertices, self.values);
            if next == *vertices {
                break;
            }
            match self.logs.place(&next, self.values) {
                Some(higher) if higher > mean => (mean, *vertices) = (higher, next),
                _ => {
                    self.logs.place(vertices, self.values);
                    break;
                }
            }
        }
        if mean > self.reached() {
            self.best = Some((mean, vertices.clone()));
        }
    }

    /// Bounds the branch in which the first `depth` unknowns stay at these vertices.
    fn bound(&mut self, vertices: &mut Vec<usize>, depth: usize) -> f64 {
        self.logs.fix(&self.order[..depth]);
        self.ascend(vertices);
        if depth == self.order.len() {
            return f64::NEG_INFINITY;
        }
        self.logs.bound(self.values, self.reached())
    }

    /// Splits the branch with the highest bound until none can beat the best point, or the `allowed` number
    /// have been bounded. In that case it returns the highest bound left.
    fn branch(&mut self, unknowns: &[Unknown], mut allowed: usize) -> Option<f64> {
        let mut vertices = self.best.as_ref().map_or_else(|| vec![0; unknowns.len()], |best| best.1.clone());
        let bound = self.bound(&mut vertices, 0);
        let mut branches = BinaryHeap::from([Ranked(bound, (0, vertices))]);
        while let Some(Ranked(bound, (depth, vertices))) = branches.pop()
            && bound > self.reached() + TOLERANCE
        {
            let unknown = self.order[depth];
            let Some(left) = allowed.checked_sub(unknowns[unknown].vertices()) else {
                return Some(bound + TOLERANCE);
            };
            allowed = left;
            for vertex in 0..unknowns[unknown].vertices() {
                let mut vertices = vertices.clone();
                vertices[unknown] = vertex;
                let bound = self.bound(&mut vertices, depth + 1).min(bound);
                branches.push(Ranked(bound, (depth + 1, vertices)));
            }
        }
        None
    }
}
