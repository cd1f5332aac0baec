//! How well a block of rows meets every condition.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::engine::{Engine, Factor, FactorKind, Feed, LONGEST_PRODUCT, centre_and_radius};
use super::input::Source;
use super::trapezoid::{trapezoid, trapezoid_extremes, trapezoid_mean};
use super::{Input, Inputs};
use crate::base::{Attribute, Definition, Domain};
use crate::simd::{LANES, Lanes};
use crate::table::Numbers;

pub(crate) struct Matches<S: Simd> {
    /// Each term's match, or its logarithm in a logarithmic engine.
    pub terms: Vec<Lanes<S>>,
    /// The centre and radius of the inputs' membership in each level that a likeness needs.
    memberships: Vec<(Lanes<S>, Lanes<S>)>,
    /// For each attribute, whether any of those radii is above 0.
    imprecise: Vec<bool>,
    /// For each attribute that [counts it](Feed::counts_known), how complete its inputs are.
    pub completeness: Vec<Lanes<S>>,
    /// Whether all of those are 1, in a base of beliefs.
    pub complete: bool,
    /// What [`Matches::keep`] has stored for each factor. Loading empties it.
    pub kept: Vec<Lanes<S>>,
}

impl<S: Simd> Matches<S> {
    pub fn new(simd: S, engine: &Engine) -> Self {
        let one = Lanes::splat(simd, 1.0);
        Self {
            terms: vec![one; engine.term_count],
            memberships: vec![(one, one); engine.membership_count],
            imprecise: vec![false; engine.feeds.len()],
            completeness: vec![one; engine.feeds.len()],
            complete: true,
            kept: Vec::new(),
        }
    }

    /// Reads up to [`LANES`] rows; spare lanes repeat the last. Returns false if a number is infinite.
    #[simd]
    pub fn load(
        &mut self,
        simd: S,
        base: &Definition,
        engine: &Engine,
        inputs: &Inputs<'_>,
        rows: Range<usize>,
    ) -> bool {
        let mut finite = true;
        self.complete = true;
        self.kept.clear();
        for (position, feed) in engine.feeds.iter().enumerate() {
            if !engine.used[position] {
                continue;
            }
            let attribute = &base.attributes[position];
            match &inputs.sources[position] {
                Source::Numbers(numbers) => {
                    let numbers = gather(simd, numbers, &rows);
                    finite &= !numbers.any_infinite();
                    self.load_numbers(simd, position, attribute, feed, numbers);
                }
                Source::Intervals(lower, upper) => {
                    let ends = (gather(simd, lower, &rows), gather(simd, upper, &rows));
                    self.load_intervals(simd, position, attribute, feed, ends);
                }
                Source::Coded { codes, meanings } if feed.memberships.is_empty() => {
                    self.load_codes(simd, position, feed, &codes[rows.clone()], meanings);
                }
                source => {
                    let mut cells = [source.get(rows.end - 1); LANES];
                    for (cell, row) in cells.iter_mut().zip(rows.clone()) {
                        *cell = source.get(row);
                    }
                    self.load_cells(position, attribute, feed, &cells);
                }
            }
            if feed.counts_known {
                self.note_unknown(position, feed);
            }
        }
        if engine.logarithmic {
            for term in &mut self.terms {
                *term = term.ln();
            }
        }
        finite
    }

