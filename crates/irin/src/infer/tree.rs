//! Rules grouped by the conditions that they share, so that one failed match skips every rule that needs it.

use std::ops::Range;

use super::engine::{Factor, FactorKind, Piece};

/// Rules share at most this many conditions, which bounds the recursion.
const MOST_SHARED: usize = 32;

/// A run of conditions, common to all the rules beneath it.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// The number of nodes above it.
    pub depth: usize,
    /// Its conditions' places in [`Tree::steps`].
    pub steps: Range<usize>,
    pub kind: NodeKind,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum NodeKind {
    /// The last conditions of the rule with this position.
    Rule(usize),
    /// The nodes beneath it follow, up to `end`.
    Branch { end: usize },
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    /// In depth-first order.
    pub nodes: Vec<Node>,
    /// Positions of factors, node after node.
    pub steps: Vec<usize>,
    /// The greatest depth of any node.
    pub height: usize,
}

/// One rule's factors, sorted by a key that is equal for equal matches. Likenesses are never shared, so they
/// come last, with equal exponents side by side.
struct Path {
    rule: usize,
    keys: Vec<(usize, u64, u64)>,
    factors: Vec<usize>,
}

impl Tree {
    pub fn new(pieces: &[Piece], factors: &[Factor]) -> Self {
        let key = |&position: &usize| {
            let Factor { attribute, exponent, kind } = factors[position];
            match kind {
                FactorKind::Term(slot) => (attribute, slot as u64, exponent.to_bits()),
                FactorKind::Likeness { .. } => (usize::MAX, exponent.to_bits(), position as u64),
            }
        };
        let path = |(rule, piece): (usize, &Piece)| {
            let mut factors: Vec<usize> = piece.factors.clone().collect();
            factors.sort_by_key(key);
            Path { rule, keys: factors.iter().map(key).collect(), factors }
        };
        let mut paths: Vec<Path> = pieces.iter().enumerate().map(path).collect();
        paths.sort_by(|a, b| a.keys.cmp(&b.keys));
        let mut tree = Self::default();
        tree.grow(&paths, 0, 0);
        tree
    }

    /// Adds sorted paths whose first `shared` conditions are covered by the nodes above.
    fn grow(&mut self, paths: &[Path], shared: usize, depth: usize) {
        self.height = self.height.max(depth);
        let together = |a: &Path, b: &Path| {
            shared < MOST_SHARED && shared < a.keys.len() && a.keys.get(shared) == b.keys.get(shared)
        };
        for group in paths.chunk_by(together) {
            let (first, last) = (&group[0], &group[group.len() - 1]);
            let common = first.keys.iter().zip(&last.keys).take_while(|(a, b)| a == b).count();
            let (start, position) = (self.steps.len(), self.nodes.len());
            self.steps.extend(&first.factors[shared..common]);
            self.nodes.push(Node { depth, steps: start..self.steps.len(), kind: NodeKind::Rule(first.rule) });
            if group.len() > 1 {
                self.grow(group, common, depth + 1);
                self.nodes[position].kind = NodeKind::Branch { end: self.nodes.len() };
            }
        }
    }
}
