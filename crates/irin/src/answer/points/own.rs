//! How far the exact values of imprecise inputs can move the attributes' own effects.
//!
//! An input's *moves* are, for each value at which its effect may be extreme, the change in each class's score. Its
//! *shifts* are four runs of a number for each class: the furthest that those move the class's score down and up, and
//! the furthest that they move its lead over the prediction down and up. No shift is below 0.

use fearless_simd::Simd;

use crate::RuleBase;
use crate::infer::Input;
use crate::simd::{LANES, Lanes};

const RUNS: usize = 4;
/// One task remembers about this many numbers for unknown values.
const MOST_REMEMBERED: usize = 1 << 20;

/// What is the same in every row where one attribute is not known.
#[derive(Clone, Default)]
struct Unknown {
    moves: Vec<f64>,
    /// For each prediction, its shifts. Empty until they are needed.
    shifts: Vec<Vec<f64>>,
}

pub(super) struct OwnShifts<'b> {
    base: &'b RuleBase,
    /// Row after row of a block, the sum of its inputs' shifts.
    sums: Vec<f64>,
    /// One for each attribute.
    unknown: Vec<Unknown>,
    remembered: usize,
    /// Room to work in.
    numbers: Vec<f64>,
    moves: Vec<f64>,
    shifts: Vec<f64>,
}

impl<'b> OwnShifts<'b> {
    pub fn new(base: &'b RuleBase) -> Self {
        let [sums, numbers, moves, shifts] = Default::default();
        Self { base, sums, unknown: Vec::new(), remembered: 0, numbers, moves, shifts }
    }

    /// Starts a block.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.sums.clear();
        self.sums.resize(LANES * RUNS * self.base.classes.len(), 0.0);
        self.unknown.resize(self.base.attributes.len(), Unknown::default());
    }

    /// Each row's sum for one class, in one of the four runs.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, run: usize, class: usize) -> Lanes<S> {
        let classes = self.base.classes.len();
        let mut column = [0.0; LANES];
        for (number, row) in column.iter_mut().zip(self.sums.chunks_exact(RUNS * classes)) {
            *number = row[run * classes + class];
        }
        Lanes::load(simd, &column)
    }

    /// Covers an input of which this share is not known.
    #[inline(always)]
    pub fn add_unknown(&mut self, lane: usize, attribute: usize, share: f64, prediction: usize) {
        let (classes, unknown) = (self.base.classes.len(), &mut self.unknown[attribute]);
        if let Some(shifts) = unknown.shifts.get(prediction).filter(|shifts| !shifts.is_empty()) {
            return add(&mut self.sums, lane, shifts, share);
        }
        if unknown.moves.is_empty() {
            find_moves(self.base, attribute, Input::Missing, &mut self.numbers, &mut unknown.moves);
            self.remembered += unknown.moves.len();
        }
        find_shifts(&unknown.moves, classes, prediction, &mut self.shifts);
        add(&mut self.sums, lane, &self.shifts, share);
        if self.remembered < MOST_REMEMBERED {
            unknown.shifts.resize(classes, Vec::new());
            unknown.shifts[prediction].clone_from(&self.shifts);
            self.remembered += self.shifts.len();
        }
    }

    #[inline(always)]
    pub fn add_interval(&mut self, lane: usize, attribute: usize, input: Input<'_>, prediction: usize) {
        find_moves(self.base, attribute, input, &mut self.numbers, &mut self.moves);
        find_shifts(&self.moves, self.base.classes.len(), prediction, &mut self.shifts);
        add(&mut self.sums, lane, &self.shifts, 1.0);
    }
}

fn find_moves(
    base: &RuleBase,
    attribute: usize,
    input: Input<'_>,
    numbers: &mut Vec<f64>,
    moves: &mut Vec<f64>,
) {
    let classes = base.classes.len();
    moves.clear();
    moves.resize(classes, 0.0);
    base.write_own_effect(attribute, input, moves);
    base.visit_extremes(attribute, input.ends(), numbers, |value| {
        let end = moves.len();
        moves.resize(end + classes, 0.0);
        let (earlier, new) = moves.split_at_mut(end);
        base.write_own_effect(attribute, value, new);
        new.iter_mut().zip(&*earlier).for_each(|(exact, standing)| *exact -= standing);
        // Neighbouring values often have one effect, as do most of a long list of categories.
        if end > classes && earlier[end - classes..] == *new {
            moves.truncate(end);
        }
    });
    moves.drain(..classes);
}

#[inline(always)]
fn find_shifts(moves: &[f64], classes: usize, prediction: usize, shifts: &mut Vec<f64>) {
    shifts.clear();
    shifts.resize(RUNS * classes, 0.0);
    for moves in moves.chunks_exact(classes) {
        for (runs, origin) in shifts.chunks_exact_mut(2 * classes).zip([0.0, moves[prediction]]) {
            let (downs, ups) = runs.split_at_mut(classes);
            for ((down, up), moved) in downs.iter_mut().zip(ups).zip(moves) {
                let (fall, rise) = (origin - moved, moved - origin);
                (*down, *up) = (if fall > *down { fall } else { *down }, if rise > *up { rise } else { *up });
            }
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f64], lane: usize, shifts: &[f64], share: f64) {
    for (sum, shift) in sums[lane * shifts.len()..].iter_mut().zip(shifts) {
        *sum += share * shift;
    }
}
