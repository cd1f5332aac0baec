//! Splitting what one row's imprecise inputs could be into boxes, one to a lane.

use fearless_simd::Simd;

use crate::RuleBase;
use crate::base::{Attribute, Domain, unassigned};
use crate::infer::{Feed, Input, Inputs, Term, trapezoid_extremes};
use crate::simd::{LANES, Lanes};

/// One imprecise input.
struct Split {
    attribute: usize,
    /// How far its conditions' matches can move, in all.
    looseness: f64,
    pieces: usize,
    most_pieces: usize,
}

#[derive(Default)]
pub(super) struct Splitter {
    splits: Vec<Split>,
    corners: Vec<f64>,
}

impl Splitter {
    /// For each term on an imprecise input, writes its least and greatest match in each box, as logarithms in
    /// a logarithmic engine. Between them the boxes hold every value that the inputs could take.
    #[inline(always)]
    pub fn split<S: Simd>(
        &mut self,
        simd: S,
        base: &RuleBase,
        inputs: &Inputs<'_>,
        row: usize,
        matches: &mut [[Lanes<S>; 2]],
    ) {
        self.allot(base, inputs, row);
        let mut stride = 1;
        for &Split { attribute: position, pieces, .. } in &self.splits {
            let (attribute, feed) = (&base.attributes[position], &base.engine.feeds[position]);
            let input = inputs.get(row, position);
            let piece: [usize; LANES] = std::array::from_fn(|lane| lane / stride % pieces);
            stride *= pieces;
            let cuts = is_numeric(attribute).then(|| cuts(feed, input.ends(), pieces, &mut self.corners));
            for term in &feed.terms {
                let [least, most] = match &cuts {
                    Some(cuts) => over_numbers(simd, term, cuts, &piece),
                    None => over_categories(simd, term, pieces, &piece),
                };
                let (known, rest) = known_match(term, input);
                let (least, most) = (least.mul_add(rest, known).min(1.0), most.mul_add(rest, known).min(1.0));
                matches[term.slot] =
                    if base.engine.logarithmic { [least.ln(), most.ln()] } else { [least, most] };
            }
        }
    }

    /// Shares the lanes among the inputs, each time cutting the one whose pieces are loosest.
    fn allot(&mut self, base: &RuleBase, inputs: &Inputs<'_>, row: usize) {
        self.splits.clear();
        for (position, feed) in
            base.engine.feeds.iter().enumerate().filter(|(_, feed)| !feed.terms.is_empty())
        {
            let (attribute, input) = (&base.attributes[position], inputs.get(row, position));
            if input.is_imprecise() {
                let (lower, upper) = input.ends();
                let extremes =
                    |term: &Term| term.shape.map_or((0.0, 1.0), |shape| shape.extremes(lower, upper));
                let looseness = feed.terms.iter().map(extremes).map(|(least, most)| most - least).sum();
                let most_pieces = if is_numeric(attribute) { LANES } else { attribute.level_count() };
                self.splits.push(Split { attribute: position, looseness, pieces: 1, most_pieces });
            }
        }
        let mut boxes = 1;
        let looseness = |split: &Split| split.looseness / split.pieces as f64;
        while let Some(split) = (self.splits.iter_mut())
            .filter(|split| split.pieces < split.most_pieces && boxes + boxes / split.pieces <= LANES)
            .max_by(|a, b| looseness(a).total_cmp(&looseness(b)))
        {
            boxes += boxes / split.pieces;
            split.pieces += 1;
        }
    }
}

fn is_numeric(attribute: &Attribute) -> bool {
    matches!(attribute.domain, Domain::Numeric { .. })
}

/// The match of the part of an input that is known, and the share that is not.
fn known_match(term: &Term, input: Input<'_>) -> (f64, f64) {
    let Input::Belief(degrees) = input else { return (0.0, 1.0) };
    (degrees.iter().zip(&term.by_level).map(|(degree, matched)| degree * matched).sum(), unassigned(degrees))
}

/// The ends of each piece of a range. The cuts are dense where the conditions' corners are.
fn cuts(feed: &Feed, (lower, upper): (f64, f64), pieces: usize, corners: &mut Vec<f64>) -> [f64; LANES + 1] {
    let mut cuts = [upper; LANES + 1];
    cuts[0] = lower;
    if pieces > 1 {
        feed.corners_within((lower, upper), corners);
        let Some(last) = corners.len().checked_sub(1) else { return cuts };
        for (index, cut) in cuts.iter_mut().enumerate().take(pieces).skip(1) {
            let (corner, part) = (index * last / pieces, (index * last % pieces) as f64 / pieces as f64);
            let (from, to) = (corners[corner], corners[last.min(corner + 1)]);
            *cut = (from * (1.0 - part) + to * part).clamp(from, to);
        }
    }
    cuts
}

#[inline(always)]
fn over_numbers<S: Simd>(simd: S, term: &Term, cuts: &[f64], piece: &[usize; LANES]) -> [Lanes<S>; 2] {
    let lower = Lanes::load(simd, &piece.map(|piece| cuts[piece]));
    let upper = Lanes::load(simd, &piece.map(|piece| cuts[piece + 1]));
    trapezoid_extremes(simd, &term.shape.unwrap_or_default(), lower, upper)
}

/// Each piece is a run of the categories.
#[inline(always)]
fn over_categories<S: Simd>(simd: S, term: &Term, pieces: usize, piece: &[usize; LANES]) -> [Lanes<S>; 2] {
    let mut extremes = [(1.0_f64, 0.0_f64); LANES];
    for (category, &matched) in term.by_level.iter().enumerate() {
        let (least, most) = &mut extremes[category * pieces / term.by_level.len()];
        (*least, *most) = (least.min(matched), most.max(matched));
    }
    [
        Lanes::load(simd, &piece.map(|piece| extremes[piece].0)),
        Lanes::load(simd, &piece.map(|piece| extremes[piece].1)),
    ]
}
