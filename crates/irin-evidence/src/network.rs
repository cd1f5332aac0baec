//! Combinations of combinations, held so that completing one leaf costs only the joins above it.

use crate::budget::Objective;
use crate::state::{Piece, State};

/// A balanced tree of joins. Its items, as an [`Objective`], are its leaves in the order they were added, and
/// its loss is the ignorance summed over its roots.
pub(crate) struct Network {
    grades: usize,
    /// A node comes after those that it depends on.
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    roots: Vec<usize>,
    shares: Vec<f64>,
}

struct Node {
    state: State,
    source: Source,
    parent: Option<usize>,
}

#[derive(Clone, Copy)]
enum Source {
    Leaf,
    Join(usize, usize),
    /// A finished combination, taken as one piece.
    Group {
        joined: usize,
        weight: f64,
        reliability: f64,
    },
}

struct Leaf {
    node: usize,
    /// The completed state while the node holds the given one, and the reverse.
    spare: State,
    incomplete: bool,
}

impl Network {
    pub fn new(grades: usize) -> Self {
        Self { grades, nodes: Vec::new(), leaves: Vec::new(), roots: Vec::new(), shares: vec![0.0; grades] }
    }

    /// Adds a piece that could be completed.
    pub fn leaf(&mut self, piece: Piece) -> usize {
        let node = self.add(Source::Leaf, &[]);
        self.nodes[node].state.push(piece);
        self.shares.iter_mut().zip(piece.completed()).for_each(|(share, belief)| *share = belief);
        let mut spare = State::new(self.grades);
        spare.push(Piece { beliefs: &self.shares, ignorance: 0.0, ..piece });
        self.leaves.push(Leaf { node, spare, incomplete: piece.ignorance > 0.0 });
        node
    }

    /// Adds a piece that is the combination of one or more others.
    pub fn group(&mut self, pieces: Vec<usize>, weight: f64, reliability: f64) -> usize {
        let joined = self.join(pieces);
        self.add(Source::Group { joined, weight, reliability }, &[joined])
    }

    /// Adds a final combination of one or more pieces.
    pub fn root(&mut self, pieces: Vec<usize>) {
        let joined = self.join(pieces);
        self.roots.push(joined);
    }

    fn join(&mut self, mut level: Vec<usize>) -> usize {
        while level.len() > 1 {
            let join = |pair: &[usize]| match *pair {
                [left, right] => self.add(Source::Join(left, right), pair),
                _ => pair[0],
            };
            level = level.chunks(2).map(join).collect();
        }
        level[0]
    }

    fn add(&mut self, source: Source, children: &[usize]) -> usize {
        let index = self.nodes.len();
        children.iter().for_each(|&child| self.nodes[child].parent = Some(index));
        self.nodes.push(Node { state: State::new(self.grades), source, parent: None });
        self.update(index);
        index
    }

    fn update(&mut self, index: usize) {
        let (below, rest) = self.nodes.split_at_mut(index);
        let Node { state, source, .. } = &mut rest[0];
        match *source {
            Source::Leaf => {}
            Source::Join(left, right) => {
                state.set(&below[left].state);
                state.join_state(&below[right].state);
            }
            Source::Group { joined, weight, reliability } => {
                state.clear();
                match below[joined].state.finish(&mut self.shares) {
                    Some(ignorance) => {
                        state.push(Piece { beliefs: &self.shares, ignorance, weight, reliability })
                    }
                    // A piece with no mass at all carries the conflict to the root.
                    None => state.push(Piece {
                        beliefs: &self.shares,
                        ignorance: 0.0,
                        weight: 0.0,
                        reliability: 1.0,
                    }),
                }
            }
        }
    }
}

impl Objective for Network {
    fn matters(&self, item: usize) -> bool {
        self.leaves[item].incomplete
    }

    fn toggle(&mut self, item: usize) {
        let Leaf { node, spare, .. } = &mut self.leaves[item];
        std::mem::swap(&mut self.nodes[*node].state, spare);
        let mut node = *node;
        while let Some(parent) = self.nodes[node].parent {
            self.update(parent);
            node = parent;
        }
    }

    /// Total conflict leaves no answer, so a completion that brings it about is never a gain.
    fn loss(&mut self) -> f64 {
        let ignorance = |state: &State| {
            state.total().map_or(f64::INFINITY, |total| state.uncommitted.ignorance.over(total))
        };
        self.roots.iter().map(|&root| ignorance(&self.nodes[root].state)).sum()
    }
}