    /// Reads other cells for one attribute, and keeps the rest of the block.
    #[simd]
    pub fn replace(
        &mut self,
        simd: S,
        base: &Definition,
        engine: &Engine,
        position: usize,
        cells: &[Input<'_>; LANES],
    ) {
        let (attribute, feed) = (&base.attributes[position], &engine.feeds[position]);
        let numbers = cells.map(|cell| if let Input::Number(number) = cell { number } else { f64::NAN });
        let plain = cells.iter().all(|cell| matches!(cell, Input::Number(_) | Input::Missing));
        if plain && matches!(attribute.domain, Domain::Numeric { .. }) {
            self.load_numbers(simd, position, attribute, feed, Lanes::load(simd, &numbers));
        } else {
            self.load_cells(position, attribute, feed, cells);
        }
        if engine.logarithmic {
            for term in &feed.terms {
                self.terms[term.slot] = self.terms[term.slot].ln();
            }
        }
        self.kept.clear();
        self.note_unknown(position, feed);
    }

    #[inline(always)]
    fn note_unknown(&mut self, position: usize, feed: &Feed) {
        let unknown = 1.0 - self.completeness[position];
        match feed.unknown {
            Some(slot) => self.terms[slot] = unknown,
            // Until the next load this stays false, which costs a little time but changes no result.
            None => self.complete &= !unknown.any_above(0.0),
        }
    }

    #[inline(always)]
    fn load_numbers(
        &mut self,
        simd: S,
        position: usize,
        attribute: &Attribute,
        feed: &Feed,
        numbers: Lanes<S>,
    ) {
        let any_missing = numbers.any_nan();
        for term in &feed.terms {
            let matched = trapezoid(simd, &term.shape.unwrap_or_default(), numbers);
            self.terms[term.slot] =
                if any_missing { numbers.if_nan(term.if_missing, matched) } else { matched };
        }
        if !feed.memberships.is_empty() {
            let radius = numbers.if_nan(0.5, 0.0);
            self.imprecise[position] = radius.any_above(0.0);
            for (level, membership) in self.memberships[feed.memberships.clone()].iter_mut().enumerate() {
                let matched = trapezoid(simd, &attribute.level_shape(level).unwrap_or_default(), numbers);
                *membership = (numbers.if_nan(0.5, matched), radius);
            }
        }
        if feed.counts_known {
            self.completeness[position] = numbers.if_nan(0.0, 1.0);
        }
    }

    /// [`Attribute::mean_match`] and [`Attribute::membership`] for a block of intervals.
    #[inline(always)]
    fn load_intervals(
        &mut self,
        simd: S,
        position: usize,
        attribute: &Attribute,
        feed: &Feed,
        (lower, upper): (Lanes<S>, Lanes<S>),
    ) {
        let (lower, upper) = (lower.if_nan(f64::NEG_INFINITY, lower), upper.if_nan(f64::INFINITY, upper));
        let known = lower.if_above(f64::NEG_INFINITY, 1.0, upper.if_above(f64::MAX, 0.0, 1.0));
        let (least, most) = attribute.span().unwrap_or((f64::INFINITY, f64::NEG_INFINITY));
        let from = lower.if_above(f64::NEG_INFINITY, lower, upper.min(least));
        let to = upper.if_above(f64::MAX, lower.max(most), upper);
        for term in &feed.terms {
            let mean = trapezoid_mean(simd, &term.shape.unwrap_or_default(), from, to);
            self.terms[term.slot] = known.if_above(0.0, mean, term.if_missing);
        }
        self.imprecise[position] = true;
        for (level, membership) in self.memberships[feed.memberships.clone()].iter_mut().enumerate() {
            let shape = attribute.level_shape(level).unwrap_or_default();
            let [least, most] = trapezoid_extremes(simd, &shape, lower, upper);
            let least = least * known;
            *membership = ((most + least) * 0.5, (most - least) * 0.5);
        }
        if feed.counts_known {
            self.completeness[position] = known;
        }
    }

    /// Up to a block of categories or named levels, on an attribute that no likeness mentions.
    #[inline(always)]
    fn load_codes(&mut self, simd: S, position: usize, feed: &Feed, codes: &[u32], meanings: &[Input<'_>]) {
        let mut levels = [usize::MAX; LANES];
        for (lane, level) in levels.iter_mut().enumerate() {
            if let Some(&Input::Level(known)) = meanings.get(codes[lane.min(codes.len() - 1)] as usize) {
                *level = known;
            }
        }
        for term in &feed.terms {
            let matched = &mut self.terms[term.slot];
            for (lane, &level) in levels.iter().enumerate() {
                matched.set_lane(lane, *term.by_level.get(level).unwrap_or(&term.if_missing));
            }
        }
        if feed.counts_known {
            self.completeness[position] = Lanes::load(simd, &levels.map(|it| f64::from(it != usize::MAX)));
        }
    }

    fn load_cells(
        &mut self,
        position: usize,
        attribute: &Attribute,
        feed: &Feed,
        cells: &[Input<'_>; LANES],
    ) {
        for term in &feed.terms {
            let matched = &mut self.terms[term.slot];
            for (lane, &cell) in cells.iter().enumerate() {
                matched.set_lane(lane, feed.matched(attribute, term, cell));
            }
        }
        self.imprecise[position] = false;
        for (level, (centres, radii)) in self.memberships[feed.memberships.clone()].iter_mut().enumerate() {
            for (lane, &cell) in cells.iter().enumerate() {
                let (lower, upper) = attribute.membership(level, cell);
                let (centre, radius) = centre_and_radius(lower, upper);
                centres.set_lane(lane, centre);
                radii.set_lane(lane, radius);
                self.imprecise[position] |= radius > 0.0;
            }
        }
        if feed.counts_known {
            for (lane, &cell) in cells.iter().enumerate() {
                self.completeness[position].set_lane(lane, 1.0 - cell.unknown_share());
            }
        }
    }

    /// One condition's match, or its logarithm in a logarithmic engine.
    #[inline(always)]
    pub fn of(&self, simd: S, engine: &Engine, factor: &Factor) -> Lanes<S> {
        match factor.kind {
            FactorKind::Term(slot) => self.terms[slot],
            FactorKind::Likeness { start, spread } => {
                self.likeness(simd, engine, factor.attribute, start, spread).ln()
            }
        }
    }

    /// Stores [`Matches::of`] each factor in `kept`, for work that needs it more than once.
    #[simd]
    pub fn keep(&mut self, simd: S, engine: &Engine) {
        for factor in &engine.factors {
            self.kept.push(self.of(simd, engine, factor));
        }
    }

    /// `product` times the matches of the factors at these positions, in an engine that is not logarithmic.
    #[inline(always)]
    pub fn multiply(&self, engine: &Engine, positions: &[usize], mut product: Lanes<S>) -> Lanes<S> {
        for &position in positions {
            if let FactorKind::Term(slot) = engine.factors[position].kind {
                product *= self.terms[slot];
            }
        }
        product
    }

    /// `sum` plus the logarithms of the matches of the factors at these positions, each times its exponent.
    #[inline(always)]
    pub fn add_logarithms(
        &self,
        simd: S,
        engine: &Engine,
        positions: &[usize],
        mut sum: Lanes<S>,
    ) -> Lanes<S> {
        // A likeness waits for the next one. The processor then overlaps its logarithm with the next one's
        // square root, and a run with one exponent needs only one logarithm.
        let (mut waiting, mut exponent, mut run) = (sum, 0.0, 0);
        for &position in positions {
            let factor = &engine.factors[position];
            match factor.kind {
                FactorKind::Term(slot) => sum = self.terms[slot].mul_add(factor.exponent, sum),
                _ if position < self.kept.len() => sum = self.kept[position].mul_add(factor.exponent, sum),
                FactorKind::Likeness { start, spread } => {
                    let next = self.likeness(simd, engine, factor.attribute, start, spread);
                    if factor.exponent == exponent && (1..LONGEST_PRODUCT).contains(&run) {
                        (waiting, run) = (waiting * next.max(0.0), run + 1);
                    } else {
                        if run > 0 {
                            sum = waiting.ln().mul_add(exponent, sum);
                        }
                        (waiting, exponent, run) = (next, factor.exponent, 1);
                    }
                }
            }
        }
        if run > 0 { waiting.ln().mul_add(exponent, sum) } else { sum }
    }

    /// The IRIN paper's equation 5.
    #[inline(always)]
    fn likeness(&self, simd: S, engine: &Engine, attribute: usize, start: usize, spread: f64) -> Lanes<S> {
        let feed = &engine.feeds[attribute];
        let memberships = &self.memberships[feed.memberships.clone()];
        let imprecise = self.imprecise[attribute];
        let mut squares = Lanes::splat(simd, if imprecise { 0.0 } else { spread });
        for ((centres, radii), &(centre, radius)) in memberships.iter().zip(&engine.intervals[start..]) {
            let gap = *centres - centre;
            squares = gap.mul_add(gap, squares);
            if imprecise {
                let gap = *radii - radius;
                squares = gap.mul_add(gap, squares);
            }
        }
        1.0 - (squares * feed.level_share).sqrt()
    }
}

/// The numbers in these rows. Spare lanes repeat the last.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, numbers: &Numbers<'_>, rows: &Range<usize>) -> Lanes<S> {
    // A whole block has a length that the compiler knows, and so goes straight to registers.
    if rows.len() == LANES {
        let mut cells = [0.0; LANES];
        numbers.copy_to(rows.start, &mut cells);
        return Lanes::load(simd, &cells);
    }
    let mut cells = [numbers.get(rows.end - 1); LANES];
    numbers.copy_to(rows.start, &mut cells[..rows.len()]);
    Lanes::load(simd, &cells)
}
