//! The greatest mean of some values, over all beliefs within the intervals.

use std::collections::BinaryHeap;

use super::Row;
use super::ascent::ascend;
use super::outer::Outer;
use crate::budget::Ranked;
use crate::state::State;

/// With at most this many combinations of vertices, the answer is always exact.
const SMALL_CASE: f64 = 100_000.0;
/// A branch with at most this many combinations left is cheaper to enumerate than to bound.
const SMALL_BRANCH: f64 = 200.0;
/// The work that branching may do, in units of about one join. A count, so that results never depend on timing.
const MOST_WORK: usize = 300_000;
/// The most numbers kept in lists of vertices.
const MOST_LISTED: usize = 1 << 18;
/// Bounds this close to a value that is reached count as exact, and others are widened by this for rounding.
const TOLERANCE: f64 = 1e-12;

/// An upper bound, and the most that it can exceed the true maximum.
#[derive(Debug, Clone, Copy)]
pub(super) struct End {
    pub bound: f64,
    pub slack: f64,
}

/// `values` has a number from 0 to 1 for each grade, then one for ignorance. Beliefs that give no result
/// (total conflict) are passed over.
pub(super) fn maximise(mut rows: Vec<Row>, values: &[f64]) -> End {
    let mut fixed = State::new(values.len() - 1);
    rows.retain(|row| {
        let free = row.weight > 0.0 && row.width() > 0.0;
        if !free {
            fixed.push(row.piece(&row.lower));
        }
        free
    });
    // Fixing the rows with most sway first tightens the bounds soonest.
    let sway = |row: &Row| row.width() * row.weight / (1.0 - row.reliability);
    rows.sort_by(|left, right| sway(right).total_cmp(&sway(left)));

    let mut search = Search::new(&rows, values);
    if search.combinations[0] <= SMALL_BRANCH {
        search.enumerate(&fixed, 0);
        return End { bound: search.best, slack: 0.0 };
    }
    let (reached, best_shares) = ascend(&fixed, &rows, values);
    search.best = reached;
    let outer = Outer::new(values, &rows, &search.vertices, best_shares);
    match search.branch(outer, fixed) {
        Some(bound) => End { bound: bound + TOLERANCE, slack: bound + TOLERANCE - search.best },
        None => End { bound: search.best, slack: 0.0 },
    }
}

struct Search<'a> {
    rows: &'a [Row],
    values: &'a [f64],
    /// The vertices of as many of the first rows as can be listed.
    vertices: Vec<Vec<f64>>,
    /// `combinations[depth]` counts those of the vertices of `rows[depth..]`.
    combinations: Vec<f64>,
    /// The greatest mean reached so far.
    best: f64,
}

impl<'a> Search<'a> {
    fn new(rows: &'a [Row], values: &'a [f64]) -> Self {
        let mut listed = 0;
        let within_limit = |vertices: &Vec<f64>| {
            listed += vertices.len();
            listed <= MOST_LISTED
        };
        let vertices: Vec<Vec<f64>> = rows.iter().map_while(Row::vertices).take_while(within_limit).collect();
        let unlisted = if vertices.len() == rows.len() { 1.0 } else { f64::INFINITY };
        let mut combinations = vec![unlisted; vertices.len() + 1];
        for (depth, vertices) in vertices.iter().enumerate().rev() {
            combinations[depth] = combinations[depth + 1] * (vertices.len() / values.len()) as f64;
        }
        Self { rows, values, vertices, combinations, best: 0.0 }
    }

    /// Tries every combination of the vertices of `rows[depth..]`, like an odometer.
    fn enumerate(&mut self, fixed: &State, depth: usize) {
        let (rows, vertices, size) = (&self.rows[depth..], &self.vertices[depth..], self.values.len());
        let mut states = vec![fixed.clone(); rows.len() + 1];
        let mut offsets = vec![0; rows.len()];
        let mut turned = 0;
        loop {
            for index in turned..rows.len() {
                let (earlier, later) = states.split_at_mut(index + 1);
                later[0].set(&earlier[index]);
                later[0].push(rows[index].piece(&vertices[index][offsets[index]..][..size]));
            }
            self.best = self.best.max(states[rows.len()].mean(self.values).unwrap_or_default());
            let Some(next) = (0..rows.len()).rfind(|&index| offsets[index] + size < vertices[index].len())
            else {
                return;
            };
            offsets[next] += size;
            offsets[next + 1..].fill(0);
            turned = next;
        }
    }

    /// Splits the branch with the highest bound until none can beat the best point, or the work runs out. In
    /// that case it returns the highest bound left.
    fn branch(&mut self, mut outer: Outer, fixed: State) -> Option<f64> {
        let bound = outer.bound(&fixed, 0, self.best + TOLERANCE, 1.0);
        let root_work = outer.work;
        let mut branches = BinaryHeap::from([Ranked(bound, (0, fixed))]);
        while let Some(Ranked(bound, (depth, fixed))) = branches.pop()
            && bound > self.best + TOLERANCE
        {
            let combinations = self.combinations[depth];
            let splits = self.vertices.get(depth).map(|vertices| vertices.len() / self.values.len());
            let can_split = splits.is_some_and(|splits| outer.work + splits * root_work <= MOST_WORK);
            if combinations <= SMALL_BRANCH && outer.work <= MOST_WORK
                || !can_split && self.combinations[0] <= SMALL_CASE
            {
                outer.work += 2 * combinations as usize;
                self.enumerate(&fixed, depth);
            } else if can_split {
                for shares in self.vertices[depth].chunks_exact(self.values.len()) {
                    let mut state = fixed.clone();
                    state.push(self.rows[depth].piece(shares));
                    let bound = outer.bound(&state, depth + 1, self.best + TOLERANCE, bound);
                    branches.push(Ranked(bound, (depth + 1, state)));
                }
            } else {
                return Some(bound);
            }
        }
        None
    }
}
