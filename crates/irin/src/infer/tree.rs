//! Rules grouped by the conditions that they share, so that one failed match skips every rule that needs it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::engine::{Factor, FactorKind, Piece};

/// Rules share at most this many conditions, which bounds the recursion.
const MOST_SHARED: usize = 32;

/// A run of conditions, common to all the rules beneath it.
///
/// A large base's nodes are read at random, so they are kept small. The limits on a base make room in 32 bits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    /// The number of nodes above it.
    pub depth: u32,
    /// The place in [`Tree::gates`] of a term that must match for it to, or [`Node::NONE`].
    pub gate: u32,
    /// The position of the next node that is not beneath it.
    pub end: u32,
    /// The position of the rule that it completes, or [`Node::NONE`].
    pub rule: u32,
    steps: (u32, u32),
}

impl Node {
    pub const NONE: u32 = u32::MAX;

    /// Its conditions' places in [`Tree::steps`].
    #[inline(always)]
    pub fn steps(&self) -> Range<usize> {
        self.steps.0 as usize..self.steps.1 as usize
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    /// In depth-first order.
    pub nodes: Vec<Node>,
    /// Positions of factors, node after node. The first of several equal factors stands for them all.
    pub steps: Vec<usize>,
    /// The slots of the terms that begin several nodes, and so are worth testing once for them all.
    pub gates: Vec<usize>,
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
        let is_term = |&position: &usize| matches!(factors[position].kind, FactorKind::Term(_));
        let mut firsts = HashMap::new();
        let path = |(rule, piece): (usize, &Piece)| {
            let mut factors: Vec<usize> = piece.factors.clone().collect();
            factors.sort_by_key(key);
            let keys = factors.iter().map(key).collect();
            for position in factors.iter_mut().filter(|position| is_term(position)) {
                *position = *firsts.entry(key(position)).or_insert(*position);
            }
            Path { rule, keys, factors }
        };
        let mut paths: Vec<Path> = pieces.iter().enumerate().map(path).collect();
        paths.sort_by(|a, b| a.keys.cmp(&b.keys));
        let mut tree = Self::default();
        tree.grow(&paths, 0, 0);
        tree.set_gates(factors);
        tree
    }

    fn set_gates(&mut self, factors: &[Factor]) {
        let mut begun: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (position, node) in self.nodes.iter().enumerate() {
            // Under an exponent of 0, even a failed match counts as full.
            if let Some(&Factor { kind: FactorKind::Term(slot), exponent, .. }) =
                self.steps[node.steps()].first().map(|&step| &factors[step])
                && exponent > 0.0
            {
                begun.entry(slot).or_default().push(position);
            }
        }
        for (slot, nodes) in begun.into_iter().filter(|(_, nodes)| nodes.len() > 1) {
            for position in nodes {
                self.nodes[position].gate = self.gates.len() as u32;
            }
            self.gates.push(slot);
        }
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
            self.nodes.push(Node {
                depth: depth as u32,
                gate: Node::NONE,
                end: 0,
                rule: if group.len() == 1 { first.rule as u32 } else { Node::NONE },
                steps: (start as u32, self.steps.len() as u32),
            });
            if group.len() > 1 {
                self.grow(group, common, depth + 1);
            }
            self.nodes[position].end = self.nodes.len() as u32;
        }
    }
}
