//! Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), as one of the teachers.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::sample::Batch;
use super::strip::{BATCH, Strip};
use crate::{Monitor, Result};

/// Trees in one forest. The committee holds a forest for each fold.
const TREES: usize = 14;

/// Sends a value right if it lies in `low..=high`. A leaf's `left` is itself, and it sends nothing right.
#[derive(Debug, Clone, Copy)]
struct Node {
    attribute: u32,
    low: f32,
    high: f32,
    /// The right child comes next after the left.
    left: u32,
}

impl Node {
    #[inline(always)]
    fn goes_right(&self, value: f32) -> bool {
        (value >= self.low) & (value <= self.high)
    }
}

pub struct Forest(Vec<Tree>);

impl Forest {
    pub fn grow(
        cases: &Cases,
        rows: &mut [usize],
        rng: &mut ChaCha8Rng,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let columns = &cases.draw_columns(rng);
        let grow =
            |tree| monitor.check(tree as f64 / TREES as f64).map(|()| Tree::grow(cases, columns, rows, rng));
        (0..TREES).map(grow).collect::<Result<_>>().map(Self)
    }

    pub fn predict(&self, batch: &Batch) -> Vec<Strip> {
        let mut sums = vec![Strip::ZERO; batch.targets.len()];
        for tree in &self.0 {
            tree.vote(batch, 1.0 / self.0.len() as f32, &mut sums);
        }
        sums
    }
}

struct Tree {
    nodes: Vec<Node>,
    /// For each node, its run in `votes`.
    leaves: Vec<(u32, u32)>,
    /// A class and its share of a leaf.
    votes: Vec<(u32, f32)>,
}

impl Tree {
    fn grow(cases: &Cases, columns: &[Vec<f32>], rows: &mut [usize], rng: &mut ChaCha8Rng) -> Self {
        let leaf = |index: usize| Node { attribute: 0, low: 1.0, high: 0.0, left: index as u32 };
        let mut tree = Self { nodes: vec![leaf(0)], leaves: vec![(0, 0)], votes: Vec::new() };
        let mut attributes: Vec<usize> = (0..columns.len()).collect();
        let tries = (columns.len() as f32).sqrt().ceil() as usize;
        let (mut whole, mut right) = (vec![0.0; cases.classes], vec![0.0; cases.classes]);
        let mut pending = vec![(0, rows)];
        while let Some((index, rows)) = pending.pop() {
            whole.fill(0.0);
            for &row in rows.iter() {
                whole[cases.labels[row]] += cases.weights[row];
            }
            let total: f32 = whole.iter().sum();
            let (mut best, mut purest, mut tried) = (None, 0.0, 0);
            let mixed = whole.iter().filter(|&&weight| weight > 0.0).count() > 1;
            for next in 0..if mixed { attributes.len() } else { 0 } {
                let pick = rng.random_range(next..attributes.len());
                attributes.swap(next, pick);
                let column = &columns[attributes[next]];
                let Some((low, high)) =
                    random_cut(column, cases.axes[attributes[next]].scale().is_some(), rows, rng)
                else {
                    continue;
                };
                let node = Node { attribute: attributes[next] as u32, low, high, left: 0 };
                right.fill(0.0);
                for &row in rows.iter() {
                    right[cases.labels[row]] +=
                        if node.goes_right(column[row]) { cases.weights[row] } else { 0.0 };
                }
                let moved: f32 = right.iter().sum();
                let purity: f32 = (whole.iter().zip(&right))
                    .map(|(whole, right)| {
                        right * right / moved.max(1e-9) + (whole - right).powi(2) / (total - moved).max(1e-9)
                    })
                    .sum();
                if purity > purest {
                    (best, purest) = (Some(node), purity);
                }
                tried += 1;
                if tried == tries {
                    break;
                }
            }
            let Some(node) = best else {
                let start = tree.votes.len() as u32;
                tree.votes.extend(
                    (0..)
                        .zip(&whole)
                        .filter(|(_, weight)| **weight > 0.0)
                        .map(|(class, weight)| (class, weight / total)),
                );
                tree.leaves[index] = (start, tree.votes.len() as u32);
                continue;
            };
            let mut middle = 0;
            for place in 0..rows.len() {
                let stays = !node.goes_right(columns[node.attribute as usize][rows[place]]);
                rows.swap(middle, place);
                middle += usize::from(stays);
            }
            let left = tree.nodes.len();
            tree.nodes[index] = Node { left: left as u32, ..node };
            tree.nodes.extend([leaf(left), leaf(left + 1)]);
            tree.leaves.extend([(0, 0); 2]);
            let (first, second) = rows.split_at_mut(middle);
            pending.extend([(left, first), (left + 1, second)]);
        }
        tree
    }

    /// Adds `weight` times this tree's class probabilities to `sums`.
    fn vote(&self, batch: &Batch, weight: f32, sums: &mut [Strip]) {
        // A few rows descend together, so that one's loads overlap another's, and none branches.
        const TOGETHER: usize = 8;
        for start in (0..BATCH).step_by(TOGETHER) {
            let (mut at, mut before) = ([0_u32; TOGETHER], [1; TOGETHER]);
            while at != before {
                before = at;
                for (offset, at) in at.iter_mut().enumerate() {
                    let node = &self.nodes[*at as usize];
                    *at = node.left
                        + u32::from(node.goes_right(batch.values[node.attribute as usize].0[start + offset]));
                }
            }
            for (offset, at) in at.into_iter().enumerate() {
                let (first, last) = self.leaves[at as usize];
                for &(class, share) in &self.votes[first as usize..last as usize] {
                    sums[class as usize].0[start + offset] += weight * share;
                }
            }
        }
    }
}

/// A range that holds some of these rows' values but not all, if they differ.
fn random_cut(column: &[f32], numeric: bool, rows: &[usize], rng: &mut ChaCha8Rng) -> Option<(f32, f32)> {
    let first = column[*rows.choose(rng)?];
    let (before, after) = rows.split_at(rng.random_range(0..rows.len()));
    let second = after.iter().chain(before).map(|&row| column[row]).find(|&value| value != first)?;
    let (least, most) = (first.min(second), first.max(second));
    let cut = (least + rng.random::<f32>() * (most - least)).clamp(least.next_up(), most);
    Some(if numeric { (cut, f32::INFINITY) } else { (first, first) })
}
